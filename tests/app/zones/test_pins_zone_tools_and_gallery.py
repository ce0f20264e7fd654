import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.zones.canvas.tools import PIN, SELECT
from app.zones.document import gallery
from app.zones.document.zone_commands import toggle_pin
from engine import MapSettings, ZoneType, generate_map
from engine.zones.editing.locks import kept_land
from engine.zones.growth.generate import generate_around
from engine.zones.growth.scores import fullness
from engine.zones.summary import STOP_LABELS
from tests.app.driver import LEFT
from tests.engine.zones.geometry import is_connected


def click_plot(user, plot, keys=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(user.zones.canvas.view.viewport(), LEFT, keys, user.point_of(plot))
    user.settle()


def select(user, *zone_ids):
    for zone_id in zone_ids:
        click_plot(user, user.zones.canvas.art.centres[zone_id], Qt.KeyboardModifier.ControlModifier)


def test_the_first_form_is_plain_and_the_rest_is_one_click_away(user):
    form = user.zones.form
    hidden = [form.height_box, *(each.start for each in form.types.rows)]
    assert [each.isVisible() for each in hidden] == [False] * 4
    user.type(form.size_box, 40)
    assert user.zones.document.form == MapSettings(40)
    user.click(form.more_button)
    assert [each.isVisible() for each in hidden] == [True] * 4
    user.type(form.height_box, 25)
    user.choose(form.grid_box, "Flat-top hexes")
    user.choose(form.types.rows[0].start.box, "In the north")
    user.generate("steered")
    assert (user.map.grid.shape, user.map.settings.grid, user.map.settings.types[0].place) == (
        (25, 40),
        "hex-flat",
        "north",
    )
    user.click(form.more_button)
    assert (form.more_button.text(), form.height_box.isVisible()) == ("More (2)", True)
    assert "2 such settings in use" in form.more_button.toolTip()


def test_beside_follows_a_rename_and_a_ring_is_marked_at_its_field(user):
    form = user.zones.form
    nature, urban, commercial = form.types.rows
    user.click(form.more_button)
    user.choose(commercial.start.box, "Beside Urban")
    user.type(urban.name, "Nature reserve")
    assert user.zones.document.form.types[2].place == "beside:Nature reserve"
    user.choose(urban.start.box, "Beside Commercial")
    assert [each.start.box.property("wrong") for each in (nature, urban, commercial)] == [False, True, True]
    user.click(urban.remove_button)
    assert (user.zones.document.form.types[1].place, form.problems.isVisible()) == ("anywhere", False)
    user.act("back")
    assert [each.start.box.currentText() for each in form.types.rows[1:]] == [
        "Beside Commercial",
        "Beside Nature reserve",
    ]


def test_a_pin_starts_its_zone_at_each_generate_and_a_click_lifts_it(user):
    tools, view = user.zones.canvas.tools, user.zones.canvas.view
    column, row = plot = user.zones.canvas.art.centres[1]
    user.act("start_pin")
    user.choose(tools.pin_type, "Commercial")
    before = view.viewport().grab().toImage()
    click_plot(user, plot)
    assert view.viewport().grab().toImage() != before
    for _ in range(3):
        user.generate()
        assert user.map.type_names()[user.map.grid[row, column]] == "Commercial"
    click_plot(user, plot)
    assert user.zones.document.form == MapSettings()
    user.act("back")
    assert view.pins == {plot: "#f39638"}


def test_the_start_pin_is_beside_a_types_start_and_shows_above_the_map_only_while_in_use(user):
    tools, form = user.zones.canvas.tools, user.zones.form
    assert not tools.buttons[PIN].isVisible()
    user.click(form.more_button)
    user.click(form.types.rows[1].start.add_pin_button)
    assert (tools.tool, tools.pin_type.currentText(), tools.buttons[PIN].isVisible()) == (PIN, "Urban", True)
    user.click(tools.buttons[PIN])
    assert (tools.tool, tools.buttons[PIN].isVisible()) == (SELECT, False)
    user.click(form.types.rows[1].start.add_pin_button)
    QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Escape)
    assert tools.tool == SELECT


def test_locks_on_another_grid_are_told_with_a_way_back(user):
    user.lock(1)
    user.choose(user.zones.form.grid_box, "Pointy hexes")
    user.press("Go back to that grid", user.zones.form)
    assert user.zones.document.form == MapSettings()


def test_a_wide_zones_table_has_columns_for_stops_and_neighbours(user):
    panel = user.zones.zones_page.content
    table, hidden = panel.table, []
    panel.setParent(None)
    panel.show()
    for width in (280, 1100):
        panel.resize(width, 500)
        user.settle()
        hidden.append([table.isColumnHidden(place) for place in (4, 5)])
    panel.setParent(user.zones.zones_page)
    assert hidden == [[True, True], [False, False]]
    assert table.model().index(0, 4).data().strip() == STOP_LABELS[user.map.zones[0].stopped]
    assert tuple(map(int, table.model().index(0, 5).data().split())) == user.map.neighbours[1]


def test_the_zones_table_lists_neighbours(user):
    user.zones.document.select([1])
    shown = user.zones.zones_page.content.hint.text().partition("Neighbours:")[2]
    assert tuple(map(int, shown.split())) == user.map.neighbours[1]


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["delete", "merge", "reroll", "tidy", "bucket", "blank"])
def test_each_whole_zone_tool_does_its_job_and_undoes(user, tool):
    user.generate("riverbend")
    before = user.map
    pair = [1, before.neighbours[1][0]]
    chosen = np.isin(before.grid, pair)
    select(user, *pair)
    if tool == "bucket":
        user.click(user.zones.canvas.tools.buttons["bucket"])
        user.choose(user.zones.canvas.tools.zone, "New Urban zone")
        click_plot(user, user.zones.canvas.art.centres[1])
    else:
        user.act(tool)
    grid, others = user.map.grid, (before.grid != 0) & ~chosen
    did_its_job = {
        "delete": lambda: not grid[chosen].any(),
        "merge": lambda: len(set(grid[chosen].tolist()) & set(pair)) == 1,
        "reroll": lambda: (grid != before.grid).any() and user.map.type_names() == before.type_names(),
        "tidy": lambda: all(is_connected(grid == zone.id, by_edges=True) for zone in user.map.zones),
        "bucket": lambda: user.map.zones[-1].type == "Urban" and user.map.zones[-1].plots > 0.8 * before.zones[0].plots,
        "blank": lambda: not grid.any() and user.zones.canvas.tools.tool == "brush",
    }
    assert did_its_job[tool]()
    assert tool in ("tidy", "blank") or (grid[others] == before.grid[others]).all()
    user.act("back")
    assert user.map is before


def test_the_delete_key_deletes_zones_on_the_map_and_saved_maps_in_their_list(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.act("save")
    select(user, 1)
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Delete)
    user.settle()
    assert (1 in user.map.type_names(), len(user.saved())) == (False, 1)
    select(user, 2)
    user.zones.side.setCurrentWidget(user.zones.library)
    user.zones.library.list.setFocus()
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Delete)
    user.settle()
    assert (2 in user.map.type_names(), len(user.saved())) == (True, 0)


def test_a_blank_map_can_be_sketched_on_and_is_a_draft_only_then(user):
    user.zones.document.select(frozenset([next(zone.id for zone in user.map.zones if zone.type != "Nature")]))
    user.act("blank")
    assert user.drafts() == []
    user.drag_on_map(user.point_of((10, 10)), user.point_of((14, 10)))
    assert [(zone.type, zone.plots) for zone in user.map.zones] == [("Nature", 5)]
    assert (user.drafts(), user.zones.canvas.warning.isVisible()) == ([user.map], False)


def test_the_gallery_shows_24_maps_around_the_locks_and_a_click_keeps_one(user):
    user.lock(1)
    kept = kept_land(user.map, frozenset([1]))
    user.click(user.zones.form.gallery_button)
    cards = user.dialog.cards
    assert len({card.candidate.seed for card in cards}) == 24
    assert min(card.width() for card in cards) >= 180
    seed = cards[5].candidate.seed
    user.click(cards[5])
    assert user.map == generate_around(kept, MapSettings(), seed)[0]
    assert (user.dialogs(), user.zones.seed.text.text()) == ([], seed)


def test_a_search_shows_the_best_of_all_that_it_grew(user, monkeypatch):
    seeds = [str(number) for number in range(60)]
    monkeypatch.setattr(gallery, "SEARCHED", 60)
    monkeypatch.setattr(gallery, "_new_seeds", lambda count: seeds[:count])
    user.act("gallery")
    user.dialog.choices.setCurrentIndex(3)
    user.settle()
    best = sorted(seeds, key=lambda seed: -fullness(generate_map(seed=seed)))[:24]
    assert [card.candidate.seed for card in user.dialog.cards] == best


def test_closing_the_gallery_stops_its_search(user):
    user.act("gallery")
    user.dialog.choices.setCurrentIndex(1)
    user.dialog.reject()
    user.settle()
    assert user.zones.document.gallery.seen < 1000


def test_a_pin_too_many_moves_the_oldest(user):
    document, plots = user.zones.document, [user.zones.canvas.art.centres[zone] for zone in (1, 2)]
    document.edit_form(MapSettings(types=(ZoneType("Capital", 1, 1, 50, 50),)))
    for plot in plots:
        toggle_pin(document, plot, "Capital")
    assert (document.form.types[0].pins, document.form_problems) == ((plots[1],), [])


def test_a_form_that_cannot_hold_the_locks_offers_to_unlock(user):
    user.lock(1)
    user.choose(user.zones.form.presets.box, "Four-player board")
    assert not user.zones.form.restyle_offer.isVisible()
    user.click(user.zones.form.unlock_button)
    user.generate()
    assert [zone.plots for zone in user.map.zones] == [144] * 4


def test_a_long_list_of_neighbours_is_cut_between_numbers(user):
    user.zones.document.use_preset(
        MapSettings(types=(ZoneType("Sea", 1, 1, 900, 900), ZoneType("Port", 30, 30, 2, 60, place="beside:Sea")))
    )
    user.settle()
    user.zones.document.select([1])
    text, around = user.zones.zones_page.content.hint.text(), user.map.neighbours[1]
    assert text.endswith(f": {' '.join(map(str, around[:12]))} and {len(around) - 12} more")

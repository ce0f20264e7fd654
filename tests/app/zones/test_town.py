"""A Town in the window: its options, its places, its list, and editing it by hand."""

from dataclasses import replace
from time import sleep

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.zones.canvas import renderings
from app.zones.document.item_commands import ItemCommands
from app.zones.document.text_fields import Typing, item_name_field
from app.zones.document.zone_commands import ZoneCommands
from engine import generate_map
from engine.zones.appearance import Drawing, Place
from engine.zones.editing import annotate, places
from engine.zones.editing.brushes import paint_plots
from engine.zones.looks import BUILT
from engine.zones.writing_rules import players_copy
from tests.app.driver import LEFT
from tests.app.zones.helpers import seen, sharp


def choose_preset(user, name):
    user.zones.document.seed.type_in("ford")
    user.choose(user.zones.form.presets.box, name)
    sharp(user)
    return user


@pytest.fixture
def town(user):
    return choose_preset(user, "Hamlet")


def pixel_of(user, path):
    return user.zones.canvas.view.mapFromScene(*np.reshape(path, (-1, 2)).mean(axis=0))


def free_house(user):
    """One in a built zone that no label covers, and its pixel."""
    shape, buildings = user.map.shape, user.map.town.buildings
    built = {zone for zone, look in user.map.zone_looks().items() if look in BUILT}
    plots = (
        (each, shape.nearest_plot(shape.plot_at(np.reshape(each.parts[0], (-1, 2)).mean(axis=0)))) for each in buildings
    )
    in_zones = (each for each, (column, row) in plots if user.map.grid[row, column] in built)
    houses = ((each, pixel_of(user, each.parts[-1])) for each in in_zones if not each.name)
    return next(pair for pair in houses if not user.zones.canvas.labels.text_at(QPointF(pair[1])))


def click(user, pixel, keys=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(user.zones.canvas.view.viewport(), LEFT, keys, pixel)
    user.settle()


def keys_at(user, spot, *keys):
    """Takes the keyboard's cursor there with the arrows, and presses the keys."""
    view = user.zones.canvas.view
    for axis, (back, on) in enumerate([(Qt.Key.Key_Left, Qt.Key.Key_Right), (Qt.Key.Key_Up, Qt.Key.Key_Down)]):
        steps = int(spot[axis]) - view.plot_at(view.cursor_pixel())[axis]
        for _ in range(abs(steps)):
            QTest.keyClick(view, on if steps > 0 else back)
    for key in keys:
        QTest.keyClick(view, key)
    user.settle()


def remove_a_house(user):
    house, _ = free_house(user)
    ItemCommands(user.zones.document).remove(("place", house.id))
    user.settle()


def test_a_preset_brings_its_drawing_in_one_undo_step(town):
    assert (town.map.drawing.style, town.zones.canvas.styles.river.isChecked()) == ("town", True)
    assert town.map.town.river
    town.act("back")
    assert (town.map.drawing, town.zones.form.presets.box.currentText()) == (Drawing(), "Standard")
    assert not town.zones.canvas.tools.town_row.isVisible()


@pytest.mark.slow
def test_a_house_is_pointed_at_clicked_and_made_a_place(town):
    canvas, (house, pixel) = town.zones.canvas, free_house(town)
    QTest.mouseMove(canvas.view.viewport(), pixel)
    assert canvas.town.tag.text.text() == house.use.capitalize()
    click(town, pixel)
    editor = town.zones.zones_page.content.editor
    assert (editor.isVisible(), editor.secret.isChecked()) == (True, True)
    town.type(editor.name, "The Rat")
    town.type(editor.note.text, "A cult")
    town.choose(editor.use, "Inn or tavern")
    town.click(editor.public)
    assert town.map.places[house.id] == Place("The Rat", "inn", "A cult", is_secret=False)
    assert town.drafts() == [town.map]
    for _ in range(4):
        town.act("back")
    assert (house.id in town.map.places, editor.name.text(), editor.note.text.toPlainText()) == (False, "", "")
    click(town, pixel, keys=Qt.KeyboardModifier.ControlModifier)
    assert (len(town.zones.document.selection), editor.isVisible()) == (1, False)


@pytest.mark.slow
def test_a_click_that_just_misses_a_house_takes_it(town):
    view, (house, pixel) = town.zones.canvas.view, free_house(town)
    while view.picture.index.building_at(view.to_scene(QPointF(pixel)).toTuple()):
        pixel += QPoint(0, 1)
    click(town, pixel)
    assert town.zones.document.selected_item == ("place", house.id)


@pytest.mark.slow
def test_wherever_a_name_is_typed_it_is_plain_whether_players_get_it(town):
    canvas, (house, pixel), suggested = town.zones.canvas, free_house(town), next(iter(town.map.places))
    box = canvas.labels.editor
    click(town, pixel)
    editor = town.zones.zones_page.content.editor
    assert editor.audience.property("role") != "warning"
    canvas.labels.rename(("place", house.id), QPointF(pixel))
    assert (box.audience.frame.isVisible(), box.audience.text.text()) == (True, "Secret, until you choose Public")
    town.type(box, "Cellar", enter=True)
    assert (editor.audience.property("role"), box.audience.frame.isVisible()) == ("warning", False)
    canvas.labels.rename(("place", suggested), QPointF(pixel))
    assert box.audience.text.text() == "Public: on the players’ handout"
    town.type(box, "The Rat", enter=True)
    assert editor.audience.property("role") != "warning"
    for_players = players_copy(town.map).places
    assert (for_players[suggested].name, house.id in for_players) == ("The Rat", False)
    canvas.labels.rename(("zone", 1), QPointF(pixel))
    assert not box.audience.frame.isVisible()


@pytest.mark.slow
def test_one_list_has_zones_places_and_markers_and_the_search_finds_notes(town):
    document, (house, _) = town.zones.document, free_house(town)
    document.apply("", places.change_place, house.id, name="Cellar", note="The Worm’s cult")
    document.apply("", annotate.add_marker, "Worm hole", (3, 3))
    document.apply("", annotate.set_note, 2, "worms")
    town.zones.side.setCurrentWidget(town.zones.zones_page)
    town.settle()
    panel = town.zones.zones_page.content
    assert set(panel.table.keys()) >= {*town.map.names, *(("place", key) for key in town.map.places)}
    town.type(panel.search, "worm")
    assert panel.table.keys() == [("place", house.id), ("marker", 0), 2]
    town.click_cell(panel.table, 1, 1)
    assert town.zones.canvas.view.highlights["selected"].middle == (3, 3)
    assert (panel.editor.name.text(), panel.editor.use.currentText()) == ("Worm hole", "Marker")
    document.select_item(("place", house.id))
    assert panel.table.selected_keys() == [("place", house.id)]
    document.select_item(("marker", 0))
    town.act("delete")
    assert (town.map.writing.markers, document.selected_item) == ((), None)


def test_a_new_name_is_drawn_without_drawing_the_town_again(town, monkeypatch):
    monkeypatch.setattr(renderings, "build_scene", None)
    monkeypatch.setattr(renderings, "town_layers", None)
    item = "place", next(iter(town.map.places))
    Typing(town.zones.document, item_name_field(item)).type("Rat")
    sharp(town)
    assert ("Rat",) in [text.lines for text in town.zones.canvas.view.picture.scene.texts if text.subject == item]


def test_a_removed_house_goes_from_the_screen_before_the_whole_picture_is_drawn(town, monkeypatch):
    def around_the_house():
        image = seen(view).copy(pixel.x() - 5, pixel.y() - 5, 10, 10)
        return np.array(image.constBits()).astype(int)

    view, (house, pixel) = town.zones.canvas.view, free_house(town)
    before = around_the_house()
    click(town, pixel)
    with monkeypatch.context() as patch:
        patch.setattr(view.picture, "draw", lambda *_, **__: None)
        town.act("delete")
        patched = around_the_house()
    assert not places.building_of(town.map, house.id)
    view.picture.draw()
    sharp(town)
    assert abs(patched - around_the_house()).mean() < 1 < abs(patched - before).mean()


@pytest.mark.slow
def test_rebuilding_an_edited_town_asks_first_and_undoes(town):
    canvas = town.zones.canvas
    remove_a_house(town)
    edited = town.map
    town.click(canvas.styles.river)
    town.press("Cancel")
    assert (town.map is edited, canvas.styles.river.isChecked()) == (True, True)
    town.click(canvas.tools.rebuild_button)
    town.press("Rebuild")
    assert town.map.town.seed != edited.town.seed
    town.click(canvas.styles.river)
    assert (town.dialogs(), town.map.town.river) == ([], None)
    town.act("back")
    town.act("back")
    assert town.map is edited


@pytest.mark.slow
def test_a_town_that_was_edited_by_hand_gets_a_draft_though_a_zone_is_locked(town):
    remove_a_house(town)
    town.zones.document.select([1])
    town.act("lock")
    edited = town.map
    town.generate("other")
    assert edited in town.drafts()


@pytest.mark.slow
def test_a_locked_zone_takes_its_place_into_the_next_map(town):
    house, _ = free_house(town)
    town.zones.document.apply("", places.change_place, house.id, name="Cellar")
    town.zones.document.select(zone.id for zone in town.map.zones if zone.type in ("Houses", "Market", "Chapel"))
    town.act("lock")
    town.generate("other")
    assert (town.map.seed, town.map.places[house.id].name) == ("other", "Cellar")
    assert places.building_of(town.map, house.id).parts == house.parts


@pytest.mark.slow
def test_a_saved_town_with_no_stored_town_gets_one_and_is_still_saved(user):
    document = user.zones.document
    map_id = document.library.store.save(replace(generate_map(seed="old"), drawing=Drawing("town")), "Old")
    document.library.write("", lambda _: None, lambda _: None)
    user.settle()
    document.open_saved(map_id)
    user.settle()
    assert user.map.town
    assert document.is_saved
    user.act("save")
    assert user.saved()[map_id].town == user.map.town


@pytest.mark.slow
def test_the_history_counts_a_town_once(town):
    document, first = town.zones.document, town.zones.document.result
    document.apply("", annotate.set_title, "Ford")
    town.settle()
    named = document.result
    remove_a_house(town)
    assert named.size_in_bytes < 500 * len(first.zone_map.town.buildings) < document.result.size_in_bytes


@pytest.mark.slow
def test_a_landmark_is_placed_ready_to_be_named_and_a_refusal_opens_no_dialog(town):
    canvas, (_, pixel) = town.zones.canvas, free_house(town)
    town.click(canvas.tools.buttons["street"])
    town.drag_on_map(pixel, pixel + QPoint(2, 0))
    assert "too short" in canvas.town.note.text.text()
    assert (town.dialogs(), town.map.town.is_edited) == ([], False)
    town.pick(canvas.tools.landmark_menu, "Tower")
    click(town, pixel)
    assert town.zones.zones_page.content.editor.isVisible()
    tower = town.map.town.buildings[-1]
    assert (tower.use, town.zones.document.selected_item, canvas.tools.tool) == (
        "tower",
        ("place", tower.id),
        "pointer",
    )


@pytest.mark.slow
def test_a_modern_town_offers_its_own_landmarks(town):
    canvas = town.zones.canvas
    town.pick(canvas.tools.landmark_menu, "Keep")
    town.choose(canvas.styles.era, "Modern")
    sharp(town)
    assert (town.map.town.era, town.map.drawing.theme, canvas.tools.tool) == ("modern", "daylight", "pointer")
    town.pick(canvas.tools.landmark_menu, "School")
    assert canvas.tools.landmark_use == "school"


@pytest.mark.slow
def test_a_place_that_a_new_river_moves_is_named(town):
    [mill] = [each for each in town.map.town.buildings if each.use == "mill"]
    canvas, remarks = town.zones.canvas, []
    town.zones.document.remarked.connect(remarks.append)
    town.click(canvas.tools.buttons["river"])
    town.drag_on_map(canvas.view.mapFromScene(mill.door[0], 1), canvas.view.mapFromScene(mill.door[0], 17))
    assert f"“{mill.name}” had to move." in remarks[-1]


def test_a_street_is_drawn_and_removed_and_the_river_is_drawn(town):
    canvas, first = town.zones.canvas, town.map.town
    at = canvas.view.mapFromScene
    town.click(canvas.tools.buttons["river"])
    town.drag_on_map(at(2, 1), at(2, 17))
    assert np.reshape(town.map.town.river.course, (-1, 2))[:, 0].max() < 5
    sharp(town)
    town.click(canvas.tools.buttons["street"])
    town.drag_on_map(at(15, 3), at(15, 6))
    street = next(each for each in town.map.town.streets if each.is_drawn and each.kind == "street")
    sharp(town)
    QTest.keyClick(canvas.view, Qt.Key.Key_Escape)
    assert canvas.tools.tool == "pointer"
    QTest.mouseClick(canvas.view.viewport(), Qt.MouseButton.RightButton, pos=pixel_of(town, street.line[:4]))
    town.pick(QApplication.activePopupWidget(), "Remove this stretch")
    assert street not in town.map.town.streets
    for _ in range(3):
        town.act("back")
    assert town.map.town is first


@pytest.mark.slow
def test_a_gate_is_dragged_along_its_wall(user):
    before = choose_preset(user, "River city").map.town
    for gate in before.gates:
        start, end = np.reshape(gate.line, (2, 2))
        user.drag_on_map(
            pixel_of(user, gate.line), pixel_of(user, start + 2.5 * (end - start) / np.hypot(*end - start))
        )
        if user.map.town is not before:
            break
    assert gate.line != next(each.line for each in user.map.town.gates if each.id == gate.id)


@pytest.mark.slow
def test_move_gate_rings_every_gate_and_works_from_the_keyboard(user):
    def rings():
        return sorted(each.middle for name, each in view.highlights.items() if name.startswith("handle"))

    def gates():
        return sorted(tuple(np.reshape(each.line, (2, 2)).mean(axis=0)) for each in user.map.town.gates)

    before, canvas = choose_preset(user, "River city").map.town, user.zones.canvas
    view = canvas.view
    user.click(canvas.tools.buttons["wall"])
    assert np.allclose(rings(), gates())
    QTest.mouseMove(view.viewport(), pixel_of(user, before.gates[0].line))
    assert view.viewport().cursor().shape() == Qt.CursorShape.OpenHandCursor
    QTest.mouseMove(view.viewport(), QPoint(3, 3))
    assert view.viewport().cursor().shape() == Qt.CursorShape.CrossCursor
    for gate in before.gates:
        start, end = np.reshape(gate.line, (2, 2))
        keys_at(user, (start + end) / 2, Qt.Key.Key_Space)
        keys_at(user, start + 3 * (end - start) / np.hypot(*end - start), Qt.Key.Key_Space)
        if user.map.town is not before:
            break
    assert gate not in user.map.town.gates
    assert np.allclose(rings(), gates())
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert rings() == []


@pytest.mark.slow
def test_move_gate_keeps_its_words_in_the_usual_window_and_says_when_there_is_no_gate(town):
    town.click(button := town.zones.canvas.tools.buttons["wall"])
    assert button.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
    assert "no gates" in town.zones.canvas.town.note.text.text()


@pytest.mark.slow
def test_the_towns_tools_work_from_the_keyboard(town):
    canvas, space, enter = town.zones.canvas, Qt.Key.Key_Space, Qt.Key.Key_Return
    town.click(canvas.tools.buttons["river"])
    keys_at(town, (2, 1), space)
    keys_at(town, (2, 17), enter)
    assert np.reshape(town.map.town.river.course, (-1, 2))[:, 0].max() < 5
    sharp(town)
    town.click(canvas.tools.buttons["street"])
    keys_at(town, (9, 9), space, Qt.Key.Key_Escape)
    keys_at(town, (15, 2), space)
    QTest.mouseMove(canvas.view.viewport(), QPoint(9, 9))  # A nudged mouse adds no bend.
    keys_at(town, (15, 6), space)
    keys_at(town, (12, 6), enter)
    streets = [each.line for each in town.map.town.streets if each.is_drawn and each.kind == "street"]
    points = np.concatenate(streets).reshape(-1, 2)
    assert np.hypot(*(points - (15.5, 6.5)).T).min() < 1.5 < np.hypot(*(points - (9.5, 9.5)).T).min()
    sharp(town)
    town.pick(canvas.tools.landmark_menu, "Tower")
    keys_at(town, np.reshape(free_house(town)[0].parts[0], (-1, 2)).mean(axis=0), space)
    assert town.map.town.buildings[-1].use == "tower"
    town.click(canvas.styles.marker_button)
    keys_at(town, (5, 5), space)
    town.type(canvas.labels.editor, "Well", enter=True)
    assert town.map.writing.markers[-1].spot == pytest.approx((5.5, 5.5), abs=0.1)


@pytest.mark.slow
def test_the_rivers_name_is_typed_and_hidden_and_so_is_a_zones(town):
    def named():
        sharp(town)
        return {text.subject for text in town.zones.canvas.view.picture.scene.texts}

    river = "street", town.map.town.river.id
    zone = next(subject for subject in named() if subject and subject[0] == "zone")
    town.zones.side.setCurrentWidget(town.zones.zones_page)
    panel = town.zones.zones_page.content
    town.click_cell(panel.table, panel.table.keys().index(river), 1)
    town.type(panel.editor.name, "Styx")
    assert (town.map.street_names[river[1]], river in named()) == ("Styx", True)
    town.click(panel.editor.shows_name)
    town.zones.document.select([zone[1]])
    town.pick(panel.more_button.menu(), "Hide the name")
    assert named().isdisjoint([river, zone])
    assert panel.table.keys().count(river) == 1


@pytest.mark.slow
def test_a_saved_preset_brings_back_the_river(town):
    town.pick(town.zones.form.presets.more.menu(), "Save as a preset")
    town.answer("Mine")
    town.click(town.zones.canvas.styles.river)
    assert choose_preset(town, "Mine").map.town.river


@pytest.mark.slow
def test_building_the_town_again_can_be_cancelled(town, monkeypatch):
    def until_cancelled(zone_map, seed, progress):
        for _ in range(3000):
            progress(0)
            sleep(0.01)

    monkeypatch.setattr("engine.zones.editing.town.rebuilt", until_cancelled)
    before, wall = town.map, town.zones.canvas.styles.wall
    wall.click()
    assert ([job.title for job in town.window.jobs.shown()], wall.isChecked()) == (["Building the town"], True)
    town.act("cancel")
    assert (town.map is before, wall.isChecked()) == (True, False)


@pytest.mark.slow
def test_live_updates_the_gallery_and_a_blank_map_all_have_their_town(town):
    document, first = town.zones.document, town.map.town
    document.set_live(True)
    market, *others = document.form.types
    document.edit_form(replace(document.form, types=(replace(market, colour="#123456"), *others)))
    town.wait(lambda: town.map.settings == document.form)
    assert town.map.town is first
    document.set_live(False)
    document.choose_candidate("other")
    town.settle()
    assert town.map.town.seed == "other"
    town.act("blank")
    sharp(town)
    ZoneCommands(document).paint([(x, y) for x in range(5, 12) for y in range(5, 12)], others[0])
    town.settle()
    sharp(town)
    assert town.map.town.buildings


@pytest.mark.slow
def test_paint_with_lists_the_rarest_types_first_then_by_name_and_new_zones_last(user):
    choose_preset(user, "River city").zones.document.apply("", annotate.rename_zone, 1, "Zion Square")
    user.settle()
    box, count = user.zones.canvas.tools.zone, len(user.map.zones)
    texts = [box.itemText(place) for place in range(box.count())]
    assert texts[0] == "Market: Zion Square (1)"
    assert [text.partition(":")[0] for text in texts[1:3]] == ["Castle", "Temple"]
    old_town = [text for text in texts if text.startswith("Old town:")]
    assert len(old_town) == 4
    assert old_town == sorted(old_town, key=str.casefold)
    assert texts[count:] == [f"New {each.name} zone" for each in user.map.settings.types]


@pytest.mark.slow
def test_the_landmark_button_is_not_left_lit_by_its_menu(town):
    tools = town.zones.canvas.tools
    tools.buttons["landmark"].setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    tools.landmark_menu.aboutToHide.emit()
    assert not tools.buttons["landmark"].underMouse()


@pytest.mark.slow
def test_the_selected_row_stays_in_sight_when_a_taller_editor_opens(town):
    town.zones.side.setCurrentWidget(town.zones.zones_page)
    town.window.resize(1280, 640)
    town.settle()
    document, table = town.zones.document, town.zones.zones_page.content.table
    document.select_item(("street", town.map.town.river.id))
    town.settle()
    table.scrollToTop()
    document.select([max(town.map.names)])
    town.settle()
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))


@pytest.mark.slow
def test_the_search_knows_a_tavern_and_says_when_nothing_matches(town):
    house, _ = free_house(town)
    town.zones.document.apply("", places.change_place, house.id, name="The Rat", use="inn")
    town.zones.side.setCurrentWidget(town.zones.zones_page)
    town.settle()
    panel = town.zones.zones_page.content
    panel.search.setText("rat tavern")
    assert (panel.table.keys(), panel.none_found.isVisible()) == ([("place", house.id)], False)
    panel.search.setText("dragon tavern rat")
    assert (panel.table.keys(), panel.none_found.isVisible()) == ([], True)


def test_an_edit_that_makes_a_place_a_marker_says_so_and_pointing_does_not_wipe_that(town):
    building = next(each for each in town.map.town.buildings if each.name)
    plots = town.map.shape.patch(town.map.shape.plot_at(building.door), 3)
    woods = next(zone.id for zone in town.map.zones if zone.type == "Woods")
    town.zones.document.apply("", paint_plots, plots, woods)
    town.settle()
    town.zones.canvas.view.pointed.emit((3, 3))
    said = town.window.statusBar().currentMessage()
    assert f"“{town.map.writing.markers[0].label}”" in said
    assert "marker" in said


def test_the_ring_of_a_selected_place_hugs_its_pin(town):
    view = town.zones.canvas.view
    pin = view.picture.scene.pins[0]
    town.zones.document.select_item(pin.entry.subject)
    assert view.highlights["selected"].pin == (pin.centre, pin.radius)


@pytest.mark.slow
def test_grid_lines_come_and_go_with_their_tick(town):
    for is_ruled in (True, False):
        town.zones.canvas.styles.grid.trigger()
        town.settle()
        sharp(town)
        assert ("grid" in [layer.name for layer in town.zones.canvas.view.picture.scene.layers]) == is_ruled


@pytest.mark.slow
def test_the_marker_is_one_tool_among_the_others(town):
    canvas = town.zones.canvas
    buttons = canvas.tools.buttons
    for put_down, tool in (
        (lambda: QTest.keyClick(town.window.focusWidget(), Qt.Key.Key_Escape), "pointer"),
        (lambda: town.click(buttons["brush"]), "brush"),
        (lambda: town.click(buttons["marker"]), "pointer"),
        (lambda: town.click(buttons["pointer"]), "pointer"),
        (lambda: town.click(canvas.styles.buttons["plots"]), "pointer"),
    ):
        town.click(buttons["marker"])
        assert [name for name, each in buttons.items() if each.isChecked()] == ["marker"]
        assert canvas.town.note.text.text() == "Click where the marker should go. Esc stops."
        put_down()
        assert [name for name, each in buttons.items() if each.isChecked()] == [tool]
        assert not canvas.town.note.frame.isVisible()


@pytest.mark.slow
def test_the_uses_offered_are_the_eras_own_and_the_buildings(town):
    def offered():
        town.settle()
        box = town.zones.zones_page.content.editor.use
        watched = {"Inn or tavern", "Bar", "Mill", "Flats", "Office", "Café", "Station"}
        return watched & {box.itemText(index) for index in range(box.count())}

    house, pixel = free_house(town)
    click(town, pixel)
    assert offered() == {"Inn or tavern", "Mill"}
    ItemCommands(town.zones.document).change(("place", house.id), use="cafe")
    assert offered() == {"Inn or tavern", "Mill", "Café"}
    town.act("back")
    town.choose(town.zones.canvas.styles.era, "Modern")
    town.zones.document.select_item(("place", town.map.town.buildings[0].id))
    assert offered() == {"Bar", "Flats", "Office", "Café", "Station"}


@pytest.mark.slow
def test_the_brush_lets_go_of_a_street_and_gives_the_map_its_room_back(town):
    canvas, document = town.zones.canvas, town.zones.document
    document.select_item(("street", town.map.town.streets[0].id))
    town.settle()
    cell, before = canvas.view.cell, town.map
    assert "selected" in canvas.view.highlights
    town.click(canvas.tools.buttons["brush"])
    assert (document.selected_item, "selected" in canvas.view.highlights) == (None, False)
    town.drag_on_map(town.point_of((8, 8)), town.point_of((12, 8)))
    assert town.map != before and canvas.view.cell < cell
    town.click(canvas.tools.buttons["pointer"])
    assert canvas.view.cell == pytest.approx(cell)

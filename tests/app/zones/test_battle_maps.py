"""Battle maps in the window."""

import json

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from app.widgets.tables import SortableTable
from app.zones.canvas.tools import FRAME, SELECT
from engine.zones.battle.saved import BATTLE_MAP, frame_of, middle_of
from engine.zones.editing.places import change_place
from tests.app.driver import LEFT
from tests.app.zones.helpers import sharp

pytestmark = pytest.mark.slow


@pytest.fixture
def town(user):
    user.zones.document.seed.type_in("ford")
    user.choose(user.zones.form.presets.box, "Hamlet")
    sharp(user)
    return user


def inn(user):
    return next(each for each in user.map.town.buildings if each.use == "inn" and each.name)


def right_click(user, widget, pixel, choice):
    QTest.mouseClick(widget, Qt.MouseButton.RightButton, pos=pixel)
    user.pick(QApplication.activePopupWidget(), choice)


def battle_map_of_the_inn(user):
    view = user.zones.canvas.view
    pixel = view.mapFromScene(*np.reshape(inn(user).parts[-1], (-1, 2)).mean(axis=0))
    right_click(user, view.viewport(), pixel, "Battle map here")


def drag(user, start, end):
    viewport = user.zones.canvas.view.viewport()
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, pos=end)
    user.settle()


def choose_map(user, name):
    """The box goes with its dialog."""
    box = user.control("Map")
    box.setCurrentText(name)
    box.activated.emit(box.currentIndex())
    user.settle()


def frames(user):
    return list(map(frame_of, user.map.writing.battle_maps))


@pytest.mark.parametrize("columns", [14])
def test_from_a_right_click_on_the_inn_to_a_file_and_a_mat(town, tmp_path, columns):
    battle_map_of_the_inn(town)
    assert not town.dialog.preview.image.isNull()
    town.type(town.control("Squares across"), str(columns))
    town.type(town.control("Squares down"), "10")
    town.press("Export…")
    assert town.give_file(tmp_path / "m.uvtt") == f"{inn(town).name}, {town.map.title}.dd2vtt"
    assert "1.5 m (5 feet)" in town.dialog_text()
    town.press("OK")
    assert json.loads((tmp_path / "m.uvtt").read_text())["resolution"]["map_size"] == {"x": columns, "y": 10}

    battle_map_of_the_inn(town)  # It is the same one, at its new size.
    assert [each.columns for each in frames(town)] == [columns]
    town.choose_purpose("Printed mat")
    assert "2 pages" in town.dialog_text()
    assert next(each for each in town.dialog.findChildren(QPushButton) if each.text() == "Print…").isEnabled()
    town.press("Export…")
    town.give_file(tmp_path / "m.pdf")
    assert len(PdfReader(tmp_path / "m.pdf").pages) == 2


def test_a_frame_is_dragged_out_moved_resized_removed_and_undone(town):
    view, tools, document = town.zones.canvas.view, town.zones.canvas.tools, town.zones.document
    town.click(tools.buttons[FRAME])
    drag(town, view.mapFromScene(5, 5), view.mapFromScene(8, 6.5))
    town.press("Close")
    [first] = frames(town)
    assert (first.columns, first.rows) == pytest.approx((40, 20), abs=1)
    assert (tools.tool, document.selected_item) == (SELECT, (BATTLE_MAP, 0))

    middle = view.mapFromScene(*middle_of(first))
    drag(town, middle, middle + view.mapFromScene(1.5, 0) - view.mapFromScene(0, 0))
    QTest.keyClick(view, Qt.Key.Key_Down)
    town.settle()
    [moved] = frames(town)
    assert first.to_squares(moved.corner) == pytest.approx((20, 1), abs=1.01)
    assert first.to_squares(moved.corner)[1] == pytest.approx(1)

    drag(town, view.mapFromScene(*moved.corners[2]), view.mapFromScene(*moved.to_plots((15, 30))))
    [resized] = frames(town)
    assert resized.corner == moved.corner
    assert (resized.columns, resized.rows) == pytest.approx((15, 30), abs=1)

    town.act("delete")
    assert frames(town) == []
    assert not [name for name in view.highlights if "frame" in name]
    for earlier in (resized, moved):
        town.act("back")
        assert frames(town) == [earlier]


def test_a_frame_is_turned_about_its_middle_by_its_knob_and_undone(town):
    battle_map_of_the_inn(town)
    town.press("Close")
    [first], view = frames(town), town.zones.canvas.view
    x, y = middle_of(first)
    drag(town, view.mapFromScene(*view.highlights["frame's knob"].middle), view.mapFromScene(x + 3, y - 3))
    [turned] = frames(town)
    assert (turned.angle, turned.columns, turned.rows) == (45, first.columns, first.rows)
    assert middle_of(turned) == pytest.approx((x, y))
    assert turned.to_squares(view.highlights["frame's knob"].middle)[0] == pytest.approx(turned.columns / 2)
    town.act("back")
    assert frames(town) == [first]
    town.zones.document.select([])
    assert "frame's knob" not in view.highlights


def test_the_list_makes_and_finds_one_and_the_dialog_offers_the_whole_town_too(town):
    town.zones.side.setCurrentWidget(town.zones.zones_page)
    town.settle()
    table = town.zones.zones_page.findChild(SortableTable)
    town.click_cell(table, [row[0] for row in table.rows.rows].index(("place", inn(town).id)), 1)
    table.customContextMenuRequested.emit(QPoint())
    town.pick(QApplication.activePopupWidget(), "Battle map here")
    assert table.selected_keys() == [(BATTLE_MAP, 0)]
    choose_map(town, "The whole town")
    assert town.dialog.windowTitle() == "Export the map"
    assert "These two hold the game master’s secrets." in town.dialog_text()
    choose_map(town, inn(town).name)
    assert town.dialog.windowTitle() == "Export the battle map"


def test_a_buildings_menu_says_that_the_zone_is_the_one_under_it(town):
    view, middle = town.zones.canvas.view, np.reshape(inn(town).parts[-1], (-1, 2)).mean(axis=0)
    zone = int(town.map.grid[int(middle[1]), int(middle[0])])
    words = f"Select the zone under it ({town.map.names[zone]})"
    right_click(town, view.viewport(), view.mapFromScene(*middle), words)
    assert list(town.zones.document.selection) == [zone]


def test_the_list_and_the_dialog_follow_a_renamed_inn(town):
    battle_map_of_the_inn(town)
    town.press("Close")
    town.zones.side.setCurrentWidget(town.zones.zones_page)
    town.zones.document.apply("Renaming", change_place, inn(town).id, name="The Rat")
    town.settle()
    assert town.zones.zones_page.findChild(SortableTable).rows.rows[0][:3] == ((BATTLE_MAP, 0), 0, "The Rat")
    battle_map_of_the_inn(town)
    assert town.control("Map").currentText() == "The Rat"


def test_the_toolbar_opens_on_the_whole_town_though_a_battle_map_is_selected(town):
    battle_map_of_the_inn(town)
    town.press("Close")
    for action, title in (("print", "Print the map"), ("export_map", "Export the map")):
        assert town.zones.document.selected_item == (BATTLE_MAP, 0)
        town.act(action)
        assert (town.dialog.windowTitle(), town.control("Map").currentText()) == (title, "The whole town")
        town.press("Cancel")

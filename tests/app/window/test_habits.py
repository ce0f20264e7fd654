"""Recent files, the list of shortcuts, and reaching the map by keyboard."""

import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.widgets.keys import spelled
from app.widgets.tables import Table
from engine import read_map
from tests.support import FIXTURES

MAP_FILE = FIXTURES / "version-1" / "grown.groundplan"


def recent(user):
    menu = user.window.menu_actions.menus["recent"]
    menu.aboutToShow.emit()
    return [action.text().split("  (")[0] for action in menu.actions() if action.statusTip()]


def test_recent_files_come_newest_first_once_each_and_outlive_the_window(user, launch, tmp_path):
    for name in ("R&D", "bay", "R&D"):
        user.drop(shutil.copy(MAP_FILE, tmp_path / f"{name}.groundplan"))
    user.generate()
    user.window.close()
    user = launch()
    assert recent(user) == ["R&&D.groundplan", "bay.groundplan"]
    user.pick(menu := user.window.menu_actions.menus["recent"], "bay")
    assert user.map == read_map(MAP_FILE)
    (tmp_path / "R&D.groundplan").unlink()
    user.pick(menu, "R&&D")
    assert "no such file" in user.dialog_text()
    user.pick(menu, "Clear")
    assert recent(user) == []


def test_an_exported_map_file_is_recent_and_an_exported_table_is_not(user, tmp_path):
    for button, name in (("Map file", "bay"), ("Grid CSV", "bay.csv")):
        user.export(button)
        user.give_file(tmp_path / name)
    assert recent(user) == ["bay.groundplan"]


def test_the_shortcuts_are_those_of_the_tab(user):
    def listed():
        user.act("shortcuts")
        rows = {what: keys for _, what, keys in user.dialog.findChild(Table).rows.rows}
        user.press("Close")
        return rows

    of_maps = listed()
    user.act("tokens_tab")
    of_tokens = listed()
    assert (of_maps["Gallery"], of_maps["Paint tool"]) == (spelled("Ctrl+Shift+G"), spelled("Alt+P"))
    assert of_tokens["Save set-up"].startswith(spelled("Ctrl+S"))
    assert "Gallery" not in of_tokens


def test_the_map_is_three_tabs_from_generate_also_with_a_new_type(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    for _ in ("as it starts", "with a new type"):
        user.zones.focus_generate()
        for _ in range(3):
            QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        assert user.zones.canvas.view.hasFocus()
        user.click(user.zones.form.types.add_button)

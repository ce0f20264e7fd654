"""Recent files, the list of shortcuts, and reaching the map by keyboard."""

import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from app.widgets.keys import spelled
from app.widgets.tables import SortableTable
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


def test_cancel_is_offered_only_while_there_is_work(user):
    cancel, offered = user.window.menu_actions["cancel"], []
    for step in (user.settle, user.zones.document.generate, user.settle):
        step()
        offered.append(cancel.isEnabled())
    assert offered == [False, True, False]


@pytest.mark.parametrize(("key", "title"), [(Qt.Key.Key_E, "Export the map"), (Qt.Key.Key_K, "Enter a code")])
def test_a_text_field_leaves_the_keys_of_the_menus_alone(user, key, title):
    class Greedy(QLineEdit):
        """As every field is under X11."""

        def event(self, event):
            event.accept()
            return event.type() == QEvent.Type.ShortcutOverride or super().event(event)

    (field := Greedy(user.window)).show()
    user.window.activateWindow()
    field.setFocus()
    user.wait(field.hasFocus)
    QTest.keyClick(field, key, Qt.KeyboardModifier.ControlModifier)
    assert [each.windowTitle() for each in user.dialogs()] == [title]


def test_a_deleted_map_that_a_backup_brings_back_is_no_longer_offered_for_undo(user):
    user.act("save")
    library = user.zones.document.library
    library.delete(list(library.entries.values()))
    user.settle()
    assert user.zones.library.undo.isVisible()
    user.act("restore")
    user.press("Restore")
    assert list(library.entries) == [1]
    assert not user.zones.library.undo.isVisible()


def test_the_shortcuts_are_those_of_the_tab(user):
    def listed():
        user.act("shortcuts")
        rows = {what: keys for _, what, keys in user.dialog.findChild(SortableTable).rows.rows}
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

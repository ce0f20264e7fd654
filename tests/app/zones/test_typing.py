"""What is typed belongs to the document as it is typed."""

from threading import Event

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QToolTip

from app.zones.document.snapshot import Snapshot
from engine import read_map
from engine.storage.drafts import map_digest, read_draft
from engine.storage.library import MapLibrary
from engine.zones.editing import annotate
from engine.zones.editing.brushes import paint_plots
from engine.zones.settings import MAX_NAME_LENGTH
from engine.zones.writing_rules import MAX_LENGTH_OF_ALL_NOTES

CTRL = Qt.KeyboardModifier.ControlModifier


def panel_of(user):
    user.zones.side.setCurrentWidget(user.zones.zones_page)
    return user.zones.zones_page.content


def title_box(user):
    (box := panel_of(user).title.text).setFocus()
    box.selectAll()
    return box


def table_box(user):
    user.click_cell(table := panel_of(user).table, table.keys().index(1), 1)
    QTest.keyClick(table, Qt.Key.Key_F2)
    return table.indexWidget(table.currentIndex())


def note_box(user):
    user.zones.document.select([1])
    (box := panel_of(user).note.text).setFocus()
    return box


def map_box(user):
    user.zones.canvas.labels.rename(("zone", 1), QPointF(99, 99))
    return user.zones.canvas.labels.editor


def marker_box(user):
    user.zones.canvas.labels.add_marker(QPointF(300, 300))
    return user.zones.canvas.labels.editor


READERS = {
    title_box: lambda zone_map: zone_map.title,
    table_box: lambda zone_map: zone_map.names[1],
    note_box: lambda zone_map: zone_map.writing.notes.get(1),
    map_box: lambda zone_map: zone_map.names[1],
    marker_box: lambda zone_map: "|".join(marker.label for marker in zone_map.writing.markers),
}


def text_of(box):
    return box.text() if isinstance(box, QLineEdit) else box.toPlainText()


@pytest.mark.slow
@pytest.mark.parametrize("open_box", READERS)
def test_each_key_is_in_the_map_at_once_and_all_are_one_step(user, open_box, monkeypatch):
    before, box, read = user.map, open_box(user), READERS[open_box]
    monkeypatch.setattr(Snapshot, "of", None)  # It is too slow for a key.
    for typed in ("O", "Ol", "Old", "Old ", "Old M", "Old Mi"):
        QTest.keyClicks(box, typed[-1])
        assert (read(user.map), text_of(box)) == (typed.strip(), typed)
    assert user.zones.document.result.digest == map_digest(user.map)
    file = user.window.services.session_folder.folder / "map.draft"
    user.wait(lambda: file.exists() and read(read_draft(file).zone_map) == "Old Mi")
    assert box.isVisible()
    user.act("back")
    assert (user.map, user.zones.document.can_step(-1), user.dialogs()) == (before, False, [])
    shown = [each for each in user.zones.findChildren(type(box)) if each.isVisible()]
    assert "Old Mi" not in map(text_of, shown)
    user.act("forward")
    assert read(user.map) == "Old Mi"


@pytest.mark.slow
def test_export_save_a_blank_map_and_closing_have_what_is_still_in_its_box(user, launch, tmp_path):
    QTest.keyClicks(title_box(user), "Grimwater")
    user.export("Map file")
    user.give_file(tmp_path / "m.groundplan")
    assert read_map(tmp_path / "m.groundplan").title == "Grimwater"
    QTest.keyClicks(table_box(user), "Zigzag Wood")
    user.act("save")
    assert user.saved()[1].names[1] == "Zigzag Wood"
    QTest.keyClicks(note_box(user), "Wolves")
    user.act("blank")
    assert [draft.writing.notes for draft in user.drafts()] == [{1: "Wolves"}]
    QTest.keyClicks(title_box(user), "Sketch")
    user.window.close()
    assert launch().map.title == "Sketch"


@pytest.mark.parametrize("open_box", [table_box, map_box])
def test_a_name_may_pass_through_nothing_and_through_a_taken_one(user, open_box):
    user.zones.document.edit(lambda old, _: annotate.rename_zone(old, 2, "Mill"))
    user.settle()
    panel_of(user).table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    before, box = user.map, open_box(user)
    QTest.keyClick(box, Qt.Key.Key_Backspace)
    assert user.map == before
    QTest.keyClicks(box, "Mill ")
    user.settle()
    assert (user.map, box.text(), user.dialogs()) == (before, "Mill ", [])
    assert "Zone 2 is already named" in user.window.statusBar().currentMessage()
    QTest.keyClicks(box, "Lane")
    assert (user.map.names[1], user.window.statusBar().currentMessage()) == ("Mill Lane", "")
    QTest.keyClick(box, Qt.Key.Key_Escape)
    assert user.map == before


def test_enter_on_an_empty_title_brings_back_the_suggested_one(user):
    suggested, box = user.map.title, title_box(user)
    user.type(box, "Grimwater", enter=True)
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Backspace)
    assert (user.map.title, box.text()) == ("Grimwater", "")
    user.type(box, "", enter=True)
    assert user.map.title == box.text() == suggested


def test_a_note_that_is_typed_and_erased_leaves_a_saved_map_saved(user):
    user.act("save")
    QTest.keyClicks(box := note_box(user), "x")
    assert not user.zones.document.is_saved
    QTest.keyClick(box, Qt.Key.Key_Z, CTRL)
    assert (user.zones.document.is_saved, user.zones.document.can_step(-1)) == (True, False)


def test_keys_that_are_pressed_during_a_slow_edit_follow_it(user):
    may_end = Event()
    user.zones.document.edit(lambda old, _: may_end.wait(60) and paint_plots(old, [(0, 0)], 1))
    QTest.keyClicks(box := note_box(user), "Wolves ")
    may_end.set()
    user.settle()
    assert (user.map.grid[0, 0], user.map.writing.notes, box.toPlainText()) == (1, {1: "Wolves"}, "Wolves ")


def test_a_long_pasted_note_outlives_closing(user, launch):
    note_box(user).insertPlainText("\a" + "x" * 2009)
    user.window.close()
    assert launch().map.writing.notes == {1: "x" * 2009}


def test_text_that_is_too_long_is_kept_as_far_as_it_fits_and_says_so(user):
    user.zones.document.edit(lambda old, _: annotate.set_note(old, 2, "x" * (MAX_LENGTH_OF_ALL_NOTES - 4)))
    user.settle()
    QTest.keyClicks(note_box(user), "Wolves")
    excess = panel_of(user).note.excess
    assert (user.map.writing.notes[1], excess.isVisible()) == ("Wolv", True)
    assert "without its last 2 characters" in excess.text()
    QApplication.clipboard().setText("y" * 70)
    title_box(user).paste()
    assert user.map.title == "y" * MAX_NAME_LENGTH
    assert "room for 60 characters" in QToolTip.text()


@pytest.mark.parametrize("is_taken_back", [False, True])
def test_a_saved_maps_name_is_on_disk_while_it_is_typed(user, folders, is_taken_back):
    user.act("save")
    library, store = user.zones.library, MapLibrary(folders.data)
    user.type(library.search, user.map.title.split()[-1].replace("’", "'"))
    user.pick(library.list.menu, "Rename")
    user.type(box := library.list.findChildren(QLineEdit)[-1], "Friday")
    assert ([entry.name for entry in store.entries()], box.isVisible()) == (["Friday"], True)
    QTest.keyClick(box, Qt.Key.Key_Escape if is_taken_back else Qt.Key.Key_Return)
    user.settle()
    wanted = user.map.title if is_taken_back else "Friday"
    assert [store.entries()[0].name, user.zones.document.library.entries[1].name] == [wanted, wanted]

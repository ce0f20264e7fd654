"""Names, notes, looks and the drawing, as a user meets them."""

from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.zones.document import map_document
from engine import generate_map, write_map
from engine.zones.appearance import Drawing, Marker
from engine.zones.editing import annotate
from engine.zones.formats.map_code import map_code

TOWN = Drawing("town", "ink")


@pytest.fixture
def panel(user):
    user.generate("riverbend")
    user.zones.side.setCurrentWidget(user.zones.zones_page)
    return user.zones.zones_page.content


def write(user, command, *arguments):
    user.zones.document.edit(lambda old, _: getattr(annotate, command)(old, *arguments))
    user.settle()


def draw_as_town(user):
    user.zones.document.set_drawing(TOWN)
    user.settle()


def rename(user, table, row, name):
    user.click_cell(table, row, 1)
    QTest.keyClick(table, Qt.Key.Key_F2)
    user.type(table.indexWidget(table.currentIndex()), name, enter=True)
    user.settle()


def test_a_name_is_typed_in_the_table_and_a_taken_one_is_refused(user, panel):
    before = user.map
    rename(user, panel.table, 0, "<b>Rats</b>")
    assert user.map.names == before.names | {1: "<b>Rats</b>"}
    assert user.drafts() == [user.map]
    rename(user, panel.table, 1, "<B>rats</B>")
    assert "Zone 1 is already named" in user.dialog_text()
    assert user.dialog.windowTitle() == "Renaming the zone did not work"
    user.dialog.reject()
    user.act("back")
    assert user.map == before
    assert user.drafts() == []


def test_a_note_goes_to_the_zone_that_it_was_typed_for(user, panel):
    user.click_cell(panel.table, 0, 1)
    user.type(panel.note.text, "Wolves")
    user.zones.document.select([2])
    user.settle()
    assert user.map.writing.notes == {1: "Wolves"}
    assert panel.note.text.toPlainText() == ""
    user.zones.document.select([1])
    assert panel.note.text.toPlainText() == "Wolves"
    user.act("back")
    assert panel.note.text.toPlainText() == ""


def test_a_title_that_is_being_typed_outlasts_an_edit_that_arrives(user, panel):
    user.type(panel.title.text, "Grim")
    write(user, "set_note", 1, "Gold")
    assert panel.title.text.text() == "Grim"


def test_the_title_and_a_name_can_be_suggested_anew(user, panel):
    before = user.map
    user.click(panel.title.reroll_button)
    assert panel.title.text.text() == user.map.title != before.title
    user.type(panel.title.text, "Grimwater", enter=True)
    assert user.map.title == "Grimwater"
    user.click_cell(panel.table, 2, 1)
    user.click(panel.note.reroll_button)
    assert [key for key, name in user.map.names.items() if name != before.names[key]] == [3]


def test_locked_zones_carry_their_writing_into_the_next_map(user):
    user.lock(3)
    user.lock(4)
    write(user, "rename_zone", 3, "Mine")
    write(user, "set_note", 3, "Gold")
    write(user, "move_label", 3, (4, 5))
    write(user, "set_title", "Grimwater")
    write(user, "add_marker", "Inn", (9, 9))
    before = user.map
    user.generate()
    assert user.map.seed != before.seed
    assert user.map.writing == before.writing
    assert user.map.names[4] == before.names[4]
    assert user.map.writing.markers == (Marker("Inn", (9, 9)),)
    assert user.drafts() == [user.map]


@pytest.mark.slow
def test_rerolled_zones_keep_their_names_but_not_labels_that_lie_off_them(user):
    draw_as_town(user)
    # On a zone that stays, since either of the two could grow over empty land.
    row, column = np.argwhere(user.map.grid == 3)[0].tolist()
    write(user, "move_label", 1, (column + 0.5, row + 0.5))
    before = user.map
    user.zones.document.select([1, 2])
    user.act("reroll")
    assert user.map.edited
    assert (user.map.names, user.map.drawing, user.map.writing.label_spots) == (before.names, TOWN, {})


def test_a_map_with_a_note_stays_in_drafts_and_still_has_a_code(user):
    write(user, "set_note", 1, "Gold")
    before = user.map
    user.zones.copy_code()
    assert QApplication.clipboard().text() == map_code(before)
    assert "leaves out your own names" in user.window.statusBar().currentMessage()
    user.generate()
    assert not user.map.is_handmade
    assert user.drafts() == [before]


@pytest.mark.slow
def test_new_maps_take_the_drawing_and_opened_ones_keep_theirs(user, launch, tmp_path):
    draw_as_town(user)
    assert user.drafts() == []
    user.window.close()
    again = launch()
    again.generate()
    assert again.map.drawing == TOWN
    write_map(plain := generate_map(), tmp_path / "plain.groundplan")
    again.zones.document.open_file(tmp_path / "plain.groundplan")
    again.settle()
    assert again.map == plain


def test_restyling_a_saved_handmade_map_makes_no_draft(user):
    user.erase(1)
    user.act("save")
    draw_as_town(user)
    assert not user.zones.document.is_saved
    assert user.drafts() == []


def test_a_drawing_chosen_during_growth_reaches_the_new_map(user, monkeypatch):
    may_grow, grow = Event(), map_document.generate_around
    monkeypatch.setattr(map_document, "generate_around", lambda *request: may_grow.wait(60) and grow(*request))
    user.zones.document.seed.type_in("slow")
    user.zones.document.generate()
    user.zones.document.set_drawing(TOWN)
    user.wait(lambda: user.map.drawing == TOWN)
    may_grow.set()
    user.settle()
    assert (user.map.seed, user.map.drawing) == ("slow", TOWN)


def test_a_look_from_the_form_is_offered_for_the_map_on_screen(user):
    form, before = user.zones.form, user.map
    user.click(form.more_button)
    user.choose(form.types.rows[0].look.box, "Fields")
    user.press("Use them on this map too", form)
    assert user.map.settings.types[0].look == "fields"
    assert (user.map.names, user.map.edited) == (before.names, False)
    user.act("back")
    user.act("back")
    assert form.types.rows[0].look.box.currentText() == "From its name (woods)"


def listed(user):
    return [entry.name for entry in user.zones.library.list.rows.entries]


def test_a_saved_map_is_listed_under_its_title_until_it_is_renamed(user):
    user.act("save")
    assert listed(user) == [user.map.title]
    write(user, "set_title", "Grimwater")
    user.act("save")
    assert listed(user) == ["Grimwater"]
    user.zones.document.library.rename(1, "Session 3")
    user.settle()
    write(user, "set_title", "Brightwater")
    user.act("save")
    assert listed(user) == ["Session 3"]


def test_the_search_finds_what_is_written_on_a_map(user):
    user.act("save")
    user.generate("riverbend")
    write(user, "set_title", "Grimwater")
    write(user, "rename_zone", 1, "Zed’s Folly")
    write(user, "add_marker", "The Drowned Rat", (3, 3))
    user.act("save")
    for words in ("zed's FOLLY", "drowned"):
        user.type(user.zones.library.search, words)
        assert listed(user) == ["Grimwater"]
    write(user, "set_note", 2, "A basilisk")
    user.type(user.zones.library.search, "basilisk")
    assert listed(user) == []
    user.act("save")
    user.type(user.zones.library.search, "basilisk")
    assert listed(user) == ["Grimwater"]

"""No hand-made map is lost: not by closing, a kill, a shutdown, a second window, or any order of commands."""

import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.services import history
from app.zones.document.text_fields import Typing, note_field
from app.zones.document.zone_commands import ZoneCommands
from engine import read_map
from engine.storage.drafts import Draft
from tests.app.tokens.helpers import piece_tables
from tests.support import FIXTURES, python_command


def test_the_map_comes_back_with_its_edits_locks_and_form(launch):
    first = launch()
    first.generate("work")
    first.erase(1)
    first.lock(3)
    first.type(first.zones.form.occupied, 70)
    assert first.window.close()
    second = launch()
    assert second.map == first.map
    assert second.zones.form.settings() == first.zones.form.settings()
    assert (second.zones.seed.text.text(), second.zones.seed.keep.isChecked()) == ("work", True)
    assert second.drafts() == [first.map]


def test_a_stroke_just_before_closing_is_kept(launch):
    first = launch()
    before = first.map.used_plots
    first.click(first.zones.canvas.tools.buttons["eraser"])
    first.zones.canvas.view.stroked.emit({first.zones.canvas.art.centres[1]})
    first.zones.canvas.view.stroked.emit({first.zones.canvas.art.centres[3]})
    first.window.close()
    assert launch().map.used_plots == before - 2


ENDED_BY_THE_SYSTEM = """
import os, sys
from PySide6.QtCore import QTimer
from app.window.tabs import TOKENS_TAB
from app.window.application import Application
from app.window.main_window import MainWindow
from app.zones.document.zone_commands import ZoneCommands
from engine import write_map
from engine.files.folders import user_folders

application = Application([])
application.set_window(window := MainWindow(user_folders()))
zones, tokens = window.tab.document, window.tab_of(TOKENS_TAB).document

def script():
    tokens.generate()
    while not (zones.result and tokens.result):
        yield
    ZoneCommands(zones).set_locked(frozenset([2]), True)
    while not zones.result.zone_map.locked:
        yield
    write_map(zones.result.zone_map, sys.argv[2])
    tokens.toggle_tick(min(tokens.result.dealt.mansions), 0)
    if sys.argv[1] == "shutdown":
        application.commitDataRequest.emit(None)
    timers = window.services.findChildren(QTimer)
    while sys.argv[1] == "kill" and (window.jobs.running or any(timer.isActive() for timer in timers)):
        yield
    os.kill(os.getpid(), 9)  # On Windows, os._exit would still unload Qt under its running threads.

steps, timer = script(), QTimer(interval=1)
timer.timeout.connect(lambda: next(steps))
timer.start()
application.exec()
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["kill", "shutdown"])
def test_both_tabs_come_back_when_the_process_just_ends(launch, tmp_path, ending):
    done = subprocess.run(**python_command("-c", ENDED_BY_THE_SYSTEM, ending, tmp_path / "m.json"), timeout=60)
    assert abs(done.returncode) == 9
    user = launch()
    assert user.map == read_map(tmp_path / "m.json")
    user.act("tokens_tab")
    assert piece_tables(user.tokens.deal_pane)[0].rows.ticked == {min(user.dealt.mansions)}


def test_an_edit_that_a_new_map_replaced_is_in_the_drafts(launch):
    first = launch()
    first.erase(1)
    first.lock(3)
    edited = first.map
    first.generate()
    first.act("save")
    first.window.close()
    second = launch()
    assert second.drafts() == [edited]
    second.zones.side.setCurrentWidget(second.zones.drafts_page)
    second.click_cell(second.zones.drafts_page.content.list, 0)
    assert second.map == edited
    second.act("save")
    assert (second.drafts(), second.zones.side.isTabVisible(2)) == ([], False)


def test_a_map_deleted_from_the_list_while_on_screen_is_a_draft_again(launch):
    first = launch()
    first.erase(1)
    first.act("save")
    assert first.drafts() == []
    first.pick(first.zones.library.list.menu, "Delete")
    first.window.close()
    second = launch()
    assert (second.map, second.drafts()) == (first.map, [first.map])


def test_generating_around_a_lock_keeps_one_draft(user):
    user.lock(1)
    for _ in range(4):
        user.generate()
    user.act("back")
    assert user.drafts() == [user.map]


@pytest.mark.slow
def test_two_windows_keep_their_own_work(launch):
    first, second = launch(), launch()
    first.erase(1)
    second.erase(3)
    second.window.close()
    first.window.close()
    again = [launch(), launch()]
    assert [user.map for user in again] == [first.map, second.map]
    assert set(again[0].drafts()) == {first.map, second.map}


def test_two_windows_that_edit_one_draft_keep_both_results(launch):
    first, second = launch(), launch()
    first.erase(1)
    first.drafts()
    second.wait(lambda: second.zones.document.autosave.entries)
    second.zones.document.open_draft(first.zones.document.result.digest)
    second.settle()
    first.erase(3)
    second.erase(4)
    first.drafts()
    assert set(second.drafts()) == {first.map, second.map}


def test_a_draft_goes_only_when_it_is_discarded(user):
    edited = []
    for _ in range(2):
        user.generate()
        user.erase(1)
        edited.append(user.map)
        user.drafts()
    assert user.drafts() == edited[::-1]
    user.zones.side.setCurrentWidget(user.zones.drafts_page)
    user.click(user.zones.drafts_page.content.discard_button)
    QTest.keyClick(user.dialog, Qt.Key.Key_Return)
    assert len(user.drafts()) == 2
    user.click(user.zones.drafts_page.content.discard_button)
    user.press("Discard")
    user.generate()
    assert user.drafts() == [edited[0]]


def test_closing_asks_only_when_the_work_cannot_be_kept(user, disk_with_room_for):
    with disk_with_room_for(500):
        user.erase(1)
        assert not user.window.close()
    assert "The disk is full" in user.dialog_text()
    assert "not being kept" in user.zones.canvas.warning.message.text()
    QTest.keyClick(user.dialog, Qt.Key.Key_Return)
    assert (user.window.isVisible(), user.dialogs()) == (True, [])
    assert user.window.close()


@pytest.mark.parametrize("has_room", [True, False])
def test_an_edited_map_is_said_to_be_in_drafts_only_if_it_is(user, disk_with_room_for, has_room):
    with disk_with_room_for(10**9 if has_room else 500):
        user.erase(1)
        user.zones.document.autosave_and_wait()
        assert user.zones.document.autosave_problem == ("" if has_room else "The disk is full. Free some space.")
        user.generate()
        assert ("in Drafts" in user.window.statusBar().currentMessage()) == has_room


def test_a_damaged_last_map_is_told_and_a_new_one_grows(launch):
    first = launch()
    first.window.close()
    (first.window.services.session_folder.folder / "map.draft").write_bytes(b"junk")
    second = launch()
    assert "damaged" in second.dialog_text()
    assert second.map.zones


def test_a_map_grown_around_locks_stays_a_draft_when_a_map_with_the_same_locks_is_opened(user):
    user.lock(1)
    user.act("save")
    user.generate()
    roll = user.map
    user.click_cell(user.zones.library.list, 0)
    assert user.drafts() == [roll]


def test_a_draft_of_a_saved_map_says_which_map_it_changes(launch):
    first = launch()
    first.act("save")
    first.erase(1)
    first.click(first.zones.form.generate_button)
    first.drafts()
    assert first.zones.drafts_page.content.list.rows.index(0, 0).data() == f"Changes to {first.saved()[1].title}"


def write_note(user, zone_id, note):
    Typing(user.zones.document, note_field(zone_id)).type(note)


def test_no_number_of_later_drafts_pushes_out_one_with_a_note(user):
    write_note(user, 1, "Wolves")
    noted = user.map
    for number in range(60):
        user.zones.document.autosave.drafts.add(f"later{number}", Draft(user.map))
    user.generate()
    user.lock(1)
    assert noted in user.drafts()
    assert len(user.drafts()) == 62


def test_going_back_through_a_map_does_not_cost_it_its_note(user):
    user.generate()
    write_note(user, 1, "Wolves")
    noted = user.map
    for command in ("back", "back", "generate", "back", "back", "generate"):
        user.act(command)
        user.zones.document.autosave_and_wait()
    assert user.drafts() == [noted]


def test_work_that_a_full_disk_held_up_is_written_even_after_undo_has_forgotten_it(
    user, disk_with_room_for, monkeypatch
):
    monkeypatch.setattr(history, "MAX_STEPS", 1)
    with disk_with_room_for(500):
        write_note(user, 1, "Wolves")
        noted = user.map
        user.generate()
        user.zones.document.autosave_and_wait()
    assert user.drafts() == [noted]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["delete", "erase", "fill"])
def test_a_zone_with_writing_is_removed_only_after_asking(user, way):
    write_note(user, 1, "Wolves")
    before, zone_commands = user.map, ZoneCommands(user.zones.document)
    plots = [(column, row) for row, column in np.argwhere(before.grid == 1).tolist()]
    if way == "fill":  # It takes one piece, so the zone must have no other.
        zone_commands.paint(plots[1:], 0)
        user.settle()
        before = user.map
    user.zones.document.select([1])
    remove = {
        "delete": zone_commands.delete,
        "erase": lambda: zone_commands.paint(plots, 0),
        "fill": lambda: zone_commands.fill(plots[0], 2),
    }[way]
    remove()
    assert before.names[1] in user.dialog_text()
    user.press("Cancel")
    assert user.map == before
    remove()
    user.press("Remove")
    assert 1 not in user.map.names
    user.act("back")
    assert user.map == before


def test_merging_keeps_the_writing_and_asks_nothing(user):
    write_note(user, 1, "Wolves")
    write_note(user, 2, "Bears")
    user.zones.document.select([1, 2])
    user.act("merge")
    (note,) = user.map.writing.notes.values()
    assert ("Wolves" in note, "Bears" in note, user.dialogs()) == (True, True, [])


def test_the_drafts_of_version_2_are_neither_doubled_nor_lost(launch, folders):
    shutil.copytree(FIXTURES / "version-2" / "corpus" / "home", folders.data)
    user = launch()
    titles = sorted(draft.title for draft in user.drafts())
    user.zones.document.open_draft(user.zones.document.autosave.entries[-1].id)
    user.settle()
    assert user.map.title == "A draft"
    assert titles == sorted(draft.title for draft in user.drafts()) == ["A draft", "Left on screen"]


@pytest.mark.parametrize("style", ["districts", pytest.param("town", marks=pytest.mark.slow)])
def test_a_saved_map_in_another_style_is_not_called_changed_after_a_restart(launch, style):
    user = launch()
    user.erase(1)
    user.act("save")
    for shown in (style, "realm"):
        user.click(user.zones.canvas.styles.buttons[shown])
        assert user.window.close()
        user = launch()
        assert user.zones.canvas.origin.text().endswith("Saved with the ID 1, shown another way")
        assert user.drafts() == []
    user.erase(2)
    assert user.window.close()
    assert launch().zones.canvas.origin.text().endswith("Differs from saved map 1")

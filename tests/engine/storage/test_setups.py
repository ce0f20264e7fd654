"""What only set-ups have, and what the two tables must not do to each other."""

import random
import shutil
from dataclasses import replace

import pytest

from engine import GroundplanError
from engine.files.reading import MB
from engine.storage.labels import MAX_SUMMARY_LENGTH
from engine.storage.library import MapLibrary
from engine.storage.rescue import NONE_LOST
from engine.storage.restore import read_offers
from engine.storage.rows import change_row
from engine.storage.setups import Setup
from engine.storage.store import DamagedRowError
from engine.text.notes import MAX_NOTE_LENGTH
from tests.engine.storage.helpers import HOME, PAGE, back_up, contents, execute, flipped, ids, in_table
from tests.engine.storage.restoring import restored
from tests.support import AWKWARD_NAMES, FIXTURES


@pytest.fixture
def noun():
    return "set-up"


@pytest.fixture
def map_library(library, maps):
    (map_library := MapLibrary(library.file.folder)).save(maps[0])
    return map_library


def test_a_set_up_comes_back_whole(library, setups):
    setup = replace(setups[0], notes="\n".join([*AWKWARD_NAMES, "竜 🎲"]), record={"ñ": [0.1, None, 2**70]})
    loaded, entry = library.load(library.save(setup))
    assert loaded == setup
    assert loaded.thumbnail == setup.thumbnail
    assert library.thumbnails([1]) == {1: setup.thumbnail}
    assert library.entries() == [entry]
    assert (entry.name, entry.summary, entry.revision) == ("Set-up 1", "Seed 0", 1)


def test_it_needs_nothing_but_its_record(library):
    assert library.load(library.save(Setup({})))[0] == Setup({})
    assert library.thumbnails([1]) == {1: None}


def test_a_summary_is_one_short_line(library):
    library.save(Setup({}, "two\nlines\0 " + "x" * 999))
    assert library.entries()[0].summary == "two lines ".ljust(MAX_SUMMARY_LENGTH - 1, "x") + "…"


def test_the_largest_picture_outlives_a_rescue_and_a_restore(library):
    library.save(large := Setup({}, picture=random.Random(1).randbytes(16 * MB)))
    backup = back_up(library)
    library.file.path.write_bytes(bytes(PAGE) + library.file.path.read_bytes()[PAGE:])
    assert contents(library) == {1: large}
    library.file.path.write_bytes(flipped(library.file.path.read_bytes(), 8 * 9 * MB + 8 * 100))
    with pytest.raises(DamagedRowError, match="Saved set-up 1 is damaged"):
        library.load(1)
    assert restored(library, backup) == 1
    assert contents(library) == {1: large}


def test_new_notes_leave_the_rest(library, setups):
    library.save(setups[0], "Friday")
    assert library.update(1, 1, replace(setups[0], notes=" Ann won\r\nby 3 ")) == 2
    loaded, entry = library.load(1)
    assert loaded == replace(setups[0], notes="Ann won\nby 3")
    assert (loaded.thumbnail, entry.name) == (setups[0].thumbnail, "Friday")


def test_notes_from_a_window_that_is_behind_overwrite_nothing(library, setups):
    library.save(setups[0])
    library.update(1, 1, replace(setups[0], notes="first"))
    assert library.update(1, 1, replace(setups[0], notes="second")) is None
    assert library.load(1)[0].notes == "first"


def test_lost_notes_are_noticed_and_restored(library, setups):
    library.save(setups[0])
    older = back_up(library).read_bytes()
    library.update(1, 1, replace(setups[0], notes="Ann won"))
    newer = back_up(library)
    library.file.path.write_bytes(older)
    back_up(library)
    assert "1 set-up went missing" in library.file.rescue_report()
    assert restored(library, newer) == 1
    assert library.load(1)[0].notes == "Ann won"


@pytest.mark.parametrize(
    ("notes", "words"),
    [("x" * (MAX_NOTE_LENGTH + 1), "Shorten it to 2,000"), ("\ud800", "cannot be printed")],
    ids=["long", "broken"],
)
def test_notes_that_cannot_be_kept_are_refused(library, setups, notes, words):
    library.save(longest := replace(setups[0], notes="x" * MAX_NOTE_LENGTH))
    for ask in (
        lambda: library.update(1, 1, replace(setups[0], notes=notes)),
        lambda: library.save(replace(longest, notes=notes)),
    ):
        with pytest.raises(GroundplanError, match=words):
            ask()
    assert contents(library) == {1: longest}


def test_a_damaged_picture_is_noticed(library, setups):
    library.save(setups[0])
    in_table(library, "UPDATE saved_row SET picture = x'00'")
    with pytest.raises(DamagedRowError):
        library.load(1)


def test_summaries_and_notes_are_searched_whatever_is_damaged(library, setups):
    for setup in setups[:3]:
        library.save(setup)
    library.update(1, 1, replace(setups[0], notes="Ann’s\nWin"))
    library.set_deleted([3], True)
    in_table(library, "UPDATE saved_row SET notes = x'00' WHERE id = 2")
    assert library.search_texts() == {1: "seed 0 ann's win", 2: "seed 1"}


def test_an_expired_set_up_keeps_none_of_its_content(library, setups):
    library.save(setups[0])
    library.file.write(lambda database: change_row(database, library.table, 1, deleted="2001-01-01"))
    library.set_deleted([], True)
    assert in_table(library, "SELECT thumbnail, notes, record, picture FROM saved_row") == [(b"",) * 4]


def test_each_table_has_its_own_ids_and_a_set_up_alone_makes_a_backup_due(library, map_library, setups, maps):
    back_up(library)
    assert library.save(setups[0]) == 1
    back_up(library)
    assert [offer.held for offer in read_offers(library.file).offers] == [{"map": 1, "set-up": 1}, {"map": 1}]
    library.set_deleted([1], True)
    assert contents(map_library) == {1: maps[0]}


def test_damage_met_in_one_table_rescues_both(library, map_library, setups):
    library.save(setups[0])
    in_table(map_library, "UPDATE saved_row SET name = 'x'")
    assert ids(map_library) == [1]
    assert "rescued 1 map and 1 set-up from it" in library.file.rescue_report()
    assert contents(library) == {1: setups[0]}


def test_a_rescue_does_not_miss_maps_where_none_was_ever_saved(library, setups):
    library.save(setups[0])
    in_table(library, "UPDATE saved_row SET name = 'x'")
    assert ids(library) == [1]
    assert library.file.rescue_report().endswith(NONE_LOST)


def test_a_library_of_version_1_takes_set_ups(library, setups):
    shutil.copytree(HOME, library.file.folder)
    assert library.entries() == []
    assert library.save(setups[0]) == 1
    assert len(ids(MapLibrary(library.file.folder))) == 10
    assert library.file.rescue_report() is None


def test_a_library_of_version_2_opens_in_a_read_only_folder(library, file_rights_apply):
    shutil.copytree(FIXTURES / "version-2" / "corpus" / "home", library.file.folder)
    library.file.folder.chmod(0o555)
    assert ids(library) == [1, 2]
    library.file.folder.chmod(0o755)


def test_a_table_that_damage_has_hidden_is_not_taken_for_one_that_never_was(library, setups):
    library.save(setups[0])
    execute(library.file.path, "ALTER TABLE saved_setup RENAME TO saved_setuq")
    execute(library.file.path, "UPDATE sqlite_sequence SET name = 'saved_setup'")
    assert contents(library) == {1: setups[0]}
    assert "rescued 1 set-up" in library.file.rescue_report()

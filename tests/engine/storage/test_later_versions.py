from dataclasses import replace

import pytest

from engine.storage.backups import KEEP_NEWEST
from engine.storage.database import NewerDatabaseError
from engine.storage.restore import read_offers, restore_backup
from engine.storage.rows import select_rows
from engine.storage.tables import TABLES
from tests.engine.storage.helpers import PAGE, RELEASED, VERSION_BITS, back_up, contents, execute, flipped
from tests.engine.storage.later import NOTES, SavedNote, make_newer, save_note
from tests.engine.storage.restoring import restored

WORDS = {1: b"first", 2: b"long" * 3000, 3: b"third"}


@pytest.mark.parametrize("adds_a_table", [True, False])
def test_a_newer_library_is_left_untouched_even_when_it_is_damaged(library, maps, adds_a_table):
    library.save(maps[0])
    make_newer(library, adds_a_table=adds_a_table)
    sound, backup = library.file.path.read_bytes(), library.file.backups()[-1].path
    for data in (sound, bytes(PAGE) + sound[PAGE:], *(flipped(sound, bit) for bit in VERSION_BITS)):
        library.file.path.write_bytes(data)
        for ask in (library.entries, lambda: library.save(maps[1]), lambda: restored(library, backup)):
            with pytest.raises(NewerDatabaseError):
                ask()
        assert library.file.path.read_bytes() == data
    with pytest.raises(NewerDatabaseError):
        library.file.back_up_if_due()
    assert library.file.rescue_report() is None


def test_the_backups_of_a_newer_library_can_be_read(library, maps):
    library.save(maps[0], "Town")
    make_newer(library)
    (offer,), obstacle = read_offers(library.file)
    assert "newer Groundplan" in obstacle
    with library.in_backup(offer.backup.path) as backed_up:
        assert contents(backed_up) == {1: maps[0]}


@pytest.fixture
def register():
    before = TABLES.copy()
    yield TABLES.append
    TABLES[:] = before


@pytest.fixture
def noted(library, maps, register):
    """A library from before the table, which then gets three notes and a backup."""
    library.save(maps[0])
    register(NOTES)
    assert [save_note(library, words) for words in WORDS.values()] == [1, 2, 3]
    back_up(library)
    return library


def notes(library):
    return library.file.read(lambda database: {row["id"]: row["words"] for row in select_rows(database, NOTES)}, {})


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: bytes(PAGE) + data[PAGE:],
        lambda data: flipped(data, 62 * 8),
        lambda data: data.replace(b"007first", b"006first"),  # A checksum could hold a shorter run by chance.
    ],
    ids=["first page", "version", "label"],
)
def test_a_registered_table_is_rescued(noted, maps, damage):
    noted.file.path.write_bytes(damage(noted.file.path.read_bytes()))
    assert notes(noted) == WORDS
    assert contents(noted) == {1: maps[0]}
    assert "rescued 1 map and 3 notes from it" in noted.file.rescue_report()
    assert "missing" not in noted.file.rescue_report()


def test_a_rescue_does_not_mix_up_two_tables_that_look_alike(noted, register):
    class SavedTwin(SavedNote):
        pass

    register(replace(NOTES, model=SavedTwin, noun="twin", id_mark="twin-id"))
    noted.file.path.write_bytes(bytes(PAGE) + noted.file.path.read_bytes()[PAGE:])
    assert notes(noted) == WORDS
    assert execute(noted.file.path, "SELECT * FROM savedtwin") == []


def test_what_a_rescue_lacks_of_it_is_reported_and_restored(noted):
    noted.file.path.write_bytes(bytes(PAGE) + noted.file.path.read_bytes()[PAGE:].replace(b"third", b"thirf"))
    assert set(notes(noted)) == {1, 2}
    assert "No note could be rescued under the ID 3" in noted.file.rescue_report()
    offer = read_offers(noted.file).for_lost_work()
    assert restore_backup(noted.file, offer.backup.path) == offer.lost == {"note": 1}
    assert notes(noted) == WORDS
    assert save_note(noted, b"next") == 4


def test_its_loss_is_noticed_and_keeps_its_backup_from_being_thinned(noted, maps):
    backup = noted.file.backups()[0].path
    execute(noted.file.path, "DELETE FROM savednote WHERE id < 3")
    for zone_map in maps[: KEEP_NEWEST + 2]:
        noted.save(zone_map)
        back_up(noted)
    assert "2 notes went missing" in noted.file.rescue_report()
    assert restore_backup(noted.file, backup) == {"note": 2}


@pytest.mark.parametrize("is_version_1", [False, True])
def test_an_unknown_table_does_not_make_a_flipped_version_newer_and_is_carried(library, maps, is_version_1):
    library.save(maps[0])
    path = library.file.path
    if is_version_1:
        path.write_bytes(RELEASED)
    execute(path, 'CREATE TABLE "la ter" (a)')
    execute(path, """INSERT INTO "la ter" VALUES ('kept'), (x'00ff')""")
    path.write_bytes(flipped(path.read_bytes(), 62 * 8))
    assert len(library.entries()) == (10 if is_version_1 else 1)
    assert execute(path, 'SELECT * FROM "la ter"') == [("kept",), (b"\0\xff",)]

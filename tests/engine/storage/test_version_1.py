"""The library that version 1.0.0 wrote: ten listed maps, one deleted, and a backup with all eleven."""

import random
import shutil
from contextlib import suppress

import pytest

from engine import GroundplanError
from engine.storage.library import MapLibrary
from tests.engine.storage.helpers import HOME, PAGE, RELEASED, back_up, contents, execute, ids, offers
from tests.engine.storage.restoring import restored
from tests.support import rounds


@pytest.fixture
def old(library):
    shutil.copytree(HOME, library.file.folder)
    return library


@pytest.fixture
def released_maps(tmp_path):
    return contents(MapLibrary(shutil.copytree(HOME, tmp_path / "sound")))


def test_the_migration_keeps_every_row_and_gives_the_table_of_a_new_library(old, maps, tmp_path):
    rows = execute(old.file.path, "SELECT * FROM saved_map")
    assert {entry.revision for entry in old.entries()} == {1}
    kept = "id, name, created, deleted, width, seed, checksum, thumbnail, header, grid"
    assert execute(old.file.path, f"SELECT {kept} FROM saved_map") == rows
    assert execute(old.file.path, "SELECT DISTINCT height = width, kind, earlier FROM saved_map") == [(1, "square", "")]
    assert old.file.rescue_report() is None
    assert execute(old.file.path, "PRAGMA user_version") == [(3,)]
    assert execute(old.file.backups()[0].path, "SELECT * FROM saved_map") == rows
    (new := MapLibrary(tmp_path / "new")).save(maps[0])
    columns = "PRAGMA table_info(saved_map)"
    assert execute(old.file.path, columns) == execute(new.file.path, columns)


def test_its_backups_know_a_map_after_an_update(old, maps):
    assert old.update(1, 1, maps[0]) == 2
    back_up(old)
    assert old.file.rescue_report() is None
    assert [offer[1:] for offer in offers(old)] == [(0, 0), (0, 0), (1, 0)]
    assert restored(old, old.file.backups()[-1].path) == 1
    assert old.load(1)[0] == maps[0]


@pytest.mark.parametrize("is_listed_first", [True, False])
def test_copied_over_a_newer_library_it_is_noticed(old, maps, is_listed_first):
    old.update(1, 1, maps[0])
    newer = back_up(old)
    old.file.path.write_bytes(RELEASED)
    if is_listed_first:
        old.entries()
    back_up(old)
    assert "1 map went missing" in old.file.rescue_report()
    assert restored(old, newer) == 1
    assert old.load(1)[0] == maps[0]


@pytest.mark.parametrize(("name", "mode"), [(".", 0o555), ("maps.db", 0o444)], ids=["folder", "file"])
def test_it_opens_where_it_cannot_be_upgraded(old, maps, released_maps, file_rights_apply, name, mode):
    (old.file.folder / name).chmod(mode)
    assert contents(old) == released_maps
    assert old.thumbnails([1])[1]
    with pytest.raises(GroundplanError, match="read-only"):
        old.update(1, 1, maps[0])
    assert old.file.path.read_bytes() == RELEASED
    assert len(old.file.backups()) == 1
    old.file.folder.chmod(0o755)


@pytest.mark.slow
@pytest.mark.parametrize(
    "damaged",
    [
        bytes(PAGE) + RELEASED[PAGE:],
        RELEASED[:PAGE] + bytes(PAGE) + RELEASED[2 * PAGE :],
        RELEASED.replace(b'"checksum"', b'"chucksum"'),
        RELEASED.replace(b"tablesaved_map", b"tableSaved_map"),
        RELEASED.replace(b"TABLE sqlite_sequence", b"TABLE Sqlite_sequence"),
    ],
    ids=["first page", "root page", "schema", "table name", "SQLite's own table"],
)
def test_damaged_it_is_rescued_as_a_library_and_as_a_backup(old, maps, released_maps, tmp_path, damaged):
    old.file.path.write_bytes(damaged)
    assert contents(old) == released_maps
    assert "rescued 10 maps" in old.file.rescue_report()
    assert old.update(1, 1, maps[0]) == 2
    (backup := tmp_path / "backup.db").write_bytes(damaged)
    assert restored(old, backup) == 0
    assert restored(other := MapLibrary(tmp_path / "other"), backup) == 10
    assert contents(other) == released_maps


def test_random_damage_to_it_gives_no_wrong_map_and_no_other_error(released_maps, tmp_path):
    dice, loaded = random.Random(1), 0
    schema = range(RELEASED.index(b"CREATE TABLE sqlite_sequence"), PAGE)
    for round_number in range(rounds(60)):
        data = bytearray(RELEASED)
        page_start = dice.randrange(len(data) // PAGE) * PAGE
        for place in (dice.choice(schema), dice.randrange(len(data)), page_start + dice.randrange(24)):
            data[place] ^= dice.randrange(2) << dice.randrange(8)
        (library := MapLibrary(tmp_path / str(round_number))).file.folder.mkdir()
        library.file.path.write_bytes(data)
        with suppress(GroundplanError):
            ids(library)
        for map_id, zone_map in released_maps.items():
            with suppress(GroundplanError):
                assert library.load(map_id)[0] == zone_map
                loaded += 1
    assert loaded > rounds(500)

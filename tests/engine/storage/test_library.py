import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from engine import GroundplanError, MapSettings, generate_map
from engine.storage import database, library_file, versions
from engine.storage.rows import change_row
from engine.zones.settings import GRIDS
from tests.engine.storage.helpers import execute, ids, in_table, offers
from tests.engine.storage.restoring import restored
from tests.engine.storage.samples import LIBRARIES, for_both_tables
from tests.engine.storage.savers import EARLY_KILLS, SAMPLES
from tests.support import AWKWARD_NAMES, python_command, rounds, run_python


def check_confirmed(library, output):
    saves = [tuple(map(int, line.split())) for line in output.splitlines()]
    assert len({map_id for map_id, _ in saves}) == len(saves)
    assert all(library.load(map_id)[0] == SAMPLES[library.table.noun][place] for map_id, place in saves)
    assert library.file.rescue_report() is None
    assert execute(library.file.path, "PRAGMA integrity_check") == [("ok",)]
    return len(saves)


@for_both_tables
def test_rows_and_names_come_back_as_they_went_in(library, noun, items):
    saved = [library.save(item, name) for item, name in zip(items, AWKWARD_NAMES, strict=False)]
    loaded = [LIBRARIES[noun](library.file.folder).load(row_id) for row_id in saved]
    assert [(item, entry.name) for item, entry in loaded] == list(zip(items, AWKWARD_NAMES, strict=False))


@pytest.mark.parametrize("grid", GRIDS)
def test_a_map_is_listed_and_loaded_with_its_shape(library, grid):
    wide = generate_map(MapSettings(30, height=12, grid=grid), "wide")
    loaded, entry = library.load(library.save(wide))
    assert loaded == wide
    assert library.entries() == [entry]
    assert (entry.size, entry.width, entry.height, entry.kind) == (30, 30, 12, wide.shape.kind)


@for_both_tables
def test_a_large_librarys_backup_is_put_off_until_close(library, items, monkeypatch):
    monkeypatch.setattr(library_file, "_BYTES_A_MINUTE", 1000)
    for item in items[:2]:
        library.save(item)
        library.file.back_up_if_due()
    assert offers(library) == [(1, 0, 0)]
    for _ in range(2):
        library.file.back_up_if_due(is_closing=True)
    assert offers(library) == [(2, 0, 0), (1, 0, 0)]


@for_both_tables
def test_a_deleted_row_comes_back_and_its_id_is_not_used_again(library, items):
    library.set_deleted([library.save(items[0])], True)
    assert (ids(library), library.save(items[1])) == ([], 2)
    library.set_deleted([1], False)
    assert library.load(1)[0] == items[0]


@for_both_tables
def test_a_row_deleted_long_ago_gives_up_its_space(library, items):
    for item in items[:2]:
        library.save(item)
    library.file.write(lambda connection: change_row(connection, library.table, 1, deleted="2001-01-01"))
    library.set_deleted([2], True)
    assert in_table(library, "SELECT length(content_1) > 0 FROM saved_row") == [(0,), (1,)]


@pytest.mark.slow
@for_both_tables
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_every_confirmed_save_outlives_hundreds_of_kills(library, noun):
    done = run_python("-m", "tests.engine.storage.savers", "kill", noun, kills := EARLY_KILLS + rounds(270), input="\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert check_confirmed(library, done.stdout) >= kills - EARLY_KILLS
    assert all(library.load(row_id)[0] in SAMPLES[noun] for row_id in ids(library))


@pytest.mark.slow
@for_both_tables
def test_savers_that_all_start_on_a_new_machine_lose_nothing(library, noun):
    command = python_command("-m", "tests.engine.storage.savers", "save", noun, 12)
    savers = [subprocess.Popen(**command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(5)]
    for saver in savers:
        print(file=saver.stdin, flush=True)
    assert check_confirmed(library, "".join(saver.communicate()[0] for saver in savers)) == 60
    assert ids(library) == list(range(1, 61))


@for_both_tables
def test_a_full_disk_is_a_plain_message(library, items, monkeypatch, disk_with_room_for):
    library.save(items[0])
    with disk_with_room_for(100), pytest.raises(GroundplanError, match="is full"):
        library.save(items[1])
    monkeypatch.setitem(database.PRAGMAS, "max_page_count", 1)
    with pytest.raises(GroundplanError, match="The disk is full"):
        for item in items:
            library.save(item)
    assert library.load(1)[0] == items[0]
    assert library.file.rescue_report() is None


@for_both_tables
def test_a_read_only_folder_still_opens_its_rows(library, items, file_rights_apply):
    library.save(items[0])
    library.file.folder.chmod(0o555)
    with pytest.raises(GroundplanError, match="read-only"):
        library.save(items[1])
    assert library.load(1)[0] == items[0]
    library.file.folder.chmod(0o755)


@for_both_tables
def test_a_locked_database_is_a_plain_message(library, items, monkeypatch):
    library.save(items[0])
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(library.file.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for ask in (library.entries, lambda: library.save(items[1]), library.file.back_up_if_due):
            with pytest.raises(GroundplanError, match="Another program"):
                ask()
    assert ids(library) == [1]


def test_a_migration_comes_after_a_backup_and_is_all_or_nothing(library, maps, monkeypatch):
    def add_column(connection):
        connection.execute_sql("ALTER TABLE saved_map ADD COLUMN note TEXT")

    def fail(connection):
        raise GroundplanError("failed")

    library.save(maps[0])
    released, version = versions.MIGRATIONS, versions.current_version()
    monkeypatch.setattr(versions, "MIGRATIONS", released | {version + 1: add_column, version + 2: fail})
    with pytest.raises(GroundplanError, match="failed"):
        library.entries()
    assert execute(library.file.path, "PRAGMA user_version") == [(version,)]
    monkeypatch.setattr(versions, "MIGRATIONS", released | {version + 1: add_column})
    assert ids(library) == [1]
    assert execute(library.file.path, "PRAGMA user_version") == [(version + 1,)]
    (backup,) = library.file.backups()
    assert backup.before_upgrade
    assert execute(backup.path, "PRAGMA user_version") == [(version,)]
    library.set_deleted([1], True)
    assert restored(library, backup.path) == 1

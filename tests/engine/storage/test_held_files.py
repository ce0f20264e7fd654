"""Windows cannot replace a file that is open, whether in another program or in this one."""

import os
from contextlib import suppress
from pathlib import Path

import pytest

from engine.storage.database import DamagedDatabaseError, connected, damage_in
from tests.engine.files.helpers import hold_files
from tests.engine.storage.helpers import execute, ids

OPEN_FILES = Path("/proc/self/fd")
needs_open_files = pytest.mark.skipif(not OPEN_FILES.is_dir(), reason="needs the list of open files")


def is_open(path):
    targets = []
    for link in OPEN_FILES.iterdir():
        with suppress(OSError):
            targets.append(link.readlink())
    return Path(os.path.realpath(path)) in targets


def test_saves_backups_and_a_rescue_outlast_a_scanner(library, maps, monkeypatch):
    hold_files(monkeypatch, 2)
    for zone_map in maps[:2]:
        library.save(zone_map)
    library.file.back_up_if_due()
    execute(library.file.path, "UPDATE saved_map SET name = 'x'")
    assert ids(library) == [1, 2]
    assert "rescued 2 maps" in library.file.rescue_report()


@needs_open_files
def test_an_error_keeps_no_file_open(library, maps):
    library.save(maps[0])
    with pytest.raises(DamagedDatabaseError), connected(library.file.path) as database:
        half_read = database.execute_sql("SELECT * FROM saved_map")
        raise damage_in(database)
    assert half_read is not None
    assert not is_open(library.file.path)


@needs_open_files
def test_a_rescue_swaps_a_file_that_is_closed(library, maps, monkeypatch):
    library.save(maps[0])
    replace, swaps, tries = Path.replace, [], []

    def watched(source, target):
        if target.name == "maps.db":
            swaps.append(is_open(source) or is_open(target))
        return replace(source, target)

    def stumble_once(database):
        half_read = database.execute_sql("SELECT * FROM saved_map")
        tries.append(half_read.description)
        if len(tries) == 1:
            raise damage_in(database)

    monkeypatch.setattr(Path, "replace", watched)
    library.file.write(stumble_once)
    assert swaps == [False]


def test_a_save_asks_the_drive_itself_to_finish_writing(library):
    assert library.file.write(lambda database: database.pragma("fullfsync")) == 1

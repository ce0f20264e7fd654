"""The saved maps."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from peewee import SqliteDatabase, fn

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress
from engine.storage.backups import copy_database
from engine.storage.database import StorageError, check_pages, connected
from engine.storage.labels import MAX_NAME_LENGTH, Entry, timestamp
from engine.storage.library_file import LibraryFile, Work
from engine.storage.map_rows import from_row, thumbnail_pixels, to_row
from engine.storage.restore import restore_backup
from engine.storage.rows import (
    all_labels,
    change_row,
    find_row,
    is_intact,
    next_revision,
    put_row,
    select_rows,
)
from engine.storage.tables import MAPS, Label, Row, SavedMap
from engine.text.names import is_plain, tidy
from engine.zones.zone_map import ZoneMap

T = TypeVar("T")

DELETED_MAPS_STAY = timedelta(days=30)


class DamagedMapError(StorageError):
    """One map fails its checksum. The others are not affected."""


_entry_columns = itemgetter(*Entry._fields)


def _entry(row: Row) -> Entry:
    return Entry(*_entry_columns(row))


def _listed_row(database: SqliteDatabase, map_id: int) -> Row | None:
    row = find_row(database, MAPS, map_id)
    return row if row and row["deleted"] is None else None


class SavedMaps(ABC):
    """Holds no connection, so any thread may use it."""

    @abstractmethod
    def _read(self, work: Work[T], if_blank: T) -> T: ...

    def entries(self) -> list[Entry]:
        """Newest first."""
        labels: list[Label] = self._read(lambda database: all_labels(database, MAPS), [])
        pick, deleted = itemgetter(*map(MAPS.label.index, Entry._fields)), MAPS.label.index("deleted")
        return [Entry._make(pick(label)) for label in reversed(labels) if label[deleted] is None]

    def thumbnails(self, ids: Collection[int]) -> dict[int, bytes | None]:
        def read(database: SqliteDatabase) -> dict[int, bytes | None]:
            rows = select_rows(database, MAPS, SavedMap.id.in_(list(ids)), columns=("thumbnail",))
            return {row["id"]: thumbnail_pixels(row["thumbnail"]) for row in rows}

        return self._read(read, {})

    def load(self, map_id: int) -> tuple[ZoneMap, Entry]:
        row = self._read(lambda database: _listed_row(database, map_id), None)
        if row is None:
            raise GroundplanError(f"There is no saved map with the ID {map_id}. Check the list of saved maps.")
        if not is_intact(MAPS, row):
            raise DamagedMapError(f"Saved map {map_id} is damaged. File ▸ Restore from backup can bring it back.")
        return from_row(row), _entry(row)


class MapLibrary(SavedMaps):
    def __init__(self, folder: Path) -> None:
        self.file = LibraryFile(folder)
        # Those that `save` has taken here. The last may belong to a save that did not finish.
        self.new_ids: list[int] = []

    def _read(self, work: Work[T], if_blank: T) -> T:
        return self.file.read(work, if_blank)

    def save(self, zone_map: ZoneMap, name: str = "") -> int:
        row = to_row(zone_map, "".join(filter(is_plain, tidy(name)))[:MAX_NAME_LENGTH])

        def insert(database: SqliteDatabase) -> int:
            map_id = self.file.add_row(database, MAPS, row)
            self.new_ids.append(map_id)
            return map_id

        return self.file.write(insert)

    def update(self, map_id: int, revision: int, zone_map: ZoneMap) -> int | None:
        """Replace a map's content, and return its new revision.

        None, with nothing changed, if the map is no longer listed or is no longer at this revision.
        """
        content = to_row(zone_map, "")

        def replace(database: SqliteDatabase) -> int | None:
            old = _listed_row(database, map_id)
            if old is None or old["revision"] != revision:
                return None
            self.file.revision_mark.raise_to(revision + 1)
            put_row(database, MAPS, next_revision(MAPS, old, content))
            return revision + 1

        return self.file.write(replace)

    def rename(self, map_id: int, name: str) -> None:
        name = tidy(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH or not is_plain(name):
            raise GroundplanError(f"A map needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
        self.file.write(lambda database: change_row(database, MAPS, map_id, name=name))

    def set_deleted(self, ids: Collection[int], deleted: bool) -> None:
        """A deleted map is only hidden, for a month. Its row then stays as a record that it was not lost."""
        expired = (datetime.now(UTC) - DELETED_MAPS_STAY).isoformat()

        def update(database: SqliteDatabase) -> None:
            for map_id in ids:
                change_row(database, MAPS, map_id, deleted=timestamp() if deleted else None)
            # Read first, for their seals: a damaged mark must not cost a map its content.
            old = select_rows(database, MAPS, SavedMap.deleted < expired, fn.length(SavedMap.grid) > 0, columns=())
            for row in list(old):
                change_row(database, MAPS, row["id"], thumbnail=b"", header=b"", grid=b"")

        self.file.write(update)

    def restore(self, backup: Path, progress: Progress = no_progress) -> int:
        """Restore all of a backup, and return how many maps that added."""
        return restore_backup(self.file, backup, progress)[MAPS.noun]


class BackupMaps(SavedMaps):
    """The maps of a backup, which need nothing of the library's own file."""

    def __init__(self, file: LibraryFile, backup: Path, scratch_folder: Path, progress: Progress) -> None:
        # An older or a damaged backup is upgraded or rescued once, and not for each map.
        self._copy = scratch_folder / backup.name

        def copy(database: SqliteDatabase) -> None:
            all_labels(database, MAPS)
            check_pages(database)
            copy_database(database, self._copy, progress)

        _, self.is_damaged = file.read_backup(backup, copy, progress)

    def _read(self, work: Work[T], if_blank: T) -> T:
        with connected(self._copy) as database:
            return work(database)


@contextmanager
def backup_maps(file: LibraryFile, backup: Path, progress: Progress = no_progress) -> Iterator[BackupMaps]:
    with TemporaryDirectory() as scratch:
        yield BackupMaps(file, backup, Path(scratch), progress)

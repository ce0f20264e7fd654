"""The saved maps."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from peewee import SqliteDatabase, fn

from engine.errors import GroundplanError
from engine.progress import Progress, held_at, no_progress
from engine.storage.backups import Backup, Saves, opened_backup, saves_in
from engine.storage.database import DamagedDatabaseError, SavedMap, StorageError
from engine.storage.library_file import LibraryFile
from engine.storage.rescue import readable_rows
from engine.storage.restore import restore_rows
from engine.storage.rows import (
    Row,
    find_row,
    from_row,
    is_intact,
    next_revision,
    put_row,
    revision_of,
    select_rows,
    sound_revision,
    thumbnail_pixels,
    timestamp,
    to_row,
)
from engine.text.names import is_plain, tidy
from engine.zones.zone_map import ZoneMap

MAX_NAME_LENGTH = 120
DELETED_MAPS_STAY = timedelta(days=30)

_IS_LISTED = SavedMap.deleted.is_null()


class DamagedMapError(StorageError):
    """One map fails its checksum. The others are not affected."""


class Entry(NamedTuple):
    id: int
    name: str
    created: str
    size: int
    seed: str
    # Rises whenever the content changes.
    revision: int


class Offer(NamedTuple):
    backup: Backup
    maps: int
    # Those that a restore would add, and those of them that the user did not delete.
    missing: int
    lost: int


def usual_name(map_id: int) -> str:
    return f"Map {map_id}"


def _entry(map_id: int, name: object, created: object, size: object, seed: object, revision: object) -> Entry:
    """Any column of a damaged row may hold any type."""
    return Entry(
        map_id,
        name if isinstance(name, str) else usual_name(map_id),
        str(created),
        size if isinstance(size, int) else 0,
        str(seed),
        sound_revision(revision),
    )


def _listed_row(database: SqliteDatabase, map_id: int) -> Row | None:
    row = find_row(database, map_id)
    return row if row and row["deleted"] is None else None


class MapLibrary:
    """Holds no connection, so any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self.file = LibraryFile(folder)

    def entries(self) -> list[Entry]:
        """Newest first."""
        columns = (getattr(SavedMap, name) for name in Entry._fields)
        query = SavedMap.select(*columns).where(_IS_LISTED).order_by(SavedMap.id.desc())
        return self.file.read(lambda database: [_entry(*values) for values in database.execute(query).fetchall()], [])

    def thumbnails(self, ids: Collection[int]) -> dict[int, bytes | None]:
        def read(database: SqliteDatabase) -> dict[int, bytes | None]:
            rows = select_rows(database, SavedMap.id.in_(list(ids)), columns=(SavedMap.id, SavedMap.thumbnail))
            return {row["id"]: thumbnail_pixels(row["thumbnail"]) for row in rows}

        return self.file.read(read, {})

    def load(self, map_id: int) -> tuple[ZoneMap, Entry]:
        row = self.file.read(lambda database: _listed_row(database, map_id), None)
        if row is None:
            raise GroundplanError(f"There is no saved map with the ID {map_id}. Check the list of saved maps.")
        if not is_intact(row):
            raise DamagedMapError(f"Saved map {map_id} is damaged. File ▸ Restore from backup can bring it back.")
        return from_row(row), _entry(*(row[name] for name in Entry._fields))

    def save(self, zone_map: ZoneMap, name: str = "") -> int:
        row = to_row(zone_map, "".join(filter(is_plain, tidy(name)))[:MAX_NAME_LENGTH])

        def insert(database: SqliteDatabase) -> int:
            map_id = self.file.new_id(database)
            put_row(database, row | {"id": map_id, "name": row["name"] or usual_name(map_id)})
            return map_id

        return self.file.write(insert)

    def update(self, map_id: int, revision: int, zone_map: ZoneMap) -> int | None:
        """Replace a map's content, and return its new revision.

        None, with nothing changed, if the map is no longer listed or is no longer at this revision.
        """
        content = to_row(zone_map, "")

        def replace(database: SqliteDatabase) -> int | None:
            old = _listed_row(database, map_id)
            if old is None or revision_of(old) != revision:
                return None
            row = next_revision(old, content)
            self.file.revision_mark.raise_to(row["revision"])
            put_row(database, row)
            return revision_of(row)

        return self.file.write(replace)

    def rename(self, map_id: int, name: str) -> None:
        name = tidy(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH or not is_plain(name):
            raise GroundplanError(f"A map needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
        self.file.write(SavedMap.update(name=name).where(SavedMap.id == map_id).execute)

    def set_deleted(self, ids: Collection[int], deleted: bool) -> None:
        """A deleted map is only hidden, for a month. Its row then stays as a record that it was not lost."""
        expired = (datetime.now(UTC) - DELETED_MAPS_STAY).isoformat()

        def update(database: SqliteDatabase) -> None:
            for map_id in ids:
                SavedMap.update(deleted=timestamp() if deleted else None).where(SavedMap.id == map_id).execute(database)
            emptied = SavedMap.update(thumbnail=b"", header=b"", grid=b"")
            emptied.where(SavedMap.deleted < expired, fn.length(SavedMap.grid) > 0).execute(database)

        self.file.write(update)

    def backups(self, progress: Progress = no_progress) -> list[Offer]:
        """The backups that open, newest first."""
        here = self.file.read(saves_in, Saves())
        offers, backups = [], self.file.backups()
        for done, backup in enumerate(backups):
            with suppress(StorageError), opened_backup(backup.path) as database:
                saves = saves_in(database, held_at(progress, done / len(backups)))
                missing = saves.latest - here.listed
                offers.append(Offer(backup, len(saves.latest), len(missing), len(here.lost_from(saves))))
        return offers

    def restore(self, backup: Path, progress: Progress = no_progress) -> int:
        """Add the backup's maps that are missing, deleted, damaged or older here. Returns how many."""
        try:
            with opened_backup(backup) as source:
                rows = [row for row in select_rows(source, _IS_LISTED) if is_intact(row)]
        except DamagedDatabaseError:
            newest = {row["id"]: row for row in readable_rows(backup, progress)}
            if not (rows := [row for row in newest.values() if not row["deleted"]]):
                raise
        return self.file.write(lambda database: restore_rows(self.file, database, rows, progress))

"""The saved maps."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from peewee import SqliteDatabase, fn

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress, portion
from engine.storage.backups import Backup, opened_backup, saves_in
from engine.storage.database import DamagedDatabaseError, SavedMap, StorageError
from engine.storage.id_mark import highest_id, mark_id
from engine.storage.library_file import LibraryFile
from engine.storage.rescue import readable_rows
from engine.storage.rows import Row, from_row, is_intact, put_row, select_rows, thumbnail_pixels, timestamp, to_row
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


class Offer(NamedTuple):
    backup: Backup
    maps: int
    # Those that a restore would add, and those of them that the user did not delete.
    missing: int
    lost: int


def usual_name(map_id: int) -> str:
    return f"Map {map_id}"


def _entry(map_id: int, name: object, created: object, size: object, seed: object) -> Entry:
    """Any column of a damaged row may hold any type."""
    return Entry(
        map_id,
        name if isinstance(name, str) else usual_name(map_id),
        str(created),
        size if isinstance(size, int) else 0,
        str(seed),
    )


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
        def read(database: SqliteDatabase) -> list[Row]:
            return list(select_rows(database, SavedMap.id == map_id, _IS_LISTED))

        rows: list[Row] = self.file.read(read, list[Row]()) if 0 < map_id < 2**63 else []
        if not rows:
            raise GroundplanError(f"There is no saved map with the ID {map_id}. Check the list of saved maps.")
        if not is_intact(rows[0]):
            raise DamagedMapError(f"Saved map {map_id} is damaged. File ▸ Restore from backup can bring it back.")
        return from_row(rows[0]), _entry(*(rows[0][name] for name in Entry._fields))

    def save(self, zone_map: ZoneMap, name: str = "") -> int:
        row = to_row(zone_map, "".join(filter(is_plain, tidy(name)))[:MAX_NAME_LENGTH])

        def insert(database: SqliteDatabase) -> int:
            map_id = self._new_id(database)
            put_row(database, row | {"id": map_id, "name": row["name"] or usual_name(map_id)})
            return map_id

        return self.file.write(insert)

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
        intact, deleted = self.file.read(saves_in, (set[str](), set[str]()))
        offers, backups = [], self.file.backups()
        for done, backup in enumerate(backups):
            with suppress(StorageError), opened_backup(backup.path) as database:
                saves = saves_in(database, portion(progress, done / len(backups), done / len(backups)))[0]
                offers.append(Offer(backup, len(saves), len(saves - intact), len(saves - intact - deleted)))
        return offers

    def restore(self, backup: Path, progress: Progress = no_progress) -> int:
        """Add the backup's maps that are missing, deleted or damaged here. Returns how many."""
        try:
            with opened_backup(backup) as source:
                rows = [row for row in select_rows(source, _IS_LISTED) if is_intact(row)]
        except DamagedDatabaseError:
            if not (rows := [row for row in readable_rows(backup, progress) if not row["deleted"]]):
                raise

        def add_missing(database: SqliteDatabase) -> int:
            present = saves_in(database, progress)[0]
            missing = [row for row in rows if row["checksum"] not in present]
            mark_id(self.file.folder, max((row["id"] for row in rows), default=0))
            for done, row in enumerate(missing):
                progress(done / len(missing))
                here = next(select_rows(database, SavedMap.id == row["id"]), None)
                # The ID belongs to another map only if the backup is from another library.
                is_other = here and here["checksum"] != row["checksum"] and here["created"] != row["created"]
                put_row(database, row | {"id": self._new_id(database)} if is_other else row)
            return len(missing)

        return self.file.write(add_missing)

    def _new_id(self, database: SqliteDatabase) -> int:
        stored = database.execute(SavedMap.select(fn.max(SavedMap.id))).fetchone()[0] or 0
        map_id: int = max(stored, highest_id(self.file.folder)) + 1
        mark_id(self.file.folder, map_id)
        return map_id

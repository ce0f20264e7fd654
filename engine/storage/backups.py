"""Copies of the library: making, checking, listing and thinning them."""

import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import peewee

from engine.files.folders import files_in
from engine.progress import Progress, no_progress
from engine.storage.database import StorageError, connected, damage_in
from engine.storage.rows import all_labels, is_intact, lineage, select_rows
from engine.storage.tables import TABLES
from engine.storage.versions import current_version, stored_version, upgrade
from engine.text.phrases import counted, listed

KEEP_NEWEST = 5
KEEP_DAYS = 7
KEEP_MONTHS = 12

_STAMP = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(r"maps-(\d{8}-\d{6}-\d{6})(-before-upgrade)?\.db")
_PAGES_A_STEP = 1024


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    before_upgrade: bool

    @property
    def when(self) -> str:
        made = self.made.astimezone()
        return f"{made.day} {made:%B %Y, %H:%M:%S}" + (", before an upgrade" if self.before_upgrade else "")


@dataclass(frozen=True)
class Saves:
    """What a library or a backup holds, as checksums."""

    # Of the intact rows in the lists, as they are now, each with its table's noun.
    latest: dict[str, str] = field(default_factory=dict)
    # Of those, and of the revisions that they replaced.
    listed: set[str] = field(default_factory=set)
    # Of the rows that the user deleted, with their earlier revisions.
    deleted: set[str] = field(default_factory=set)

    def lost_from(self, other: "Saves") -> set[str]:
        """The other's rows that are not here, though the user neither updated nor deleted them."""
        return other.latest.keys() - self.listed - self.deleted

    def count(self, checksums: Iterable[str]) -> Counter[str]:
        """By their nouns."""
        return Counter(self.latest[checksum] for checksum in checksums)


def in_words(counts: Counter[str]) -> str:
    """Such as "2 maps and 1 set-up"."""
    found = listed(counted(counts[table.noun], table.noun) for table in TABLES if counts[table.noun])
    return found or "no maps or set-ups"


def dated_name(label: str = "") -> str:
    return f"maps-{datetime.now(UTC).strftime(_STAMP)}{label}.db"


def list_backups(folder: Path) -> list[Backup]:
    """Newest first."""
    backups = []
    for path in reversed(files_in(folder)):
        if found := _NAME.fullmatch(path.name):
            try:
                made = datetime.strptime(found[1], _STAMP).replace(tzinfo=UTC)
            except ValueError:
                continue
            backups.append(Backup(path, made, bool(found[2])))
    return backups


def copy_database(source: peewee.SqliteDatabase, target: Path, progress: Progress = no_progress) -> None:
    """Through SQLite, since a plain copy of a file in use can miss rows and still look sound."""

    def on_step(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):  # Python would retry for ever.
            raise StorageError("Another program is using the saved maps and set-ups, so no backup was made.")
        progress(1 - remaining / max(total, 1))

    with connected(target) as copy:
        source.connection().backup(copy.connection(), pages=_PAGES_A_STEP, progress=on_step)


@contextmanager
def opened_backup(path: Path) -> Iterator[peewee.SqliteDatabase]:
    """A backup in the current version. An older one is upgraded in a copy."""
    if not os.path.isfile(path):  # noqa: PTH113 - never raises
        raise StorageError(f"{path} is gone or out of reach. Choose another backup.")
    with connected(path) as database, TemporaryDirectory() as scratch:
        if not (version := stored_version(database)):
            raise damage_in(database)
        if version == current_version():
            yield database
            return
        copy_database(database, Path(scratch, path.name))
        with connected(Path(scratch, path.name)) as copy:
            upgrade(copy, version)
            yield copy


def saves_in(database: peewee.SqliteDatabase, progress: Progress = no_progress) -> Saves:
    saves = Saves()
    for table in TABLES:
        for row in select_rows(database, table):
            progress(1)
            if row["deleted"]:
                saves.deleted.update(lineage(row))
            elif is_intact(table, row):
                saves.latest[row["checksum"]] = table.noun
                saves.listed.update(lineage(row))
        all_labels(database, table)  # Finds any damage that hides a row.
    return saves


def surplus(backups: list[Backup]) -> list[Backup]:
    """Those that are not among the newest few, nor the last of a recent day or month."""
    regular = [backup for backup in backups if not backup.before_upgrade]
    kept = set(regular[:KEEP_NEWEST])
    for period, count in (("%Y%m%d", KEEP_DAYS), ("%Y%m", KEEP_MONTHS)):
        last_of = {backup.made.strftime(period): backup for backup in reversed(regular)}
        kept.update(list(last_of.values())[-count:])
    return [backup for backup in regular if backup not in kept]


def thin(folder: Path, newest: Saves, progress: Progress) -> None:
    """Remove the old backups, but never a backup with anything that the newest one has lost."""
    for backup in surplus(list_backups(folder)):
        try:
            with opened_backup(backup.path) as database:
                is_needed = bool(newest.lost_from(saves_in(database, progress)))
        except StorageError:
            continue
        if not is_needed:
            backup.path.unlink(missing_ok=True)

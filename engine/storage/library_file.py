"""Looks after the library's file: who may write when, upgrades, backups, and recovery from damage."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from peewee import SqliteDatabase, fn

from engine.files.reading import MB
from engine.files.writing import NO_ROOM, WriteError, make_folder, replacing, write_text
from engine.progress import Progress, no_progress
from engine.storage.backups import Backup, Saves, copy_database, dated_name, list_backups, opened_backup, saves_in, thin
from engine.storage.database import (
    DISK_FULL,
    LOCKED,
    READ_ONLY,
    DamagedDatabaseError,
    SavedMap,
    StorageError,
    connected,
    current_version,
    stored_version,
    upgrade,
)
from engine.storage.marks import Mark
from engine.storage.rescue import readable_rows
from engine.storage.rows import put_row
from engine.text.phrases import counted

T = TypeVar("T")
Work = Callable[[SqliteDatabase], T]

_TURN_SECONDS = 30
# A large library is backed up less often: a minute's wait for each this many bytes.
_BYTES_A_MINUTE = 10 * MB
_STALE_SECONDS = 24 * 3600


class LibraryFile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "maps.db"
        self.backup_folder = folder / "backups"
        self.id_mark = Mark(folder, "id")
        self.revision_mark = Mark(folder, "revision")
        self._damaged_folder = folder / "damaged"
        self._report = folder / "rescue-report.txt"

    def read(self, work: Work[T], if_blank: T) -> T:
        version = 0
        with suppress(DamagedDatabaseError):
            if os.path.exists(self.path):  # noqa: PTH110 - never raises
                with connected(self.path) as database:
                    if (version := stored_version(database, self.path)) == current_version():
                        return work(database)
            elif not self.backups():
                return if_blank
        try:
            return self.write(work)
        except StorageError:
            if not 0 < version < current_version():
                raise
        # An older file that cannot be upgraded where it is, as in a read-only folder, is read from a copy.
        with opened_backup(self.path) as database:
            return work(database)

    def write(self, work: Work[T]) -> T:
        """Run `work` in one transaction, on a sound file of the current version."""
        with self._turn():
            try:
                return self._transaction(work)
            except DamagedDatabaseError:
                self._rescue()
                return self._transaction(work)

    def new_id(self, database: SqliteDatabase) -> int:
        """Only within `write`."""
        stored = database.execute(SavedMap.select(fn.max(SavedMap.id))).fetchone()[0]
        return self.id_mark.next_above(stored or 0)

    def backups(self) -> list[Backup]:
        return list_backups(self.backup_folder)

    def back_up_if_due(self, progress: Progress = no_progress) -> None:
        """A copy that fails SQLite's check is dropped, and the library is rescued instead."""
        if not os.path.exists(self.path):  # noqa: PTH110 - never raises
            return
        with self._turn():
            if not self._is_backup_due():
                return
            # Not a copy from before an upgrade: that may be of the very file that lacks maps.
            previous = next((backup for backup in self.backups() if not backup.before_upgrade), None)
            try:
                self._transaction(lambda _: None)  # checks the file's version, and upgrades an older one
                changed = self.path.stat().st_mtime_ns
                target = make_folder(self.backup_folder) / dated_name()
                with connected(self.path) as database, replacing(target) as scratch:
                    copy_database(database, scratch, progress)
                    with connected(scratch) as copy:
                        if copy.pragma("integrity_check") != "ok":
                            raise DamagedDatabaseError(self.path)
                        saves = saves_in(copy, progress)
            except DamagedDatabaseError:
                self._rescue()
                return
            # A backup carries the library's own time, which tells whether that has changed since.
            os.utime(target, ns=(changed, changed))
            if previous:
                self._report_losses(previous, saves)
            thin(self.backup_folder, saves, progress)
            self._sweep()

    def rescue_report(self) -> str | None:
        """What the last rescue did. It waits in a file, so that the window learns of a command's rescue too."""
        try:
            return self._report.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return None

    def dismiss_report(self) -> None:
        with suppress(OSError):
            self._report.unlink()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite's own lock cannot guard the swap of a whole file, so writers also take turns here."""
        from filelock import FileLock, Timeout  # slow to import, so not on the way to the first paint

        try:
            lock = FileLock(make_folder(self.folder) / "maps.lock")
            with lock.acquire(timeout=_TURN_SECONDS, poll_interval=0.005):
                yield
        except Timeout:
            raise StorageError(LOCKED) from None
        except (OSError, WriteError) as error:
            cause = DISK_FULL if error.errno in NO_ROOM else READ_ONLY.format(folder=self.folder)
            raise StorageError(cause) from None

    def _transaction(self, work: Work[T]) -> T:
        with connected(self.path) as database:
            version = stored_version(database, self.path)
            if not version and self.backups():
                self._mark_backed_up_ids()
                write_text(self._report, "The file of saved maps was missing or empty, so a new one was started.")
            if 0 < version < current_version():
                self._back_up_and_upgrade(database, version)
            else:
                upgrade(database, version)
            with database.atomic("IMMEDIATE"):
                return work(database)

    def _back_up_and_upgrade(self, database: SqliteDatabase, version: int) -> None:
        backup = make_folder(self.backup_folder) / dated_name("-before-upgrade")
        with replacing(backup) as scratch:
            copy_database(database, scratch)
        try:
            upgrade(database, version)
        except Exception:
            backup.unlink()  # Nothing has changed, and each try would leave one more copy that is never thinned.
            raise

    def _rescue(self) -> None:
        kept = make_folder(self._damaged_folder) / dated_name()
        with replacing(kept) as scratch:
            shutil.copyfile(self.path, scratch)
        self._mark_backed_up_ids()
        is_listed: dict[int, bool] = {}
        with replacing(self.path) as scratch:
            with connected(scratch) as database:
                upgrade(database, 0)
                with database.atomic("IMMEDIATE"):
                    for row in readable_rows(kept, no_progress):
                        put_row(database, row)
                        self.id_mark.raise_to(row["id"])
                        is_listed[row["id"]] = not row["deleted"]
            # A journal of the old file would be played back into the new one.
            for ending in ("-journal", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{ending}").replace(f"{kept}{ending}")
        rescued = sum(is_listed.values())
        write_text(
            self._report,
            f"The file of saved maps was damaged. Groundplan rescued {counted(rescued, 'map')} from it, "
            f"and kept the damaged file as {kept}.",
        )

    def _mark_backed_up_ids(self) -> None:
        """In case the mark was lost along with the library."""
        for backup in self.backups():
            with suppress(StorageError), opened_backup(backup.path) as database:
                self.id_mark.raise_to(SavedMap.select(fn.max(SavedMap.id)).scalar(database) or 0)

    def _report_losses(self, previous: Backup, saves: Saves) -> None:
        """A sound file can still lack maps: a row may be damaged, or an older file copied over it."""
        with suppress(StorageError), opened_backup(previous.path) as database:
            if (lost := saves.lost_from(saves_in(database))) and not self.rescue_report():
                write_text(
                    self._report, f"Since the last backup, {counted(len(lost), 'map')} went missing or got damaged."
                )

    def _is_backup_due(self) -> bool:
        status, newest = self.path.stat(), next(iter(self.backups()), None)
        if newest is None:
            return True
        minutes = abs(time.time() - newest.made.timestamp()) / 60
        return newest.path.stat().st_mtime_ns != status.st_mtime_ns and minutes >= status.st_size // _BYTES_A_MINUTE

    def _sweep(self) -> None:
        """Scratch files that a killed process left behind."""
        for folder in (self.folder, self.backup_folder, self._damaged_folder):
            for path in folder.glob(".groundplan-*.part*"):
                with suppress(FileNotFoundError):
                    # Only the settings are ever written here out of turn.
                    if folder != self.folder or time.time() - path.stat().st_mtime > _STALE_SECONDS:
                        path.unlink()

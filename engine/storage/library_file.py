"""Looks after the library's file: who may write when, upgrades, backups, and recovery from damage."""

import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from peewee import SqliteDatabase

from engine.errors import GroundplanError
from engine.files.folders import FolderError, check_folder
from engine.files.reading import MB
from engine.files.writing import NO_ROOM, WriteError, make_folder, move_file, replacing, write_text
from engine.progress import Progress, no_progress
from engine.storage.backups import (
    Backup,
    Saves,
    copy_database,
    dated_name,
    in_words,
    list_backups,
    opened_backup,
    saves_in,
    thin,
)
from engine.storage.database import (
    DISK_FULL,
    LOCKED,
    READ_ONLY,
    DamagedDatabaseError,
    StorageError,
    connected,
)
from engine.storage.rescue import NONE_LOST, Salvage, rescue, warnings_of
from engine.storage.rows import last_id, lineage, put_row, select_rows
from engine.storage.tables import TABLES, Row, Table
from engine.storage.versions import current_version, stored_version, upgrade

T = TypeVar("T")
Work = Callable[[SqliteDatabase], T]

_THE_FILE = "The file of saved maps and set-ups"
_TURN_SECONDS = 30
# A large library is backed up less often: a minute's wait for each this many bytes.
_BYTES_A_MINUTE = 10 * MB
_STALE_SECONDS = 24 * 3600


class Mark:
    """The highest number ever given, kept outside the database so that it outlives any damage there.

    It is in the name of an empty file: a rename is atomic, and there is no content to spoil.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._prefix = f"highest-{name}-"

    def highest(self) -> int:
        return max(self._files(), default=0)

    def raise_to(self, number: int) -> None:
        files, new = self._files(), self._folder / f"{self._prefix}{number}"
        if not files and number:
            new.touch()
        elif number > max(files, default=0):
            move_file(files[max(files)], new)

    def next_above(self, number: int) -> int:
        """A number above this one that was never given before."""
        fresh = max(number, self.highest()) + 1
        self.raise_to(fresh)
        return fresh

    def _files(self) -> dict[int, Path]:
        numbers = {path.name.removeprefix(self._prefix): path for path in self._folder.glob(f"{self._prefix}*")}
        return {int(number): path for number, path in numbers.items() if number.isdecimal()}


class LibraryFile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "maps.db"
        self.backup_folder = folder / "backups"
        self.revision_mark = Mark(folder, "revision")
        self._damaged_folder = folder / "damaged"
        self._report = folder / "rescue-report.txt"

    def read(self, work: Work[T], if_blank: T) -> T:
        self._check_place()
        is_older = False
        with suppress(DamagedDatabaseError):
            if os.path.exists(self.path):  # noqa: PTH110 - never raises
                with connected(self.path) as database:
                    if (version := stored_version(database)) == current_version():
                        return work(database)
                    is_older = version > 0
            elif not self._reachable_backups():
                return if_blank
        try:
            return self.write(work)
        except GroundplanError:
            if not is_older:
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

    def read_backup(self, path: Path, work: Work[T], progress: Progress = no_progress) -> tuple[T, bool]:
        """Run `work` on a backup, or on what can be rescued from it. Also returns whether it is damaged."""
        with suppress(DamagedDatabaseError), opened_backup(path) as database:
            return work(database), False
        try:
            with TemporaryDirectory() as scratch:
                if not any(salvage.rows for salvage in self._salvage(path, Path(scratch, path.name), progress)):
                    raise DamagedDatabaseError(path)
                with connected(Path(scratch, path.name)) as database:
                    return work(database), True
        except OSError as error:
            raise StorageError(f"{path} is damaged, and cannot be copied to rescue it ({error.strerror}).") from None

    def id_mark(self, table: Table) -> Mark:
        return Mark(self.folder, table.id_mark)

    def add_row(self, database: SqliteDatabase, table: Table, row: Row) -> int:
        """Only within `write`. Returns the row's ID, which was never given before."""
        row_id = max(last_id(database, table), self.id_mark(table).highest()) + 1
        put_row(database, table, row | {"id": row_id, "name": row["name"] or table.usual_name(row_id)})
        # Not earlier: if the insert runs into damage, the rescue would miss a row under this ID.
        self.id_mark(table).raise_to(row_id)
        return row_id

    def backups(self) -> list[Backup]:
        return list_backups(self.backup_folder)

    def back_up_if_due(self, progress: Progress = no_progress, *, is_closing: bool = False) -> None:
        """A copy that fails SQLite's check is dropped, and the library is rescued instead.

        A large library's backup is put off for a while, unless the program `is_closing`.
        """
        if not os.path.exists(self.path) or not self._is_backup_due(is_closing):  # noqa: PTH110 - never raises
            return
        with self._turn():
            if not self._is_backup_due(is_closing):  # Another program has made it meanwhile.
                return
            # Not a copy from before an upgrade: that may be of the very file that lacks rows.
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

    def _check_place(self) -> None:
        check_folder(self.folder)
        if os.path.lexists(self.path) and not os.path.isfile(self.path):  # noqa: PTH113 - never raises
            raise StorageError(f"{self.path} is a folder or a link that leads nowhere. Mend it, or move it away.")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite's own lock cannot guard the swap of a whole file, so writers also take turns here."""
        from filelock import FileLock, Timeout  # slow to import, so not on the way to the first paint

        self._check_place()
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
            version = stored_version(database)
            if not version and self._reachable_backups():
                self._mark_backed_up_ids()
                write_text(self._report, f"{_THE_FILE} was missing or empty, so a new one was started.")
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
        self._mark_backed_up_ids()
        with replacing(self.path) as scratch:
            salvages = self._salvage(self.path, scratch, no_progress)
            kept = make_folder(self._damaged_folder) / dated_name()
            with replacing(kept) as copy:
                shutil.copyfile(self.path, copy)
            for salvage in salvages:
                self.id_mark(salvage.table).raise_to(max((row["id"] for row in salvage.rows), default=0))
            rescued = in_words(Counter({salvage.table.noun: salvage.count() for salvage in salvages}))
            report = [
                f"{_THE_FILE} was damaged. Groundplan rescued {rescued} from it, and kept the damaged file as {kept}.",
                *(warnings_of(salvages) or [NONE_LOST]),
            ]
            # Before the swap, so that no kill leaves a rescue unreported.
            write_text(self._report, " ".join(report))
            # A journal of the old file would be played back into the new one.
            for ending in ("-journal", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    move_file(Path(f"{self.path}{ending}"), Path(f"{kept}{ending}"))

    def _salvage(self, damaged: Path, target: Path, progress: Progress) -> list[Salvage]:
        return rescue(damaged, target, lambda table: self.id_mark(table).highest(), self._backed_up_ids, progress)

    def _reachable_backups(self) -> list[Backup]:
        """For the work that must go on without them."""
        with suppress(FolderError):
            return self.backups()
        return []

    def _backed_up_ids(self, table: Table) -> dict[str, int]:
        ids: dict[str, int] = {}
        for backup in reversed(self._reachable_backups()):
            with suppress(StorageError), opened_backup(backup.path) as database:
                rows = select_rows(database, table, columns=("earlier", "checksum"))
                ids |= {checksum: row["id"] for row in rows for checksum in lineage(row)[:1]}
        return ids

    def _mark_backed_up_ids(self) -> None:
        """In case the file that holds the highest ID was lost along with the library."""
        for backup in self._reachable_backups():
            with suppress(StorageError), opened_backup(backup.path) as database:
                for table in TABLES:
                    self.id_mark(table).raise_to(last_id(database, table))

    def _report_losses(self, previous: Backup, saves: Saves) -> None:
        """A sound file can still lack rows: one may be damaged, or an older file copied over it."""
        with suppress(StorageError), opened_backup(previous.path) as database:
            earlier = saves_in(database)
            if (lost := earlier.count(saves.lost_from(earlier))) and not self.rescue_report():
                write_text(self._report, f"Since the last backup, {in_words(lost)} went missing or got damaged.")

    def _is_backup_due(self, is_closing: bool) -> bool:
        newest = next(iter(self.backups()), None)
        try:
            status = self.path.stat()
            if newest is None:
                return True
            minutes = abs(time.time() - newest.made.timestamp()) / 60
            has_waited = is_closing or minutes >= status.st_size // _BYTES_A_MINUTE
            return has_waited and newest.path.stat().st_mtime_ns != status.st_mtime_ns
        except OSError:  # There is no library yet, or the backup has just been thinned out.
            return os.path.exists(self.path)  # noqa: PTH110 - never raises

    def _sweep(self) -> None:
        """Scratch files that a killed process left behind."""
        for folder in (self.folder, self.backup_folder, self._damaged_folder):
            for path in folder.glob(".groundplan-*.part*"):
                with suppress(FileNotFoundError):
                    # Only the settings are ever written here without the writers' lock.
                    if folder != self.folder or time.time() - path.stat().st_mtime > _STALE_SECONDS:
                        path.unlink()

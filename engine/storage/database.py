"""Opening a library's SQLite file, and its failures in plain words."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakSet

import peewee

from engine.errors import GroundplanError

PAGE_SIZE = 4096
BUSY_SECONDS = 5

# A rollback journal keeps the library in one file, which users can copy and read from a read-only folder.
# Pages that fall out of use are wiped, so that a rescue finds no outdated row on them.
# On macOS only `fullfsync` gets a save past the drive's own cache.
PRAGMAS: dict[str, object] = {"synchronous": "full", "fullfsync": "on", "cell_size_check": "on", "secure_delete": "on"}

LOCKED = "Another program is using the saved maps and set-ups. Close it, or wait a moment, and try again."
DISK_FULL = "The disk is full. Free some space and try again."
READ_ONLY = "The folder {folder} is read-only or out of reach. Make it writable and try again."
_CAUSES = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: READ_ONLY,
    sqlite3.SQLITE_PERM: READ_ONLY,
    sqlite3.SQLITE_IOERR: "The disk that holds {folder} is full or failing. Free some space or reconnect it.",
}


class StorageError(GroundplanError):
    """The library cannot be reached just now. Nothing in it has changed."""


class DamagedDatabaseError(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not a Groundplan library. Restore another backup.")


class NewerDatabaseError(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} was made by a newer Groundplan, and is left as it is. Update Groundplan.")


def damage_in(database: peewee.SqliteDatabase) -> DamagedDatabaseError:
    return DamagedDatabaseError(Path(database.database))


def check_pages(database: peewee.SqliteDatabase) -> None:
    """Reads the whole file."""
    if database.execute_sql("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise damage_in(database)


def fetch_quickly(database: peewee.SqliteDatabase, query: peewee.Query) -> list[tuple[Any, ...]]:
    """For many rows in which any broken text is damage. Mending each text takes a third as long as reading it."""
    connection = database.connection()
    mending, connection.text_factory = connection.text_factory, str
    try:
        return list(database.execute(query))
    except sqlite3.OperationalError as error:
        if hasattr(error, "sqlite_errorcode"):
            raise
        raise damage_in(database) from None  # Not SQLite's error but Python's, which could not decode a text.
    finally:
        connection.text_factory = mending


class _Connection(sqlite3.Connection):
    """Closes its cursors too. A half-read one, as in a traceback, keeps the file open: Windows cannot replace that."""

    @cached_property
    def _cursors(self) -> WeakSet[sqlite3.Cursor]:
        return WeakSet()

    def cursor(self) -> sqlite3.Cursor:  # type: ignore[override]
        self._cursors.add(cursor := super().cursor())
        return cursor

    def close(self) -> None:
        for cursor in self._cursors:
            cursor.close()
        super().close()


@contextmanager
def connected(path: Path) -> Iterator[peewee.SqliteDatabase]:
    """A connection for one job, closed after it."""
    database = peewee.SqliteDatabase(str(path), timeout=BUSY_SECONDS, pragmas=PRAGMAS, factory=_Connection)
    try:
        database.connection().text_factory = lambda data: data.decode(errors="replace")
        yield database
    except UnicodeDecodeError:  # SQLite quotes a damaged schema in its message.
        raise DamagedDatabaseError(path) from None
    except (peewee.PeeweeException, sqlite3.Error) as error:
        raise _explained(error, path) from None
    finally:
        database.close()


def _explained(error: Exception, path: Path) -> Exception:
    # The first failure is the cause: after a full disk, the rollback fails too.
    cause: BaseException | None = error
    code = 0
    while cause is not None:
        code = getattr(cause, "sqlite_errorcode", code) & 0xFF
        cause = cause.__context__
    # Some damage to the header makes SQLite call a writable file read-only.
    is_bad_header = "unsupported file format" in str(error) or (code == sqlite3.SQLITE_READONLY and _is_writable(path))
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or is_bad_header:
        return DamagedDatabaseError(path)
    return StorageError(_CAUSES[code].format(folder=path.parent)) if code in _CAUSES else error


def _is_writable(path: Path) -> bool:
    return all(os.access(each, os.W_OK) and each.stat().st_mode & stat.S_IWUSR for each in (path, path.parent))

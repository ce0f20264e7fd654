"""Opening a library's SQLite file: its schema, its version, and its failures in plain words."""

import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import peewee
from playhouse.sqlite_ext import AutoIncrementField

from engine.errors import GroundplanError

APPLICATION_ID = 0x47504C4E  # "GPLN"
PAGE_SIZE = 4096
BUSY_SECONDS = 5

# A rollback journal keeps the library in one file, which users can copy and read from a read-only folder.
PRAGMAS: dict[str, object] = {"synchronous": "full", "cell_size_check": "on"}

LOCKED = "Another program is using the saved maps. Close it, or wait a moment, and try again."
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
    """The saved maps cannot be reached just now. Nothing in them has changed."""


class DamagedDatabaseError(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not a Groundplan library. Restore another backup.")


class SavedMap(peewee.Model):
    """Never bound to a database: each query names its own, since several files and threads are in use."""

    id = AutoIncrementField()
    name = peewee.TextField()
    created = peewee.TextField()
    deleted = peewee.TextField(null=True)
    size = peewee.IntegerField()
    seed = peewee.TextField()
    checksum = peewee.TextField()
    # The large columns come after those above, so that listing the maps does not read them.
    thumbnail = peewee.BlobField()
    header = peewee.BlobField()
    grid = peewee.BlobField()
    # A row that version 1 wrote ends here. The defaults complete it, also when it is rescued.
    revision = peewee.IntegerField(constraints=[peewee.SQL("DEFAULT 1")])
    # The checksums of the revisions that this one replaced, oldest first, with spaces between.
    earlier = peewee.TextField(constraints=[peewee.SQL("DEFAULT ''")])

    class Meta:
        table_name = "saved_map"


def _add_revisions(database: peewee.SqliteDatabase) -> None:
    database.execute_sql('ALTER TABLE saved_map ADD COLUMN "revision" INTEGER NOT NULL DEFAULT 1')
    database.execute_sql("ALTER TABLE saved_map ADD COLUMN \"earlier\" TEXT NOT NULL DEFAULT ''")


# MIGRATIONS[n] takes version n + 1 to version n + 2. SavedMap is always the newest shape.
MIGRATIONS: list[Callable[[peewee.SqliteDatabase], None]] = [_add_revisions]
_ADDED_IN_VERSION = {"revision": 2, "earlier": 2}


def current_version() -> int:
    return len(MIGRATIONS) + 1


@contextmanager
def connected(path: Path) -> Iterator[peewee.SqliteDatabase]:
    """A connection for one job, closed after it."""
    database = peewee.SqliteDatabase(str(path), timeout=BUSY_SECONDS, pragmas=PRAGMAS)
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


def stored_version(database: peewee.SqliteDatabase, path: Path) -> int:
    """0 for a file that is still blank. Refuses a newer or a foreign file, before anything is written."""
    with database.atomic():
        version: int = database.pragma("user_version")
        is_ours = database.pragma("application_id") == APPLICATION_ID
        if not is_ours and not version and not database.get_tables():
            return 0
        if is_ours and version > current_version():
            raise StorageError(f"{path} was made by a newer Groundplan, and is left as it is. Update Groundplan.")
        if not is_ours or version < 1 or not _has_columns_of(version, database):
            raise DamagedDatabaseError(path)
    return version


def _has_columns_of(version: int, database: peewee.SqliteDatabase) -> bool:
    known = SavedMap._meta.columns
    columns = database.execute_sql("PRAGMA table_info(saved_map)")
    is_key = {name: bool(key) for _, name, *_, key in columns if name in known}
    return is_key == {name: name == "id" for name in known if _ADDED_IN_VERSION.get(name, 1) <= version}


def upgrade(database: peewee.SqliteDatabase, version: int) -> None:
    """Bring a blank or an older file to the current version, all at once or not at all."""
    if version == current_version():
        return
    if not version:
        database.pragma("page_size", PAGE_SIZE)
    with database.atomic("IMMEDIATE"):
        if version:
            for migrate in MIGRATIONS[version - 1 :]:
                migrate(database)
            # With some damage to the schema, SQLite alters nothing and reports no failure.
            if not _has_columns_of(current_version(), database):
                raise DamagedDatabaseError(Path(database.database))
        else:
            peewee.SchemaManager(SavedMap, database).create_all()
            database.pragma("application_id", APPLICATION_ID)
        database.pragma("user_version", current_version())

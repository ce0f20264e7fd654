"""Which version a library's file is, and bringing it to the current one.

One flipped bit makes any version number look like another. So from version 2 on the number is also in a row, the
stamp, beside its negative. Every later version must keep that row as it is, for this one to know it as newer.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import peewee

from engine.storage import version_1
from engine.storage.database import PAGE_SIZE, NewerDatabaseError, check_pages, damage_in
from engine.storage.tables import MAPS, TABLES

APPLICATION_ID = 0x47504C4E  # "GPLN"

# Each takes the version before to the one of its key. A new table needs none: it is made in the version `since`.
MIGRATIONS: dict[int, Callable[[peewee.SqliteDatabase], None]] = {
    2: version_1.migrate,
    # The tables stay as they are, but their rows now hold towns and rules, which an earlier Groundplan would drop.
    3: lambda _database: None,
}

_STAMP_TABLE = "version_stamp"
_STAMP_TITLE = "Groundplan library"

Schema = dict[str, tuple[str, ...]]


def current_version() -> int:
    return max(*MIGRATIONS, *(table.since for table in TABLES))


def version_in_stamp(values: Sequence[object]) -> int:
    """0 if these are not the values of a sound stamp."""
    match values:
        case [title, int(version), int(negative), *_] if title == _STAMP_TITLE and version == -negative:
            return version
    return 0


def stored_version(database: peewee.SqliteDatabase) -> int:
    """0 for a file that is still blank. Refuses a newer, a damaged or a foreign file, before anything is written."""
    with database.atomic():
        version: int = database.pragma("user_version")
        is_ours = database.pragma("application_id") == APPLICATION_ID
        schema = _schema_in(database)
        stamps = database.execute_sql(f"SELECT * FROM {_STAMP_TABLE}").fetchall() if _STAMP_TABLE in schema else []
    if not is_ours and not version and not schema:
        return 0
    stamped = max(map(version_in_stamp, stamps), default=0 if _STAMP_TABLE in schema else 1)
    is_familiar = any(schema == _schema_of(each) for each in range(1, current_version() + 1))
    # A sound stamp is believed before the header, whatever other tables the file has. So is version 1's lack of one.
    is_vouched_for = stamped > 0 if _STAMP_TABLE in schema else _holds(schema, _schema_of(1))
    seems_newer = is_ours and version > current_version() and not is_familiar
    if stamped > current_version() or (seems_newer and not is_vouched_for):
        raise NewerDatabaseError(Path(database.database))
    if not is_ours or not 0 < version == stamped or not _holds(schema, _schema_of(version)):
        raise damage_in(database)
    return version


def upgrade(database: peewee.SqliteDatabase, version: int) -> None:
    """Bring a blank or an older file to the current version, all at once or not at all."""
    if version == current_version():
        return
    if not version:
        database.pragma("page_size", PAGE_SIZE)
    with database.atomic("IMMEDIATE"):
        if version:
            check_pages(database)
        for step in range(version + 1, current_version() + 1):
            if version and step in MIGRATIONS:
                MIGRATIONS[step](database)
            for table in TABLES:
                if table.since == step:
                    peewee.SchemaManager(table.model, database).create_all()
        database.execute_sql(f"CREATE TABLE IF NOT EXISTS {_STAMP_TABLE} (title, version, negative)")
        stamp = (_STAMP_TITLE, current_version(), -current_version())
        database.execute_sql(
            f"REPLACE INTO {_STAMP_TABLE} (rowid, title, version, negative) VALUES (1, ?, ?, ?)", stamp
        )
        database.pragma("application_id", APPLICATION_ID)
        database.pragma("user_version", current_version())


def _schema_in(database: peewee.SqliteDatabase) -> Schema:
    """Each table's columns. One that damage has robbed of its key, or given two spellings, has none."""
    schema = {}
    for table, sql in database.execute_sql("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall():
        columns = database.execute_sql("SELECT name, pk FROM pragma_table_info(?)", (table,)).fetchall()
        is_sound = ("id", 0) not in columns and str(table) in str(sql)
        schema[table] = tuple(name for name, _ in columns) if is_sound else ()
    return schema


def _schema_of(version: int) -> Schema:
    schema: Schema = {"sqlite_sequence": ("name", "seq")}
    if version == 1:
        return schema | {MAPS.name: version_1.COLUMNS}
    own = {table.name: table.columns for table in TABLES if table.since <= version}
    return schema | own | {_STAMP_TABLE: ("title", "version", "negative")}


def _holds(schema: Schema, expected: Schema) -> bool:
    return all(schema.get(table, ())[: len(columns)] == columns for table, columns in expected.items())

"""The one table of a version-1 library, and its move to version 2."""

from collections.abc import Sequence

import peewee

from engine.storage.database import damage_in
from engine.storage.rows import highest_id, put_row
from engine.storage.tables import MAPS, Row

COLUMNS = ("id", "name", "created", "deleted", "size", "seed", "checksum", "thumbnail", "header", "grid")

_VERSION_2_TABLE = (
    'CREATE TABLE "saved_map" ("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "name" TEXT NOT NULL, '
    '"created" TEXT NOT NULL, "deleted" TEXT, "revision" INTEGER NOT NULL, "checksum" TEXT NOT NULL, '
    '"seal" TEXT NOT NULL, "earlier" TEXT NOT NULL, "width" INTEGER NOT NULL, "height" INTEGER NOT NULL, '
    '"kind" TEXT NOT NULL, "seed" TEXT NOT NULL, "thumbnail" BLOB NOT NULL, "header" BLOB NOT NULL, '
    '"grid" BLOB NOT NULL)'
)


def read_row(values: Sequence[object]) -> Row:
    """In today's columns, with no seal."""
    row: Row = dict(zip(COLUMNS, values, strict=False))
    size = row.pop("size")
    return row | {"width": size, "height": size, "kind": "square", "revision": 1, "earlier": "", "seal": ""}


def migrate(database: peewee.SqliteDatabase) -> None:
    """A row at a time, so that the new table reuses the old one's pages."""
    ids = [row_id for (row_id,) in database.execute_sql("SELECT rowid FROM saved_map").fetchall()]
    # From here on a seal vouches for each label, so one that is plainly damaged must not get any.
    if not all(0 < row_id <= highest_id(database, MAPS) for row_id in ids[:1] + ids[-1:]):
        raise damage_in(database)
    database.execute_sql("ALTER TABLE saved_map RENAME TO version_1")
    database.execute_sql(_VERSION_2_TABLE)
    for row_id in ids:
        row = read_row(database.execute_sql("SELECT * FROM version_1 WHERE rowid = ?", (row_id,)).fetchall()[0])
        if row["id"] != row_id or not isinstance(row["name"], str) or not isinstance(row["deleted"], str | None):
            raise damage_in(database)
        database.execute_sql("DELETE FROM version_1 WHERE rowid = ?", (row_id,))
        put_row(database, MAPS, row)
    database.execute_sql("DROP TABLE version_1")

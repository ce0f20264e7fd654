"""Reading and writing the rows of any table. No row is read without a look at its seal.

A checksum names one revision of one saved thing, in the library and in every backup. An update keeps the checksums
of the revisions before it, so the first is its lasting identity, and any two rows tell which came from which.
The revision number decides none of that: it only tells a window whether the row is still the one that it loaded.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import peewee

from engine.storage.database import check_pages, damage_in, fetch_quickly
from engine.storage.labels import timestamp
from engine.storage.seals import seal_of, seal_of_label
from engine.storage.tables import MAPS, Label, Row, Table

_TYPES: dict[str, type] = {"AUTO": int, "INT": int, "FLOAT": float, "TEXT": str, "BLOB": bytes}


def new_row(table: Table, name: str, own_columns: Row) -> Row:
    """A first revision, which still needs its ID."""
    row = own_columns | {"name": name, "created": timestamp(), "deleted": None, "revision": 1, "earlier": ""}
    return row | {"checksum": _checksum(table, row)}


def next_revision(table: Table, old: Row, new: Row) -> Row:
    """The content of `new` in the place of `old`, whose own may be damaged."""
    row = new | {
        "id": old["id"],
        "name": old["name"],
        "created": old["created"],
        "revision": old["revision"] + 1,
        "earlier": " ".join(lineage(old)),
    }
    return row | {"checksum": _checksum(table, row)}


def lineage(row: Row) -> list[str]:
    """The checksums of the revisions up to this one, oldest first."""
    return f"{row['earlier']} {row['checksum']}".split()


def _checksum(table: Table, row: Row) -> str:
    """With the time in it, this also tells one save from every other, across backups."""
    # The name keeps a rescue from taking a row for one of a table that looks alike. Version 1 had only maps.
    start = f"{'' if table is MAPS else table.name}{row['created']}"
    checksum = hashlib.sha256(start.encode())
    for part in (*(row[column] for column in table.content), str(row["earlier"]).encode()):
        checksum.update(part)
    return checksum.hexdigest()


def is_intact(table: Table, row: Row) -> bool:
    return all(isinstance(row[column], bytes) for column in table.content) and _checksum(table, row) == row["checksum"]


def select_rows(
    database: peewee.SqliteDatabase, table: Table, *conditions: Any, columns: tuple[str, ...] | None = None
) -> Iterator[Row]:
    """Rows as SQLite holds them, since the model's converters would stumble over damaged values.

    `columns` are those that are wanted besides the label.
    """
    names = table.columns if columns is None else (*table.label, "seal", *columns)
    query = table.model.select(*table.fields(names))
    for values in database.execute(query.where(*conditions) if conditions else query):
        row = dict(zip(names, values, strict=True))
        if row["seal"] != seal_of(table, row):
            raise damage_in(database)
        yield row


def all_labels(database: peewee.SqliteDatabase, table: Table) -> list[Label]:
    """Of every row, deleted or not, by rising ID. They are tuples, since a large library has many."""
    labels = []
    for values in fetch_quickly(database, table.model.select(*table.fields((*table.label, "seal")))):
        labels.append(label := values[:-1])
        if values[-1] != seal_of_label(table, label):
            raise damage_in(database)
    # Damage can hide a row with no error. A failed save leaves a gap too, so SQLite is asked which it is.
    ids = [label[0] for label in labels]
    if len(ids) != highest_id(database, table) or ids != list(range(1, len(ids) + 1)):
        check_pages(database)
    return labels


def stored_row(database: peewee.SqliteDatabase, table: Table, row_id: int) -> Row | None:
    rows = list(select_rows(database, table, table.model.id == row_id)) if 0 < row_id < 2**63 else []
    return rows[0] if rows else None


def find_row(database: peewee.SqliteDatabase, table: Table, row_id: int) -> Row | None:
    """For a row that should be there. If it is not, this looks for any damage that hides it."""
    row = stored_row(database, table, row_id)
    if row is None:
        all_labels(database, table)
    return row


def last_id(database: peewee.SqliteDatabase, table: Table) -> int:
    is_last = table.model.id == table.model.select(peewee.fn.max(table.model.id))
    return max((row["id"] for row in select_rows(database, table, is_last, columns=())), default=0)


def highest_id(database: peewee.SqliteDatabase, table: Table) -> int:
    """The highest that the table has ever held, by SQLite's own count."""
    counts = database.execute_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (table.name,)).fetchall()
    return max((count for (count,) in counts if isinstance(count, int)), default=0)


def put_row(database: peewee.SqliteDatabase, table: Table, row: Row) -> None:
    """A value that damage has given the wrong type is stored as an empty one."""
    fit = {}
    for field in table.fields(table.columns):
        kind, value = _TYPES[field.field_type], row.get(field.name)
        empty = None if field.null else kind()
        fit[field.name] = value if isinstance(value, kind) else empty
    table.model.insert(fit | {"seal": seal_of(table, fit)}).on_conflict_replace().execute(database)


def change_row(database: peewee.SqliteDatabase, table: Table, row_id: int, **changes: object) -> None:
    """For a change that is no new revision, such as a rename."""
    if row := find_row(database, table, row_id):
        seal = seal_of(table, row | changes)
        table.model.update(**changes, seal=seal).where(table.model.id == row_id).execute(database)

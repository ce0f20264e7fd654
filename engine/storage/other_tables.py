"""Carries the tables that this version does not know through a rescue."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

_UNREADABLE = (sqlite3.Error, UnicodeDecodeError, MemoryError)
_OTHERS = """
    SELECT type, name, sql FROM damaged.sqlite_master
    WHERE (sql LIKE 'CREATE TABLE %' OR sql LIKE 'CREATE INDEX %' OR sql LIKE 'CREATE UNIQUE INDEX %')
    AND tbl_name NOT IN (SELECT name FROM main.sqlite_master) ORDER BY type DESC
"""


def carry_other_tables(damaged: Path, target: Path) -> None:
    """Their rows have no checksum, so each goes along as far as SQLite can read it, or stays in the damaged file."""
    with closing(sqlite3.connect(target.absolute().as_uri(), uri=True, isolation_level=None)) as connection:
        others = []
        with suppress(*_UNREADABLE):
            connection.execute("ATTACH ? AS damaged", (f"{damaged.absolute().as_uri()}?mode=ro&immutable=1",))
            others = connection.execute(_OTHERS).fetchall()
        for kind, name, sql in others:
            with suppress(*_UNREADABLE):
                connection.execute(sql)
                if kind == "table":
                    table = '"' + name.replace('"', '""') + '"'
                    # WHERE keeps SQLite from copying damaged records unread.
                    connection.execute(f"INSERT INTO main.{table} SELECT * FROM damaged.{table} WHERE true")

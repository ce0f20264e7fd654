"""Builds a sound library from what can be read of a damaged one, and says what it could not bring along."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.progress import Progress, portion
from engine.storage import version_1
from engine.storage.database import NewerDatabaseError, connected
from engine.storage.leaves import Record, readable_records
from engine.storage.rows import is_intact, lineage, put_row
from engine.storage.seals import label_in_seal
from engine.storage.tables import MAPS, TABLES, Row, Table
from engine.storage.versions import current_version, upgrade, version_in_stamp
from engine.text.phrases import counted, listed

_UNREADABLE = (sqlite3.Error, UnicodeDecodeError, MemoryError)
_OTHER_TABLES = """
    SELECT type, name, sql FROM damaged.sqlite_master
    WHERE (sql LIKE 'CREATE TABLE %' OR sql LIKE 'CREATE INDEX %' OR sql LIKE 'CREATE UNIQUE INDEX %')
    AND tbl_name NOT IN (SELECT name FROM main.sqlite_master) ORDER BY type DESC
"""


# Ends the report of a rescue that has no warning.
NONE_LOST = "No saved map or set-up was lost."

# By its first checksum, the ID that a row has in the backups.
KnownIds = Callable[[Table], Mapping[str, int]]


@dataclass
class Salvage:
    """What was found of one table."""

    table: Table
    # The highest ID ever given, or 0 if nothing tells.
    highest: int
    _stated_highest: int = 0
    _found: dict[tuple[int, str], Row] = field(default_factory=dict)
    _renumbered: list[Row] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return list(self._found.values())

    def take(self, record: Record) -> None:
        row_id, first, second, *rest = record
        if first == self.table.name and isinstance(second, int):  # SQLite's own count of the table's IDs
            self._stated_highest = second
        elif row := _row_in(self.table, (row_id, second, *rest)):
            key = (row["id"], lineage(row)[0])
            if key not in self._found or _rank(row) > _rank(self._found[key]):
                self._found[key] = row

    def settle_ids(self, known_ids: KnownIds) -> None:
        """With no seal to vouch for it, an ID that was never given or that two rows claim is not believed."""
        self.highest = self.highest or self._stated_highest
        limit = max(self.highest, self._stated_highest, len(self._found)) if self.highest else float("inf")
        claims = Counter(row["id"] for row in self.rows)
        doubtful = [row for row in self.rows if claims[row["id"]] > 1 or not (row["seal"] or 0 < row["id"] <= limit)]
        known = known_ids(self.table) if doubtful else {}
        for row in doubtful:
            claims[row["id"]] -= 1
        taken = {row_id for row_id, count in claims.items() if count > 0}
        for row in sorted(doubtful, key=lambda row: not row["seal"]):
            if not row["seal"]:
                row["id"] = known.get(lineage(row)[0], 0)
            if not row["id"] or row["id"] in taken:
                self._renumbered.append(row)
            taken.add(row["id"])
        for row in self._renumbered:
            row["id"] = max(self.highest, *taken) + 1
            taken.add(row["id"])

    def count(self) -> int:
        return sum(not row["deleted"] for row in self.rows)

    def warnings(self) -> list[str]:
        noun, ids = self.table.noun, {row["id"] for row in self.rows}
        # A damaged number may be absurdly high, and must not make this endless.
        last = min(max([self.highest, *ids]), len(ids) + 100_000)
        warnings = []
        if absent := [row_id for row_id in range(1, last + 1) if row_id not in ids]:
            words = "the ID {}, so it" if len(absent) == 1 else "the IDs {}, so they"
            warnings.append(f"No {noun} could be rescued under {words.format(listed(absent))} may be missing.")
        if ids and not self.highest:
            warnings.append(f"Nothing tells how many {noun}s there were, so some may be missing.")
        if self._renumbered:
            new_ids = listed(row["id"] for row in self._renumbered)
            warnings.append(f"A damaged ID left {counted(len(self._renumbered), noun)} in doubt, now under {new_ids}.")
        return warnings


def warnings_of(salvages: list[Salvage]) -> list[str]:
    """A table with no trace was never used, unless every table's traces are gone."""
    if not any(salvage.highest or salvage.rows for salvage in salvages):
        return ["Nothing tells how many maps and set-ups there were, so some may be missing."]
    return [warning for salvage in salvages for warning in salvage.warnings()]


def rescue(
    damaged: Path, target: Path, highest: Callable[[Table], int], known_ids: KnownIds, progress: Progress
) -> list[Salvage]:
    """Write all that is sound in one file to another, which is blank."""
    salvages = [Salvage(table, highest(table)) for table in TABLES]
    for record in readable_records(damaged, portion(progress, 0, 0.8)):
        if version_in_stamp(record[1:]) > current_version():
            raise NewerDatabaseError(damaged)
        for salvage in salvages:
            salvage.take(record)
    with connected(target) as database:
        upgrade(database, 0)
        with database.atomic("IMMEDIATE"):
            for salvage in salvages:
                salvage.settle_ids(known_ids)
                for row in salvage.rows:
                    progress(0.8)
                    put_row(database, salvage.table, row)
    _carry_other_tables(damaged, target)
    return salvages


def _row_in(table: Table, values: Record) -> Row | None:
    """The record as a row of this table, if it is a sound one. Its seal is emptied unless it has set the label."""
    row = dict(zip(table.columns, values, strict=False))
    if label := label_in_seal(table, row["seal"]):
        # A deleted row is kept whatever its content, as the record that it was not lost.
        return row | label if label["deleted"] or is_intact(table, row | label) else None
    is_emptied = False
    if table is MAPS and not is_intact(table, row):
        row = version_1.read_row(values)
        is_emptied = isinstance(row["deleted"], str) and row["header"] == row["grid"] == b""
    if is_emptied or is_intact(table, row):
        return row | {"seal": "", "deleted": row["deleted"] if isinstance(row["deleted"], str) else None}
    return None


def _rank(row: Row) -> tuple[int, bool]:
    """Of two that rank alike, the one that was found first is the one in use."""
    return len(lineage(row)), bool(row["seal"])


def _carry_other_tables(damaged: Path, target: Path) -> None:
    """Copies the tables that this version does not know. They have no checksums, so all that SQLite can read goes."""
    with closing(sqlite3.connect(target.absolute().as_uri(), uri=True, isolation_level=None)) as connection:
        others = []
        with suppress(*_UNREADABLE):
            connection.execute("ATTACH ? AS damaged", (f"{damaged.absolute().as_uri()}?mode=ro&immutable=1",))
            others = connection.execute(_OTHER_TABLES).fetchall()
        for kind, name, sql in others:
            with suppress(*_UNREADABLE):
                connection.execute(sql)
                if kind == "table":
                    table = '"' + name.replace('"', '""') + '"'
                    # WHERE keeps SQLite from copying damaged records unread.
                    connection.execute(f"INSERT INTO main.{table} SELECT * FROM damaged.{table} WHERE true")

"""A row's seal: a copy of its label (its ID, name, deleted mark and what else a list shows), with a check of its own.

Where the two differ, the check tells which is damaged, so the other can mend it.
"""

import ast
import zlib

from engine.storage.tables import Label, Row, Table


def seal_of(table: Table, row: Row) -> str:
    return seal_of_label(table, table.label_of(row))


def seal_of_label(table: Table, label: Label) -> str:
    # Not JSON, which would double the time that it takes to list a large library.
    return _with_check(table, ascii(label))


def label_in_seal(table: Table, seal: object) -> Row | None:
    """None if the seal itself is damaged, or is another table's."""
    if not isinstance(seal, str) or seal != _with_check(table, copy := seal.partition(" ")[2]):
        return None
    return dict(zip(table.label, ast.literal_eval(copy), strict=False))


def _with_check(table: Table, copy: str) -> str:
    return f"{zlib.crc32((table.name + copy).encode())} {copy}"

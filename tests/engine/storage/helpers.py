"""Looks into a library's file, and damages it."""

import sqlite3
from contextlib import closing

from engine.storage.restore import read_offers
from tests.support import FIXTURES

VERSION_BITS = range(60 * 8, 64 * 8)


def flipped(data, bit):
    data = bytearray(data)
    data[bit // 8] ^= 1 << bit % 8
    return bytes(data)


def execute(path, *statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(*statement).fetchall()


def in_table(library, statement):
    """`saved_row` stands for the library's table, and `content_1` and `content_2` for its two last columns."""
    table = library.table
    for word, name in (("saved_row", table.name), ("content_1", table.columns[-1]), ("content_2", table.columns[-2])):
        statement = statement.replace(word, name)
    return execute(library.file.path, statement)


def ids(library):
    return sorted(entry.id for entry in library.entries())


def offers(library):
    """For each backup, the rows of this table that it holds, that a restore would add, and that were lost."""
    noun = library.table.noun
    return [(each.held[noun], each.missing[noun], each.lost[noun]) for each in read_offers(library.file).offers]


def back_up(library):
    library.file.back_up_if_due()
    return library.file.backups()[0].path


def contents(library):
    return {map_id: library.load(map_id)[0] for map_id in ids(library)}


HOME = FIXTURES / "version-1" / "corpus" / "home"

RELEASED = (HOME / "maps.db").read_bytes()

PAGE = 4096

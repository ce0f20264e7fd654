"""Reads the records of a damaged SQLite file, whichever table they belong to, working on a scratch copy."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.progress import Progress
from engine.storage.database import PAGE_SIZE

# A record's row ID, and then its columns. Those that it lacks are None.
Record = tuple[Any, ...]

_COLUMNS = 32
_TABLE_LEAF = 0x0D
_PAGE_COUNT_AT = 28
_FIRST_ROOT = 2
_MOST_ON_A_LEAF = 100


def readable_records(damaged: Path, progress: Progress) -> Iterator[Record]:
    """The same record may come twice, and a page that is no longer in use can hold one as it once was.

    The copy gets a sound first page, with one wide table. That is read from the roots of the file's own tables, and
    then from each leaf page as if that were the root, which finds the records under a destroyed branch.
    """
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copyfile(damaged, Path(scratch, "copy.db")))
        roots = _roots(copy)
        leaves = _mend_first_page(copy, Path(scratch, "blank.db"))
        for root in roots:
            with suppress(sqlite3.Error, MemoryError), closing(_rooted_at(copy, root)) as connection:
                for record in connection.execute("SELECT rowid, * FROM wide"):
                    progress(0)
                    yield record
        for done, leaf in enumerate(leaves):
            progress(done / len(leaves))
            with suppress(sqlite3.Error), closing(_rooted_at(copy, leaf)) as connection:
                yield from _one_by_one(connection)


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.execute("PRAGMA writable_schema=on")
    return connection


def _roots(copy: Path) -> list[int]:
    with suppress(sqlite3.Error, UnicodeDecodeError, MemoryError), closing(_connect(copy)) as connection:
        roots = connection.execute("SELECT rootpage FROM sqlite_master WHERE type = 'table'").fetchall()
        return [root for (root,) in roots if isinstance(root, int) and root >= _FIRST_ROOT]
    return [_FIRST_ROOT]


def _mend_first_page(copy: Path, blank: Path) -> list[int]:
    """Returns the numbers of the pages that look like table leaves."""
    with closing(_connect(blank)) as connection:
        columns = ", ".join(f"c{number}" for number in range(_COLUMNS))
        connection.executescript(f"PRAGMA synchronous=off; PRAGMA page_size={PAGE_SIZE}; CREATE TABLE wide ({columns})")
    pages = max(-(-copy.stat().st_size // PAGE_SIZE), _FIRST_ROOT)
    with copy.open("rb+") as file:
        file.truncate(pages * PAGE_SIZE)
        file.write(blank.read_bytes()[:PAGE_SIZE])
        file.seek(_PAGE_COUNT_AT)
        file.write(pages.to_bytes(4, "big"))
        file.seek(PAGE_SIZE)
        return [page for page in range(2, pages + 1) if file.read(PAGE_SIZE)[0] == _TABLE_LEAF]


def _rooted_at(copy: Path, page: int) -> sqlite3.Connection:
    with closing(_connect(copy)) as connection:
        connection.executescript("PRAGMA synchronous=off; PRAGMA journal_mode=off")
        connection.execute("UPDATE sqlite_master SET rootpage = ?", (page,))
    return _connect(copy)


def _one_by_one(connection: sqlite3.Connection) -> Iterator[Record]:
    """So that a record that cannot be read does not end the reading."""
    for place in range(_MOST_ON_A_LEAF):
        with suppress(sqlite3.Error, MemoryError):
            if not (records := connection.execute("SELECT rowid, * FROM wide LIMIT 1 OFFSET ?", (place,)).fetchall()):
                return
            yield records[0]

"""Reads what it can from a damaged database, working on a scratch copy."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.progress import Progress
from engine.storage.database import PAGE_SIZE, connected, upgrade
from engine.storage.rows import Row, is_intact

_TABLE_LEAF = 0x0D
_PAGE_COUNT_AT = 28
_FIRST_ROOT = 2
_LATER_ROW = "SELECT * FROM saved_map WHERE id = ? AND length(earlier) > ?"


def readable_rows(damaged: Path, progress: Progress) -> Iterator[Row]:
    """Each intact row. An ID comes again only with a later revision, which is to replace the one before.

    The copy gets a sound first page. Its table is read from the usual root, and then from each leaf
    page as if that were the root, which finds the rows under a destroyed branch. A page that
    is no longer in use can still hold a map as it was before an update.
    """
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copyfile(damaged, Path(scratch, "copy.db")))
        leaves = _mend_first_page(copy, Path(scratch, "blank.db"))
        seen: dict[int, int] = {}  # for each ID, the length of `earlier`, which grows with each update
        for done, root in enumerate([_FIRST_ROOT, *leaves]):
            progress(done / (len(leaves) + 1))
            for row in _rows_under(copy, root, seen):
                seen[row["id"]] = len(row["earlier"])
                yield row


def _mend_first_page(copy: Path, blank: Path) -> list[int]:
    """Returns the numbers of the pages that look like table leaves."""
    with connected(blank) as database:
        upgrade(database, 0)
    pages = max(-(-copy.stat().st_size // PAGE_SIZE), blank.stat().st_size // PAGE_SIZE)
    with copy.open("rb+") as file:
        file.truncate(pages * PAGE_SIZE)
        file.write(blank.read_bytes()[:PAGE_SIZE])
        file.seek(_PAGE_COUNT_AT)
        file.write(pages.to_bytes(4, "big"))
        file.seek(PAGE_SIZE)
        return [page for page in range(2, pages + 1) if file.read(PAGE_SIZE)[0] == _TABLE_LEAF]


def _rows_under(copy: Path, root: int, seen: dict[int, int]) -> Iterator[Row]:
    with suppress(sqlite3.Error), closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.executescript("PRAGMA synchronous=off; PRAGMA journal_mode=off; PRAGMA writable_schema=on")
        connection.execute("UPDATE sqlite_master SET rootpage = ? WHERE name = 'saved_map'", (root,))
        connection.executescript("PRAGMA writable_schema=reset; PRAGMA writable_schema=on")
        connection.row_factory = sqlite3.Row
        ids: list[int] = []
        with suppress(sqlite3.Error):
            ids.extend(row[0] for row in connection.execute("SELECT id FROM saved_map"))
        for map_id in sorted(set(ids)):
            try:
                found = connection.execute(_LATER_ROW, (map_id, seen.get(map_id, -1))).fetchone()
            except (sqlite3.Error, MemoryError):
                continue
            if found and is_intact(row := dict(found)):
                yield row

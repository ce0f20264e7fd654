"""Putting a backup's maps into the library, so that no work on either side is lost."""

from peewee import SqliteDatabase

from engine.progress import Progress
from engine.storage.backups import saves_in
from engine.storage.database import SavedMap
from engine.storage.library_file import LibraryFile
from engine.storage.rows import Row, find_row, is_intact, lineage, put_row, revision_of, select_rows


def restore_rows(file: LibraryFile, database: SqliteDatabase, rows: list[Row], progress: Progress) -> int:
    """Bring back those of these intact rows that the list lacks, and return how many."""
    listed = saves_in(database, progress).listed
    missing = [row for row in rows if row["checksum"] not in listed]
    file.id_mark.raise_to(max((row["id"] for row in rows), default=0))
    if not missing:
        return 0

    # The IDs of the intact rows by their checksums, and of the deleted ones by those of all their revisions.
    intact: dict[str, int] = {}
    hidden: dict[str, int] = {}
    for here in filter(is_intact, select_rows(database)):
        progress(0)
        intact[here["checksum"]] = here["id"]
        if here["deleted"] is not None:
            hidden.update(dict.fromkeys(lineage(here), int(here["id"])))

    for done, row in enumerate(missing):
        progress(done / len(missing))
        if row["checksum"] in hidden:
            SavedMap.update(deleted=None).where(SavedMap.id == hidden[row["checksum"]]).execute(database)
            continue
        older = next((checksum for checksum in reversed(lineage(row)) if checksum in intact), None)
        replaced = find_row(database, intact.pop(older) if older else row["id"])
        if replaced and older:
            place = {"id": replaced["id"], "name": replaced["name"]}
        elif replaced and not _is_damaged_copy(replaced, row):
            # Another library's map, or this one after it was changed in another way. Both are kept.
            place = {"id": file.new_id(database)}
        else:
            place = {}
        # A window may still hold any number that this ID once had, and must not take this content for its own.
        revision = file.revision_mark.next_above(max(revision_of(row), revision_of(replaced or row)))
        put_row(database, row | place | {"revision": revision})
    return len(missing)


def _is_damaged_copy(here: Row, row: Row) -> bool:
    return not is_intact(here) and (here["created"] == row["created"] or row["checksum"] in lineage(here))

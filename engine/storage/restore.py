"""Putting a backup's rows into the library, so that no work on either side is lost."""

from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from peewee import SqliteDatabase

from engine.progress import Progress, held_at, no_progress
from engine.storage.backups import Backup, Saves, in_words, saves_in
from engine.storage.database import NewerDatabaseError, StorageError
from engine.storage.library_file import LibraryFile
from engine.storage.rows import change_row, is_intact, lineage, put_row, select_rows, stored_row
from engine.storage.tables import TABLES, Row, Table


class Offer(NamedTuple):
    backup: Backup
    # Each counts rows by their table's noun: those in the backup, those that a restore would add, and those of
    # them that the user did not delete.
    held: Counter[str]
    missing: Counter[str]
    lost: Counter[str]
    # Then it is what can still be read of it that counts.
    is_damaged: bool


class Offers(NamedTuple):
    # Newest first.
    offers: list[Offer]
    # Why nothing can be restored, though the backups can be read.
    obstacle: str = ""

    def captions(self) -> list[str]:
        captions = []
        for offer in self.offers:
            parts = [f"damaged, {in_words(offer.held)} readable" if offer.is_damaged else in_words(offer.held)]
            if not self.obstacle:
                parts.append(f"brings back {in_words(offer.missing)}" if offer.missing else "all still here")
            captions.append(f"{offer.backup.when}: {', '.join(parts)}")
        return captions

    def for_lost_work(self) -> Offer | None:
        """The very latest backup may already be one of a rescued library."""
        return next((offer for offer in self.offers if offer.lost), None)


def read_offers(file: LibraryFile, progress: Progress = no_progress) -> Offers:
    """The backups that open."""
    try:
        here, obstacle = file.read(saves_in, Saves()), ""
    except NewerDatabaseError as error:
        here, obstacle = None, str(error)
    offers, backups = [], file.backups()
    for done, backup in enumerate(backups):
        step = held_at(progress, done / len(backups))
        with suppress(StorageError):
            saves, is_damaged = file.read_backup(backup.path, partial(saves_in, progress=step), step)
            library = here or saves
            held = saves.count(saves.latest)
            missing = saves.count(saves.latest.keys() - library.listed)
            lost = saves.count(library.lost_from(saves))
            offers.append(Offer(backup, held, missing, lost, is_damaged))
    return Offers(offers, obstacle)


def restore_backup(file: LibraryFile, backup: Path, progress: Progress = no_progress) -> Counter[str]:
    """Add the backup's rows that are missing, deleted, damaged or older here. Returns how many, by their noun."""

    def read(source: SqliteDatabase) -> dict[Table, list[Row]]:
        return {
            table: [row for row in select_rows(source, table) if not row["deleted"] and is_intact(table, row)]
            for table in TABLES
        }

    found, _ = file.read_backup(backup, read, progress)

    def write(database: SqliteDatabase) -> Counter[str]:
        listed = saves_in(database, held_at(progress, 0)).listed
        added: Counter[str] = Counter()
        for table, rows in found.items():
            file.id_mark(table).raise_to(max((row["id"] for row in rows), default=0))
            if missing := [row for row in rows if row["checksum"] not in listed]:
                _bring_back(file, database, table, missing, progress)
                added[table.noun] = len(missing)
        return added

    return file.write(write)


def _bring_back(file: LibraryFile, database: SqliteDatabase, table: Table, rows: list[Row], progress: Progress) -> None:
    # The IDs of the intact rows by their checksums, and of the deleted ones by those of all their revisions.
    intact: dict[str, int] = {}
    hidden: dict[str, int] = {}
    for here in select_rows(database, table):
        progress(0)
        if is_intact(table, here):
            intact[here["checksum"]] = here["id"]
            if here["deleted"] is not None:
                hidden.update(dict.fromkeys(lineage(here), int(here["id"])))

    for done, row in enumerate(rows):
        progress(done / len(rows))
        if row["checksum"] in hidden:
            change_row(database, table, hidden[row["checksum"]], deleted=None)
            continue
        older = next((checksum for checksum in reversed(lineage(row)) if checksum in intact), None)
        replaced = stored_row(database, table, intact.pop(older) if older else row["id"])
        # A window may still hold any number that this ID once had, and must not take this content for its own.
        revision = file.revision_mark.next_above(max(row["revision"], (replaced or row)["revision"]))
        restored = row | {"revision": revision}
        if replaced and older:
            put_row(database, table, restored | {"id": replaced["id"], "name": replaced["name"]})
        elif replaced and not _is_damaged_copy(table, replaced, row):
            # Another library's row, or this one after it was changed in another way. Both are kept.
            file.add_row(database, table, restored)
        else:
            put_row(database, table, restored)


def _is_damaged_copy(table: Table, here: Row, row: Row) -> bool:
    return not is_intact(table, here) and (here["created"] == row["created"] or row["checksum"] in lineage(here))

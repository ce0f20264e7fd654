"""What a later Groundplan does to a library."""

import peewee
import pytest

from engine.storage import versions
from engine.storage.rows import new_row
from engine.storage.tables import TABLES, SavedRow, Table


class SavedNote(SavedRow):
    topic = peewee.TextField()
    words = peewee.BlobField()


NOTES = Table(SavedNote, "note", versions.current_version() + 1, "note-id", content=("words",), facts=("topic",))


def save_note(library, words):
    row = new_row(NOTES, "", {"topic": "007", "words": words})
    return library.file.write(lambda database: library.file.add_row(database, NOTES, row))


def make_newer(library, *, adds_a_table=True):
    """This leaves a backup from before the upgrade, and one of the newer version."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(versions.MIGRATIONS, NOTES.since, lambda _: None)
        TABLES.extend([NOTES] * adds_a_table)
        try:
            library.entries()
            library.file.back_up_if_due()
        finally:
            if adds_a_table:
                TABLES.remove(NOTES)

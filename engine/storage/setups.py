"""The saved set-ups of the Tokens tab."""

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from peewee import SqliteDatabase

from engine.files.thumbnails import thumbnail_pixels
from engine.progress import Progress, no_progress
from engine.storage.labels import MAX_SUMMARY_LENGTH, SetupEntry
from engine.storage.rows import lineage, new_row, select_rows
from engine.storage.store import RowFormat, Store
from engine.storage.tables import SETUPS, Row, SavedSetup
from engine.text.names import plain_line, search_key
from engine.text.notes import clean_note
from engine.text.phrases import cut_short


@dataclass(frozen=True)
class Setup:
    """The library does not look into the record or the picture."""

    # Of the deal. It comes back as JSON gives it, so with lists for tuples and text for keys.
    record: dict[str, Any]
    # One line for the list. A longer one is cut short.
    summary: str = ""
    notes: str = ""
    # Of the game. Each set-up has a copy of its own, so that damage to one costs no other.
    picture: bytes = field(default=b"", repr=False)
    # RGBA, THUMBNAIL_SIDE pixels square. It comes back empty if it has another size or is damaged.
    thumbnail: bytes = field(default=b"", repr=False, compare=False)
    # Of one that was loaded: the checksums of its revisions up to this one.
    lineage: Sequence[str] = field(default=(), compare=False)


def clean_notes(text: str) -> str:
    """As they are stored. Refuses notes that are too long, or that cannot be printed."""
    return clean_note(text, "A set-up’s note")


class SetupLibrary(Store[Setup, SetupEntry]):
    def __init__(self, folder: Path) -> None:
        super().__init__(RowFormat(SETUPS, SetupEntry, _to_row, _from_row), folder)

    def search_texts(self, progress: Progress = no_progress) -> dict[int, str]:
        def read(database: SqliteDatabase) -> list[Row]:
            return list(select_rows(database, SETUPS, SavedSetup.deleted.is_null(), columns=("notes",)))

        rows: list[Row] = self.read(read, [])
        return {row["id"]: search_key(f"{row['summary']} {_readable_notes(row)}") for row in rows}


def _to_row(setup: Setup, name: str) -> Row:
    columns = {
        "summary": cut_short(plain_line(setup.summary), MAX_SUMMARY_LENGTH),
        "thumbnail": zlib.compress(setup.thumbnail),
        "notes": zlib.compress(clean_notes(setup.notes).encode()),
        "record": zlib.compress(json.dumps(setup.record).encode()),
        "picture": bytes(setup.picture),
    }
    return new_row(SETUPS, name, columns)


def _from_row(row: Row) -> Setup:
    record, notes = json.loads(zlib.decompress(row["record"])), zlib.decompress(row["notes"]).decode()
    thumbnail = thumbnail_pixels(row["thumbnail"]) or b""
    return Setup(record, row["summary"], notes, row["picture"], thumbnail, lineage(row))


def _readable_notes(row: Row) -> str:
    with suppress(zlib.error, TypeError):  # A damaged set-up says so when it is opened.
        return zlib.decompress(row["notes"]).decode()
    return ""

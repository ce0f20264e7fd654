"""Listing, loading and changing what is saved in any one table, or reading it from a backup."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from peewee import SqliteDatabase, fn

from engine.errors import GroundplanError
from engine.files.thumbnails import thumbnail_pixels
from engine.progress import Progress, no_progress
from engine.storage.backups import copy_database
from engine.storage.database import StorageError, check_pages, connected
from engine.storage.labels import MAX_NAME_LENGTH, AnyEntry, timestamp
from engine.storage.library_file import LibraryFile, Work
from engine.storage.rows import all_labels, change_row, find_row, is_intact, next_revision, put_row, select_rows
from engine.storage.tables import Label, Row, Table
from engine.text.names import is_plain, plain_line, tidy

T = TypeVar("T")
Content = TypeVar("Content")
E = TypeVar("E", bound=AnyEntry)

DELETED_ROWS_STAY = timedelta(days=30)


class DamagedRowError(StorageError):
    """One row fails its checksum. The others are not affected."""


@dataclass(frozen=True)
class RowFormat(Generic[Content, E]):
    """What the rows of a table stand for."""

    table: Table
    # Its fields are columns of the table's label.
    entry_type: type[E]
    # From the content and a name.
    to_row: Callable[[Content, str], Row]
    # Only for a row that is intact.
    from_row: Callable[[Row], Content]


class Reader(ABC, Generic[Content, E]):
    """Holds no connection, so any thread may use it."""

    def __init__(self, row_format: RowFormat[Content, E]) -> None:
        self._format, self.table = row_format, row_format.table

    @abstractmethod
    def read(self, work: Work[T], if_blank: T) -> T: ...

    def entries(self) -> list[E]:
        """Newest first."""
        return self._entries(self.read(lambda database: all_labels(database, self.table), []))

    def thumbnails(self, ids: Collection[int]) -> dict[int, bytes | None]:
        def read(database: SqliteDatabase) -> dict[int, bytes | None]:
            rows = select_rows(database, self.table, self.table.model.id.in_(list(ids)), columns=("thumbnail",))
            return {row["id"]: thumbnail_pixels(row["thumbnail"]) for row in rows}

        return self.read(read, {})

    def load(self, row_id: int) -> tuple[Content, E]:
        row, noun = self.read(lambda database: self._listed_row(database, row_id), None), self.table.noun
        if row is None:
            raise GroundplanError(f"There is no saved {noun} with the ID {row_id}. Check the list of saved {noun}s.")
        return self._content(row), self._entries([self.table.label_of(row)])[0]

    def _entries(self, labels: list[Label]) -> list[E]:
        entry_type, place_of = self._format.entry_type, self.table.label.index
        pick, deleted = itemgetter(*map(place_of, entry_type._fields)), place_of("deleted")
        return [entry_type(*pick(label)) for label in reversed(labels) if label[deleted] is None]

    def _listed_row(self, database: SqliteDatabase, row_id: int) -> Row | None:
        row = find_row(database, self.table, row_id)
        return row if row and row["deleted"] is None else None

    def _content(self, row: Row) -> Content:
        if not is_intact(self.table, row):
            what = f"Saved {self.table.noun} {row['id']}"
            raise DamagedRowError(f"{what} is damaged. File ▸ Restore from backup can bring it back.")
        return self._format.from_row(row)


class Store(Reader[Content, E]):
    """One table of the library."""

    def __init__(self, row_format: RowFormat[Content, E], folder: Path) -> None:
        super().__init__(row_format)
        self.file = LibraryFile(folder)
        # Those that `save` has taken here. The last may belong to a save that did not finish.
        self.new_ids: list[int] = []

    @abstractmethod
    def search_texts(self, progress: Progress = no_progress) -> dict[int, str]:
        """By each listed ID, the words that find it besides its name, as a search key. For one worker at a time."""

    def read(self, work: Work[T], if_blank: T) -> T:
        return self.file.read(work, if_blank)

    def save(self, content: Content, name: str = "") -> int:
        row = self._format.to_row(content, plain_line(name)[:MAX_NAME_LENGTH])

        def insert(database: SqliteDatabase) -> int:
            row_id = self.file.add_row(database, self.table, row)
            self.new_ids.append(row_id)
            return row_id

        return self.file.write(insert)

    def update(self, row_id: int, revision: int, content: Content) -> int | None:
        """Replace a row's content, and return its new revision.

        None, with nothing changed, if the row is no longer listed or is no longer at this revision.
        """
        new = self._format.to_row(content, "")

        def replace(database: SqliteDatabase) -> int | None:
            old = self._listed_row(database, row_id)
            if old is None or old["revision"] != revision:
                return None
            self.file.revision_mark.raise_to(revision + 1)
            put_row(database, self.table, next_revision(self.table, old, new))
            return revision + 1

        return self.file.write(replace)

    def rename(self, row_id: int, name: str) -> None:
        name = tidy(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH or not is_plain(name):
            raise GroundplanError(f"A {self.table.noun} needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
        self.file.write(lambda database: change_row(database, self.table, row_id, name=name))

    def set_deleted(self, ids: Collection[int], deleted: bool) -> None:
        """What is deleted is only hidden, for a month. Its row then stays as a record that it was not lost."""
        table, expired = self.table, (datetime.now(UTC) - DELETED_ROWS_STAY).isoformat()
        has_content = fn.length(*table.fields(table.content[:1])) > 0

        def update(database: SqliteDatabase) -> None:
            for row_id in ids:
                change_row(database, table, row_id, deleted=timestamp() if deleted else None)
            # Read first, for their seals: a damaged “deleted” column must not cost a row its content.
            for row in list(select_rows(database, table, table.model.deleted < expired, has_content, columns=())):
                change_row(database, table, row["id"], thumbnail=b"", **dict.fromkeys(table.content, b""))

        self.file.write(update)

    @contextmanager
    def in_backup(self, backup: Path, progress: Progress = no_progress) -> Iterator["BackupReader[Content, E]"]:
        with TemporaryDirectory() as scratch:
            yield BackupReader(self._format, self.file, backup, Path(scratch), progress)


class BackupReader(Reader[Content, E]):
    """One table of a backup, which needs nothing of the library's own file."""

    def __init__(
        self, row_format: RowFormat[Content, E], file: LibraryFile, backup: Path, scratch: Path, progress: Progress
    ) -> None:
        super().__init__(row_format)
        # An older or a damaged backup is upgraded or rescued once, and not for each row.
        self._copy = scratch / backup.name

        def copy(database: SqliteDatabase) -> None:
            all_labels(database, self.table)
            check_pages(database)
            copy_database(database, self._copy, progress)

        _, self.is_damaged = file.read_backup(backup, copy, progress)

    def read(self, work: Work[T], if_blank: T) -> T:
        with connected(self._copy) as database:
            return work(database)

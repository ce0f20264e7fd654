"""The saved maps, kept in step with their file. Every write goes through here, so the list and backups follow it."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from app.services.folder_watch import FolderWatch
from app.services.jobs import do_nothing
from app.services.services import Services
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.storage.labels import Entry

if TYPE_CHECKING:
    from engine.storage.library import MapLibrary

T = TypeVar("T")

_QUEUE = "library"
# A queue of its own, so that no save waits for a search.
_SEARCH = "library search"


class Library(QObject):
    changed = Signal()
    rescued = Signal(str)

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self.entries: dict[int, Entry] = {}
        self.is_loaded = False
        self.problem = ""
        # Each can be taken back, the last first.
        self.deletions: list[Sequence[Entry]] = []
        self._told_report: str | None = None

    @cached_property
    def store(self) -> "MapLibrary":
        from engine.storage.library import MapLibrary

        return MapLibrary(self._services.folders.data)

    def open(self) -> None:
        """Apart from making it, since the database is slow to load and the first picture should not wait for it."""
        # Every write touches the folder, through SQLite's journal.
        FolderWatch(self._services.folders.data, self).touched.connect(self._catch_up)
        self.refresh()
        self._back_up()
        self._services.at_close.append(self._back_up_at_close)

    def refresh(self) -> None:
        def read(_: Progress) -> tuple[list[Entry], str | None]:
            return self.store.entries(), self.store.file.rescue_report()

        self._services.jobs.start("", read, lambda found: self._show(*found), self._fail, lane="list", queue=_QUEUE)

    def write(self, title: str, work: Callable[[Progress], T], then: Callable[[T], object] = do_nothing) -> None:
        """`entries` has the change by the time that `then` runs."""

        def write_and_list(progress: Progress) -> tuple[T, list[Entry] | GroundplanError]:
            result = work(progress)
            try:
                return result, self.store.entries()
            except GroundplanError as error:  # The write itself has succeeded.
                return result, error

        def done(outcome: tuple[T, list[Entry] | GroundplanError]) -> None:
            result, entries = outcome
            if isinstance(entries, GroundplanError):
                self._fail(entries)
            else:
                self._show(entries, self._told_report)
            self._back_up()
            then(result)

        self._services.jobs.start(title, write_and_list, done, queue=_QUEUE)

    def rename(self, map_id: int, name: str) -> None:
        self.write("Renaming", lambda _: self.store.rename(map_id, name))

    def delete(self, entries: Sequence[Entry]) -> None:
        def done(_: None) -> None:
            self.deletions.append(entries)
            self.changed.emit()

        self.write("Deleting", lambda _: self.store.set_deleted([entry.id for entry in entries], True), done)

    def undelete(self) -> None:
        if not self.deletions:
            return
        entries = self.deletions[-1]

        def done(_: None) -> None:
            self.deletions = [earlier for earlier in self.deletions if earlier is not entries]
            self.changed.emit()

        self.write("Undoing", lambda _: self.store.set_deleted([entry.id for entry in entries], False), done)

    def restore(self, backup: Path, then: Callable[[Counter[str]], object]) -> None:
        from engine.storage.restore import restore_backup

        self.write("Restoring", lambda progress: restore_backup(self.store.file, backup, progress), then)

    def fetch_thumbnails(self, ids: Collection[int], then: Callable[[dict[int, bytes | None]], object]) -> None:
        self._services.jobs.start("", lambda _: self.store.thumbnails(ids), then, self._fail, queue=_QUEUE)

    def fetch_writing(self, then: Callable[[dict[int, str]], object]) -> None:
        """What is written on each map, by its ID."""
        # A library that cannot be read is already reported by its list.
        self._services.jobs.start("", self.store.search_texts, then, lambda _: then({}), lane=_SEARCH, queue=_SEARCH)

    def _catch_up(self) -> None:
        if not self.problem:  # A failed rescue touches the folder too, and must not set itself off again.
            self.refresh()

    def _show(self, entries: list[Entry], rescue_report: str | None) -> None:
        if self.problem or not self.is_loaded or entries != list(self.entries.values()):
            self.entries, self.is_loaded, self.problem = {entry.id: entry for entry in entries}, True, ""
            self.changed.emit()
        if rescue_report and rescue_report != self._told_report:
            self.rescued.emit(rescue_report)
        self._told_report = rescue_report

    def _fail(self, error: GroundplanError) -> None:
        self.problem = str(error)
        self.changed.emit()

    def _back_up(self) -> None:
        def skip(error: GroundplanError) -> None:
            self._services.say(f"No backup was made. {error}")

        self._services.jobs.start("", lambda progress: self.store.file.back_up_if_due(progress), on_error=skip)

    def _back_up_at_close(self) -> None:
        try:
            self.store.file.back_up_if_due(is_closing=True)
        except GroundplanError as error:  # No window is left to tell. The next one tries again, and says why.
            logging.getLogger(__name__).warning("No backup was made at close: %s", error)

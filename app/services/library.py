"""The saved maps or the saved set-ups, kept in step with their file.

Every write goes through here, so the list and backups follow it.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from app.services.database import LIBRARY_QUEUE
from app.services.jobs import OnError, OnResult, Task, do_nothing
from app.services.services import Services
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.storage.labels import AnyEntry, MapEntry, SetupEntry

if TYPE_CHECKING:
    from engine.storage.library import MapLibrary
    from engine.storage.setups import SetupLibrary
    from engine.storage.store import Store

T = TypeVar("T")
S = TypeVar("S", bound="Store[Any, Any]")
E = TypeVar("E", bound=AnyEntry)

_FIRST_PAINT_MS = 50
# A queue of its own, so that no save waits for a search.
_SEARCH = "library search"


class Library(QObject, Generic[S, E]):
    changed = Signal()

    def __init__(self, services: Services, noun: str, load_store: Callable[[Path], S], parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._database, self._load_store = services, services.database, load_store
        self.noun = noun
        self.entries: dict[int, E] = {}
        self.is_loaded = False
        self.problem = ""
        # The entries of each deletion, for Undo.
        self.deletions: list[Sequence[E]] = []
        self._is_open = False

    @cached_property
    def store(self) -> S:
        return self._load_store(self._services.folders.data)

    def open(self) -> None:
        """Not part of the constructor: the database is slow to load, and the first paint should not wait for it."""
        if not self._is_open:
            self._is_open = True
            self._database.changed.connect(self._refresh_unless_failed)
            self._database.restored.connect(self.refresh)
            self.refresh()
            self._database.open()

    def open_after(self, lane: str) -> None:
        """Open once the jobs of this lane have made the tab's first result, and that has been painted."""

        def open_if_idle() -> None:
            if not jobs.is_busy(lane):
                jobs.changed.disconnect(open_if_idle)
                QTimer.singleShot(_FIRST_PAINT_MS, self, self.open)

        jobs = self._services.jobs
        if self._database.is_open:  # The database has loaded already.
            self.open()
        else:
            jobs.changed.connect(open_if_idle)
            open_if_idle()

    def refresh(self) -> None:
        def read(_: Progress) -> tuple[list[E], str | None]:
            return self.store.entries(), self.store.file.rescue_report()

        def show(found: tuple[list[E], str | None]) -> None:
            entries, rescue_report = found
            self._show(entries)
            self._database.report_rescue(rescue_report)

        self._services.jobs.start("", read, show, self._fail, lane=f"{self.noun} list", queue=LIBRARY_QUEUE)

    def write(self, title: str, work: Task[T], then: OnResult[T] = do_nothing, on_error: OnError | None = None) -> None:
        """`entries` has the change by the time that `then` runs."""

        def write_and_list(progress: Progress) -> tuple[T, list[E] | GroundplanError]:
            result = work(progress)
            try:
                return result, self.store.entries()
            except GroundplanError as error:  # The write itself has succeeded.
                return result, error

        def done(outcome: tuple[T, list[E] | GroundplanError]) -> None:
            result, entries = outcome
            if isinstance(entries, GroundplanError):
                self._fail(entries)
            else:
                self._show(entries)
            self._database.back_up()
            then(result)

        self.open()
        self._services.jobs.start(title, write_and_list, done, on_error, queue=LIBRARY_QUEUE)

    def rename(self, row_id: int, name: str) -> None:
        self.write("Renaming", lambda _: self.store.rename(row_id, name))

    def save_typed_name(self, row_id: int, name: str) -> None:
        """Called at each key press, so it makes no backup and reports no failure. The final `rename` does both."""
        jobs = self._services.jobs
        jobs.start("", lambda _: self.store.rename(row_id, name), on_error=do_nothing, queue=LIBRARY_QUEUE)

    def delete(self, entries: Sequence[E]) -> None:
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

    def fetch_thumbnails(self, ids: Collection[int], then: Callable[[dict[int, bytes | None]], object]) -> None:
        self._services.jobs.start("", lambda _: self.store.thumbnails(ids), then, self._fail, queue=LIBRARY_QUEUE)

    def fetch_search_texts(self, then: Callable[[dict[int, str]], object]) -> None:
        def read(progress: Progress) -> dict[int, str]:
            return self.store.search_texts(progress)

        # A library that cannot be read is already reported by its list.
        self._services.jobs.start("", read, then, lambda _: then({}), lane=f"{self.noun} search", queue=_SEARCH)

    def _refresh_unless_failed(self) -> None:
        if not self.problem:  # A failed rescue changes the folder too, so refreshing would loop.
            self.refresh()

    def _show(self, entries: list[E]) -> None:
        if self.problem or not self.is_loaded or entries != list(self.entries.values()):
            self.entries, self.is_loaded, self.problem = {entry.id: entry for entry in entries}, True, ""
            # A restore, or another window, may have brought deleted entries back.
            self.deletions = [gone for gone in self.deletions if any(each.id not in self.entries for each in gone)]
            self.changed.emit()

    def _fail(self, error: GroundplanError) -> None:
        self.problem = str(error)
        self.changed.emit()


LibraryOfMaps = Library["MapLibrary", MapEntry]
LibraryOfSetups = Library["SetupLibrary", SetupEntry]


def library_of_maps(services: Services, parent: QObject) -> LibraryOfMaps:
    def load_store(folder: Path) -> "MapLibrary":
        from engine.storage.library import MapLibrary

        return MapLibrary(folder)

    return Library(services, "map", load_store, parent)


def library_of_setups(services: Services, parent: QObject) -> LibraryOfSetups:
    def load_store(folder: Path) -> "SetupLibrary":
        from engine.storage.setups import SetupLibrary

        return SetupLibrary(folder)

    return Library(services, "set-up", load_store, parent)

"""The saved maps beside the picture: search, open, rename, delete and export."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QDir, QFileSystemWatcher, QItemSelectionModel, QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QTableView, QWidget

from app.widgets.controls import column, described, label, menu_button, row
from app.widgets.dialogs import tell
from app.widgets.fields import Banner
from app.widgets.tab import Context
from app.zones.library.backups import offer_rescue, show_backups
from app.zones.library.map_files import export_saved_maps
from app.zones.library.map_list import SavedMapDelegate, SavedMapsModel
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.storage.library import Entry, MapLibrary
from engine.text.phrases import counted, quoted

T = TypeVar("T")

_CATCH_UP_MS = 300


class LibraryPanel(QWidget):
    open_asked = Signal(object)
    entries_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.store = MapLibrary(context.folders.data)
        self.entries: dict[int, Entry] = {}
        self._deleted: list[list[Entry]] = []
        self._current_id: int | None = None
        # While this holds, the window's Undo takes back the deletion.
        self.has_just_deleted = False
        self._told_report: str | None = None
        self.search = described(QLineEdit(clearButtonEnabled=True), "Search", "Find saved maps by name, ID or seed")
        self.search.setPlaceholderText("Search")
        self.search.textChanged.connect(self._filter)
        self.model = SavedMapsModel(self)
        self.list = self._make_list()
        self.model.thumbnails_wanted.connect(self._fetch_thumbnails)
        self.model.repaint_wanted.connect(self.list.viewport().update)
        self.model.rename_asked.connect(self._rename)
        self.hint, self.problem, self.undo = label(role="soft", wrap=True), Banner("error"), Banner("info")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setContentsMargins(8, 24, 8, 0)
        self.menu = self._make_menu()
        top = row(
            self.search, menu_button("Saved map actions", "Rename, export or delete saved maps", self.menu), spacing=2
        )
        self.setLayout(column(top, self.problem, self.hint, self.list, self.undo, margin=8, grow=self.list))

        # Other windows and commands save too. Every write touches the folder, through SQLite's journal.
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._catch_up.timeout.connect(self.refresh)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._folder_changed)
        self.refresh()
        self._back_up()

    def refresh(self) -> None:
        def read(_: Progress) -> tuple[list[Entry], str | None]:
            return self.store.entries(), self.store.file.rescue_report()

        self._watch()
        self._context.jobs.start("", read, lambda found: self._show(*found), self._fail, lane="list", queue="files")

    def change(self, title: str, work: Callable[[Progress], T], then: Callable[[T], object] = lambda _: None) -> None:
        """Every write goes through here, so that the list and the backups follow it."""

        def done(result: T) -> None:
            self.refresh()
            self._back_up()
            then(result)

        self._context.jobs.start(title, work, done, queue="files")

    def mark_current(self, map_id: int | None) -> None:
        self._current_id = map_id
        place = next((place for place, entry in enumerate(self.model.entries) if entry.id == map_id), None)
        if place is None:
            self.list.clearSelection()
        elif not self.list.selectionModel().isRowSelected(place):
            self.list.selectionModel().setCurrentIndex(
                self.model.index(place, 0), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )

    def offer_backups(self) -> None:
        show_backups(self, self._context.jobs, self.store, self._restore)

    def export_all(self) -> None:
        export_saved_maps(self, self._context, self.store, list(self.entries.values()))

    def _make_list(self) -> QTableView:
        """A table of one column: Qt's list view asks for every row at each change, which is slow in Python."""
        made = described(QTableView(showGrid=False), "Saved maps", "Click a map to show it")
        made.setTabKeyNavigation(False)
        made.setModel(self.model)
        made.setItemDelegate(SavedMapDelegate(self.model))
        made.horizontalHeader().hide()
        made.horizontalHeader().setStretchLastSection(True)
        made.verticalHeader().hide()
        made.verticalHeader().setDefaultSectionSize(SavedMapDelegate.row_height(self.fontMetrics().height()))
        made.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        made.setEditTriggers(QTableView.EditTrigger.DoubleClicked)
        made.setStyleSheet("QTableView { selection-background-color: transparent; }")
        made.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        made.customContextMenuRequested.connect(self._pop_up_menu)
        made.clicked.connect(self._open)
        return made

    def _make_menu(self) -> QMenu:
        menu = QMenu(self)
        self._for_selection: list[QAction] = []
        for text, keys, run in (
            ("Show", ["Return", "Enter", "Space"], lambda: self._open(self.list.currentIndex())),
            ("Rename", ["F2"], lambda: self.list.edit(self.list.currentIndex())),
            ("Export as map file…", [], lambda: export_saved_maps(self, self._context, self.store, self._selected())),
            ("Delete", ["Del"], self._delete),
        ):
            action = menu.addAction(text, run)
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.list.addAction(action)
            self._for_selection.append(action)
        menu.addSeparator()
        menu.addActions([self._context.actions["export_all"], self._context.actions["restore"]])
        self.list.selectionModel().selectionChanged.connect(self._enable_actions)
        return menu

    def _pop_up_menu(self, point: QPoint) -> None:
        self.menu.popup(self.list.viewport().mapToGlobal(point))

    def _enable_actions(self) -> None:
        for action in self._for_selection:
            action.setEnabled(self.list.selectionModel().hasSelection())

    def _selected(self) -> list[Entry]:
        return [self.model.entries[index.row()] for index in self.list.selectionModel().selectedIndexes()]

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and len(self._selected()) <= 1:
            self.open_asked.emit(self.model.entries[index.row()].id)

    def _watch(self) -> None:
        """The folder, or the nearest one above it while it does not exist."""
        folder = self.store.file.folder
        nearest = str(next((path for path in (folder, *folder.parents) if QDir(path).exists()), folder))
        if nearest not in self._watcher.directories():
            self._watcher.addPath(nearest)

    def _folder_changed(self) -> None:
        # A failed rescue touches the folder too, and must not set itself off again.
        if not self._catch_up.isActive() and self.problem.isHidden():
            self._catch_up.start()

    def _show(self, entries: list[Entry], rescue_report: str | None) -> None:
        self.problem.say("")
        if entries != list(self.entries.values()) or not entries:
            self.entries = {entry.id: entry for entry in entries}
            self._filter()
            self.entries_changed.emit()
        if rescue_report and rescue_report != self._told_report:
            offer_rescue(self, self._context.jobs, self.store, rescue_report, self._restore)
        self._told_report = rescue_report

    def _fail(self, error: GroundplanError) -> None:
        self.problem.say(str(error), "Retry", self.refresh)

    def _filter(self) -> None:
        entries = list(self.entries.values())
        for word in self.search.text().casefold().split():
            entries = [
                entry
                for entry in entries
                if word in entry.name.casefold() or word in (str(entry.id), entry.seed.casefold())
            ]
        self.model.show_entries(entries)
        self.hint.setText("No saved map matches." if self.entries else "Maps that you save appear here.")
        self.hint.setVisible(not entries)
        self.mark_current(self._current_id)
        self._enable_actions()

    def _fetch_thumbnails(self, ids: set[int]) -> None:
        self._context.jobs.start(
            "", lambda _: self.store.thumbnails(ids), self.model.add_thumbnails, self._fail, queue="files"
        )

    def _back_up(self) -> None:
        def skip(error: GroundplanError) -> None:
            self._context.say(f"No backup was made. {error}")

        self._context.jobs.start("", self.store.file.back_up_if_due, on_error=skip)

    def _rename(self, map_id: int, name: str) -> None:
        self.change("Renaming", lambda _: self.store.rename(map_id, name))

    def _delete(self) -> None:
        entries = self._selected()

        def done(_: None) -> None:
            self._deleted.append(entries)
            self.has_just_deleted = True
            self._offer_undo()

        self.change("Deleting", lambda _: self.store.set_deleted([entry.id for entry in entries], True), done)

    def _offer_undo(self) -> None:
        entries = self._deleted[-1] if self._deleted else []
        what = quoted(entries[0].name) if len(entries) == 1 else counted(len(entries), "map")
        self.undo.say(f"Deleted {what}." if entries else "", "Undo", lambda: self._undelete(entries))

    def _undelete(self, entries: list[Entry]) -> None:
        def done(_: None) -> None:
            self.has_just_deleted = False
            self._deleted = [earlier for earlier in self._deleted if earlier is not entries]
            self._offer_undo()

        self.change("Undoing", lambda _: self.store.set_deleted([entry.id for entry in entries], False), done)

    def _restore(self, backup: Path) -> None:
        def done(added: int) -> None:
            outcome = f"Brought back {counted(added, 'map')}." if added else "Every map of that backup is already here."
            tell(self, "Restored", outcome)

        self.change("Restoring", lambda progress: self.store.restore(backup, progress), done)

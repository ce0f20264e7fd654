"""The saved maps beside the picture: search, open, rename, delete and export."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from app.widgets.controls import column, described, label, menu_button, row
from app.widgets.dialogs import tell
from app.widgets.fields import Banner
from app.widgets.tab import Context
from app.zones.document.map_document import MapDocument
from app.zones.library.map_list import MapList
from engine.storage.labels import Entry
from engine.text.names import search_key
from engine.text.phrases import counted, quoted


class LibraryPanel(QWidget):
    def __init__(self, context: Context, document: MapDocument) -> None:
        super().__init__()
        self._context, self._document, self._library = context, document, document.library
        # What is written on each map. It is fetched when a search first needs it, and after the library changes.
        self._writing: dict[int, str] = {}
        self._is_writing_stale, self._is_fetching = True, False
        tip = "Find saved maps by name, ID or seed, or by their titles, zone names, notes and markers"
        self.search = described(QLineEdit(clearButtonEnabled=True), "Search", tip)
        self.search.setPlaceholderText("Search")
        self.list = MapList("Saved maps")
        self.list.setEditTriggers(MapList.EditTrigger.DoubleClicked)
        self.list.add_command("Rename", ["F2"], lambda: self.list.edit(self.list.currentIndex()))
        self.list.add_command("Export as map file…", [], lambda: self._export(self.list.selected()))
        self.list.add_command("Delete", ["Del"], lambda: self._library.delete(self.list.selected()))
        self.list.menu.addSeparator()
        self.list.menu.addActions([context.actions["export_all"], context.actions["restore"]])
        self.hint, self.problem, self.undo = label(role="soft", wrap=True), Banner("error"), Banner("info")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setContentsMargins(8, 24, 8, 0)
        more = menu_button("Saved map actions", "Rename, export or delete saved maps", self.list.menu)
        top = row(self.search, more, spacing=2)
        self.setLayout(column(top, self.problem, self.hint, self.list, self.undo, margin=8, grow=self.list))

        self.search.textChanged.connect(self._filter)
        self.list.open_asked.connect(document.open_saved)
        self.list.maps.thumbnails_wanted.connect(self._fetch_thumbnails)
        self.list.maps.rename_asked.connect(self._library.rename)
        self._library.changed.connect(self._follow_library)
        self._library.rescued.connect(self._offer_rescue)
        document.saved.connect(self.search.clear)
        document.changed.connect(self._mark_current)

    def offer_backups(self) -> None:
        from app.zones.library.backups import show_backups

        show_backups(self, self._context, self._library.store.file, self._restore)

    def export_all(self) -> None:
        self._export(list(self._library.entries.values()))

    def _export(self, entries: list[Entry]) -> None:
        from app.zones.library.map_files import export_saved_maps

        export_saved_maps(self, self._context, self._library.store, entries)

    def _mark_current(self) -> None:
        self.list.mark_current(self._document.saved_id)

    def _follow_library(self) -> None:
        library = self._library
        self.problem.say(library.problem, "Retry", library.refresh)
        deleted = library.deletions[-1] if library.deletions else []
        what = quoted(deleted[0].name) if len(deleted) == 1 else counted(len(deleted), "map")
        self.undo.say(f"Deleted {what}." if deleted else "", "Undo", library.undelete)
        self._is_writing_stale = True
        self._filter()

    def _filter(self) -> None:
        entries = list(self._library.entries.values())
        words = search_key(self.search.text()).split()
        if words and self._is_writing_stale:
            self._is_writing_stale, self._is_fetching = False, True
            self._library.fetch_writing(self._take_writing)
        for word in words:
            entries = [entry for entry in entries if self._matches(entry, word)]
        self.list.show_entries(entries)
        none_found = "Searching…" if self._is_fetching else "No saved map matches."
        self.hint.setText(none_found if self._library.entries else "Maps that you save appear here.")
        self.hint.setVisible(self._library.is_loaded and not entries)

    def _matches(self, entry: Entry, word: str) -> bool:
        return (
            word in self._writing.get(entry.id, "")
            or word in entry.name.casefold().replace("’", "'")
            or word in (str(entry.id), entry.seed.casefold().replace("’", "'"))
        )

    def _take_writing(self, writing: dict[int, str]) -> None:
        self._writing, self._is_fetching = writing, False
        self._filter()

    def _fetch_thumbnails(self, entries: set[Entry]) -> None:
        def show(pixels: dict[int, bytes | None]) -> None:
            self.list.maps.add_thumbnails({entry: pixels.get(entry.id) for entry in entries})

        self._library.fetch_thumbnails([entry.id for entry in entries], show)

    def _offer_rescue(self, report: str) -> None:
        from app.zones.library.backups import offer_rescue

        offer_rescue(self, self._context, self._library.store.file, report, self._restore)

    def _restore(self, backup: Path) -> None:
        from engine.storage.backups import in_words

        def done(added: Counter[str]) -> None:
            outcome = f"Brought back {in_words(added)}." if added else "That backup has nothing to add."
            tell(self, "Restored", outcome)

        self._library.restore(backup, done)

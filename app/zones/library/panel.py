"""The saved maps beside the picture."""

from app.widgets.library.saved_panel import SavedPanel
from app.widgets.tab import Context
from app.zones.document.map_document import MapDocument
from app.zones.library.captions import map_caption
from engine.storage.labels import MapEntry
from engine.text.names import search_key


class LibraryPanel(SavedPanel[MapEntry]):
    def __init__(self, context: Context, document: MapDocument) -> None:
        tip = "Find saved maps by name, ID or seed, or by their titles, zone names, notes and markers"
        super().__init__(document.library, map_caption, tip, [("Export as map file…", self._export)])
        self._context, self._document = context, document
        self.list.menu.addActions([context.actions["export_all"], context.actions["restore"]])
        self.list.open_asked.connect(document.open_saved)
        document.saved.connect(self.search.clear)
        document.changed.connect(self._mark_current)

    def matches(self, entry: MapEntry, word: str) -> bool:
        return super().matches(entry, word) or word == search_key(entry.seed)

    def export_all(self) -> None:
        self._export(list(self._document.library.entries.values()))

    def _export(self, entries: list[MapEntry]) -> None:
        from app.widgets.library.map_files import export_saved_maps

        export_saved_maps(self, self._context, self._document.library.store, entries)

    def _mark_current(self) -> None:
        self.list.mark_current(self._document.saved_id)

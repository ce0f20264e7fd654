"""The lists of saved maps and of drafts, beside the map."""

from PySide6.QtWidgets import QWidget

from app.widgets.controls import button, column, label, row
from app.widgets.dialogs import tell
from app.widgets.keys import DELETE_KEYS
from app.widgets.library.entry_list import Caption, EntryList
from app.widgets.library.saved_panel import SavedPanel
from app.widgets.tab import Context
from app.zones.document.map_document import MapDocument
from engine.seeds import brief_seed
from engine.storage.drafts import DraftEntry
from engine.storage.labels import MapEntry, size_in_words
from engine.text.names import search_key
from engine.text.phrases import counted


def map_caption(entry: MapEntry) -> Caption:
    return Caption(entry.name or _seed(entry), f"ID {entry.id}  ·  {_size(entry)}", _seed(entry))


def draft_caption(entry: DraftEntry) -> Caption:
    own_title = entry.name or entry.title or _seed(entry)
    title = f"Changes to {entry.name or f'map {entry.saved_id}'}" if entry.saved_id else own_title
    return Caption(title, _size(entry), _seed(entry))


def _seed(entry: MapEntry | DraftEntry) -> str:
    return f"Seed {brief_seed(entry.seed)}"


def _size(entry: MapEntry | DraftEntry) -> str:
    return size_in_words(entry.width, entry.height, entry.kind)


class DraftsPanel(QWidget):
    def __init__(self, document: MapDocument) -> None:
        super().__init__()
        self._document = document
        self.list = EntryList("Drafts", "map", draft_caption)
        self.list.add_command("Discard…", DELETE_KEYS, self._ask_to_discard)
        self.discard_button = button("Discard…", "Throw the selected drafts away", self._ask_to_discard)
        words = "Unsaved maps with edits, locks or writing wait here until you save or discard them."
        hint = label(words, "soft", wrap=True)
        self.setLayout(column(self.list, hint, row(self.discard_button), margin=8, grow=self.list))
        self.list.open_asked.connect(document.open_draft)
        self.list.rows.thumbnails_wanted.connect(self._show_thumbnails)
        self.list.selectionModel().selectionChanged.connect(self._enable_button)
        document.autosave.changed.connect(self._follow_drafts)
        document.changed.connect(self._mark_current)
        self._follow_drafts()
        self._mark_current()

    def _follow_drafts(self) -> None:
        self.list.show_entries(self._document.autosave.entries)
        self._enable_button()

    def _mark_current(self) -> None:
        self.list.mark_current(self._document.result and self._document.result.digest)

    def _enable_button(self) -> None:
        self.discard_button.setEnabled(bool(self.list.selected()))

    def _show_thumbnails(self, entries: set[DraftEntry]) -> None:
        self.list.rows.add_thumbnails({entry: entry.thumbnail for entry in entries})

    def _ask_to_discard(self) -> None:
        digests = [entry.id for entry in self.list.selected()]
        what = "this draft" if len(digests) == 1 else counted(len(digests), "draft")
        discard = ("Discard", lambda: self._document.discard_drafts(digests))
        tell(self, f"Discard {what}?", "A discarded draft cannot be brought back.", [discard], is_final=True)


class LibraryPanel(SavedPanel[MapEntry]):
    def __init__(self, context: Context, document: MapDocument) -> None:
        tip = "Find saved maps by name, ID or seed, or by their titles, zone names, notes and markers"
        super().__init__(document.library, map_caption, tip, [("Export as map file…", self._export)])
        self._context, self._document = context, document
        self.list.menu.addActions([context.actions["export_all"], context.actions["restore"]])
        self.list.open_asked.connect(document.open_saved)
        document.saved.connect(self.search.clear)
        document.changed.connect(self._mark_current)
        # The menu's button stays in its corner while there is nothing to search.
        policy = self.search.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.search.setSizePolicy(policy)
        document.library.changed.connect(self._offer_search)
        self._offer_search()

    def _offer_search(self) -> None:
        self.search.setVisible(bool(self._document.library.entries))

    def matches(self, entry: MapEntry, word: str) -> bool:
        return super().matches(entry, word) or word == search_key(entry.seed)

    def export_all(self) -> None:
        self._export(list(self._document.library.entries.values()))

    def _export(self, entries: list[MapEntry]) -> None:
        from app.widgets.library.map_files import export_saved_maps

        export_saved_maps(self, self._context, self._document.library.store, entries)

    def _mark_current(self) -> None:
        self.list.mark_current(self._document.saved_id)

"""The drafts: maps that were worked on by hand and not saved."""

from PySide6.QtWidgets import QWidget

from app.widgets.controls import button, column, label, row
from app.widgets.dialogs import tell
from app.widgets.keys import DELETE_KEYS
from app.widgets.library.entry_list import EntryList
from app.zones.document.map_document import MapDocument
from app.zones.library.captions import draft_caption
from engine.storage.drafts import DraftEntry
from engine.text.phrases import counted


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

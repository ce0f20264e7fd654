"""The saved set-ups beside the board."""

from app.tokens.document.deal_document import DealDocument
from app.widgets.library.entry_list import Caption
from app.widgets.library.saved_panel import SavedPanel
from app.widgets.tab import Context
from engine.storage.labels import SetupEntry


class SetupsPanel(SavedPanel[SetupEntry]):
    def __init__(self, context: Context, document: DealDocument) -> None:
        tip = "Find saved set-ups by name, game, profile or notes"
        super().__init__(document.library, lambda entry: Caption(entry.name, entry.summary), tip)
        self._document = document
        self.list.menu.addAction(context.actions["restore"])
        self.list.open_asked.connect(document.open_saved)
        document.changed.connect(self._mark_current)
        self._mark_current()

    def _mark_current(self) -> None:
        entry = self._document.saved_entry
        self.list.mark_current(entry and entry.id)

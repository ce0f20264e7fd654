"""One for each window, whichever tab asks first: it answers a rescue, and Restore from backup."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from app.widgets.dialogs import tell
from app.widgets.tab import Context


class BackupOffers(QObject):
    """The dialogs need the database, so they load only when one is shown."""

    def __init__(self, tab: QWidget, context: Context) -> None:
        super().__init__(shared := context.services.database)
        self._tab, self._context, self._shared = tab, context, shared
        shared.rescued.connect(self._offer_rescue)

    @staticmethod
    def of(tab: QWidget, context: Context) -> "BackupOffers":
        """A tab must ask for this before it opens its library, or a rescue could go untold."""
        return context.services.database.findChild(BackupOffers) or BackupOffers(tab, context)

    def show(self) -> None:
        from app.widgets.library.backups import show_backups

        show_backups(self._tab, self._context, self._shared.file, self._restore)

    def _offer_rescue(self, report: str) -> None:
        from app.widgets.library.backups import offer_rescue

        offer_rescue(self._tab, self._context, self._shared.file, report, self._restore)

    def _restore(self, backup: Path) -> None:
        from engine.storage.backups import in_words

        def done(added: Counter[str]) -> None:
            outcome = f"Brought back {in_words(added)}." if added else "That backup has nothing to add."
            tell(self._tab, "Restored", outcome)

        self._shared.restore(backup, done)

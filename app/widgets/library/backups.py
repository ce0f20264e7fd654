"""The dialogs that offer a backup: File ▸ Restore from backup, and the one after a damaged library was rescued.

The database is slow to import, so each method imports what it needs of it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QListWidget, QWidget

from app.widgets.controls import STRETCH, described, label, row
from app.widgets.dialogs import Choice, Dialog, tell
from app.widgets.tab import Context

if TYPE_CHECKING:
    from engine.storage.restore import Offers

_PROMISE = (
    "Restoring adds the maps and set-ups that are missing, deleted or damaged. "
    "It removes none, and overwrites no newer work."
)


class BackupDialogs(QObject):
    def __init__(self, tab: QWidget, context: Context) -> None:
        super().__init__(database := context.services.database)
        self._tab, self._context, self._database = tab, context, database
        database.rescued.connect(self._offer_rescue)

    @staticmethod
    def of(tab: QWidget, context: Context) -> "BackupDialogs":
        """The window's only instance. A tab must ask for it before its library opens, or a rescue could go untold."""
        return context.services.database.findChild(BackupDialogs) or BackupDialogs(tab, context)

    def show(self) -> None:
        from engine.storage.restore import read_offers

        self._context.services.jobs.start("Reading the backups", partial(read_offers, self._database.file), self._list)

    def _list(self, found: "Offers") -> None:
        from app.widgets.library.map_files import export_backup

        offers = found.offers
        if not offers:
            words = found.obstacle or "Groundplan makes one by itself after you save a map or a set-up."
            tell(self._tab, "No backup that this version can read" if found.obstacle else "No backups yet", words)
            return
        dialog = Dialog(self._tab, "Restore from backup")
        choices = described(QListWidget(), "Backups", "The automatic backups, newest first")
        choices.setSpacing(3)
        choices.addItems(found.captions())
        choices.setCurrentRow(offers.index(max(offers, key=lambda offer: (offer.lost.total(), bool(offer.missing)))))

        def chosen() -> Path:
            return offers[choices.currentRow()].backup.path

        def export_chosen() -> None:
            export_backup(self._tab, self._context, self._database.file, chosen())

        export = dialog.choice_button("Export its maps…", export_chosen, is_default=bool(found.obstacle))
        go = dialog.choice_button("Restore", lambda: self._restore(chosen()), is_default=not found.obstacle)
        go.setEnabled(not found.obstacle)
        words = f"{found.obstacle} Until then, you can export a backup’s maps." if found.obstacle else _PROMISE
        buttons = row(export, STRETCH, go, dialog.stay_button("Cancel", dialog.reject))
        dialog.open_with(label(words, wrap=True), choices, buttons, grow=choices, width=540, height=400)
        choices.setFocus()

    def _offer_rescue(self, report: str) -> None:
        from engine.storage.backups import in_words
        from engine.storage.restore import read_offers

        def warn(words: str, choices: Sequence[Choice] = ()) -> None:
            title, dismiss = "Your saved work needs attention", "Not now" if choices else ""
            dialog = tell(self._tab, title, f"{report}\n\n{words}", choices, dismiss=dismiss)
            dialog.finished.connect(lambda: file.dismiss_report())

        def show(found: "Offers") -> None:
            if offer := found.for_lost_work():
                words = f"The backup of {offer.backup.when} brings back {in_words(offer.missing)}. {_PROMISE}"
                warn(words, [("Restore the backup", lambda: self._restore(offer.backup.path))])
            else:
                warn(found.obstacle or ("No backup has anything to add." if found.offers else "There is no backup."))

        file, jobs = self._database.file, self._context.services.jobs
        jobs.start("Reading the backups", partial(read_offers, file), show, lambda error: warn(str(error)))

    def _restore(self, backup: Path) -> None:
        from engine.storage.backups import in_words

        def done(added: Counter[str]) -> None:
            outcome = f"Brought back {in_words(added)}." if added else "That backup has nothing to add."
            tell(self._tab, "Restored", outcome)

        self._database.restore(backup, done)

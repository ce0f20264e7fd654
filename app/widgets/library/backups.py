"""Offers the backups: from the menu, and after a damaged library was rescued."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from app.widgets.controls import STRETCH, described, label, row
from app.widgets.dialogs import Choice, Dialog, tell
from app.widgets.library.map_files import export_backup
from app.widgets.tab import Context
from engine.storage.backups import in_words
from engine.storage.library_file import LibraryFile
from engine.storage.restore import Offers, read_offers

_PROMISE = (
    "Restoring adds the maps and set-ups that are missing, deleted or damaged. "
    "It removes none, and overwrites no newer work."
)

Restore = Callable[[Path], None]


def show_backups(parent: QWidget, context: Context, file: LibraryFile, restore: Restore) -> None:
    def show(found: Offers) -> None:
        offers = found.offers
        if not offers:
            words = found.obstacle or "Groundplan makes one by itself after you save a map or a set-up."
            tell(parent, "No backup that this version can read" if found.obstacle else "No backups yet", words)
            return
        dialog = Dialog(parent, "Restore from backup")
        choices = described(QListWidget(), "Backups", "The automatic backups, newest first")
        choices.setSpacing(3)
        choices.addItems(found.captions())
        choices.setCurrentRow(offers.index(max(offers, key=lambda offer: (offer.lost.total(), bool(offer.missing)))))

        def chosen() -> Path:
            return offers[choices.currentRow()].backup.path

        export = dialog.choice_button(
            "Export its maps…", lambda: export_backup(parent, context, file, chosen()), is_default=bool(found.obstacle)
        )
        go = dialog.choice_button("Restore", lambda: restore(chosen()), is_default=not found.obstacle)
        go.setEnabled(not found.obstacle)
        words = f"{found.obstacle} Until then, you can export a backup’s maps." if found.obstacle else _PROMISE
        buttons = row(export, STRETCH, go, dialog.stay_button("Cancel", dialog.reject))
        dialog.open_with(label(words, wrap=True), choices, buttons, grow=choices, width=540, height=400)
        choices.setFocus()

    context.services.jobs.start("Reading the backups", partial(read_offers, file), show)


def offer_rescue(parent: QWidget, context: Context, file: LibraryFile, report: str, restore: Restore) -> None:
    def attend(words: str, choices: Sequence[Choice] = ()) -> None:
        dismiss = "Not now" if choices else ""
        dialog = tell(parent, "Your saved work needs attention", f"{report}\n\n{words}", choices, dismiss=dismiss)
        dialog.finished.connect(lambda: file.dismiss_report())

    def show(found: Offers) -> None:
        if offer := found.for_lost_work():
            words = f"The backup of {offer.backup.when} brings back {in_words(offer.missing)}. {_PROMISE}"
            attend(words, [("Restore the backup", lambda: restore(offer.backup.path))])
        else:
            attend(found.obstacle or ("No backup has anything to add." if found.offers else "There is no backup."))

    jobs = context.services.jobs
    jobs.start("Reading the backups", partial(read_offers, file), show, lambda error: attend(str(error)))

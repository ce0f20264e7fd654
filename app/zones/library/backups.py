"""Offers the backups: from the menu, and after a damaged library was rescued."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from app.services.jobs import Jobs
from app.widgets.controls import STRETCH, described, label, row
from app.widgets.dialogs import Dialog, tell
from engine.storage.library import MapLibrary, Offer
from engine.text.phrases import counted

_PROMISE = (
    "Restoring adds the maps that are missing, deleted or damaged. It removes none, and overwrites no newer work."
)

Restore = Callable[[Path], None]


def _when(offer: Offer) -> str:
    made = offer.backup.made.astimezone()
    return f"{made.day} {made:%B %Y, %H:%M:%S}{', before an upgrade' * offer.backup.before_upgrade}"


def _caption(offer: Offer) -> str:
    gain = f"brings back {offer.missing:,}" if offer.missing else "all still here"
    return f"{_when(offer)}: {counted(offer.maps, 'map')}, {gain}"


def show_backups(parent: QWidget, jobs: Jobs, store: MapLibrary, restore: Restore) -> None:
    def show(offers: list[Offer]) -> None:
        if not offers:
            tell(parent, "No backups yet", "Groundplan makes one by itself after you save a map.")
            return
        dialog = Dialog(parent, "Restore from backup")
        choices = described(QListWidget(), "Backups", "The automatic backups, newest first")
        choices.setSpacing(3)
        choices.addItems(list(map(_caption, offers)))
        choices.setCurrentRow(offers.index(max(offers, key=lambda offer: (offer.lost, offer.missing > 0))))
        go = dialog.choice_button("Restore", lambda: restore(offers[choices.currentRow()].backup.path), is_default=True)
        buttons = row(STRETCH, go, dialog.stay_button("Cancel", dialog.reject))
        dialog.open_with(label(_PROMISE, wrap=True), choices, buttons, grow=choices, width=540, height=400)
        choices.setFocus()

    jobs.start("Reading the backups", store.backups, show)


def offer_rescue(parent: QWidget, jobs: Jobs, store: MapLibrary, report: str, restore: Restore) -> None:
    def show(offers: list[Offer]) -> None:
        title = "Your saved maps need attention"
        # The very latest backup may already be one of the rescued library.
        if offer := next((offer for offer in offers if offer.lost), None):
            text = f"{report}\n\nThe backup of {_when(offer)} brings back {counted(offer.missing, 'map')}. {_PROMISE}"
            dialog = tell(
                parent, title, text, [("Restore the backup", lambda: restore(offer.backup.path))], dismiss="Not now"
            )
        else:
            dialog = tell(parent, title, f"{report}\n\nNo backup has a map that is missing here.")
        dialog.finished.connect(lambda: store.file.dismiss_report())

    jobs.start("Reading the backups", store.backups, show)

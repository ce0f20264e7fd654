"""Offers the backups: from the menu, and after a damaged library was rescued."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from app.shell.dialogs import Dialog, tell
from app.shell.jobs import Jobs
from app.shell.widgets import STRETCH, described, label, row
from engine.phrases import counted
from engine.storage.backups import Backup
from engine.storage.library import MapLibrary

_PROMISE = "Restoring adds the maps that are missing, deleted or damaged. It removes none."

Restore = Callable[[Path], None]


def _caption(backup: Backup, maps: int) -> str:
    made = backup.made.astimezone()
    occasion = ", before an upgrade" if backup.before_upgrade else ""
    return f"{made.day} {made:%B %Y, %H:%M:%S}{occasion} ({counted(maps, 'map')})"


def show_backups(parent: QWidget, jobs: Jobs, store: MapLibrary, restore: Restore) -> None:
    def show(backups: list[tuple[Backup, int]]) -> None:
        if not backups:
            tell(parent, "No backups yet", "Groundplan makes one by itself after you save a map.")
            return
        dialog = Dialog(parent, "Restore from backup")
        choices = described(QListWidget(), "Backups", "The automatic backups, newest first")
        choices.setSpacing(3)
        choices.addItems([_caption(*backup) for backup in backups])
        choices.setCurrentRow(0)
        go = dialog.choice_button("Restore", lambda: restore(backups[choices.currentRow()][0].path), is_default=True)
        buttons = row(STRETCH, go, dialog.stay_button("Cancel", dialog.reject))
        dialog.open_with(label(_PROMISE, wrap=True), choices, buttons, grow=choices, height=400)

    jobs.start("Reading the backups", lambda _: store.backups(), show)


def offer_rescue(parent: QWidget, jobs: Jobs, store: MapLibrary, report: str, restore: Restore) -> None:
    def show(backups: list[tuple[Backup, int]]) -> None:
        if backups:
            text = f"{report}\n\nThe latest backup with more is from {_caption(*backups[0])}. {_PROMISE}"
            choice = ("Restore the backup", lambda: restore(backups[0][0].path))
            dialog = tell(parent, "Your saved maps were repaired", text, [choice], dismiss="Not now")
        else:
            dialog = tell(
                parent, "Your saved maps were repaired", f"{report}\n\nNo backup has a map that is missing here."
            )
        dialog.finished.connect(lambda: store.file.dismiss_report())

    jobs.start("Reading the backups", lambda _: store.backups_with_lost_maps(), show)

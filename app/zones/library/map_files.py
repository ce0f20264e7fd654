"""Writes saved maps out as map files: one to a chosen file, or many to a chosen folder."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.widgets.dialogs import tell
from app.widgets.tab import Context
from engine.files.writing import unused_path
from engine.progress import Progress, portion
from engine.storage.library import DamagedMapError, Entry, MapLibrary
from engine.text.escaping import file_stem
from engine.text.phrases import counted, listed
from engine.zones.formats.map_json import MAP_SUFFIX, write_map


def export_saved_maps(parent: QWidget, context: Context, store: MapLibrary, entries: Sequence[Entry]) -> None:
    def write(entry: Entry, path: Path, progress: Progress) -> None:
        write_map(store.load(entry.id)[0], path, name=entry.name, progress=progress)

    def write_all(folder: Path, progress: Progress) -> list[int]:
        """Returns the IDs of the damaged maps, which do not stop the others."""
        damaged = []
        for done, entry in enumerate(entries):
            path = unused_path(folder, f"{entry.id} {file_stem(entry.name, 'map')}", MAP_SUFFIX)
            try:
                write(entry, path, portion(progress, done / len(entries), (done + 1) / len(entries)))
            except DamagedMapError:
                damaged.append(entry.id)
        return damaged

    def report(place: Path, damaged: list[int] | None) -> None:
        context.services.say(f"Exported {counted(len(entries) - len(damaged or ()), 'map')} to {place}")
        if damaged:
            tell(
                parent,
                "Some maps were left out",
                f"These are damaged: {listed(damaged)}. Restore a backup to mend them.",
            )

    def to_file(path: Path) -> None:
        context.services.jobs.start(
            "Exporting", lambda progress: write(entries[0], path, progress), lambda _: report(path, None)
        )

    def to_folder(folder: Path) -> None:
        context.services.jobs.start(
            "Exporting", lambda progress: write_all(folder, progress), lambda damaged: report(folder, damaged)
        )

    if len(entries) == 1:
        context.files.to_save(parent, "Export", file_stem(entries[0].name, "map"), MAP_SUFFIX, to_file)
    else:
        context.files.folder(parent, f"Choose a folder for {counted(len(entries), 'map')}", to_folder)

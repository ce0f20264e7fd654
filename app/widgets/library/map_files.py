"""Writes saved maps out as map files: one to a chosen file, or many to a chosen folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.widgets.dialogs import tell
from app.widgets.tab import Context
from engine.files.writing import unused_path
from engine.progress import Progress, portion
from engine.storage.labels import MapEntry
from engine.storage.library import MapLibrary, SavedMaps
from engine.storage.library_file import LibraryFile
from engine.storage.store import DamagedRowError
from engine.text.escaping import file_stem
from engine.text.phrases import counted, listed
from engine.zones.formats.map_json import MAP_SUFFIX, write_map

# How many maps were written, and the IDs of the damaged ones, which do not stop the others.
Outcome = tuple[int, list[int]]


def export_saved_maps(parent: QWidget, context: Context, store: SavedMaps, entries: Sequence[MapEntry]) -> None:
    def write_one(path: Path, progress: Progress) -> Outcome:
        _write(store, entries[0], path, progress)
        return 1, []

    if len(entries) == 1:
        start = partial(_start, parent, context, write_one)
        context.files.to_save(parent, "Export", file_stem(entries[0].name, "map"), MAP_SUFFIX, start)
    else:
        start = partial(_start, parent, context, partial(_write_all, store, entries))
        context.files.folder(parent, f"Choose a folder for {counted(len(entries), 'map')}", start)


def export_backup(parent: QWidget, context: Context, file: LibraryFile, backup: Path) -> None:
    def write(folder: Path, progress: Progress) -> Outcome:
        with MapLibrary(file.folder).in_backup(backup, portion(progress, 0, 0.1)) as maps:
            return _write_all(maps, maps.entries(), folder, portion(progress, 0.1, 1))

    context.files.folder(parent, "Choose a folder for the backup’s maps", partial(_start, parent, context, write))


def _write(store: SavedMaps, entry: MapEntry, path: Path, progress: Progress) -> None:
    write_map(store.load(entry.id)[0], path, name=entry.name, progress=progress)


def _write_all(store: SavedMaps, entries: Sequence[MapEntry], folder: Path, progress: Progress) -> Outcome:
    damaged = []
    for done, entry in enumerate(entries):
        path = unused_path(folder, f"{entry.id} {file_stem(entry.name, 'map')}", MAP_SUFFIX)
        try:
            _write(store, entry, path, portion(progress, done / len(entries), (done + 1) / len(entries)))
        except DamagedRowError:
            damaged.append(entry.id)
    return len(entries) - len(damaged), damaged


def _start(parent: QWidget, context: Context, write: Callable[[Path, Progress], Outcome], place: Path) -> None:
    def report(outcome: Outcome) -> None:
        written, damaged = outcome
        context.services.say(f"Exported {counted(written, 'map')} to {place}")
        if damaged:
            words = f"These are damaged: {listed(damaged)}. Restore a backup to mend them."
            tell(parent, "Some maps were left out", words)

    context.services.jobs.start("Exporting", partial(write, place), report)

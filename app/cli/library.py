"""The library as the commands use it.

Storage is imported inside the functions: peewee is slow to import, and most commands do not need it.
"""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from app.cli.streams import print_notes
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.text.phrases import counted, quoted

if TYPE_CHECKING:
    from engine.storage.labels import AnyEntry, SetupEntry
    from engine.storage.library import MapLibrary, SavedMaps
    from engine.storage.library_file import LibraryFile
    from engine.storage.setups import Setup
    from engine.storage.store import Reader, Store

Content = TypeVar("Content")
E = TypeVar("E", bound="AnyEntry")

WHEN_NEWER = "`groundplan saved backups` lists the backups, and `saved list --backup BACKUP` the maps of one."


@contextmanager
def opened_library(to_save: int = 0) -> Iterator["MapLibrary"]:
    from engine.storage.library import MapLibrary

    library = MapLibrary(user_folders().data)
    with _backing_up(library, to_save):
        yield library


def opened_maps(backup: str | None) -> AbstractContextManager["SavedMaps"]:
    """The maps of the library, or of one of its backups."""
    from engine.storage.library import MapLibrary

    return _opened(MapLibrary(user_folders().data), backup)


def opened_setups(backup: str | None) -> AbstractContextManager["Reader[Setup, SetupEntry]"]:
    """The set-ups of the library, or of one of its backups."""
    from engine.storage.setups import SetupLibrary

    return _opened(SetupLibrary(user_folders().data), backup)


@contextmanager
def _opened(library: "Store[Content, E]", backup: str | None) -> Iterator["Reader[Content, E]"]:
    if backup is None:
        with _backing_up(library):
            yield library
        return
    with library.in_backup(backup_path(library.file, backup)) as reader:
        if reader.is_damaged:
            print_notes([f"That backup is damaged, so some of its {reader.table.noun}s may be missing."])
        yield reader


@contextmanager
def _backing_up(library: "Store[Any, Any]", to_save: int = 0) -> Iterator[None]:
    """However the block ends, the library is backed up, and a run that stops short of `to_save` saves says so."""
    from engine.storage.database import NewerDatabaseError

    notes = []
    try:
        yield
    except BaseException as error:
        if library.new_ids:
            notes.append(_saved_so_far(library, to_save))
        if isinstance(error, NewerDatabaseError):
            raise GroundplanError(f"{error}\n{WHEN_NEWER}") from None
        raise
    finally:
        try:
            # Also after a command that only reads, since this checks a library that has changed.
            library.file.back_up_if_due(is_closing=True)
        except GroundplanError as error:
            if library.new_ids:
                notes.append(f"What was saved is safe, but no backup was made. {error}")
        finally:
            print_notes([*notes, *_rescue_notes(library.file)])


def _rescue_notes(file: "LibraryFile") -> list[str]:
    """A rescue report is repeated until the user restores a backup, unless nothing was lost."""
    from engine.storage.rescue import NONE_LOST

    if not (report := file.rescue_report()):
        return []
    if report.endswith(NONE_LOST):
        file.dismiss_report()
        return [report]
    return [report, "`groundplan saved restore` brings back what a backup has and the library lacks."]


def backup_path(file: "LibraryFile", name: str) -> Path:
    """A file anywhere, or one that `saved backups` names."""
    if os.path.isfile(name):  # noqa: PTH113 - never raises
        return Path(name)
    for backup in file.backups():
        if name in (backup.path.name, backup.path.stem):
            return backup.path
    raise GroundplanError(f"There is no backup named {quoted(name)}. `groundplan saved backups` lists them.")


def _saved_so_far(library: "Store[Any, Any]", wanted: int) -> str:
    ids = library.new_ids
    # Ctrl-C can land on either side of the last save's commit, so the library is asked.
    with suppress(GroundplanError):
        if ids[-1] not in {entry.id for entry in library.entries()}:
            ids = ids[:-1]
    last = f" The last has the ID {ids[-1]}." if ids else ""
    total = counted(max(wanted, len(ids)), library.table.noun)
    return f"Saved {len(ids):,} of {total} before the command stopped.{last}"

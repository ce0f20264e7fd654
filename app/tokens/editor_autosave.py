"""Autosaves what is typed in an editor dialog to the session folder, to recover it after a log-off or a crash."""

import json
import logging
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from app.services.services import Services
from app.tokens.document.request import source_from_text, source_text
from app.widgets.dialogs import Choice, tell
from engine.errors import GroundplanError
from engine.files.folders import files_in
from engine.files.reading import MB, read_bytes
from engine.files.writing import make_folder, write_bytes, write_text
from engine.progress import Progress
from engine.text.phrases import quoted
from engine.tokens.games.game import Game
from engine.tokens.games.shelf import GameSource

_VERSION = 1
_QUEUE = "editor autosave"
_PICTURE = "picture"
_MAX_BYTES = 20 * MB
# What a file that is damaged can raise while it is read.
_DAMAGE = (GroundplanError, OSError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


class Recovered(NamedTuple):
    """An autosave that an editor left behind."""

    folder: Path
    title: str
    # What `EditorKind.read` made of it.
    content: Any


class EditorKind(NamedTuple):
    # What users call it. It also names the folder and the file.
    noun: str
    # Turns the stored record and picture into a title and the editor's content. It runs on a worker.
    read: Callable[[dict[str, Any], bytes], tuple[str, object]]


def game_text(game_source: GameSource | None) -> str | None:
    """How an autosave names its game. None for the copy inside a set-up, which cannot be chosen again."""
    return None if game_source is None or isinstance(game_source, Game) else source_text(game_source)


def game_from_text(text: str | None) -> GameSource | None:
    return None if text is None else source_from_text(text)


class EditorAutosave:
    """Each instance writes to a new folder, so an older autosave stays until the user resumes or discards it."""

    def __init__(self, services: Services, kind: EditorKind) -> None:
        self._services, self._kind = services, kind
        self._root, self._file_name = services.session_folder.folder / f"unsaved {kind.noun}s", f"{kind.noun}.json"
        self._folder = self._root / secrets.token_hex(6)
        self._latest_write: object = None
        self._has_saved = False
        # Only the worker uses it.
        self._picture_on_disk = b""

    def find_recovered(self, then: Callable[[list[Recovered]], object]) -> None:
        """Find the autosaves of this window and of closed ones, the latest first."""
        self._services.jobs.start("", lambda _: self._read_all(), then, lambda _: then([]), queue=_QUEUE)

    def offer(self, parent: QWidget, recovered: Recovered, resume: Callable[[Recovered], object]) -> None:
        words = f"{quoted(recovered.title)} was being edited when Groundplan closed, and was not saved."
        choices: list[Choice] = [
            ("Go on with it", partial(resume, recovered)),
            ("Discard it", partial(self._remove, recovered.folder)),
        ]
        tell(parent, f"Go on with your unsaved {self._kind.noun}?", words, choices, dismiss="Not now")

    def save(self, record: Callable[[], Mapping[str, object]], picture: bytes = b"") -> None:
        """`record` runs on a worker. Of the changes that come during a write, only the last is written."""

        def write(_: Progress) -> None:
            if self._latest_write is write:
                self._write(folder, record, picture)

        folder, self._latest_write, self._has_saved = self._folder, write, True
        self._services.jobs.start("", write, on_error=self._failed, queue=_QUEUE)

    def discard(self) -> None:
        if self._has_saved:
            self._has_saved, self._latest_write = False, None
            self._remove(self._folder)

    def adopt(self, recovered: Recovered) -> None:
        """Write to the folder of this autosave from now on."""
        self.discard()
        self._folder, self._has_saved = recovered.folder, True

    def _remove(self, folder: Path) -> None:
        def remove(_: object) -> None:
            shutil.rmtree(folder, ignore_errors=True)
            self._picture_on_disk = b""

        self._services.jobs.start("", remove, lambda _: self._services.unsaved_work_settled.emit(), queue=_QUEUE)

    def _failed(self, error: GroundplanError) -> None:
        logging.getLogger(__name__).warning("The unsaved %s was not autosaved: %s", self._kind.noun, error)
        self._services.say(f"This {self._kind.noun} will not come back after closing, unless you save it. {error}")

    def _write(self, folder: Path, record: Callable[[], Mapping[str, object]], picture: bytes) -> None:
        make_folder(folder)
        if picture and picture is not self._picture_on_disk:
            write_bytes(folder / _PICTURE, picture)
            self._picture_on_disk = picture
        write_text(folder / self._file_name, json.dumps({"version": _VERSION, **record()}, default=vars))

    def _read_all(self) -> list[Recovered]:
        self._services.session_folder.collect_from_closed_windows(self._root.name)
        found = {}
        for folder in files_in(self._root):
            file, picture_file = folder / self._file_name, folder / _PICTURE
            with suppress(*_DAMAGE):  # One that is damaged, or from a newer Groundplan, is left as it is.
                if (record := json.loads(read_bytes(file, _MAX_BYTES)))["version"] == _VERSION:
                    picture = read_bytes(picture_file, _MAX_BYTES) if picture_file.exists() else b""
                    found[file.stat().st_mtime_ns, folder] = Recovered(folder, *self._kind.read(record, picture))
        return [found[key] for key in sorted(found, reverse=True)]

"""Keeps an unsaved game on the window's desk, so that it outlives a shutdown or a crash."""

import json
import logging
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from app.services.services import Services
from app.tokens.games.draft import Draft, DraftRow, DraftType, TypedNoun
from app.tokens.games.reading import read_draft
from app.tokens.games.saving import OwnFile
from engine.errors import GroundplanError
from engine.files.folders import files_in
from engine.files.reading import read_bytes
from engine.files.writing import make_folder, write_bytes, write_text
from engine.tokens.boards.game_file import MAX_FILE_BYTES
from engine.tokens.boards.look import Picture
from engine.tokens.boards.picture import MAX_PICTURE_BYTES, read_picture

_VERSION = 1
_QUEUE = "keeping a game"
_TEXT, _PICTURE = "game.json", "picture"


class KeptGame(NamedTuple):
    folder: Path
    draft: Draft
    own: OwnFile | None


class Keeper:
    """Each editor has a folder of its own, so one that is left behind waits until the user says what to do with it."""

    def __init__(self, services: Services) -> None:
        self._jobs, self._root = services.jobs, services.desk.folder / "unsaved games"
        self._folder = self._root / secrets.token_hex(6)
        self._waiting: Callable[[], object] | None = None
        self._is_writing = False
        # Only the worker uses it.
        self._picture_on_disk: Picture | None = None

    def find_left_behind(self, then: Callable[[KeptGame | None], object]) -> None:
        self._jobs.start("", lambda _: _latest(self._root), then, lambda _: then(None), queue=_QUEUE)

    def keep(self, draft: Draft, own: OwnFile | None) -> None:
        self._in_turn(lambda: self._write(draft, own))

    def forget(self) -> None:
        self._in_turn(self._remove)

    def discard(self, kept: KeptGame) -> None:
        self._jobs.start("", lambda _: shutil.rmtree(kept.folder, ignore_errors=True), queue=_QUEUE)

    def take_over(self, kept: KeptGame) -> None:
        """For an editor that has kept nothing yet, or nothing that is still wanted."""
        before, self._folder = self._folder, kept.folder

        def move(_: object) -> None:
            shutil.rmtree(before, ignore_errors=True)
            self._picture_on_disk = None

        self._jobs.start("", move, queue=_QUEUE)

    def _in_turn(self, work: Callable[[], object]) -> None:
        """Of the changes that come during a write, only the last is written."""
        self._waiting = work
        if not self._is_writing:
            self._next()

    def _next(self, _: object = None) -> None:
        work, self._waiting = self._waiting, None
        self._is_writing = work is not None
        if work:
            self._jobs.start("", lambda _: work(), self._next, self._failed, on_cancel=self._next, queue=_QUEUE)

    def _failed(self, error: GroundplanError) -> None:
        logging.getLogger(__name__).warning("The unsaved game was not kept: %s", error)
        self._next()

    def _write(self, draft: Draft, own: OwnFile | None) -> None:
        folder = make_folder(self._folder)
        if draft.picture and draft.picture is not self._picture_on_disk:
            write_bytes(folder / _PICTURE, draft.picture.data)
            self._picture_on_disk = draft.picture
        record = {
            "version": _VERSION,
            "file": [str(own.path), own.written] if own else None,
            "draft": vars(draft) | {"picture": draft.picture is not None},
        }
        write_text(folder / _TEXT, json.dumps(record, default=vars))

    def _remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._picture_on_disk = None


def _latest(root: Path) -> KeptGame | None:
    for folder in sorted(files_in(root), key=lambda folder: -OwnFile.as_it_is(folder / _TEXT).written):
        # One that is damaged, or from a newer Groundplan, is left as it is.
        with suppress(GroundplanError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
            return _read(folder)
    return None


def _read(folder: Path) -> KeptGame:
    record = json.loads(read_bytes(folder / _TEXT, MAX_FILE_BYTES))
    if record["version"] != _VERSION:
        raise ValueError(record["version"])
    fields = _with_tuples(record["draft"])
    fields |= {
        "rows": tuple(DraftRow(**row) for row in fields["rows"]),
        "types": tuple(DraftType(**each | {"name": TypedNoun(*each["name"])}) for each in fields["types"]),
        "region_word": TypedNoun(*fields["region_word"]),
        "group_word": TypedNoun(*fields["group_word"]),
        "picture": read_picture(read_bytes(folder / _PICTURE, MAX_PICTURE_BYTES)) if fields["picture"] else None,
    }
    read_draft(draft := Draft(**fields))  # Damage must show here, and not in the editor.
    return KeptGame(folder, draft, OwnFile(Path(record["file"][0]), record["file"][1]) if record["file"] else None)


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tuples(each) for key, each in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value

"""The file of the game that is being edited, and the autosave record of its unsaved changes."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from app.tokens.editor_autosave import EditorKind
from app.tokens.game_editor.draft import GameDraft
from app.tokens.game_editor.reading import read_draft
from engine.errors import GroundplanError
from engine.files.reading import read_text
from engine.files.tables import TABLE_SUFFIXES
from engine.text.names import squash, tidy
from engine.tokens.games.game import Game
from engine.tokens.games.game_file import MAX_FILE_BYTES
from engine.tokens.games.library import EXAMPLE, USA, USA_51
from engine.tokens.games.picture import read_picture
from engine.tokens.games.shelf import store_game


class FileChangedError(GroundplanError):
    pass


@dataclass(frozen=True)
class OwnFile:
    """The file that is being edited, and when it had last been written. That is 0 if it is not there."""

    path: Path
    written: int

    @classmethod
    def as_it_is(cls, path: Path) -> "OwnFile":
        try:
            return cls(path, path.stat().st_mtime_ns)
        except OSError:
            return cls(path, 0)


def name_of_copy(name: str) -> str:
    """For a game that has no file of its own. One from a CSV file goes by that file's name."""
    if name in (USA, USA_51, EXAMPLE):
        return f"My {name}"
    stem = name.rpartition(".")[0]
    return stem if stem and name.lower().endswith(TABLE_SUFFIXES) else name


def save_game(game: Game, folder: Path, own: OwnFile | None) -> Path:
    if own and OwnFile.as_it_is(own.path).written not in (own.written, 0):
        raise FileChangedError("Something else changed this game’s file while you were editing it.")
    return store_game(game, folder, own.path if own else None)


def listed_codes(path: Path) -> list[str]:
    """In the file's order, which a loaded game has lost. None of them if the file cannot be read just now."""

    def with_plain_keys(entries: dict[str, Any]) -> dict[str, Any]:
        return {squash(key): value for key, value in entries.items()}

    try:
        document = json.loads(read_text(path, MAX_FILE_BYTES), object_hook=with_plain_keys)
        return [tidy(str(region["code"])).upper() for region in document["regions"]]
    except (GroundplanError, ValueError, TypeError, KeyError, RecursionError):
        return []


class UnsavedGame(NamedTuple):
    draft: GameDraft
    own: OwnFile | None
    # A group, and the new name that was being typed for it.
    renaming: tuple[str, str] | None

    def record(self) -> dict[str, object]:
        return {
            "file": [str(self.own.path), self.own.written] if self.own else None,
            "draft": vars(self.draft) | {"picture": self.draft.picture is not None},
            "renaming": self.renaming,
        }


def _read_unsaved(record: dict[str, Any], picture: bytes) -> tuple[str, UnsavedGame]:
    draft = msgspec.convert(record["draft"] | {"picture": None}, GameDraft)
    draft = replace(draft, picture=read_picture(picture) if record["draft"]["picture"] else None)
    read_draft(draft)  # Damage must show here, and not in the editor.
    own = OwnFile(Path(record["file"][0]), record["file"][1]) if record["file"] else None
    renaming = record.get("renaming")
    return draft.name, UnsavedGame(draft, own, tuple(renaming) if renaming else None)


UNSAVED_GAME = EditorKind("game", _read_unsaved)

"""Writes a draft into the user's games."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import GroundplanError
from engine.files.writing import make_folder, unused_path
from engine.text.escaping import file_stem
from engine.text.phrases import cut_short
from engine.tokens.boards.board import Board
from engine.tokens.boards.checks import MAX_GAME_NAME_LENGTH
from engine.tokens.boards.game_file import GAME_SUFFIX, write_game
from engine.tokens.boards.games import EXAMPLE, USA, USA_51, list_games
from engine.tokens.boards.naming import lookup_key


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
    return name[:-4] if name[:-4] and name.lower().endswith((".csv", ".tsv", ".txt")) else name


def save_game(game: Board, folder: Path, own: OwnFile | None) -> Path:
    """Under a name that no other game has."""
    if own and OwnFile.as_it_is(own.path).written not in (own.written, 0):
        raise FileChangedError("Something else changed this game’s file while you were editing it.")
    others = [entry for entry in list_games(folder).entries if not (own and _is_same(entry.path, own.path))]
    taken, name, number = {lookup_key(entry.name) for entry in others}, game.name, 1
    while lookup_key(name) in taken:
        number += 1
        name = f"{cut_short(game.name, MAX_GAME_NAME_LENGTH - 8)} ({number})"
    path = own.path if own else unused_path(folder, file_stem(name, "game"), GAME_SUFFIX)
    make_folder(path.parent)
    write_game(replace(game, name=name), path)
    return path


def _is_same(listed: Path | None, path: Path) -> bool:
    return listed is not None and os.path.realpath(listed) == os.path.realpath(path)

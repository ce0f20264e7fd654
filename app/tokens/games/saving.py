"""Writes a draft into the user's games."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import GroundplanError
from engine.tokens.boards.board import Board
from engine.tokens.boards.games import EXAMPLE, USA, USA_51
from engine.tokens.boards.shelf import store_game

TABLE_ENDINGS = (".csv", ".tsv", ".txt")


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
    return stem if stem and name.lower().endswith(TABLE_ENDINGS) else name


def save_game(game: Board, folder: Path, own: OwnFile | None) -> Path:
    if own and OwnFile.as_it_is(own.path).written not in (own.written, 0):
        raise FileChangedError("Something else changed this game’s file while you were editing it.")
    return store_game(game, folder, own.path if own else None)

"""Where a game comes from, and putting one in the user's folder."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.errors import GroundplanError
from engine.files.writing import make_folder, unused_path
from engine.text.escaping import file_stem
from engine.tokens.boards.board import Board
from engine.tokens.boards.game_file import GAME_SUFFIX, write_game
from engine.tokens.boards.games import GameEntry, list_games, load_board
from engine.tokens.boards.naming import MAX_NAME_LENGTH

# A built-in game's name, a file, or the game itself where no file has it any more.
GameSource = str | Path | Board


def load_game(source: GameSource) -> Board:
    if isinstance(source, str):
        return GameEntry(source).load()
    return load_board(source) if isinstance(source, Path) else source


def source_of(board: Board, folder: Path, first_guess: GameSource | None = None) -> GameSource:
    """Where this very game is today."""
    entries = sorted(list_games(folder).entries, key=lambda entry: entry.name != board.name)
    for source in filter(None, (first_guess, *(entry.path or entry.name for entry in entries))):
        with suppress(GroundplanError):
            if not isinstance(source, Board) and load_game(source) == board:
                return source
    return board


def add_game(board: Board, folder: Path) -> Path:
    """The file of this game in the user's folder. A new one gets a name that no other game has."""
    games = list_games(folder)
    for entry in games.entries:
        with suppress(GroundplanError):
            if entry.path and entry.name.startswith(board.name[: MAX_NAME_LENGTH - 4]) and entry.load() == board:
                return entry.path
    name, number = board.name, 1
    while games.find(name):
        number += 1
        name = f"{board.name[: MAX_NAME_LENGTH - 4].rstrip()} {number}"
    path = unused_path(make_folder(folder), file_stem(name, "game"), GAME_SUFFIX)
    write_game(replace(board, name=name), path)
    return path

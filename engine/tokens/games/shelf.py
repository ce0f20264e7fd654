"""Where a game comes from, and putting one in the user's folder."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.errors import GroundplanError
from engine.files.writing import make_folder, unused_path
from engine.text.escaping import file_stem
from engine.tokens.games.checks import MAX_GAME_NAME_LENGTH
from engine.tokens.games.game import Game
from engine.tokens.games.game_file import GAME_SUFFIX, write_game
from engine.tokens.games.library import GameEntry, list_games, load_board
from engine.tokens.games.naming import lookup_key

# It leaves room for a number.
_KEPT_OF_A_NAME = MAX_GAME_NAME_LENGTH - 8

# A built-in game's name, a file, or the game itself where no file has it any more.
GameSource = str | Path | Game


def load_game(source: GameSource) -> Game:
    if isinstance(source, str):
        return GameEntry(source).load()
    return load_board(source) if isinstance(source, Path) else source


def source_of(game: Game, folder: Path, first_guess: GameSource | None = None) -> GameSource:
    """Where this very game is today."""
    entries = sorted(list_games(folder).entries, key=lambda entry: entry.name != game.name)
    for source in filter(None, (first_guess, *(entry.path or entry.name for entry in entries))):
        with suppress(GroundplanError):
            if not isinstance(source, Game) and load_game(source) == game:
                return source
    return game


def add_game(game: Game, folder: Path) -> Path:
    """The file of this game in the user's folder, which is made unless it is there already."""
    for entry in list_games(folder).entries:
        with suppress(GroundplanError):
            if entry.path and entry.name.startswith(game.name[:_KEPT_OF_A_NAME]) and entry.load() == game:
                return entry.path
    return store_game(game, folder)


def store_game(game: Game, folder: Path, path: Path | None = None) -> Path:
    """Over `path`, or else in a new file of the folder. It gets a name that no other game has."""
    others = [entry for entry in list_games(folder).entries if not (path and _is_same(entry.path, path))]
    taken, name, number = {lookup_key(entry.name) for entry in others}, game.name, 1
    while lookup_key(name) in taken:
        number += 1
        name = f"{game.name[:_KEPT_OF_A_NAME].rstrip()} ({number})"
    path = path or unused_path(folder, file_stem(name, "game"), GAME_SUFFIX)
    make_folder(path.parent)
    write_game(replace(game, name=name), path)
    return path


def _is_same(listed: Path | None, path: Path) -> bool:
    return listed is not None and os.path.realpath(listed) == os.path.realpath(path)

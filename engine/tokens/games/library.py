"""Finding a game: the built-in ones, those in the user's folder, and any file."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from engine.errors import GroundplanError
from engine.files.folders import FolderError, files_in, is_wanted_file, user_folders
from engine.files.tables import WORKBOOK_SUFFIXES
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games.board_csv import built_in_text, parse_board, read_board, usa_game
from engine.tokens.games.game import Game
from engine.tokens.games.game_file import GAME_SUFFIX, is_game_file, parse_game, read_game, stated_name
from engine.tokens.games.naming import lookup_key

USA = "USA"
USA_51 = "USA with Alaska and Hawaii"
EXAMPLE = "Treasure Isle"
HEX_EXAMPLE = "Cinder Island"
CONQUEST_EXAMPLE = "Warring Shores"

_USA_51_TOKENS = 15
_SUFFIXES = (GAME_SUFFIX, ".csv", *WORKBOOK_SUFFIXES)


@cache
def _usa_51() -> Game:
    game = parse_board(built_in_text("usa_51.csv"), USA_51)
    return replace(game, notes=(), types=tuple(replace(each, count=_USA_51_TOKENS) for each in game.types))


@cache
def _example(name: str) -> Game:
    return parse_game(built_in_text(name.lower().replace(" ", "_") + GAME_SUFFIX), name)


BUILT_IN: dict[str, Callable[[], Game]] = {USA: usa_game, USA_51: _usa_51}
BUILT_IN |= {name: partial(_example, name) for name in (EXAMPLE, HEX_EXAMPLE, CONQUEST_EXAMPLE)}


@dataclass(frozen=True)
class GameEntry:
    """A line of a menu. No two have one name, and `load_board` takes it."""

    name: str
    # None for a built-in game.
    path: Path | None = None

    def load(self) -> Game:
        return _read(self.path) if self.path else BUILT_IN[self.name]()


@dataclass(frozen=True)
class GameList:
    entries: tuple[GameEntry, ...]
    # Why the user's folder cannot be read, if so.
    problem: str = ""

    def find(self, name: str) -> GameEntry | None:
        """By its name, or else by its file's."""
        names = [(entry.name, entry) for entry in self.entries]
        names += [(each, entry) for entry in self.entries if entry.path for each in (entry.path.name, entry.path.stem)]
        return next((entry for each, entry in names if lookup_key(each) == lookup_key(name)), None)


def list_games(folder: Path) -> GameList:
    """The built-in games and then the user's. It reads only the start of each file, so a broken one is listed too."""
    entries = {lookup_key(name): GameEntry(name) for name in BUILT_IN}
    try:
        paths = [path for path in files_in(folder) if is_wanted_file(path.name, _SUFFIXES)]
    except FolderError as error:
        return GameList(tuple(entries.values()), str(error))
    named = [(stated_name(path) or path.stem, path) for path in paths]
    for name, path in sorted(named, key=lambda pair: (lookup_key(pair[0]), len(pair[1].name))):
        unused, number = name, 1
        while lookup_key(unused) in entries:
            number += 1
            unused = f"{name} ({number})"
        entries[lookup_key(unused)] = GameEntry(unused, path)
    return GameList(tuple(entries.values()))


def built_in_games() -> Iterator[Game]:
    return (load() for load in BUILT_IN.values())


def user_games(folder: Path) -> Iterator[Game]:
    """Those that load, each read only when it is reached."""
    for entry in list_games(folder).entries:
        if entry.path:
            with suppress(GroundplanError):
                yield entry.load()


def load_board(path: str | os.PathLike[str]) -> Game:
    """A game file or a board's spreadsheet. Text that names no file may name a built-in game, or one of the user's."""
    if not isinstance(path, str) or os.path.isfile(path):  # noqa: PTH113 - never raises
        return _read(Path(path))
    games = list_games(user_folders().games)
    is_path = bool(os.path.dirname(path))  # noqa: PTH120 - pathlib would drop a leading ./
    entry = games.find(path)
    # A missing file such as ./usa must not quietly become a game of a similar name.
    if entry and (not is_path or entry.name == path):
        return entry.load()
    if is_path or path.lower().endswith((*_SUFFIXES, ".tsv", ".txt", ".json")):
        return _read(Path(path))
    names = [entry.name for entry in games.entries]
    advice = did_you_mean(path, names) or f" Choose {listed(map(quoted, names), 'or')}."
    raise GroundplanError(f"There is no game or file named {quoted(path)}.{advice} {games.problem}".rstrip())


def _read(path: Path) -> Game:
    return read_game(path) if is_game_file(path) else read_board(path)

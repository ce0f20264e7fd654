"""The game file: one file to share, picture included."""

import json
import os
import re
from pathlib import Path
from typing import Any

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, parse_json
from engine.files.reading import KB, MB, read_noted
from engine.files.writing import write_text
from engine.text.names import is_plain, tidy
from engine.tokens.games.checks import MAX_BORDER_POINTS
from engine.tokens.games.game import Game
from engine.tokens.games.game_json import FORMAT, game_from_json, game_to_json, refuse_mistakes

GAME_SUFFIX = ".groundplan-game"
# With the largest picture, as base64, and the longest borders, a game takes about 18 MB.
MAX_FILE_BYTES = 20 * MB

_LIMITS = JsonLimits(structures=2 * MAX_BORDER_POINTS, values=3 * MAX_BORDER_POINTS)
_HEAD_BYTES = 2 * KB
_OWN_NAME = re.compile(r'\A[^{\[]*\{[^{\[]*"name"\s*:\s*("(?:[^"\\]|\\.)*")')


def read_game(path: Path) -> Game:
    return read_noted(path, MAX_FILE_BYTES).parsed(lambda text: parse_game(text, path.name))


def parse_game(text: str, source: str) -> Game:
    document = parse_json(text, source, _LIMITS)
    try:
        return game_from_json(document)
    except GroundplanError as error:
        raise FileError(source, str(error)) from None


def write_game(game: Game, path: str | os.PathLike[str]) -> None:
    """Refuses a game with a mistake, which would not open again."""
    refuse_mistakes(game)
    entries = (f'  "{key}": {_value_text(value)}' for key, value in game_to_json(game).items())
    write_text(Path(path), "{\n" + ",\n".join(entries) + "\n}\n")


def _value_text(value: Any) -> str:
    """A line for each region, type, rule and group, so that a person can read and edit the file."""
    if value and isinstance(value, list | tuple) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(f"    {_value_text(each)}" for each in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)


def is_game_file(path: Path) -> bool:
    """By its ending, or by its start if mail or an editor has changed that."""
    return path.name.lower().endswith(GAME_SUFFIX) or bool(re.search(rf'"format"\s*:\s*"{FORMAT}"', _head(path)))


def stated_name(path: Path) -> str | None:
    """The game's name, if it stands at the start of the file as we write it. The rest is not read."""
    try:
        name = tidy(json.loads(found[1])) if (found := _OWN_NAME.match(_head(path))) else ""
    except ValueError:
        return None
    return name if name and is_plain(name) else None


def _head(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113 - never raises; opening a pipe could wait for ever
        return ""
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES).decode(errors="surrogateescape")
    except OSError:
        return ""

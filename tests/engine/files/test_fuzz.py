"""Mutated inputs may load or be refused, but only ever with Groundplan's own error.

For a longer run, set FUZZ_ROUNDS.
"""

import json
import os
import random

import pytest

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_profile
from engine.files.reading import MB, decode, read_text
from engine.text import codes
from engine.text.codes import MAP_CODE, TOKEN_CODE, CodeWriter
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.games.board_csv import parse_board, usa_game
from engine.tokens.games.game_file import parse_game
from engine.tokens.games.game_json import game_from_json, game_to_json
from engine.tokens.profiles.library import parse_profile
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.map_json import parse_map
from tests.engine.tokens.games.samples import GAME
from tests.support import FIXTURES, rounds

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", rounds(1500)))
PIECES = [
    *"\n\t\0\"'|,;:+-#*[]{}\\.0ñ²٣İß",
    "1e999",
    "1e-999",
    "NaN",
    "null",
    "true",
    "9" * 5000,
    "\\ud800",
    " at ",
    "for both",
    "inverse",
    "\r",
    "all",
]
VALUES = [None, True, -1, 0, 1.5, 1e308, 10**30, "", "x", "\ud800", [], [[]], {}, {"a": 1}, float("nan"), [None]]
MAPS = [
    (FIXTURES / name).read_text(encoding="utf-8") for name in ("version-1/edited.groundplan", "maps/secret.groundplan")
]
BOARDS = [read_text(path, MB) for path in sorted(FIXTURES.rglob("board*.csv"))]
MD_PROFILES = [read_text(path, MB) for path in sorted(FIXTURES.rglob("profiles/*.md"))]
JSON_PROFILE = (FIXTURES / "version-1" / "profiles" / "city.json").read_text(encoding="utf-8")


def mutated_text(text, dice):
    data = bytearray(text.encode())
    for _ in range(dice.randint(1, 4)):
        start, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
        piece = dice.choice(
            [
                dice.choice(PIECES).encode(),
                dice.choice(PIECES).encode(),
                b"",
                data[other : other + 20],
                dice.randbytes(1),
            ]
        )
        data[start : start + dice.choice([0, 1, 1, 8, 300])] = piece
    return decode(bytes(data), "file")


def mutated_json(text, dice):
    holder = document = json.loads(text)
    while True:
        key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list) and dice.random() < 0.8):
            holder[key] = dice.choice(VALUES)
            return json.dumps(document)
        holder = holder[key]


def forged_code(kind, dice):
    """Its check is right, so that the fields behind the check are reached."""
    writer = CodeWriter(kind, dice.randint(1, 3))
    writer.text("seed")
    for _ in range(dice.randrange(14)):
        writer.number(dice.choice([0, 0, 1, 2, 8, 63, 64, 16_000, 2**40, 2**70]))
    return dice.choice([str, str, lambda code: mutated_text(code, dice)])(writer.finish())


def altered_code(dice):
    """A real code, with some bytes changed and its check made right."""
    body = bytearray(codes._body(RANGED_CODE.replace("-", "")))
    for _ in range(dice.randint(1, 3)):
        body[dice.randrange(1, len(body))] = dice.choice([0, 1, 2, 5, 127, 128, 255])
    return codes._spelled_with_check(TOKEN_CODE, bytes(body))


def use_board(text):
    board = parse_board(text, "b.csv")
    deal_tokens(TokenSettings(RANDOM, 0, 0, board=board))


def use_game(text):
    game = parse_game(text, "g.groundplan-game")
    assert game_from_json(game_to_json(game)) == game
    deal_tokens(TokenSettings(RANDOM, board=game).with_counts([0] * len(game.types)))


GAME_FILE = json.dumps(game_to_json(GAME), ensure_ascii=False)
RANDOM = load_profile()
RANGES = [TokenRange(code, 0, 1, token) for code in "ABC" for token in (None, "oro")]
RANGED_CODE = setup_code(
    deal_tokens(TokenSettings(RANDOM, board=GAME, tokens={"x": 0, "oro": 1}, ranges=RANGES[1:]), "1")
)
CASES = {
    "md": lambda dice: parse_profile(mutated_text(dice.choice(MD_PROFILES), dice), "p.md", usa_game()),
    "json": lambda dice: parse_profile(
        dice.choice([mutated_text, mutated_json])(JSON_PROFILE, dice), "p.json", usa_game()
    ),
    "board": lambda dice: use_board(mutated_text(dice.choice(BOARDS), dice)),
    "game": lambda dice: use_game(dice.choice([mutated_text, mutated_json])(GAME_FILE, dice)),
    "map": lambda dice: parse_map(dice.choice([mutated_text, mutated_json])(dice.choice(MAPS), dice), "m.json"),
    "map code": lambda dice: read_map_code(forged_code(MAP_CODE, dice)),
    "altered set-up code": lambda dice: read_setup_code(altered_code(dice), [RANDOM], GAME),
    "set-up code": lambda dice: read_setup_code(forged_code(TOKEN_CODE, dice), [RANDOM], usa_game()),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_only_our_own_error_comes_out(case):
    refusals = set()
    for seed in range(ROUNDS):
        try:
            CASES[case](random.Random(seed))
        except GroundplanError as error:
            refusals.add(str(error).encode())
    assert len(refusals) > 2

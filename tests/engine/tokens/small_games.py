"""Boards and games for the tests of the count."""

from dataclasses import replace

from engine.tokens.games.game import Board, Region
from engine.tokens.games.token_types import Noun, TokenType, Words
from engine.tokens.profiles.profile import Profile, Spread

TYPES = tuple(TokenType(Noun(name, f"{name}s"), "#000000", "star") for name in ("Orc", "imp", "ent", "owl"))
WORDS = Words(Noun("district", "districts"), Noun("eCourt", "eCourts"))


def board_of(*regions):
    """Each region is its spaces and its storms, a letter each."""
    return Board(
        tuple(Region(f"R{n:02}", f"Region {n}", spaces, tuple(storms)) for n, (spaces, storms) in enumerate(regions))
    )


def game_of(types, *regions):
    return replace(board_of(*regions), types=TYPES[:types], words=WORDS)


def stacked(storms=2, together=False):
    return Profile("Stacked", spread=Spread(storms, together))

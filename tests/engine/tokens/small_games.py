"""Boards and games for the tests of the count."""

from dataclasses import replace

from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import Noun, TokenType, Words
from engine.tokens.profiles.profile import Profile, Spread

TYPES = tuple(TokenType(Noun(name, f"{name}s"), "#000000", "star") for name in ("Orc", "imp", "ent", "owl"))
WORDS = Words(Noun("district", "districts"), Noun("eCourt", "eCourts"))


def board_of(*regions):
    """Each region is its spaces and its groups, a letter each."""
    return Game(
        tuple(Region(f"R{n:02}", f"Region {n}", spaces, tuple(groups)) for n, (spaces, groups) in enumerate(regions))
    )


def game_of(types, *regions):
    return replace(board_of(*regions), types=TYPES[:types], words=WORDS)


def stacked(groups=2, together=False):
    return Profile("Stacked", spread=Spread(groups, together))

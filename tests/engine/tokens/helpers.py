"""Games with other token types than the USA's."""

from dataclasses import replace

from engine import TokenSettings
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import USA_TYPES, Noun, TokenType, Words, new_type

USA = usa_game()

HOTELS = replace(USA, types=(*USA_TYPES, new_type("hotels", USA_TYPES)))

TOWN = Game(
    (
        Region("DK", "Docks", 4, ("Thieves",)),
        Region("TI", "Treasure Island", 3, ("Thieves",)),
        Region("D9", "District Nine", 3, ("Smiths",)),
    ),
    "Town",
    types=tuple(
        TokenType(Noun(*forms), "#000000", "star")
        for forms in (("treasure", "treasure"), ("wolf", "wolves"), ("spike trap", "spike traps"))
    ),
    words=Words(Noun("district", "districts"), Noun("guild", "guilds")),
)


def weights(profile, game):
    return TokenSettings(profile, board=game).weights

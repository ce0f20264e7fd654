"""Groundplan's engine. The names here are its public API; every module below is internal."""

from engine.errors import GroundplanError
from engine.tokens.boards.board_csv import load_board
from engine.tokens.deal import deal_tokens
from engine.tokens.odds import token_odds
from engine.tokens.profiles.library import load_profile
from engine.tokens.settings import TokenSettings
from engine.version import __version__
from engine.zones.formats.map_json import read_map, write_map
from engine.zones.growth.generate import generate_map
from engine.zones.settings import MapSettings, ZoneType

__all__ = [
    "GroundplanError",
    "MapSettings",
    "TokenSettings",
    "ZoneType",
    "__version__",
    "deal_tokens",
    "generate_map",
    "load_board",
    "load_profile",
    "read_map",
    "token_odds",
    "write_map",
]

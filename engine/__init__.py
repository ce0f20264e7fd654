"""Groundplan's engine. The names here are its public API; every module below is internal.

Each loads when it is first used, so that the window starts with only the half that its first tab needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.errors import GroundplanError
from engine.version import __version__

if TYPE_CHECKING:
    from engine.tokens.deal import deal_tokens
    from engine.tokens.games.library import load_board
    from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, TokenRange
    from engine.tokens.odds import token_odds
    from engine.tokens.profiles.library import load_profile
    from engine.tokens.settings import TokenSettings
    from engine.zones.formats.map_json import read_map, write_map
    from engine.zones.growth.generate import generate_map
    from engine.zones.settings import MapSettings, ZoneType

__all__ = [
    "Apart",
    "EvenValues",
    "GroundplanError",
    "InProportion",
    "MapSettings",
    "NoWholeGroup",
    "TokenRange",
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

_HOMES = {
    "Apart": "engine.tokens.games.rules",
    "EvenValues": "engine.tokens.games.rules",
    "InProportion": "engine.tokens.games.rules",
    "MapSettings": "engine.zones.settings",
    "NoWholeGroup": "engine.tokens.games.rules",
    "TokenRange": "engine.tokens.games.rules",
    "TokenSettings": "engine.tokens.settings",
    "ZoneType": "engine.zones.settings",
    "deal_tokens": "engine.tokens.deal",
    "generate_map": "engine.zones.growth.generate",
    "load_board": "engine.tokens.games.library",
    "load_profile": "engine.tokens.profiles.library",
    "read_map": "engine.zones.formats.map_json",
    "token_odds": "engine.tokens.odds",
    "write_map": "engine.zones.formats.map_json",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

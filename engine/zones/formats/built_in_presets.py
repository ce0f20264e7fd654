"""The named settings that come with Groundplan."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from engine.zones.appearance import COUNTRYSIDE, REALM, SEA, TOWN
from engine.zones.looks import FIELDS, TEMPLE, WORKSHOPS
from engine.zones.players import player_types
from engine.zones.settings import DEFAULT_TYPES, FAIR, SCATTERED, SYMMETRIC, MapSettings, ZoneType
from engine.zones.town_model import MEDIEVAL, MODERN


@dataclass(frozen=True)
class Preset:
    name: str
    settings: MapSettings
    path: Path | None = None
    # The fields of `Drawing` that choosing it sets, such as its wall and its river.
    drawing: Mapping[str, Any] = field(default_factory=dict, compare=False)


def _standard_types(*limits: tuple[int, int, int, int]) -> tuple[ZoneType, ...]:
    return tuple(
        ZoneType(zone_type.name, *row, zone_type.colour) for zone_type, row in zip(DEFAULT_TYPES, limits, strict=True)
    )


_NATURE, _URBAN, _COMMERCIAL = (zone_type.colour for zone_type in DEFAULT_TYPES)
_WATER, _GREY = "#5aa9e6", "#9aa0a6"

_VILLAGE = (
    ZoneType("Nature", 4, 5, 90, 280, _NATURE, look=FIELDS),
    ZoneType("Urban", 3, 4, 30, 100, _URBAN, "beside:Commercial"),
    ZoneType("Commercial", 1, 1, 16, 16, _COMMERCIAL, "centre"),
)
# The totals fit the map. Otherwise the sea would get no more than an equal share.
_HARBOUR = (
    ZoneType("Sea", 1, 1, 640, 640, _WATER, "south"),
    ZoneType("Market", 1, 1, 45, 45, _COMMERCIAL, "centre"),
    ZoneType("Docks", 2, 2, 33, 66, _GREY, "beside:Sea"),
    ZoneType("Old town", 2, 3, 90, 200, "#e8c34a", "beside:Market"),
    ZoneType("Town", 4, 5, 130, 369, _URBAN, "beside:Docks"),
    ZoneType("Nature", 5, 7, 160, 440, _NATURE, "beside:Town"),
)
_ISLANDS = (
    ZoneType("Nature", 20, 24, 90, 1300, _NATURE),
    ZoneType("Urban", 6, 8, 24, 150, _URBAN, "beside:Nature"),
    ZoneType("Commercial", 3, 4, 12, 40, _COMMERCIAL, "beside:Urban"),
)
# What is left empty is open country. The plots are few enough for their numbers to be read on one page.
_REALM = (
    ZoneType("Capital", 1, 1, 3, 3, _COMMERCIAL, "centre"),
    ZoneType("Town", 2, 2, 1, 2, "#e8a75a", "beside:Farmland"),
    ZoneType("Village", 6, 6, 1, 6, "#e8c34a", "beside:Forest"),
    ZoneType("Castle", 2, 2, 1, 2, "#a78bda", "beside:Hills"),
    ZoneType("Farmland", 3, 3, 32, 96, "#e3dc7a", "beside:Capital"),
    ZoneType("Forest", 6, 6, 30, 180, _NATURE),
    ZoneType("Hills", 3, 3, 30, 90, "#c9b072", "beside:Mountains"),
    ZoneType("Mountains", 2, 2, 40, 80, _GREY, "edge"),
    ZoneType("Marsh", 1, 1, 24, 24, "#7fb8a0", "beside:Lake"),
    ZoneType("Lake", 1, 1, 14, 14, _WATER, "beside:Farmland"),
)
_RIVER_CITY = (
    ZoneType("Market", 1, 1, 30, 30, _COMMERCIAL, "centre"),
    ZoneType("Old town", 4, 4, 82, 328, "#e8c34a", "beside:Market"),
    ZoneType("Castle", 1, 1, 34, 34, "#a78bda", "beside:Old town"),
    ZoneType("Temple", 1, 1, 12, 12, "#4fc3b0", "beside:Market"),
    ZoneType("Houses", 4, 4, 48, 192, _URBAN, "beside:Old town"),
    ZoneType("Fields", 3, 3, 105, 315, "#b5d16b", "beside:Houses"),
    ZoneType("Woods", 3, 3, 60, 180, _NATURE, "edge"),
)
_HAMLET = (
    ZoneType("Market", 1, 1, 4, 4, _COMMERCIAL, "centre"),
    ZoneType("Chapel", 1, 1, 4, 4, "#4fc3b0", "beside:Market", look=TEMPLE),
    ZoneType("Houses", 2, 2, 22, 44, _URBAN, "beside:Market"),
    ZoneType("Fields", 4, 4, 40, 150, "#b5d16b", "beside:Houses"),
    ZoneType("Woods", 2, 3, 35, 80, _NATURE, "edge"),
)
_MODERN_CITY = (
    ZoneType("Commercial", 3, 3, 75, 210, _COMMERCIAL, "centre"),
    ZoneType("Urban", 7, 7, 170, 1100, _URBAN, "beside:Commercial"),
    ZoneType("Industry", 1, 1, 120, 120, _GREY, "edge", look=WORKSHOPS),
    ZoneType("Nature", 3, 3, 130, 330, _NATURE, "beside:Urban"),
)
_BY_A_RIVER = {"style": TOWN, "surround": COUNTRYSIDE, "has_river": True, "has_grid": False, "era": MEDIEVAL}
_OPEN: dict[str, Any] = {"has_river": False, "has_wall": False, "has_grid": False}
_CITY = _standard_types((5, 9, 130, 700), (22, 28, 160, 2400), (10, 14, 70, 600))

BUILT_IN_PRESETS = (
    Preset("Standard", MapSettings()),
    Preset("River city", MapSettings(35, 100, SCATTERED, _RIVER_CITY), drawing=_BY_A_RIVER | {"has_wall": True}),
    Preset("Hamlet", MapSettings(18, 100, SCATTERED, _HAMLET), drawing=_BY_A_RIVER | {"has_wall": False}),
    Preset(
        "Modern city",
        MapSettings(44, 100, SCATTERED, _MODERN_CITY),
        drawing=_BY_A_RIVER | {"has_wall": False, "era": MODERN},
    ),
    Preset(
        "Village battle mat",
        MapSettings(24, types=_VILLAGE),
        drawing=_OPEN | {"surround": COUNTRYSIDE, "has_grid": True},
    ),
    Preset(
        "Dense city",
        MapSettings(types=_CITY),
        drawing=_OPEN | {"surround": COUNTRYSIDE, "has_river": True, "has_wall": True, "era": MEDIEVAL},
    ),
    Preset("Harbour town", MapSettings(44, 100, SCATTERED, _HARBOUR, height=40), drawing=_OPEN),
    Preset("Archipelago", MapSettings(104, 80, SCATTERED, _ISLANDS), drawing=_OPEN | {"surround": SEA}),
    Preset(
        "Edge to edge",
        MapSettings(
            48,
            100,
            SCATTERED,
            tuple(
                replace(zone_type, min_zones=5, zone_max_size=2304, total_max_size=2304) for zone_type in DEFAULT_TYPES
            ),
        ),
    ),
    Preset("Four-player board", MapSettings(24, 100, FAIR, player_types(4, 144))),
    # Each may hold half of the board, so that it is still full with three players or two.
    Preset(
        "Six-player board",
        MapSettings(hexagon=7, grid="hex", max_occupied=100, layout=SYMMETRIC, types=player_types(6, 63)),
    ),
    Preset(
        "Hex realm",
        MapSettings(20, 100, SCATTERED, _REALM, height=28, grid="hex"),
        drawing=_BY_A_RIVER | {"style": REALM},
    ),
)

"""The named settings that come with Groundplan."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.zones.settings import DEFAULT_TYPES, SCATTERED, MapSettings, ZoneType


@dataclass(frozen=True)
class Preset:
    name: str
    settings: MapSettings
    path: Path | None = None


def _standard_types(*limits: tuple[int, int, int, int]) -> tuple[ZoneType, ...]:
    return tuple(ZoneType(kind.name, *row, kind.colour) for kind, row in zip(DEFAULT_TYPES, limits, strict=True))


_WATER = ZoneType("Water", 2, 3, 700, 1100, "#5aa9e6")
_INDUSTRY = ZoneType("Industry", 3, 5, 90, 320, "#9aa0a6")
_CITY = _standard_types((5, 9, 130, 700), (18, 24, 130, 2200), (10, 14, 60, 600))

BUILT_IN_PRESETS = (
    Preset("Standard", MapSettings()),
    Preset(
        "Village battle mat", MapSettings(24, types=_standard_types((3, 4, 90, 240), (3, 4, 30, 90), (1, 2, 12, 20)))
    ),
    Preset("Dense city", MapSettings(types=_CITY)),
    Preset("Harbour town", MapSettings(types=(*DEFAULT_TYPES, _WATER, _INDUSTRY))),
    Preset(
        "Archipelago",
        MapSettings(96, 80, SCATTERED, _standard_types((12, 18, 160, 1900), (7, 9, 70, 500), (4, 6, 30, 150))),
    ),
    Preset(
        "Edge to edge",
        MapSettings(
            48,
            100,
            SCATTERED,
            tuple(replace(kind, min_zones=5, zone_max_size=2304, total_max_size=2304) for kind in DEFAULT_TYPES),
        ),
    ),
)

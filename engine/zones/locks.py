"""Locked zones: what they carry into the next map, and the settings that cannot hold them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.errors import Problem
from engine.text.names import name_key
from engine.text.phrases import counted, listed, quoted
from engine.zones.grids import Grid, land_bounds, only_these
from engine.zones.settings import MapSettings, ZoneType, describe_cap, type_field
from engine.zones.zone_map import Zone, ZoneMap


@dataclass(frozen=True, eq=False)
class KeptLand:
    zones: tuple[Zone, ...]
    # Cut down to the smallest map that holds them.
    grid: Grid

    def of_type(self, zone_type: ZoneType) -> list[Zone]:
        wanted = name_key(zone_type.name)
        names = {name for name in {zone.type for zone in self.zones} if name_key(name) == wanted}
        return [zone for zone in self.zones if zone.type in names]


NOTHING_KEPT = KeptLand((), np.zeros((0, 0), np.uint16))


def kept_land(zone_map: ZoneMap, zone_ids: frozenset[int]) -> KeptLand:
    if not zone_ids:
        return NOTHING_KEPT
    grid = only_these(zone_ids)[zone_map.grid]
    side = max(land_bounds(grid)[2:])
    return KeptLand(tuple(zone for zone in zone_map.zones if zone.id in zone_ids), grid[:side, :side])


def with_locks(zone_map: ZoneMap, locked: frozenset[int]) -> ZoneMap:
    return replace(zone_map, zones=tuple(replace(zone, locked=zone.id in locked) for zone in zone_map.zones))


def lock_problems(settings: MapSettings, kept: KeptLand) -> Iterator[Problem]:
    """Why valid settings cannot hold the locked zones."""
    if not kept.zones:
        return
    if len(kept.grid) > settings.size:
        message = f"The locked zones need a Map size of at least {len(kept.grid)}. Raise it or unlock them."
        yield Problem(("size",), message)
    known = {name_key(zone_type.name) for zone_type in settings.types}
    for name in sorted({zone.type for zone in kept.zones}):
        if name_key(name) not in known:
            ids = listed(zone.id for zone in kept.zones if zone.type == name)
            message = f"The type {quoted(name)} is gone, but has locked zones ({ids}). Add it again or unlock them."
            yield Problem(("types",), message)
    needed = 0
    for index, zone_type in enumerate(settings.types):
        zones = kept.of_type(zone_type)
        plots = sum(zone.plots for zone in zones) + max(0, zone_type.min_zones - len(zones))
        needed += plots
        for field, message in _type_problems(zone_type, zones, plots):
            yield Problem((type_field(index, field),), f"{zone_type.name}: {message}. Raise it or unlock a zone.")
    if needed > settings.area_cap:
        yield Problem(
            ("size", "max_occupied"),
            f"The locked zones and Min zones need {counted(needed, 'plot')}, but {describe_cap(settings)}. "
            "Raise one of those or unlock a zone.",
        )


def _type_problems(zone_type: ZoneType, zones: list[Zone], plots: int) -> Iterator[tuple[str, str]]:
    if len(zones) > zone_type.max_zones:
        yield "max_zones", f"Max zones is {zone_type.max_zones:,}, with {counted(len(zones), 'zone')} locked"
    largest = max(zones, key=lambda zone: zone.plots, default=None)
    if largest and largest.plots > (limit := zone_type.zone_max_size):
        yield "zone_max_size", f"locked zone {largest.id} has {largest.plots:,} plots, above Zone max size ({limit:,})"
    if plots > (limit := zone_type.total_max_size):
        yield "total_max_size", f"the locked zones and Min zones need {plots:,} plots, above Total max size ({limit:,})"

"""Locked zones, and what they carry into the next map."""

from dataclasses import dataclass, field, replace

import numpy as np

from engine.text.names import name_key
from engine.zones.appearance import Drawing, Writing
from engine.zones.editing.annotate import with_names_stored
from engine.zones.grid.shape import Plot, Shape
from engine.zones.grid.zone_ids import Grid, land_bounds, only_these
from engine.zones.settings import ZoneType
from engine.zones.writing_rules import clean_battle_map, spot_on
from engine.zones.zone_map import Zone, ZoneMap


@dataclass(frozen=True, eq=False)
class KeptLand:
    zones: tuple[Zone, ...]
    # Cut down to the smallest map that holds them.
    grid: Grid
    # The types of these zones, as their map had them.
    types: tuple[ZoneType, ...]
    grid_kind: str = ""
    # Their names and notes, with the map's markers and a typed title.
    writing: Writing | None = None
    # The side of their map, if that was a hexagon.
    hexagon: int | None = None
    # Has the name set and the era that their names were suggested in.
    drawing: Drawing = field(default_factory=Drawing)

    def fits(self, shape: Shape) -> bool:
        height, width = self.grid.shape
        if height > shape.height or width > shape.width:
            return False
        return not shape.is_hexagon or not self.grid[~shape.inside[:height, :width]].any()

    def grid_on(self, shape: Shape) -> Grid:
        """A map of this shape, which it must fit, with nothing else on it."""
        grid = shape.empty_grid()
        grid[: self.grid.shape[0], : self.grid.shape[1]] = self.grid
        return grid

    def of_type(self, zone_type: ZoneType) -> list[Zone]:
        wanted = name_key(zone_type.name)
        names = {name for name in {zone.type for zone in self.zones} if name_key(name) == wanted}
        return [zone for zone in self.zones if zone.type in names]

    def free_pins(self, zone_type: ZoneType) -> list[Plot]:
        """The pins that start a new zone. One that lies on a locked zone does not."""
        height, width = self.grid.shape
        return [(x, y) for x, y in zone_type.pins if x >= width or y >= height or not self.grid[y, x]]

    def germs_needed(self, zone_type: ZoneType) -> int:
        """The fewest new zones that Min zones and the pins ask for."""
        return max(zone_type.min_zones - len(self.of_type(zone_type)), len(self.free_pins(zone_type)))


NOTHING_KEPT = KeptLand((), np.zeros((0, 0), np.uint16), ())


def kept_land(zone_map: ZoneMap, zone_ids: frozenset[int]) -> KeptLand:
    if not zone_ids:
        return NOTHING_KEPT
    grid = only_these(zone_ids)[zone_map.grid]
    land = land_bounds(grid)
    zones = tuple(zone for zone in zone_map.zones if zone.id in zone_ids)
    names = {zone.type for zone in zones}
    types = tuple(zone_type for zone_type in zone_map.settings.types if zone_type.name in names)
    writing = kept_writing(zone_map, zone_ids)
    # A copy, as a view would keep the whole grid in memory.
    cut = grid[: land.bottom, : land.right].copy()
    drawing = Drawing(era=zone_map.drawing.era, names=zone_map.drawing.names)
    return KeptLand(zones, cut, types, zone_map.settings.grid, writing, zone_map.settings.hexagon, drawing)


def kept_writing(zone_map: ZoneMap, zone_ids: frozenset[int]) -> Writing:
    return replace(with_names_stored(zone_map).writing.of_zones(zone_ids), suggested_title="")


def with_kept_writing(zone_map: ZoneMap, kept: KeptLand) -> ZoneMap:
    """For a map that grew around this land. If it is smaller than the last, what lay beyond moves to its edge."""
    if not (writing := kept.writing):
        return zone_map
    shape = zone_map.shape
    markers = tuple(replace(marker, spot=spot_on(shape, marker.spot)) for marker in writing.markers)
    spots = {zone_id: spot_on(shape, spot) for zone_id, spot in writing.label_spots.items()}
    battle_maps = tuple(clean_battle_map(shape, each) for each in writing.battle_maps)
    writing = replace(writing, markers=markers, label_spots=spots, battle_maps=battle_maps)
    return replace(zone_map, drawing=kept.drawing, writing=writing)


def with_locks(zone_map: ZoneMap, locked: frozenset[int]) -> ZoneMap:
    return replace(zone_map, zones=tuple(replace(zone, locked=zone.id in locked) for zone in zone_map.zones))

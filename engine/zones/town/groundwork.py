"""What a town has before its blocks: the land, the plazas and castles, the river, the wall and the main roads."""

from dataclasses import replace
from itertools import compress
from math import ceil, floor
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress, portion
from engine.zones.drawing.geometry import (
    Points,
    areas_of,
    as_shapes,
    coordinates,
    flags,
    inside,
    lengths,
    near,
    nearest_on,
    touching,
)
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import land_bounds
from engine.zones.looks import BUILT, CASTLE, LOOKS, MARKET, OLD_TOWN, TEMPLE
from engine.zones.town.blocks import Cell, cell_shapes
from engine.zones.town.districts.all import districts_of
from engine.zones.town.districts.castle import BAILEY, curtain_of
from engine.zones.town.districts.district import SMALL_ZONE
from engine.zones.town.districts.temple import CHAPEL_YARD, YARD
from engine.zones.town.lots import PLAZA
from engine.zones.town.main_roads import with_main_roads
from engine.zones.town.rings import polygon_of, ring_of
from engine.zones.town.river import find_river
from engine.zones.town.shapes import TownShapes, land_paths
from engine.zones.town.terrain import Terrain, is_island
from engine.zones.town.walls import castle_outlines, wall_rings, with_town_wall
from engine.zones.town_model import Town
from engine.zones.zone_map import ZoneMap

# With more built plots than this, each block is drawn whole.
MOST_PLOTS_WITH_HOUSES = 6000

# Wider land is planned in units of several plots, so that the work stays bounded.
MOST_UNITS_ACROSS = 260
_PRECINCTS_APART, _FROM_ITS_LIKE = 0.9, 3


class Groundwork:
    """What is in `kept` stays as it is, and the rest is laid out around it."""

    def __init__(self, zone_map: ZoneMap, seed: str, kept: Town | None, progress: Progress) -> None:
        used = zone_map.shape.bounds(land_bounds(zone_map.grid))
        scale = float(ceil(max(used.width, used.height) / MOST_UNITS_ACROSS))
        self._used = Rectangle(*(side / scale for side in used))
        frame = _page_around(self._used)
        town = Town(seed, scale, tuple(map(float, frame)), is_island(zone_map), (), era=zone_map.drawing.era)
        if kept and kept.scale == scale:
            town = replace(kept, seed=seed, frame=town.frame, is_island=town.is_island, era=town.era)
        self.terrain = terrain = Terrain(zone_map, town, frame)
        progress(0.1)

        held = TownShapes(town)
        self._fixed = shapely.union_all(as_shapes(held.blocks, shapely.buffer(held.buildings, 0.3, join_style="mitre")))
        land = terrain.land() if self._fixed.is_empty else terrain.land() | self._fixed.buffer(0.55, quad_segs=3)
        is_coarse = scale > 1 or terrain.built_area > MOST_PLOTS_WITH_HOUSES
        self.town = replace(town, land=land_paths(land), is_coarse=is_coarse)
        progress(0.2)

        self.heart = heart_of(terrain)
        # The blocks that are set aside first: plazas, castles and temples' yards.
        self.precincts = self._precincts()
        progress(0.3)
        if zone_map.drawing.has_river and not self.town.river:
            self._add_river()
        self.precincts = _cut_back(self.precincts, TownShapes(self.town).open_ground)
        progress(0.4)
        if zone_map.drawing.has_wall and not town.is_modern:
            self._add_wall()
        progress(0.5)
        self._add_roads(portion(progress, 0.5, 1))

    def _precincts(self) -> list[Cell]:
        ground, found = TownShapes(self.town).open_ground - self._fixed, list[Cell]()
        for look in (MARKET, CASTLE, TEMPLE):
            # A locked zone has brought its own.
            standing = TownShapes(self.town).blocks[flags(block.look == look for block in self.town.blocks)]
            own = districts_of(self.town)[look].precincts(self.terrain, ground)
            if own := list(compress(own, ~near(cell_shapes(own), standing, _FROM_ITS_LIKE))):
                ground -= shapely.union_all(shapely.buffer(cell_shapes(own), _PRECINCTS_APART, join_style="mitre"))
                found += own
        return found

    def _add_river(self) -> None:
        town = self.town
        avoided = shapely.union_all(as_shapes(self._fixed, cell_shapes(self.precincts)))
        waters, heart = TownShapes(town).waters, self.heart
        # Among islands, the largest has the river.
        mainland = max(areas_of(waters.land), key=shapely.area, default=None)
        if mainland and not inside(mainland, heart):
            hubs = (hub for hub in self.terrain.hubs_of(*BUILT).values() if inside(mainland, hub))
            heart = next(hubs, coordinates(mainland.representative_point())[0])
        if self.terrain.built_area < SMALL_ZONE:  # A river through its middle would leave nothing of it.
            avoided |= shapely.Point(heart).buffer(0.5)
        if river := find_river(waters, self.terrain, heart, avoided):
            self.town = replace(town, river=replace(river, id=town.last_id + 1), last_id=town.last_id + 1)

    def _add_wall(self) -> None:
        castles = [cell for cell in self.precincts if cell.form == BAILEY]
        others = [cell for cell in self.precincts if cell.form != BAILEY]
        curtains = as_shapes(castle_outlines(self.town), [curtain_of(each) for each in cell_shapes(castles)])
        old_castles = shapely.union_all(shapely.buffer(castle_outlines(self.town), 1))
        enclosed = shapely.union_all(as_shapes(self._fixed - old_castles, cell_shapes(others)))
        rings = wall_rings(self.terrain, TownShapes(self.town).waters, curtains, enclosed)
        self.town = with_town_wall(replace(self.town, wall_rings=rings), curtains)
        self.precincts = castles + _cut_back(others, TownShapes(self.town).open_ground)

    def _add_roads(self, progress: Progress) -> None:
        goals = [cell.middle for cell in self.precincts if cell.form == PLAZA]
        goals.sort(key=lambda goal: float(lengths(goal - self.heart)))
        if not goals and self.terrain.built.any():
            goals = [self.heart]
        goals += [nearest_on(castle.buffer(0.7), self.heart) for castle in cell_shapes(self.precincts, BAILEY)]
        goals += _hearts_elsewhere(self.terrain, TownShapes(self.town).waters.land, goals)
        left, top, right, bottom = self._used
        around = Rectangle(left - 3, top - 3, right + 3, bottom + 3)
        obstacles = as_shapes(self._fixed, cell_shapes(self.precincts, BAILEY, YARD, CHAPEL_YARD))
        self.town = with_main_roads(self.town, self.terrain, around, goals, obstacles, progress)
        shapes = TownShapes(self.town)
        if self.town.wall_rings and not touching(shapes.wall_lines, shapes.street_lines).any():
            # No road found room for a gate, and a town is better open than sealed.
            self.town = with_town_wall(replace(self.town, wall_rings=()), as_shapes())


def _page_around(used: Rectangle) -> Rectangle:
    """With room for the title, and for a page of another shape."""
    margin = 0.26 * max(used.width, used.height) + 5 + abs(used.width - used.height) / 3
    left, top, right, bottom = used
    return Rectangle(floor(left - margin), floor(top - margin), ceil(right + margin), ceil(bottom + margin))


def heart_of(terrain: Terrain) -> Points:
    """In a market if there is one. Of several zones, in the one that is large and central."""
    for looks in ((MARKET,), (OLD_TOWN,), BUILT, LOOKS):
        if hubs := terrain.hubs_of(*looks):
            points, sizes = np.array(list(hubs.values())), np.array([terrain.sizes[zone] for zone in hubs])
            middle = np.average(points, axis=0, weights=sizes)
            found: Points = points[(2 * np.sqrt(sizes) - lengths(points - middle)).argmax()]
            return found
    frame = terrain.frame
    return np.array([frame.left + frame.width / 2, frame.top + frame.height / 2])


def _hearts_elsewhere(terrain: Terrain, land: Any, goals: list[Points]) -> list[Points]:
    """For each piece of land that is built on but has no goal for its roads."""
    hubs = np.reshape(list(terrain.hubs_of(*BUILT).values()), (-1, 2))
    pieces = (piece for piece in areas_of(land) if not inside(piece, np.reshape(goals, (-1, 2))).any())
    return [own[0] for piece in pieces if len(own := hubs[inside(piece, hubs)])]


def _cut_back(cells: list[Cell], ground: Any) -> list[Cell]:
    """Each reduced to the ground that the earlier ones have left."""
    found = []
    for cell in cells:
        if len(pieces := areas_of(polygon_of(cell.ring) & ground, 0.4 * cell.area)):
            found.append(replace(cell, ring=ring_of(largest := max(pieces, key=shapely.area))))
            ground = ground - largest
    return found

"""The town wall, with towers at its corners and a gate wherever a road passes. Each length has at least one."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.town.geometry import Points, Shapes, as_shapes, first_come, spots, touching
from engine.zones.town.rasters import Field, blurred, depth_in
from engine.zones.town.roads import Roads
from engine.zones.town.terrain import Terrain

WALL_WIDTH = 0.3
TOWER_RADIUS = 0.36

_WIDEST_GREEN = 3.5  # Half the widest open ground that the wall takes in, rather than go around it.
_CLEARANCE = 0.7
_SMALLEST_WALLED = 0.3  # of the largest built area
_BETWEEN_TOWERS = 5
_LEAST_LANDWARD = 0.3
_SHORTEST_STRETCH = 2.5
_POSTERN_WIDTH = 0.95


@dataclass(frozen=True)
class Wall:
    stretches: Shapes
    towers: Points
    gates: Points

    def footprint(self) -> Shapes:
        return as_shapes(
            shapely.buffer(self.stretches, WALL_WIDTH / 2 + 0.1, quad_segs=2),
            shapely.buffer(spots(self.towers), TOWER_RADIUS + 0.08, quad_segs=2),
        )


def wall_line(terrain: Terrain) -> Shapes:
    """Around the larger built areas, and ending at the water."""
    near = depth_in(~(terrain.built & (terrain.crowding > 0.45)), _WIDEST_GREEN + 1) < _WIDEST_GREEN
    # The water is a wall already, so the town counts as reaching into it.
    near |= (terrain.inland < 0) & (blurred(near, 1) > 0.1)
    inside = blurred(depth_in(near, _WIDEST_GREEN), 0.8) - (_WIDEST_GREEN - _CLEARANCE - 0.4)
    line = _dry_outline(terrain, inside, 0.8)
    all_round = _dry_outline(terrain, np.minimum(inside, blurred(terrain.inland, 0.8) - 0.55), 0.4)
    # Where a town nearly fills its island, a wall on the landward side alone would hardly be seen.
    return line if shapely.length(line).sum() > _LEAST_LANDWARD * shapely.length(all_round).sum() else all_round


def _dry_outline(terrain: Terrain, inside: Field, tolerance: float) -> Shapes:
    areas = terrain.raster.above(inside, 0)
    areas = areas[shapely.area(areas) >= _SMALLEST_WALLED * shapely.area(areas).max(initial=0)]
    rings = shapely.segmentize(shapely.simplify(shapely.get_exterior_ring(areas), tolerance), _BETWEEN_TOWERS)
    dry = as_shapes(shapely.intersection(rings, terrain.land))
    joined = as_shapes(shapely.line_merge(shapely.MultiLineString(list(dry[shapely.length(dry) > 0]))))
    return joined[shapely.length(joined) > _SHORTEST_STRETCH]


def gateless(line: Shapes, roads: Roads) -> Shapes:
    return line[~touching(line, roads.lines)] if len(line) else line


def wall_with_gates(line: Shapes, roads: Roads) -> Wall:
    if not len(line):
        return Wall(line, np.zeros((0, 2)), np.zeros((0, 2)))
    # Where no road can reach a length of wall, it opens in the middle.
    posterns = as_shapes(shapely.line_interpolate_point(gateless(line, roads), 0.5, normalized=True))
    strips = roads.strips(TOWER_RADIUS * 0.85)
    # The strip of a short, sharp bend crosses itself, and could not be joined to the others.
    passages = shapely.make_valid(strips[touching(strips, line)])
    openings = as_shapes(passages, shapely.buffer(posterns, _POSTERN_WIDTH / 2))
    stretches = as_shapes(shapely.difference(line, shapely.union_all(openings)))
    stretches = as_shapes(shapely.line_merge(shapely.MultiLineString(list(stretches))))
    stretches = stretches[shapely.length(stretches) > 0.5]
    ends = shapely.get_coordinates(shapely.boundary(stretches))
    towers = np.concatenate([ends, shapely.get_coordinates(stretches)])
    gates = shapely.get_coordinates(
        shapely.intersection(shapely.union_all(line), shapely.union_all(roads.lines[touching(roads.lines, line)]))
    )
    gates = np.concatenate([gates, shapely.get_coordinates(posterns)])
    return Wall(stretches, towers[first_come(shapely.buffer(spots(towers), TOWER_RADIUS * 1.15, quad_segs=2))], gates)

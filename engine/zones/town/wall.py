"""The town wall, with towers at its corners and a gate wherever a road passes. Each length has at least one."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.town.geometry import (
    Points,
    Shapes,
    as_shapes,
    directions,
    first_come,
    lengths,
    segments,
    spots,
    touching,
)
from engine.zones.town.rasters import Field, blurred, depth_in
from engine.zones.town.roads import STREET, WIDTHS, Roads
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

_CLEAR_OF_THE_ENDS = 1.2
_BETWEEN_TRIES = 0.5
_LONGEST_WAY = 6
_BEYOND_THE_GATE = 0.5
# What a way may be longer by, in units, for each of these.
_FOR_A_WIDER_STREET, _FOR_OPEN_WATER, _FOR_MEETING_SQUARELY = 0.6, 1.5, 8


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


def with_gateways(roads: Roads, line: Shapes, terrain: Terrain, obstacles: Shapes) -> Roads:
    for piece in gateless(line, roads):
        if (way := _best_way(piece, roads, terrain, obstacles)) is not None:
            curve = np.linspace(way[0], way[1], 4)
            roads = Roads(np.concatenate([roads.curves, curve[None]]), np.append(roads.classes, STREET), terrain)
    return roads


def _best_way(wall: shapely.LineString, roads: Roads, terrain: Terrain, obstacles: Shapes) -> Points | None:
    """Its two ends. It is short, leaves a wide street, and leads to water where a pier could stand."""
    along = np.arange(_CLEAR_OF_THE_ENDS, wall.length - _CLEAR_OF_THE_ENDS, _BETWEEN_TRIES)
    before, tries, after = (shapely.line_interpolate_point(wall, along + step) for step in (-0.6, 0, 0.6))
    junctions = roads.curves[:, [0, 3]].reshape(-1, 2)
    place, junction = shapely.STRtree(spots(junctions)).query(tries, "dwithin", _LONGEST_WAY)
    starts, gates = junctions[junction], shapely.get_coordinates(tries)[place]
    out = directions(gates - starts)
    ends = gates + _BEYOND_THE_GATE * out
    slant = np.abs((directions(shapely.get_coordinates(after) - shapely.get_coordinates(before))[place] * out).sum(1))
    costs = lengths(gates - starts) + _FOR_MEETING_SQUARELY * slant - _FOR_A_WIDER_STREET * roads.classes[junction // 2]
    costs -= _FOR_OPEN_WATER * (terrain.inland_at(gates + 2.5 * out) < -1.2)
    for best in np.argsort(costs, kind="stable").tolist():
        way = segments(starts[best], ends[best])
        if terrain.land.contains(way[0]) and not touching(shapely.buffer(way, WIDTHS[STREET]), obstacles).any():
            return np.array([starts[best], ends[best]])
    return None

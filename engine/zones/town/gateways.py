"""A street to a gate for each length of wall that no road crosses, as on an island."""

import numpy as np
import shapely

from engine.zones.town.geometry import Points, Shapes, directions, lengths, segments, spots, touching
from engine.zones.town.roads import STREET, WIDTHS, Roads
from engine.zones.town.terrain import Terrain
from engine.zones.town.wall import gateless

_CLEAR_OF_THE_ENDS = 1.2
_BETWEEN_TRIES = 0.5
_LONGEST_WAY = 6
_BEYOND_THE_GATE = 0.5
# What a way may be longer by, in units, for each of these.
_FOR_A_WIDER_STREET, _FOR_OPEN_WATER, _FOR_MEETING_SQUARELY = 0.6, 1.5, 8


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

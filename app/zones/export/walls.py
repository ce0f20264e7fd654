"""What blocks sight in a town: its buildings, its wall and its gates. Points are in grid squares."""

from dataclasses import dataclass
from math import dist

import numpy as np
import shapely

from engine.zones.town.geometry import Boxes, Points, as_shapes, heading, lengths, spots
from engine.zones.town.plan import Plan
from engine.zones.town.wall import TOWER_RADIUS, wall_line

# Foundry's importer drops a corner that is nearer than 0.3 squares to the one before. This leaves room for rounding.
SHORTEST_SEGMENT = 0.302

_MOST_TOWER_SIDES = 12
_HAIR = 1e-4


@dataclass(frozen=True)
class Walls:
    # A closed one ends with its first point.
    lines: list[Points]
    # The two ends of each.
    gates: list[Points]

    @property
    def shortest(self) -> float:
        return min((float(lengths(np.diff(line, axis=0)).min()) for line in self.lines), default=np.inf)


def town_walls(plan: Plan, squares: int, margin: int) -> Walls:
    """Measured from the corner of a picture that has `margin` plots around the map."""
    scale, shift = plan.terrain.unit * squares, margin * squares
    buildings = Boxes.joined(plan.houses, *plan.markets.landmarks).corners[:, [0, 1, 2, 3, 0]] * scale
    stretches = [_thinned(shapely.get_coordinates(stretch) * scale) for stretch in plan.wall.stretches]
    towers = plan.wall.towers[:, None] * scale + _ring(TOWER_RADIUS * scale)
    lines = [line + shift for line in (*buildings, *stretches, *towers)]
    return Walls(lines, [gate * scale + shift for gate in _gates(plan)])


def _thinned(points: Points) -> Points:
    """As the importer would do it, but keeping both ends."""
    kept = [points[0]]
    for point in points[1:-1]:
        if min(dist(point, kept[-1]), dist(point, points[-1])) >= SHORTEST_SEGMENT:
            kept.append(point)
    return np.array([*kept, points[-1]])


def _ring(radius: float) -> Points:
    """With as many sides as are long enough."""
    fitting = (
        sides for sides in range(_MOST_TOWER_SIDES, 4, -1) if 2 * radius * np.sin(np.pi / sides) >= SHORTEST_SEGMENT
    )
    sides = next(fitting, 4)
    return heading(np.arange(sides + 1) % sides / sides) * radius


def _gates(plan: Plan) -> list[Points]:
    """The gaps in the wall that a road passes through."""
    if not len(plan.wall.gates):
        return []
    standing = shapely.buffer(shapely.MultiLineString(list(plan.wall.stretches)), _HAIR, quad_segs=1)
    missing = as_shapes(shapely.difference(wall_line(plan.terrain), standing))
    gaps = as_shapes(shapely.line_merge(shapely.MultiLineString(list(missing))))
    is_gate = shapely.dwithin(gaps, shapely.multipoints(spots(plan.wall.gates)), _HAIR) & ~shapely.is_closed(gaps)
    return [shapely.get_coordinates(gap)[[0, -1]] for gap in gaps[is_gate]]

"""What blocks sight in a town: its buildings, its wall and its towers. Points are in grid squares."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist

import numpy as np
import shapely

from engine.zones.town.geometry import Boxes, Points, heading, lengths
from engine.zones.town.plan import TownPlan
from engine.zones.town.wall import TOWER_RADIUS, Wall

# Foundry's importer drops a corner that is nearer than 0.3 squares to the one before. This leaves room for rounding.
SHORTEST_SEGMENT = 0.302

_MOST_TOWER_SIDES = 12
_NARROWEST_GATE = 1  # A token is a square wide.
_SMALLEST_TOWER = SHORTEST_SEGMENT / 2**0.5  # the radius of one with four sides


@dataclass(frozen=True)
class Walls:
    # A closed one ends with its first point.
    lines: list[Points]

    @property
    def shortest(self) -> float:
        return min((float(lengths(np.diff(line, axis=0)).min()) for line in self.lines), default=np.inf)


def town_walls(plan: TownPlan, squares: int, margin: int) -> Walls:
    """Measured from the corner of a picture that has `margin` plots around the map."""
    scale, shift = plan.terrain.unit * squares, margin * squares
    buildings = Boxes.joined(plan.houses, *plan.markets.landmarks).corners[:, [0, 1, 2, 3, 0]] * scale
    stretches = [_thinned(shapely.get_coordinates(stretch) * scale) for stretch in plan.wall.stretches]
    return Walls([line + shift for line in (*buildings, *stretches, *_towers(plan.wall, scale))])


def _towers(wall: Wall, scale: float) -> Iterator[Points]:
    """Those that flank a gate nearly touch, so their outlines shrink until a token can pass."""
    for middle in wall.towers * scale:
        to_gate = lengths(wall.gates * scale - middle).min(initial=np.inf)
        if (radius := min(TOWER_RADIUS * scale, to_gate - _NARROWEST_GATE / 2)) >= _SMALLEST_TOWER:
            yield middle + _ring(radius)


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

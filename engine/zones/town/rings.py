"""Outlines as plain lists of points, and how to cut one in two. For a few corners, Python is quicker than shapely."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise
from math import cos, dist, hypot, inf, sin, sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.zones.grid.shape import Point
from engine.zones.town.spatial_random import Dice

# Anticlockwise as shapely counts, and with no repeated last point.
Ring = list[Point]

_MOST_STARTS = 14
# The sine of the turn from which a corner counts as pointing inwards.
_INWARD_TURN = -0.6
_SHORTEST_BENT, _BENDS_APART, _MOST_BENDS = 2.6, 2.4, 4


def ring_of(polygon: Any) -> Ring:
    corners = shapely.get_coordinates(shapely.orient_polygons(polygon.simplify(0.001)).exterior)
    return [(x, y) for x, y in corners[:-1].tolist()]


def polygon_of(ring: Ring) -> Any:
    return shapely.polygons(np.array(ring))


class Cut(NamedTuple):
    """A straight line across an outline. Each end lies on the side with that index."""

    badness: float
    start: Point
    first_side: int
    end: Point
    last_side: int


class Outline:
    """A ring with its measures."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        # Each as its start and its step.
        self._sides = [(ax, ay, bx - ax, by - ay) for (ax, ay), (bx, by) in pairwise([*ring, ring[0]])]
        # Twice the area that the sides before each corner sweep about the origin.
        self._swept = [0.0]
        total = x = y = 0.0
        for ax, ay, dx, dy in self._sides:
            weight = ax * dy - ay * dx
            total, x, y = total + weight, x + (2 * ax + dx) * weight, y + (2 * ay + dy) * weight
            self._swept.append(total)
        self.area = total / 2
        self.middle: Point = (x / (3 * total), y / (3 * total)) if abs(total) > 1e-9 else ring[0]

    @property
    def length(self) -> float:
        return sum(hypot(dx, dy) for _, _, dx, dy in self._sides)

    def holds(self, point: Point) -> bool:
        x, y = point
        crossed = [ax for ax, ay, dx, dy in self._sides if (ay > y) != (ay + dy > y) and x < ax + (y - ay) * dx / dy]
        return len(crossed) % 2 == 1

    def best_cut(self, crookedness: float, dice: Dice, tries: int) -> Cut | None:
        """The one that leaves two halves most like squares. `crookedness`, from 0 to 1, lets it slant."""
        sizes = [hypot(dx, dy) for _, _, dx, dy in self._sides]
        walked = [0.0, *accumulate(sizes)]
        cuts = (
            self._cut_from(side, share, dice.between(-0.22, 0.22) * crookedness, handicap, sizes, walked)
            for side, share, handicap in self._starts(sizes, walked, dice, tries)
        )
        return min(filter(None, cuts), default=None)

    def _starts(
        self, sizes: list[float], walked: list[float], dice: Dice, tries: int
    ) -> Iterator[tuple[int, float, float]]:
        """Where cuts may start: a side, a share of its length, and what that adds to the cut's badness."""
        yield sizes.index(max(sizes)), dice.between(0.4, 0.6), 0
        for _ in range(tries):
            yield bisect(walked, dice.roll() * walked[-1], hi=len(sizes)) - 1, dice.between(0.3, 0.7), 0
        # A corner that points inwards is the natural place for a cut.
        inward = [
            index
            for index, (before, after) in enumerate(pairwise([self._sides[-1], *self._sides]))
            if before[2] * after[3] - before[3] * after[2] < _INWARD_TURN * sizes[index - 1] * sizes[index]
        ]
        for index in inward[: _MOST_STARTS - tries - 1]:
            yield index, 0, -0.45

    def _cut_from(
        self, first: int, share: float, slant: float, handicap: float, sizes: list[float], walked: list[float]
    ) -> Cut | None:
        ax, ay, dx, dy = self._sides[first]
        if dx * dy == 0:  # The page's own edge is no guide.
            handicap += 1.5
        x, y = ax + share * dx, ay + share * dy
        dx, dy = dx / sizes[first], dy / sizes[first]
        way_x, way_y = -dy * cos(slant) - dx * sin(slant), dx * cos(slant) - dy * sin(slant)
        length, last, along = self._first_hit(x, y, way_x, way_y, first)
        if not 0.05 < length < inf:
            return None
        end_x, end_y = x + length * way_x, y + length * way_y

        # The half that lies from the first side round to the last.
        swept, wraps = self._swept, last < first
        to_start = swept[first] + share * (swept[first + 1] - swept[first])
        to_end = swept[last] + along * (swept[last + 1] - swept[last]) + wraps * swept[-1]
        area = (to_end - to_start + end_x * y - end_y * x) / 2
        around = walked[last] + along * sizes[last] + wraps * walked[-1] - walked[first] - share * sizes[first]
        imbalance = abs(area / self.area - 0.5)
        if imbalance > 0.47:
            return None

        # A square's outline is 4 times the root of its area, and a thin or pointed shape's is longer.
        thinness = max((around + length) / sqrt(area), (walked[-1] - around + length) / sqrt(self.area - area))
        askew = (way_x * self._sides[last][2] + way_y * self._sides[last][3]) / sizes[last]
        if sizes[last] > 1 and min(along, 1 - along) * sizes[last] < 0.5:  # It ends close by a corner.
            handicap += 0.3
        badness = 1.3 * thinness + length / sqrt(self.area) + 4 * imbalance**2 + 2.2 * askew**2 + handicap
        return Cut(badness, (x, y), first, (end_x, end_y), last)

    def _first_hit(self, x: float, y: float, way_x: float, way_y: float, own: int) -> tuple[float, int, float]:
        """How many steps a ray goes, which side other than its `own` it meets, and at what share of that side."""
        best = inf, own, 0.0
        for index, (ax, ay, dx, dy) in enumerate(self._sides):
            across = way_x * dy - way_y * dx
            if across and 0 <= (along := ((ax - x) * way_y - (ay - y) * way_x) / across) <= 1 and index != own:
                steps = ((ax - x) * dy - (ay - y) * dx) / across
                if 1e-6 < steps < best[0]:
                    best = steps, index, along
        return best

    def bent(self, cut: Cut, crookedness: float, dice: Dice) -> list[Point]:
        """A long cut with a slight bow, if that stays inside."""
        (x, y), straight = cut.start, [cut.start, cut.end]
        dx, dy = cut.end[0] - x, cut.end[1] - y
        if (length := hypot(dx, dy)) < _SHORTEST_BENT:
            return straight
        count = min(_MOST_BENDS, int(length / _BENDS_APART))
        bow = dice.between(-1, 1) * (0.025 + 0.07 * crookedness)
        bends = []
        for step in range(1, count + 1):
            share = step / (count + 1)
            aside = bow * 4 * share * (1 - share) + dice.between(-0.02, 0.02) * crookedness
            bends.append((x + share * dx - aside * dy, y + share * dy + aside * dx))
        line = [cut.start, *bends, cut.end]
        is_clear = all(
            self._first_hit(ax, ay, bx - ax, by - ay, -1)[0] > 0.999 for (ax, ay), (bx, by) in pairwise(line)
        )
        return line if is_clear and self.holds(bends[0]) else straight

    def halves(self, cut: Cut, line: list[Point]) -> list["Outline"]:
        """`line` is the way that the cut takes."""
        corners = self.ring[cut.first_side + 1 :] + self.ring[: cut.first_side + 1]
        split = (cut.last_side - cut.first_side) % len(corners)
        halves = [*corners[:split], *line[::-1]], [*corners[split:], *line]
        return [Outline([a for a, b in pairwise([*half, half[0]]) if dist(a, b) > 1e-6]) for half in halves]

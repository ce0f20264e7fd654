# cython: language_level=3, auto_pickle=False
"""Outlines as plain lists of points, and how to cut one in two. It is compiled where there is a compiler."""

from bisect import bisect
from itertools import pairwise
from math import dist, inf
from typing import Any, NamedTuple

import cython
import numpy as np
import shapely
from cython.cimports.libc.math import sqrt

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


@cython.final
@cython.cclass
class _Side:
    """Its start, and its step to the next corner."""

    x: float
    y: float
    dx: float
    dy: float
    length: float
    # From the ring's first corner to this side: the way along it, and twice the area that it sweeps about the origin.
    walked: float
    swept: float

    @cython.cfunc
    def swept_to(self, share: float) -> float:
        return self.swept + share * (self.x * self.dy - self.y * self.dx)


@cython.final
@cython.cclass
class Outline:
    """A ring with its measures."""

    ring = cython.declare(list[Point], visibility="readonly")
    length = cython.declare(float, visibility="readonly")
    area = cython.declare(float, visibility="readonly")
    middle = cython.declare(tuple, visibility="readonly")
    _sides: list[_Side]

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self._sides = []
        walked: float = 0
        swept: float = 0
        x: float = 0
        y: float = 0
        end_x: float
        end_y: float
        for index, start in enumerate(ring, 1 - len(ring)):
            side: _Side = _Side.__new__(_Side)
            (side.x, side.y), (end_x, end_y), side.walked, side.swept = start, ring[index], walked, swept
            side.dx, side.dy = end_x - side.x, end_y - side.y
            side.length = sqrt(side.dx * side.dx + side.dy * side.dy)
            weight: float = side.x * side.dy - side.y * side.dx
            x, y = x + (2 * side.x + side.dx) * weight, y + (2 * side.y + side.dy) * weight
            walked, swept = walked + side.length, swept + weight
            self._sides.append(side)
        self.length, self.area = walked, swept / 2
        self.middle = (x / (3 * swept), y / (3 * swept)) if abs(swept) > 1e-9 else ring[0]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        side: _Side
        left: float = inf
        top: float = inf
        right: float = -inf
        bottom: float = -inf
        for side in self._sides:
            left, top, right, bottom = min(left, side.x), min(top, side.y), max(right, side.x), max(bottom, side.y)
        return left, top, right, bottom

    def holds(self, point: Point) -> bool:
        side: _Side
        x: float
        y: float
        (x, y), is_inside = point, False
        for side in self._sides:
            if (side.y > y) != (side.y + side.dy > y) and x < side.x + (y - side.y) * side.dx / side.dy:
                is_inside = not is_inside
        return is_inside

    def probes(self, shares: tuple[float, ...]) -> list[Point]:
        """Its middle, and the points at these shares of the way from there to about six of its corners."""
        side: _Side
        share: float
        x: float = self.middle[0]
        y: float = self.middle[1]
        found = [self.middle]
        for side in self._sides[:: len(self._sides) // 6 or 1]:
            for share in shares:
                found.append((x + (side.x - x) * share, y + (side.y - y) * share))
        return found

    def best_cut(self, crookedness: float, dice: Dice, tries: int) -> Cut | None:
        """The one that leaves two halves most like squares. `crookedness`, from 0 to 1, lets it slant."""
        best: Cut | None = None
        for side, share, handicap in self._starts(dice, tries):
            slant = dice.between(-0.22, 0.22) * crookedness
            best = self._cut_from(side, share, slant, handicap, best.badness if best else inf) or best
        return best

    def _starts(self, dice: Dice, tries: int) -> list[tuple[int, float, float]]:
        """Where cuts may start: a side, a share of its length, and what that adds to the cut's badness."""
        side: _Side
        sizes, walked = [side.length for side in self._sides], [side.walked for side in self._sides]
        starts = [(sizes.index(max(sizes)), dice.between(0.4, 0.6), 0.0)]
        starts += [(bisect(walked, dice.roll() * self.length) - 1, dice.between(0.3, 0.7), 0) for _ in range(tries)]
        # A corner that points inwards is the natural place for a cut.
        before: _Side = self._sides[-1]
        for index, side in enumerate(self._sides):
            if before.dx * side.dy - before.dy * side.dx < _INWARD_TURN * before.length * side.length:
                starts.append((index, 0, -0.45))
            before = side
        return starts[:_MOST_STARTS]

    @cython.cfunc
    def _cut_from(self, first: int, share: float, slant: float, handicap: float, to_beat: float) -> Cut | None:
        """`slant` is how far it runs along the first side for each step away from it. A worse cut is None."""
        start: _Side = self._sides[first]
        if start.dx * start.dy == 0:  # The page's own edge is no guide.
            handicap += 1.5
        x: float = start.x + share * start.dx
        y: float = start.y + share * start.dy
        size: float = start.length * sqrt(1 + slant * slant)
        way_x: float = (-start.dy - start.dx * slant) / size
        way_y: float = (start.dx - start.dy * slant) / size
        length: float
        along: float
        length, last, along = self._first_hit(x, y, way_x, way_y, first)
        if not 0.05 < length < inf:
            return None
        end: _Side = self._sides[last]
        end_x: float = x + length * way_x
        end_y: float = y + length * way_y

        # The half that lies from the first side round to the last.
        area: float = (end.swept_to(along) - start.swept_to(share) + end_x * y - end_y * x) / 2
        around: float = end.walked + along * end.length - start.walked - share * start.length
        if last < first:
            area, around = area + self.area, around + self.length
        imbalance: float = area / self.area - 0.5
        if abs(imbalance) > 0.47:
            return None

        # A square's outline is 4 times the root of its area, and a thin or pointed shape's is longer.
        thinness: float = max((around + length) / sqrt(area), (self.length - around + length) / sqrt(self.area - area))
        askew: float = (way_x * end.dx + way_y * end.dy) / end.length
        if end.length > 1 and min(along, 1 - along) * end.length < 0.5:  # It ends close by a corner.
            handicap += 0.3
        badness: float = 1.3 * thinness + length / sqrt(self.area) + 4 * imbalance * imbalance + 2.2 * askew * askew
        return Cut(badness + handicap, (x, y), first, (end_x, end_y), last) if badness + handicap < to_beat else None

    @cython.cfunc
    def _first_hit(self, x: float, y: float, way_x: float, way_y: float, own: int) -> tuple[float, int, float]:
        """How many steps a ray goes, which side other than its `own` it meets, and at what share of that side."""
        side: _Side
        nearest: float = inf
        best = inf, own, 0.0
        for index, side in enumerate(self._sides):
            across: float = way_x * side.dy - way_y * side.dx
            along: float = ((side.x - x) * way_y - (side.y - y) * way_x) / across if across else -1
            if 0 <= along <= 1 and index != own:
                steps: float = ((side.x - x) * side.dy - (side.y - y) * side.dx) / across
                if 1e-6 < steps < nearest:
                    nearest, best = steps, (steps, index, along)
        return best

    def bent(self, cut: Cut, crookedness: float, dice: Dice) -> list[Point]:
        """A long cut with a slight bow, if that stays inside."""
        (x, y), straight = cut.start, [cut.start, cut.end]
        dx, dy = cut.end[0] - x, cut.end[1] - y
        if (length := dist(cut.start, cut.end)) < _SHORTEST_BENT:
            return straight
        count = min(_MOST_BENDS, int(length / _BENDS_APART))
        bow = dice.between(-1, 1) * (0.025 + 0.07 * crookedness)
        bends = []
        for step in range(1, count + 1):
            share = step / (count + 1)
            aside = bow * 4 * share * (1 - share) + dice.between(-0.02, 0.02) * crookedness
            bends.append((x + share * dx - aside * dy, y + share * dy + aside * dx))
        line = [cut.start, *bends, cut.end]
        hits = [self._first_hit(ax, ay, bx - ax, by - ay, -1)[0] for (ax, ay), (bx, by) in pairwise(line)]
        return line if min(hits) > 0.999 and self.holds(bends[0]) else straight

    def halves(self, cut: Cut, line: list[Point]) -> list["Outline"]:
        """`line` is the way that the cut takes."""
        corners = self.ring[cut.first_side + 1 :] + self.ring[: cut.first_side + 1]
        split = (cut.last_side - cut.first_side) % len(corners)
        return [Outline(_without_repeats(half)) for half in (corners[:split] + line[::-1], corners[split:] + line)]


def _without_repeats(ring: Ring) -> Ring:
    kept = []
    for index, corner in enumerate(ring, 1 - len(ring)):
        dx: float = ring[index][0] - corner[0]
        dy: float = ring[index][1] - corner[1]
        if dx * dx + dy * dy > 1e-12:
            kept.append(corner)
    return kept

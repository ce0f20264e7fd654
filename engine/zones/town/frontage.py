# cython: language_level=3, auto_pickle=False
"""Fits the houses of a terrace into the ground along a street. It is compiled where there is a compiler."""

from math import inf

import cython
from cython.cimports.libc.math import sqrt

from engine.zones.grid.shape import Point
from engine.zones.town.lots import SMALLEST_HOUSE, Front
from engine.zones.town.rings import Ring

# Houses stand this far short of any border, so that rounding cannot make them overlap.
_GAP = cython.declare(float, 0.002)
# How far behind the front the ground must be free for a house to start there.
_THRESHOLD = 0.06
_NARROWEST_DOORWAY = 0.16


@cython.final
@cython.cclass
class _Border:
    """A straight line with no free ground on its right."""

    x: float
    y: float
    end_x: float
    end_y: float

    @cython.cfunc
    def x_at(self, y: float) -> float:
        return self.x + (y - self.y) * (self.end_x - self.x) / (self.end_y - self.y)

    @cython.cfunc
    def is_beside(self, left: float, right: float, depth: float) -> cython.bint:
        is_along: cython.bint = min(self.x, self.end_x) < right and max(self.x, self.end_x) > left
        return is_along and min(self.y, self.end_y) < depth and max(self.y, self.end_y) > _GAP / 2

    @cython.cfunc
    def crosses(self, convex: Ring) -> cython.bint:
        enters: float = 0
        leaves: float = 1
        ax: float
        ay: float
        bx: float
        by: float
        ax, ay = convex[-1]
        for bx, by in convex:
            at_start: float = (bx - ax) * (self.y - ay) - (by - ay) * (self.x - ax)
            at_end: float = (bx - ax) * (self.end_y - ay) - (by - ay) * (self.end_x - ax)
            if at_start <= 0 and at_end <= 0:
                return False
            if at_start < 0:
                enters = max(enters, at_start / (at_start - at_end))
            elif at_end < 0:
                leaves = min(leaves, at_start / (at_start - at_end))
            ax, ay = bx, by
        return enters < leaves

    @cython.cfunc
    def clipped(self, convex: Ring) -> Ring:
        """The part that lies on the free side of this line, were it endless."""
        dx: float = self.end_x - self.x
        dy: float = self.end_y - self.y
        margin: float = _GAP * sqrt(dx * dx + dy * dy)
        kept = []
        ax: float
        ay: float
        bx: float
        by: float
        ax, ay = convex[-1]
        for bx, by in convex:
            before: float = dx * (ay - self.y) - dy * (ax - self.x) - margin
            after: float = dx * (by - self.y) - dy * (bx - self.x) - margin
            if (before > 0) != (after > 0):
                share: float = before / (before - after)
                kept.append((ax + share * (bx - ax), ay + share * (by - ay)))
            if after > 0:
                kept.append((bx, by))
            ax, ay = bx, by
        return kept


@cython.final
@cython.cclass
class Frontage:
    """A parcel as seen from one of its fronts: x runs along the street, and y away from it.

    `rings` are the parcel's outline, anticlockwise, and then its holes and what is taken already, clockwise.
    """

    depth = cython.declare(float, visibility="readonly")
    _front: Front
    _borders: list[_Border]

    def __init__(self, front: Front, rings: list[Ring]) -> None:
        self._front, self._borders, self.depth = front, [], -inf
        for ring in rings:
            seen = self._seen_from_the_front(ring)
            for index, start in enumerate(seen, 1 - len(seen)):
                border: _Border = _Border.__new__(_Border)
                (border.x, border.y), (border.end_x, border.end_y) = start, seen[index]
                self._borders.append(border)
                if ring is rings[0]:
                    self.depth = max(self.depth, border.y)

    @cython.cfunc
    def _seen_from_the_front(self, ring: Ring) -> Ring:
        (x, y), (dx, dy) = self._front.start, self._front.way
        return _moved(ring, dx, -dy, -x * dx - y * dy, x * dy - y * dx)

    def free_stretch(self) -> tuple[float, float]:
        """From the first to the last place along the front that is free. It ends before it starts if none is."""
        first, last = inf, -inf
        for start, end in self._free_at(_THRESHOLD):
            if start < self._front.length and end > 0:
                first, last = min(first, max(start, 0)), min(end, self._front.length)
        return first, last

    def _free_at(self, y: float) -> list[tuple[float, float]]:
        """The stretches of a line at this depth that lie within the outline and within no other ring."""
        border: _Border
        crossings = []
        for border in self._borders:
            if (border.y > y) != (border.end_y > y):
                crossings.append((border.x_at(y), 1 if border.y > y else -1))
        stretches, winding, start = [], 0, 0.0
        for place, turn in sorted(crossings):
            if winding == 1:
                stretches.append((start, place))
            winding, start = winding + turn, place
        return stretches

    @cython.cfunc
    def _is_free(self, x: float, y: float) -> cython.bint:
        border: _Border
        winding: cython.int = 0
        for border in self._borders:
            if (border.y > y) != (border.end_y > y) and border.x_at(y) < x:
                winding += 1 if border.y > y else -1
        return winding == 1

    def house(self, left: float, right: float, depth: float) -> Ring | None:
        """Its four corners in the town, the first two on the street. None where it would make a poor house."""
        left, right, depth = left + _GAP, right - _GAP, depth - _GAP
        lot = self._trimmed([(left, _GAP), (right, _GAP), (right, depth), (left, depth)])
        if lot is None or not _is_well_shaped(quad := _four_corners(lot)):
            return None
        x, y = (quad[0][0] + quad[2][0]) / 2, (quad[0][1] + quad[2][1]) / 2
        depths = [quad[index - 4][1] + quad[index - 3][1] for index in range(4)]
        first = depths.index(min(depths))
        quad = quad[first:] + quad[:first]
        if not self._is_free(x, y) or _length(quad[0], quad[1]) < _NARROWEST_DOORWAY:
            return None
        (across, down), (dx, dy) = self._front.start, self._front.way
        return _moved(quad, dx, dy, across, down)

    @cython.cfunc
    def _trimmed(self, lot: Ring) -> Ring | None:
        """Cut back by each border that crosses it. The one that costs least goes first, which may spare another."""
        border: _Border
        left: float = lot[0][0]
        right: float = lot[2][0]
        depth: float = lot[2][1]
        while _area(lot) >= SMALLEST_HOUSE:
            best = None
            for border in self._borders:
                if border.is_beside(left, right, depth) and border.crosses(lot):
                    rest = border.clipped(lot)
                    best = rest if best is None or _area(rest) > _area(best) else best
            if best is None:
                return lot
            lot = best
        return None


@cython.cfunc
def _moved(ring: Ring, dx: float, dy: float, across: float, down: float) -> Ring:
    """Turned so that the x axis runs along `dx` and `dy`, and then shifted."""
    x: float
    y: float
    moved = list(ring)
    for index, (x, y) in enumerate(ring):
        moved[index] = across + x * dx - y * dy, down + x * dy + y * dx
    return moved


@cython.ccall
def _area(ring: Ring) -> float:
    total: float = 0
    ax: float
    ay: float
    bx: float
    by: float
    ax, ay = ring[-1] if ring else (0, 0)
    for bx, by in ring:
        total += ax * by - ay * bx
        ax, ay = bx, by
    return total / 2


@cython.cfunc
def _length(start: Point, end: Point) -> float:
    dx: float = end[0] - start[0]
    dy: float = end[1] - start[1]
    length: float = sqrt(dx * dx + dy * dy)
    return length


@cython.cfunc
def _bulges(convex: Ring) -> list[float]:
    """The area that each corner adds."""
    return [_area([convex[index - 1], convex[index], convex[index + 1 - len(convex)]]) for index in range(len(convex))]


@cython.cfunc
def _four_corners(convex: Ring) -> Ring:
    """Without the corners that matter least."""
    while len(convex) > 4:
        bulges = _bulges(convex)
        del convex[bulges.index(min(bulges))]
    return convex


@cython.cfunc
def _is_well_shaped(quad: Ring) -> bool:
    """Whether it would make a house: not pointed, thin or tiny."""
    if len(quad) < 4 or min(_bulges(quad)) < 0.005:
        return False
    a, b = _length(quad[3], quad[0]), _length(quad[0], quad[1])
    c, d = _length(quad[1], quad[2]), _length(quad[2], quad[3])
    is_pointed = min(a, b, c, d) < 0.1 or min(a / c, c / a, b / d, d / b) < 0.36
    return not is_pointed and _area(quad) >= max(SMALLEST_HOUSE, 0.17 * max(a, b, c, d))

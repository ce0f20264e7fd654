"""A building's outline as seen from its door, and the geometry that planning its rooms needs.

Lengths are in squares. x runs along the front wall and y into the building.
Rings run anticlockwise as shapely counts, so the inside of a side with the direction (x, y) lies towards (-y, x).
"""

from collections.abc import Sequence
from math import asin, cos, dist, hypot, pi, sin
from typing import NamedTuple

import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.grid.shape import Point
from engine.zones.town_model import Building

Ring = list[Point]
Bounds = tuple[float, float, float, float]

# A town stores its corners rounded, so lengths that differ by less than this are meant to be equal.
ROUNDING = 0.04
# A round wall is flat for this long, to take the door.
_FLAT = 1.8


class Side(NamedTuple):
    """A straight stretch of wall. Places on it are measured from the origin, so whole numbers lie on the grid."""

    start: Point
    way: Point
    low: float
    high: float

    @classmethod
    def between(cls, start: Point, end: Point) -> "Side":
        length = dist(start, end)
        dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
        low = start[0] * dx + start[1] * dy
        return cls(start, (dx, dy), low, low + length)

    @property
    def length(self) -> float:
        return self.high - self.low

    @property
    def inwards(self) -> Point:
        return -self.way[1], self.way[0]

    def at(self, along: float, depth: float = 0) -> Point:
        (x, y), (dx, dy), low, _ = self
        return x + (along - low) * dx - depth * dy, y + (along - low) * dy + depth * dx

    def place_of(self, point: Point) -> Point:
        """The `along` and `depth` that `at` would need."""
        (x, y), (dx, dy), _, _ = self
        return point[0] * dx + point[1] * dy, (point[1] - y) * dx - (point[0] - x) * dy

    def distance(self, point: Point) -> float:
        along, depth = self.place_of(point)
        return hypot(max(self.low - along, along - self.high, 0), depth)


class Area:
    """A polygon with no holes."""

    def __init__(self, ring: Ring) -> None:
        self.ring, self._ends = ring, list(zip(ring, [*ring[1:], ring[0]], strict=True))
        self.sides = [Side.between(start, end) for start, end in self._ends]
        self.bounds, self.size = bounds_of(ring), signed_area(ring)
        left, top, right, bottom = self.bounds
        self.middle, self.width, self.depth = ((left + right) / 2, (top + bottom) / 2), right - left, bottom - top

    def contains(self, x: float, y: float) -> bool:
        is_inside = False
        for (ax, ay), (bx, by) in self._ends:
            if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
                is_inside = not is_inside
        return is_inside

    def holds(self, centre: Point, facing: Point, width: float, depth: float, margin: float) -> bool:
        """Whether a box lies inside, `margin` from every side. Its depth is measured the way it is `facing`."""
        (x, y), (fx, fy) = centre, facing
        left, top, right, bottom = box_bounds(centre, facing, width + 2 * margin, depth + 2 * margin)
        for ((ax, ay), (bx, by)), (_, (dx, dy), _, _) in zip(self._ends, self.sides, strict=True):
            if (ax > left or bx > left) and (ax < right or bx < right):
                reach = (abs(dx * fy - dy * fx) * depth + abs(dx * fx + dy * fy) * width) / 2 + margin
                is_level = (ay > top or by > top) and (ay < bottom or by < bottom)
                if is_level and abs((y - ay) * dx - (x - ax) * dy) < reach:
                    return False
        return self.contains(x, y)

    def chord(self, point: Point, axis: int) -> list[tuple[int, Point]]:
        """Where a line along an axis meets the nearest sides before and after a point: their indexes and the spots."""
        across, level, hits = 1 - axis, point[1 - axis], []
        for index, (a, b) in enumerate(self._ends):
            if (a[across] > level) != (b[across] > level):
                hits.append((a[axis] + (level - a[across]) * (b[axis] - a[axis]) / (b[across] - a[across]), index))
        hits.sort()
        for pair in zip(hits[::2], hits[1::2], strict=True):
            if pair[0][0] < point[axis] < pair[1][0]:
                return [(index, (level, place) if axis else (place, level)) for place, index in pair]
        return []


class Circle(NamedTuple):
    centre: Point
    radius: float


class Footprint(NamedTuple):
    # In the town: where x and y are 0, and the direction of x.
    origin: Point
    way: Point
    area: Area
    door: Point
    # The building's parts.
    boxes: list[Ring]
    circles: list[Circle]


def bounds_of(ring: Sequence[Point]) -> Bounds:
    xs, ys = zip(*ring, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def box_bounds(centre: Point, facing: Point, width: float, depth: float) -> Bounds:
    (x, y), fx, fy = centre, abs(facing[0]), abs(facing[1])
    across, down = (fy * width + fx * depth) / 2, (fx * width + fy * depth) / 2
    return x - across, y - down, x + across, y + down


def signed_area(ring: Ring) -> float:
    return sum(ring[index - 1][0] * y - ring[index - 1][1] * x for index, (x, y) in enumerate(ring)) / 2


def turn_at(ring: Ring, index: int) -> float:
    """Above 0 at a corner that points outwards, and below at one that points inwards."""
    (ax, ay), (bx, by), (cx, cy) = ring[index - 1], ring[index], ring[index + 1 - len(ring)]
    return (bx - ax) * (cy - by) - (by - ay) * (cx - bx)


def tidied(ring: Ring) -> Ring:
    """Without corners that repeat or lie on a straight line."""
    ring = [point for index, point in enumerate(ring) if dist(point, ring[index - 1]) > 1e-4]
    return [point for index, point in enumerate(ring) if abs(turn_at(ring, index)) > 1e-9]


def seen_from(origin: Point, way: Point, path: Sequence[float]) -> Ring:
    """A path of the town, in squares."""
    (left, top), dx, dy = origin, way[0] / SQUARE, way[1] / SQUARE
    points = zip(path[::2], path[1::2], strict=True)
    return [((x - left) * dx + (y - top) * dy, (y - top) * dx - (x - left) * dy) for x, y in points]


def footprint_of(building: Building) -> Footprint:
    """The origin is a corner of the front wall. In a round or many-winged building it is the middle of the door."""
    door = building.door[0], building.door[1]
    parts = [_anticlockwise(list(zip(part[::2], part[1::2], strict=True))) for part in building.parts]
    if len(parts) > 1:  # A tower block's upper parts stand within its first.
        first = Area(parts[0])
        parts[1:] = [part for part in parts[1:] if not all(first.contains(*corner) for corner in part)]
    sides = [(Side.between(part[index - 1], end), part) for part in parts for index, end in enumerate(part)]
    front, front_part = min(sides, key=lambda each: each[0].distance(door))
    origin, way = front.start, front.way
    if len(front_part) > 4:
        way = Side.between(door, _circle_through(front_part).centre).inwards
        way = -way[0], -way[1]
    if len(parts) > 2 or any(len(part) > 4 for part in parts):
        origin, way = door, _steadied(way, [side for side, part in sides if len(part) == 4])

    parts = [seen_from(origin, way, sum(part, ())) for part in parts]
    boxes = _squared([part for part in parts if len(part) == 4])
    circles = [_circle_through(part) for part in parts if len(part) > 4]
    (door,) = seen_from(origin, way, door)
    rings = boxes + [_round_wall(circle, door) for circle in circles]
    if len(rings) > 1:
        pieces = shapely.get_parts(shapely.union_all([shapely.Polygon(ring) for ring in rings]))
        corners = shapely.get_coordinates(max(pieces, key=shapely.area).exterior).tolist()
        rings = [_anticlockwise([(x, y) for x, y in corners[:-1]])]
    return Footprint(origin, way, Area(tidied(rings[0])), door, boxes, circles)


def _anticlockwise(ring: Ring) -> Ring:
    return ring if signed_area(ring) > 0 else ring[::-1]


def _steadied(way: Point, sides: list[Side]) -> Point:
    """Square to the longest side, whose direction suffered least from rounding, if it is nearly so already."""
    dx, dy = max(sides, key=lambda side: side.length).way if sides else way
    turns = (dx, dy), (-dy, dx), (-dx, -dy), (dy, -dx)
    return next((each for each in turns if dist(each, way) < 0.05), way)


def _squared(boxes: list[Ring]) -> list[Ring]:
    """With corners that are nearly in line put exactly so."""
    xs, ys = [0.0], [0.0]

    def lined_up(value: float, earlier: list[float]) -> float:
        earlier.append(next((each for each in earlier if abs(each - value) < ROUNDING), value))
        return earlier[-1]

    return [[(lined_up(x, xs), lined_up(y, ys)) for x, y in box] for box in boxes]


def _circle_through(ring: Ring) -> Circle:
    centre = sum(x for x, _ in ring) / len(ring), sum(y for _, y in ring) / len(ring)
    return Circle(centre, dist(centre, ring[0]))


def _round_wall(circle: Circle, door: Point) -> Ring:
    """Its sides are about a square long, so that each can take a window."""
    (x, y), radius = circle
    count = max(12, round(2 * pi * radius))
    first = asin(min(_FLAT / 2 / radius, 0.8)) if dist(door, (x, y - radius)) < 0.3 else pi / count
    angles = [first + (2 * pi - 2 * first) * step / (count - 1) for step in range(count)]
    # Rounded, since sines differ in their last digit from one machine to the next.
    return [(round(x + radius * sin(angle), 4), round(y - radius * cos(angle), 4)) for angle in angles]

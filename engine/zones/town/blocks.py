"""Cuts the land between the roads into blocks, each with the look of its ground."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, hypot, sin, sqrt
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import Points, Shapes, areas_of, as_shapes, coordinates, directions, inside, near
from engine.zones.grid.shape import Point
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import BUILT, FIELDS
from engine.zones.town.rasters import SAMPLES
from engine.zones.town.spatial_random import Dice
from engine.zones.town.terrain import COUNTRYSIDE, GROUNDS, Terrain

# Anticlockwise as shapely counts, and with no repeated last point.
Ring = list[Point]

# The cuts of a cell this large become the wider streets.
_MAJOR_CUT = 42
_LARGEST_SAMPLED = 50
# A small cell stays whole if even its best cut is this bad.
_TOO_THIN = 7.7


@dataclass
class Cell:
    """A block to be. One that is neither built on nor farmed only lends its sides to the streets."""

    ring: Ring
    look: str
    form: str = ""

    @property
    def middle(self) -> Points:
        return np.array(_middle(self.ring))

    @property
    def area(self) -> float:
        return _area(self.ring)


def wards(ground: Any, streets: Shapes) -> list[Ring]:
    """The pieces that the streets cut the ground into. A street that ends in the open cuts straight on."""
    streets = streets[shapely.intersects(streets, ground)]
    borders = [ground.boundary]
    everything = shapely.GeometryCollection([ground.boundary, *streets])
    for index, line in enumerate(streets):
        points = coordinates(line)
        for end, before in ((points[0], points[1]), (points[-1], points[-2])):
            way, reach = directions(end - before), 0.0
            if inside(ground, end) and not near(np.delete(streets, index), as_shapes(shapely.Point(end)), 0.01).any():
                ray = shapely.LineString([end + 0.02 * way, end + way * ground.length])
                reach = shapely.Point(end).distance(ray & everything)
            borders.append(shapely.LineString([end, end + (np.nan_to_num(reach) + 0.012) * way]))
    pieces = areas_of(shapely.polygonize([shapely.union_all([*borders, *streets])]), 0.05)
    pieces = pieces[inside(ground, coordinates(shapely.point_on_surface(pieces)))]
    return [ring_of(each) for piece in pieces for each in _without_holes(piece)]


def ring_of(polygon: Any) -> Ring:
    outline = shapely.orient_polygons(polygon.simplify(0.001)).exterior
    return [(x, y) for x, y in outline.coords[:-1]]


def _without_holes(piece: Any) -> Iterator[Any]:
    if not piece.interiors:
        yield piece
        return
    left, top, right, bottom = piece.bounds
    x = shapely.Polygon(piece.interiors[0]).representative_point().x
    for half in (shapely.box(left, top, x, bottom), shapely.box(x, top, right, bottom)):
        for each in areas_of(piece & half, 0.05):
            yield from _without_holes(each)


class BlockCutter:
    """`largest(look, point)` is how large a block may be there. Each of `musts` is a point whose look must show."""

    def __init__(
        self,
        terrain: Terrain,
        largest: Callable[[str, Point], float],
        musts: Sequence[tuple[Point, str]] = (),
        smallest: float = 3.4,
    ) -> None:
        self._terrain, self._largest, self._musts, self._smallest = terrain, largest, musts, smallest
        self._grounds = terrain.grounds
        self._is_fields = self._grounds == GROUNDS.index(FIELDS)
        self.major_cuts: list[Ring] = []

    def cut_up(self, rings: list[Ring], farmland: Any, progress: Progress) -> list[Cell]:
        """Wild land is left in large pieces, but for the `farmland`."""
        shapely.prepare(farmland)
        waiting, cells = list(rings), []
        whole, done = sum(map(_area, rings)), 0.0
        while waiting:
            ring = waiting.pop()
            area, middle = _area(ring), _middle(ring)
            look, is_done = COUNTRYSIDE, False
            if area <= (_LARGEST_SAMPLED if self._smallest > 4 else _LARGEST_SAMPLED / 2):
                look, is_done = self._judge(ring, area, middle)
            is_town = self._has_any(self._terrain.built, ring)
            if not is_done and not is_town and not self._has_any(self._is_fields, ring):
                is_done = not farmland.intersects(shapely.Polygon(ring))
            halves = (
                None if is_done else self._halves(ring, area, middle, tries=(4 if area < 25 else 8) if is_town else 2)
            )
            if halves:
                waiting += halves
            else:
                cells.append(Cell(ring, look))
                progress((done := done + area) / whole)
        return cells

    def _sample(self, x: float, y: float) -> tuple[int, int]:
        frame, (height, width) = self._terrain.frame, self._grounds.shape
        row, column = int((y - frame.top) * SAMPLES), int((x - frame.left) * SAMPLES)
        return min(max(row, 0), height - 1), min(max(column, 0), width - 1)

    def _has_any(self, mask: Mask, ring: Ring) -> bool:
        xs, ys = zip(*ring, strict=True)
        (top, left), (bottom, right) = self._sample(min(xs), min(ys)), self._sample(max(xs), max(ys))
        return bool(mask[top : bottom + 1, left : right + 1].any())

    def _judge(self, ring: Ring, area: float, middle: Point) -> tuple[str, bool]:
        """The look that prevails in a cell, and whether the cell is small and pure enough to be a block."""
        x, y = middle
        corners = ring[:: max(1, len(ring) // 6)]
        points = [middle, *((x + (a - x) * share, y + (b - y) * share) for a, b in corners for share in (0.35, 0.7))]
        votes = Counter(map(GROUNDS.__getitem__, self._terrain.raster.at(self._grounds, np.array(points)).tolist()))
        built = Counter({look: count for look, count in votes.items() if look in BUILT})
        share = built.total() / len(points)
        look = (built if share >= 0.42 else votes - built).most_common(1)[0][0]
        purity = votes[look] / len(points) if self._smallest < 3 else max(share, 1 - share)
        if must := next((each for point, each in self._musts if each not in built and _holds(ring, point)), None):
            return must, area <= 5
        is_mixed = purity < (0.75 if share else 0) and area > self._smallest * (1 if self._smallest < 3 else 1.8)
        # Blocks differ in size from each other, and from one quarter to the next.
        spread = (
            0.65
            + 0.5 * ((x * 12.9898 + y * 78.233) % 1)
            + 0.4 * (int(self._terrain.zones[self._sample(x, y)]) * 0.29 % 1)
        )
        return look, not is_mixed and area <= self._largest(look, middle) * spread

    def _halves(self, ring: Ring, area: float, middle: Point, tries: int) -> list[Ring] | None:
        dice = self._terrain.random.dice("cut", (middle[0] + area, middle[1]))
        # Some quarters are laid out with a rule, and others have grown crooked.
        crookedness = (int(self._terrain.zones[self._sample(*middle)]) * 0.618 % 1) ** 1.5
        cuts = list(_cuts(ring, area, crookedness, dice, tries))
        if not cuts:
            return None
        badness, start, first, end, last = min(cuts)
        if badness > _TOO_THIN and area < 9:
            return None
        turned_ring = ring[first + 1 :] + ring[: first + 1]
        split = (last - first - 1) % len(ring) + 1
        cut = _bent(start, end, ring, crookedness, dice)
        if area > _MAJOR_CUT:
            self.major_cuts.append(cut)
        halves = [*turned_ring[:split], *cut[::-1]], [*turned_ring[split:], *cut]
        return [[a for a, b in pairwise([*half, half[0]]) if hypot(a[0] - b[0], a[1] - b[1]) > 1e-6] for half in halves]


def _cuts(
    ring: Ring, area: float, crookedness: float, dice: Dice, tries: int
) -> Iterator[tuple[float, Point, int, Point, int]]:
    """Straight cuts across a ring, each as its badness, and for both ends the point and the side that it is on."""
    sides = [(ax, ay, bx - ax, by - ay) for (ax, ay), (bx, by) in pairwise([*ring, ring[0]])]
    sizes = [hypot(dx, dy) for _, _, dx, dy in sides]
    longest, outline = max(range(len(sides)), key=sizes.__getitem__), sum(sizes)
    starts = [(longest, dice.between(0.4, 0.6), 0.0)]
    for _ in range(tries):
        left = dice.roll() * outline
        side = next((index for index, size in enumerate(sizes) if (left := left - size) <= 0), longest)
        starts.append((side, dice.between(0.3, 0.7), 0.0))
    # A corner that points inwards is the natural place for a cut.
    for index, (before, after) in enumerate(pairwise([sides[-1], *sides])):
        turn = (before[2] * after[3] - before[3] * after[2]) / max(sizes[index - 1] * sizes[index], 1e-9)
        if turn < -0.6 and len(starts) < 14:
            starts.append((index, 0.0, -0.45))
    for first, share, bonus in starts:
        ax, ay, dx, dy = sides[first]
        bonus += 1.5 * (dx * dy == 0)  # The page's own edge is no guide.
        x, y, slant = ax + share * dx, ay + share * dy, dice.between(-0.22, 0.22) * crookedness
        dx, dy = dx / sizes[first], dy / sizes[first]
        way = -dy * cos(slant) - dx * sin(slant), dx * cos(slant) - dy * sin(slant)
        if not (hit := _first_hit(sides, x, y, way, first)):
            continue
        length, last, along = hit
        end = x + length * way[0], y + length * way[1]
        part = [(x, y), *(ring[(first + 1 + step) % len(ring)] for step in range((last - first) % len(ring))), end]
        share_cut = _area(part) / area
        balance = abs(share_cut - 0.5)
        askew = abs(way[0] * sides[last][2] + way[1] * sides[last][3]) / sizes[last]
        is_cramped = sizes[last] > 1 and min(along, 1 - along) * sizes[last] < 0.5
        if balance < 0.47 and length > 0.05:
            # A square's outline is 4 times the root of its area, and a thin or pointed shape's is longer.
            around = sum(hypot(a[0] - b[0], a[1] - b[1]) for a, b in pairwise(part))
            outlines = (
                (around + length) / sqrt(share_cut * area),
                (outline - around + length) / sqrt((1 - share_cut) * area),
            )
            badness = (
                1.3 * max(outlines) + length / sqrt(area) + 4 * balance**2 + 2.2 * askew**2 + 0.3 * is_cramped + bonus
            )
            yield badness, (x, y), first, end, last


def _first_hit(
    sides: Sequence[tuple[float, float, float, float]], x: float, y: float, way: Point, own: int
) -> tuple[float, int, float] | None:
    """How far a ray goes, which side it meets, and how far along that side."""
    best = None
    for index, (ax, ay, dx, dy) in enumerate(sides):
        if index != own and abs(across := way[0] * dy - way[1] * dx) > 1e-12:
            length, along = ((ax - x) * dy - (ay - y) * dx) / across, ((ax - x) * way[1] - (ay - y) * way[0]) / across
            if length > 1e-6 and 0 <= along <= 1 and (not best or length < best[0]):
                best = length, index, along
    return best


def _bent(start: Point, end: Point, ring: Ring, crookedness: float, dice: Dice) -> Ring:
    dx, dy = end[0] - start[0], end[1] - start[1]
    if (length := hypot(dx, dy)) < 2.6:
        return [start, end]
    count = min(4, int(length / 2.4))
    bow = dice.between(-1, 1) * (0.025 + 0.07 * crookedness)
    points = []
    for step in range(1, count + 1):
        share = step / (count + 1)
        aside = bow * 4 * share * (1 - share) + dice.between(-0.02, 0.02) * crookedness
        points.append((start[0] + share * dx - aside * dy, start[1] + share * dy + aside * dx))
    line = shapely.LineString([(start[0] + dx / 99, start[1] + dy / 99), *points, (end[0] - dx / 99, end[1] - dy / 99)])
    return (
        [start, *points, end]
        if (len(ring) < 5 and count == 1 and abs(bow) < 0.06) or shapely.Polygon(ring).contains(line)
        else [start, end]
    )


def _area(ring: Ring) -> float:
    return sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise([*ring, ring[0]])) / 2


def _middle(ring: Ring) -> Point:
    x = y = total = 0.0
    for (ax, ay), (bx, by) in pairwise([*ring, ring[0]]):
        weight = ax * by - ay * bx
        x, y, total = x + (ax + bx) * weight, y + (ay + by) * weight, total + 3 * weight
    return (x / total, y / total) if abs(total) > 1e-9 else ring[0]


def _holds(ring: Ring, point: Point) -> bool:
    x, y = point
    crossings = (
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in pairwise([*ring, ring[0]])
    )
    return sum(crossings) % 2 == 1

"""Many points and shapes at once. Points are rows of x and y, and y runs down."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.zones.grid.zone_ids import Indices, Mask

Numbers = NDArray[np.float64]
Points = NDArray[np.float64]
Shapes = NDArray[Any]  # of shapely geometries

_POLYGON = int(shapely.GeometryType.POLYGON)


def as_shapes(*geometries: Any) -> Shapes:
    """The simple, non-empty parts of geometries or arrays of them."""
    parts = np.concatenate([*(np.asarray(each, object) for each in geometries), np.empty(0, object)], axis=None)
    while shapely.get_type_id(parts).max(initial=0) > _POLYGON:  # Taking parts copies every shape.
        parts = shapely.get_parts(parts)
    return parts[~shapely.is_empty(parts)]


def polygons(corners: Points) -> Shapes:
    """From rows of corners. The ragged form spares making each ring and then a copy of it."""
    if not len(corners):
        return as_shapes()
    closed, numbers = np.concatenate([corners, corners[:, :1]], axis=1), np.arange(len(corners) + 1)
    offsets = numbers * closed.shape[1], numbers
    return shapely.from_ragged_array(shapely.GeometryType.POLYGON, np.ascontiguousarray(closed).reshape(-1, 2), offsets)


def lines(points: Points) -> Shapes:
    return np.asarray(shapely.linestrings(points), object) if len(points) else as_shapes()


def segments(starts: Points, ends: Points) -> Shapes:
    return lines(np.stack([starts, ends], axis=-2).reshape(-1, 2, 2))


def squares(centres: Points, reach: float | Numbers) -> Shapes:
    return np.asarray(shapely.box(*(centres.T - reach), *(centres.T + reach)), object)


def spots(points: Points) -> Shapes:
    return np.asarray(shapely.points(points), object)


def discs(centres: Points, radius: float) -> Points:
    """Rows of x, y and radius."""
    return np.column_stack([centres, np.full(len(centres), radius)])


def lengths(vectors: Points) -> Numbers:
    x, y = vectors[..., 0], vectors[..., 1]
    found: Numbers = np.sqrt(x * x + y * y)
    return found


def directions(vectors: Points) -> Points:
    """Of length 1. A vector of no length points east."""
    size = lengths(vectors)[..., None]
    return np.where(size > 1e-9, vectors / np.maximum(size, 1e-9), (1.0, 0.0))


def turned(vectors: Points) -> Points:
    """By a quarter, clockwise."""
    found: Points = vectors[..., ::-1] * (-1.0, 1.0)
    return found


def heading(turns: Numbers) -> Points:
    return np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=-1)


def touching(shapes: Shapes, obstacles: Shapes) -> Mask:
    found = np.zeros(len(shapes), bool)
    found[shapely.STRtree(shapes).query(obstacles, "intersects")[1]] = True
    return found


def first_come(shapes: Shapes) -> Mask:
    """Which shapes stay, if each gives way to the earlier ones that stay and touch it."""
    own, other = shapely.STRtree(shapes).query(shapes)
    own, other = own[other < own], other[other < own]
    meet = shapely.intersects(shapes[own], shapes[other])
    stays = [True] * len(shapes)
    for later, earlier in zip(own[meet].tolist(), other[meet].tolist(), strict=True):
        stays[later] = stays[later] and not stays[earlier]
    return np.array(stays, bool)


@dataclass(frozen=True)
class Boxes:
    """Rectangles at any angle."""

    centres: Points
    along: Points  # the direction of the length
    sizes: Points  # length and depth

    @classmethod
    def joined(cls, *groups: "Boxes") -> "Boxes":
        rows = [np.zeros((0, 6)), *(np.hstack([each.centres, each.along, each.sizes]) for each in groups)]
        return cls(*np.hsplit(np.concatenate(rows), 3))

    @classmethod
    def between(cls, ends: Points, depths: float | Numbers) -> "Boxes":
        """Each lies along a row of two points."""
        steps = ends[:, 1] - ends[:, 0]
        return cls(ends.mean(axis=1), directions(steps), np.column_stack(np.broadcast_arrays(lengths(steps), depths)))

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: Mask | Indices | slice) -> "Boxes":
        return Boxes(self.centres[chosen], self.along[chosen], self.sizes[chosen])

    def places(self, *shares: tuple[float | Numbers, float | Numbers]) -> Points:
        """For each box, the points at these shares (from -1 to 1) of its half length and half depth."""
        length, depth = self._halves
        found = [self.centres + length * np.reshape(x, (-1, 1)) + depth * np.reshape(y, (-1, 1)) for x, y in shares]
        return np.stack(found, axis=1)

    @property
    def _halves(self) -> tuple[Points, Points]:
        return self.along * self.sizes[:, :1] / 2, turned(self.along) * self.sizes[:, 1:] / 2

    def grown(self, margin: float) -> "Boxes":
        return Boxes(self.centres, self.along, self.sizes + 2 * margin)

    @property
    def corners(self) -> Points:
        length, depth = self._halves
        start, end = self.centres - length, self.centres + length
        return np.stack([start - depth, end - depth, end + depth, start + depth], axis=1)

    @cached_property
    def shapes(self) -> Shapes:
        return polygons(self.corners)


def areas_of(geometry: Any, least: float = 0) -> Shapes:
    """Its polygons that are larger than `least`."""
    parts = as_shapes(geometry)
    return parts[shapely.area(parts) > least]


def lines_of(geometry: Any, least: float = 0) -> Shapes:
    """Its lines that are longer than `least`, joined where they meet end to end."""
    parts = as_shapes(geometry)
    parts = as_shapes(shapely.line_merge(shapely.MultiLineString(list(parts[shapely.get_dimensions(parts) == 1]))))
    return parts[shapely.length(parts) > least]


def coordinates(geometry: Any) -> Points:
    return np.asarray(shapely.get_coordinates(geometry), float)


def middles(shapes: Shapes) -> Points:
    return coordinates(shapely.centroid(shapes))


def point_along(line: Any, distances: float | Numbers) -> Points:
    return coordinates(shapely.line_interpolate_point(line, np.maximum(distances, 0)))


def direction_along(line: Any, distances: float | Numbers, reach: float = 0.3) -> Points:
    return directions(point_along(line, distances + reach) - point_along(line, distances - reach))


def nearest_on(geometry: Any, point: Points) -> Points:
    found: Points = coordinates(shapely.shortest_line(geometry, shapely.Point(point)))[0]
    return found


def inside(geometry: Any, points: Points) -> Mask:
    shapely.prepare(geometry)
    return np.asarray(shapely.contains_xy(geometry, points[..., 0], points[..., 1]), bool)


def near(shapes: Shapes, obstacles: Shapes, distance: float) -> Mask:
    found = np.zeros(len(shapes), bool)
    if len(obstacles):
        found[shapely.STRtree(shapes).query(obstacles, "dwithin", distance)[1]] = True
    return found


def grown_bounds(shapes: Shapes, margin: float) -> Shapes:
    """An upright box around each."""
    left, top, right, bottom = shapely.bounds(shapes).T
    return np.asarray(shapely.box(left - margin, top - margin, right + margin, bottom + margin), object)


def close_pairs(shapes: Shapes, tree: shapely.STRtree, reach: float, widths: Numbers | None = None) -> Indices:
    """Two rows: the index of a shape, and that of one in the tree which is within `reach` of it.

    With `widths`, those in the tree are the middle lines of things so wide. It suits small shapes, for which the
    tree's own "dwithin" spends more on preparing than on measuring.
    """
    most = reach if widths is None else reach + widths.max(initial=0) / 2
    pairs: Indices = tree.query(grown_bounds(shapes, most))
    own, others = pairs
    reaches = reach if widths is None else reach + widths[others] / 2
    return pairs[:, shapely.distance(shapes[own], tree.geometries[others]) <= reaches]


def close_to(points: Points, tree: shapely.STRtree, reach: float, widths: Numbers | None = None) -> Mask:
    """Whether each has one of the `close_pairs`. Only a point with something around it is made a shape."""
    reaches = np.full(len(tree.geometries), reach) if widths is None else reach + widths / 2
    own, others = tree.query(squares(points, reaches.max(initial=0)))
    places, found = np.empty(len(points), object), np.zeros(len(points), bool)
    asked = np.unique(own)
    places[asked] = spots(points[asked])
    found[own[shapely.distance(places[own], tree.geometries[others]) <= reaches[others]]] = True
    return found


def shifted(shapes: Shapes, by: Points) -> Shapes:
    return np.asarray(shapely.transform(shapes, lambda points: points + by), object)


def smoothed(points: Points, times: int) -> Points:
    """An open line with its corners cut off again and again. Its ends stay."""
    for _ in range(times if len(points) > 2 else 0):
        starts, ends = points[:-1], points[1:]
        cuts = np.stack([0.75 * starts + 0.25 * ends, 0.25 * starts + 0.75 * ends], axis=1).reshape(-1, 2)
        points = np.concatenate([points[:1], cuts[1:-1], points[-1:]])
    return points


def evenly(points: Points, step: float) -> Points:
    """Points along an open line, `step` apart."""
    walked = np.concatenate([[0], np.cumsum(lengths(np.diff(points, axis=0)))])
    stops = np.arange(0, walked[-1], step)
    return np.column_stack([np.interp(stops, walked, points[:, 0]), np.interp(stops, walked, points[:, 1])])


def circle_corners(centres: Points, radii: float | Numbers, sides: int = 20) -> Points:
    """A row of points around each centre."""
    found: Points = centres[:, None] + np.reshape(radii, (-1, 1, 1)) * heading(np.arange(sides) / sides)
    return found


def rounds(centres: Points, radii: float | Numbers, sides: int = 20) -> Shapes:
    """Circles, as polygons."""
    return polygons(circle_corners(centres, radii, sides))


def flags(answers: Iterable[object]) -> Mask:
    """A mask, even of no answers."""
    return np.fromiter(answers, bool)

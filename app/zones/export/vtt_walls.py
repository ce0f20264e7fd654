"""The lines that block sight in a town, for Universal VTT."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import dist

import numpy as np
import shapely

from app.zones.export.request import MAX_SQUARES
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    coordinates,
    directions,
    heading,
    lengths,
    nearest_on,
    segments,
    spots,
    turned,
)
from engine.zones.town.districts.district import GARDENS, TERRACES
from engine.zones.town.shapes import TOWER_RADIUS, TownShapes, gatehouses, path_of, points_of
from engine.zones.town_model import Gate, Town

# In squares. Foundry's importer drops a corner that is nearer than this to the one before.
_IMPORTERS_LIMIT = 0.3
# This leaves room for rounding to the file's decimals.
SHORTEST_SEGMENT, _DECIMALS = 0.302, 3

_MOST_TOWER_SIDES = 12
_NARROWEST_GATE = 1  # A token is a square wide.
# In the town's units: how near two walls must be to count as one, and what a narrow house may grow by on each side.
_SAME_WALL, _GROWTHS = 0.014, (0, 0.02, 0.045)
_THROUGH, _ROUNDING = 0.002, 1e-9
# Dropping corners may change this share of a building's area.
_MOST_CHANGE = 0.2
# How far within its outline the roof of a block that is drawn whole begins, by the block's form.
_ROOF_INSETS = {TERRACES: 0.2, GARDENS: 0.45}


@dataclass(frozen=True)
class Walls:
    # In squares of the grid. A closed line ends with its first point.
    lines: list[Points]
    # The fewest squares a plot, from those asked for up, at which the importer drops no corner.
    squares_needed: int = 1


def town_walls(town: Town, squares: int, margin: int) -> Walls:
    """The buildings, walls and towers, from the corner of a picture that has `margin` plots around the map."""
    outlines = _with_corners_joined(shapely.get_exterior_ring(_roofs(town)))

    def lines_at(squares: int) -> list[Points]:
        scale = squares * town.scale
        shortest = SHORTEST_SEGMENT / scale
        thin = [_thinned(line, shortest) for line in outlines]
        masonry = [_thinned(line, shortest) for line in _masonry(town, scale)]

        def in_squares(lines: Iterable[Points]) -> list[Points]:
            return [(line * scale + margin * squares).round(_DECIMALS) for line in lines]

        houses = in_squares(_each_wall_once(thin, shortest))
        return [*houses, *_left_open(in_squares(thin), houses, _SAME_WALL * scale), *in_squares(masonry)]

    def is_whole(lines: list[Points]) -> bool:
        return all(_shortest_side(line) >= _IMPORTERS_LIMIT for line in lines)

    lines = lines_at(squares)
    more = (each for each in range(squares + 1, MAX_SQUARES) if is_whole(lines_at(each)))
    return Walls(lines, squares if is_whole(lines) else next(more, MAX_SQUARES))


def _roofs(town: Town) -> Shapes:
    """The buildings, and any blocks that are drawn whole."""
    shapes = TownShapes(town)
    if not town.is_coarse:
        return shapes.buildings
    insets = np.array([_ROOF_INSETS.get(block.form, 0) for block in town.blocks])
    whole = shapely.buffer(shapes.blocks[insets > 0], -insets[insets > 0], join_style="mitre")
    return np.concatenate([shapes.buildings, areas_of(whole, 0.02)])


def _left_open(outlines: list[Points], walls: list[Points], slack: float) -> list[Points]:
    """The outlines that the walls do not close. Where three houses meet, their shared walls may leave a chink."""
    rooms = areas_of(shapely.polygonize([shapely.union_all([shapely.LineString(line) for line in walls])]))
    houses = np.array([shapely.Polygon(line) if len(line) > 3 else shapely.Polygon() for line in outlines], object)
    house, room = shapely.STRtree(rooms).query(shapely.point_on_surface(houses), "within")
    largest = shapely.area(houses) + slack * shapely.length(houses)
    closed = set(house[shapely.area(rooms[room]) <= largest[house]].tolist())
    return [line for index, line in enumerate(outlines) if index not in closed]


def _with_corners_joined(rings: Shapes) -> list[Points]:
    """Terraced houses stand a hair apart, and light would shine through."""
    points, owners = shapely.get_coordinates(rings, return_index=True)
    own, other = shapely.STRtree(spots(points)).query(spots(points), "dwithin", _SAME_WALL)
    first = np.arange(len(points))
    np.minimum.at(first, own, other)
    lines = np.split(points[first], np.flatnonzero(np.diff(owners)) + 1) if len(points) else []
    return [line[np.append(True, lengths(np.diff(line, axis=0)) > 0)] for line in lines]


def _masonry(town: Town, squares_a_unit: float) -> list[Points]:
    """The walls' middle lines, the round towers and those of the gatehouses. A gate is made wide enough for a token."""

    def widened(gate: Gate) -> Gate:
        ends = points_of(gate.line)
        by = max(1, _NARROWEST_GATE / squares_a_unit / dist(*ends))
        return replace(gate, line=path_of(ends.mean(axis=0) + by * (ends - ends.mean(axis=0))))

    town = replace(town, gates=tuple(map(widened, town.gates)))
    shapes, ring = TownShapes(town), _ring(TOWER_RADIUS * squares_a_unit) / squares_a_unit
    return [*map(coordinates, (*shapes.wall_stretches, *gatehouses(town)[1].shapes)), *(shapes.towers[:, None] + ring)]


def _shortest_side(line: Points) -> float:
    return float(lengths(np.diff(line, axis=0)).min())


def _thinned(points: Points, shortest: float) -> Points:
    """Without corners that lie too close together, unless that would spoil its shape. Both ends stay."""
    if _shortest_side(points) >= shortest:
        return points
    if dist(points[0], points[-1]) > 0:
        return _without_near_corners(points, shortest)
    for growth in _GROWTHS:
        grown = shapely.Polygon(points).buffer(growth, join_style="mitre")
        thin = _without_near_corners(coordinates(grown.exterior), shortest) if grown.geom_type == "Polygon" else points
        if len(thin) > 3 and abs(shapely.Polygon(thin).area / grown.area - 1) < _MOST_CHANGE:
            return thin
    return points


def _without_near_corners(points: Points, shortest: float) -> Points:
    kept = [points[0]]
    for point in points[1:-1]:
        if min(dist(point, kept[-1]), dist(point, points[-1])) >= shortest:
            kept.append(point)
    return np.array([*kept, points[-1]])


def _each_wall_once(outlines: list[Points], shortest: float) -> Iterator[Points]:
    """Each side gives way to any longer one that runs along it. What is left of an outline is joined up again."""
    if not outlines:
        return
    starts, ends = np.concatenate([line[:-1] for line in outlines]), np.concatenate([line[1:] for line in outlines])
    sizes, ways, sides = lengths(ends - starts), directions(ends - starts), segments(starts, ends)
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    own, other = shapely.STRtree(sides).query(sides, "dwithin", _SAME_WALL)
    own, other = own[rank[other] < rank[own]], other[rank[other] < rank[own]]
    offsets = np.stack([starts[other], ends[other]], axis=1) - starts[own, None]
    along = np.sort((offsets * ways[own, None]).sum(axis=2)).clip(0, sizes[own, None])
    shared = starts[own, None] + along[..., None] * ways[own, None]
    aside = np.abs(((shared - starts[other, None]) * turned(ways[other])[:, None]).sum(axis=2)).max(axis=1)
    is_shared = (aside <= _SAME_WALL) & (along[:, 1] - along[:, 0] > 3 * _SAME_WALL)
    covered: dict[int, list[list[float]]] = {}
    for side, stretch in zip(own[is_shared].tolist(), along[is_shared].tolist(), strict=True):
        covered.setdefault(side, []).append(stretch)
    own, other = own[is_shared], other[is_shared]
    for first_side, end_side in pairwise(np.cumsum([0, *(len(line) - 1 for line in outlines)]).tolist()):
        lines: list[list[Points]] = []
        for side in range(first_side, end_side):
            for first, last in _uncovered(sizes[side], covered.get(side, []), shortest):
                start = starts[side] + first * ways[side]
                if not lines or dist(lines[-1][-1], start) > _ROUNDING:
                    lines.append([start])
                lines[-1].append(starts[side] + last * ways[side])
        if len(lines) > 1 and dist(lines[-1][-1], lines[0][0]) <= _ROUNDING:
            lines[0][:1] = lines.pop()
        neighbours = sides[other[(own >= first_side) & (own < end_side)]]
        yield from (_meeting(np.array(line), neighbours, shortest) for line in lines)


def _meeting(line: Points, walls: Shapes, shortest: float) -> Points:
    """Each end moves to a corner of the nearest neighbour's wall, or just through it, so that no chink is left."""
    for end, inner in ((0, 1), (-1, -2)) if len(walls) else ():
        wall = walls[shapely.distance(walls, shapely.Point(line[end])).argmin()]
        corners, step = coordinates(wall), nearest_on(wall, line[end]) - line[end]
        if (gaps := lengths(corners - line[end])).min() <= _SAME_WALL:
            line[end] = corners[gaps.argmin()]
        elif lengths(step) <= 2 * _SAME_WALL:
            line[end] += step + _THROUGH * directions(step if lengths(step) > _ROUNDING else line[end] - line[inner])
        if lengths(last := line[end] - line[inner]) < shortest:  # It runs on a little, or the importer would drop it.
            line[end] = line[inner] + shortest * directions(last)
    return line


def _uncovered(size: float, covered: list[list[float]], shortest: float) -> Iterator[tuple[float, float]]:
    """The stretches of a side that are left. One that is too short for the importer takes back a little."""
    first = 0.0
    for last, following in [*sorted(covered), [size, size]]:
        if last - first > _SAME_WALL or not covered:
            start = max(0, min(first, size - shortest))
            yield start, min(size, max(last, start + shortest))
        first = max(first, following)


def _ring(radius: float) -> Points:
    """A closed polygon, with as many sides as it can have without any being too short for the importer."""
    fitting = (
        sides for sides in range(_MOST_TOWER_SIDES, 4, -1) if 2 * radius * np.sin(np.pi / sides) >= SHORTEST_SEGMENT
    )
    sides = next(fitting, 4)
    return heading(np.arange(sides + 1) % sides / sides) * radius

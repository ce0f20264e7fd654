"""What blocks sight on a battle map, in the form that virtual tabletops need: in the frame's squares, and cut to it."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

import numpy as np
import shapely

from engine.zones.battle.fortifications import Fortifications
from engine.zones.battle.frame import SQUARE
from engine.zones.battle.interior_model import Interior
from engine.zones.battle.marks import sides_of
from engine.zones.battle.site import Site, in_squares
from engine.zones.drawing.geometry import (
    Numbers,
    Points,
    as_shapes,
    circle_corners,
    coordinates,
    directions,
    lengths,
    lines,
    lines_of,
    spots,
)
from engine.zones.grid.shape import Point
from engine.zones.grid.zone_ids import Indices, Mask
from engine.zones.town.shapes import ring_polygons

Line = tuple[Point, ...]
Span = tuple[Point, Point]

# Foundry's importer thins segments under 0.3 squares. This leaves room for rounding.
_SHORTEST = 0.305
# Neighbours' corners are stored apart, so they may miss each other by this much.
_HAIR = 0.125
_WALL, _DOOR, _WINDOW = range(3)


class Barriers(NamedTuple):
    walls: tuple[Line, ...]
    doors: tuple[Span, ...]
    windows: tuple[Span, ...]


def barriers(site: Site, interiors: Sequence[Interior], fortifications: Fortifications) -> Barriers:
    """The `interiors` include the towers' rooms."""
    groups = [
        np.concatenate([_house_walls(interiors), _masonry_faces(fortifications)]),
        _ends([door for each in interiors for door in each.doors]),
        _ends([window for each in interiors for window in each.windows]),
    ]
    kinds = np.repeat((_WALL, _DOOR, _WINDOW), list(map(len, groups)))
    cut = lines(site.in_frame(np.concatenate(groups))) & shapely.box(0, 0, site.frame.columns, site.frame.rows)
    is_shown = shapely.length(cut) > 0
    points, edges = _joined(coordinates(cut[is_shown]))
    edges = _without_short(points, edges)
    edges = _without_doubles(points, edges, kinds[is_shown] == _WALL)
    _close_gaps(points, edges, (site.frame.columns, site.frame.rows))
    edges = _without_short(points, edges)
    points = points.clip(0, (site.frame.columns, site.frame.rows)).round(3) + 0.0
    spans: list[dict[Span, None]] = [{}, {}, {}]
    for kind, (start, end) in zip(kinds[is_shown].tolist(), points[edges].tolist(), strict=True):
        if start != end:
            first, last = sorted([(start[0], start[1]), (end[0], end[1])])
            spans[kind][first, last] = None
    walls = lines_of(lines(np.array(list(spans[_WALL]))))
    return Barriers(tuple(_line(coordinates(each)) for each in walls), tuple(spans[_DOOR]), tuple(spans[_WINDOW]))


def round_objects(site: Site, centres: Points, radii: Numbers) -> tuple[Line, ...]:
    """Trunks and pillars, each with as many sides as are long enough. The frame's edge leaves some open."""
    found, size = list[Line](), (site.frame.columns, site.frame.rows)
    for centre, radius in zip(site.in_frame(centres), np.maximum(radii, 0.22).tolist(), strict=True):
        count = min(8, int(np.pi / np.arcsin(_SHORTEST / 2 / radius)))
        corners = circle_corners(centre[None], radius, count)[0].round(3)
        sides = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
        is_within = ((sides >= 0) & (sides <= size)).all(axis=(1, 2))
        found += (_line(coordinates(run)) for run in lines_of(lines(sides[is_within])))
    return tuple(found)


def _line(points: Points) -> Line:
    return tuple((x, y) for x, y in points.tolist())


def _ends(pieces: Sequence[Sequence[object]]) -> Points:
    found: Points = np.array([piece[:2] for piece in pieces], float).reshape(-1, 2, 2) / SQUARE
    return found


def _masonry_faces(fortifications: Fortifications) -> Points:
    """They stop at a tower that has a room, and so has walls of its own."""
    masonry = shapely.union_all(as_shapes(fortifications.walls, fortifications.solid_towers))
    rooms = in_squares(ring_polygons([each.outline for each in fortifications.rooms]))
    faces = lines(sides_of(as_shapes(masonry)))
    return sides_of(as_shapes(faces - shapely.union_all(shapely.buffer(rooms, _HAIR / 2, join_style="mitre"))))


def _house_walls(interiors: Sequence[Interior]) -> Points:
    """Of a wall that two houses share, only the first keeps what both have."""
    found, shared = [np.zeros((0, 2, 2))], dict[tuple[int, int], Points]()
    for interior in interiors:
        for neighbour in sorted({wall.neighbour for wall in interior.walls}):
            ends = shared[interior.id, neighbour] = _ends(
                [wall for wall in interior.walls if wall.neighbour == neighbour]
            )
            if (theirs := shared.get((neighbour, interior.id))) is not None:
                taken = shapely.union_all(shapely.buffer(lines(theirs), _HAIR, cap_style="flat"))
                ends = sides_of(as_shapes(lines(ends) - taken))
            found.append(ends)
    return np.concatenate(found)


def _joined(ends: Points) -> tuple[Points, Indices]:
    """The points, and for each segment the indices of its two. Ends that almost meet share a point."""
    own, others = shapely.STRtree(spots(ends)).query(spots(ends), "dwithin", _HAIR)
    firsts = np.arange(len(ends))
    np.minimum.at(firsts, own, others)
    return ends, firsts[firsts].reshape(-1, 2)


def _without_short(points: Points, edges: Indices) -> Indices:
    """Each segment that is too short shrinks to a point, and its neighbours grow to meet there. It moves `points`."""

    def short_edges() -> Indices:
        found: Indices = edges[edges[:, 0] != edges[:, 1]]
        return found[lengths(points[found[:, 1]] - points[found[:, 0]]) < _SHORTEST - 1e-9]

    while short := short_edges().tolist():
        for start, end in short:
            if (edges == (start, end)).all(axis=1).any() and dist(points[start], points[end]) < _SHORTEST:
                # An end that can slide along its own wall does so, which leaves every wall where it is drawn.
                way = directions(points[end] - points[start])
                holds = [_hold(points, edges, node, way) for node in (start, end)]
                points[start] += (holds[1] / sum(holds)) * (points[end] - points[start])
                edges = np.where(edges == end, start, edges)
    return edges


def _hold(points: Points, edges: Indices, node: int, way: Points) -> float:
    """How far the segments at a point would be bent, if it moved this way."""
    own = points[edges[(edges == node).sum(axis=1) == 1]]
    runs = directions(own[:, 1] - own[:, 0])
    return float(np.abs(runs[:, 0] * way[1] - runs[:, 1] * way[0]).max()) + 1e-3


def _without_doubles(points: Points, edges: Indices, is_wall: Mask) -> Indices:
    """A wall that runs beside a longer one for all its length shrinks to its first point."""
    segments = lines(points[edges])
    sizes = shapely.length(segments)
    longer, shorter = shapely.STRtree(segments).query(shapely.buffer(segments, _HAIR / 2, quad_segs=2), "contains")
    doubles = shorter[is_wall[longer] & is_wall[shorter] & (sizes[shorter] < sizes[longer])]
    edges = edges.copy()
    edges[doubles, 1] = edges[doubles, 0]
    return edges


def _close_gaps(points: Points, edges: Indices, size: Point) -> None:
    """Moves an end that stops just short of another wall on into it, so that no light slips between."""
    edges = edges[edges[:, 0] != edges[:, 1]]
    both, segments = np.concatenate([edges, edges[:, ::-1]]), lines(points[edges])
    loose = both[np.bincount(edges.ravel(), minlength=len(points))[both[:, 0]] == 1]
    # A wall that the frame has cut off has no gap.
    loose = loose[((points[loose[:, 0]] > 1e-6) & (points[loose[:, 0]] < np.subtract(size, 1e-6))).all(axis=1)]
    tips = spots(points[loose[:, 0]])
    own, others = shapely.STRtree(segments).query(tips, "dwithin", 1.2 * _HAIR)
    is_other = (edges[others] != loose[own, :1]).all(axis=1)
    for index, other in dict(zip(own[is_other].tolist(), others[is_other].tolist(), strict=True)).items():
        tip, nearest = coordinates(shapely.shortest_line(tips[index], segments[other]))
        inwards = directions(tip - points[loose[index, 1]])
        is_across = shapely.intersects(
            segments[other], shapely.LineString([tip - 0.25 * inwards, tip - 0.003 * inwards])
        )
        if not is_across:
            points[loose[index, 0]] = nearest + 0.01 * (
                directions(nearest - tip) if dist(tip, nearest) > 1e-4 else inwards
            )

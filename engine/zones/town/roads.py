"""The roads as they lie on the ground, with their bridges and ferries."""

from functools import cached_property

import numpy as np
import shapely

from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Indices
from engine.zones.town.geometry import Numbers, Points, Shapes, as_shapes, directions, lines, polygons, turned
from engine.zones.town.terrain import Terrain

LANE, STREET, ROAD = 1, 2, 3
WIDTHS = {LANE: 0.19, STREET: 0.3, ROAD: 0.46}
LONGEST_BRIDGE = 5.5

_SHORTEST_BRIDGE = 0.35
_POINTS_A_CURVE = 7
# Of a road in open country, in units: the length of a straight piece, and of a bend, and how far it strays.
_STEP, _BEND, _STRAY = 1.5, 14, 5


def on_curves(curves: Points, shares: Numbers) -> tuple[Points, Points]:
    """The points at these shares (a row for each cubic curve), and the directions there."""
    a, b, c, d = (curves[:, None, place] for place in range(4))
    t = shares[..., None]
    s = 1 - t
    points = s**3 * a + 3 * s * s * t * b + 3 * s * t * t * c + t**3 * d
    return points, directions(s * s * (b - a) + 2 * s * t * (c - b) + t * t * (d - c))


class Roads:
    def __init__(self, curves: Points, classes: Indices, terrain: Terrain) -> None:
        self.curves, self.classes, self._land = curves, classes, terrain.land
        self.widths: Numbers = np.array([0, *WIDTHS.values()])[classes]
        self.points, self.along = on_curves(curves, np.linspace(0, 1, _POINTS_A_CURVE)[None])
        self.lines = lines(self.points)

    def strips(self, verge: float) -> Shapes:
        """The ground that each takes, with a verge all round."""
        reach = (self.widths / 2 + verge)[:, None, None]
        points = self.points + self.along * reach * np.array([-1, *[0] * (_POINTS_A_CURVE - 2), 1])[:, None]
        side = turned(self.along) * reach
        return polygons(np.concatenate([points + side, (points - side)[:, ::-1]], axis=1))

    @cached_property
    def _wet(self) -> Indices:
        return np.flatnonzero(~shapely.contains(self._land, self.lines))

    @cached_property
    def _crossings(self) -> Shapes:
        wet = as_shapes(shapely.difference(self.lines[self._wet], self._land))
        return as_shapes(shapely.line_merge(shapely.MultiLineString(list(wet))))

    @property
    def bridges(self) -> Shapes:
        spans = shapely.length(self._crossings)
        return self._crossings[(spans >= _SHORTEST_BRIDGE) & (spans <= LONGEST_BRIDGE)]

    @property
    def ferries(self) -> Shapes:
        return self._crossings[shapely.length(self._crossings) > LONGEST_BRIDGE]

    def paved(self, road_class: int) -> Shapes:
        """Without the ferries."""
        found = self.lines.copy()
        if len(self.ferries):
            at_sea = shapely.buffer(shapely.multilinestrings(self.ferries), 0.01, quad_segs=1)
            found[self._wet] = shapely.difference(found[self._wet], at_sea)
        return as_shapes(found[self.classes == road_class])


def led_on(roads: Roads, site: Rectangle, terrain: Terrain) -> Roads:
    """Each road that ends outside the town's `site` wanders on to the edge of this wider terrain, or to the water."""
    corners = np.reshape(site, (2, 2)) / terrain.unit
    ends, counts = np.unique(roads.curves[:, [0, 3]].reshape(-1, 2), axis=0, return_counts=True)
    along = np.arange(0, terrain.frame.width + terrain.frame.height, _STEP)[:, None]
    curves = [roads.curves]
    for end in ends[(counts == 1) & ((ends < corners[0]) | (ends > corners[1])).any(axis=1)]:
        outwards = directions(end - corners.mean(axis=0))
        stray = terrain.random.noise(end + along * outwards, "highways", _BEND)[:, None]
        points = end + along * outwards + _STRAY * (stray - stray[0]) * turned(outwards)
        is_open = shapely.contains_xy(terrain.land, *points.T)
        points = points[: is_open.argmin()]
        curves.append(np.linspace(points[:-1], points[1:], 4, axis=1))
    whole = np.concatenate(curves)
    return Roads(whole, np.append(roads.classes, np.full(len(whole) - len(roads.curves), ROAD)), terrain)

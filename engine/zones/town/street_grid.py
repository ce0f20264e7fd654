"""Cuts a modern town into blocks: first into districts with straight borders, and then each by a grid of its own."""

from collections.abc import Sequence
from math import ceil, floor, inf
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Numbers,
    Points,
    Shapes,
    areas_of,
    coordinates,
    directions,
    inside,
    lengths,
    lines_of,
    turned,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.grid.shape import Point
from engine.zones.looks import BUILT
from engine.zones.town.blocks import BlockCutter, Fineness
from engine.zones.town.rings import Outline, polygon_of, ring_of
from engine.zones.town.terrain import Terrain

NEW_CITY, WHOLE_CITY_BLOCKS, PAINTED_CITY = Fineness(18, 13), Fineness(60, 45), Fineness(18, 5, parts_looks=True)

_LARGEST_DISTRICT = 210
# From the middle of one street to that of the next: along a block, and the least and the most across it.
_BLOCK_LENGTH, _BLOCK_DEPTHS = 3.7, (2.3, 2.6)
# A smaller or thinner piece joins its neighbour, as shares of a block's area and depth.
_SMALLEST, _THINNEST = 0.36, 0.62
# Of the cross streets, one in so many is a broad one.
_BROAD_EVERY = 3
# In a smaller district, as when a few blocks are built again, the grid is stretched to fit.
_FITTED = 40


class GridCutter(BlockCutter):
    """`size` is 1 for blocks of the usual size. The grids follow the `streets` that stand."""

    def __init__(
        self, terrain: Terrain, streets: Shapes, musts: Sequence[tuple[Point, str]], fineness: Fineness, size: float
    ) -> None:
        super().__init__(terrain, lambda _look, _point: inf, musts, fineness)
        self._streets, self._size = LineIndex(streets), size
        # For each piece that a grid has cut: the two axes of that grid.
        self._axes: dict[Outline, Points] = {}

    def _halves(self, outline: Outline, zone: int, is_town: bool) -> list[Outline]:
        if outline in self._axes:
            return self._halved_block(outline)
        if outline.area <= _LARGEST_DISTRICT * self._size**2:
            return self._grid(outline)
        cut = outline.best_cut(2.4, self._terrain.random.dice("district", outline.middle), tries=7)
        if not cut:
            return self._grid(outline)
        self.major_cuts.append([cut.start, cut.end])
        return outline.halves(cut, [cut.start, cut.end])

    def _grid(self, outline: Outline) -> list[Outline]:
        start, way = self._guide(outline)
        axes = np.array([way, turned(way)])
        corners, length = np.array(outline.ring) @ axes.T, _BLOCK_LENGTH * self._size
        depth = self._terrain.random.dice("grid", outline.middle).between(*_BLOCK_DEPTHS) * self._size
        (left, top), (right, bottom), guide = corners.min(axis=0), corners.max(axis=0), float(start @ axes[1])
        ys = np.concatenate([_spaced(guide, top, depth), _spaced(guide, bottom, depth)])
        if min(guide - top, bottom - guide) > 0.1:  # The guide ends at a corner that points inwards, and cuts on.
            ys = np.append(ys, guide)
        if outline.area < _FITTED * self._size**2:
            return self._pieces(outline, axes, _spaced(left, right, length), ys)
        # Counted from the map's corner, so that cross streets meet those on the far side of an avenue.
        numbers = np.arange(ceil(left / length), floor(right / length) + 1)
        for x in numbers[numbers % _BROAD_EVERY == 0] * length:
            across = shapely.LineString(np.array([(x, top), (x, bottom)]) @ axes) & _valid(outline)
            self.major_cuts += [[(x, y) for x, y in coordinates(each).tolist()] for each in lines_of(across)]
        return self._pieces(outline, axes, numbers * length, ys)

    def _guide(self, outline: Outline) -> tuple[Points, Points]:
        """The start and direction of the side that the grid follows: a long one, among houses and on a street."""
        starts = np.array(outline.ring)
        steps = np.roll(starts, -1, axis=0) - starts
        probes = starts + np.linspace(0.1, 0.9, 5)[:, None, None] * steps
        merit = lengths(steps) * (0.05 + self._terrain.is_on(probes, *BUILT).mean(axis=0))
        best = int((merit * (1 + 2 * self._streets.is_near(probes[2], 0.03))).argmax())
        return starts[best], directions(steps[best])

    def _halved_block(self, outline: Outline) -> list[Outline]:
        corners = np.array(outline.ring) @ (axes := self._axes[outline]).T
        (width, height), (x, y) = np.ptp(corners, axis=0), (corners.min(axis=0) + corners.max(axis=0))[:, None] / 2
        return self._pieces(outline, axes, *((x, y[:0]) if width > height else (x[:0], y)))

    def _pieces(self, outline: Outline, axes: Points, xs: Numbers, ys: Numbers) -> list[Outline]:
        """None if these lines leave it whole."""
        ground = shapely.transform(_valid(outline), lambda points: points @ axes.T)
        left, top, right, bottom = ground.buffer(1, quad_segs=1).bounds
        cuts = [((x, top), (x, bottom)) for x in xs] + [((left, y), (right, y)) for y in ys]
        net = shapely.union_all([ground.boundary, *map(shapely.LineString, cuts)], grid_size=1e-5)
        pieces = areas_of(shapely.polygonize([net]), 1e-3)
        pieces = pieces[inside(ground, coordinates(shapely.point_on_surface(pieces)))]
        kept = shapely.transform(self._without_slivers(pieces), lambda points: points @ axes)
        found = [Outline(ring_of(each)) for each in kept] if len(kept) > 1 else []
        self._axes.update(dict.fromkeys(found, axes))
        return found

    def _without_slivers(self, pieces: Shapes) -> Shapes:
        """Each joins the neighbour with which it shares the longest side, the smallest first."""
        depth = _BLOCK_DEPTHS[0] * self._size
        smallest = _SMALLEST * depth * _BLOCK_LENGTH * self._size
        for index in np.argsort(shapely.area(pieces), kind="stable"):
            own = pieces[index]
            if own.area > smallest and 4 * own.area / own.length > _THINNEST * depth:
                continue
            others = np.setdiff1d(np.flatnonzero(shapely.intersects(own, pieces)), index)
            shared = shapely.length(shapely.intersection(own, pieces[others]))
            if shared.max(initial=0) > 0:
                best = others[shared.argmax()]
                pieces[best], pieces[index] = pieces[best] | own, None
        return areas_of(pieces[~shapely.is_missing(pieces)])


def _valid(outline: Outline) -> Any:
    return shapely.make_valid(polygon_of(outline.ring), method="structure", keep_collapsed=False)


def _spaced(start: float, end: float, step: float) -> Numbers:
    """The places between them that part the way evenly into steps of about this length."""
    return np.linspace(start, end, max(1, round(abs(end - start) / step)) + 1)[1:-1]

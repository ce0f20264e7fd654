"""A figure's shapes as Qt paths, in batches that each lie in one place.

Qt is slow to fill a path that spans a whole town.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from PySide6.QtGui import QPainterPath

from app.zones.pictures.paths import LINE_TO, MOVE_TO, path_through, points_of
from engine.zones.drawing.scene import Discs, Figure, Fill, Stroke
from engine.zones.grid.zone_ids import Indices
from engine.zones.town.geometry import Points, heading

# Qt fills many overlapping polygons ten times faster than as many true circles.
_CIRCLE, _FAINT_CIRCLE = (heading(np.arange(sides + 1) % sides / sides) for sides in (16, 10))
_FEWEST_TO_SPLIT = 1200  # points
_LONGEST_STROKE = 150  # points


def figure_paths(figure: Figure, patch: float, step: float) -> Iterator[QPainterPath]:
    """They are in whole `step`s, which halves a PDF. `patch` is about how many steps a batch may spread over."""
    points, kinds, owners = _elements(figure)
    points = np.rint(points / step)
    if not len(points):
        return
    if len(points) < _FEWEST_TO_SPLIT:
        yield path_through(points, kinds)
        return
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    column, row = (points[firsts] // patch).astype(int).T
    # Small numbers sort fastest. Patches that share one are merely painted together.
    patches = np.repeat((row * 128 + column).astype(np.int16), np.diff(firsts, append=len(points)))
    order = np.argsort(patches, kind="stable")
    points, kinds = points.take(order, axis=0), kinds[order]
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(patches[order])) + 1).tolist(), len(points)]):
        yield path_through(points[start:end], kinds[start:end])


def simplified(path: QPainterPath, tolerance: float) -> QPainterPath:
    """A letter's outline has hundreds of curves, far more than its halo needs."""
    if path.isEmpty():
        return path
    points, kinds = points_of(path)
    numbers = np.cumsum(kinds == MOVE_TO) - 1
    # Each point twice, since a line needs two.
    outlines = shapely.linestrings(points.repeat(2, axis=0), indices=numbers.repeat(2))
    points, lines = shapely.get_coordinates(
        shapely.simplify(outlines, tolerance, preserve_topology=False), return_index=True
    )
    return path_through(points, _kinds(lines))


def _elements(figure: Figure) -> tuple[Points, Indices, Indices]:
    """Each point, its kind of element, and the rising number of what it must share a batch with."""
    if isinstance(figure, Discs):
        circle = _CIRCLE if figure.opacity == 1 else _FAINT_CIRCLE
        points = figure.shapes[:, None, :2] + figure.shapes[:, None, 2:] * circle
        lines = np.repeat(np.arange(len(points)), len(circle))
        return points.reshape(-1, 2), _kinds(lines), lines
    has_holes = shapely.get_num_interior_rings(figure.shapes).any()
    if isinstance(figure, Fill) and has_holes:
        rings, polygons = shapely.get_rings(shapely.orient_polygons(figure.shapes), return_index=True)
        points, lines = shapely.get_coordinates(rings, return_index=True)
        return points, _kinds(lines), polygons[lines]
    outlines = figure.shapes
    if has_holes:
        is_line = shapely.get_dimensions(outlines) == 1
        outlines = np.concatenate([outlines[is_line], shapely.get_rings(outlines[~is_line])])
    points, lines = shapely.get_coordinates(outlines, return_index=True)
    if isinstance(figure, Stroke) and not figure.dashes:
        # Long lines are cut, so that only what is in sight is stroked. The point at a cut belongs to both parts.
        along = np.arange(len(lines)) - np.searchsorted(lines, lines)
        cuts = np.flatnonzero((along % _LONGEST_STROKE == 0) & (along > 0))
        starts = np.insert(along == 0, cuts + 1, True)
        points, lines = np.insert(points, cuts + 1, points[cuts], axis=0), np.cumsum(starts)
    return points, _kinds(lines), lines


def _kinds(lines: Indices) -> Indices:
    return np.where(np.diff(lines, prepend=-1) == 0, LINE_TO, MOVE_TO)

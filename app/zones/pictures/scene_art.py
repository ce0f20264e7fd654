"""Paints a scene with Qt, for the screen, pictures and paper."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from app.painting.state import restoring
from app.zones.pictures.art import Outlined
from app.zones.pictures.dots import in_dots
from app.zones.pictures.paths import LINE_TO, MOVE_TO, path_through
from app.zones.pictures.scene_font import measure
from app.zones.pictures.scene_text import paint_text
from engine.progress import Progress, no_progress, portion
from engine.zones.build_scene import MapScene, build_scene
from engine.zones.drawing.geometry import Points, heading
from engine.zones.drawing.scene import Discs, Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import Text
from engine.zones.grid.zone_ids import Indices
from engine.zones.zone_map import ZoneMap

_STEPS_A_UNIT = 400
_PATCHES_ACROSS = 30
_SMALLEST_PATCH = 8  # of the town's units
_ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
_SMALLEST_TEXT = 3.5  # dots

# Qt fills many overlapping polygons ten times faster than as many true circles.
_CIRCLE, _FAINT_CIRCLE = (heading(np.arange(sides + 1) % sides / sides) for sides in (16, 10))
_FEWEST_TO_SPLIT = 1200  # points
_LONGEST_STROKE = 150  # points

_OUTLINE_WIDTH, _WHITE_EDGE_WIDTH = 2, 5  # pixels


class _Paths:
    """One figure of a scene, ready to paint."""

    def __init__(self, figure: Figure, patch: float, step: float) -> None:
        self.colour = QColor(figure.colour)
        self.colour.setAlphaF(figure.opacity)
        self.pen = None
        if isinstance(figure, Stroke):
            self.pen = QPen(self.colour, figure.width / step, *_ROUND)
            if figure.dashes:
                self.pen.setDashPattern(list(figure.dashes))
        self.paths = list(_figure_paths(figure, patch / step, step))
        reach = np.array([-1, -1, 1, 1]) * (self.pen.widthF() if self.pen else 0)
        self.bounds = np.reshape([path.controlPointRect().getCoords() for path in self.paths], (-1, 4)) + reach
        self.bounds *= step
        self._step = step

    def paint(self, painter: QPainter, part: QRectF) -> None:
        left, top, right, bottom = self.bounds.T
        in_sight = (left < part.right()) & (right > part.left()) & (top < part.bottom()) & (bottom > part.top())
        painter.setPen(self.pen or QPen(Qt.PenStyle.NoPen))
        painter.setBrush(Qt.BrushStyle.NoBrush if self.pen else self.colour)
        with restoring(painter):
            painter.scale(self._step, self._step)
            for place in np.flatnonzero(in_sight).tolist():
                painter.drawPath(self.paths[place])


class SceneArt:
    """One thread at a time may paint it: Qt's paths work things out when first drawn."""

    def __init__(self, scene: MapScene, progress: Progress = no_progress) -> None:
        self.scene = scene
        self.frame = in_dots(scene.frame, 1)
        unit = scene.grain
        patch = max(_SMALLEST_PATCH * unit, max(scene.frame.width, scene.frame.height) / _PATCHES_ACROSS)
        self._steps: list[_Paths | Text] = []
        for done, layer in enumerate(scene.layers):
            progress(done / len(scene.layers))
            self._steps += [*(_Paths(figure, patch, unit / _STEPS_A_UNIT) for figure in layer.figures), *layer.texts]

    @classmethod
    def of(cls, zone_map: ZoneMap, progress: Progress = no_progress) -> "SceneArt":
        return cls(build_scene(zone_map, measure, None, portion(progress, 0, 0.85)), portion(progress, 0.85, 1))

    def paint(self, painter: QPainter, part: QRectF, cell: float, progress: Progress = no_progress) -> None:
        """A plot is `cell` dots across, from the origin. `part` is what to cover, in plots."""
        with restoring(painter):
            painter.scale(cell, cell)
            painter.setClipRect(self.frame, Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for done, step in enumerate(self._steps):
                progress(done / len(self._steps))
                if isinstance(step, _Paths):
                    step.paint(painter, part)
                elif step.size * cell >= _SMALLEST_TEXT and part.intersects(in_dots(step.box, 1)):
                    paint_text(painter, step)


def _figure_paths(figure: Figure, patch: float, step: float) -> Iterator[QPainterPath]:
    """A figure's shapes as Qt paths, in batches that each lie in one place. Qt is slow to fill one that spans a town.

    Points are in whole `step`s, which halves a PDF. `patch` is about how many steps a batch may spread over.
    """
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


def _elements(figure: Figure) -> tuple[Points, Indices, Indices]:
    """Each point, its kind of path element, and the number of its shape. A shape is never split between batches."""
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
    kinds = np.full(len(lines), MOVE_TO)
    kinds[1:][lines[1:] == lines[:-1]] = LINE_TO
    return kinds


def outlines_scene(town: MapScene, outlined: Outlined, pixel: float) -> MapScene:
    """The outlines of selected and locked zones, to lie over a Town, whose districts do not follow their plots exactly.

    `pixel` is the size of one on screen, in plots.
    """
    assert town.town_view
    terrain = town.town_view.terrain
    figures: list[Figure] = []
    for colour, zone_ids in outlined:
        districts = terrain.zone_outline(zone_ids)
        for ink, width in (("#ffffff", _WHITE_EDGE_WIDTH), (colour, _OUTLINE_WIDTH)):
            figures.append(Stroke(districts, ink, width * pixel / terrain.scale).scaled(terrain.scale))
    return MapScene(town.frame, "", (Layer("outlines", tuple(figures)),))

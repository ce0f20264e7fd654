"""Paints a scene with Qt, for the screen, pictures and paper."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from app.painting.state import restoring
from app.zones.pictures.art import Outlined
from app.zones.pictures.dots import in_dots
from app.zones.pictures.paths import LINE_TO, MOVE_TO, paths_through
from app.zones.pictures.scene_font import measure
from app.zones.pictures.scene_text import paint_numbers, paint_text
from engine.progress import Progress, no_progress, portion
from engine.zones.build_scene import MapScene, build_scene
from engine.zones.drawing.geometry import Points, circle_corners, flags
from engine.zones.drawing.scene import DetailLayer, Discs, Figure, Fill, Layer, Polygons, Scene, Stroke, shape_count
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Indices, Mask
from engine.zones.zone_map import ZoneMap

_STEPS_A_UNIT = 400
_PATCHES_ACROSS = 30
_SMALLEST_PATCH = 8  # of the town's units
_ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
_NO_PEN = QPen(Qt.PenStyle.NoPen)
_SMALLEST_TEXT = 3.5  # dots

# Qt fills many overlapping polygons ten times faster than as many true circles.
_CIRCLE_SIDES, _FAINT_CIRCLE_SIDES = 16, 10
_FEWEST_TO_SPLIT = 400  # points
_LONGEST_STROKE = 150  # points

_OUTLINE_WIDTH, _WHITE_EDGE_WIDTH = 2, 5  # pixels


class _LayerPaths:
    """A layer's figures as Qt paths, in batches that each lie in one place. Qt is slow to fill one that spans a town.

    Points are in whole `step`s, which halves a PDF. `patch` is about how far a batch may spread.
    """

    def __init__(self, figures: Sequence[Figure], patch: float, step: float) -> None:
        self._step, self._styles = step, [_style(figure, step) for figure in figures]
        points, owners, is_move, is_batch = _elements(figures, patch)
        starts = np.flatnonzero(is_batch)
        self._paths = paths_through(np.rint(points / step), np.where(is_move, MOVE_TO, LINE_TO), starts.tolist())
        self._owners = owners[starts]
        reach = np.array([each.width if isinstance(each, Stroke) else 0 for each in figures])[self._owners] + step
        self._left, self._top = (np.minimum.reduceat(values, starts) - reach for values in points.T)
        self._right, self._bottom = (np.maximum.reduceat(values, starts) + reach for values in points.T)

    def paint(self, painter: QPainter, part: QRectF, progress: Progress) -> None:
        is_across = (self._left < part.right()) & (self._right > part.left())
        in_sight = np.flatnonzero(is_across & (self._top < part.bottom()) & (self._bottom > part.top()))
        with restoring(painter):
            painter.scale(self._step, self._step)
            for owner, batches in groupby(in_sight.tolist(), self._owners.item):
                progress(owner / len(self._styles))
                pen, brush = self._styles[owner]
                painter.setPen(pen)
                painter.setBrush(brush)
                for batch in batches:
                    painter.drawPath(self._paths[batch])


class SceneArt:
    """One thread at a time may paint it: Qt's paths work things out when first drawn.

    `pixel` is the dots that the eye takes for one, which decides how much detail is drawn.
    """

    def __init__(self, scene: Scene, progress: Progress = no_progress, pixel: float = 1) -> None:
        self.scene, self._pixel = scene, pixel
        self.frame = in_dots(scene.frame, 1)
        self._paths: list[_LayerPaths | None] = []
        for done, layer in enumerate(scene.layers):
            progress(done / len(scene.layers))
            self._paths.append(self._paths_of(layer, scene.frame))

    def _paths_of(self, layer: Layer, area: Rectangle) -> _LayerPaths | None:
        unit, figures = self.scene.grain, list(filter(shape_count, layer.figures))
        patch = max(_SMALLEST_PATCH * unit, max(area.width, area.height) / _PATCHES_ACROSS)
        return _LayerPaths(figures, patch, unit / _STEPS_A_UNIT) if figures else None

    @classmethod
    def of(cls, zone_map: ZoneMap, progress: Progress = no_progress) -> "SceneArt":
        return cls(build_scene(zone_map, measure, None, portion(progress, 0, 0.85)), portion(progress, 0.85, 1))

    def paint(self, painter: QPainter, part: QRectF, cell: float, progress: Progress = no_progress) -> None:
        """A plot is `cell` dots across, from the origin. `part` is what to cover, in plots."""
        with restoring(painter):
            painter.scale(cell, cell)
            painter.setClipRect(self.frame, Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for done, (layer, paths) in enumerate(zip(self.scene.layers, self._paths, strict=True)):
                own = portion(progress, done / len(self._paths), (done + 1) / len(self._paths))
                if isinstance(layer, DetailLayer):
                    self._paint_detail(painter, layer, part & self.frame, cell, own)
                if paths:
                    paths.paint(painter, part, own)
                for text in layer.texts:
                    if text.size * cell >= _SMALLEST_TEXT and part.intersects(in_dots(text.box, 1)):
                        own(1)
                        paint_text(painter, text)

    def _paint_detail(
        self, painter: QPainter, layer: DetailLayer, part: QRectF, cell: float, progress: Progress
    ) -> None:
        progress(0)
        area = Rectangle(part.left(), part.top(), part.right(), part.bottom())
        detail = layer.within(area, cell / self._pixel)
        if paths := self._paths_of(detail, area):
            paths.paint(painter, part, progress)
        paint_numbers(painter, detail.texts)


def _style(figure: Figure, step: float) -> tuple[QPen, QBrush]:
    colour = QColor(figure.colour)
    colour.setAlphaF(figure.opacity)
    if not isinstance(figure, Stroke):
        return _NO_PEN, QBrush(colour)
    pen = QPen(QBrush(colour), figure.width / step, *_ROUND)
    if figure.dashes:
        pen.setDashPattern(list(figure.dashes))
    return pen, QBrush()


def _corners_of(figure: Polygons | Discs) -> Points:
    if isinstance(figure, Polygons):
        return figure.corners
    sides = _CIRCLE_SIDES if figure.opacity == 1 else _FAINT_CIRCLE_SIDES
    return circle_corners(figure.shapes[:, :2], figure.shapes[:, 2], sides)


def _points_of_corners(figures: Sequence[Polygons | Discs]) -> tuple[Points, Indices, Mask]:
    """All points, how many each shape has, and whether each point starts a line."""
    corners = list(map(_corners_of, figures))
    points = np.concatenate([each.reshape(-1, 2) for each in corners])
    counts = np.repeat([each.shape[1] for each in corners], list(map(len, corners)))
    is_move = np.zeros(len(points), bool)
    is_move[np.cumsum(counts) - counts] = True
    return points, counts, is_move


def _points_of_shapes(figures: Sequence[Fill | Stroke]) -> tuple[Points, Indices, Mask]:
    """The same of shapely's geometry, in which a shape may have holes or be empty."""
    shapes = np.concatenate([figure.shapes for figure in figures])
    owners = np.repeat(np.arange(len(figures)), [len(figure.shapes) for figure in figures])
    counts, has_holes = shapely.get_num_coordinates(shapes), shapely.get_num_interior_rings(shapes) > 0
    # A hole stays empty only if it runs against every outline around it.
    is_turned = np.bincount(owners, has_holes)[owners] > 0
    shapes[is_turned] = shapely.orient_polygons(shapes[is_turned])
    points, firsts = shapely.get_coordinates(shapes), np.cumsum(counts) - counts
    is_move = np.zeros(len(points), bool)
    is_move[firsts[counts > 0]] = True
    for first, shape in zip(firsts[has_holes], shapes[has_holes], strict=True):
        is_move[first + np.cumsum(shapely.get_num_coordinates(shapely.get_rings(shape)))[:-1]] = True
    return points, counts.astype(np.intp), is_move


def _elements(figures: Sequence[Figure], patch: float) -> tuple[Points, Indices, Mask, Mask]:
    """All points. For each: the index of its figure, whether it starts a line, and whether it starts a batch."""
    plain = {index: each for index, each in enumerate(figures) if isinstance(each, Polygons | Discs)}
    others = {index: each for index, each in enumerate(figures) if isinstance(each, Fill | Stroke)}
    found = [_points_of_corners(list(plain.values()))] if plain else []
    found += [_points_of_shapes(list(others.values()))] if others else []
    points, counts, is_move = map(np.concatenate, zip(*found, strict=True))
    owners = np.repeat([*plain, *others], [shape_count(figures[index]) for index in (*plain, *others)])
    owners, counts = owners[counts > 0], counts[counts > 0]

    firsts = np.cumsum(counts) - counts
    columns, rows = np.floor(points[firsts] / patch).astype(int).T
    is_split = (np.bincount(owners, counts) >= _FEWEST_TO_SPLIT)[owners]
    # Patches that share a number are merely painted together.
    batches = owners << 16 | (rows * 256 + columns) % 2**16 * is_split
    order = np.argsort(batches, kind="stable")
    counts, places = counts[order], np.cumsum(counts[order]) - counts[order]
    taken = np.arange(len(points)) + (firsts[order] - places).repeat(counts)
    points, is_move, owners = points.take(taken, axis=0), is_move.take(taken), owners[order].repeat(counts)
    is_batch = np.zeros(len(points), bool)
    is_batch[places[np.diff(batches[order], prepend=-1) != 0]] = True

    # Long lines are cut, so that only what is in sight is stroked. The point at a cut belongs to both parts.
    is_solid = flags(isinstance(figure, Stroke) and not figure.dashes for figure in figures)
    moves = np.flatnonzero(is_move)
    runs = np.column_stack([moves, np.append(moves[1:], len(points))])
    runs = runs[is_solid[owners[moves]] & (runs[:, 1] - moves > _LONGEST_STROKE)]
    if not len(runs):
        return points, owners, is_move, is_batch
    cuts = np.concatenate([np.arange(start + _LONGEST_STROKE, end - 1, _LONGEST_STROKE) for start, end in runs])
    points, owners = np.insert(points, cuts + 1, points[cuts], axis=0), np.insert(owners, cuts + 1, owners[cuts])
    return points, owners, np.insert(is_move, cuts + 1, True), np.insert(is_batch, cuts + 1, True)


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

"""Converts between map coordinates, where a plot is 1 across, and dots (device pixels), where it is `cell` across."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF, QTransform

from engine.zones.grid.shape import Rectangle, Shape
from engine.zones.grid.zone_ids import PlotBlock


def in_dots(rectangle: Rectangle, cell: float) -> QRectF:
    return QRectF(rectangle.left * cell, rectangle.top * cell, rectangle.width * cell, rectangle.height * cell)


def outline_in_dots(shape: Shape, cell: float) -> QPainterPath:
    return QTransform.fromScale(cell, cell).map(_outline(shape))


@lru_cache(maxsize=4)
def _outline(shape: Shape) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in shape.outline]))
    path.closeSubpath()
    return path


def clip_to_hexagon(painter: QPainter, shape: Shape, cell: float) -> None:
    """So that paper lies only under the plots that exist. On a rectangle it does nothing."""
    if shape.is_hexagon:
        painter.setClipPath(outline_in_dots(shape, cell), Qt.ClipOperation.IntersectClip)


def plots_under(dots: QRectF | QRect, cell: float, shape: Shape) -> PlotBlock:
    right, bottom = dots.x() + dots.width(), dots.y() + dots.height()
    return shape.plots_under(Rectangle(dots.x() / cell, dots.y() / cell, right / cell, bottom / cell))

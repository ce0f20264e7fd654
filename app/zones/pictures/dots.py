"""Converts between map coordinates, where a plot is 1 across, and dots (device pixels), where it is `cell` across."""

from PySide6.QtCore import QRect, QRectF

from engine.zones.grid.shape import Rectangle, Shape
from engine.zones.grid.zone_ids import PlotBlock


def in_dots(rectangle: Rectangle, cell: float) -> QRectF:
    return QRectF(rectangle.left * cell, rectangle.top * cell, rectangle.width * cell, rectangle.height * cell)


def plots_under(dots: QRectF | QRect, cell: float, shape: Shape) -> PlotBlock:
    right, bottom = dots.x() + dots.width(), dots.y() + dots.height()
    return shape.plots_under(Rectangle(dots.x() / cell, dots.y() / cell, right / cell, bottom / cell))

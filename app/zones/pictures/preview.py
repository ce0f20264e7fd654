"""A map's land as a square picture, for the gallery."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.painter import paint_map
from engine.zones.grid.shape import Rectangle
from engine.zones.zone_map import ZoneMap


def preview(zone_map: ZoneMap, side: int, options: PlotOptions) -> QImage:
    """Where the map is mostly empty, the picture is of the land and a margin."""
    art, extent = MapArt(zone_map), zone_map.shape.extent
    land = zone_map.shape.bounds(art.land)
    span = min(1.08 * max(land.width, land.height), max(extent.width, extent.height))

    def start(middle: float, length: float) -> float:
        return (length - span) / 2 if length <= span else min(max(0, middle - span / 2), length - span)

    left, top = start(land.left + land.width / 2, extent.width), start(land.top + land.height / 2, extent.height)
    cell, image = side / span, QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.translate(-round(left * cell), -round(top * cell))
        paint_map(
            painter, art, zone_map.shape.plots_under(Rectangle(left, top, left + span, top + span)), cell, options
        )
    return image

"""Paints part of a map, for the screen and for every picture. A plot is `cell` dots across, from the origin.

Plots that are large enough are drawn by the renderer of their shape. Smaller ones are sampled
into an image, so that the cost follows the picture's size and not the map's.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from app.painting.state import restoring
from app.painting.text import CENTRE, INK, pixel_font
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import clip_to_hexagon, in_dots, plots_under
from app.zones.pictures.plot_ids import ids_fit_plots
from app.zones.pictures.renderer import Renderer
from app.zones.pictures.samples import paint_samples
from app.zones.pictures.square_renderer import SquareRenderer
from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.shape import Rectangle, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import PlotBlock
from engine.zones.zone_map import ZoneMap

SMALLEST_DRAWN_PLOT = 6  # grains

# Where plots are too small to show their zone's ID, the zone gets one label with it.
ZONE_LABEL_PIXELS = 11
# A zone about this many times its label's area always has one.
_ZONE_AREA_IN_LABELS = 4
# On maps of up to this many zones, a smaller zone has one too if it keeps this share of a label from all others.
_FEW_ZONES = 200
_CLEARANCE = 0.8
_UNCLIPPED = CENTRE | Qt.TextFlag.TextDontClip
_LABEL_BACKGROUND = QColor(255, 255, 255, 215)


def renderer_for(shape: Shape) -> Renderer:
    return _renderer_of(shape.kind)


@cache
def _renderer_of(kind: str) -> Renderer:
    if kind == SquareShape.kind:
        return SquareRenderer()
    from app.zones.pictures.hex_renderer import HexRenderer  # The first map has squares, and should not wait for it.

    return HexRenderer(is_flat=kind == FlatHexShape.kind)


def paint_map(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
    if not block.cut_from(art.grid).size:
        return
    renderer = renderer_for(art.shape)
    is_drawn = cell >= SMALLEST_DRAWN_PLOT * options.grain
    has_plot_ids = options.ids and is_drawn and ids_fit_plots(art.digits, cell * renderer.id_share, options)
    with restoring(painter):
        if is_drawn:
            renderer.paint_plots(painter, art, block, cell, replace(options, ids=has_plot_ids))
        else:
            paint_samples(painter, art, block, cell, options)
        if options.ids and not has_plot_ids:
            _paint_zone_labels(painter, art, block, cell, options)


def paint_coarsely(painter: QPainter, art: MapArt, area: QRectF, cell: float, options: PlotOptions) -> None:
    """The `area` of the picture, at about one dot for each pixel of an ordinary screen."""
    coarse = cell / options.unit
    coarse = round(coarse) if coarse >= SMALLEST_DRAWN_PLOT else coarse
    scale = cell / coarse
    part = (QRectF(area.topLeft() / scale, area.size() / scale) & in_dots(art.shape.extent, coarse)).toAlignedRect()
    if part.isEmpty():
        return
    image = QImage(part.size(), QImage.Format.Format_RGB32)
    image.fill(options.paper)
    with QPainter(image) as inner:
        inner.translate(-part.topLeft())
        paint_map(inner, art, plots_under(part, coarse, art.shape), coarse, replace(options, unit=1, grain=1))
    with restoring(painter):
        clip_to_hexagon(painter, art.shape, cell)
        painter.scale(scale, scale)
        painter.drawImage(part.topLeft(), image)


def _label_size(digits: int, unit: float) -> tuple[float, float]:
    return (7 * digits + 6) * unit, 14 * unit


def zone_labels(art: MapArt, cell: float, unit: float) -> np.ndarray:
    """Rows of ID, x and y. Zones too small to carry a label get one only where it covers no other."""
    width, height = _label_size(art.digits, unit)
    ids, plots, centre_x, centre_y = art.largest_first.T
    whole = in_dots(art.shape.extent, cell)
    x = _moved_inside(centre_x * cell, width, whole.width())
    y = _moved_inside(centre_y * cell, height, whole.height())
    shown = plots * cell**2 >= _ZONE_AREA_IN_LABELS * width * height
    if len(ids) <= _FEW_ZONES:
        for index in np.flatnonzero(~shown):
            too_near = (abs(x - x[index]) < width * _CLEARANCE) & (abs(y - y[index]) < height * _CLEARANCE)
            shown[index] = not (shown & too_near).any()
    labels: np.ndarray = np.stack([ids, x, y], axis=1)[shown]
    return labels


def _moved_inside(centres: np.ndarray, length: float, room: float) -> np.ndarray:
    moved: np.ndarray = centres.clip(length / 2, max(length / 2, room - length / 2))
    return moved


def _paint_zone_labels(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
    width, height = _label_size(art.digits, options.unit)
    reach = in_dots(art.shape.bounds(block), cell).adjusted(-width, -height, width, height)
    labels = zone_labels(art, cell, options.unit)
    x, y = labels[:, 1], labels[:, 2]
    labels = labels[(x > reach.left()) & (x < reach.right()) & (y > reach.top()) & (y < reach.bottom())]
    painter.setFont(pixel_font(ZONE_LABEL_PIXELS * options.unit))
    painter.setPen(QColor(INK))
    for zone_id, centre_x, centre_y in labels.tolist():
        text = str(int(zone_id))
        width = _label_size(len(text), options.unit)[0]
        box = QRectF(centre_x - width / 2, centre_y - height / 2, width, height)
        painter.fillRect(box, _LABEL_BACKGROUND)
        painter.drawText(box, _UNCLIPPED, text)


def preview(zone_map: ZoneMap, side: int, options: PlotOptions) -> QImage:
    """A square picture for the gallery. Where the map is mostly empty, it shows only the land and a margin."""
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

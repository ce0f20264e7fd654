"""Paints part of a map, for the screen and for every picture. A plot is `cell` dots across, from the origin.

Plots that are large enough are drawn by the renderer of their shape. Smaller ones are sampled
into an image, so that the cost follows the picture's size and not the map's.
"""

from dataclasses import replace
from functools import cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from app.painting.state import restoring
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import in_dots, plots_under
from app.zones.pictures.labels import paint_zone_labels
from app.zones.pictures.plot_ids import ids_fit_plots
from app.zones.pictures.renderer import Renderer
from app.zones.pictures.samples import paint_samples
from app.zones.pictures.square_renderer import SquareRenderer
from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.shape import Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import PlotBlock

SMALLEST_DRAWN_PLOT = 6  # grains


def renderer_for(shape: Shape) -> Renderer:
    return _renderer_of(shape.kind)


@cache
def _renderer_of(kind: str) -> Renderer:
    if kind == SquareShape.kind:
        return SquareRenderer()
    from app.zones.pictures.hex_renderer import HexRenderer  # The first map has squares, and should not wait for it.

    return HexRenderer(is_flat=kind == FlatHexShape.kind)


def paint_map(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, look: PlotOptions) -> None:
    if not block.cut_from(art.grid).size:
        return
    renderer = renderer_for(art.shape)
    is_drawn = cell >= SMALLEST_DRAWN_PLOT * look.grain
    has_plot_ids = look.ids and is_drawn and ids_fit_plots(art.digits, cell * renderer.id_share, look)
    with restoring(painter):
        if is_drawn:
            renderer.paint_plots(painter, art, block, cell, replace(look, ids=has_plot_ids))
        else:
            paint_samples(painter, art, block, cell, look)
        if look.ids and not has_plot_ids:
            paint_zone_labels(painter, art, block, cell, look)


def paint_coarsely(painter: QPainter, art: MapArt, area: QRectF, cell: float, look: PlotOptions) -> None:
    """The `area` of the picture, at about one dot for each pixel of an ordinary screen."""
    coarse = cell / look.unit
    coarse = round(coarse) if coarse >= SMALLEST_DRAWN_PLOT else coarse
    scale = cell / coarse
    part = (QRectF(area.topLeft() / scale, area.size() / scale) & in_dots(art.shape.extent, coarse)).toAlignedRect()
    if part.isEmpty():
        return
    image = QImage(part.size(), QImage.Format.Format_RGB32)
    image.fill(look.paper)
    with QPainter(image) as inner:
        inner.translate(-part.topLeft())
        paint_map(inner, art, plots_under(part, coarse, art.shape), coarse, replace(look, unit=1, grain=1))
    with restoring(painter):
        painter.scale(scale, scale)
        painter.drawImage(part.topLeft(), image)

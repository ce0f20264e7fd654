"""A map as a PNG of its size on paper times the pixels a plot."""

from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from app.painting.png import write_png
from app.zones.export.request import MapExport, png_plot_pixels, png_size
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.dots import plots_under
from app.zones.pictures.painter import paint_map
from engine.progress import Progress

_SMALLEST_WITH_BORDERS = 3


def write_map_png(export: MapExport, path: Path, progress: Progress) -> None:
    art = MapArt(export.zone_map)
    cell = png_plot_pixels(art.shape.longest_side, export.options.plot_pixels)
    look = Look(export.options.patterns, export.options.ids, borders=cell >= _SMALLEST_WITH_BORDERS)

    def paint(painter: QPainter, part: QRect) -> None:
        paint_map(painter, art, plots_under(part, cell, art.shape), cell, look)

    write_png(path, *png_size(art.shape, cell), paint, progress)

"""A map as a PNG of exactly its size times the pixels a plot."""

from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from app.painting.png import write_png
from app.zones.export.request import MapExport, png_plot_pixels
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.painter import paint_map, plots_under
from engine.progress import Progress

_SMALLEST_WITH_BORDERS = 3


def write_map_png(export: MapExport, path: Path, progress: Progress) -> None:
    cell = png_plot_pixels(export.zone_map.settings.size, export.options.plot_pixels)
    look = Look(export.options.patterns, export.options.ids, borders=cell >= _SMALLEST_WITH_BORDERS)
    write_grid_png(MapArt(export.zone_map), cell, look, path, progress)


def write_grid_png(art: MapArt, cell: int, look: Look, path: Path, progress: Progress) -> None:
    def paint(painter: QPainter, part: QRect) -> None:
        paint_map(painter, art, plots_under(part, cell, art.grid), cell, look)

    write_png(path, art.grid.shape[1] * cell, art.grid.shape[0] * cell, paint, progress)

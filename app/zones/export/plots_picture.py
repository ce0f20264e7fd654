"""The Plots style as a picture, with its legend below it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from math import ceil, floor
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from app.painting.legend import LegendEntry, swatch
from app.painting.pages import DOTS_AN_INCH
from app.painting.state import restoring
from app.painting.text import draw_text, pixel_font
from app.zones.export.picture import PAGE_TOLERANCE, MapPicture
from app.zones.export.request import GAME_MASTER, LAND, LARGE_PIXELS, USUAL_PIXELS, WHOLE, MapExport, MapOptions
from app.zones.export.tabletops import TableGrid
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import SMALLEST_DRAWN_PLOT, paint_map
from engine.progress import Progress, no_progress
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask, PlotBlock, land_bounds

# The legend's font size is the map's width divided by this.
_LETTERS_ACROSS = 48
# In font sizes.
_MARGIN, _ROW, _SWATCH, _WIDEST_LETTER = 1, 1.8, 1.2, 0.7

_USUAL_PLOT_PIXELS = 24
_USUAL_PNG_SIDE = 4096
_SMALLEST_WITH_BORDERS = 3  # pixels a plot
_MARGIN_SHARE = 0.025  # of the longest side


class LegendPlace(NamedTuple):
    name: str
    swatch: Rectangle
    label: Rectangle


@dataclass(frozen=True)
class PlotsLayout:
    """Where the map and its legend lie, in map coordinates."""

    body: Rectangle  # without the legend
    frame: Rectangle
    # One for each type, in their order.
    legend: tuple[LegendPlace, ...] = ()
    font_size: float = 0

    @classmethod
    def of(cls, export: MapExport, *, has_legend: bool) -> "PlotsLayout":
        shape, names = export.zone_map.shape, list(export.zone_map.types_by_name())
        body = shape.bounds(land_bounds(export.zone_map.grid)) if export.crop == LAND else shape.extent
        if not has_legend or not names:
            return cls(body, body)
        size, room = body.width / _LETTERS_ACROSS, _LETTERS_ACROSS - 2 * _MARGIN
        pitch = min(room, _ROW + _WIDEST_LETTER * max(map(len, names)) + _MARGIN)
        columns, places = int(room // pitch), []
        for index, name in enumerate(names):
            row, column = divmod(index, columns)
            x, y = body.left + (_MARGIN + column * pitch) * size, body.bottom + (_MARGIN + row * _ROW) * size
            swatch = Rectangle(x, y, x + _SWATCH * size, y + _SWATCH * size)
            places.append(LegendPlace(name, swatch, swatch._replace(left=x + _ROW * size, right=x + pitch * size)))
        band = (_MARGIN + ceil(len(names) / columns) * _ROW + 0.4) * size
        return cls(body, body._replace(bottom=body.bottom + band), tuple(places), size)


class _WithoutGridLines(PlotOptions):
    def grid_line_colour(self, cell: float) -> QColor:
        return QColor(Qt.GlobalColor.transparent)


class PlotsPicture(MapPicture):
    has_own_title = False
    is_slow_as_pdf = False

    def __init__(self, export: MapExport, *, has_margin: bool = False, squares: int = 1) -> None:
        """A tabletop's grid has `squares` across each plot."""
        self._squares = squares
        self.art, self.shape = MapArt(export.zone_map), export.zone_map.shape
        self.plot_options = (PlotOptions if export.has_grid_lines else _WithoutGridLines)(
            export.options.patterns, export.options.ids
        )
        self._layout = PlotsLayout.of(export, has_legend=export.has_legend())
        self.frame, self.content = self._layout.frame, self.shape.bounds(self.art.land)
        self.is_clear = export.is_clear
        if has_margin:
            self.frame = _with_margin(self.frame)

    @classmethod
    def for_image(cls, export: MapExport, progress: Progress) -> Self:
        return cls(export, has_margin=export.options.is_from_window and export.options.plot_pixels is None)

    @classmethod
    def for_paper(cls, export: MapExport, progress: Progress, page_shape: float | None = None) -> Self:
        """A page is white, and has its own legend. The game master's key needs the IDs."""
        options = export.options
        ids, crop = options.ids or options.edition == GAME_MASTER, WHOLE if options.plot_mm else options.crop
        picture = cls(replace(export, options=replace(options, legend=False, background=True, ids=ids, crop=crop)))
        picture.plot_options = replace(picture.plot_options, unit=DOTS_AN_INCH / 120, grain=2, is_paper=True)
        return picture

    @classmethod
    def for_tabletop(cls, export: MapExport, grid: TableGrid, progress: Progress) -> Self:
        return cls(replace(export, options=replace(export.options, crop=WHOLE, legend=False)), squares=grid.squares)

    def cell_to_fit(self, pixels: int) -> float:
        """Whole pixels if it can, which keeps the lines crisp."""
        cell = super().cell_to_fit(pixels)
        return int(cell) if cell >= 1 else cell

    def default_cell(self, options: MapOptions) -> float:
        if options.pixels:
            return max(1, self.cell_to_fit(options.pixels))
        cell = max(1, min(_USUAL_PLOT_PIXELS, _USUAL_PNG_SIDE // floor(self.longest_side)))
        if options.is_from_window:  # The dialog lists "Usual" between a small and a large size, and it must stay there.
            return min(max(cell, self.cell_to_fit(USUAL_PIXELS)), self.cell_to_fit(LARGE_PIXELS))
        return cell

    def top_left(self, cell: float) -> tuple[float, float]:
        left, top = super().top_left(cell)
        return round(left), round(top)

    def page_legend(self, *, has_totals: bool) -> list[LegendEntry]:
        entries, names = self.art.legend(self.plot_options), self.art.zone_map.types_by_name()
        if has_totals:
            return entries
        return [entry._replace(label=name) for name, entry in zip(names, entries, strict=True)]

    def pages_to_print(self, xs: Sequence[float], ys: Sequence[float]) -> Mask:
        """Only those with land on them."""
        shape, used = self.shape, np.zeros((len(ys) - 1, len(xs) - 1), bool)
        # Every grid repeats after two plots, so every second plot of every second row lies in plain rows and columns.
        step_x, step_y = np.subtract(shape.centre((2, 2)), shape.centre((0, 0)))
        for row, column in product(range(2), repeat=2):
            first, plots = shape.bounds(PlotBlock(column, row, column + 1, row + 1)), self.art.grid[row::2, column::2]
            # For each column of plots, the rows of pages in which it has land.
            strips = np.stack([plots[part].any(axis=0) for part in _by_page(ys, first.top, first.bottom, step_y)], 1)
            used |= np.stack([strips[part].any(axis=0) for part in _by_page(xs, first.left, first.right, step_x)], 1)
        return used

    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        with restoring(painter):
            if self._layout.body != self.shape.extent:
                painter.setClipRect(in_dots(self._layout.body, cell), Qt.ClipOperation.IntersectClip)
            (self._paint_on_clear if self.is_clear else self._paint_plots)(painter, part, cell)
        self._paint_legend(painter, cell)

    def _paint_plots(self, painter: QPainter, part: Rectangle, cell: float) -> None:
        plot_options = (
            self.plot_options
            if self.plot_options.is_paper
            else replace(self.plot_options, borders=cell >= _SMALLEST_WITH_BORDERS)
        )
        block = self.shape.plots_under(part)
        paint_map(painter, self.art, block, cell, plot_options)
        if self._squares > 1 and cell / self._squares >= SMALLEST_DRAWN_PLOT:
            self._paint_lines_within_plots(painter, block, cell)

    def _paint_lines_within_plots(self, painter: QPainter, block: PlotBlock, cell: float) -> None:
        whole, side = in_dots(self.shape.bounds(block), cell), cell / self._squares
        colour, hair = self.plot_options.grid_line_colour(cell), self.plot_options.grid_line_width(cell)
        for square in range(1, self._squares):
            for column in range(block.left, block.right):
                painter.fillRect(QRectF(column * cell + square * side, whole.top(), hair, whole.height()), colour)
            for row in range(block.top, block.bottom):
                painter.fillRect(QRectF(whole.left(), row * cell + square * side, whole.width(), hair), colour)

    def _paint_on_clear(self, painter: QPainter, part: Rectangle, cell: float) -> None:
        """For a transparent background. It paints on white and then subtracts white, so that the grid lines stay."""
        dots = in_dots(part, cell).toRect()
        image = QImage(dots.size(), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as own:
            own.translate(-dots.topLeft())
            self._paint_plots(own, part, cell)
        xs, ys = (dots.x() + np.arange(dots.width()) + 0.5) / cell, (dots.y() + np.arange(dots.height()) + 0.5) / cell
        is_empty = self.shape.sampled(self.art.grid, xs, ys) == 0
        is_empty |= ~self.shape.covers(xs, ys)
        # A byte for each of red, green, blue and alpha.
        channels = np.frombuffer(image.bits(), np.uint8).reshape(dots.height(), dots.width(), 4)
        channels -= (np.minimum.reduce(np.moveaxis(channels, 2, 0).copy()) * is_empty)[..., None]
        painter.drawImage(dots.topLeft(), image)

    def _paint_legend(self, painter: QPainter, cell: float) -> None:
        with restoring(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (name, box, label) in enumerate(self._layout.legend):
                swatch(self.art.brush(index, self.plot_options, 1))(painter, in_dots(box, cell))
                draw_text(painter, in_dots(label, cell), name, pixel_font(self._layout.font_size * cell))


def _with_margin(frame: Rectangle) -> Rectangle:
    margin = _MARGIN_SHARE * max(frame.width, frame.height)
    return Rectangle(frame.left - margin, frame.top - margin, frame.right + margin, frame.bottom + margin)


def _by_page(cuts: Sequence[float], start: float, end: float, step: float) -> Iterator[slice]:
    """For each page between two cuts, which plots of a line lie on it. The first plot spans `start` to `end`."""
    for before, after in pairwise(cuts):
        first, last = floor((before + PAGE_TOLERANCE - end) / step) + 1, floor((after - PAGE_TOLERANCE - start) / step)
        yield slice(max(first, 0), max(last + 1, 0) if after - before > PAGE_TOLERANCE else 0)

"""The Plots style as a picture, with its legend below it."""

from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from app.painting.legend import swatch
from app.painting.pages import DOTS_AN_INCH
from app.painting.state import restoring
from app.painting.text import draw_text, pixel_font
from app.zones.export.picture import MapPicture
from app.zones.export.request import GAME_MASTER, LAND, WHOLE, MapExport
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import SMALLEST_DRAWN_PLOT, paint_map
from engine.progress import Progress, no_progress
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import PlotBlock, land_bounds

_LETTERS_ACROSS = 48
# In letter heights.
_MARGIN, _ROW, _SWATCH, _WIDEST_LETTER = 1, 1.8, 1.2, 0.7

_SMALLEST_WITH_BORDERS = 3
_MARGIN_SHARE = 0.025  # of the longest side


class LegendPlace(NamedTuple):
    name: str
    swatch: Rectangle
    words: Rectangle


@dataclass(frozen=True)
class PlotsLayout:
    body: Rectangle
    frame: Rectangle
    # One for each type, in their order.
    legend: tuple[LegendPlace, ...] = ()
    letters: float = 0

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


def _with_margin(frame: Rectangle) -> Rectangle:
    margin = _MARGIN_SHARE * max(frame.width, frame.height)
    return Rectangle(frame.left - margin, frame.top - margin, frame.right + margin, frame.bottom + margin)


class PlotsPicture(MapPicture):
    def __init__(self, export: MapExport, *, has_margin: bool = False, squares: int = 1) -> None:
        """A tabletop's grid has `squares` across each plot."""
        self._squares = squares
        self.art, self.shape = MapArt(export.zone_map), export.zone_map.shape
        self.look = (PlotOptions if export.has_grid_lines else _WithoutGridLines)(
            export.options.patterns, export.options.ids
        )
        self._layout = PlotsLayout.of(export, has_legend=export.has_legend())
        self.frame, self.inked = self._layout.frame, self.shape.bounds(self.art.land)
        self.is_clear = export.is_clear
        if has_margin:
            self.frame = _with_margin(self.frame)

    @classmethod
    def for_paper(cls, export: MapExport) -> "PlotsPicture":
        """A page is white, and has its own legend. The game master's key needs the IDs."""
        options = export.options
        ids, crop = options.ids or options.edition == GAME_MASTER, WHOLE if options.plot_mm else options.crop
        picture = cls(replace(export, options=replace(options, legend=False, background=True, ids=ids, crop=crop)))
        picture.look = replace(picture.look, unit=DOTS_AN_INCH / 120, grain=2, is_paper=True)
        return picture

    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        with restoring(painter):
            if self._layout.body != self.shape.extent:
                painter.setClipRect(in_dots(self._layout.body, cell), Qt.ClipOperation.IntersectClip)
            (self._paint_on_clear if self.is_clear else self._paint_plots)(painter, part, cell)
        self._paint_legend(painter, cell)

    def _paint_plots(self, painter: QPainter, part: Rectangle, cell: float) -> None:
        look = self.look if self.look.is_paper else replace(self.look, borders=cell >= _SMALLEST_WITH_BORDERS)
        block = self.shape.plots_under(part)
        paint_map(painter, self.art, block, cell, look)
        if self._squares > 1 and cell / self._squares >= SMALLEST_DRAWN_PLOT:
            self._paint_lines_within_plots(painter, block, cell)

    def _paint_lines_within_plots(self, painter: QPainter, block: PlotBlock, cell: float) -> None:
        whole, side = in_dots(self.shape.bounds(block), cell), cell / self._squares
        colour, hair = self.look.grid_line_colour(cell), self.look.grid_line_width(cell)
        for square in range(1, self._squares):
            for column in range(block.left, block.right):
                painter.fillRect(QRectF(column * cell + square * side, whole.top(), hair, whole.height()), colour)
            for row in range(block.top, block.bottom):
                painter.fillRect(QRectF(whole.left(), row * cell + square * side, whole.width(), hair), colour)

    def _paint_on_clear(self, painter: QPainter, part: Rectangle, cell: float) -> None:
        """Painted on white, which is then taken out of the empty plots. So the lines on them stay."""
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
            for index, (name, box, words) in enumerate(self._layout.legend):
                swatch(self.art.brush(index, self.look, 1))(painter, in_dots(box, cell))
                draw_text(painter, in_dots(words, cell), name, pixel_font(self._layout.letters * cell))

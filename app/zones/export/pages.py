"""A map on paper: fitted to one page, or tiled over many at a real plot size."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.legend import legend_height, paint_legend
from app.painting.pages import DOTS_AN_INCH, MM, Pages, paper_dots, usual_paper
from app.painting.state import restoring
from app.painting.text import INK, SOFT_INK, draw_paragraph, draw_text, pixel_font
from app.zones.export.request import MAX_PLOT_MM, MIN_PLOT_MM, MapExport
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import paint_map
from engine.errors import GroundplanError
from engine.seeds import shown_seed
from engine.zones.grids import Block, Mask
from engine.zones.shape import Rectangle
from engine.zones.summary import describe_map

MAX_PAGES = 200

_MARGIN = 10 * MM
_FOOTER = 5 * MM
_MARK = 4 * MM
# In plots. What reaches no further than this onto a page is only a rounding error.
_HAIR = 1e-6

Place = tuple[int, int]  # the row and column of a page among the pages


class _Cuts(NamedTuple):
    """Where the map is cut into pages, on its own paper: from before the land to after it."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]


def map_pages(export: MapExport) -> Pages:
    art, options = MapArt(export.zone_map), export.options
    paper, title = options.paper or usual_paper(), export.name or "Zone map"
    look = Look(options.patterns, options.ids, unit=DOTS_AN_INCH / 120, grain=2, is_paper=True)
    if options.plot_mm is None:
        return Pages(title, paper, 1, lambda painter, _: _paint_one_page(painter, art, look, paper, title))
    if not MIN_PLOT_MM <= options.plot_mm <= MAX_PLOT_MM:
        raise GroundplanError(f"The plot size is {options.plot_mm:g} mm. Make it {MIN_PLOT_MM} to {MAX_PLOT_MM} mm.")
    if (count := int(_used_pages(art, _cuts(art, paper, options.plot_mm)).sum())) > MAX_PAGES:
        raise GroundplanError(_too_many_pages(art, paper, options.plot_mm, count))
    if not (tiles := page_tiles(art, paper, options.plot_mm)):
        raise GroundplanError("The map is empty, so every page would be blank. Print it on one page instead.")
    cell = options.plot_mm * MM
    return Pages(
        title, paper, len(tiles), lambda painter, page: _paint_tile(painter, art, look, title, tiles, page, cell)
    )


def _cuts(art: MapArt, paper: str, plot_mm: float) -> _Cuts:
    dots, cell = paper_dots(paper), plot_mm * MM
    room = (dots.width() - 2 * _MARGIN) / cell, (dots.height() - 2 * _MARGIN - _FOOTER) / cell
    across, down = art.shape.whole_plots_within(*room)
    land, extent = art.shape.bounds(art.land), art.shape.extent

    def cuts(start: float, length: float, step: float, end_of_map: float) -> tuple[float, ...]:
        return tuple(min(start + page * step, end_of_map) for page in range(ceil(length / step) + 1))

    return _Cuts(cuts(land.left, land.width, across, extent.right), cuts(land.top, land.height, down, extent.bottom))


def _used_pages(art: MapArt, cuts: _Cuts) -> Mask:
    """For each row and column of pages, whether it has any land."""
    shape, used = art.shape, np.zeros((len(cuts.ys) - 1, len(cuts.xs) - 1), bool)
    # Every grid repeats after two plots, so every second plot of every second row lies in plain rows and columns.
    step_x, step_y = np.subtract(shape.centre((2, 2)), shape.centre((0, 0)))
    for row, column in product(range(2), repeat=2):
        first, plots = shape.bounds(Block(column, row, column + 1, row + 1)), art.grid[row::2, column::2]
        # For each column of plots, the rows of pages in which it has land.
        strips = np.stack([plots[part].any(axis=0) for part in _parts(cuts.ys, first.top, first.bottom, step_y)], 1)
        used |= np.stack([strips[part].any(axis=0) for part in _parts(cuts.xs, first.left, first.right, step_x)], 1)
    return used


def _parts(cuts: tuple[float, ...], start: float, end: float, step: float) -> Iterator[slice]:
    """Between each cut and the next: which plots have a part there, of a line whose first is from `start` to `end`."""
    for before, after in pairwise(cuts):
        first, last = floor((before + _HAIR - end) / step) + 1, floor((after - _HAIR - start) / step)
        yield slice(max(first, 0), max(last + 1, 0) if after - before > _HAIR else 0)


def page_tiles(art: MapArt, paper: str, plot_mm: float) -> dict[Place, Rectangle]:
    """The part of the map on each page that has any land, in reading order."""
    xs, ys = cuts = _cuts(art, paper, plot_mm)
    return {
        (row, column): Rectangle(xs[column], ys[row], xs[column + 1], ys[row + 1])
        for row, column in np.argwhere(_used_pages(art, cuts)).tolist()
    }


def _too_many_pages(art: MapArt, paper: str, plot_mm: float, count: int) -> str:
    @cache  # Many plot sizes are cut at the same places.
    def fits(cuts: _Cuts) -> bool:
        return bool(_used_pages(art, cuts).sum() <= MAX_PAGES)

    smaller = range(ceil(plot_mm) - 1, MIN_PLOT_MM - 1, -1)
    fitting = next((mm for mm in smaller if fits(_cuts(art, paper, mm))), None)
    mend = f"Use plots of {fitting} mm, or larger paper." if fitting else "Use larger paper, or print it on one page."
    return f"This would take {count:,} pages; the limit is {MAX_PAGES}. {mend}"


def _paint_one_page(painter: QPainter, art: MapArt, look: Look, paper: str, title: str) -> None:
    dots, zone_map = paper_dots(paper), art.zone_map
    width, font = dots.width() - 2 * _MARGIN, pixel_font(3.2 * MM)
    draw_text(painter, QRectF(_MARGIN, _MARGIN, width, 9 * MM), title, pixel_font(6 * MM, bold=True))
    origin = f"Seed {shown_seed(zone_map.seed)}" + (", edited by hand" if zone_map.edited else "")
    draw_text(painter, QRectF(_MARGIN, _MARGIN + 9 * MM, width, 5 * MM), origin, font, SOFT_INK)
    legend, top = art.legend(look), _MARGIN + 17 * MM
    below = legend_height(legend, font, width) + 22 * MM
    extent = art.shape.extent
    cell = min(width / extent.width, (dots.height() - _MARGIN - top - below) / extent.height)
    frame = in_dots(extent, cell)
    bottom = top + frame.height()
    with restoring(painter):
        painter.translate(_MARGIN + (width - frame.width()) / 2, top)
        paint_map(painter, art, art.shape.all_plots, cell, look)
        painter.setPen(QPen(QColor(SOFT_INK), 0.2 * MM))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
    paint_legend(painter, QRectF(_MARGIN, bottom + 5 * MM, width, below), legend, font)
    summary = QRectF(_MARGIN, bottom + below - 14 * MM, width, 14 * MM)
    draw_paragraph(painter, summary, describe_map(zone_map), font, SOFT_INK)


def _paint_tile(
    painter: QPainter, art: MapArt, look: Look, title: str, tiles: dict[Place, Rectangle], page: int, cell: float
) -> None:
    (row, column), part = list(tiles.items())[page]
    frame = QRectF(_MARGIN, _MARGIN, part.width * cell, part.height * cell)
    with restoring(painter):
        painter.setClipRect(frame)
        painter.translate(_MARGIN - part.left * cell, _MARGIN - part.top * cell)
        paint_map(painter, art, art.shape.plots_under(part), cell, look)
    _paint_marks(painter, frame)
    numbers = {place: number for number, place in enumerate(tiles, 1)}
    sides = {
        "above": (row - 1, column),
        "left": (row, column - 1),
        "right": (row, column + 1),
        "below": (row + 1, column),
    }
    joins = ", ".join(f"{numbers[place]} {side}" for side, place in sides.items() if place in numbers)
    parts = [f"Page {page + 1} of {len(tiles)}", f"row {row + 1}, column {column + 1}", joins and f"joins {joins}"]
    footer = "  ·  ".join(filter(None, [*parts, f"plots of {cell / MM:.3g} mm at 100%", title]))
    box = QRectF(_MARGIN + 2 * MM, frame.bottom() + _MARK, paper_dots("A4").width() - 2 * _MARGIN, _FOOTER / 2)
    draw_text(painter, box, footer, pixel_font(2.8 * MM))


def _paint_marks(painter: QPainter, frame: QRectF) -> None:
    """Cut along the marks, and lay each page against its neighbour's."""
    painter.setPen(QPen(QColor(INK), 0.2 * MM))
    for x, outward_x in ((frame.left(), -1), (frame.center().x(), 0), (frame.right(), 1)):
        for y, outward_y in ((frame.top(), -1), (frame.center().y(), 0), (frame.bottom(), 1)):
            reach = _MARK if outward_x and outward_y else _MARK / 2
            for step_x, step_y in ((outward_x, 0), (0, outward_y)):
                if step_x or step_y:
                    painter.drawLine(QLineF(x, y, x + step_x * reach, y + step_y * reach))

"""A picture over many pages at a real plot size, to cut and join."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise, product
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots
from app.painting.state import restoring
from app.painting.text import INK, draw_text, pixel_font
from app.zones.export.picture import MapPicture
from app.zones.export.plots_picture import PlotsPicture
from app.zones.export.request import MIN_PLOT_MM
from app.zones.pictures.art import MapArt
from engine.errors import GroundplanError
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask, PlotBlock

MAX_PAGES = 200
MARGIN = 10 * MM

_FOOTER = 5 * MM
_MARK = 4 * MM
# In plots. What reaches no further than this onto a page is only a rounding error.
_HAIR = 1e-6

Place = tuple[int, int]  # the row and column of a page among the pages


class _Cuts(NamedTuple):
    """Where the map is cut into pages, on its own paper: from before its first page to after its last."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]


def tiled_pages(picture: MapPicture, title: str, paper: str, plot_mm: float) -> Pages:
    tiles = page_tiles(picture, paper, plot_mm)
    return Pages(title, paper, len(tiles), partial(_paint_tile, picture, title, tiles, plot_mm * MM))


def page_tiles(picture: MapPicture, paper: str, plot_mm: float) -> dict[Place, Rectangle]:
    """The part of the picture on each page that is not blank, in reading order."""
    # Many plot sizes are cut at the same places.
    used_pages = cache(partial(_used_pages, picture))
    xs, ys = cuts = _cuts(picture, paper, plot_mm)
    if (count := int(used_pages(cuts).sum())) > MAX_PAGES:
        raise _too_many_pages(count, plot_mm, lambda mm: used_pages(_cuts(picture, paper, mm)).sum() <= MAX_PAGES)
    if not count:
        raise GroundplanError("The map is empty, so every page would be blank. Print it on one page instead.")
    return {
        (row, column): Rectangle(xs[column], ys[row], xs[column + 1], ys[row + 1])
        for row, column in np.argwhere(used_pages(cuts)).tolist()
    }


def _cuts(picture: MapPicture, paper: str, plot_mm: float) -> _Cuts:
    dots, cell, shape = paper_dots(paper), plot_mm * MM, picture.shape
    room = (dots.width() - 2 * MARGIN) / cell, (dots.height() - 2 * MARGIN - _FOOTER) / cell
    across, down = shape.whole_plots_within(*room)
    inked, frame = picture.inked, picture.frame

    def cuts(start: float, length: float, step: float, end_of_map: float) -> tuple[float, ...]:
        return tuple(min(start + page * step, end_of_map) for page in range(ceil(length / step) + 1))

    return _Cuts(cuts(inked.left, inked.width, across, frame.right), cuts(inked.top, inked.height, down, frame.bottom))


def _used_pages(picture: MapPicture, cuts: _Cuts) -> Mask:
    """For each row and column of pages, whether it is printed. A drawn map is a whole sheet, with its sea."""
    if isinstance(picture, PlotsPicture):
        return _pages_with_land(picture.art, cuts)
    return np.outer(np.diff(cuts.ys) > _HAIR, np.diff(cuts.xs) > _HAIR)


def _pages_with_land(art: MapArt, cuts: _Cuts) -> Mask:
    shape, used = art.shape, np.zeros((len(cuts.ys) - 1, len(cuts.xs) - 1), bool)
    # Every grid repeats after two plots, so every second plot of every second row lies in plain rows and columns.
    step_x, step_y = np.subtract(shape.centre((2, 2)), shape.centre((0, 0)))
    for row, column in product(range(2), repeat=2):
        first, plots = shape.bounds(PlotBlock(column, row, column + 1, row + 1)), art.grid[row::2, column::2]
        # For each column of plots, the rows of pages in which it has land.
        strips = np.stack([plots[part].any(axis=0) for part in _parts(cuts.ys, first.top, first.bottom, step_y)], 1)
        used |= np.stack([strips[part].any(axis=0) for part in _parts(cuts.xs, first.left, first.right, step_x)], 1)
    return used


def _parts(cuts: tuple[float, ...], start: float, end: float, step: float) -> Iterator[slice]:
    """Between each cut and the next: which plots have a part there, of a line whose first is from `start` to `end`."""
    for before, after in pairwise(cuts):
        first, last = floor((before + _HAIR - end) / step) + 1, floor((after - _HAIR - start) / step)
        yield slice(max(first, 0), max(last + 1, 0) if after - before > _HAIR else 0)


def _too_many_pages(count: int, plot_mm: float, fits: Callable[[int], object]) -> GroundplanError:
    fitting = next(filter(fits, range(ceil(plot_mm) - 1, MIN_PLOT_MM - 1, -1)), None)
    mend = f"Use plots of {fitting} mm, or larger paper." if fitting else "Use larger paper, or print it on one page."
    return GroundplanError(f"This would take {count:,} pages; the limit is {MAX_PAGES}. {mend}")


def _paint_tile(
    picture: MapPicture, title: str, tiles: dict[Place, Rectangle], cell: float, painter: QPainter, page: int
) -> None:
    (row, column), part = list(tiles.items())[page]
    frame = QRectF(MARGIN, MARGIN, part.width * cell, part.height * cell)
    with restoring(painter):
        painter.setClipRect(frame)
        painter.translate(MARGIN - part.left * cell, MARGIN - part.top * cell)
        picture.paint(painter, part, cell)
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
    box = QRectF(MARGIN + 2 * MM, frame.bottom() + _MARK, paper_dots("A4").width() - 2 * MARGIN, _FOOTER / 2)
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

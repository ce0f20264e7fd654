"""A map at a real plot size, on pages to cut and join."""

from collections.abc import Callable
from functools import cache, partial
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots
from app.painting.state import restoring
from app.painting.text import INK, SOFT_INK, draw_text, pixel_font
from app.zones.export.picture import MapPicture
from app.zones.export.request import MIN_PLOT_MM
from engine.errors import GroundplanError
from engine.zones.grid.shape import Rectangle

MARGIN = 10 * MM
MAX_PAGES = 200
_FOOTER = 5 * MM
_CUT_MARK = 4 * MM

_PagePlace = tuple[int, int]  # the row and column of a page among the pages


class _Cuts(NamedTuple):
    """Where the map is cut into pages, in map coordinates: from before its first page to after its last."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]


def tiled_pages(picture: MapPicture, title: str, paper: str, plot_mm: float, warning: str) -> Pages:
    """Any `warning` stands under each footer."""
    tiles = page_tiles(picture, paper, plot_mm)
    return Pages(title, paper, len(tiles), partial(_paint_tile, picture, title, warning, tiles, plot_mm * MM))


def page_tiles(picture: MapPicture, paper: str, plot_mm: float) -> dict[_PagePlace, Rectangle]:
    """The part of the picture on each page that is not blank, in reading order."""
    # Many plot sizes are cut at the same places.
    used_pages = cache(lambda cuts: picture.pages_to_print(*cuts))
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
    content, frame = picture.content, picture.frame

    def cuts(start: float, length: float, step: float, end_of_map: float) -> tuple[float, ...]:
        return tuple(min(start + page * step, end_of_map) for page in range(ceil(length / step) + 1))

    return _Cuts(
        cuts(content.left, content.width, across, frame.right), cuts(content.top, content.height, down, frame.bottom)
    )


def _too_many_pages(count: int, plot_mm: float, fits: Callable[[int], object]) -> GroundplanError:
    fitting = next(filter(fits, range(ceil(plot_mm) - 1, MIN_PLOT_MM - 1, -1)), None)
    advice = f"Use plots of {fitting} mm, or larger paper." if fitting else "Use larger paper, or print it on one page."
    return GroundplanError(f"This would take {count:,} pages; the limit is {MAX_PAGES}. {advice}")


def _paint_tile(
    picture: MapPicture,
    title: str,
    warning: str,
    tiles: dict[_PagePlace, Rectangle],
    cell: float,
    painter: QPainter,
    page: int,
) -> None:
    (row, column), part = list(tiles.items())[page]
    frame = QRectF(MARGIN, MARGIN, part.width * cell, part.height * cell)
    with restoring(painter):
        painter.setClipRect(frame)
        painter.translate(MARGIN - part.left * cell, MARGIN - part.top * cell)
        picture.paint(painter, part, cell)
    _paint_cut_marks(painter, frame)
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
    box = QRectF(MARGIN + 2 * MM, frame.bottom() + _CUT_MARK, paper_dots("A4").width() - 2 * MARGIN, _FOOTER / 2)
    draw_text(painter, box, footer, pixel_font(2.8 * MM))
    draw_text(painter, box.translated(0, 3.5 * MM), warning, pixel_font(2.8 * MM), SOFT_INK)


def _paint_cut_marks(painter: QPainter, frame: QRectF) -> None:
    """Short lines outside the corners and the middles of the sides, to cut along and to line pages up by."""
    painter.setPen(QPen(QColor(INK), 0.2 * MM))
    for x, outward_x in ((frame.left(), -1), (frame.center().x(), 0), (frame.right(), 1)):
        for y, outward_y in ((frame.top(), -1), (frame.center().y(), 0), (frame.bottom(), 1)):
            reach = _CUT_MARK if outward_x and outward_y else _CUT_MARK / 2
            for step_x, step_y in ((outward_x, 0), (0, outward_y)):
                if step_x or step_y:
                    painter.drawLine(QLineF(x, y, x + step_x * reach, y + step_y * reach))

"""A picture at real size, on pages to cut and join."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots
from app.painting.state import restoring
from app.painting.text import INK, SOFT_INK, draw_text, pixel_font

MARGIN = 10 * MM
MAX_PAGES = 200
_FOOTER = 5 * MM
_CUT_MARK = 4 * MM

PagePlace = tuple[int, int]  # the row and column of a page among the pages
# Paints the part of the picture that is on a page, in dots from the picture's origin.
PaintTile = Callable[[QPainter, PagePlace], None]


def page_room(paper: str) -> tuple[float, float]:
    """The width and height of the largest tile, in dots."""
    dots = paper_dots(paper)
    return dots.width() - 2 * MARGIN, dots.height() - 2 * MARGIN - _FOOTER


def pages_of_tiles(
    title: str, paper: str, tiles: Mapping[PagePlace, QRectF], paint: PaintTile, size: str, warning: str = ""
) -> Pages:
    """`tiles` are in dots, in reading order. Each footer gives the `size`, and any `warning` stands under it."""
    footnote = "  ·  ".join(filter(None, [f"{size} at 100%", title]))
    return Pages(title, paper, len(tiles), partial(_paint_page, tiles, paint, footnote, warning))


def _paint_page(
    tiles: Mapping[PagePlace, QRectF], paint: PaintTile, footnote: str, warning: str, painter: QPainter, page: int
) -> None:
    (row, column), part = list(tiles.items())[page]
    frame = QRectF(MARGIN, MARGIN, part.width(), part.height())
    with restoring(painter):
        painter.setClipRect(frame)
        painter.translate(frame.topLeft() - part.topLeft())
        paint(painter, (row, column))
    _paint_cut_marks(painter, frame)
    numbers = {place: number for number, place in enumerate(tiles, 1)}
    sides = {
        "above": (row - 1, column),
        "left": (row, column - 1),
        "right": (row, column + 1),
        "below": (row + 1, column),
    }
    joins = ", ".join(f"{numbers[place]} {side}" for side, place in sides.items() if place in numbers)
    parts = [f"Part {page + 1} of {len(tiles)}", f"row {row + 1}, column {column + 1}", joins and f"joins {joins}"]
    footer = "  ·  ".join(filter(None, [*parts, footnote]))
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

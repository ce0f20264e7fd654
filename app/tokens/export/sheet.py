"""The one-page set-up sheet: the board, and lists to tick off."""

from math import ceil

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots, usual_paper
from app.painting.text import RIGHT, SOFT_INK, draw_paragraph, draw_text, pixel_font
from app.tokens.export.poster import WIDTH, Poster
from app.tokens.export.request import DealExport
from app.tokens.pictures.pieces import paint_space
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import EMPTY_TITLE, TABLE_TITLES, describe_settings, named_counts

_MARGIN = 12 * MM
_TALLEST_BOARD = 660
_TITLE = 40
_TALLEST_ROW = 30
_GUTTER = 40
_FOOT = 110


def sheet_pages(export: DealExport) -> Pages:
    paper = export.paper or usual_paper()
    return Pages(
        describe_settings(export.dealt.settings), paper, 1, lambda painter, _: _paint(painter, export.dealt, paper)
    )


def _paint(painter: QPainter, dealt: Deal, paper: str) -> None:
    dots = paper_dots(paper)
    scale = (dots.width() - 2 * _MARGIN) / WIDTH
    bottom = (dots.height() - 2 * _MARGIN) / scale
    painter.translate(_MARGIN, _MARGIN)
    painter.scale(scale, scale)
    poster = Poster(dealt, 0, _TALLEST_BOARD)
    poster.paint(painter)
    width, top = (WIDTH - _GUTTER) / 2, poster.height + 28
    ends = [
        _paint_table(painter, QRectF(place * (width + _GUTTER), top, width, bottom - top - _FOOT), dealt, kind)
        for place, kind in enumerate(TABLE_TITLES)
    ]
    text = "\n".join([f"{EMPTY_TITLE}: {', '.join(dealt.empty) or 'none'}", *dealt.notes])
    box = QRectF(0, max(ends) + 18, WIDTH, bottom - max(ends) - 18)
    draw_paragraph(painter, box, text, pixel_font(16 if len(text) < 450 else 9), SOFT_INK)


def _paint_table(painter: QPainter, box: QRectF, dealt: Deal, kind: int) -> float:
    """As many columns as the rows need. Returns where the table ends."""
    heading = pixel_font(20, bold=True)
    paint_space(painter, QRectF(box.left(), box.top(), 30, 30), kind)
    title = QRectF(box.left() + 40, box.top(), box.width() - 40, 30)
    draw_text(painter, title, TABLE_TITLES[kind], heading)
    draw_text(painter, title, f"Total {dealt.settings.counts[kind]}", heading, align=RIGHT)
    rows, room = named_counts(dealt, kind), box.height() - _TITLE
    longest = max(map(len, dealt.tokens))
    columns = next(count for count in range(1, 99) if ceil(longest / count) * 44 / (count + 1) <= room)
    rows_a_column = max(1, ceil(len(rows) / columns))
    height, width = min(_TALLEST_ROW / columns**0.4, room / rows_a_column), box.width() / columns
    font = pixel_font(height * 0.6)
    for index, (code, name, count) in enumerate(rows):
        column, row = divmod(index, rows_a_column)
        gap = height * 1.3 * (column < columns - 1)
        line = QRectF(box.left() + column * width, box.top() + _TITLE + row * height, width - gap, height)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(SOFT_INK), 1))
        painter.drawRect(QRectF(line.left() + 1, line.top() + height * 0.22, height * 0.56, height * 0.56))
        painter.setPen(QPen(QColor("#d5d9df"), 1))
        painter.drawLine(line.bottomLeft(), line.bottomRight())
        draw_text(painter, line.adjusted(height, 0, -height, 0), name if columns < 4 else code, font)
        draw_text(painter, line, str(count), font, align=RIGHT)
    return box.top() + _TITLE + rows_a_column * height

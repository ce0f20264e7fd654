"""The set-up sheet: the board, lists to tick off, and room for notes. One page, unless that could not be read."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QDate, QLineF, QLocale, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots, usual_paper
from app.painting.text import RIGHT, SOFT_INK, draw_text, fitting_font, pixel_font, text_width
from app.tokens.export.blocks import Block, height_of, paginated, paint_blocks, paragraph
from app.tokens.export.poster import WIDTH, Poster
from app.tokens.export.request import DealExport
from app.tokens.export.totals import totals_table
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.pieces import paint_token
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import describe_settings, empty_title, listed_titles, named_counts
from engine.tokens.restrictions import restrictions_of

_MARGIN = 12 * MM
_ROW_HEIGHTS = (28, 24, 20, 17)
_GAP = Block(22)
_BOARD_HEIGHTS = (720, 620, 520)
# Where the lists go on to a further page, the board may have all of the first.
_ROOMY_ROW = 24
# A board is not shrunk below this to save a page, since its names would be under 4.5 points.
_LEAST_BOARD_SCALE = 0.66
# A board of plots keeps this much of its size. Group totals that would take more go on a further page.
_LEAST_SHARE_WITH_TOTALS = 0.7
_RULED_LINE = 42
_FEWEST_RULED_LINES, _MOST_RULED_LINES = 3, 12

# The tick lists.
_RULE_COLOUR = "#d5d9df"
_TITLE_HEIGHT = 38
_TITLE_SIZE = 18
_ICON = 28
_GUTTER = 32
_LIST_GAP = 16
_MOST_ROWS = 50
_TEXT_SHARE = 0.62  # of a row's height

Rows = Sequence[tuple[str, str, int]]  # code, name, count


def sheet_pages(export: DealExport) -> Pages:
    paper = export.paper or usual_paper()
    dots = paper_dots(paper)
    scale = (dots.width() - 2 * _MARGIN) / WIDTH
    pages = _lay_out(export, (dots.height() - 2 * _MARGIN) / scale)

    def paint(painter: QPainter, page: int) -> None:
        painter.translate(_MARGIN, _MARGIN)
        painter.scale(scale, scale)
        paint_blocks(painter, pages[page])

    return Pages(export.name.strip() or describe_settings(export.dealt.settings), paper, len(pages), paint)


def _lay_out(export: DealExport, height: float) -> list[list[Block]]:
    poster = Poster(export.dealt, WIDTH)
    day = export.date or datetime.date.today()
    date = QLocale.c().toString(QDate(day.year, day.month, day.day), "d MMMM yyyy")
    heading = poster.heading(export.name.strip(), date)
    ruled_line = Block(_RULED_LINE, _paint_ruled_line)
    foot = [*_remarks(export), *[ruled_line] * _FEWEST_RULED_LINES]
    if board_layout(export.dealt.settings.game).has_plots:
        # Tiles are laid from the picture, and a list of every plot would take many pages.
        room = height - height_of([*heading, *poster.board(0), _GAP, *foot]) - 1
        totals = totals_table(export.dealt, WIDTH)
        if poster.board_scale(room - height_of(totals)) >= _LEAST_SHARE_WITH_TOTALS * poster.board_scale(room):
            room, foot = room - height_of(totals), [*totals, *foot]
        else:
            foot = [*foot, _GAP, *totals]
        return paginated([*heading, *poster.board(max(height / 3, room)), _GAP, *foot], height)
    lists = TickLists(export.dealt, WIDTH)
    roomy_board = max(height / 3, height - height_of([*heading, *poster.board(0)]) - 1)
    least_scale = min(_LEAST_BOARD_SCALE, poster.board_scale(roomy_board))
    boards = [poster.board(each) for each in _BOARD_HEIGHTS if poster.board_scale(each) >= least_scale]
    room = height - height_of([*heading, _GAP, *foot])
    choices = (list(lists.blocks(each)) for row_height in _ROW_HEIGHTS for each in lists.arrangements(row_height))
    fitting = (ticks for ticks in choices if any(height_of([*board, *ticks]) <= room for board in boards))
    if ticks := next(fitting, None):
        # What is spare goes to the board first, and only then to more lines for notes.
        tallest = room - height_of([*poster.board(0), *ticks]) - 1
    else:
        ticks = min((list(lists.blocks(each)) for each in lists.arrangements(_ROOMY_ROW)), key=height_of)
        tallest = roomy_board
    pages = paginated([*heading, *poster.board(tallest), _GAP, *ticks, *foot], height)
    spare_lines = int((height - height_of(pages[-1])) / _RULED_LINE)
    pages[-1] += [ruled_line] * min(spare_lines, _MOST_RULED_LINES - _FEWEST_RULED_LINES)
    return pages


def _remarks(export: DealExport) -> Iterator[Block]:
    dealt = export.dealt
    game = dealt.settings.game
    layout = board_layout(game)
    # As the board above labels them. Plots are too many to list, so they are counted.
    labels = dealt.empty if layout.shows_codes else sorted(game.by_code[code].name for code in dealt.empty)
    empty = f"{empty_title(game.words)}: {(len(labels) if layout.has_plots else ', '.join(labels)) or 'none'}"
    in_force = "; ".join(each.label for each in restrictions_of(dealt.settings))
    text = "\n".join([empty, *dealt.notes, *filter(None, [in_force and f"In force: {in_force}"])])
    yield from paragraph(text, 15 if len(text) < 600 else 12, WIDTH, SOFT_INK)
    yield Block(16)
    [title] = paragraph("Notes", 18, WIDTH, bold=True)
    yield title._replace(followed_by=_FEWEST_RULED_LINES * _RULED_LINE)
    yield from paragraph(export.notes.strip(), 16, WIDTH)


def _paint_ruled_line(painter: QPainter) -> None:
    painter.setPen(QPen(QColor("#b9c0ca"), 1))
    painter.drawLine(QLineF(0, _RULED_LINE - 1, WIDTH, _RULED_LINE - 1))


class Arrangement(NamedTuple):
    row_height: float
    # Lists side by side, and the most columns in each.
    across: int
    columns: int


class TickLists:
    """The lists of pieces to tick off, one for each token type."""

    def __init__(self, dealt: Deal, width: float) -> None:
        self._dealt, self._width = dealt, width
        self._titles = listed_titles(dealt.settings)
        self._rows = {index: named_counts(dealt, index) for index in self._titles}

    def arrangements(self, row_height: float) -> list[Arrangement]:
        """Those that cut no name short, with the fewest columns on the page first."""
        font, heading = pixel_font(row_height * _TEXT_SHARE), pixel_font(_TITLE_SIZE, bold=True)
        texts = (f"{name}  {count}" for rows in self._rows.values() for _, name, count in rows)
        column = max((text_width(text, font) for text in texts), default=60) + 2 * row_height
        titles = (f"{each}  {self._total(index)}" for index, each in self._titles.items())
        title = _ICON + 8 + max(text_width(each, heading) for each in titles)
        found = [Arrangement(row_height, 1, 1)]
        for across in (each for each in range(len(self._titles), 0, -1) if not len(self._titles) % each):
            if across == 1 or title <= self._list_width(across):
                most = int((self._list_width(across) + row_height) / column)
                found += [Arrangement(row_height, across, columns) for columns in range(1, most + 1)]
        return sorted(found[1:] or found, key=lambda each: each.columns)

    def blocks(self, arrangement: Arrangement) -> Iterator[Block]:
        """No page ends inside a block, so a list too long for a page comes in parts, each with its title."""
        type_indexes, part = list(self._titles), _MOST_ROWS * arrangement.columns
        for first in range(0, len(type_indexes), arrangement.across):
            line = type_indexes[first : first + arrangement.across]
            for start in range(0, max(1, *(len(self._rows[index]) for index in line)), part):
                rows = {index: self._rows[index][start : start + part] for index in line}
                depth = ceil(max(map(len, rows.values())) / arrangement.columns)
                height = _TITLE_HEIGHT + depth * arrangement.row_height
                yield Block(height, partial(self._paint, rows, arrangement, start))
                yield Block(_LIST_GAP)

    def _total(self, type_index: int) -> str:
        return f"Total {sum(self._dealt.tokens[type_index].values())}"

    def _list_width(self, across: int) -> float:
        return (self._width + _GUTTER) / across - _GUTTER

    def _paint(self, lists: Mapping[int, Rows], arrangement: Arrangement, start: int, painter: QPainter) -> None:
        """Each list reads down its columns."""
        height, across, columns = arrangement
        width = self._list_width(across)
        pitch = (width + height) / columns
        for place, (type_index, rows) in enumerate(lists.items()):
            left, depth = place * (width + _GUTTER), ceil(len(rows) / columns)
            if rows or not start:
                ending = "continued" if start else self._total(type_index)
                self._paint_title(painter, QRectF(left, 2, width, _ICON), type_index, ending)
            for index, (_, name, count) in enumerate(rows):
                column, row = divmod(index, depth)
                box = QRectF(left + column * pitch, _TITLE_HEIGHT + row * height, pitch - height, height)
                _paint_entry(painter, box, name, count)

    def _paint_title(self, painter: QPainter, box: QRectF, type_index: int, ending: str) -> None:
        title, font = self._titles[type_index], pixel_font(_TITLE_SIZE, bold=True)
        token = self._dealt.settings.types[type_index]
        paint_token(painter, QRectF(box.left(), box.top(), _ICON, _ICON), token, type_index)
        room = box.adjusted(_ICON + 8, 0, -text_width(f" {ending}", font), 0)
        draw_text(painter, room, title, fitting_font(title, _TITLE_SIZE, room.width(), bold=True))
        draw_text(painter, box, ending, font, align=RIGHT)


def _paint_entry(painter: QPainter, box: QRectF, name: str, count: int) -> None:
    height = box.height()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(SOFT_INK), 1))
    painter.drawRect(QRectF(box.left() + 1, box.top() + height * 0.22, height * 0.56, height * 0.56))
    painter.setPen(QPen(QColor(_RULE_COLOUR), 1))
    painter.drawLine(box.bottomLeft(), box.bottomRight())
    font = pixel_font(height * _TEXT_SHARE)
    draw_text(painter, box.adjusted(height * 0.9, 0, 0, 0), name, font)
    draw_text(painter, box, str(count), font, align=RIGHT)

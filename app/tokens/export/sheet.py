"""The set-up sheet: the board, lists to tick off, and room for notes. One page, unless that could not be read."""

import datetime
from collections.abc import Iterator

from PySide6.QtCore import QDate, QLineF, QLocale
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots, usual_paper
from app.painting.text import SOFT_INK
from app.tokens.export.blocks import Block, height_of, paginated, paint_blocks, paragraph
from app.tokens.export.poster import WIDTH, Poster
from app.tokens.export.request import DealExport
from app.tokens.export.tick_lists import TickLists
from app.tokens.pictures.layout import board_layout
from engine.tokens.formats.reports import describe_settings, empty_title
from engine.tokens.restrictions import restrictions_of

_MARGIN = 12 * MM
_ROW_HEIGHTS = (28, 24, 20, 17)
_GAP = Block(22)
_BOARD_HEIGHTS = (720, 620, 520)
# Where the lists go on to a further page, the board may have all of the first.
_ROOMY_ROW = 24
# A board is not shrunk below this to save a page, since its names would be under 4.5 points.
_LEAST_BOARD_SCALE = 0.66
_RULED_LINE = 42
_FEWEST_RULED_LINES, _MOST_RULED_LINES = 3, 12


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
    poster, lists = Poster(export.dealt, WIDTH), TickLists(export.dealt, WIDTH)
    day = export.date or datetime.date.today()
    heading = poster.heading(
        export.name.strip(), QLocale.c().toString(QDate(day.year, day.month, day.day), "d MMMM yyyy")
    )
    foot = [*_remarks(export), *[_ruled_line()] * _FEWEST_RULED_LINES]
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
    pages[-1] += [_ruled_line()] * min(spare_lines, _MOST_RULED_LINES - _FEWEST_RULED_LINES)
    return pages


def _remarks(export: DealExport) -> Iterator[Block]:
    dealt = export.dealt
    game = dealt.settings.game
    # As the board above labels them.
    labels = dealt.empty if board_layout(game).shows_codes else sorted(game.by_code[code].name for code in dealt.empty)
    empty = f"{empty_title(game.words)}: {', '.join(labels) or 'none'}"
    in_force = "; ".join(each.label for each in restrictions_of(dealt.settings))
    text = "\n".join([empty, *dealt.notes, *filter(None, [in_force and f"In force: {in_force}"])])
    yield from paragraph(text, 15 if len(text) < 600 else 12, WIDTH, SOFT_INK)
    yield Block(16)
    [title] = paragraph("Notes", 18, WIDTH, bold=True)
    yield title._replace(followed_by=_FEWEST_RULED_LINES * _RULED_LINE)
    yield from paragraph(export.notes.strip(), 16, WIDTH)


def _ruled_line() -> Block:
    def paint(painter: QPainter) -> None:
        painter.setPen(QPen(QColor("#b9c0ca"), 1))
        painter.drawLine(QLineF(0, _RULED_LINE - 1, WIDTH, _RULED_LINE - 1))

    return Block(_RULED_LINE, paint)

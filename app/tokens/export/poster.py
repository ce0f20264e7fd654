"""A dealt board as one picture, with its caption and legend: PNG and SVG, and the top of the set-up sheet."""

import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from app.painting.legend import legend_height, paint_legend
from app.painting.png import write_png
from app.painting.state import restoring
from app.painting.text import SOFT_INK, draw_text, fitting_font, pixel_font
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.painter import BoardPainter, board_legend, fitted
from engine.files.writing import write_bytes
from engine.progress import Progress
from engine.seeds import shown_seed
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import describe_settings
from engine.tokens.formats.setup_code import setup_code

WIDTH = 1080
_MARGIN = 24
_HEADER = 66
_TALLEST_BOARD = 1000
_PNG_SCALE = 2


class Poster:
    def __init__(self, dealt: Deal, margin: float = _MARGIN, tallest_board: float = _TALLEST_BOARD) -> None:
        self._dealt = dealt
        self._board = BoardPainter(board_layout(dealt.settings.board))
        self._legend, self._font = board_legend(dealt.settings.board), pixel_font(15)
        bounds, width = self._board.layout.bounds, WIDTH - 2 * margin
        height = min(tallest_board, bounds.height() * min(1.5, width / bounds.width()))
        self._board_box = QRectF(margin, margin + _HEADER, width, height)
        self._legend_box = QRectF(margin, self._board_box.bottom() + 14, width, 0)
        self.height = round(self._legend_box.top() + legend_height(self._legend, self._font, width) + margin)

    def paint(self, painter: QPainter) -> None:
        dealt, box = self._dealt, self._board_box
        title = QRectF(box.left(), box.top() - _HEADER, box.width(), 30)
        words = describe_settings(dealt.settings)
        draw_text(painter, title, words, fitting_font(words, 22, title.width(), bold=True))
        origin = f"Set-up code {setup_code(dealt)}  ·  Seed {shown_seed(dealt.seed)}"
        draw_text(painter, title.translated(0, 29), origin, self._font, SOFT_INK)
        with restoring(painter):
            painter.setTransform(fitted(self._board.layout.bounds, box), combine=True)
            self._board.paint_deal(painter, dealt)
        paint_legend(painter, self._legend_box, self._legend, self._font)


def write_deal_png(dealt: Deal, path: Path, progress: Progress) -> None:
    poster = Poster(dealt)

    def paint(painter: QPainter, _part: QRect) -> None:
        painter.scale(_PNG_SCALE, _PNG_SCALE)
        poster.paint(painter)

    write_png(path, WIDTH * _PNG_SCALE, poster.height * _PNG_SCALE, paint, progress)


def write_deal_svg(dealt: Deal, path: Path) -> None:
    poster, buffer, generator = Poster(dealt), QBuffer(), QSvgGenerator()
    page = QRect(0, 0, WIDTH, poster.height)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(page.size()))
    generator.setViewBox(page)
    generator.setTitle("Token board")
    generator.setDescription("Dealt by Groundplan")
    with QPainter(generator) as painter:
        painter.fillRect(page, Qt.GlobalColor.white)
        poster.paint(painter)
    # Qt names this machine's font, or its own alias for it, and a viewer that knows neither falls back to a serif.
    drawing = re.sub(rb'font-family="[^"]*"', b'font-family="sans-serif"', buffer.data().data())
    write_bytes(path, drawing)

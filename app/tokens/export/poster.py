"""A dealt board as one picture, with its caption and legend: PNG and SVG, and the top of the set-up sheet."""

import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from app.painting.legend import legend_height, paint_legend
from app.painting.png import png_parts, write_parts
from app.painting.state import restoring
from app.painting.text import RIGHT, SOFT_INK, draw_text, pixel_font, text_width
from app.tokens.export.blocks import Block, height_of, paint_blocks, paragraph
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.legend import deal_legend
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.shapes import fitted
from engine.files.writing import write_bytes
from engine.progress import Progress
from engine.seeds import shown_seed
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import describe_settings, spread_line
from engine.tokens.formats.setup_code import setup_code

WIDTH = 1080
_MARGIN = 24
_TALLEST_BOARD = 1200
_LARGEST_BOARD_SCALE, _LARGEST_PLOTS_SCALE = 1.5, 2.5
_PNG_SCALE = 2
_LONG_CAPTION = 140


class Poster:
    """Its blocks hold no paths, so one thread may lay them out and another paint them."""

    def __init__(self, dealt: Deal, width: float) -> None:
        self._dealt, self._width = dealt, width
        self._layout = board_layout(dealt.settings.game)

    def heading(self, name: str = "", date: str = "") -> list[Block]:
        dealt, width, font = self._dealt, self._width, pixel_font(16)
        caption = describe_settings(dealt.settings)
        size = 22 if len(name or caption) < _LONG_CAPTION else 16
        room = width - text_width(date, font) - 24 if date else width
        title = paragraph(name or caption, size, room, bold=True)
        corner = QRectF(0, 0, width, title[0].height)
        return [
            Block(0, lambda painter: draw_text(painter, corner, date, font, align=RIGHT)),
            *title,
            *paragraph(caption if name else "", 16, width),
            *paragraph(spread_line(dealt), 16, width, bold=True),
            Block(3),
            *paragraph(f"Set-up code {setup_code(dealt)}  ·  Seed {shown_seed(dealt.seed)}", 15, width, SOFT_INK),
            *paragraph(self._layout.note, 15, width, SOFT_INK),
            Block(8),
        ]

    def board_scale(self, tallest: float) -> float:
        bounds = self._layout.bounds
        largest = _LARGEST_PLOTS_SCALE if self._layout.has_plots else _LARGEST_BOARD_SCALE
        return min(largest, self._width / bounds.width(), tallest / bounds.height())

    def board(self, tallest: float) -> list[Block]:
        """The board and its legend."""
        layout, font = self._layout, pixel_font(15)
        box = QRectF(0, 0, self._width, layout.bounds.height() * self.board_scale(tallest))
        entries = deal_legend(self._dealt.settings)

        def paint(painter: QPainter) -> None:
            painter.setTransform(fitted(layout.bounds, box), combine=True)
            BoardPainter(layout).paint_deal(painter, self._dealt)

        return [
            Block(box.height(), paint),
            Block(10),
            Block(legend_height(entries, font, box.width()), lambda painter: paint_legend(painter, box, entries, font)),
        ]


def _poster_blocks(dealt: Deal) -> list[Block]:
    poster = Poster(dealt, WIDTH - 2 * _MARGIN)
    return [Block(_MARGIN), *poster.heading(), *poster.board(_TALLEST_BOARD), Block(_MARGIN)]


def _paint_poster(painter: QPainter, blocks: list[Block]) -> None:
    with restoring(painter):
        painter.translate(_MARGIN, 0)
        paint_blocks(painter, blocks)


def write_deal_png(dealt: Deal, path: Path, progress: Progress) -> None:
    blocks = _poster_blocks(dealt)

    def paint(painter: QPainter, _part: QRect) -> None:
        painter.scale(_PNG_SCALE, _PNG_SCALE)
        _paint_poster(painter, blocks)

    write_parts(path, png_parts(WIDTH * _PNG_SCALE, round(height_of(blocks)) * _PNG_SCALE, paint, progress))


def write_deal_svg(dealt: Deal, path: Path) -> None:
    # The usual, smaller form of SVG cannot clip a pattern to its region.
    blocks, buffer, generator = _poster_blocks(dealt), QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    page = QRect(0, 0, WIDTH, round(height_of(blocks)))
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(page.size())
    generator.setViewBox(page)
    generator.setTitle("Token board")
    generator.setDescription("Dealt by Groundplan")
    with QPainter(generator) as painter:
        painter.fillRect(page, Qt.GlobalColor.white)
        _paint_poster(painter, blocks)
    # Qt names this machine's font, or its own alias for it, and a viewer that knows neither falls back to a serif.
    drawing = re.sub(rb'font-family="[^"]*"', b'font-family="sans-serif"', buffer.data().data())
    write_bytes(path, drawing)

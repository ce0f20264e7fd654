"""Pictures and pages as stacks of blocks, each as wide as the page. A page may end between any two."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.painting.state import restoring
from app.painting.text import INK, draw_text, pixel_font, wrapped_lines


class Block(NamedTuple):
    height: float
    # With the block's corner at the origin. A gap paints nothing.
    paint: Callable[[QPainter], object] | None = None
    # The least that must follow it on its page, so that no heading is left alone.
    followed_by: float = 0


def paragraph(text: str, size: float, width: float, colour: str = INK, *, bold: bool = False) -> list[Block]:
    font, box = pixel_font(size, bold=bold), QRectF(0, 0, width, size * 1.4)
    lines = wrapped_lines(text, font, width) if text else []
    return [Block(box.height(), partial(draw_text, box=box, text=line, font=font, colour=colour)) for line in lines]


def height_of(blocks: Iterable[Block]) -> float:
    return sum(block.height for block in blocks)


def paint_blocks(painter: QPainter, blocks: Iterable[Block]) -> None:
    top = 0.0
    for block in blocks:
        if block.paint:
            with restoring(painter):
                painter.translate(0, top)
                block.paint(painter)
        top += block.height


def paginated(blocks: Sequence[Block], height: float) -> list[list[Block]]:
    pages: list[list[Block]] = [[]]
    used = 0.0
    for block in blocks:
        if used and used + block.height + block.followed_by > height:
            pages.append([])
            used = 0
        if used or block.paint:
            pages[-1].append(block)
            used += block.height
    return pages

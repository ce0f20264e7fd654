"""The sheet's table of how many tokens of each type each group got, and what they are worth together."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.painting.text import RIGHT, draw_text, fitting_font, pixel_font, text_width
from app.tokens.export.blocks import Block
from app.tokens.pictures.pieces import paint_token
from engine.tokens.deal import Deal
from engine.tokens.games.token_types import capitalised

_TEXT_SIZE, _TITLE_SIZE = 15, 18
_ROW, _HEAD = 22, 30
_ICON, _WIDEST_COLUMN = 24, 64


def totals_table(dealt: Deal, width: float) -> list[Block]:
    """Nothing for a board without groups."""
    settings, totals, values = dealt.settings, dealt.group_totals(), dealt.group_values()
    if not totals:
        return []
    indexes = settings.listed_indexes
    has_values = any(settings.types[index].value for index in indexes)
    title, title_font = f"{capitalised(settings.game.words.group.one)} totals", pixel_font(_TITLE_SIZE, bold=True)
    widest = max(text_width(title, title_font), *(text_width(group, pixel_font(_TEXT_SIZE)) for group in totals))
    names = min(width / 3, widest + 8)
    pitch = min(_WIDEST_COLUMN, (width - names) / max(1, has_values + len(indexes)))

    def paint_row(name: str, cells: Sequence[str], painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, names, _ROW), name, fitting_font(name, _TEXT_SIZE, names))
        for place, text in enumerate(cells):
            font = fitting_font(text, _TEXT_SIZE, pitch - 4, bold=has_values and not place)
            draw_text(painter, QRectF(names + place * pitch, 0, pitch, _ROW), text, font, align=RIGHT)

    def paint_head(painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, names, _ICON), title, fitting_font(title, _TITLE_SIZE, names, bold=True))
        if has_values:
            font = fitting_font("Value", _TEXT_SIZE, pitch, bold=True)
            draw_text(painter, QRectF(names, 0, pitch, _ICON), "Value", font, align=RIGHT)
        side = min(_ICON, pitch - 2)
        for place, index in enumerate(indexes, start=1 + has_values):
            paint_token(painter, QRectF(names + place * pitch - side, 0, side, side), settings.types[index], index)

    blocks = [Block(_HEAD, paint_head, followed_by=_ROW * len(totals))]
    for group, counts in totals.items():
        numbers = [*([values[group]] if has_values else []), *(counts[index] for index in indexes)]
        blocks.append(Block(_ROW, partial(paint_row, group, [str(each) for each in numbers])))
    return [*blocks, Block(16)]

"""A deal as a small picture, for a list of saved set-ups."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.shapes import fitted
from engine.tokens.deal import Deal

# Tokens are drawn larger than their spaces, so that they still show.
_LEAST_TOKEN_PIXELS = 5
_MOST_SWELLING = 2.2


def board_thumbnail(dealt: Deal, side: int) -> QImage:
    """A square of RGBA bytes with the board in its middle, on a clear ground. A worker may call it."""
    layout = board_layout(dealt.settings.game)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    transform = fitted(layout.bounds, image.rect().toRectF())
    token_side = min(_MOST_SWELLING * layout.slot, max(layout.slot, _LEAST_TOKEN_PIXELS / transform.m11()))
    with QPainter(image) as painter:
        painter.setTransform(transform)
        BoardPainter(layout).paint_sketch(painter, dealt, token_side)
    return image.convertToFormat(QImage.Format.Format_RGBA8888)

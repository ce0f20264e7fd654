"""The pictures of a space: empty, or with a token. Each token type has a plate of its own shape."""

from collections.abc import Callable
from functools import partial
from math import cos, pi, sin
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from app.painting.state import restoring
from app.painting.text import INK
from app.tokens.pictures.colours import WHITE, clearest_ink, contrast, mixed
from app.tokens.pictures.icons import paint_icon
from app.tokens.pictures.shapes import ringed, rounded
from engine.tokens.games.token_types import TokenType

_TICK_COLOUR = "#1b7a3d"
_PALE = 2.2  # contrast with white


class Plate(NamedTuple):
    """The shape behind a token's icon, about the origin in a box of 100."""

    # A function, since threads cannot share a path.
    outline: Callable[[], QPainterPath]
    icon_scale: float
    # How far above the middle the icon stands.
    icon_lift: float = 0


def _disc() -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), 47.5, 47.5)
    return path


def _shield() -> QPainterPath:
    path = QPainterPath(QPointF(-46, -47))
    path.lineTo(46, -47)
    path.cubicTo(49, 14, 38, 32, 0, 48)
    path.cubicTo(-38, 32, -49, 14, -46, -47)
    return path


def _symmetric(*right_side: tuple[float, float]) -> Callable[[], QPainterPath]:
    """A polygon, from the corners of its right half."""
    return partial(ringed, [[*right_side, *((-x, y) for x, y in reversed(right_side) if x)]])


_SUN = [(radius * sin(pi * step / 8), -radius * cos(pi * step / 8)) for step, radius in enumerate((49, 35) * 4 + (49,))]
# By type index. With more types than plates, the shapes repeat.
PLATES = (
    Plate(partial(rounded, QRectF(-47, -47, 94, 94), 20), 1),
    Plate(_disc, 0.93),
    Plate(_shield, 0.86, 6),
    Plate(_symmetric((0, -48), (44, -25), (44, 25), (0, 48)), 0.86),  # hexagon
    Plate(_symmetric((0, -49), (49, 0), (0, 49)), 0.68),  # diamond
    Plate(_symmetric((0, -48), (47, -10), (47, 47)), 0.8, -10),  # house
    Plate(_symmetric((27, -47), (27, -27), (47, -27), (47, 27), (27, 27), (27, 47)), 0.66),  # cross
    Plate(_symmetric((47, -47), (20, 47)), 0.74, 7),  # cup
    Plate(_symmetric(*_SUN), 0.76),
    Plate(_symmetric((38, -47), (38, 48), (0, 28)), 0.76, 10),  # banner
    Plate(_symmetric((10, -47), (48, 46)), 0.64, -15),  # peak
    Plate(_symmetric((47, -47), (33, 0), (47, 47)), 0.68),  # hourglass
)


def paint_token(painter: QPainter, box: QRectF, token: TokenType, type_index: int, *, is_laid: bool = False) -> None:
    colour, plate = token.colour, PLATES[type_index % len(PLATES)]
    rim = mixed(colour, "#000000", 0.6) if contrast(colour, WHITE) < _PALE else WHITE
    with restoring(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.center())
        painter.scale(box.width() / 100, box.height() / 100)
        with restoring(painter):
            painter.setOpacity(painter.opacity() * (0.35 if is_laid else 1))
            painter.setPen(QPen(QColor(rim), 5, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(QColor(colour))
            painter.drawPath(plate.outline())
            painter.translate(0, -plate.icon_lift)
            painter.scale(plate.icon_scale, plate.icon_scale)
            paint_icon(painter, token.icon, QColor(clearest_ink(colour)), QColor(colour))
        if is_laid:
            _paint_tick(painter)


def token_image(token: TokenType, type_index: int, side: int) -> QImage:
    """On a clear ground, for a label, a button or a cell."""
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint_token(painter, image.rect().toRectF(), token, type_index)
    return image


def paint_empty_space(painter: QPainter, box: QRectF, ground: str = WHITE, *, is_on_picture: bool = False) -> None:
    """Solid, so that no pattern runs through it."""
    rim, width = (INK, 0.06) if is_on_picture else (mixed(ground, INK, 0.45), 0.04)
    painter.setPen(QPen(QColor(rim), box.width() * width))
    painter.setBrush(QColor(mixed(ground, WHITE, 0.68)))
    painter.drawEllipse(box.center(), box.width() * 0.31, box.height() * 0.31)


def _paint_tick(painter: QPainter) -> None:
    tick = QPolygonF([QPointF(-26, 2), QPointF(-8, 22), QPointF(28, -22)])
    for colour, width in ((WHITE, 28), (_TICK_COLOUR, 15)):
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(tick)

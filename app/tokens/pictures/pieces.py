"""The pictures of a space: empty, or with a token. Each kind of token has a plate of its own shape."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from app.painting.state import restoring
from app.painting.text import INK
from app.tokens.pictures.colours import WHITE, clearest_ink, contrast, mixed
from app.tokens.pictures.icons import paint_icon
from engine.tokens.games.token_types import MAX_TYPES, TokenType

_TICK_COLOUR = "#1b7a3d"
_SQUARE, _DISC, _SHIELD, _HEXAGON = range(MAX_TYPES)
# By plate: the size of its icon, and how far above the middle that stands.
_ICON_FITS = ((1, 0), (0.93, 0), (0.86, 6), (0.86, 0))
_PALE = 2.2  # contrast with white


def paint_token(painter: QPainter, box: QRectF, token: TokenType, type_index: int, *, is_laid: bool = False) -> None:
    colour, plate = token.colour, type_index % MAX_TYPES
    size, lift = _ICON_FITS[plate]
    rim = mixed(colour, "#000000", 0.6) if contrast(colour, WHITE) < _PALE else WHITE
    with restoring(painter):
        _enter(painter, box)
        with restoring(painter):
            painter.setOpacity(painter.opacity() * (0.35 if is_laid else 1))
            painter.setPen(QPen(QColor(rim), 5, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(QColor(colour))
            painter.drawPath(_plate(plate))
            painter.translate(0, -lift)
            painter.scale(size, size)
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


def _enter(painter: QPainter, box: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.center())
    painter.scale(box.width() / 100, box.height() / 100)


def _plate(plate: int) -> QPainterPath:
    path = QPainterPath()
    if plate == _SQUARE:
        path.addRoundedRect(QRectF(-47, -47, 94, 94), 20, 20)
    elif plate == _DISC:
        path.addEllipse(QPointF(), 47.5, 47.5)
    elif plate == _SHIELD:
        path.moveTo(-46, -47)
        path.lineTo(46, -47)
        path.cubicTo(49, 14, 38, 32, 0, 48)
        path.cubicTo(-38, 32, -49, 14, -46, -47)
    else:
        corners = ((0, -48), (44, -25), (44, 25), (0, 48), (-44, 25), (-44, -25))
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
    path.closeSubpath()
    return path


def _paint_tick(painter: QPainter) -> None:
    tick = QPolygonF([QPointF(-26, 2), QPointF(-8, 22), QPointF(28, -22)])
    for colour, width in ((WHITE, 28), (_TICK_COLOUR, 15)):
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(tick)

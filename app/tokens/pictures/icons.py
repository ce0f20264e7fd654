"""The tokens' icons. Each is drawn about the origin in a box of 76, with the painter's brush as its ink."""

from collections.abc import Callable
from math import cos, pi, sin

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from app.painting.state import restoring


def _shape(painter: QPainter, *corners: tuple[float, float]) -> None:
    painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))


def _mirrored(painter: QPainter, *right_side: tuple[float, float]) -> None:
    _shape(painter, *right_side, *((-x, y) for x, y in reversed(right_side)))


def _star(painter: QPainter, _ground: QColor) -> None:
    radii = enumerate((39, 17) * 5)
    _shape(painter, *((radius * sin(pi * point / 5), 2 - radius * cos(pi * point / 5)) for point, radius in radii))


def _skull(painter: QPainter, ground: QColor) -> None:
    painter.drawEllipse(QPointF(0, -7), 31, 27)
    painter.drawRoundedRect(QRectF(-18, 5, 36, 29), 6, 6)
    painter.setBrush(ground)
    for side in (-1, 1):
        painter.drawEllipse(QPointF(13 * side, -5), 9, 9.5)
        painter.drawRect(QRectF(6.5 * side - 2, 23, 4, 12))
    _mirrored(painter, (0, 6), (5, 16))


def _gem(painter: QPainter, _ground: QColor) -> None:
    _mirrored(painter, (5, -28), (12, -11))
    _mirrored(painter, (12, -6), (0, 34))
    for side in (-1, 1):
        _shape(painter, (10 * side, -28), (21 * side, -28), (36 * side, -11), (17 * side, -11))
        _shape(painter, (17 * side, -6), (36 * side, -6), (6 * side, 29))


def _flag(painter: QPainter, _ground: QColor) -> None:
    painter.drawRoundedRect(QRectF(-24, -33, 9, 66), 4, 4)
    _shape(painter, (-17, -29), (32, -29), (19, -11), (32, 7), (-17, 7))


def _chest(painter: QPainter, ground: QColor) -> None:
    painter.drawRoundedRect(QRectF(-32, -27, 64, 46), 17, 17)
    painter.drawRoundedRect(QRectF(-32, -8, 64, 34), 3, 3)
    ink = painter.brush()
    painter.setBrush(ground)
    painter.drawRect(QRectF(-33, -7, 66, 6))
    painter.drawRoundedRect(QRectF(-10, -13, 20, 26), 5, 5)
    painter.setBrush(ink)
    painter.drawRoundedRect(QRectF(-4.5, -7, 9, 14), 3, 3)


def _coin(painter: QPainter, ground: QColor) -> None:
    painter.drawEllipse(QPointF(), 33, 33)
    painter.setPen(QPen(ground, 4))
    painter.drawEllipse(QPointF(), 23, 23)
    painter.setBrush(ground)
    _mirrored(painter, (0, -12), (8, 0), (0, 12))


def _tower(painter: QPainter, ground: QColor) -> None:
    battlements = ((6, -33), (6, -22), (14, -22), (14, -33), (26, -33), (26, -13))
    _mirrored(painter, *battlements, (17, -6), (21, 32))
    painter.setBrush(ground)
    painter.drawRoundedRect(QRectF(-7, 9, 14, 31), 7, 7)


def _pawn(painter: QPainter, _ground: QColor) -> None:
    painter.drawEllipse(QPointF(0, -21), 14, 14)
    painter.drawRoundedRect(QRectF(-17, -9, 34, 8), 4, 4)
    _mirrored(painter, (8, -3), (10, 9), (18, 22))
    painter.drawRoundedRect(QRectF(-25, 20, 50, 12), 5, 5)


def _sword(painter: QPainter, _ground: QColor) -> None:
    painter.rotate(45)
    _mirrored(painter, (0, -43), (8, -30), (8, 12))
    painter.drawRoundedRect(QRectF(-21, 11, 42, 9), 4, 4)
    painter.drawRect(QRectF(-4.5, 18, 9, 15))
    painter.drawEllipse(QPointF(0, 34), 7, 7)


def _tree(painter: QPainter, _ground: QColor) -> None:
    _mirrored(painter, (0, -38), (20, -12), (10, -12), (25, 6), (15, 6), (30, 23), (6, 23), (6, 35))


def _mansion(painter: QPainter, _ground: QColor) -> None:
    _mirrored(painter, (0, -37), (37, -10))
    for left in (-28, -6, 16):
        painter.drawRect(QRectF(left, -5, 12, 26))
    painter.drawRect(QRectF(-34, 24, 68, 9))


def _mobile_home(painter: QPainter, ground: QColor) -> None:
    ink = painter.brush()
    painter.drawRoundedRect(QRectF(-35, -23, 64, 40), 12, 12)
    painter.drawRect(QRectF(20, 10, 21, 6))
    painter.setBrush(ground)
    painter.drawRect(QRectF(-25, -14, 22, 12))
    painter.drawRect(QRectF(7, -14, 12, 24))
    painter.setPen(QPen(ground, 5))
    painter.setBrush(ink)
    painter.drawEllipse(QPointF(-13, 19), 11, 11)


def _line(painter: QPainter, width: float, *points: tuple[float, float]) -> None:
    painter.setPen(QPen(painter.brush(), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in points]))
    painter.setPen(Qt.PenStyle.NoPen)


def _mountain(painter: QPainter, ground: QColor) -> None:
    _shape(painter, (-39, 27), (-8, -33), (10, 1), (19, -12), (39, 27))
    painter.setBrush(ground)
    _shape(painter, (-8, -20), (1, -3), (-4, -6), (-9, 1), (-13, -6), (-17, -3))


def _hills(painter: QPainter, ground: QColor) -> None:
    painter.drawChord(QRectF(-14, -24, 53, 72), 0, 180 * 16)
    painter.setPen(QPen(ground, 5))
    painter.drawChord(QRectF(-41, -9, 62, 70), 0, 180 * 16)


def _waves(painter: QPainter, _ground: QColor) -> None:
    for height in (-20, 0, 20):
        _line(painter, 8, *((x, height + 5 * sin(pi * x / 15)) for x in range(-30, 31, 3)))


def _grain(painter: QPainter, _ground: QColor) -> None:
    _line(painter, 5, (0, -20), (0, 35))
    painter.drawEllipse(QPointF(0, -27), 6, 11)
    for height in (-12, 3, 18):
        for side in (-1, 1):
            with restoring(painter):
                painter.translate(13 * side, height)
                painter.rotate(50 * side)
                painter.drawEllipse(QPointF(), 5.5, 13)


def _grass(painter: QPainter, _ground: QColor) -> None:
    for foot, tip, height in ((0, 0, -33), (-9, -20, -21), (9, 20, -21), (-17, -37, 0), (17, 37, 0)):
        blade = QPainterPath(QPointF(foot - 6, 27))
        blade.quadTo(foot - 5, (27 + 2 * height) / 3, tip, height)
        blade.quadTo(foot + 5, (27 + 2 * height) / 3, foot + 6, 27)
        painter.drawPath(blade)


def _sun(painter: QPainter, _ground: QColor) -> None:
    painter.drawEllipse(QPointF(), 16, 16)
    for _ in range(8):
        _line(painter, 6, (0, -25), (0, -34))
        painter.rotate(45)


_ICONS: dict[str, Callable[[QPainter, QColor], None]] = {
    "star": _star,
    "skull": _skull,
    "gem": _gem,
    "flag": _flag,
    "chest": _chest,
    "coin": _coin,
    "tower": _tower,
    "pawn": _pawn,
    "sword": _sword,
    "tree": _tree,
    "mansion": _mansion,
    "mobile home": _mobile_home,
    "mountain": _mountain,
    "hills": _hills,
    "waves": _waves,
    "grain": _grain,
    "grass": _grass,
    "sun": _sun,
}


def paint_icon(painter: QPainter, name: str, ink: QColor, ground: QColor) -> None:
    """Leaves the painter changed."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    _ICONS[name](painter, ground)

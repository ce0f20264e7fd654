"""The pictures of a space: empty, with a mansion, or with a mobile home."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from app.painting.legend import LegendEntry
from app.painting.state import restoring
from engine.tokens.profiles.profile import MANSION, MOBILE_HOME

TOKEN_COLOURS = {MANSION: "#1d3264", MOBILE_HOME: "#b3261e"}
_WHITE = QColor("#ffffff")
_TICK_COLOUR = QColor("#1b7a3d")


def paint_space(painter: QPainter, box: QRectF, kind: int | None, *, is_laid: bool = False) -> None:
    """A mansion is a tall pillared house on a square; a mobile home is a low trailer on a disc."""
    with restoring(painter):
        painter.translate(box.center())
        painter.scale(box.width() / 100, box.height() / 100)
        if kind is None:
            painter.setPen(QPen(QColor(31, 39, 51, 105), 4))
            painter.setBrush(QColor(255, 255, 255, 125))
            painter.drawEllipse(QPointF(), 31, 31)
        else:
            colour = QColor(TOKEN_COLOURS[kind])
            painter.setOpacity(painter.opacity() * (0.35 if is_laid else 1))
            painter.setPen(QPen(_WHITE, 4))
            painter.setBrush(colour)
            (_paint_mansion if kind == MANSION else _paint_mobile_home)(painter, colour)
            if is_laid:
                painter.setOpacity(1)
                _paint_tick(painter)


def _paint_mansion(painter: QPainter, _colour: QColor) -> None:
    painter.drawRoundedRect(QRectF(-47, -47, 94, 94), 20, 20)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_WHITE)
    painter.drawPolygon(QPolygonF([QPointF(0, -37), QPointF(37, -10), QPointF(-37, -10)]))
    for left in (-28, -6, 16):
        painter.drawRect(QRectF(left, -5, 12, 26))
    painter.drawRect(QRectF(-34, 24, 68, 9))


def _paint_mobile_home(painter: QPainter, colour: QColor) -> None:
    painter.drawEllipse(QPointF(), 48, 48)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_WHITE)
    painter.drawRoundedRect(QRectF(-35, -23, 64, 40), 12, 12)
    painter.drawRect(QRectF(20, 10, 21, 6))
    painter.setBrush(colour)
    painter.drawRect(QRectF(-25, -14, 22, 12))
    painter.drawRect(QRectF(7, -14, 12, 24))
    painter.setPen(QPen(colour, 5))
    painter.setBrush(_WHITE)
    painter.drawEllipse(QPointF(-13, 19), 11, 11)


def _paint_tick(painter: QPainter) -> None:
    tick = QPolygonF([QPointF(-26, 2), QPointF(-8, 22), QPointF(28, -22)])
    for colour, width in ((_WHITE, 28), (_TICK_COLOUR, 15)):
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(tick)


def token_legend() -> list[LegendEntry]:
    kinds = {"Mansion": MANSION, "Mobile home": MOBILE_HOME, "Empty space": None}
    return [LegendEntry(label, partial(paint_space, kind=kind)) for label, kind in kinds.items()]

"""Padlocks and pins, which keep their size at any zoom."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from app.painting.text import INK
from app.widgets.theme import icon
from app.zones.pictures.art import MapArt
from engine.zones.drawing.text import ZONE, Text
from engine.zones.grid.shape import Plot, Shape
from engine.zones.grid.zone_ids import PlotBlock

LOCKED = "#8d2bd6"

_MOST_PADLOCKS = 200
_MOST_PINS = 300
_PIN_RADIUS = 8
_PIN_HEIGHT = 24


def paint_padlocks(
    painter: QPainter, art: MapArt, block: PlotBlock, cell: float, ratio: float, labels: Sequence[Text]
) -> None:
    """Where a zone has a label, its padlock stands above it."""
    in_view = [zone_id for zone_id in art.locked if block.contains(*art.centres[zone_id])]
    if len(in_view) > _MOST_PADLOCKS:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(LOCKED), ratio))
    painter.setBrush(Qt.GlobalColor.white)
    # Where plots are small, the zone's one label stands in the middle.
    lift = 18 * ratio if cell < 10 * ratio else 0
    reach = round(8 * ratio)
    tops = {text.subject: (text.middle[0], text.box.top - 10 * ratio / cell) for text in labels}
    for zone_id in in_view:
        x, y = art.shape.centre(art.centres[zone_id])
        x, y = tops.get((ZONE, zone_id), (x, y - lift / cell))
        centre = QPoint(round(x * cell), round(y * cell))
        painter.drawEllipse(centre, round(11 * ratio), round(11 * ratio))
        icon("lock").paint(painter, QRect(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach))


def pin_box(tip: QPoint) -> QRect:
    return QRect(tip.x() - _PIN_RADIUS, tip.y() - _PIN_HEIGHT, 2 * _PIN_RADIUS, _PIN_HEIGHT)


def paint_pins(
    painter: QPainter, shape: Shape, pins: Mapping[Plot, str], block: PlotBlock, cell: float, ratio: float
) -> None:
    head = QRectF(-_PIN_RADIUS, -_PIN_HEIGHT, 2 * _PIN_RADIUS, 2 * _PIN_RADIUS)
    marker = QPainterPath()
    marker.arcTo(head, -30, 240)
    marker.closeSubpath()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for plot in [plot for plot in pins if block.contains(*plot)][:_MOST_PINS]:
        painter.save()
        painter.translate(QPointF(*shape.centre(plot)) * cell)
        painter.scale(ratio, ratio)
        painter.strokePath(marker, QPen(QColor("#ffffff"), 5, j=Qt.PenJoinStyle.RoundJoin))
        painter.setPen(QPen(QColor(INK), 1.6, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(pins[plot]))
        painter.drawPath(marker)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawEllipse(head.center(), 3, 3)
        painter.restore()

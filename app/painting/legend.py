"""A legend that wraps to its width."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from app.painting.state import restoring
from app.painting.text import INK, draw_text, text_width


class LegendEntry(NamedTuple):
    label: str
    paint_swatch: Callable[[QPainter, QRectF], None]
    # Of the swatch, in heights.
    width: float = 1
    # What a click on the entry reports. Without one, it cannot be clicked.
    key: str = ""


def swatch(brush: QBrush | QColor) -> Callable[[QPainter, QRectF], None]:
    def paint(painter: QPainter, box: QRectF) -> None:
        painter.setPen(QPen(QColor(0, 0, 0, 110), box.height() / 16))
        painter.setBrush(brush)
        painter.drawRoundedRect(box, box.height() / 6, box.height() / 6)

    return paint


def _boxes(entries: Sequence[LegendEntry], font: QFont, width: float) -> list[QRectF]:
    line = QFontMetricsF(font).height() * 1.1
    boxes, x, y = [], 0.0, 0.0
    for entry in entries:
        needed = min(width, line * (entry.width + 0.3) + text_width(entry.label, font))
        if x and x + needed > width:
            x, y = 0.0, y + line * 1.25
        boxes.append(QRectF(x, y, needed, line))
        x += needed + line * 0.8
    return boxes


def legend_height(entries: Sequence[LegendEntry], font: QFont, width: float) -> float:
    return max((box.bottom() for box in _boxes(entries, font, width)), default=0)


def key_at(entries: Sequence[LegendEntry], font: QFont, width: float, point: QPointF) -> str:
    boxes = zip(entries, _boxes(entries, font, width), strict=True)
    return next((entry.key for entry, box in boxes if box.contains(point)), "")


def paint_legend(
    painter: QPainter, area: QRectF, entries: Sequence[LegendEntry], font: QFont, ink: QColor | str = INK
) -> None:
    with restoring(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for entry, box in zip(entries, _boxes(entries, font, area.width()), strict=True):
            box.translate(area.topLeft())
            entry.paint_swatch(painter, QRectF(box.left(), box.top(), box.height() * entry.width, box.height()))
            draw_text(painter, box.adjusted(box.height() * (entry.width + 0.3), 0, 0, 0), entry.label, font, ink)

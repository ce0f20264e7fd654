"""The paths of a board: outlines, borders, cards and stripes."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF, QTransform

_STRIPE = 34


def rings_path(rings: Iterable[Iterable[tuple[float, float]]]) -> QPainterPath:
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in ring]))
        path.closeSubpath()
    return path


def polygon_path(corners: Sequence[QPointF]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF(corners))
    path.closeSubpath()
    return path


def rounded_path(box: QRectF, radius: float = 7) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(box, radius, radius)
    return path


def stripes(shape: QPainterPath, index: int, count: int) -> QPainterPath:
    """Every `count`-th slanted band of the shape. A small shape has narrower ones, so that it shows them all."""
    box = shape.boundingRect()
    top, bottom, slant = box.top(), box.bottom(), box.height()
    width = max(1, min(_STRIPE, round(max(box.width(), slant) / (count + 1))))
    lefts = range(round(box.left() - slant) + index * width, round(box.right()), count * width)
    return shape.intersected(
        rings_path(((x, bottom), (x + width, bottom), (x + slant + width, top), (x + slant, top)) for x in lefts)
    )


def band_part(band: QRectF, index: int, count: int, radius: float = 7) -> QPainterPath:
    """One group's share of a card's band, with the card's round corners where it has them."""
    height, corner = band.height() / count, 2 * radius
    box = QRectF(band.left(), band.top() + index * height, band.width(), height)
    path = QPainterPath(box.bottomRight())
    path.lineTo(box.topRight())
    if index == 0:
        path.arcTo(box.left(), box.top(), corner, corner, 90, 90)
    else:
        path.lineTo(box.topLeft())
    if index == count - 1:
        path.arcTo(box.left(), box.bottom() - corner, corner, corner, 180, 90)
    else:
        path.lineTo(box.bottomLeft())
    path.closeSubpath()
    return path


def fitted(bounds: QRectF, box: QRectF, most: float = float("inf")) -> QTransform:
    """Makes `bounds` fill `box`, centred, enlarging it no more than `most` times."""
    scale = min(box.width() / bounds.width(), box.height() / bounds.height(), most)
    shift = box.center() - bounds.center() * scale
    return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

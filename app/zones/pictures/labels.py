"""Each zone's ID once, for plots too small to show it themselves."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from app.painting.text import CENTRE, INK, pixel_font
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import in_dots
from engine.zones.grid.zone_ids import PlotBlock

ZONE_LABEL_PIXELS = 11
# A zone about this many times its label's area always has one.
_ROOMY = 4
# On maps of up to this many zones, a smaller zone has one too if it keeps this share of a label from all others.
_FEW_ZONES = 200
_CLEARANCE = 0.8
_UNCLIPPED = CENTRE | Qt.TextFlag.TextDontClip
_PLATE = QColor(255, 255, 255, 215)


def _label_size(digits: int, unit: float) -> tuple[float, float]:
    return (7 * digits + 6) * unit, 14 * unit


def zone_labels(art: MapArt, cell: float, unit: float) -> np.ndarray:
    """Rows of ID, x and y. Zones too small to carry a label get one only where it covers no other."""
    width, height = _label_size(art.digits, unit)
    ids, plots, centre_x, centre_y = art.largest_first.T
    whole = in_dots(art.shape.extent, cell)
    x = _moved_inside(centre_x * cell, width, whole.width())
    y = _moved_inside(centre_y * cell, height, whole.height())
    shown = plots * cell**2 >= _ROOMY * width * height
    if len(ids) <= _FEW_ZONES:
        for index in np.flatnonzero(~shown):
            too_near = (abs(x - x[index]) < width * _CLEARANCE) & (abs(y - y[index]) < height * _CLEARANCE)
            shown[index] = not (shown & too_near).any()
    labels: np.ndarray = np.stack([ids, x, y], axis=1)[shown]
    return labels


def _moved_inside(centres: np.ndarray, length: float, room: float) -> np.ndarray:
    moved: np.ndarray = centres.clip(length / 2, max(length / 2, room - length / 2))
    return moved


def paint_zone_labels(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, look: PlotOptions) -> None:
    width, height = _label_size(art.digits, look.unit)
    reach = in_dots(art.shape.bounds(block), cell).adjusted(-width, -height, width, height)
    labels = zone_labels(art, cell, look.unit)
    x, y = labels[:, 1], labels[:, 2]
    labels = labels[(x > reach.left()) & (x < reach.right()) & (y > reach.top()) & (y < reach.bottom())]
    painter.setFont(pixel_font(ZONE_LABEL_PIXELS * look.unit))
    painter.setPen(QColor(INK))
    for zone_id, centre_x, centre_y in labels.tolist():
        text = str(int(zone_id))
        width = _label_size(len(text), look.unit)[0]
        box = QRectF(centre_x - width / 2, centre_y - height / 2, width, height)
        painter.fillRect(box, _PLATE)
        painter.drawText(box, _UNCLIPPED, text)

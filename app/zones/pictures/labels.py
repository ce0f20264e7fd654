"""Zone IDs: in every plot where they fit, and otherwise once for each zone."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from app.painting.text import CENTRE, INK, ink_on, is_dark, pixel_font, text_width
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.pixel_digits import number_stamp, smallest_cell
from engine.zones.square_shape import SquareShape

ZONE_LABEL_PIXELS = 11
_SMALLEST_FONT_PIXELS = 9
# Up to this many plots, plain text is quick enough; more are composed from stamps.
_FEW_PLOTS = 300
_ALWAYS_TRIED = 200
_LIGHT = 128
_HALO = 70
_INK_TABLE = [(shade % _LIGHT * 2 << 24) | (0xFFFFFF if shade >= _LIGHT else int(INK[1:], 16)) for shade in range(256)]


def ids_fit_plots(digits: int, cell: float, look: Look) -> bool:
    """A pattern needs a few pixels of its own beside the digits."""
    return cell >= (smallest_cell(digits) + 4 * look.patterns) * look.unit


def paint_ids(painter: QPainter, art: MapArt, area: QRect, cell: float, look: Look) -> None:
    if not ids_fit_plots(art.digits, cell, look):
        _paint_zone_labels(painter, art, area, cell, look)
        return
    ids = art.grid[area.top() : area.bottom() + 1, area.left() : area.right() + 1]
    if look.is_paper or (ids.size <= _FEW_PLOTS and cell > 24):
        _paint_as_text(painter, art, ids, area, cell, look)
    else:
        _paint_as_stamps(painter, art, ids, area, round(cell), look)


@lru_cache(64)
def _plot_font(cell: float, digits: int, unit: float) -> QFont:
    font = pixel_font(max(_SMALLEST_FONT_PIXELS * unit, 0.42 * cell))
    font.setStretch(min(100, round(100 * 0.82 * cell / text_width("0" * digits, font))))
    return font


def _paint_as_text(painter: QPainter, art: MapArt, ids: np.ndarray, area: QRect, cell: float, look: Look) -> None:
    painter.setFont(_plot_font(cell, art.digits, look.unit))
    for zone_id in np.unique(ids[ids != 0]).tolist():
        painter.setPen(QColor(ink_on(art.colour_of(zone_id))))
        for row, column in (np.argwhere(ids == zone_id) + np.array([area.top(), area.left()])).tolist():
            painter.drawText(QRectF(column * cell, row * cell, cell, cell), CENTRE, str(zone_id))


@lru_cache(4096)
def _stamp(zone_id: int, cell: int, digits: int, unit: float, colour: str, has_halo: bool) -> NDArray[np.uint8]:
    """A plot's ID as indices into the ink table."""
    if cell <= max(12, 6 * digits):
        cover = number_stamp(zone_id, cell, digits) * np.uint8(255)
    else:
        image = QImage(cell, cell, QImage.Format.Format_Alpha8)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setFont(_plot_font(cell, digits, unit))
            painter.drawText(QRectF(0.5, 0.5, cell, cell), CENTRE, str(zone_id))
        cover = np.frombuffer(image.constBits(), np.uint8).reshape(cell, -1)[:, :cell]
    stamp: NDArray[np.uint8] = cover // 2 + np.uint8(_LIGHT * is_dark(colour))
    if has_halo:  # in the other ink, to hold a pattern off the digits
        stamp[SquareShape(cell, cell).widened(cover > 90) & (cover < 40)] = _HALO + _LIGHT * (not is_dark(colour))
    return stamp


def _paint_as_stamps(painter: QPainter, art: MapArt, ids: np.ndarray, area: QRect, cell: int, look: Look) -> None:
    present, places = np.unique(ids, return_inverse=True)
    blank = np.zeros((cell, cell), np.uint8)
    stamps = np.stack(
        [
            _stamp(zone, cell, art.digits, look.unit, art.colour_of(zone), look.patterns) if zone else blank
            for zone in present.tolist()
        ]
    )
    sheet = np.ascontiguousarray(stamps[places.reshape(ids.shape)].transpose(0, 2, 1, 3))
    width, height = area.width() * cell, area.height() * cell
    image = QImage(sheet.reshape(-1).data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(_INK_TABLE)
    painter.drawImage(QPointF(area.left() * cell, area.top() * cell), image)


def label_size(digits: int, unit: float) -> tuple[float, float]:
    return (7 * digits + 6) * unit, 14 * unit


def zone_labels(art: MapArt, cell: float, unit: float) -> np.ndarray:
    """Rows of ID, x and y. Zones too small to carry a label get one only where it covers no other."""
    width, height = label_size(art.digits, unit)
    ids, plots, columns, rows = art.largest_first.T
    side = len(art.grid) * cell
    x = np.clip((columns + 0.5) * cell, width / 2, max(width / 2, side - width / 2))
    y = np.clip((rows + 0.5) * cell, height / 2, max(height / 2, side - height / 2))
    shown = plots * cell**2 >= 4 * width * height
    if len(ids) <= _ALWAYS_TRIED:
        for index in np.flatnonzero(~shown):
            shown[index] = not (shown & (abs(x - x[index]) < width * 0.8) & (abs(y - y[index]) < height * 0.8)).any()
    return np.stack([ids, x, y], axis=1)[shown]


def _paint_zone_labels(painter: QPainter, art: MapArt, area: QRect, cell: float, look: Look) -> None:
    width, height = label_size(art.digits, look.unit)
    labels = zone_labels(art, cell, look.unit)
    x, y = labels[:, 1], labels[:, 2]
    left, top, right, bottom = (edge * cell for edge in (area.x(), area.y(), area.right() + 1, area.bottom() + 1))
    labels = labels[(x > left - width) & (x < right + width) & (y > top - height) & (y < bottom + height)]
    painter.setFont(pixel_font(ZONE_LABEL_PIXELS * look.unit))
    painter.setPen(QColor(INK))
    plate = QColor(255, 255, 255, 215)
    for zone_id, centre_x, centre_y in labels.tolist():
        text = str(int(zone_id))
        width = label_size(len(text), look.unit)[0]
        box = QRectF(centre_x - width / 2, centre_y - height / 2, width, height)
        painter.fillRect(box, plate)
        painter.drawText(box, CENTRE | Qt.TextFlag.TextDontClip, text)

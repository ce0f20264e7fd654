"""A pattern for each zone type, for those who cannot tell the colours apart and for grey printers."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.painting.text import is_dark

Line = tuple[float, float, float, float]  # in a square of side 1

_RISING: list[Line] = [(-0.5, 0.5, 0.5, -0.5), (0, 1, 1, 0), (0.5, 1.5, 1.5, 0.5)]
_FALLING: list[Line] = [(-0.5, 0.5, 0.5, 1.5), (0, 0, 1, 1), (0.5, -0.5, 1.5, 0.5)]
_LEVEL: list[Line] = [(0, 0.25, 1, 0.25), (0, 0.75, 1, 0.75)]
_UPRIGHT: list[Line] = [(0.25, 0, 0.25, 1), (0.75, 0, 0.75, 1)]
_DOTS: list[Line] = [(x, y, x + 0.01, y) for x in (0, 1) for y in (0, 1)]
_WAVES: list[Line] = [(0, 0.7, 0.5, 0.3), (0.5, 0.3, 1, 0.7)]
_BRICKS: list[Line] = [(0, 0.25, 1, 0.25), (0, 0.75, 1, 0.75), (0.5, 0.25, 0.5, 0.75)]

# Lines and their width. Types past the eighth repeat these larger, lighter, or both.
_MOTIFS: tuple[tuple[list[Line], float], ...] = (
    (_RISING, 0.16),
    (_DOTS, 0.42),
    (_LEVEL, 0.16),
    (_WAVES, 0.16),
    (_RISING + _FALLING, 0.12),
    (_UPRIGHT, 0.16),
    (_FALLING, 0.16),
    (_BRICKS, 0.12),
)


class Pattern(NamedTuple):
    lines: list[Line]
    width: float
    ink: QColor
    scale: int


def pattern_of(type_index: int, colour: str) -> Pattern:
    variant, motif = divmod(type_index, len(_MOTIFS))
    is_light = is_dark(colour) != bool(variant & 1)
    return Pattern(*_MOTIFS[motif], QColor(255, 255, 255, 130) if is_light else QColor(0, 0, 0, 85), 1 + variant // 2)


@lru_cache(256)
def pattern_tile(type_index: int, colour: str, period: int) -> QImage:
    """Two periods a side, which is one period of a larger pattern."""
    pattern = pattern_of(type_index, colour)
    tile = QImage(2 * period, 2 * period, QImage.Format.Format_RGB32)
    tile.fill(QColor(colour))
    repeats = range(2 // pattern.scale)
    lines = {(x1 + x, y1 + y, x2 + x, y2 + y) for x in repeats for y in repeats for x1, y1, x2, y2 in pattern.lines}
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(period * pattern.scale, period * pattern.scale)
        painter.setPen(QPen(solid_ink(pattern, colour), pattern.width, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines([QLineF(*line) for line in lines])
    return tile


def solid_ink(pattern: Pattern, colour: str) -> QColor:
    """The ink mixed into the colour, so that lines do not darken where they cross."""
    base, ink, share = QColor(colour), pattern.ink, pattern.ink.alphaF()
    channels = ((base.red(), ink.red()), (base.green(), ink.green()), (base.blue(), ink.blue()))
    red, green, blue = (round(under * (1 - share) + over * share) for under, over in channels)
    return QColor(red, green, blue)

"""A zone's ID in each of its plots: as text, or copied from small cached images (stamps) if there are many."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from app.painting.text import CENTRE, INK, ink_on, is_dark, pixel_font, text_width
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.samples import Pixels
from engine.zones.grid.shape import Point
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import Grid, Indices, PlotBlock

# Pixels as indices into _INK_TABLE.
Inks = NDArray[np.uint8]

_SMALLEST_FONT_PIXELS = 9
_ROOM_FOR_A_PATTERN = 4  # pixels beside the digits
# Plain text is quick enough for this many plots, and sharp enough in plots above this size.
_FEW_PLOTS = 300
_LARGE_CELL = 24
# Sides in dots at which a picture of an ID is as sharp as text, and much quicker. Larger ones would fill the cache.
_SLOW_AS_TEXT = range(64, 200)

# The ink table holds the dark ink from clear to solid, and then the light ink likewise. Alpha has 256 steps, so
# each ink gets every second one.
_DARK_INK, _LIGHT_INK = 0, 128
_ALPHA_STEP = 2
_SOLID = 255
_INK_TABLE = [
    QColor(ink.red(), ink.green(), ink.blue(), alpha).rgba()
    for ink in (QColor(INK), QColor("#ffffff"))
    for alpha in range(0, _SOLID, _ALPHA_STEP)
]
_CHANNELS = np.array(_INK_TABLE, np.uint32)[:, None] >> np.array([24, 16, 8, 0]) & 0xFF
_CHANNELS[:, 1:] = _CHANNELS[:, 1:] * _CHANNELS[:, :1] // _SOLID
_PREMULTIPLIED_INKS = _CHANNELS.astype(np.uint8).view(">u4").ravel().astype(np.uint32)

# A halo lies on the nearly clear pixels that touch a digit's stroke.
_HALO_ALPHA = 140
_STROKE_ALPHA = 90
_NEARLY_CLEAR = 40

# Digits drawn pixel by pixel, for plots too small for any font to stay legible.
_NARROW_DIGITS = """
### .#. ### ### #.# ### ### ### ### ###
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
#.# .#. ..# .## #.# ### ### ..# ### #.#
#.# .#. ### ..# ### ..# #.# .#. #.# ###
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..#
### .#. ### ### ..# ### ### .#. ### ###
"""
_WIDE_DIGITS = """
.##. ..#. .##. ###. #..# #### .##. #### .##. .##.
#..# .##. #..# ...# #..# #... #... ...# #..# #..#
#..# ..#. ...# ...# #..# ###. #... ...# #..# #..#
#..# ..#. ..#. .##. #### ...# ###. ..#. .##. .###
#..# ..#. .#.. ...# ...# ...# #..# ..#. #..# ...#
#..# ..#. #... ...# ...# ...# #..# .#.. #..# ...#
.##. ..#. #### ###. ...# ###. .##. .#.. .##. .##.
"""


def _smallest_cell(digits: int) -> int:
    return max(8, 4 * digits)


def ids_fit_plots(digits: int, cell: float, options: PlotOptions) -> bool:
    return cell >= (_smallest_cell(digits) + (_ROOM_FOR_A_PATTERN if options.patterns else 0)) * options.unit


def wants_text(plots: int, cell: float, options: PlotOptions) -> bool:
    return options.is_paper or (plots <= _FEW_PLOTS and cell > _LARGE_CELL)


def paint_ids_singly(
    painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions, share: float = 1
) -> None:
    ids, side = block.cut_from(art.grid), round(cell * share)
    for zone_id in sorted(set(ids[ids != 0].tolist())):
        plots = ((block.left + column, block.top + row) for row, column in np.argwhere(ids == zone_id).tolist())
        centres = [(x * cell, y * cell) for x, y in map(art.shape.centre, plots)]
        if options.is_paper or side not in _SLOW_AS_TEXT:
            paint_id_as_text(painter, art, zone_id, centres, cell * share, options)
            continue
        pixels = id_pictures(art, np.array([zone_id], np.uint16), side, options)[0]
        stamp = QImage(pixels.data, side, side, QImage.Format.Format_ARGB32_Premultiplied)
        for x, y in centres:
            painter.drawImage(round(x - side / 2), round(y - side / 2), stamp)


def paint_id_as_text(
    painter: QPainter, art: MapArt, zone_id: int, centres: list[Point], side: float, options: PlotOptions
) -> None:
    painter.setFont(_plot_font(side, art.digits, options.unit))
    painter.setPen(QColor(ink_on(art.colour_of(zone_id))))
    for x, y in centres:
        painter.drawText(QRectF(x - side / 2, y - side / 2, side, side), CENTRE, str(zone_id))


def id_stamps(art: MapArt, ids: Grid, cell: int, options: PlotOptions) -> tuple[Inks, Indices]:
    """`cell` by `cell` pixels for each ID that occurs, and which of them each plot shows."""
    present, choices = np.unique(ids, return_inverse=True)
    blank = np.zeros((cell, cell), np.uint8)
    stamps = [
        _stamp(zone, cell, art.digits, options.unit, art.colour_of(zone), options.patterns) if zone else blank
        for zone in present.tolist()
    ]
    return np.stack(stamps), choices.reshape(ids.shape)


def id_pictures(art: MapArt, ids: Grid, cell: int, options: PlotOptions) -> tuple[Pixels, Indices]:
    """The stamps as premultiplied colours."""
    stamps, choices = id_stamps(art, ids, cell, options)
    return _PREMULTIPLIED_INKS.take(stamps), choices


def paint_inks(painter: QPainter, corner: QPointF, inks: Inks) -> None:
    (height, width), pixels = inks.shape, inks.ravel()
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(_INK_TABLE)
    painter.drawImage(corner, image)


@lru_cache(64)
def _plot_font(cell: float, digits: int, unit: float) -> QFont:
    font = pixel_font(max(_SMALLEST_FONT_PIXELS * unit, 0.42 * cell))
    font.setStretch(min(100, round(100 * 0.82 * cell / text_width("0" * digits, font))))
    return font


@lru_cache(4096)
def _stamp(zone_id: int, cell: int, digits: int, unit: float, colour: str, has_halo: bool) -> Inks:
    alpha = _digits_alpha(zone_id, cell, digits, unit)
    ink, other_ink = (_LIGHT_INK, _DARK_INK) if is_dark(colour) else (_DARK_INK, _LIGHT_INK)
    stamp: Inks = np.uint8(ink) + alpha // _ALPHA_STEP
    if has_halo:  # to hold a pattern off the digits
        pixel_grid = SquareShape(cell, cell)
        halo = pixel_grid.widened(alpha > _STROKE_ALPHA) & (alpha < _NEARLY_CLEAR)
        stamp[halo] = other_ink + _HALO_ALPHA // _ALPHA_STEP
    return stamp


def _digits_alpha(zone_id: int, cell: int, digits: int, unit: float) -> NDArray[np.uint8]:
    is_too_small_for_a_font = cell <= max(12, 6 * digits)
    if is_too_small_for_a_font:
        return _pixel_digits(zone_id, cell, digits) * np.uint8(_SOLID)
    image = QImage(cell, cell, QImage.Format.Format_Alpha8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setFont(_plot_font(cell, digits, unit))
        painter.drawText(QRectF(0.5, 0.5, cell, cell), CENTRE, str(zone_id))
    # A copy, as the pixels go when the image does.
    return np.frombuffer(image.constBits(), np.uint8).reshape(cell, -1)[:, :cell].copy()


def _pixel_digits(number: int, cell: int, digits: int) -> NDArray[np.bool_]:
    """The number in the middle of a plot, whose first row and column hold the grid's lines."""
    glyphs = _glyphs(_WIDE_DIGITS if cell > max(9, 5 * digits + 1) else _NARROW_DIGITS)
    gap = np.zeros((len(glyphs[0]), 1), bool)
    word = np.hstack([part for digit in str(number) for part in (gap, glyphs[int(digit)])][1:])
    stamp = np.zeros((cell, cell), bool)
    top, left = ((cell - length + 1) // 2 for length in word.shape)
    stamp[top : top + word.shape[0], left : left + word.shape[1]] = word
    return stamp


@cache
def _glyphs(drawing: str) -> list[NDArray[np.bool_]]:
    rows = [row.split() for row in drawing.strip().split("\n")]
    glyphs = [np.array([[dot == "#" for dot in row[digit]] for row in rows]) for digit in range(10)]
    return [glyph[:, glyph.any(axis=0)] for glyph in glyphs]

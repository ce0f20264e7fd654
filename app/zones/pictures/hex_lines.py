"""The lines between hexes: grid lines, borders and the outlines of selected or locked zones.

Stroking thousands of slanted lines is too slow for a frame. So for pixels, each mix of lines that a plot has is
drawn once, and laid wherever it occurs.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.painting.text import is_dark
from app.zones.pictures.art import BORDER_COLOUR, BORDER_ON_DARK, MapArt, PlotOptions
from app.zones.pictures.hex_layout import PREMULTIPLIED, Bricks, HexLayout
from app.zones.pictures.samples import Pixels
from engine.zones.grid.hex_shape import HexShape
from engine.zones.grid.zone_ids import Grid, Indices, Mask, PlotBlock, only_these

# For each side of a plot, clockwise from its top corner, and for each row and column: the number of its pen.
Sides = NDArray[np.uint8]

_NO_LINE, _GRID_LINE, _GRID_LINE_ON_DARK, _BORDER, _BORDER_ON_DARK, _FIRST_OUTLINE = range(6)
# The places in `Shape.neighbours` of the plots beyond those sides.
_CLOCKWISE = (5, 0, 2, 4, 1, 3)
_RIGHT_SIDES, _LEFT_SIDES = (0, 1, 2), (3, 4, 5)
# Few enough not to hold up other threads.
_LINES_A_CALL = 1000
_FAINT_BLACK_ALPHA = 36


def beyond_sides(grid: Grid) -> Grid:
    """For a grid whose first row is an even one."""
    neighbours = HexShape(grid.shape[1], grid.shape[0]).neighbours(grid)
    return np.stack([neighbours[place] for place in _CLOCKWISE])


def choose_lines(art: MapArt, ids: Grid, is_on_map: Mask, options: PlotOptions) -> Sides:
    sides = (is_on_map | beyond_sides(is_on_map.astype(np.uint16))).astype(np.uint8) * np.uint8(_GRID_LINE)
    beyond = beyond_sides(ids)
    is_on_dark = np.array([is_dark(colour) for colour in (options.paper, *art.colours)])[art.type_numbers[ids]]
    sides[is_on_dark & (sides != _NO_LINE)] = _GRID_LINE_ON_DARK
    if options.borders:
        sides[ids != beyond] = _BORDER
        if art.is_dark.any():
            sides[(ids != beyond) & (art.is_dark[ids] | art.is_dark[beyond])] = _BORDER_ON_DARK
    for number, (_, zone_ids) in enumerate(options.outlined, _FIRST_OUTLINE):
        outlined = only_these(zone_ids)
        sides[outlined.take(ids) != outlined.take(beyond)] = number
    return sides


def pens_for(options: PlotOptions, cell: float) -> dict[int, QPen]:
    """By their numbers, which are also the order to draw in."""

    def solid(colour: str, width: int) -> QPen:
        return QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap)

    def faint(colour: QColor) -> QPen:
        return QPen(colour, options.grid_line_width(cell), c=Qt.PenCapStyle.FlatCap)

    on_light = replace(options, paper="#ffffff").grid_line_colour(cell)
    # Smoothing thins a slanted line, and hexes are harder to make out than squares.
    on_light.setAlpha(max(on_light.alpha(), _FAINT_BLACK_ALPHA))
    return {
        _GRID_LINE: faint(on_light),
        _GRID_LINE_ON_DARK: faint(QColor(255, 255, 255, on_light.alpha() * 3 // 4)),
        _BORDER: solid(BORDER_COLOUR, options.border_width(cell)),
        _BORDER_ON_DARK: solid(BORDER_ON_DARK, options.border_width(cell)),
    } | {
        number: solid(colour, options.outline_width(cell))
        for number, (colour, _) in enumerate(options.outlined, _FIRST_OUTLINE)
    }


def stroke_lines(painter: QPainter, layout: HexLayout, block: PlotBlock, sides: Sides, pens: dict[int, QPen]) -> None:
    """Each plot draws three sides, so the block must reach one plot past those that show."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for number, pen in pens.items():
        side, rows, columns = np.nonzero(sides[_LEFT_SIDES[0] :] == number)
        ends = (side[:, None] + _LEFT_SIDES[0] + (0, 1)) % 6
        along, across = (
            np.take_along_axis(each, ends, axis=1) for each in layout.corners(columns + block.left, rows + block.top)
        )
        if layout.is_snapped:
            along += pen.width() % 2 / 2
        if pen.capStyle() == Qt.PenCapStyle.RoundCap:
            # Round ends take several times longer. Lines that are a little too long meet in a sharp corner instead.
            overshoot = pen.width() / (2 * layout.cell) * np.array([-1, 1])
            along, across = (each + np.diff(each) * overshoot for each in (along, across))
        painter.setPen(QPen(pen.color(), pen.width(), c=Qt.PenCapStyle.FlatCap))
        for first in range(0, len(ends), _LINES_A_CALL):
            some = slice(first, first + _LINES_A_CALL)
            painter.drawLines(layout.lines(along[some], across[some]))


def line_bricks(layout: HexLayout, block: PlotBlock, sides: Sides, pens: dict[int, QPen]) -> Bricks:
    # In a plot an odd number of dots wide, the tips are off the middle: to the left or right, row by row.
    leans = np.broadcast_to(np.arange(block.top, block.bottom)[:, None] % 2 * int(layout.cell % 2), sides.shape[1:])
    # Halves have far fewer mixes than whole plots.
    lefts, left_choices = _halves(layout, sides, leans, _LEFT_SIDES, pens)
    rights, right_choices = _halves(layout, sides, leans, _RIGHT_SIDES, pens)
    pairs, choices = np.unique(left_choices * len(rights) + right_choices, return_inverse=True)
    bricks = np.concatenate([lefts[pairs // len(rights)], rights[pairs % len(rights)]], axis=2)
    return Bricks(bricks, choices.reshape(leans.shape), layout.brick_height // 2)


def _halves(
    layout: HexLayout, sides: Sides, leans: Indices, own_sides: tuple[int, ...], pens: dict[int, QPen]
) -> tuple[Pixels, Indices]:
    """A picture of each left or right half of a brick that occurs, and which of them each plot has."""
    limits = (2, *[max(pens) + 1] * len(own_sides))
    mixes = np.ravel_multi_index((leans, *(sides[side] for side in own_sides)), limits)
    is_present = np.bincount(mixes.ravel()) > 0
    cell, height, tip = int(layout.cell), layout.brick_height, layout.tip
    start, end = (0, cell // 2) if own_sides == _LEFT_SIDES else (cell // 2, cell)
    image = QImage(end - start, height * int(is_present.sum()), PREMULTIPLIED)
    image.fill(0)
    present = np.transpose(np.unravel_index(np.flatnonzero(is_present), limits)).tolist()
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, (lean, *numbers) in enumerate(present):
            middle, top, bottom = cell // 2 + lean, place * height, (place + 1) * height
            xs = (middle, cell, cell, middle, 0, 0, middle)
            ys = (top - tip, top + tip, bottom - tip, bottom + tip, bottom - tip, top + tip, top - tip)
            painter.setClipRect(0, top, image.width(), height)
            for number, side in sorted(zip(numbers, own_sides, strict=True)):
                if number != _NO_LINE:
                    painter.setPen(pen := pens[number])
                    onto_pixels = pen.width() % 2 / 2 - start
                    painter.drawLine(QLineF(xs[side], ys[side], xs[side + 1], ys[side + 1]).translated(onto_pixels, 0))
    pictures = np.frombuffer(image.constBits(), np.uint32).reshape(-1, height, end - start).copy()
    return pictures, (np.cumsum(is_present) - 1)[mixes]

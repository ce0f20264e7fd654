"""Where hexes lie in a picture's dots, and how thousands of them are painted quickly.

Flat-topped hexes are pointy ones with x and y swapped, so all that paints them thinks of pointy ones: `along` runs
with a row, and `across` from one row to the next. Only paths and images are turned into the picture's x and y.

Small hexes are not drawn one by one. Each row is a line of rectangles, the bricks, that are copied from a few images.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from math import floor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QImage, QPainter, QPainterPath

from app.zones.pictures.paths import polygons_path
from app.zones.pictures.samples import Pixels
from engine.zones.grid.hex_shape import CORNERS, HALF_SIDE, ROW_PITCH
from engine.zones.grid.zone_ids import Indices, PlotBlock

# In dots. Larger plots are few, and quicker to draw one by one.
_LARGEST_STAMPED_PLOT = 80
_HALVES_RIGHT, _HALF_SIDES_DOWN = np.array(CORNERS).T

PREMULTIPLIED = QImage.Format.Format_ARGB32_Premultiplied


@dataclass(frozen=True)
class HexLayout:
    cell: float
    is_flat: bool
    # Each row is moved by up to half a dot, so that all its lines meet the pixels alike and stay crisp.
    is_snapped: bool

    @property
    def is_stamped(self) -> bool:
        """Whether the picture is laid from bricks. The size alone decides, so that all its strips agree."""
        return self.is_snapped and self.cell <= _LARGEST_STAMPED_PLOT

    def along(self, half_plots: np.ndarray) -> np.ndarray:
        dots: np.ndarray = half_plots * self.cell / 2
        return np.floor(dots) if self.is_snapped else dots

    def seam_above(self, rows: np.ndarray) -> np.ndarray:
        """The middle of the zigzag between each row and the one before."""
        dots: np.ndarray = (rows * ROW_PITCH + HALF_SIDE / 2) * self.cell
        return np.round(dots) if self.is_snapped else dots

    @property
    def tip(self) -> float:
        """How far a zigzag reaches to either side of its middle."""
        return HALF_SIDE / 2 * self.cell

    def corners(self, columns: Indices, rows: Indices) -> tuple[np.ndarray, np.ndarray]:
        """Along and across: a row for each plot, with its six corners clockwise from the top."""
        columns, rows = columns[:, None], rows[:, None]
        tips = np.array([-1, 1, -1, 1, -1, 1]) * self.tip
        along = self.along(2 * columns + 1 + rows % 2 + _HALVES_RIGHT)
        return along, self.seam_above(rows + (_HALF_SIDES_DOWN > 0)) + tips

    def lines(self, along: np.ndarray, across: np.ndarray) -> list[QLineF]:
        """Each row holds one line's two ends."""
        xs, ys = (across, along) if self.is_flat else (along, across)
        return list(map(QLineF, xs[:, 0].tolist(), ys[:, 0].tolist(), xs[:, 1].tolist(), ys[:, 1].tolist()))

    def path(self, along: np.ndarray, across: np.ndarray) -> QPainterPath:
        return polygons_path(across, along) if self.is_flat else polygons_path(along, across)

    @property
    def brick_height(self) -> int:
        """A brick is a plot's rectangle from one seam to the next. Those of some rows are one dot higher."""
        return floor(ROW_PITCH * self.cell)


def by_halves(values: np.ndarray, first_row: int) -> np.ndarray:
    """A column for each half of a plot, so that odd rows can start one later."""
    halves = np.zeros((len(values), 2 * values.shape[1] + 1), values.dtype)
    even, odd = np.s_[first_row % 2 :: 2], np.s_[1 - first_row % 2 :: 2]
    halves[even, :-1], halves[odd, 1:] = values[even].repeat(2, axis=1), values[odd].repeat(2, axis=1)
    return halves


class Bricks(NamedTuple):
    """Premultiplied pictures of a pointy plot, each `brick_height` high, and which of them each plot shows."""

    pictures: Pixels
    choices: Indices
    # Some rows are one dot higher than a brick. They repeat this line of its pixels.
    spare_line: int


def lay_bricks(painter: QPainter, layout: HexLayout, block: PlotBlock, layers: Sequence[Bricks]) -> None:
    """Paints the block a row at a time. Where layers overlap, the more opaque pixel shows."""
    rows = np.arange(block.top, block.bottom + 1)
    starts = layout.along(2 * block.left + rows[:-1] % 2).astype(int).tolist()
    seams = layout.seam_above(rows).astype(int).tolist()
    of_layers = zip(*(_strips(layout, layer, seams) for layer in layers), strict=True)
    strips = zip(starts, seams, (reduce(np.maximum, each) for each in of_layers), strict=False)
    if not layout.is_flat:
        for start, seam, pixels in strips:
            _draw(painter, start, seam, pixels)
        return
    # Qt is slow to draw upright strips, so they are joined first.
    first, cell = min(starts), int(layout.cell)
    length = (block.right - block.left) * cell
    picture = np.empty((max(starts) - first + length, seams[-1] - seams[0]), np.uint32)
    picture[:cell] = picture[-cell:] = 0
    for start, seam, pixels in strips:
        line = np.dtype((np.void, pixels[0, 0].nbytes))  # numpy copies one long item faster than several short ones
        place = picture[start - first :, seam - seams[0] :][:length, : pixels.shape[2]]
        place.view(line)[:] = pixels.view(line).reshape(length, 1)
    _draw(painter, seams[0], first, picture)


def _strips(layout: HexLayout, bricks: Bricks, seams: list[int]) -> Iterator[Pixels]:
    # Ordered so that taking a row's bricks gives its pixels as they lie in the picture.
    order, brick_axis, line_axis = ((0, 2, 1), 0, 2) if layout.is_flat else ((1, 0, 2), 1, 0)
    usual, height = np.ascontiguousarray(bricks.pictures.transpose(order)), layout.brick_height
    higher = np.insert(usual, bricks.spare_line, usual.take(bricks.spare_line, line_axis), line_axis)
    for row, (top, bottom) in zip(bricks.choices, pairwise(seams), strict=True):
        yield (usual if bottom - top == height else higher).take(row, brick_axis)


def _draw(painter: QPainter, x: int, y: int, pixels: Pixels) -> None:
    painter.drawImage(x, y, QImage(pixels.data, pixels[0].size, len(pixels), PREMULTIPLIED))

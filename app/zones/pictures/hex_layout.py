"""Where hexes lie in a picture's dots.

Flat-topped hexes are pointy ones with x and y swapped, so all that paints them thinks of pointy ones: `along` runs
with a row, and `across` from one row to the next. Only paths and images are turned into the picture's x and y.
"""

from dataclasses import dataclass
from math import floor

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainterPath

from app.zones.pictures.paths import polygons_path
from engine.zones.grid.hex_shape import CORNERS, HALF_SIDE, ROW_PITCH
from engine.zones.grid.zone_ids import Indices

# In dots. Larger plots are few, and quicker to draw one by one.
_LARGEST_STAMPED_PLOT = 80
_HALVES_RIGHT, _HALF_SIDES_DOWN = np.array(CORNERS).T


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

"""Where hexes lie in a picture's dots.

Flat-topped hexes are pointy ones with x and y swapped, so all that paints them thinks of pointy ones: `along` runs
with a row, and `across` from one row to the next. Only paths and images are turned into the picture's x and y.
"""

from dataclasses import dataclass
from math import floor

import numpy as np
from PySide6.QtGui import QImage, QPainter, QPainterPath

from app.zones.pictures.paths import polygons_path
from app.zones.pictures.samples import Pixels
from engine.zones.grids import Block, Indices
from engine.zones.hex_shape import CORNERS, HALF_SIDE, ROW_PITCH

_HALVES_RIGHT, _HALF_SIDES_DOWN = np.array(CORNERS).T


@dataclass(frozen=True)
class HexLayout:
    cell: float
    is_flat: bool
    # Each row is moved by up to half a dot, so that all its lines meet the pixels alike and stay crisp.
    is_snapped: bool

    def pointy_block(self, block: Block) -> Block:
        return Block(block.top, block.left, block.bottom, block.right) if self.is_flat else block

    def pointy_grid(self, grid: np.ndarray) -> np.ndarray:
        return grid.T if self.is_flat else grid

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

    def path(self, along: np.ndarray, across: np.ndarray) -> QPainterPath:
        return polygons_path(across, along) if self.is_flat else polygons_path(along, across)

    @property
    def brick_height(self) -> int:
        """A brick is a plot's rectangle from one seam to the next. Those of some rows are one dot higher."""
        return floor(ROW_PITCH * self.cell)

    def lay_bricks(self, painter: QPainter, block: Block, bricks: Pixels, choices: Indices, spare_line: int) -> None:
        """Draw one of the premultiplied `bricks` for each plot. A higher row shows its `spare_line` twice."""
        higher = np.insert(bricks, spare_line, bricks[:, spare_line], axis=1)
        # Laid out so that taking a row's bricks gives the pixels of its image, with no further copy.
        axes = (0, 2, 1) if self.is_flat else (1, 0, 2)
        by_height = {each.shape[1]: np.ascontiguousarray(each.transpose(axes)) for each in (bricks, higher)}
        rows = np.arange(block.top, block.bottom + 1)
        starts = self.along(2 * block.left + rows % 2).astype(int).tolist()
        seams = self.seam_above(rows).astype(int).tolist()
        for row, start, top, bottom in zip(choices, starts, seams, seams[1:], strict=False):
            if self.is_flat:
                _draw(painter, top, start, by_height[bottom - top].take(row, axis=0).reshape(-1, bottom - top))
            else:
                _draw(painter, start, top, by_height[bottom - top].take(row, axis=1).reshape(bottom - top, -1))


def _draw(painter: QPainter, x: int, y: int, pixels: Pixels) -> None:
    height, width = pixels.shape
    painter.drawImage(x, y, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied))

"""Lays a few small pictures over thousands of hexes, a row at a time."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter

from app.zones.pictures.hex_layout import HexLayout
from app.zones.pictures.samples import Pixels
from engine.zones.grid.zone_ids import Indices, PlotBlock

PREMULTIPLIED = QImage.Format.Format_ARGB32_Premultiplied


class Bricks(NamedTuple):
    """Premultiplied pictures of a pointy plot, each `brick_height` high, and which of them each plot shows."""

    pictures: Pixels
    choices: Indices
    # The line that a higher row shows twice.
    spare_line: int


def lay_bricks(painter: QPainter, layout: HexLayout, block: PlotBlock, layers: Sequence[Bricks]) -> None:
    """Where layers overlap, the more opaque pixel shows."""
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

"""Finds the lines that pass close by many points. It is quicker than shapely, which makes an object of each."""

from math import ceil

import numpy as np
import shapely

from engine.zones.drawing.geometry import Numbers, Points, Shapes, lengths
from engine.zones.grid.zone_ids import Indices, Mask

# The lines are cut into pieces no longer than this, and those are sorted in rows of this height.
_PIECE = 0.8
# More than any map is wide, so that one number can stand for a row and a place in it.
_ROW_LENGTH = 2.0**14


class LineIndex:
    """With `widths`, the `lines` are the middle lines of things so wide."""

    def __init__(self, lines: Shapes, widths: Numbers | None = None) -> None:
        points, owners = shapely.get_coordinates(lines, return_index=True)
        is_side = owners[1:] == owners[:-1]
        starts, steps, owners = points[:-1][is_side], np.diff(points, axis=0)[is_side], owners[1:][is_side]
        counts = (lengths(steps) / _PIECE).astype(int) + 1
        sides, numbers = _numbered(counts)
        steps = (steps / counts[:, None])[sides]
        middles = starts[sides] + (numbers[:, None] + 0.5) * steps
        keys = np.floor(middles[:, 1] / _PIECE) * _ROW_LENGTH + middles[:, 0]
        order = np.argsort(keys)
        self._keys, self._owners = keys[order], owners[sides[order]]
        halves = np.zeros(len(order)) if widths is None else widths[self._owners] / 2
        # A column for each piece: its middle, its step from start to end, and half its width.
        self._pieces = np.vstack([middles[order].T, steps[order].T, halves])
        self._furthest = halves.max(initial=0) + _PIECE / 2

    def pairs(self, points: Points, reach: float) -> tuple[Indices, Indices]:
        """The indexes of points, and of lines whose edge is within `reach` of them. A pair may come several times."""
        (xs, ys), radius = points.T, reach + self._furthest
        rows = np.floor((ys - radius) / _PIECE) + np.arange(ceil(2 * radius / _PIECE) + 1)[:, None]
        firsts, ends = (self._keys.searchsorted((rows * _ROW_LENGTH + xs + way * radius).ravel()) for way in (-1, 1))
        runs, numbers = _numbered(ends - firsts)
        own, pieces = runs % max(1, len(points)), firsts[runs] + numbers
        middle_x, middle_y, dx, dy, halves = self._pieces.take(pieces, axis=1)
        x, y = xs[own] - middle_x, ys[own] - middle_y
        shares = ((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-12)).clip(-0.5, 0.5)
        is_close = (x - shares * dx) ** 2 + (y - shares * dy) ** 2 <= (reach + halves) ** 2
        return own[is_close], self._owners[pieces[is_close]]

    def is_near(self, points: Points, reach: float) -> Mask:
        found = np.zeros(len(points), bool)
        found[self.pairs(points, reach)[0]] = True
        return found


def _numbered(counts: Indices) -> tuple[Indices, Indices]:
    """For each member of groups of these sizes: the index of its group, and its number in it."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups]

"""The room that is left on a picture for its lettering."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, floor, inf, log2

import numpy as np

from engine.zones.drawing.geometry import Numbers, Points
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Indices, Mask

_CELLS_ACROSS = 240


def round_step(length: float) -> float:
    """The nearest power of 2, which stays the same when the picture grows a little."""
    return 2.0 ** round(log2(length))


class FreeSpace:
    """Boxes that are taken can never be covered. Points that are marked as busy only cost something to cover."""

    def __init__(self, frame: Rectangle) -> None:
        self.frame, self.boxes = frame, np.zeros((0, 4))
        self._margin = min(frame.width, frame.height) / 80
        self._cell = cell = round_step(max(frame.width, frame.height) / _CELLS_ACROSS)
        self._left, self._top = floor(frame.left / cell) * cell, floor(frame.top / cell) * cell
        # Each holds the cost of all the cells above it and to its left.
        self._sums = np.zeros((ceil(frame.height / cell) + 3, ceil(frame.width / cell) + 3))

    def take(self, boxes: Rectangle | Numbers) -> None:
        self.boxes = np.concatenate([self.boxes, np.asarray(boxes).reshape(-1, 4)])

    @contextmanager
    def freeing(self, box: Numbers) -> Iterator[None]:
        """A box that is taken may be covered meanwhile."""
        rows = np.flatnonzero((self.boxes == box).all(axis=1))
        self.boxes[rows] = inf
        yield
        self.boxes[rows] = box

    def mark_busy(self, points: Points, costs: Numbers) -> None:
        """These replace any that were marked before."""
        is_inside = ((points > self.frame[:2]) & (points < self.frame[2:])).all(axis=1)
        columns, rows = ((points[is_inside] - (self._left, self._top)) / self._cell).astype(int).T
        cells = np.zeros(self._sums.shape)
        np.add.at(cells, (rows + 1, columns + 1), costs[is_inside])
        self._sums = cells.cumsum(axis=0).cumsum(axis=1)

    def best(
        self, xs: Numbers, ys: Numbers, width: float, height: float, costs: Numbers | float = 0, gap: float = 0
    ) -> tuple[Rectangle | None, float]:
        """The cheapest free box around one of the middles, or the first of equals, and its cost.

        The middles are pairs of `xs` and `ys`, or a grid if `ys` is a column. A box is moved into the frame.
        """
        frame, across, down = self.frame, width / 2 + self._margin, height / 2 + self._margin
        if 2 * across > frame.width or 2 * down > frame.height:
            return None, inf
        lefts = np.minimum(np.maximum(xs, frame.left + across), frame.right - across) - width / 2
        tops = np.minimum(np.maximum(ys, frame.top + down), frame.bottom - down) - height / 2
        totals = (costs + self._busy(lefts, tops, width, height)).round(6)
        totals[overlapping(lefts - gap, tops - gap, width + 2 * gap, height + 2 * gap, self.boxes)] = inf
        best = int(totals.argmin())
        if (cost := totals.item(best)) == inf:
            return None, inf
        row, column = divmod(best, len(xs))
        left, top = lefts.item(column), tops.item(row if ys.ndim > 1 else column)
        return Rectangle(left, top, left + width, top + height), cost

    def _busy(self, lefts: Numbers, tops: Numbers, width: float, height: float) -> Numbers:
        left, right = self._nearest_lines(lefts, self._left), self._nearest_lines(lefts, self._left - width)
        top, bottom = self._nearest_lines(tops, self._top), self._nearest_lines(tops, self._top - height)
        sums = self._sums
        found: Numbers = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return found

    def _nearest_lines(self, values: Numbers, origin: float) -> Indices:
        return ((values - (origin - self._cell / 2)) / self._cell).astype(np.intp)


def overlapping(lefts: Numbers, tops: Numbers, width: float, height: float, boxes: Numbers) -> Mask:
    """Whether a box of this size, at each of these corners, overlaps any of `boxes`."""
    lefts, tops = lefts[..., None], tops[..., None]
    # A corner must stay out of each box, grown up and to the left. Most boxes are far from every corner.
    left, top, right, bottom = boxes[:, 0] - width, boxes[:, 1] - height, boxes[:, 2], boxes[:, 3]
    [near] = ((left < lefts.max()) & (right > lefts.min()) & (top < tops.max()) & (bottom > tops.min())).nonzero()
    across, down = (lefts > left[near]) & (lefts < right[near]), (tops > top[near]) & (tops < bottom[near])
    # For a grid, the product of the two is far quicker than all their combinations.
    found: Mask = down[:, 0] @ across.T if tops.ndim > lefts.ndim else (across & down).any(axis=-1)
    return found

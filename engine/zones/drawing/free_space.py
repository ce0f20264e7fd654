"""The room that is left on a picture for its lettering."""

from math import ceil

import numpy as np

from engine.zones.drawing.geometry import Numbers, Points
from engine.zones.grid.shape import Rectangle

_CELLS_ACROSS = 240


class FreeSpace:
    """Boxes that are taken can never be covered. Points that are marked as busy only cost something to cover."""

    def __init__(self, frame: Rectangle) -> None:
        self.frame, self.boxes = frame, np.zeros((0, 4))
        self._cell = max(frame.width, frame.height) / _CELLS_ACROSS
        self._margin = min(frame.width, frame.height) / 80
        # Each holds the cost of all the cells above it and to its left.
        self._sums = np.zeros((ceil(frame.height / self._cell) + 2, ceil(frame.width / self._cell) + 2))

    def take(self, boxes: Rectangle | Numbers) -> None:
        self.boxes = np.concatenate([self.boxes, np.reshape(boxes, (-1, 4))])

    def mark_busy(self, points: Points, costs: Numbers) -> None:
        is_inside = ((points > self.frame[:2]) & (points < self.frame[2:])).all(axis=1)
        columns, rows = ((points[is_inside] - self.frame[:2]) / self._cell).astype(int).T
        cells = np.zeros(self._sums.shape)
        np.add.at(cells, (rows + 1, columns + 1), costs[is_inside])
        self._sums += cells.cumsum(axis=0).cumsum(axis=1)

    def best(
        self, middles: Points, width: float, height: float, costs: Numbers | float = 0, gap: float = 0
    ) -> Rectangle | None:
        """The cheapest free box around one of the middles, or the first of equals. It is moved into the frame."""
        half = np.array([width, height]) / 2
        first, last = self.frame[:2] + half + self._margin, self.frame[2:] - half - self._margin
        if (first > last).any():
            return None
        middles = middles.clip(first, last)
        starts, ends, boxes = middles - half, middles + half, self.boxes + np.array([-gap, -gap, gap, gap])
        (left, top), (right, bottom) = starts.min(axis=0), ends.max(axis=0)
        near = boxes[(boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < bottom) & (boxes[:, 3] > top)]
        across = (starts[:, :1] < near[:, 2]) & (ends[:, :1] > near[:, 0])
        is_taken = (across & (starts[:, 1:] < near[:, 3]) & (ends[:, 1:] > near[:, 1])).any(axis=1)
        best = int(np.where(is_taken, np.inf, np.round(costs + self._busy(starts, ends), 6)).argmin())
        return None if is_taken[best] else Rectangle(*starts[best].tolist(), *ends[best].tolist())

    def cost_of(self, box: Rectangle) -> float:
        return self._busy(np.array([box[:2]]), np.array([box[2:]])).item()

    def _busy(self, starts: Points, ends: Points) -> Numbers:
        (left, top), (right, bottom) = (
            np.rint((corners - self.frame[:2]) / self._cell).astype(int).T for corners in (starts, ends)
        )
        sums = self._sums
        found: Numbers = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return found

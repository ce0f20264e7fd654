"""Finds free places for boxes in a frame."""

from collections.abc import Sequence

import numpy as np

from engine.zones.grid.shape import Rectangle
from engine.zones.town.geometry import Points


class Space:
    """The part of a frame that is still free."""

    def __init__(self, frame: Rectangle, taken: Sequence[Rectangle], room_for: int) -> None:
        self._frame, self._boxes, self._count = frame, np.zeros((len(taken) + room_for, 4)), 0
        for box in taken:
            self.take(box)

    def take(self, box: Rectangle) -> None:
        self._boxes[self._count] = box
        self._count += 1

    def first_free(self, middles: Points, width: float, height: float) -> Rectangle | None:
        if width > self._frame.width or height > self._frame.height:
            return None
        half = np.array([width, height]) / 2
        middles = middles.clip(self._frame[:2] + half, self._frame[2:] - half)
        starts, ends, boxes = middles - half, middles + half, self._boxes[: self._count]
        (left, top), (right, bottom) = starts.min(axis=0), ends.max(axis=0)
        near = boxes[(boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < bottom) & (boxes[:, 3] > top)]
        is_free = ~((starts[:, None] < near[:, 2:]) & (ends[:, None] > near[:, :2])).all(axis=2).any(axis=1)
        best = int(is_free.argmax())
        return Rectangle(*starts[best].tolist(), *ends[best].tolist()) if is_free[best] else None

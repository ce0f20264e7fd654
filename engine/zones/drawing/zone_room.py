"""Where a label of a given size lies most within its zone."""

from functools import lru_cache
from math import ceil, sqrt

import numpy as np

from engine.zones.grid.shape import Point
from engine.zones.town.geometry import Numbers
from engine.zones.zone_map import ZoneMap

_SAMPLES = 56  # a side
_REACH = 1.25  # around the hub, in sides of a square of the zone's area
# The share of a label that may lie outside, to save it from moving by that side.
_FOR_STAYING = 0.04


class ZoneRoom:
    def __init__(self, zone_map: ZoneMap, zone_id: int, plots: int, hub: Point) -> None:
        shape, across = zone_map.shape, sqrt(plots)
        self._hub, self._step = hub, 2 * _REACH * across / _SAMPLES
        offsets = (np.arange(_SAMPLES) - (_SAMPLES - 1) / 2) * self._step
        xs, ys = hub[0] + offsets, hub[1] + offsets
        is_own = (shape.sampled(zone_map.grid, xs, ys) == zone_id) & shape.covers(xs, ys)
        # Each holds the count of the zone's samples above it and to its left.
        self._sums = np.zeros((_SAMPLES + 1, _SAMPLES + 1))
        self._sums[1:, 1:] = is_own.cumsum(axis=0).cumsum(axis=1)

    def best_for(self, width: float, height: float) -> tuple[float, Point]:
        """The share of the box that lies in the zone, and the box's middle."""
        columns, rows = (min(ceil(side / self._step), _SAMPLES) for side in (width, height))
        bands = self._sums[rows:] - self._sums[:-rows]
        shares = (bands[:, columns:] - bands[:, :-columns]) / (columns * rows)
        row, column = divmod(int((shares - _cost_of_moving(*shares.shape)).argmax()), shares.shape[1])
        x, y = column - (shares.shape[1] - 1) / 2, row - (shares.shape[0] - 1) / 2
        return shares.item(row, column), (self._hub[0] + x * self._step, self._hub[1] + y * self._step)


@lru_cache(maxsize=512)
def _cost_of_moving(rows: int, columns: int) -> Numbers:
    ys, xs = (np.arange(count) - (count - 1) / 2 for count in (rows, columns))
    costs: Numbers = _FOR_STAYING * 2 * _REACH / _SAMPLES * np.hypot(xs, ys[:, None])
    return costs

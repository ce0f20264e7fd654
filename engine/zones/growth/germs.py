"""Where each zone starts. All of it is integer arithmetic, so that every machine agrees."""

from math import isqrt

import numpy as np

from engine.progress import Progress
from engine.seeds import Stream
from engine.zones.grids import Grid, Indices, Mask

# Germs start in a disc of 0.7 times the land's radius, which is this share of its area.
_GERM_AREA_PERCENT = 49
_CANDIDATES = 4


def scattered_germs(grid: Grid, count: int, stream: Stream) -> list[int]:
    """Distinct empty plots, uniform over the map, as row * size + column."""
    free = np.flatnonzero(grid == 0)
    return [_take(free, taken, taken + stream.below(len(free) - taken)) for taken in range(count)]


def focus_germs(grid: Grid, count: int, land_area: int, stream: Stream, progress: Progress) -> list[int]:
    """Germs spread around a random focus, or around the land that the grid already holds."""
    if not count:
        return []
    size = len(grid)
    wanted = max(count, land_area * _GERM_AREA_PERCENT // 100)
    free = np.flatnonzero(_shore(grid, wanted) if grid.any() else _disc(size, land_area, wanted, stream))
    rows, columns = np.zeros((2, count), np.int32)
    germs: list[int] = []
    for taken in range(count):
        if taken % 256 == 0:
            progress(taken / count)
        picks = [taken + stream.below(len(free) - taken) for _ in range(_CANDIDATES)]
        row, column = np.divmod(free[picks].astype(np.int32)[:, None], size)
        gaps = ((rows[:taken] - row) ** 2 + (columns[:taken] - column) ** 2).min(axis=1, initial=2 * size * size)
        germs.append(_take(free, taken, picks[int(gaps.argmax())]))
        rows[taken], columns[taken] = divmod(germs[-1], size)
    return germs


def _take(free: Indices, taken: int, pick: int) -> int:
    """One step of a shuffle: the plots from `taken + 1` on are those still free."""
    plot = int(free[pick])
    free[pick] = free[taken]
    return plot


def _disc(size: int, land_area: int, wanted: int, stream: Stream) -> Mask:
    """The `wanted` plots nearest to a focus that leaves the land room where it can."""
    margin = min(isqrt(land_area * 113 // 355), (size - 1) // 2)
    row, column = (stream.between(margin, size - 1 - margin) for _ in range(2))
    steps = np.arange(size, dtype=np.int32)
    distances = ((steps - row) ** 2)[:, None] + (steps - column) ** 2
    disc: Mask = distances <= np.partition(distances.ravel(), wanted - 1)[wanted - 1]
    return disc


def _shore(grid: Grid, wanted: int) -> Mask:
    """The narrowest band around the land that holds `wanted` empty plots."""
    size = len(grid)
    land_before = np.zeros((size + 1, size + 1), np.int32)
    land_before[1:, 1:] = (grid != 0).cumsum(axis=0, dtype=np.int32).cumsum(axis=1)
    steps = np.arange(size)

    def band(width: int) -> Mask:
        first, last = np.maximum(steps - width, 0), np.minimum(steps + width + 1, size)
        strips = land_before[last] - land_before[first]
        near: Mask = (strips[:, last] > strips[:, first]) & (grid == 0)
        return near

    narrow, wide = 1, size
    while narrow < wide:
        middle = (narrow + wide) // 2
        narrow, wide = (narrow, middle) if np.count_nonzero(band(middle)) >= wanted else (middle + 1, wide)
    return band(wide)

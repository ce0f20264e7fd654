"""Where each zone starts. All of it is integer arithmetic, so that every machine agrees."""

from collections.abc import Sequence

import numpy as np

from engine.progress import Progress
from engine.seeds import Stream
from engine.zones.grids import Grid, Indices, Mask
from engine.zones.shape import Shape, Steps

# Germs start in a disc of 0.7 times the land's radius, which is this share of its area.
_GERM_AREA_PERCENT = 49
_CANDIDATES = 4
_NO_GERM_YET = np.iinfo(np.int32).max


def scattered_germs(grid: Grid, count: int, stream: Stream) -> list[int]:
    """Distinct empty plots, uniform over the map, by their numbers."""
    free = np.flatnonzero(grid == 0)
    return [_take(free, taken, taken + stream.below(len(free) - taken)) for taken in range(count)]


def focus_germs(shape: Shape, grid: Grid, count: int, land_area: int, stream: Stream, progress: Progress) -> list[int]:
    """Germs spread around a random focus, or around the land that the grid already holds."""
    if not count:
        return []
    wanted = max(count, land_area * _GERM_AREA_PERCENT // 100)
    free = np.flatnonzero(_shore(shape, grid, wanted) if grid.any() else _disc(shape, land_area, wanted, stream))
    return spread_germs(shape, free, count, stream, progress)


def spread_germs(
    shape: Shape, free: Indices, count: int, stream: Stream, progress: Progress, earlier: Sequence[int] = ()
) -> list[int]:
    """Distinct plots out of `free`, which it reorders. Each is the farthest of a few from all germs before it."""
    rows, columns = np.zeros((2, len(earlier) + count), np.int32)
    columns[: len(earlier)], rows[: len(earlier)] = shape.column_and_row(np.array(earlier, np.int32))
    germs: list[int] = []
    for taken in range(count):
        if taken % 256 == 0:
            progress(taken / count)
        picks = [taken + stream.below(len(free) - taken) for _ in range(_CANDIDATES)]
        column, row = shape.column_and_row(free[picks].astype(np.int32))
        placed = len(earlier) + taken
        distances = shape.squared_distances(columns[:placed], rows[:placed], column[:, None], row[:, None])
        farthest = int(distances.min(axis=1, initial=_NO_GERM_YET).argmax())
        germs.append(_take(free, taken, picks[farthest]))
        columns[placed], rows[placed] = column[farthest], row[farthest]
    return germs


def _take(free: Indices, taken: int, pick: int) -> int:
    """One step of a shuffle: the plots from `taken + 1` on are those still free."""
    plot = int(free[pick])
    free[pick] = free[taken]
    return plot


def _disc(shape: Shape, land_area: int, wanted: int, stream: Stream) -> Mask:
    """The `wanted` plots nearest to a focus that leaves the land room where it can."""

    def away_from_the_ends(length: int, radius: int) -> Steps:
        margin = min(radius, (length - 1) // 2)
        return np.array(stream.between(margin, length - 1 - margin), np.int32)

    across, down = shape.disc_radius(land_area)
    row = away_from_the_ends(shape.height, down)
    column = away_from_the_ends(shape.width, across)
    columns, rows = np.arange(shape.width, dtype=np.int32), np.arange(shape.height, dtype=np.int32)
    distances = shape.squared_distances(columns, rows[:, None], column, row)
    disc: Mask = distances <= np.partition(distances.ravel(), wanted - 1)[wanted - 1]
    return disc


def _shore(shape: Shape, grid: Grid, wanted: int) -> Mask:
    """The narrowest band around the land that holds `wanted` empty plots."""
    within, empty = shape.surroundings(grid != 0), grid == 0

    def band(width: int) -> Mask:
        near: Mask = within(width) & empty
        return near

    # No two plots are more steps apart than this.
    narrow, wide = 1, shape.width + shape.height
    while narrow < wide:
        middle = (narrow + wide) // 2
        narrow, wide = (narrow, middle) if np.count_nonzero(band(middle)) >= wanted else (middle + 1, wide)
    return band(wide)

"""Questions about a grid of zone IDs, answered for all plots at once. None depends on the plots' shape."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

ID_RANGE = 2**16
# What the cells around a map hold. No zone has this ID.
WALL = ID_RANGE - 1


class PlotBlock(NamedTuple):
    """Whole columns and rows of plots. It ends before `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    def contains(self, column: int, row: int) -> bool:
        return self.left <= column < self.right and self.top <= row < self.bottom

    def cut_from(self, grid: Grid) -> Grid:
        return grid[self.top : self.bottom, self.left : self.right]


class Runs(NamedTuple):
    """Stretches of one non-zero value along rows. Each ends before its `end`."""

    row: Indices
    start: Indices
    end: Indices
    value: Indices


def find_runs(values: NDArray[np.generic]) -> Runs:
    height, width = values.shape
    begins = np.ones((height, width), bool)
    begins[:, 1:] = values[:, 1:] != values[:, :-1]
    first = np.flatnonzero(begins)
    length = np.diff(first, append=height * width)
    row, start = np.divmod(first, max(width, 1))
    value = values[row, start].astype(np.intp)
    used = value != 0
    return Runs(row[used], start[used], (start + length)[used], value[used])


def plot_counts(grid: Grid) -> Indices:
    """The number of plots of each ID. The entry for 0 stays 0."""
    runs = find_runs(grid)
    found, counts = np.bincount(runs.value, runs.end - runs.start), np.zeros(ID_RANGE, np.intp)
    counts[: len(found)] = found
    return counts


def only_these(zone_ids: frozenset[int]) -> Grid:
    """A table to index with a grid: it keeps these IDs, and turns every other into 0."""
    table = np.zeros(ID_RANGE, np.uint16)
    table[list(zone_ids)] = list(zone_ids)
    return table


def plots_of(grid: Grid, zone_ids: Iterable[int]) -> Mask:
    plots: Mask = only_these(frozenset(zone_ids))[grid] != 0
    return plots


def land_bounds(grid: Grid) -> PlotBlock:
    """The smallest block that holds the used plots. The whole map if it is empty."""
    rows, columns = np.flatnonzero(grid.any(axis=1)), np.flatnonzero(grid.any(axis=0))
    if not len(rows):
        return PlotBlock(0, 0, grid.shape[1], grid.shape[0])
    return PlotBlock(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


def central_plots(grid: Grid) -> dict[int, tuple[int, int]]:
    """For each zone, the column and row of a plot well inside it: where its label belongs."""
    runs = find_runs(grid)
    if not len(runs.row):
        return {}
    length = runs.end - runs.start
    middle = (runs.start + runs.end - 1) // 2
    plots = np.maximum(np.bincount(runs.value, length), 1)
    centre_x = np.bincount(runs.value, length * middle) / plots
    centre_y = np.bincount(runs.value, length * runs.row) / plots
    score = length / 2 - np.abs(middle - centre_x[runs.value]) - np.abs(runs.row - centre_y[runs.value])
    best = np.full(len(plots), -np.inf)
    np.maximum.at(best, runs.value, score)
    chosen = score == best[runs.value]
    places = zip(middle[chosen].tolist(), runs.row[chosen].tolist(), strict=True)
    return dict(zip(runs.value[chosen].tolist(), places, strict=True))

"""Each zone's edge as closed rings of corners."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.progress import Progress, no_progress
from engine.zones.grids import Grid, find_runs

Corner = tuple[int, int]
Ring = list[Corner]


def zone_outlines(grid: Grid, progress: Progress = no_progress) -> Iterator[tuple[int, list[Ring]]]:
    """By zone ID. Outer rings run clockwise and holes the other way, so either fill rule gives the zone's plots."""
    edges = _edges(grid, progress)
    order = np.argsort(edges[:, 0].astype(np.uint16), kind="stable")
    progress(0)
    ends = np.cumsum(np.bincount(edges[:, 0], minlength=1)).tolist()
    for zone, (first, last) in enumerate(pairwise(ends), 1):
        progress(first / len(edges))
        if first < last:
            yield zone, _chain(edges[order[first:last], 1:].tolist())


def _edges(grid: Grid, progress: Progress) -> np.ndarray:
    """Rows of zone, x, y, next x, next y: straight stretches of border with the zone on their right."""
    around = np.pad(grid, 1)

    def facing(neighbours: Grid) -> Grid:
        progress(0)
        return np.where(grid != neighbours, grid, 0)

    top, bottom = find_runs(facing(around[:-2, 1:-1])), find_runs(facing(around[2:, 1:-1]))
    left, right = find_runs(facing(around[1:-1, :-2]).T), find_runs(facing(around[1:-1, 2:]).T)
    sides = (
        (top.value, top.start, top.row, top.end, top.row),
        (right.value, right.row + 1, right.start, right.row + 1, right.end),
        (bottom.value, bottom.end, bottom.row + 1, bottom.start, bottom.row + 1),
        (left.value, left.row, left.end, left.row, left.start),
    )
    return np.concatenate([np.stack(side, axis=1) for side in sides])


def _chain(edges: list[list[int]]) -> list[Ring]:
    # Two edges leave a corner where plots touch diagonally. Either choice closes the rings.
    leaving: dict[Corner, list[Corner]] = defaultdict(list)
    for x, y, next_x, next_y in edges:
        leaving[x, y].append((next_x, next_y))
    rings = []
    for start, exits in leaving.items():
        while exits:
            ring, corner = [start], exits.pop()
            while corner != start:
                ring.append(corner)
                corner = leaving[corner].pop()
            rings.append(ring)
    return rings

"""Each zone's edge as closed rings of corners, in map coordinates."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.progress import Progress, no_progress
from engine.zones.grid.shape import Point, Shape
from engine.zones.grid.zone_ids import Grid

Ring = list[Point]


def zone_outlines(shape: Shape, grid: Grid, progress: Progress = no_progress) -> Iterator[tuple[int, list[Ring]]]:
    """By zone ID. Outer rings run clockwise and holes the other way, so either fill rule gives the zone's plots."""
    edges = shape.borders(grid, progress)
    zones = edges[:, 0].astype(np.uint16)
    order = np.argsort(zones, kind="stable")
    progress(0)
    ends = np.cumsum(np.bincount(zones, minlength=1)).tolist()
    for zone, (first, last) in enumerate(pairwise(ends), 1):
        progress(first / len(edges))
        if first < last:
            yield zone, _chain(edges[order[first:last], 1:].tolist())


def _chain(edges: list[list[float]]) -> list[Ring]:
    # Two edges leave a corner where plots touch diagonally. Either choice closes the rings.
    leaving: dict[Point, list[Point]] = defaultdict(list)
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

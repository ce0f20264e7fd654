"""The joined pieces of a grid, found for all plots at once."""

import numpy as np
from numpy.typing import NDArray

from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import Grid

Labels = NDArray[np.int32]


def find_pieces(shape: Shape, grid: Grid, *, by_edges: bool = True) -> Labels:
    """A number from 1 for each plot, shared by plots of one zone that are joined. Empty plots form pieces too."""
    starts_a_run = np.ones(grid.shape, bool)
    starts_a_run[:, 1:] = grid[:, 1:] != grid[:, :-1]
    runs = starts_a_run.cumsum(dtype=np.int32).reshape(grid.shape)
    # On every grid, a plot shares an edge with the next in its row. What is left is to join runs across rows.
    around = shape.edge_neighbours if by_edges else shape.neighbours
    own, others = [], []
    # Directions come in opposite pairs, and one of each finds every link.
    for zones, beyond in zip(around(grid)[::2], around(runs)[::2], strict=True):
        is_link = (zones == grid) & (beyond != 0) & (beyond != runs)
        is_link[:, 1:] &= starts_a_run[:, 1:] | (beyond[:, 1:] != beyond[:, :-1])  # once for each pair of runs
        own.append(runs[is_link])
        others.append(beyond[is_link].astype(np.int32))
    pieces: Labels = _roots(int(runs[-1, -1]) + 1, np.concatenate(own), np.concatenate(others))[runs]
    return pieces


def _roots(count: int, own: Labels, others: Labels) -> Labels:
    """For each number below `count`, the lowest that it is linked to."""
    roots = np.arange(count, dtype=np.int32)
    while (is_apart := roots[own] != roots[others]).any():
        own, others = roots[own[is_apart]], roots[others[is_apart]]
        np.minimum.at(roots, np.maximum(own, others), np.minimum(own, others))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots

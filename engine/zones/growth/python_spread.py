"""Chooses among the candidates for germs in plain Python, for when the compiled form is missing."""

import numpy as np

from engine.progress import Progress
from engine.zones.grid.shape import Steps

_NO_GERM_YET = np.iinfo(np.int32).max


def choose_farthest(
    free: Steps, picks: Steps, earlier: Steps, weights: tuple[int, int], progress: Progress
) -> list[int]:
    """For each row of picks, which of them lies farthest from all germs before it. The first wins a tie.

    `free` and `earlier` have a row of x and y for each plot, on the shape's lattice. Picks are places in `free`, where
    the gap that the n-th germ leaves is filled from place n.
    """
    across, down = weights
    xs, ys = np.concatenate([earlier, np.zeros((len(picks), 2), np.int32)]).T.copy()
    choices = []
    for taken, candidates in enumerate(picks):
        if taken % 256 == 0:
            progress(taken / len(picks))
        points, placed = free[candidates], len(earlier) + taken
        distances = across * (xs[:placed] - points[:, :1]) ** 2 + down * (ys[:placed] - points[:, 1:]) ** 2
        farthest = int(distances.min(axis=1, initial=_NO_GERM_YET).argmax())
        choices.append(farthest)
        xs[placed], ys[placed] = points[farthest]
        free[candidates[farthest]] = free[taken]
    return choices

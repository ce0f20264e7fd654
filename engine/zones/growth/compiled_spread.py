# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: auto_pickle=False
# Cython's own hints give `exceptval` no type, and take `void` for a value.
# mypy: disable-error-code="no-untyped-call, return"
"""python_spread.py for Cython. It keeps the germs sorted by y, and looks only at those in nearby rows."""

import cython
import numpy as np

from engine.progress import Progress
from engine.zones.grid.shape import Steps

# Views of arrays. Cython's spelling of them is no type to mypy.
Ints = cython.typedef(cython.int[::1])  # type: ignore[misc]
Rows = cython.typedef(cython.int[:, ::1])  # type: ignore[misc]

_GERMS_A_STEP = 1024
_NO_GERM_YET = cython.declare(cython.int, 0x7FFFFFFF)


def choose_farthest(
    free: Steps, picks: Steps, earlier: Steps, weights: tuple[int, int], progress: Progress
) -> list[int]:
    spread: _Spread = _Spread(free, picks, earlier, weights)
    for taken in range(0, len(picks), _GERMS_A_STEP):
        progress(taken / len(picks))
        spread.choose(taken, min(taken + _GERMS_A_STEP, len(picks)))
    return list(spread.choices)


@cython.final
@cython.cclass
class _Spread:
    free = cython.declare(Rows)
    picks = cython.declare(Rows)
    choices = cython.declare(Ints)
    across: cython.int
    down: cython.int
    # The germs so far, sorted by y.
    xs = cython.declare(Ints)
    ys = cython.declare(Ints)
    placed: cython.int

    def __init__(self, free: Steps, picks: Steps, earlier: Steps, weights: tuple[int, int]) -> None:
        self.free, self.picks, self.choices = free, picks, np.empty(len(picks), np.intc)
        self.across, self.down = weights
        germs = np.empty((2, len(earlier) + len(picks)), np.intc)
        germs[:, : len(earlier)] = earlier[earlier[:, 1].argsort()].T
        self.xs, self.ys = germs
        self.placed = len(earlier)

    def choose(self, first: cython.int, end: cython.int) -> None:
        taken: cython.int
        candidate: cython.int
        pick: cython.int
        distance: cython.int
        farthest: cython.int
        with cython.nogil:
            for taken in range(first, end):
                farthest = -1
                for candidate in range(cython.cast(cython.int, self.picks.shape[1])):
                    pick = self.picks[taken, candidate]
                    distance = self._squared_distance(self.free[pick, 0], self.free[pick, 1])
                    if distance > farthest:
                        farthest, self.choices[taken] = distance, candidate
                pick = self.picks[taken, self.choices[taken]]
                self._add(self.free[pick, 0], self.free[pick, 1])
                self.free[pick, 0], self.free[pick, 1] = self.free[taken, 0], self.free[taken, 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _germs_above(self, y: cython.int) -> cython.int:
        low: cython.int = 0
        high: cython.int = self.placed
        while low < high:
            if self.ys[(low + high) // 2] < y:
                low = (low + high) // 2 + 1
            else:
                high = (low + high) // 2
        return low

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _squared_distance(self, x: cython.int, y: cython.int) -> cython.int:
        """To the nearest germ. It searches down and then up, until the rows alone are farther."""
        middle: cython.int = self._germs_above(y)
        least: cython.int = _NO_GERM_YET
        upwards: cython.int
        index: cython.int
        rows: cython.int
        for upwards in range(2):
            index = middle - upwards
            while 0 <= index < self.placed:
                rows = self.down * (self.ys[index] - y) * (self.ys[index] - y)
                if rows >= least:
                    break
                least = min(least, rows + self.across * (self.xs[index] - x) * (self.xs[index] - x))
                index += 1 - 2 * upwards
        return least

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _add(self, x: cython.int, y: cython.int) -> cython.void:
        place: cython.int = self._germs_above(y)
        index: cython.int
        for index in range(self.placed, place, -1):
            self.xs[index], self.ys[index] = self.xs[index - 1], self.ys[index - 1]
        self.xs[place], self.ys[place] = x, y
        self.placed += 1

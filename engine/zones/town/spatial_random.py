"""Randomness that depends only on the seed and a place, so that an edit changes only its surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor
from random import Random
from typing import TypeVar

import numpy as np

from engine.seeds import stream_key, stream_words
from engine.zones.drawing.geometry import Numbers, Points
from engine.zones.grid.shape import Rectangle

T = TypeVar("T")

# Large odd numbers that fold x and y into one key.
_FOLD = np.array([0xD6E8FEB86659FD93, 0xCA5A826395121157], np.uint64)
_STEPS_A_UNIT = 64
_CORNERS = np.array([(0.0, 0), (1, 0), (0, 1), (1, 1)])[:, None]


@lru_cache(maxsize=256)
def _key(seed: str, purpose: str) -> int:
    return stream_key(seed, f"town {purpose}")


@dataclass(frozen=True)
class SpatialRandom:
    seed: str

    def rolls(self, points: Points, purpose: str, count: int) -> Numbers:
        """`count` rows of numbers from 0 to 1, with a column for each point."""
        steps = np.rint(points * _STEPS_A_UNIT).astype(np.int64).view(np.uint64)
        keys = steps[:, 0] * _FOLD[0] + steps[:, 1] * _FOLD[1] + np.uint64(_key(self.seed, purpose))
        return (stream_words(keys, 0, count) >> np.uint64(11)).view(np.int64) / 2.0**53

    def roll(self, points: Points, purpose: str) -> Numbers:
        found: Numbers = self.rolls(points, purpose, 1)[0]
        return found

    def noise(self, points: Points, purpose: str, wavelength: float) -> Numbers:
        """From 0 to 1, and smooth from one place to the next."""
        corner = np.floor(points / wavelength)
        share = points / wavelength - corner
        x, y = (share * share * (3 - 2 * share)).T
        a, b, c, d = self.roll((corner + _CORNERS).reshape(-1, 2), purpose).reshape(4, -1)
        found: Numbers = (a * (1 - x) + b * x) * (1 - y) + (c * (1 - x) + d * x) * y
        return found

    def scatter(self, frame: Rectangle, purpose: str, spacing: float, jitter: float = 0.35) -> Points:
        """About evenly, on a shaken lattice."""
        xs = np.arange(floor(frame.left / spacing), ceil(frame.right / spacing) + 1)
        ys = np.arange(floor(frame.top / spacing), ceil(frame.bottom / spacing) + 1)
        return self._shaken(
            np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2).astype(float), purpose, spacing, jitter
        )

    def scatter_over(self, bounds: Numbers, purpose: str, spacing: float, jitter: float) -> Points:
        """Those points of `scatter` that may lie in some small boxes: rows of left, top, right and bottom."""
        firsts = np.ceil(bounds[:, :2] / spacing - jitter)
        columns, rows = (np.floor(bounds[:, 2:] / spacing + jitter) - firsts + 1).astype(int).T
        owners = np.repeat(np.arange(len(bounds)), columns * rows)
        row, column = np.divmod(np.arange(len(owners)) - np.searchsorted(owners, owners), columns[owners])
        # As complex numbers, the points that boxes share are quick to find.
        lattice = np.unique(firsts[owners, 0] + column + 1j * (firsts[owners, 1] + row))
        return self._shaken(np.column_stack([lattice.real, lattice.imag]), purpose, spacing, jitter)

    def _shaken(self, lattice: Points, purpose: str, spacing: float, jitter: float) -> Points:
        found: Points = (lattice + (2 * self.rolls(lattice, purpose, 2).T - 1) * jitter) * spacing
        return found

    def dice(self, purpose: str, point: Points | tuple[float, float] = (0, 0)) -> "Dice":
        return Dice(_key(self.seed, purpose) ^ round(point[0] * 16) % 2**32 << 32 ^ round(point[1] * 16) % 2**32)


class Dice:
    """A run of numbers for one thing at one place. It rests on `random()`, the one draw that Python never changes."""

    def __init__(self, key: int) -> None:
        self.roll = Random(key).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.roll()

    def chance(self, share: float) -> bool:
        return self.roll() < share

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.roll() * len(choices))]

"""The chance of each number of tokens in each region and group, whether it was counted or sampled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.tokens.settings import DealSettings

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_Z = 1.959964  # 95% of a normal distribution lies within so many deviations.


def margin_of(share: float, deals: int) -> float:
    """How far from a sampled share its 95% Wilson interval reaches. Unlike the usual formula, it is never 0."""
    pull = _Z * _Z / deals
    return (_Z * sqrt(share * (1 - share) / deals + pull / (4 * deals)) + pull * abs(share - 0.5)) / (1 + pull)


class Place(NamedTuple):
    """A region by its code, or a group by its name."""

    key: str
    is_group: bool = False


class Histogram(NamedTuple):
    # Of 0 tokens, of 1, and so on, up to the most that could fit.
    chances: tuple[float, ...]
    # How many deals were sampled. 0 if it is exact.
    deals: int = 0

    def between(self, least: int, most: int | None = None) -> float:
        return min(1.0, sum(self.chances[least : None if most is None else most + 1]))

    def margin(self, chance: float) -> float:
        return margin_of(chance, self.deals) if self.deals else 0.0


class Bins:
    """Lays all of a request's histograms end to end, so that one array holds them however unequal they are.

    `starts` has a row for each region and then each group. It has a column for each type, and a last one for all
    types together. As in a range, that leaves out a second layer.
    """

    def __init__(self, settings: DealSettings) -> None:
        game, self._together = settings.game, list(settings.layers[0])
        places = [*map(Place, game.by_code), *(Place(group, is_group=True) for group in game.groups)]
        self.rows = {place: row for row, place in enumerate(places)}
        self._region_rows = game.places
        members = [[group in region.groups for region in game.regions] for group in game.groups]
        self._members = np.array(members, np.int64).reshape(len(game.groups), len(game.regions))
        spaces = np.array([region.spaces for region in game.regions])
        most = self.with_total(np.array([settings.counts]) + bool(settings.spare_spaces))[0]
        self._widths = np.minimum.outer(np.append(spaces, self._members @ spaces), most) + 1
        self.size = int(self._widths.sum())
        self.starts = self._widths.cumsum().reshape(self._widths.shape) - self._widths

    def with_total(self, counts: Integers) -> Integers:
        """Takes a column for each type, and adds the one for all together."""
        return np.column_stack([counts, counts[:, self._together].sum(axis=1)])

    def of_deal(self, tokens: Mapping[str, Sequence[int]]) -> Integers:
        """The bin that a deal falls into in each histogram. It takes each type's count by region code."""
        counts = np.zeros((len(self._region_rows), self.starts.shape[1] - 1), np.int64)
        if tokens:
            counts[[self._region_rows[code] for code in tokens]] = list(tokens.values())
        found: Integers = self.starts + self.with_total(np.vstack([counts, self._members @ counts]))
        return found

    def part(self, values: Floats, place: Place, type_index: int | None) -> Floats:
        cell = self.rows[place], -1 if type_index is None else type_index
        return values[self.starts[cell] : self.starts[cell] + self._widths[cell]]

    def counts(self) -> Integers:
        """The number of tokens that each bin stands for."""
        counts: Integers = np.arange(self.size) - self.starts.repeat(self._widths.ravel())
        return counts

    def sums(self, values: Floats) -> Floats:
        """Of each histogram's values, in the shape of `starts`."""
        return np.add.reduceat(values, self.starts.ravel()).reshape(self.starts.shape)


@dataclass(frozen=True, eq=False)
class Histograms:
    """Each place has the exact chances if the count gave them, or else the shares of the deals sampled so far."""

    bins: Bins
    exact: Floats
    exact_places: frozenset[Place]
    sampled: Floats
    deals: int = 0

    def of(self, place: Place, type_index: int | None) -> Histogram | None:
        """For one type, or for all together. None if it waits for a sample."""
        if place in self.exact_places:
            return Histogram(tuple(self.bins.part(self.exact, place, type_index).tolist()))
        if not self.deals:
            return None
        return Histogram(tuple(self.bins.part(self.sampled, place, type_index).tolist()), self.deals)

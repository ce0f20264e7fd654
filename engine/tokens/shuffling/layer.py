"""One layer of tokens as the shuffle's loop needs it, and an arrangement of them that is being shuffled."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.progress import Progress
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.constraints import Case, Numbers, Sums
from engine.tokens.shuffling.swaps import Limits, Swapper

_POWERS = 256
# Without the compiler, so many take a fifth of a second, and the work can be cancelled between them.
_STEPS_A_REPORT = 20_000
# In nanoseconds, as measured: a swap, each sum that one of its cells adds to, and each sum that this is compared with.
# They decide how many deals the odds sample, and never a deal or its method.
_COST_A_SWAP, _COST_A_SUM, _COST_A_COMPARISON = 15, 35, 6


class Layer:
    """The loop counts empty spaces as one more type, so each region has one cell more here than in `Sums`."""

    def __init__(self, settings: DealSettings, case: Case, types: Sequence[int], constraints: Sequence[Sums]) -> None:
        self._types, self._cells_a_region = np.array(types, np.int64), len(settings.types) + 1
        self._is_on_top = types != settings.layers[0]
        self._takes_one = np.array([not (each.is_bare or each.is_on_top) for each in settings.types])
        self._spaces = np.array([region.spaces for region in settings.game.regions])
        # The rarest first, so that they get their pick of the spaces that weigh most.
        order = sorted(types, key=case.counts.__getitem__)
        self.tokens = np.repeat(np.array(order, np.int64), [case.counts[index] for index in order])

        weights = np.ones((len(self._spaces), self._cells_a_region))
        for index in types:
            own = np.array([settings.weights[index][code] for code in settings.game.by_code])
            # A weight of 0 is a rule, and a token may pass through there.
            weights[:, index] = np.where(own > 0, own, own[own > 0].min() if own.any() else 1)
        self.weight_ratio = float((weights.max(axis=0) / weights.min(axis=0)).max())
        self._set_limits(weights.ravel(), constraints)

    def _set_limits(self, weights: np.ndarray, constraints: Sequence[Sums]) -> None:
        none = np.zeros(0, np.int64)
        firsts = np.cumsum([0, *(len(each.least) for each in constraints)])
        self._sums = np.concatenate(
            [none, *(each.sums + first for each, first in zip(constraints, firsts[:-1], strict=True))]
        )
        self._cells, self._factors, least, most = (
            np.concatenate([none, *(getattr(each, name) for each in constraints)])
            for name in ("cells", "factors", "least", "most")
        )
        families = [
            (0, 0, 0, 1) if each.difference is None else (first, end, each.difference, _unit(each))
            for each, first, end in zip(constraints, firsts[:-1], firsts[1:], strict=True)
        ]
        by_sum = np.array(families, np.int64).reshape(-1, 4).repeat(np.diff(firsts), axis=0).T
        cost = int((_COST_A_SUM + _COST_A_COMPARISON * (by_sum[1] - by_sum[0]))[self._sums].sum())
        self._cost_a_swap = _COST_A_SWAP + cost // (len(self._spaces) * max(1, len(self._types)))
        cells = self._cells + self._cells // (self._cells_a_region - 1)
        order = np.argsort(cells, kind="stable")
        starts = np.searchsorted(cells[order], np.arange(len(weights) + 1))
        arrays = starts, self._sums[order], self._factors[order], least, most, *by_sum
        self._limits = Limits(weights.data, *(np.ascontiguousarray(each, np.int64).data for each in arrays))

    def arrangement(self, dealt: Numbers, key: int, *, keeps_places: bool = False) -> "Arrangement":
        """`dealt` has counts by region and type. The layer's own are scattered anew, unless it `keeps_places`."""
        below = dealt.copy()
        below[:, self._types] = 0
        spaces = below @ self._takes_one if self._is_on_top else self._spaces
        first_cells = np.arange(len(spaces)) * self._cells_a_region
        if keeps_places:
            own = [dealt[:, index] for index in dict.fromkeys(self.tokens.tolist())]
            places = np.concatenate([first_cells.repeat(counts) for counts in (*own, spaces - sum(own))])
        else:
            places = first_cells.repeat(spaces)
        types = np.append(self.tokens, np.full(len(places) - len(self.tokens), self._cells_a_region - 1))
        totals = np.zeros(len(self._limits.least), np.int64)
        if self._is_on_top:
            np.add.at(totals, self._sums, below.ravel()[self._cells] * self._factors)
        swapper = Swapper(self._limits, totals.data, types.data, places.data, len(self.tokens), key)
        if not keeps_places:
            swapper.scatter(self.weight_ratio > 1)
        swapper.count()
        return Arrangement(swapper, types, places, below, self._cost_a_swap)


def _unit(sums: Sums) -> int:
    """Values count in steps of a quarter of the largest, so that their scale makes no difference."""
    return max(1, int(sums.factors.max(initial=1)) // 4)


class Arrangement:
    """Where the tokens of one layer lie, and what the swaps so far have cost."""

    def __init__(self, swapper: Swapper, types: Numbers, places: Numbers, below: Numbers, cost_a_swap: int) -> None:
        self._swapper, self._types, self._places, self._below = swapper, types, places, below
        self.spaces = len(places)
        self.cost, self._cost_a_swap = 0, cost_a_swap

    @property
    def is_legal(self) -> bool:
        return not self._swapper.broken

    def run(self, steps: int, leniency: float, progress: Progress) -> float:
        """The share of the steps after which the deal was legal. With a `leniency` of 0, no swap breaks a rule."""
        legal = 0
        self.cost += steps * self._cost_a_swap
        for done in range(0, steps, _STEPS_A_REPORT):
            progress(0)
            legal += self._swapper.run(min(_STEPS_A_REPORT, steps - done), _powers(leniency))
        return legal / steps

    def repair(self, most_steps: int, progress: Progress) -> None:
        """Works towards a legal deal, by swaps that break the rules no further."""
        while most_steps > 0 and not self.is_legal:
            progress(0)
            most_steps -= max(self.spaces, self._swapper.repair(_powers(0)))

    def dealt(self) -> Numbers:
        """Counts by region and type, with those of the layer below."""
        regions, types = self._below.shape
        counts = np.bincount(self._places + self._types, minlength=regions * (types + 1))
        return self._below + counts.reshape(regions, -1)[:, :types]


@lru_cache(maxsize=256)
def _powers(leniency: float) -> memoryview:
    """By multiplying, which every machine does alike."""
    return np.cumprod(np.append(1.0, np.full(_POWERS - 1, leniency))).data

# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: auto_pickle=False
# Cython's own hints give `exceptval` no type, and take `void` for a value.
# mypy: disable-error-code="no-untyped-call, return"
"""The shuffle's inner loop. Compiled, it works without the GIL. It runs as it is too, and gives the same deals.

Arrays come as memoryviews, since their items are then plain numbers in Python as well.
"""

from typing import NamedTuple

import cython

# Cython's spelling of a view is no type to mypy.
Numbers = cython.typedef(cython.longlong[::1])  # type: ignore[misc]
Floats = cython.typedef(cython.double[::1])  # type: ignore[misc]

# SplitMix64, as in seeds.py.
_MASK = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_STEP = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_FIRST_MIX = cython.declare(cython.ulonglong, 0xBF58476D1CE4E5B9)
_SECOND_MIX = cython.declare(cython.ulonglong, 0x94D049BB133111EB)
_LOW_HALF = cython.declare(cython.ulonglong, 0xFFFFFFFF)

# What one token past a limit costs. One past a difference costs 1 for each sum that it is too far from.
_TOKEN_COST = cython.declare(cython.longlong, 4)
_TRIES_A_REPAIR = cython.declare(cython.longlong, 30)


class Limits(NamedTuple):
    """A cell is a region's first cell plus a type index. Each adds to some sums, which have limits."""

    # By cell. Its entries run from its start to the next cell's.
    weights: memoryview
    starts: memoryview
    # By entry.
    sums: memoryview
    factors: memoryview
    # By sum. Besides its own limits, it may differ by at most `differences` from the sums numbered from `firsts` up
    # to `ends`. Each `units` beyond that, or part of them, breaks the rule by 1.
    least: memoryview
    most: memoryview
    firsts: memoryview
    ends: memoryview
    differences: memoryview
    units: memoryview


@cython.final
@cython.cclass
class Swapper:
    """Moves tokens about. `types` has each token's type index, and then a type of its own for each empty space.

    It changes `places`, which has the first cell of the region where each of those lies, and `totals`, which has the
    value of each sum. The totals must start without these tokens.
    """

    weights = cython.declare(Floats)
    powers = cython.declare(Floats)
    starts = cython.declare(Numbers)
    sums = cython.declare(Numbers)
    factors = cython.declare(Numbers)
    least = cython.declare(Numbers)
    most = cython.declare(Numbers)
    firsts = cython.declare(Numbers)
    ends = cython.declare(Numbers)
    differences = cython.declare(Numbers)
    units = cython.declare(Numbers)
    totals = cython.declare(Numbers)
    types = cython.declare(Numbers)
    places = cython.declare(Numbers)
    tokens: cython.longlong
    spaces: cython.longlong
    state: cython.ulonglong
    # How badly the rules are broken. At 0 the deal is legal.
    broken = cython.declare(cython.longlong, visibility="readonly")

    def __init__(
        self, limits: Limits, totals: memoryview, types: memoryview, places: memoryview, tokens: int, key: int
    ) -> None:
        self.weights, self.starts, self.sums, self.factors, self.least, self.most = limits[:6]
        self.firsts, self.ends, self.differences, self.units = limits[6:]
        self.totals, self.types, self.places = totals, types, places
        self.tokens, self.spaces, self.state, self.broken = tokens, len(places), key, 0

    def scatter(self, by_weight: cython.bint) -> None:
        """Lays each token on a free space at random, which is a good start. Call it before `count`, or not at all."""
        token: cython.longlong
        space: cython.longlong = 0
        left: cython.double
        with cython.nogil:
            for token in range(self.tokens):
                if by_weight:
                    left = 0
                    for space in range(token, self.spaces):
                        left += self.weights[self.places[space] + self.types[token]]
                    left *= self._fraction()
                    for space in range(token, self.spaces):
                        left -= self.weights[self.places[space] + self.types[token]]
                        if left < 0:
                            break
                else:
                    space = token + self._below(self._word() >> 32, self.spaces - token)
                self.places[token], self.places[space] = self.places[space], self.places[token]

    def count(self) -> None:
        """Works out how badly the rules are broken where the tokens lie."""
        index: cython.longlong
        other: cython.longlong
        with cython.nogil:
            for index in range(self.totals.shape[0]):
                self.broken += self._past_limits(index, self.totals[index])
                for other in range(self.firsts[index], min(index, self.ends[index])):
                    self.broken += self._too_far(index, self.totals[index] - self.totals[other])
            for index in range(self.tokens):
                self._add(self.places[index] + self.types[index], 1)

    def run(self, steps: cython.longlong, powers: memoryview) -> int:
        """Tries so many swaps, and says after how many of them no rule was broken.

        `powers[n]` is the factor on the chance of a swap that breaks the rules by n more. The last serves beyond.
        """
        self.powers = powers
        legal: cython.longlong = 0
        _step: cython.longlong
        word: cython.ulonglong
        with cython.nogil:
            for _step in range(steps if self.tokens else 0):
                word = self._word()
                # Any token with any space. The way back is picked as often, so each deal keeps its chance.
                self._try_swap(self._below(word >> 32, self.tokens), self._below(word & _LOW_HALF, self.spaces))
                legal += self.broken == 0
        return legal if self.tokens or self.broken else steps

    def repair(self, powers: memoryview) -> int:
        """Tries a swap for each token, and many for one that breaks a limit. Returns how many it tried.

        That finds a legal deal far sooner than `run` on a large board, but not with its right chance.
        """
        self.powers = powers
        tried: cython.longlong = 0
        token: cython.longlong
        _try: cython.longlong
        with cython.nogil:
            for token in range(self.tokens):
                for _try in range(_TRIES_A_REPAIR):
                    self._try_swap(token, self._below(self._word() >> 32, self.spaces))
                    tried += 1
                    if not self._is_crowded(self.places[token] + self.types[token]):
                        break
        return tried

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_crowded(self, cell: cython.longlong) -> cython.bint:
        entry: cython.longlong
        for entry in range(self.starts[cell], self.starts[cell + 1]):
            if self.totals[self.sums[entry]] > self.most[self.sums[entry]]:
                return True
        return False

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _try_swap(self, first: cython.longlong, second: cython.longlong) -> cython.void:
        own_type: cython.longlong = self.types[first]
        other_type: cython.longlong = self.types[second]
        here: cython.longlong = self.places[first]
        there: cython.longlong = self.places[second]
        if own_type != other_type and here != there:
            before: cython.longlong = self.broken
            self._add(here + own_type, -1)
            self._add(there + other_type, -1)
            self._add(there + own_type, 1)
            self._add(here + other_type, 1)
            stay: cython.double = self.weights[here + own_type] * self.weights[there + other_type]
            move: cython.double = self.weights[there + own_type] * self.weights[here + other_type]
            if self.broken > before:
                move *= self.powers[min(self.broken - before, self.powers.shape[0] - 1)]
            else:
                stay *= self.powers[min(before - self.broken, self.powers.shape[0] - 1)]
            if move >= stay or self._fraction() * stay < move:
                self.places[first], self.places[second] = there, here
            else:
                self._take_back(here + own_type, -1)
                self._take_back(there + other_type, -1)
                self._take_back(there + own_type, 1)
                self._take_back(here + other_type, 1)
                self.broken = before

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _take_back(self, cell: cython.longlong, tokens: cython.longlong) -> cython.void:
        entry: cython.longlong
        for entry in range(self.starts[cell], self.starts[cell + 1]):
            self.totals[self.sums[entry]] -= tokens * self.factors[entry]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add(self, cell: cython.longlong, tokens: cython.longlong) -> cython.void:
        entry: cython.longlong
        worse: cython.longlong = 0
        for entry in range(self.starts[cell], self.starts[cell + 1]):
            index: cython.longlong = self.sums[entry]
            old: cython.longlong = self.totals[index]
            new: cython.longlong = old + tokens * self.factors[entry]
            worse += self._past_limits(index, new) - self._past_limits(index, old)
            if self.ends[index]:
                worse += self._further_apart(index, old, new)
            self.totals[index] = new
        self.broken += worse

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _further_apart(self, index: cython.longlong, old: cython.longlong, new: cython.longlong) -> cython.longlong:
        """How much more a sum breaks its difference from the others, once it goes from `old` to `new`."""
        other: cython.longlong
        worse: cython.longlong = 0
        if self.units[index] == 1 and (new == old + 1 or new == old - 1):
            # The usual case is three times as quick: each sum that is out of reach counts 1, for or against.
            lowest: cython.longlong = max(old, new) - self.differences[index]
            highest: cython.longlong = min(old, new) + self.differences[index]
            for other in range(self.firsts[index], self.ends[index]):
                worse += (self.totals[other] < lowest) - (self.totals[other] > highest)
            worse -= (old < lowest) - (old > highest)  # The sum itself was among them.
            return worse * (new - old)
        for other in range(self.firsts[index], self.ends[index]):
            if other != index:
                worse += self._too_far(index, new - self.totals[other]) - self._too_far(index, old - self.totals[other])
        return worse

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _past_limits(self, index: cython.longlong, total: cython.longlong) -> cython.longlong:
        return _TOKEN_COST * (max(self.least[index] - total, 0) + max(total - self.most[index], 0))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _too_far(self, index: cython.longlong, gap: cython.longlong) -> cython.longlong:
        excess: cython.longlong = max(max(gap, -gap) - self.differences[index], 0)
        unit: cython.longlong = self.units[index]
        return excess if unit == 1 else (excess + unit - 1) // unit

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _word(self) -> cython.ulonglong:
        self.state = (self.state + _STEP) & _MASK
        word: cython.ulonglong = (self.state ^ self.state >> 30) * _FIRST_MIX & _MASK
        word = (word ^ word >> 27) * _SECOND_MIX & _MASK
        return word ^ word >> 31

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _below(self, half_word: cython.longlong, bound: cython.longlong) -> cython.longlong:
        return half_word * bound >> 32

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _fraction(self) -> cython.double:
        return (self._word() >> 11) / 9007199254740992.0

"""Polynomials with a variable for each token type, and the nodes that build them from one another.

A term has a key for its numbers of tokens, and multiplying terms adds their keys. A node's support, the set
of keys that can occur at all, is kept apart from its tally: no rounding decides whether a request is possible.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine import native
from engine.progress import Progress
from engine.tokens.counting import python_sums
from engine.tokens.counting.keys import KeySet
from engine.tokens.counting.python_sums import Exponents, Floats, Tally, end_to_end, pairs_with_sum

if TYPE_CHECKING:
    sums = python_sums
else:
    sums = native.load("engine.tokens.counting.compiled_sums") or python_sums

# The ways to share out one key: their running weights, and for each its left key and its right node.
Ways = tuple[list[float], list[int], Sequence["Node"]]


def shares(mantissas: Floats, exponents: Exponents) -> Floats:
    """Coefficients as plain floats, scaled so that the largest is near 1."""
    scaled: Floats = np.ldexp(mantissas, exponents - exponents.max())
    return scaled


def root_shares(roots: Sequence["Node"]) -> Floats:
    """For nodes of one key each."""
    return shares(*end_to_end([root.tally for root in roots])[1:])


def choose(running_totals: Sequence[float], fraction: float) -> int:
    """The place on which a fraction from 0 to 1 falls, when each place is as wide as its weight."""
    return bisect_right(running_totals, fraction * running_totals[-1], hi=len(running_totals) - 1)


class Node:
    """The ways to place tokens on some part of the board."""

    __slots__ = ("is_weighed", "support", "tally")
    support: KeySet
    tally: Tally
    is_weighed: bool


class Terms(Node):
    __slots__ = ()

    def __init__(self, coefficients: dict[int, float]) -> None:
        self.support, self.is_weighed = KeySet.of(coefficients), True
        values = np.array([coefficients[key] for key in sorted(coefficients)], np.float64)
        self.tally = sums.Tally(self.support.in_order(), *np.frexp(values))


IMPOSSIBLE = Terms({})


class Join(Node):
    """Pairs terms of `left` with terms of its `rights`, and sums the pairs by key."""

    __slots__ = ("_ways", "left", "rights", "steps")

    def __init__(self, left: Node, rights: Sequence[Node], support: KeySet) -> None:
        self.left, self.rights, self.support, self.is_weighed = left, rights, support, False
        # About what its arithmetic costs.
        self.steps = 0
        self._ways: dict[int, Ways] | None = None

    def weigh(self, progress: Progress) -> None:
        """Work out the tally, once the children have theirs."""
        raise NotImplementedError

    def spread(self, progress: Progress) -> None:
        """Add the chance of each of this node's keys to the chances of its children's keys."""
        raise NotImplementedError

    def _ways_to(self, key: int) -> Ways:
        raise NotImplementedError

    def split(self, key: int, fraction: float) -> tuple[tuple[Node, int], tuple[Node, int]]:
        """Share a key between the two sides, each way as often as its weight says."""
        if self._ways is None:
            self._ways = {}
        if (ways := self._ways.get(key)) is None:
            ways = self._ways[key] = self._ways_to(key)
        running_totals, left_keys, rights = ways
        way = choose(running_totals, fraction)
        return (self.left, left_keys[way]), (rights[way], key - left_keys[way])


class Product(Join):
    """Two independent parts together. Only the sums in `support` are kept."""

    __slots__ = ("_pairs_a_step",)

    def __init__(self, left: Node, right: Node, support: KeySet, pairs_a_step: int) -> None:
        super().__init__(left, (right,), support)
        self._pairs_a_step = pairs_a_step

    def _rows_a_step(self) -> int:
        if self.support.size == 1:
            return self.left.support.size
        return max(1, self._pairs_a_step // self.rights[0].support.size)

    def weigh(self, progress: Progress) -> None:
        keys = self.support.in_order()
        self.tally = sums.multiply(self.left.tally, self.rights[0].tally, keys, self._rows_a_step(), progress)
        self.is_weighed = True

    def spread(self, progress: Progress) -> None:
        sums.spread_product(self.tally, self.left.tally, self.rights[0].tally, self._rows_a_step(), progress)

    def _ways_to(self, key: int) -> Ways:
        left, right = self.left.tally, self.rights[0].tally
        i, j = pairs_with_sum(left_keys := left.keys, right.keys, key)
        weights = shares(left.mantissas[i] * right.mantissas[j], left.exponents[i] + right.exponents[j])
        return weights.cumsum().tolist(), left_keys[i].tolist(), [self.rights[0]] * len(i)


class Cases(Join):
    """A part together with a rest that depends on it. A case is the place of one of the part's keys, and its rest."""

    __slots__ = ("_keys", "_places", "_terms")

    def __init__(self, part: Node, places: list[int], keys: list[int], rests: list[Node], allowed: KeySet) -> None:
        super().__init__(part, rests, KeySet.of_sums(keys, [rest.support for rest in rests], within=allowed))
        self._places, self._keys = places, keys
        self._terms: tuple[NDArray[Any], ...] | None = None

    def weigh(self, progress: Progress) -> None:
        rests = [rest.tally for rest in self.rights]
        self.tally = sums.add_cases(self.left.tally, self._places, rests, self.support.in_order())
        self.is_weighed = True

    def spread(self, progress: Progress) -> None:
        sums.spread_cases(self.tally, self.left.tally, self._places, [rest.tally for rest in self.rights])

    def _ways_to(self, key: int) -> Ways:
        if self._terms is None:  # Draws come back to the same few nodes, each time with another key.
            right_keys, mantissas, exponents = end_to_end([rest.tally for rest in self.rights])
            cases = np.repeat(np.arange(len(self.rights)), [rest.support.size for rest in self.rights])
            self._terms = cases, np.array(self._keys)[cases] + right_keys, mantissas, exponents
        left, (cases, sums_of_keys, mantissas, exponents) = self.left.tally, self._terms
        j = np.flatnonzero(sums_of_keys == key)
        i = np.array(self._places)[cases[j]]
        weights = shares(left.mantissas[i] * mantissas[j], left.exponents[i] + exponents[j])
        return weights.cumsum().tolist(), left.keys[i].tolist(), [self.rights[case] for case in cases[j].tolist()]


def unweighed_joins(roots: Sequence[Node]) -> list[Join]:
    """Every join without a tally that the roots depend on, each after its children."""
    ordered: dict[Join, None] = {}

    def visit(nodes: Sequence[Node]) -> None:
        for node in nodes:
            if node not in ordered and not node.is_weighed and isinstance(node, Join):
                visit((node.left, *node.rights))
                ordered[node] = None

    visit(roots)
    return list(ordered)

"""Polynomials in (mansions, mobile homes), and the nodes that build them from one another.

A term has a key for its numbers of tokens, and multiplying terms adds their keys. A node's support, the set
of keys that can occur at all, is kept apart from its tally: no rounding decides whether a request is possible.
A coefficient is a float with an exponent of its own, so none overflows or underflows. Only IEEE
operations in a fixed order touch them, so that every machine draws alike.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.tokens.counting.keys import Indices, KeySet

Floats = NDArray[np.float64]
Exponents = NDArray[np.int32]
Pairs = tuple[Indices, Indices]

_PAIRS_A_STEP = 250_000
# Below every real exponent, yet far enough from the end of an int32 to subtract from.
_NO_EXPONENT = -(2**29)


class Tally(NamedTuple):
    """A polynomial. The coefficient of each key is its mantissa * 2 ** its exponent."""

    keys: Indices
    mantissas: Floats
    exponents: Exponents

    def shares(self) -> Floats:
        """The coefficients as plain floats, scaled so that the largest is near 1."""
        shares: Floats = np.ldexp(self.mantissas, self.exponents - self.exponents.max())
        return shares


def choose(running_totals: Sequence[float], fraction: float) -> int:
    """The place on which a fraction from 0 to 1 falls, when each place is as wide as its weight."""
    return bisect_right(running_totals, fraction * running_totals[-1], hi=len(running_totals) - 1)


class Node:
    """The ways to place tokens on some part of the board."""

    support: KeySet
    tally: Tally

    @cached_property
    def keys(self) -> Indices:
        return self.support.in_order()

    @cached_property
    def key_list(self) -> list[int]:
        keys: list[int] = self.keys.tolist()
        return keys


class Terms(Node):
    def __init__(self, coefficients: dict[int, float]) -> None:
        self.support = KeySet.of(coefficients)
        self.tally = Tally(self.keys, *np.frexp(np.array([coefficients[key] for key in self.key_list], np.float64)))


NO_TOKENS = Terms({0: 1.0})
IMPOSSIBLE = Terms({})


def end_to_end(nodes: Sequence[Node]) -> Tally:
    keys, mantissas, exponents = zip(*(node.tally for node in nodes), strict=True)
    return Tally(np.concatenate(keys), np.concatenate(mantissas), np.concatenate(exponents))


class Join(Node):
    """Pairs each term of `left` with terms of one of `rights`, and sums the pairs by key."""

    left: Node
    rights: Sequence[Node]

    def _pairs(self) -> Iterator[Pairs]:
        """Indices, which may broadcast, into the left tally and into all right tallies end to end."""
        raise NotImplementedError

    def _pairs_at(self, key: int, right: Tally) -> Pairs:
        raise NotImplementedError

    def _right(self) -> Tally:
        if len(self.rights) == 1:
            return self.rights[0].tally
        return end_to_end(self.rights)

    def _multiply(self, pairs: Pairs, right: Tally) -> Tally:
        left, (i, j) = self.left.tally, pairs
        return Tally(
            left.keys[i] + right.keys[j], left.mantissas[i] * right.mantissas[j], left.exponents[i] + right.exponents[j]
        )

    def _steps(self, right: Tally) -> Iterator[tuple[Pairs, Tally]]:
        for pairs in [self._pairs_at(self.key_list[0], right)] if len(self.keys) == 1 else self._pairs():
            yield pairs, self._multiply(pairs, right)

    def _key_range(self, right: Tally) -> int:
        return int(self.left.keys[-1] + right.keys.max()) + 1

    def count(self, checkpoint: Callable[[], None]) -> None:
        """Work out the tally, once the children have theirs."""
        right = self._right()
        size = self._key_range(right)
        # Each key's sum is kept in units of 2 ** top, the largest exponent among its terms so far.
        sums, top = np.zeros(size), np.full(size, _NO_EXPONENT, np.int32)
        for step, (_, terms) in enumerate(self._steps(right)):
            checkpoint()
            keys, exponents, earlier_top = terms.keys.ravel(), terms.exponents.ravel(), top.copy()
            np.maximum.at(top, keys, exponents)
            if step:
                sums = np.ldexp(sums, earlier_top - top)
            sums += np.bincount(keys, np.ldexp(terms.mantissas.ravel(), exponents - top[keys]), size)
        mantissas, exponents = np.frexp(sums[self.keys])
        self._splits: dict[int, tuple[list[float], list[int], list[int]]] = {}
        self.tally = Tally(self.keys, mantissas, exponents + top[self.keys])

    def split(self, key: int, fraction: float) -> tuple[tuple[Node, int], tuple[Node, int]]:
        """Share a key between the two sides, each way as often as its weight says."""
        if key not in self._splits:
            right = self._right()
            pairs = self._pairs_at(key, right)
            totals = np.cumsum(self._multiply(pairs, right).shares())
            owners = np.searchsorted(self._right_ends, pairs[1], side="right")
            self._splits[key] = totals.tolist(), self.left.keys[pairs[0]].tolist(), owners.tolist()
        running_totals, left_keys, owner_list = self._splits[key]
        way = choose(running_totals, fraction)
        return (self.left, left_keys[way]), (self.rights[owner_list[way]], key - left_keys[way])

    @cached_property
    def _right_ends(self) -> Indices:
        return np.cumsum([len(node.keys) for node in self.rights])

    def spread(self, chances: Floats, checkpoint: Callable[[], None]) -> Iterator[tuple[Node, Floats]]:
        """Turn the chance of each of this node's keys into the chances of its children's keys."""
        right = self._right()
        size = self._key_range(right)
        # A pair gets its key's chance * its own weight / its key's weight. Keys that were not kept get none.
        factors, top = np.zeros(size), np.full(size, -_NO_EXPONENT, np.int32)
        factors[self.keys], top[self.keys] = chances / self.tally.mantissas, self.tally.exponents
        to_left, to_right = np.zeros(len(self.left.keys)), np.zeros(len(right.keys))
        for (i, j), terms in self._steps(right):
            checkpoint()
            flows = np.ldexp(terms.mantissas, terms.exponents - top[terms.keys]) * factors[terms.keys]
            is_table = flows.ndim == 2
            to_left += np.bincount(i.ravel(), flows.sum(axis=1) if is_table else flows, len(to_left))
            to_right += np.bincount(j, flows.sum(axis=0) if is_table else flows, len(to_right))
        yield self.left, to_left
        yield from zip(self.rights, np.split(to_right, self._right_ends[:-1]), strict=True)


class Product(Join):
    """Two independent parts together. Only the keys in `allowed` are kept."""

    def __init__(self, left: Node, right: Node, allowed: KeySet) -> None:
        self.left, self.rights = left, [right]
        self.support = left.support.plus(right.support, within=allowed)

    def _pairs(self) -> Iterator[Pairs]:
        lefts, rights = np.arange(len(self.left.keys)), np.arange(len(self.rights[0].keys))
        step = max(1, _PAIRS_A_STEP // len(rights))
        for start in range(0, len(lefts), step):
            yield lefts[start : start + step, None], rights

    def _pairs_at(self, key: int, right: Tally) -> Pairs:
        wanted = key - self.left.keys
        places = np.searchsorted(right.keys[:-1], wanted)
        lefts = np.flatnonzero(right.keys[places] == wanted)
        return lefts, places[lefts]


class Cases(Join):
    """A part together with a rest that depends on it: `rests` has a node for each of the part's keys."""

    def __init__(self, part: Node, rests: Sequence[Node], allowed: KeySet) -> None:
        self.left, self.rights = part, rests
        supports = [rest.support for rest in rests]
        self.support = KeySet.of_sums(zip(part.key_list, supports, strict=True), within=allowed)

    def _pairs(self) -> Iterator[Pairs]:
        lefts = np.repeat(np.arange(len(self.rights)), np.diff(self._right_ends, prepend=0))
        yield lefts, np.arange(len(lefts))

    def _pairs_at(self, key: int, right: Tally) -> Pairs:
        lefts, _ = next(self._pairs())
        rights = np.flatnonzero(self.left.keys[lefts] + right.keys == key)
        return lefts[rights], rights


def joins_under(roots: Sequence[Node]) -> list[Join]:
    """Every join that the roots depend on, each after its children."""
    ordered: dict[Join, None] = {}

    def visit(node: Node) -> None:
        if isinstance(node, Join) and node not in ordered:
            for child in (node.left, *node.rights):
                visit(child)
            ordered[node] = None

    for root in roots:
        visit(root)
    return list(ordered)

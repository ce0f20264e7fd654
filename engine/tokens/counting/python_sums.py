"""The arithmetic of the count, in numpy. compiled_sums.py gives the same bits, only faster.

A coefficient is a float with an exponent of its own, so none overflows or underflows. Only IEEE operations in a
fixed order touch them, so that every machine draws alike: a key's terms are added in the order of their left keys,
first within each step and then step by step.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.progress import Progress
from engine.tokens.counting.keys import Indices

Floats = NDArray[np.float64]
Exponents = NDArray[np.int32]

# Below every real exponent, yet far enough from the end of an int32 to subtract from.
_NO_EXPONENT = -(2**29)


class Tally:
    """A polynomial. The coefficient of each key is its mantissa * 2 ** its exponent. The odds fill in its chance."""

    def __init__(self, keys: Indices, mantissas: Floats, exponents: Exponents) -> None:
        self.keys, self.mantissas, self.exponents = keys, mantissas, exponents
        self.chances = np.zeros(len(keys))


class _Terms(NamedTuple):
    """Pairs of a left and a right term, each with the place of its key in the result."""

    lefts: Indices
    rights: Indices
    places: Indices
    mantissas: Floats
    exponents: Exponents


def multiply(left: Tally, right: Tally, keys: Indices, rows_a_step: int, progress: Progress) -> Tally:
    """The product's terms for these keys. A row is one left term times every right one."""
    return _add_up(keys, _product_steps(left, right, keys, rows_a_step, progress))


def add_cases(left: Tally, rows: Sequence[int], rights: Sequence[Tally], keys: Indices) -> Tally:
    """The sum of each of these left terms times a polynomial of its own."""
    return _add_up(keys, [_case_terms(left, rows, rights, keys)])


def spread_product(total: Tally, left: Tally, right: Tally, rows_a_step: int, progress: Progress) -> None:
    """Add the chance of each key of a product to the keys that it is made of."""
    for terms in _product_steps(left, right, total.keys, rows_a_step, progress):
        flows = _flows(total, terms)
        np.add.at(left.chances, terms.lefts, flows)
        np.add.at(right.chances, terms.rights, flows)


def spread_cases(total: Tally, left: Tally, rows: Sequence[int], rights: Sequence[Tally]) -> None:
    terms = _case_terms(left, rows, rights, total.keys)
    flows = _flows(total, terms)
    np.add.at(left.chances, terms.lefts, flows)
    to_rights, start = np.bincount(terms.rights, flows, sum(len(right.keys) for right in rights)), 0
    for right in rights:
        end = start + len(right.keys)
        right.chances += to_rights[start:end]
        start = end


def end_to_end(tallies: Sequence[Tally]) -> tuple[Indices, Floats, Exponents]:
    return (
        np.concatenate([each.keys for each in tallies]),
        np.concatenate([each.mantissas for each in tallies]),
        np.concatenate([each.exponents for each in tallies]),
    )


def pairs_with_sum(left_keys: Indices, right_keys: Indices, key: int) -> tuple[Indices, Indices]:
    wanted = key - left_keys
    places = np.searchsorted(right_keys[:-1], wanted)
    lefts = np.flatnonzero(right_keys[places] == wanted)
    return lefts, places[lefts]


def _product_steps(left: Tally, right: Tally, keys: Indices, rows_a_step: int, progress: Progress) -> Iterator[_Terms]:
    def terms(i: Indices, j: Indices, places: Indices) -> _Terms:
        return _Terms(i, j, places, left.mantissas[i] * right.mantissas[j], left.exponents[i] + right.exponents[j])

    if len(keys) == 1:
        i, j = pairs_with_sum(left.keys, right.keys, keys[0])
        yield terms(i, j, np.zeros_like(i))
        return
    lowest = left.keys[0] + right.keys[0]
    place_of = np.full(left.keys[-1] + right.keys[-1] - lowest + 1, -1)
    place_of[keys - lowest] = np.arange(len(keys))
    for start in range(0, len(left.keys), rows_a_step):
        progress(start / len(left.keys))
        places = place_of[(left.keys[start : start + rows_a_step, None] - lowest) + right.keys].ravel()
        kept = np.flatnonzero(places >= 0)
        i = kept // len(right.keys)
        yield terms(i + start, kept - i * len(right.keys), places[kept])


def _case_terms(left: Tally, rows: Sequence[int], rights: Sequence[Tally], keys: Indices) -> _Terms:
    right_keys, mantissas, exponents = end_to_end(rights)
    lefts = np.repeat(rows, [len(right.keys) for right in rights])
    sums = left.keys[lefts] + right_keys
    places = np.searchsorted(keys[:-1], sums)
    j = np.flatnonzero(keys[places] == sums)
    i = lefts[j]
    return _Terms(i, j, places[j], left.mantissas[i] * mantissas[j], left.exponents[i] + exponents[j])


def _add_up(keys: Indices, steps: Iterable[_Terms]) -> Tally:
    # Each key's sum is kept in units of 2 ** top, the largest exponent among its terms so far.
    sums, top = np.zeros(len(keys)), np.full(len(keys), _NO_EXPONENT, np.int32)
    for step, terms in enumerate(steps):
        earlier_top = top.copy()
        np.maximum.at(top, terms.places, terms.exponents)
        if step:
            sums = np.ldexp(sums, earlier_top - top)
        sums += np.bincount(terms.places, np.ldexp(terms.mantissas, terms.exponents - top[terms.places]), len(keys))
    mantissas, exponents = np.frexp(sums)
    return Tally(keys, mantissas, exponents + top)


def _flows(total: Tally, terms: _Terms) -> Floats:
    """A pair gets its key's chance * its own weight / its key's weight."""
    weights = np.ldexp(terms.mantissas, terms.exponents - total.exponents[terms.places])
    flows: Floats = weights * (total.chances / total.mantissas)[terms.places]
    return flows

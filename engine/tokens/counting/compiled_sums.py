# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: auto_pickle=False
# A fused multiply-add would round differently from numpy. MSVC does not fuse, and passes over the flag.
# distutils: extra_compile_args = -ffp-contract=off
# Cython's own hints give `exceptval` no type, take `void` for a value, and know neither C's library nor its arrays.
# mypy: disable-error-code="no-untyped-call, return, import-untyped, index, no-any-return, call-overload, assignment"
"""python_sums.py for Cython. Keys come in runs, so it pairs a left term with a whole stretch of right ones at once."""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython.cimports.libc.math import frexp, ldexp
from cython.cimports.libc.stdlib import calloc, free

from engine.progress import Progress

Keys = cython.typedef(Index[::1])  # type: ignore[misc]

_NO_EXPONENT = cython.declare(cython.int, -(2**29))
# 2 ** (_HIGHEST - n) for each n, down to the first power that is 0. Multiplying by one rounds as `ldexp` does.
_HIGHEST = cython.declare(cython.int, 4)
_LAST_POWER = cython.declare(cython.int, 1079)
_POWERS = cython.declare(cython.double[1080])  # type: ignore[misc, valid-type]
for _n in range(_LAST_POWER + 1):
    _POWERS[_n] = ldexp(1.0, _HIGHEST - _n)

# What to do with each stretch of pairs.
_RAISE_TOPS = cython.declare(cython.int, 0)
_ADD = cython.declare(cython.int, 1)
_ADD_PLAIN = cython.declare(cython.int, 2)
_SPREAD = cython.declare(cython.int, 3)

# Terms whose exponents span less than this, with 0 among them, can be summed as plain floats. That gives the same bits,
# since scaling by a power of two is exact as long as nothing overflows or underflows.
_PLAIN_SPAN = cython.declare(cython.int, 960)


@cython.final
@cython.no_gc
@cython.cclass
class Tally:
    """Its columns are C arrays, since a count makes too many small tallies to afford numpy's for each."""

    size: Index
    key: cython.pointer[Index]
    mantissa: cython.p_double
    chance: cython.p_double
    exponent: cython.p_int
    # How many keys in a row start at each place.
    run: cython.p_int
    # The coefficients as plain floats, and the span of their exponents and 0.
    plain: cython.p_double
    span: cython.int

    def __init__(self, keys: Any, mantissas: Any = None, exponents: Any = None) -> None:
        given = cython.declare(Keys, keys)
        place: Index
        self.size = len(given)
        self.key = cython.cast(cython.pointer[Index], _zeros(self.size, cython.sizeof(Index)))
        self.mantissa = cython.cast(cython.p_double, _zeros(self.size, cython.sizeof(cython.double)))
        self.chance = cython.cast(cython.p_double, _zeros(self.size, cython.sizeof(cython.double)))
        self.plain = cython.cast(cython.p_double, _zeros(self.size, cython.sizeof(cython.double)))
        self.exponent = cython.cast(cython.p_int, _zeros(self.size, cython.sizeof(cython.int)))
        self.run = cython.cast(cython.p_int, _zeros(self.size, cython.sizeof(cython.int)))
        for place in range(self.size - 1, -1, -1):
            self.key[place], self.exponent[place] = given[place], _NO_EXPONENT
            goes_on: cython.bint = place + 1 < self.size and given[place + 1] == given[place] + 1
            self.run[place] = self.run[place + 1] + 1 if goes_on else 1
        if mantissas is not None:
            for place in range(self.size):
                self.mantissa[place], self.exponent[place] = mantissas[place], exponents[place]
            _normalise(self)

    def __dealloc__(self) -> None:
        free(self.key)
        free(self.mantissa)
        free(self.chance)
        free(self.exponent)
        free(self.run)
        free(self.plain)

    @property
    def keys(self) -> Any:
        return _copied(self.key, self.size * cython.sizeof(Index), np.intp)

    @property
    def mantissas(self) -> Any:
        return _copied(self.mantissa, self.size * cython.sizeof(cython.double), np.float64)

    @property
    def exponents(self) -> Any:
        return _copied(self.exponent, self.size * cython.sizeof(cython.int), np.intc)

    @property
    def chances(self) -> Any:
        return _copied(self.chance, self.size * cython.sizeof(cython.double), np.float64)

    @chances.setter
    def chances(self, chances: Any) -> None:
        for place in range(self.size):
            self.chance[place] = chances[place]


def multiply(left: Tally, right: Tally, keys: Any, rows_a_step: Index, progress: Progress) -> Tally:
    total: Tally = Tally(keys)
    start: Index
    _add_rows(total, left, right, 0, min(rows_a_step, left.size))
    if rows_a_step < left.size:
        step: Tally = Tally(keys)
        for place in range(total.size):
            step.exponent[place] = total.exponent[place]
        for start in range(rows_a_step, left.size, rows_a_step):
            progress(cython.cast(cython.double, start) / left.size)
            _add_rows(step, left, right, start, min(start + rows_a_step, left.size))
            _move_into(total, step)
    _normalise(total)
    return total


def add_cases(left: Tally, rows: Sequence[int], rights: Sequence[Tally], keys: Any) -> Tally:
    total: Tally = Tally(keys)
    widest: cython.int = 0
    right: Tally
    for right in rights:
        widest = max(widest, right.span)
    for job in _jobs_for(total, left.span + widest):
        for case in range(len(rows)):
            _pair_row(job, total, left, rows[case], rights[case])
    _normalise(total)
    return total


def spread_product(total: Tally, left: Tally, right: Tally, rows_a_step: Index, progress: Progress) -> None:
    start: Index
    row: Index
    _divide_chances(total)
    for start in range(0, left.size, rows_a_step):
        progress(cython.cast(cython.double, start) / left.size)
        with cython.nogil:
            for row in range(start, min(start + rows_a_step, left.size)):
                _pair_row(_SPREAD, total, left, row, right)


def spread_cases(total: Tally, left: Tally, rows: Sequence[int], rights: Sequence[Tally]) -> None:
    _divide_chances(total)
    for case in range(len(rows)):
        _pair_row(_SPREAD, total, left, rows[case], rights[case])


@cython.cfunc
def _zeros(count: Index, size: Index) -> cython.p_void:
    block: cython.p_void = calloc(count + 1, size)
    if not block:
        raise MemoryError
    return block


@cython.cfunc
def _copied(column: cython.p_void, size: Index, dtype: Any) -> Any:
    return np.frombuffer(cython.cast(cython.p_char, column)[:size], dtype)


@cython.cfunc
def _jobs_for(total: Tally, span: cython.int) -> tuple[int, ...]:
    """Each key's sum is in units of 2 ** its exponent. That is 0, or else it rises to the largest among its terms."""
    place: Index
    if span >= _PLAIN_SPAN:
        return _RAISE_TOPS, _ADD
    for place in range(total.size):
        total.exponent[place] = 0
    return (_ADD_PLAIN,)


@cython.cfunc
def _add_rows(total: Tally, left: Tally, right: Tally, start: Index, end: Index) -> cython.void:
    row: Index
    job: cython.int
    for job in _jobs_for(total, left.span + right.span):
        with cython.nogil:
            for row in range(start, end):
                _pair_row(job, total, left, row, right)


@cython.cfunc
def _move_into(total: Tally, step: Tally) -> cython.void:
    place: Index
    for place in range(total.size):
        if total.exponent[place] != step.exponent[place]:
            total.mantissa[place] = ldexp(total.mantissa[place], total.exponent[place] - step.exponent[place])
            total.exponent[place] = step.exponent[place]
        total.mantissa[place] += step.mantissa[place]
        step.mantissa[place] = 0


@cython.cfunc
def _normalise(total: Tally) -> cython.void:
    place: Index
    exponent: cython.int = 0
    lowest: cython.int = 0
    highest: cython.int = 0
    for place in range(total.size):
        total.plain[place] = total.mantissa[place]
        if total.exponent[place]:
            total.plain[place] = ldexp(total.mantissa[place], total.exponent[place])
        total.mantissa[place] = frexp(total.mantissa[place], cython.address(exponent))
        total.exponent[place] += exponent
        lowest, highest = min(lowest, total.exponent[place]), max(highest, total.exponent[place])
    total.span = highest - lowest


@cython.cfunc
def _divide_chances(total: Tally) -> cython.void:
    """In place, as nothing reads a tally's chances once they are spread."""
    place: Index
    for place in range(total.size):
        total.chance[place] /= total.mantissa[place]


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def _power(exponent: cython.int) -> cython.double:
    return _POWERS[min(_HIGHEST - exponent, _LAST_POWER)]


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def _first_from(tally: Tally, key: Index) -> Index:
    """The place of the first key that is not below this one."""
    low: Index = 0
    high: Index = tally.size if tally.key[0] < key else 0
    while low < high:
        middle: Index = (low + high) // 2
        if tally.key[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _pair_row(job: cython.int, total: Tally, left: Tally, row: Index, right: Tally) -> cython.void:
    """Do the job for one left term and each right term with which it makes one of the total's keys."""
    key: Index = left.key[row]
    mantissa: cython.double = left.mantissa[row]
    exponent: cython.int = left.exponent[row]
    plain: cython.double = left.plain[row]
    chance: cython.double = left.chance[row]
    j: Index = _first_from(right, total.key[0] - key)
    place: Index = _first_from(total, right.key[0] + key)
    n: Index
    while j < right.size and place < total.size:
        gap: Index = total.key[place] - key - right.key[j]
        if gap > 0:
            j += min(gap, right.run[j])
            continue
        if gap < 0:
            place += min(-gap, total.run[place])
            continue
        length: Index = min(right.run[j], total.run[place])
        mantissas: cython.p_double = cython.address(right.mantissa[j])
        exponents: cython.p_int = cython.address(right.exponent[j])
        tops: cython.p_int = cython.address(total.exponent[place])
        sums: cython.p_double = cython.address(total.mantissa[place])
        if job == _ADD_PLAIN:
            plains: cython.p_double = cython.address(right.plain[j])
            for n in range(length):
                sums[n] += plain * plains[n]
        elif job == _RAISE_TOPS:
            for n in range(length):
                tops[n] = max(tops[n], exponent + exponents[n])
        elif job == _ADD:
            for n in range(length):
                sums[n] += mantissa * mantissas[n] * _power(exponent + exponents[n] - tops[n])
        else:
            for n in range(length):
                weight: cython.double = mantissa * mantissas[n] * _power(exponent + exponents[n] - tops[n])
                chance += weight * total.chance[place + n]
                right.chance[j + n] += weight * total.chance[place + n]
        j += length
        place += length
    left.chance[row] = chance

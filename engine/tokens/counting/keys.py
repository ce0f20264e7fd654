"""Keys, which stand for numbers of tokens, and sets of them. All of the count's bit arithmetic is here."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Span = tuple[int, int]  # lowest, highest


class KeySet:
    """A set of keys that never changes.

    Key k is bit k of one integer: {0, 2, 3} is 0b1101. So a union is one `|`, and adding n to every key is one
    shift by n, however many keys there are.
    """

    __slots__ = ("_bits", "_runs")

    def __init__(self, bits: int = 0) -> None:
        self._bits = bits
        self._runs: list[tuple[int, int]] | None = None

    @staticmethod
    def of(keys: Iterable[int]) -> "KeySet":
        return KeySet.of_spans((key, key) for key in keys)

    @staticmethod
    def of_spans(spans: Iterable[Span]) -> "KeySet":
        """Every key from each span's lowest to its highest. A span that ends below its start has none."""
        bits = 0
        for lowest, highest in spans:
            if lowest <= highest:
                ones = (1 << (highest - lowest + 1)) - 1
                bits |= ones << lowest
        return KeySet(bits)

    @staticmethod
    def of_sums(cases: Iterable[tuple[int, "KeySet"]], within: "KeySet") -> "KeySet":
        """Each case's key plus each key of that case's set, where the sum is in `within`."""
        bits = 0
        for key, others in cases:
            bits |= others._bits << key
        return KeySet(bits & within._bits)

    def __bool__(self) -> bool:
        return self._bits != 0

    def __contains__(self, key: int) -> bool:
        return bool((self._bits >> key) & 1)

    @property
    def bytes(self) -> int:
        return self._bits.bit_length() // 8 + 1

    def steps_to_add(self, other: "KeySet") -> int:
        """About what `plus` costs."""
        runs = min((keys._bits ^ (keys._bits << 1)).bit_count() for keys in (self, other)) // 2
        return runs * (self.bytes + other.bytes)

    def in_order(self) -> Indices:
        data = self._bits.to_bytes(self.bytes, "little")
        return np.flatnonzero(np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little"))

    def plus(self, other: "KeySet", within: "KeySet") -> "KeySet":
        """Each key of this set plus each key of the other, where the sum is in `within`.

        Keys come in long runs, so the smaller set is added a run at a time. To add the run 7, 8, 9, widen the
        larger set by adding 0, 1 and 2 to it, and add 7 to that. The next longer run widens it further.
        """
        few, many = (self, other) if self._bits.bit_count() < other._bits.bit_count() else (other, self)
        sums, widened, width = 0, many._bits, 1
        for length, first in few.runs():
            while width < length:
                widened |= widened << 1
                width += 1
            sums |= widened << first
        return KeySet(sums & within._bits)

    def runs(self) -> list[tuple[int, int]]:
        """The length and the first key of each run of consecutive keys, shortest first."""
        if self._runs is None:
            # A bit differs from the one below it where a run starts, and just past where it ends.
            edges = KeySet(self._bits ^ (self._bits << 1)).in_order().tolist()
            self._runs = sorted((past - first, first) for first, past in zip(edges[::2], edges[1::2], strict=True))
        return self._runs


class KeyTable:
    """Gives each set of token counts a key, so that adding two keys adds their tokens.

    With two types the keys fill a table row by row, with a row for each number of mansions and a column for each
    number of mobile homes. A row is twice as wide as is used, so that a sum with too many mobile homes lands in the
    spare columns and never passes for one more mansion. With at most 2 mobile homes:

        mobile homes    0  1  2    spare
        0 mansions      0  1  2    3  4  5
        1 mansion       6  7  8    9 10 11

    Each further type adds a dimension in the same way.
    """

    def __init__(self, *most: int) -> None:
        self._most = most
        self._steps = [prod(2 * (count + 1) for count in most[kind + 1 :]) for kind in range(len(most))]
        self.all = self.between(*((0, count) for count in most))

    @staticmethod
    def bytes_for(most: Sequence[int]) -> int:
        """The size of a set of a table's keys."""
        return prod(2 * (count + 1) for count in most) // 16

    def key(self, *counts: int) -> int:
        return sum(count * step for count, step in zip(counts, self._steps, strict=True))

    def counts(self, key: int) -> tuple[int, ...]:
        counts = []
        for step in self._steps:
            count, key = divmod(key, step)
            counts.append(count)
        return tuple(counts)

    def between(self, *spans: Span, in_all: Span | None = None) -> KeySet:
        """The table's keys with each type of token in its span, and all types together in theirs."""
        *rows, last = (
            range(max(low, 0), min(high, most) + 1) for (low, high), most in zip(spans, self._most, strict=True)
        )
        fewest, most = in_all or (0, sum(self._most))
        return KeySet.of_spans(
            (self.key(*row, max(last.start, fewest - sum(row))), self.key(*row, min(last.stop - 1, most - sum(row))))
            for row in product(*rows)
        )

    def totalling(self, tokens: Span) -> KeySet:
        return self.between(*((0, most) for most in self._most), in_all=tokens)

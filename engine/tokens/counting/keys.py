"""Keys, which stand for numbers of tokens, and sets of them. All of the count's bit arithmetic is here."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from engine.tokens.settings import Span

Indices = NDArray[np.intp]

# Up to so many keys, adding them all is quicker than looking for one sum.
_FEW = 300
_SHIFTS_TO_MIRROR = 40
_SAMPLE = 20


class KeySet:
    """A set of keys that never changes.

    It is its lowest key and one integer with a bit for each key from there on: {5, 7, 8} is 5 and 0b1101. So a union
    is one `|`, and adding n to every key is one shift by n, however many keys there are.
    """

    __slots__ = ("_bits", "_runs", "bytes", "lowest", "size")

    def __init__(self, bits: int = 0, start: int = 0) -> None:
        """Bit 0 stands for the key `start`."""
        if bits and not bits & 1:
            unused = (bits & -bits).bit_length() - 1
            bits, start = bits >> unused, start + unused
        self._bits, self.lowest = bits, start
        self.size, self.bytes = bits.bit_count(), bits.bit_length() // 8 + 1
        self._runs: list[tuple[int, int]] | None = None

    @staticmethod
    def of(keys: Iterable[int]) -> "KeySet":
        return KeySet(sum(1 << key for key in set(keys)))

    @staticmethod
    def of_sums(keys: Sequence[int], sets: Sequence["KeySet"], within: "KeySet") -> "KeySet":
        """Each key plus each key of the set beside it, where the sum is in `within`."""
        starts = [key + others.lowest for key, others in zip(keys, sets, strict=True)]
        bits, lowest = 0, min(starts, default=0)
        for start, others in zip(starts, sets, strict=True):
            bits |= others._bits << (start - lowest)
        return within._common(bits, lowest)

    def __bool__(self) -> bool:
        return self._bits != 0

    def __contains__(self, key: int) -> bool:
        return key >= self.lowest and bool((self._bits >> (key - self.lowest)) & 1)

    def __and__(self, other: "KeySet") -> "KeySet":
        return self._common(other._bits, other.lowest)

    def __or__(self, other: "KeySet") -> "KeySet":
        lowest = min(self.lowest, other.lowest)
        return KeySet(self._bits << (self.lowest - lowest) | other._bits << (other.lowest - lowest), lowest)

    def _common(self, bits: int, start: int) -> "KeySet":
        if start < self.lowest:
            return KeySet(self._bits & (bits >> (self.lowest - start)), self.lowest)
        return KeySet(bits & (self._bits >> (start - self.lowest)), start)

    def in_order(self) -> Indices:
        return (_small_set_bits if self._bits < _SMALL else _set_bits)(self._bits) + self.lowest

    def plus(self, other: "KeySet", within: "KeySet", checkpoint: Callable[[], None] | None = None) -> "KeySet":
        """Each key of this set plus each key of the other, where the sum is in `within`."""
        if within.size == 1 and min(self.size, other.size) > _FEW:
            return within if self._reaches(other, within.lowest) else KeySet()
        few, many = (self, other) if self.size < other.size else (other, self)
        if few._bits < _SMALL and many._bits < _SMALL:
            sums = _small_sums(few._bits, many._bits)
        else:
            sums = _sums(few.runs(), many._bits, checkpoint)
        return within._common(sums, few.lowest + many.lowest)

    def shifts_to_add(self, other: "KeySet", within: "KeySet") -> int:
        """About how many shifts `plus` makes."""
        if within.size == 1 and min(self.size, other.size) > _FEW:
            return _SHIFTS_TO_MIRROR
        runs = (self if self.size < other.size else other).runs()
        return len(runs) + runs[-1][0] if runs else 0

    def pairs_with(self, other: "KeySet", within: "KeySet") -> int:
        """About how many pairs of a key of each set have their sum in `within`, going by a sample."""
        sample = self.in_order()[:: self.size // _SAMPLE + 1].tolist()
        return sum(within._common(other._bits, key + other.lowest).size for key in sample) * self.size // len(sample)

    def _reaches(self, other: "KeySet", key: int) -> bool:
        """Whether a key of this set plus one of the other is this key."""
        width = other._bits.bit_length()
        mirrored = int(f"{other._bits:b}"[::-1], 2)
        return bool(self._common(mirrored, key - other.lowest - width + 1))

    def runs(self) -> list[tuple[int, int]]:
        """The length of each run of consecutive keys, and how far above the lowest key it starts. Shortest first."""
        if self._runs is None:
            self._runs = (_small_runs if self._bits < _SMALL else _runs)(self._bits)
        return self._runs


def _sums(runs: list[tuple[int, int]], bits: int, checkpoint: Callable[[], None] | None) -> int:
    """Keys come in long runs, so one set is added a run at a time.

    To add the run 7, 8, 9, widen the other set by adding 0, 1 and 2 to it, and add 7 to that. The next longer run
    widens it further.
    """
    sums, width = 0, 1
    for length, offset in runs:
        while width < length:
            bits |= bits << 1
            width += 1
        sums |= bits << offset
        if checkpoint:
            checkpoint()
    return sums


def _runs(bits: int) -> list[tuple[int, int]]:
    # A bit differs from the one below it where a run starts, and just past where it ends.
    edges = _set_bits(bits ^ (bits << 1)).tolist()
    return sorted([(past - first, first) for first, past in zip(edges[::2], edges[1::2], strict=True)])


def _set_bits(bits: int) -> Indices:
    data = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8)
    # With many types, most bytes are empty.
    used = (data != 0).nonzero()[0]
    places = np.unpackbits(data[used], bitorder="little").view(bool).nonzero()[0]
    found: Indices = used[places >> 3] * 8 + (places & 7)
    return found


# The many small sets of a count come in few shapes.
_SMALL = 1 << 2048
_small_runs, _small_set_bits = lru_cache(4096)(_runs), lru_cache(4096)(_set_bits)


@lru_cache(4096)
def _small_sums(few: int, many: int) -> int:
    return _sums(_small_runs(few), many, None)


class KeyTable:
    """Gives each set of token counts a key, so that adding two keys adds their tokens.

    With two types, A and B, the keys fill a table row by row, with a row for each number of A and a column for each
    number of B. A row is twice as wide as is used, so that a sum with too many of B lands in the spare columns and
    never passes for one more of A. With at most 2 of B:

        B        0  1  2    spare
        0 of A   0  1  2    3  4  5
        1 of A   6  7  8    9 10 11

    Each further type adds a dimension in the same way.
    """

    def __init__(self, *most: int) -> None:
        self._most = most
        self._steps = [prod(2 * (count + 1) for count in most[index + 1 :]) for index in range(len(most))]
        # Draws ask for the same few keys again and again.
        self._counts: dict[int, tuple[int, ...]] = {}
        self._blocks: dict[tuple[tuple[int, ...], int, int], int] = {}
        self.all = self.between(*((0, count) for count in most))

    @staticmethod
    def bytes_for(most: Sequence[int]) -> int:
        """The size of a set of a table's keys."""
        return prod(2 * (count + 1) for count in most) // 16

    def key(self, *counts: int) -> int:
        return sum(count * step for count, step in zip(counts, self._steps, strict=True))

    def counts(self, key: int) -> tuple[int, ...]:
        if key not in self._counts:
            counts, rest = [], key
            for step in self._steps:
                count, rest = divmod(rest, step)
                counts.append(count)
            self._counts[key] = tuple(counts)
        return self._counts[key]

    def counts_of(self, keys: KeySet) -> Indices:
        """A row for each type, and a column for each key."""
        return np.array(np.unravel_index(keys.in_order(), [2 * (count + 1) for count in self._most]))

    def between(self, *spans: Span, in_all: Span | None = None) -> KeySet:
        """The table's keys with each type of token in its span, and all types together in theirs."""
        lows = [max(low, 0) for low, _ in spans]
        widths = tuple(min(high, most) - low for low, (_, high), most in zip(lows, spans, self._most, strict=True))
        fewest, most = in_all or (0, sum(self._most))
        if min(widths) < 0:
            return KeySet()
        return KeySet(self._block(widths, fewest - sum(lows), most - sum(lows)), self.key(*lows))

    def _block(self, widths: tuple[int, ...], fewest: int, most: int) -> int:
        """The bits for 0 up to each width of the last few types, with a total from `fewest` to `most`."""
        fewest, most = max(fewest, 0), min(most, sum(widths))
        if fewest > most:
            return 0
        if len(widths) == 1:
            return (1 << (most + 1)) - (1 << fewest)
        if (widths, fewest, most) not in self._blocks:
            bits, step = 0, self._steps[-len(widths)]
            for count in range(min(widths[0], most) + 1):
                bits |= self._block(widths[1:], fewest - count, most - count) << (count * step)
            self._blocks[widths, fewest, most] = bits
        return self._blocks[widths, fewest, most]

    def totalling(self, tokens: Span) -> KeySet:
        return self.between(*((0, most) for most in self._most), in_all=tokens)

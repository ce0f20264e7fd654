"""The limit on what the count of one request may cost. Beyond it, the request is shuffled.

Cost is a count of steps, never a clock, so every machine uses the same method. A step is about a nanosecond
of the compiled count on the machine of the benchmarks.
"""

from collections.abc import Iterator, Sequence
from math import gcd, inf, prod
from typing import TypeVar

from engine.progress import Progress, no_progress
from engine.tokens.settings import DealSettings

T = TypeVar("T")

SECOND = 10**9
_MOST_STEPS_A_REQUEST = 2 * SECOND
_MOST_BYTES = 10**9
# A key stands for a number of each type, so a request has one for itself and one for each smaller request.
_FEW_TYPES, _MOST_KEYS, _MOST_KEYS_OF_MANY_TYPES = 4, 10**9, 1024

# How many times the arithmetic goes over the nodes: up for a deal, and for the odds down again.
FOR_A_DEAL, FOR_ODDS = 1, 2

STEPS_A_REPORT = SECOND // 5000
# The cost of a long list is foreseen from its first items, once they have taken this much.
_SAMPLE_STEPS = SECOND // 2
# The forecast counts in full after so many items, and in part before.
_SAMPLE_ITEMS = 16


class OverLimitError(Exception):
    """The count would cost too much."""


def is_countable(settings: DealSettings) -> bool:
    """Whether the count can keep the request's rules, and has few enough keys to be worth trying."""
    if settings.rules or settings.spare_spaces or len(settings.layers) > 1:
        return False
    is_few = len(settings.types) <= _FEW_TYPES
    return prod(count + 1 for count in settings.counts) <= (_MOST_KEYS if is_few else _MOST_KEYS_OF_MANY_TYPES)


class Budget:
    """What a count has cost, and what its arithmetic is going to. It reports progress too, so that it can be cancelled.

    `limit` is for both together.
    """

    def __init__(self, passes: int = FOR_A_DEAL, progress: Progress = no_progress, limit: float = inf) -> None:
        self.progress, self.limit = progress, limit
        # A limit on the steps alone, for questions that need no arithmetic.
        self._allowance = inf
        self.passes = passes
        self.fraction = 0.0
        self.steps = self._owed = self._bytes = self._next_report = 0
        # While going through a list: its length, and the cost so far at the start of each item.
        self._items = 0
        self._marks: list[tuple[int, int, int]] = []

    @classmethod
    def of_request(cls, settings: DealSettings, passes: int, progress: Progress) -> "Budget":
        return cls(passes, progress, inf if settings.is_always_counted else _MOST_STEPS_A_REQUEST)

    def spend(self, steps: int, arithmetic: int = 0, kept_bytes: int = 0) -> None:
        self.steps += steps
        self._owed += arithmetic * self.passes
        self._bytes += kept_bytes
        if self.steps + self._owed >= self._next_report:
            self._next_report = self.steps + self._owed + STEPS_A_REPORT
            if self._has_bounds():
                self.expect(*self._forecast())
            self.report()

    def report(self) -> None:
        self.progress(self.fraction)

    def pay(self, arithmetic: int) -> None:
        """Some of the arithmetic is about to be done."""
        self._owed -= arithmetic
        self.steps += arithmetic
        self.expect(0)

    def expect(self, steps: float, owed: float = 0, kept_bytes: float = 0) -> None:
        """Give up now if so much more would be too much."""
        steps += self.steps
        is_too_large = self._bytes + kept_bytes > _MOST_BYTES and self._has_bounds()
        if is_too_large or steps > self._allowance or steps + self._owed + owed > self.limit:
            raise OverLimitError

    def through(self, items: Sequence[T], end: float) -> Iterator[T]:
        """The items in a scattered order, while the progress moves on to `end`.

        The first are thus a fair sample, and if the rest would cost too much at their rate, it gives up early.
        """
        stride = next(n for n in range(len(items) * 5 // 8, len(items) + 2) if gcd(n, len(items)) == 1)
        start, self._items = self.fraction, len(items)
        try:
            for done in range(len(items)):
                self._marks.append((self.steps, self._owed, self._bytes))
                self.fraction = start + (end - start) * done / len(items)
                yield items[(len(items) // 2 + done * stride) % len(items)]
        finally:
            self.fraction, self._marks = end, []

    def _has_bounds(self) -> bool:
        return self.limit < inf or self._allowance < inf

    def _forecast(self) -> tuple[float, ...]:
        """For the rest of the list, at the rate of the later half so far: the earlier made nodes that all share."""
        begun = len(self._marks)
        if not begun or self.steps - self._marks[0][0] < _SAMPLE_STEPS:
            return (0,)
        scale = (self._items - begun) / (begun - begun // 2) * min(1, begun / _SAMPLE_ITEMS)
        now = self.steps, self._owed, self._bytes
        return tuple((late - early) * scale for early, late in zip(self._marks[begun // 2], now, strict=True))

    def allow(self, steps: float, progress: Progress) -> None:
        """After `finish`, go on for at most so many steps more."""
        self._allowance, self.progress = self.steps + steps, progress

    def finish(self) -> None:
        """For a count that has been accepted, and outlives the job that made it."""
        self.limit, self._allowance, self.progress = inf, inf, no_progress

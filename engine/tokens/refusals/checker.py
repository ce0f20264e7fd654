"""Answers the many questions of one refusal, within an allowance of work."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.progress import Progress, held_at
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.token_types import MAX_TOKENS
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling import solver
from engine.tokens.shuffling.shuffler import glance

Counts = tuple[int, ...]

# Work is counted, never timed. Its unit is an easy question about a small board.
_ALLOWANCE = 70
_PLACES_A_UNIT = 1000
_UNITS_A_HARD_QUESTION = 20
# The part of its usual limits that the solver may use for one question.
_EFFORT = 0.02


class Closest(NamedTuple):
    counts: Counts | None
    # Whether it is proved that none are closer, or that there are none.
    is_final: bool


class Checker:
    """A question that would cost too much is answered with “unknown”: neither known to work nor known to fail."""

    def __init__(self, progress: Progress, allowance: float = _ALLOWANCE) -> None:
        self._progress = held_at(progress, 0)
        self._allowance = self._left = allowance
        self._known: dict[DealSettings, bool | None] = {}
        self._closest: dict[tuple[DealSettings, Counts, Counts], Closest] = {}

    def renewed(self) -> "Checker":
        """With its whole allowance again, so that one hard search does not starve the next."""
        self._left = self._allowance
        return self

    def give_up_on(self, settings: DealSettings) -> None:
        """For a request that a longer search has left undecided."""
        self._known[settings] = None

    def has_deal(self, settings: DealSettings) -> bool:
        return self._is_possible(settings) is True

    def has_no_deal(self, settings: DealSettings) -> bool:
        return self._is_possible(settings) is False

    def fewer(self, settings: DealSettings) -> Closest:
        """The closest counts with no more of any type."""
        return self._closest_within(settings, [0] * len(settings.types), settings.counts)

    def more(self, settings: DealSettings) -> Closest:
        """The closest counts with no fewer of any type."""
        return self._closest_within(settings, settings.counts, _most_counts(settings))

    def fewer_or_more(self, settings: DealSettings) -> Closest:
        return self._closest_within(settings, [0] * len(settings.types), _most_counts(settings))

    def _closest_within(self, settings: DealSettings, least: Sequence[int], most: Sequence[int]) -> Closest:
        if (key := (settings, tuple(least), tuple(most))) not in self._closest:
            counts, is_final = solver.closest_counts(settings, least, most, self._progress, _EFFORT)
            self._closest[key] = Closest(None if counts is None else tuple(counts.tolist()), is_final)
        return self._closest[key]

    def _is_possible(self, settings: DealSettings) -> bool | None:
        if settings not in self._known and self._left > 0:
            self._known[settings] = self._decide(settings)
        return self._known.get(settings)

    def _decide(self, settings: DealSettings) -> bool | None:
        self._left -= 1 + (len(settings.game.regions) + len(settings.ranges)) / _PLACES_A_UNIT
        if solver.is_slow(settings):
            answer = False if solver.is_ruled_out(settings, self._progress) else None
        else:
            answer = solver.is_possible(settings, self._progress, effort=_EFFORT)
        if answer is not None:
            return answer
        self._left -= _UNITS_A_HARD_QUESTION
        return glance(settings, self._progress) or None


def _most_counts(settings: DealSettings) -> Counts:
    """A type that was left out stays out, unless a range calls for it or no type is dealt."""
    rules = (*settings.ranges, *settings.rules)
    called_for = {rule.token for rule in rules if isinstance(rule, TokenRange) and rule.least}
    return tuple(
        MAX_TOKENS if count or name in called_for or not any(settings.counts) else 0
        for name, count in settings.tokens.items()
    )

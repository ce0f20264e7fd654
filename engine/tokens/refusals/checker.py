"""Answers the many questions of one refusal, within one allowance of work."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.progress import Progress, held_at
from engine.tokens.counting.budget import (
    FOR_A_DEAL,
    FOR_ODDS,
    SECOND,
    SUPPORTS_ONLY,
    Budget,
    OverLimitError,
    is_limited,
)
from engine.tokens.counting.chances import OddsCount
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.room import adds_up
from engine.tokens.counting.stacked import StackedCount, new_dealer
from engine.tokens.settings import DealSettings

T = TypeVar("T")
Counts = tuple[int, ...]

# Even with the allowance spent, a small question is answered.
_FEWEST_STEPS = SECOND // 20


class Checker:
    """A question that would cost too much is answered with “unknown”: neither known to work nor known to fail."""

    def __init__(self, progress: Progress, seconds: float, *, for_odds: bool = False) -> None:
        """`seconds` is the allowance, which is kept in steps. No question gets more than half of what is left."""
        self._progress = held_at(progress, 0)
        self._for_odds = for_odds
        self._steps_left = seconds * SECOND
        self._lists: dict[tuple[DealSettings, bool], list[Counts] | None] = {}
        self._known: dict[DealSettings, bool | None] = {}

    def has_deal(self, settings: DealSettings) -> bool:
        return self._is_possible(settings) is True

    def has_no_deal(self, settings: DealSettings) -> bool:
        return self._is_possible(settings) is False

    def works(self, settings: DealSettings) -> bool:
        """Whether the request would be met: it has a legal deal, and is not too much work."""
        if not is_limited(settings):
            return self.has_deal(settings)
        if self._known.get(settings) is False or not adds_up(settings):
            return False
        if self._for_odds:
            return bool(self._ask(settings, FOR_ODDS, lambda budget: OddsCount(settings, budget).is_possible))
        return bool(self._ask(settings, FOR_A_DEAL, lambda budget: new_dealer(settings, budget).is_possible))

    def possible_counts(self, settings: DealSettings, *, only_fullest: bool = False) -> list[Counts] | None:
        """Every request up to this one that has a legal deal, or those of them with the most tokens."""

        def count(budget: Budget) -> list[Counts]:
            return DealCount(settings, budget).possible_counts(only_fullest=only_fullest)

        if (settings, only_fullest) not in self._lists:
            found = None if settings.profile.spread else self._ask(settings, SUPPORTS_ONLY, count)
            self._lists[settings, only_fullest] = found
        return self._lists[settings, only_fullest]

    def possible_alone(self, settings: DealSettings, type_index: int) -> list[int]:
        """Each number of one type that could be balanced if there were no other types."""
        name = settings.types[type_index].name
        ranges = [each for each in settings.ranges if each.token == name]
        ranges += [replace(each, least=0) for each in settings.ranges if each.token is None]
        counts = (settings.game.spaces if each == type_index else 0 for each in settings.type_indexes)
        possible = self.possible_counts(replace(settings.with_counts(counts), ranges=ranges))
        return [counts[type_index] for counts in possible or ()]

    def _is_possible(self, settings: DealSettings) -> bool | None:
        def count(budget: Budget) -> bool:
            spread = settings.profile.spread
            return (StackedCount(settings, spread, budget) if spread else DealCount(settings, budget)).is_possible()

        if settings not in self._known:
            self._progress(0)
            self._known[settings] = adds_up(settings) and self._ask(settings, SUPPORTS_ONLY, count)
        return self._known[settings]

    def _ask(self, settings: DealSettings, passes: int, question: Callable[[Budget], T]) -> T | None:
        budget = Budget.on(settings, passes, self._progress, max(self._steps_left / 2, _FEWEST_STEPS))
        try:
            return question(budget)
        except OverLimitError:
            return None
        finally:
            self._steps_left -= budget.steps

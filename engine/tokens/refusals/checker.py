"""Answers the many questions of one refusal, within one allowance of work."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.progress import Progress, held_at
from engine.tokens.counting.chances import OddsCount
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.room import adds_up
from engine.tokens.counting.stacked import StackedCount
from engine.tokens.counting.work import MOST_STEPS, OverLimitError, Work
from engine.tokens.settings import TokenSettings

T = TypeVar("T")
Counts = tuple[int, ...]


class Checker:
    """A question that would cost too much gets the careful answer: not known to work, and not known to fail."""

    def __init__(self, progress: Progress, *, for_odds: bool = False) -> None:
        self._progress = held_at(progress, 0)
        self._for_odds = for_odds
        self._steps_left = MOST_STEPS
        self._known: dict[TokenSettings, bool | None] = {}

    def has_deal(self, settings: TokenSettings) -> bool:
        return self._is_possible(settings) is True

    def has_no_deal(self, settings: TokenSettings) -> bool:
        return self._is_possible(settings) is False

    def works(self, settings: TokenSettings) -> bool:
        """Whether the request would be met."""
        if self._for_odds:
            return adds_up(settings) and bool(self._ask(lambda work: OddsCount(settings, work).is_possible))
        return self.has_deal(settings)

    def possible_counts(self, settings: TokenSettings) -> list[Counts] | None:
        """Every request up to this one that has a legal deal."""
        if settings.profile.spread:
            return None
        return self._ask(lambda work: DealCount(settings, work).possible_counts())

    def possible_alone(self, settings: TokenSettings, kind: int) -> list[int]:
        """Each number of one type that could be balanced if there were no other types."""
        name = settings.types[kind].name
        ranges = [each for each in settings.ranges if each.token == name]
        ranges += [replace(each, least=0) for each in settings.ranges if each.token is None]
        counts = (settings.board.spaces if each == kind else 0 for each in settings.kinds)
        possible = self.possible_counts(replace(settings.with_counts(counts), ranges=ranges))
        return [counts[kind] for counts in possible or ()]

    def _is_possible(self, settings: TokenSettings) -> bool | None:
        def count(work: Work) -> bool:
            spread = settings.profile.spread
            return (StackedCount(settings, spread, work) if spread else DealCount(settings, work)).is_possible()

        if settings not in self._known:
            self._progress(0)
            self._known[settings] = adds_up(settings) and self._ask(count)
        return self._known[settings]

    def _ask(self, question: Callable[[Work], T]) -> T | None:
        work = Work(max(self._steps_left // 2, MOST_STEPS // 300), self._progress)
        try:
            return question(work)
        except OverLimitError:
            return None
        finally:
            self._steps_left -= work.steps

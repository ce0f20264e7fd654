"""Why a request is refused, and the nearest requests that are not."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.errors import GroundplanError
from engine.progress import Progress
from engine.tokens.counting.budget import FOR_A_DEAL, FOR_ODDS, MOST_SECONDS, Budget, OverLimitError, is_limited
from engine.tokens.counting.chances import OddsCount
from engine.tokens.counting.dealer import Dealer
from engine.tokens.counting.room import adds_up
from engine.tokens.counting.stacked import StackedDealer
from engine.tokens.refusals import fixes
from engine.tokens.refusals.causes import cause_in_ranges, cause_in_rules
from engine.tokens.refusals.checker import Checker
from engine.tokens.refusals.fixes import Fix as Fix
from engine.tokens.refusals.halving import fewest_that_fail
from engine.tokens.refusals.nearest_counts import by_trying, nearest_counts
from engine.tokens.restrictions import Restriction, ranges_of, single_restrictions
from engine.tokens.settings import DealSettings

# The most work that goes into finding a cause and fixes.
_SECONDS_IF_LIMITED, _SECONDS_IF_TOO_MUCH = 5, 1.5

Count = TypeVar("Count", bound=Dealer | StackedDealer | OddsCount)


class ImpossibleRequestError(GroundplanError):
    """No legal deal exists. There is always a fix, and each has been checked to have one."""

    def __init__(self, cause: str, fixes: tuple[Fix, ...]) -> None:
        self.cause = cause
        self.fixes = fixes
        super().__init__("\n".join([cause, "Any of these works:", *(f"- {fix.label}" for fix in fixes)]))


class TooMuchWorkError(ImpossibleRequestError):
    """A legal deal may exist, but counting would take too long or too much memory."""


def count_or_refuse(
    settings: DealSettings, build: Callable[[DealSettings, Budget], Count], progress: Progress, for_odds: bool = False
) -> Count:
    if not adds_up(settings):
        raise refusal(settings, progress)
    try:
        count = build(settings, Budget.on(settings, FOR_ODDS if for_odds else FOR_A_DEAL, progress))
    except OverLimitError:
        raise overload(settings, progress, for_odds=for_odds) from None
    if not count.is_possible:
        raise refusal(settings, progress)
    return count


def refusal(settings: DealSettings, progress: Progress) -> ImpossibleRequestError:
    checker = Checker(progress, _SECONDS_IF_LIMITED if is_limited(settings) else MOST_SECONDS)
    if in_the_way := _ranges_in_the_way(settings, checker):
        cause = cause_in_ranges(settings, in_the_way, checker)
    else:
        cause = cause_in_rules(replace(settings, ranges=()), checker)
    found = (
        *fixes.looser_ranges(settings, in_the_way, checker),
        *fixes.other_counts(settings, nearest_counts(settings, checker)),
        *fixes.lifted_limits(settings, checker),
        *fixes.larger_difference(settings, checker),
        *fixes.unstacked(settings, checker),
    )
    return ImpossibleRequestError(cause, found or (fixes.several_changes(settings, checker),))


def overload(settings: DealSettings, progress: Progress, *, for_odds: bool = False) -> TooMuchWorkError:
    checker = Checker(progress, _SECONDS_IF_TOO_MUCH, for_odds=for_odds)
    job = f"{'The odds of' if for_odds else 'Dealing'} {settings.counts_in_words}"
    reason = "Each token type multiplies the work."
    if settings.profile.spread:
        reason = f"There are too many ways to pick the {settings.game.words.group.many} and fill them."
    cause = f"{job} would take too much memory, or more than about {MOST_SECONDS} seconds. {reason}"
    found = (
        *fixes.other_counts(settings, by_trying(settings, checker)),
        *fixes.larger_difference(settings, checker),
        *fixes.unstacked(settings, checker),
    )
    return TooMuchWorkError(cause, found or (fixes.several_changes(settings, checker),))


def _ranges_in_the_way(settings: DealSettings, checker: Checker) -> list[Restriction]:
    """Ranges that cannot be met together, with none to spare. Empty if the request fails without any."""

    def fails(restrictions: list[Restriction]) -> bool:
        return checker.has_no_deal(replace(settings, ranges=ranges_of(restrictions)))

    return fewest_that_fail(single_restrictions(settings), fails) if settings.ranges and not fails([]) else []

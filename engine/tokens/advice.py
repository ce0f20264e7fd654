"""The errors that refuse a request, each put together from a cause and its fixes."""

from collections.abc import Sequence

from engine.errors import GroundplanError
from engine.progress import Progress
from engine.tokens.refusals.causes import cause_in_profile, cause_in_rules, request_in_words
from engine.tokens.refusals.checker import Checker
from engine.tokens.refusals.fixes import Fix as Fix
from engine.tokens.refusals.fixes import fixes_for
from engine.tokens.refusals.halving import fewest_that_fail
from engine.tokens.restrictions import Restriction, single_restrictions, with_only
from engine.tokens.settings import DealSettings


class ImpossibleRequestError(GroundplanError):
    """No legal deal exists. There is always a fix, and each has been checked to have one."""

    def __init__(self, cause: str, fixes: tuple[Fix, ...]) -> None:
        self.cause = cause
        self.fixes = fixes
        super().__init__("\n".join([cause, "Any of these works:", *(f"- {fix.label}" for fix in fixes)]))


class UndecidedRequestError(ImpossibleRequestError):
    """No legal deal was found, though one may exist."""


def refusal(settings: DealSettings, progress: Progress) -> ImpossibleRequestError:
    """For a request that has been proved to have no legal deal."""
    checker = Checker(progress)
    if in_the_way := _in_the_way(settings, checker):
        cause = cause_in_rules(settings, in_the_way, checker.renewed())
    else:
        cause = cause_in_profile(with_only(settings, []), checker.renewed())
    return ImpossibleRequestError(cause, fixes_for(settings, in_the_way, checker))


def undecided(settings: DealSettings, progress: Progress) -> UndecidedRequestError:
    """For a request for which neither the shuffle nor the solver came to an answer."""
    cause = (
        f"No deal {'to' if settings.players else 'of'} {request_in_words(settings)} was found that keeps every rule. "
        "One may exist, but the rules are too tight for the search to tell."
    )
    checker = Checker(progress)
    checker.give_up_on(settings)
    return UndecidedRequestError(cause, fixes_for(settings, single_restrictions(settings), checker))


def _in_the_way(settings: DealSettings, checker: Checker) -> list[Restriction]:
    """Rules and ranges that cannot be met together, with none to spare. Empty if the request fails without any."""

    def fails(restrictions: Sequence[Restriction]) -> bool:
        return checker.has_no_deal(with_only(settings, restrictions))

    restrictions = single_restrictions(settings)
    return fewest_that_fail(restrictions, fails) if restrictions and not fails([]) else []

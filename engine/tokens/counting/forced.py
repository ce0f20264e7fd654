"""Finds what the balance forces, which players could take for a fault."""

from contextlib import suppress
from math import inf

from engine.progress import Progress
from engine.tokens.counting.budget import SECOND, OverLimitError, is_limited
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.room import TypeIndexes

# With many types the search can cost far more than the deal, and a note is not worth that.
_MOST_STEPS = SECOND // 3


def forced_groups(count: DealCount, progress: Progress) -> list[tuple[str, TypeIndexes]]:
    """Each group of a single region that no legal deal leaves without these token types."""
    settings, game = count.settings, count.settings.game
    forced = []
    count.budget.allow(_MOST_STEPS if is_limited(settings) else inf, progress)
    try:
        with suppress(OverLimitError):
            for group in (group for group in game.groups if len(game.regions_of(group)) == 1):
                for measure, type_indexes in enumerate(count.measures):
                    if not _can_go_without(count, group, measure):
                        forced.append((group, type_indexes))
    finally:
        count.budget.finish()
    return forced


def _can_go_without(count: DealCount, group: str, measure: int) -> bool:
    for window in count.windows():
        none = (*window[:measure], (0, 0), *window[measure + 1 :])
        if window[measure][0] == 0 and count.deals(window, but={group: none}).support:
            return True
    return False

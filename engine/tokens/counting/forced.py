"""Finds what the balance forces, which players could take for a fault."""

from contextlib import suppress
from math import inf

from engine.progress import Progress
from engine.tokens.counting.budget import SECOND, OverLimitError, is_limited
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.room import Kinds

# With many types the search can cost far more than the deal, and a note is not worth that.
_MOST_STEPS = SECOND // 3


def forced_storms(count: DealCount, progress: Progress) -> list[tuple[str, Kinds]]:
    """Each storm of a single region that no legal deal leaves without these kinds of token."""
    settings, board = count.settings, count.settings.board
    forced = []
    count.work.allow(_MOST_STEPS if is_limited(settings) else inf, progress)
    try:
        with suppress(OverLimitError):
            for storm in (storm for storm in board.storms if len(board.regions_of(storm)) == 1):
                for measure, kinds in enumerate(count.measures):
                    if not _can_go_without(count, storm, measure):
                        forced.append((storm, kinds))
    finally:
        count.work.finish()
    return forced


def _can_go_without(count: DealCount, storm: str, measure: int) -> bool:
    for window in count.windows():
        none = (*window[:measure], (0, 0), *window[measure + 1 :])
        if window[measure][0] == 0 and count.deals(window, but={storm: none}).support:
            return True
    return False

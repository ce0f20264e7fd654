"""Draws legal deals, each with a chance proportional to the product of its tokens' weights.

A draw picks a window by its weight, walks down its count, and starts over if the deal belongs to
another window. Where the balance seldom binds, the one window is "no balance", and the draw starts
over on an unbalanced deal. Both are exact, and the settings alone decide which is used.
"""

from collections.abc import Container
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from engine.progress import Progress, held_at, portion
from engine.seeds import Stream
from engine.tokens.counting.areas import Window
from engine.tokens.counting.budget import SECOND, Budget, OverLimitError
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.nodes import Nodes
from engine.tokens.counting.room import TypeIndexes, asked
from engine.tokens.counting.tallies import Join, Node, choose, root_shares
from engine.tokens.settings import DealSettings

COUNT, SHUFFLE = "count", "shuffle"

# Up to this difference the windows are quicker to count than a trial is to run.
_TIGHT = 2
_TRIAL_DRAWS = 40
_ENOUGH_BALANCED = 6
# The progress after the trial, and after the windows are built.
_TRIED, _BUILT = 0.3, 0.7

# With many types or groups the search for forced tokens can cost far more than the deal, and a note is not worth that.
_MOST_STEPS_FOR_FORCED = SECOND // 3


class Drawn(NamedTuple):
    """What the count or the shuffle draws, and a `Deal` is made from."""

    # Each type's count by region code, for the regions that get any.
    tokens: dict[str, tuple[int, ...]]
    spread: tuple[tuple[str, ...], ...] = ()
    # It is legal, but may not have come up with its right chance.
    is_unsure: bool = False
    # About what shuffling it cost, in the steps of a `Budget`.
    steps: int = 0


class Dealer:
    """Making one builds the nodes and checks the cost. Most of the arithmetic waits for the first draw."""

    method = COUNT

    def __init__(self, settings: DealSettings, budget: Budget) -> None:
        self._count = count = DealCount(settings, budget)
        self._area_groups = {area.node: area.groups for area in count.areas}
        self._last_starts = [max(count.spans(measure), default=(0, 0))[0] for measure in range(len(count.measures))]
        self._roots: list[tuple[Window | None, Node]] = []
        self._running_totals: list[float] = []
        if settings.widest_gap <= _TIGHT or not self._can_do_without_windows():
            self._roots = list(count.roots(count.windows(), _BUILT).items())
            self._running_totals = []
        self._forced: list[tuple[str, TypeIndexes]] | None = None
        self._built = budget.fraction
        budget.finish()

    @property
    def is_possible(self) -> bool:
        return bool(self._roots)

    def draw(self, stream: Stream, progress: Progress) -> Drawn:
        if not self._running_totals:
            self._weigh(portion(progress, self._built, 1))
        while (areas := self._try(stream)) is None:
            progress(1)
        nodes = self._count.nodes
        return Drawn(tokens_by_region(nodes, descend(areas, nodes.regions, stream)))

    def forced(self, progress: Progress) -> list[tuple[str, TypeIndexes]]:
        """Each group of a single region that no legal deal leaves without these token types."""
        if self._forced is None:
            self._forced = _forced_groups(self._count, held_at(progress, 1))
        return self._forced

    def _can_do_without_windows(self) -> bool:
        """Count with no balance. That will do if it has no deal at all, or if enough of its deals are balanced."""
        count, settings = self._count, self._count.settings
        if not (root := count.deals(None)).support:
            return True
        self._roots = [(None, root)]
        if all(asked(settings, indexes) <= settings.widest_gap for indexes in count.measures):
            return True
        self._weigh(portion(count.budget.progress, 0, _TRIED))
        count.budget.fraction = _TRIED
        return self._is_often_balanced()

    def _weigh(self, progress: Progress) -> None:
        roots = [root for _, root in self._roots]
        self._count.nodes.weigh(roots, progress)
        self._running_totals = root_shares(roots).cumsum().tolist()

    def _is_often_balanced(self) -> bool:
        trial = Stream("", "trial")
        balanced = (draw for draw in range(_TRIAL_DRAWS) if self._try(trial) is not None)
        return len(list(islice(balanced, _ENOUGH_BALANCED))) == _ENOUGH_BALANCED

    def _try(self, stream: Stream) -> list[tuple[Node, int]] | None:
        """One draw, down to the key of each area. None if it is unbalanced or belongs to another window."""
        count = self._count
        window, root = self._roots[choose(self._running_totals, stream.fraction())]
        areas = descend([(root, count.nodes.target)], self._area_groups, stream)
        group_keys = dict.fromkeys(count.settings.game.groups, 0)
        for node, key in areas:
            for group in self._area_groups[node]:
                group_keys[group] += key
        for measure, totals in enumerate(zip(*map(count.cache.measured, group_keys.values()), strict=True)):
            if max(totals) - min(totals) > count.settings.widest_gap:
                return None
            own_start = min(min(totals), self._last_starts[measure])
            if window and window[measure][0] != own_start:
                return None
        return areas


def _forced_groups(count: DealCount, progress: Progress) -> list[tuple[str, TypeIndexes]]:
    """What the balance forces, which players could take for a fault."""
    game, forced = count.settings.game, []
    count.budget.allow(_MOST_STEPS_FOR_FORCED, progress)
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


def tokens_by_region(nodes: Nodes, regions: list[tuple[Node, int]]) -> dict[str, tuple[int, ...]]:
    return {nodes.regions[node].code: nodes.table.counts(key) for node, key in regions}


def descend(pending: list[tuple[Node, int]], stops: Container[Node], stream: Stream) -> list[tuple[Node, int]]:
    """Share out each node's key, at random, until it reaches the stops. Those that get no token are left out."""
    reached = []
    while pending:
        node, key = pending.pop()
        if not key:
            continue
        if node in stops:
            reached.append((node, key))
        elif isinstance(node, Join):
            pending += node.split(key, stream.fraction())
    return reached

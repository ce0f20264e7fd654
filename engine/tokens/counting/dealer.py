"""Draws legal deals, each with a chance proportional to the product of its tokens' weights.

A draw picks a window by its weight, walks down its count, and starts over if the deal belongs to
another window. Where the balance seldom binds, the one window is "no balance", and the draw starts
over on an unbalanced deal. Both are exact, and the settings alone decide which is used.
"""

from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.progress import Progress, no_progress, portion
from engine.seeds import Stream
from engine.tokens.counting.count import DealCount, Window
from engine.tokens.counting.nodes import Nodes
from engine.tokens.counting.tallies import Join, Node, choose, end_to_end
from engine.tokens.counting.work import Work
from engine.tokens.settings import TokenSettings

# Up to this difference the windows are quicker to count than a trial is to run.
_TIGHT = 2
_TRIAL_DRAWS = 40
_ENOUGH_BALANCED = 6


class Drawn(NamedTuple):
    # Each type's count by region code, for the regions that get any.
    tokens: dict[str, tuple[int, ...]]
    spread: tuple[tuple[str, ...], ...] = ()


class Dealer:
    def __init__(self, settings: TokenSettings, work: Work) -> None:
        progress = work.progress
        self._count = count = DealCount(settings, work)
        self._area_storms = {area.node: area.storms for area in count.areas}
        self._last_starts = [max(count.spans(measure), default=(0, 0))[0] for measure in range(len(count.measures))]
        if is_loose := settings.storm_difference > _TIGHT:
            self._use([None], portion(progress, 0, 0.1))
        if not is_loose or (self.is_possible and not self._is_often_balanced()):
            self._use(list(count.windows()), portion(progress, 0.1, 1))
        self.forced = list(self._forced()) if self.is_possible else []
        work.finish()

    @property
    def is_possible(self) -> bool:
        return bool(self._roots)

    def draw(self, stream: Stream, progress: Progress = no_progress) -> Drawn:
        while (areas := self._try(stream)) is None:
            progress(1)
        nodes = self._count.nodes
        return Drawn(tokens_by_region(nodes, descend(areas, nodes.regions, stream)))

    def _use(self, windows: list[Window | None], progress: Progress) -> None:
        candidates = ((window, self._count.deals(window)) for window in windows)
        self._roots = [(window, root) for window, root in candidates if root.support]
        if roots := [root for _, root in self._roots]:
            self._count.nodes.weigh(roots, progress)
            self._running_totals = np.cumsum(end_to_end(roots).shares()).tolist()

    def _is_often_balanced(self) -> bool:
        trial = Stream("", "trial")
        balanced = (draw for draw in range(_TRIAL_DRAWS) if self._try(trial) is not None)
        return len(list(islice(balanced, _ENOUGH_BALANCED))) == _ENOUGH_BALANCED

    def _try(self, stream: Stream) -> list[tuple[Node, int]] | None:
        """One draw, down to the key of each area. None if it is unbalanced or belongs to another window."""
        count = self._count
        window, root = self._roots[choose(self._running_totals, stream.fraction())]
        areas = descend([(root, count.nodes.target)], self._area_storms, stream)
        storm_keys = dict.fromkeys(count.settings.board.storms, 0)
        for node, key in areas:
            for storm in self._area_storms[node]:
                storm_keys[storm] += key
        for measure, totals in enumerate(zip(*map(count.measured, storm_keys.values()), strict=True)):
            if max(totals) - min(totals) > count.settings.storm_difference:
                return None
            own_start = min(min(totals), self._last_starts[measure])
            if window and window[measure][0] != own_start:
                return None
        return areas

    def _forced(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each storm of a single region that no legal deal leaves without these kinds of token."""
        count = self._count
        lone_storms = [
            storm for storm in count.settings.board.storms if len(count.settings.board.regions_of(storm)) == 1
        ]
        for storm in lone_storms:
            for measure, kinds in enumerate(count.measures):
                without = (
                    count.deals(window, but=((storm, _with_none_of(window, measure)),))
                    for window in count.windows()
                    if window[measure][0] == 0
                )
                if not any(deals.support for deals in without):
                    yield storm, kinds


def _with_none_of(window: Window, measure: int) -> Window:
    return tuple((0, 0) if place == measure else span for place, span in enumerate(window))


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

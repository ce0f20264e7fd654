"""Reads the odds from a count: the chance of each root flows down to the keys of regions and groups."""

from collections import Counter
from collections.abc import Iterator
from math import prod

import numpy as np

from engine.progress import Progress, held_at, portion
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.nodes import paced
from engine.tokens.counting.stacked import StackedCount
from engine.tokens.counting.tallies import Node, root_shares
from engine.tokens.histograms import Bins, Floats, Place
from engine.tokens.settings import DealSettings, Span

ByRegion = dict[str, float]

# The progress after the nodes are built, and after they are weighed.
_BUILT, _WEIGHED = 0.5, 0.75


class OddsCount:
    """Making one builds the nodes and checks the cost. The arithmetic waits until it is asked for."""

    def __init__(self, settings: DealSettings, budget: Budget) -> None:
        self._settings = settings
        # Each root has one key, and a sign or, if stacked, the share of the legal picks that it is part of.
        self._roots: dict[Node, float] = {}
        self._groups: list[tuple[Node, Place]] = []
        if spread := settings.profile.spread:
            stacked = StackedCount(settings, spread, budget)
            self._nodes = stacked.nodes
            picks = stacked.picks.all()
            legal = list(filter(None, map(stacked.factors, budget.through(picks, _BUILT))))
            uses = Counter(factor for factors in legal for factor in factors)
            self._roots = {factor: times / len(legal) for factor, times in uses.items()}
        else:
            count = DealCount(settings, budget)
            self._nodes = count.nodes
            self._roots = {root: sign for sign, root in signed_roots(count)}
            for group in settings.game.groups:
                # A group that shares only some of its regions with another is split among several nodes.
                if len(areas := [area for area in count.areas if group in area.groups]) == 1:
                    self._groups.append((areas[0].node, Place(group, is_group=True)))
        budget.finish()

    @property
    def is_possible(self) -> bool:
        return bool(self._roots)

    def histograms(self, bins: Bins, progress: Progress) -> tuple[Floats, frozenset[Place]]:
        """The chance of each bin, and the places whose bins those are: all regions, and the groups that have a node."""
        of_groups = self._spread(progress)
        places = [(node, Place(region.code)) for node, region in self._nodes.regions.items()] + self._groups
        chances = np.zeros(bins.size)
        for node, place in places:
            if node.is_weighed and node.support:
                counts = bins.with_total(self._nodes.table.counts_of(node.support).T)
                flows = of_groups.get(node, node.tally.chances)
                np.add.at(chances, bins.starts[bins.rows[place]] + counts, flows[:, None])
        if self._settings.profile.spread:  # A region has no node in the picks that close it to every type.
            chances[bins.starts] += 1 - bins.sums(chances)
        regions = map(Place, self._settings.game.by_code)
        return chances.clip(0, 1), frozenset([*regions, *(place for _, place in self._groups)])

    def _spread(self, progress: Progress) -> dict[Node, Floats]:
        """Give the tally of each region's node its chances. A join's are used up, so those of groups are returned."""
        roots, shares = list(self._roots), np.array(list(self._roots.values()), np.float64)
        self._nodes.weigh([node for node in self._nodes.regions if node.support], held_at(progress, _BUILT))
        above = self._nodes.weigh(roots, portion(progress, _BUILT, _WEIGHED))
        if not self._settings.profile.spread:
            shares *= root_shares(roots)
            shares /= shares.sum()
        for root, share in zip(roots, shares[:, None], strict=True):
            root.tally.chances = share
        group_nodes, of_groups = dict(self._groups), dict[Node, Floats]()
        for join, report in paced(above[::-1], portion(progress, _WEIGHED, 1)):
            if join in group_nodes:
                of_groups[join] = join.tally.chances.copy()
            join.spread(report)
        return of_groups


def signed_roots(count: DealCount) -> Iterator[tuple[int, Node]]:
    """Counts that add up to each legal deal once: each span, less its deals that avoid the span's lowest total.

    Every deal in them is legal, so the subtraction costs no precision to speak of.
    """
    signs: list[dict[Span, int]] = []
    for measure in range(len(count.measures)):
        spans = count.spans(measure)
        narrower = [(lowest + 1, highest) for lowest, highest in spans[:-1] if lowest < highest]
        signs.append(dict.fromkeys(spans, 1) | dict.fromkeys(narrower, -1))
    for window, root in count.roots(count.windows(list(map(list, signs))), _BUILT).items():
        yield prod(by_span[span] for by_span, span in zip(signs, window, strict=True)), root

"""Reads the odds from a count: the chance of each root flows down to the keys of the regions."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import prod

import numpy as np

from engine.progress import Progress, checkpoint, portion
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.keys import Span
from engine.tokens.counting.stacked import StackedCount
from engine.tokens.counting.tallies import Floats, Node, end_to_end
from engine.tokens.counting.work import Work
from engine.tokens.settings import TokenSettings

ByRegion = dict[str, float]


class OddsCount:
    """Making one builds the nodes and checks the cost. The arithmetic waits until it is asked for."""

    def __init__(self, settings: TokenSettings, work: Work) -> None:
        self._settings = settings
        # Each root has one key, and a sign or, if stacked, the share of the legal picks that it is part of.
        self._roots: dict[Node, float] = {}
        if spread := settings.profile.spread:
            stacked = StackedCount(settings, spread, work)
            self._nodes = stacked.nodes
            picks = stacked.picks.all()
            work.expect(len(picks) * 200_000)
            legal = list(filter(None, map(stacked.factors, picks)))
            uses = Counter(factor for factors in legal for factor in factors)
            self._roots = {factor: times / len(legal) for factor, times in uses.items()}
        else:
            count = DealCount(settings, work)
            self._nodes = count.nodes
            if count.is_possible():
                self._roots = {root: sign for sign, root in signed_roots(count)}

    @property
    def is_possible(self) -> bool:
        return bool(self._roots)

    def means_and_chances(self, progress: Progress) -> tuple[tuple[ByRegion, ...], tuple[ByRegion, ...]]:
        """For each type, each region's mean count and its chance of at least one."""
        flows, settings = self._flows(progress), self._settings
        means = {code: np.zeros(len(settings.types)) for code in settings.board.by_code}
        chances = {code: np.zeros(len(settings.types)) for code in settings.board.by_code}
        for node, region in self._nodes.regions.items():
            if node in flows:
                tokens = np.array([self._nodes.table.counts(key) for key in node.key_list])
                means[region.code] += (flows[node][:, None] * tokens).sum(axis=0)
                chances[region.code] += (flows[node][:, None] * (tokens > 0)).sum(axis=0)
        return (
            tuple({code: max(0.0, float(each[kind])) for code, each in means.items()} for kind in settings.kinds),
            tuple(
                {code: min(1.0, max(0.0, float(each[kind]))) for code, each in chances.items()}
                for kind in settings.kinds
            ),
        )

    def _flows(self, progress: Progress) -> dict[Node, Floats]:
        """The chance of each key of each region's node."""
        roots, shares = list(self._roots), np.array(list(self._roots.values()), np.float64)
        joins = self._nodes.weigh(roots, portion(progress, 0, 0.5))
        if not self._settings.profile.spread:
            shares *= end_to_end(roots).shares()
            shares /= shares.sum()
        flows: dict[Node, Floats] = dict(zip(roots, shares[:, None], strict=True))
        for done, join in enumerate(reversed(joins)):
            if join in flows and join not in self._nodes.regions:
                for child, flow in join.spread(flows.pop(join), checkpoint(progress, 0.5 + done / len(joins) / 2)):
                    flows[child] = flows.get(child, 0) + flow
        return flows


def signed_roots(count: DealCount) -> Iterator[tuple[int, Node]]:
    """Counts that add up to each legal deal once: each span, less its deals that avoid the span's lowest total.

    Every deal in them is legal, so the subtraction costs no precision to speak of.
    """

    def signed_spans(measure: int) -> list[tuple[int, Span]]:
        spans = count.spans(measure)
        return [(1, span) for span in spans] + [(-1, (lowest + 1, highest)) for lowest, highest in spans[:-1]]

    for choice in product(*map(signed_spans, range(len(count.measures)))):
        root = count.deals(tuple(span for _, span in choice))
        if root.support:
            yield prod(sign for sign, _ in choice), root

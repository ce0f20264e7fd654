"""The exact odds of a request, read from the same count that the draw uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np

from engine.progress import Progress, checkpoint, held_at, no_progress, portion
from engine.tokens.advice import refusal
from engine.tokens.boards.token_types import MANSIONS, MOBILE_HOMES
from engine.tokens.counting.count import DealCount
from engine.tokens.counting.keys import Span
from engine.tokens.counting.tallies import Floats, Node, end_to_end
from engine.tokens.settings import TokenSettings, check_settings

ByRegion = dict[str, float]


@dataclass(frozen=True)
class TokenOdds:
    settings: TokenSettings
    # For each type in turn: the mean count, and the chance of at least one.
    means: tuple[ByRegion, ...]
    chances: tuple[ByRegion, ...]

    @property
    def by_type(self) -> dict[str, ByRegion]:
        return {each.name: means for each, means in zip(self.settings.types, self.means, strict=True)}

    @property
    def chance_by_type(self) -> dict[str, ByRegion]:
        return {each.name: chances for each, chances in zip(self.settings.types, self.chances, strict=True)}

    @property
    def mansions(self) -> ByRegion:
        return self.settings.share_of(MANSIONS, self.means)

    @property
    def mobile_homes(self) -> ByRegion:
        return self.settings.share_of(MOBILE_HOMES, self.means)

    @property
    def mansion_chance(self) -> ByRegion:
        return self.settings.share_of(MANSIONS, self.chances)

    @property
    def mobile_home_chance(self) -> ByRegion:
        return self.settings.share_of(MOBILE_HOMES, self.chances)

    def storm_means(self) -> dict[str, list[float]]:
        board = self.settings.board
        return {
            storm: [sum(means[region.code] for region in board.regions_of(storm)) for means in self.means]
            for storm in board.storms
        }


def token_odds(settings: TokenSettings, *, progress: Progress = no_progress) -> TokenOdds:
    """Each region's mean number of each token, and its chance of at least one."""
    check_settings(settings)
    count = DealCount(settings, held_at(progress, 0))
    if not count.is_possible():
        raise refusal(settings, progress)
    signs, roots = zip(*signed_roots(count), strict=True)
    joins = count.weigh(roots, portion(progress, 0, 0.5))
    shares = end_to_end(roots).shares() * signs
    chances: dict[Node, Floats] = dict(zip(roots, (shares / shares.sum())[:, None], strict=True))
    for done, join in enumerate(reversed(joins)):
        if join in chances and join not in count.regions:
            for child, flow in join.spread(chances.pop(join), checkpoint(progress, 0.5 + done / len(joins) / 2)):
                chances[child] = chances.get(child, 0) + flow

    means: tuple[ByRegion, ...] = tuple({} for _ in settings.kinds)
    at_least_one: tuple[ByRegion, ...] = tuple({} for _ in settings.kinds)
    for node, region in count.regions.items():
        tokens = np.array([count.table.counts(key) for key in node.key_list])
        for kind in settings.kinds:
            means[kind][region.code] = max(0.0, float((chances[node] * tokens[:, kind]).sum()))
            at_least_one[kind][region.code] = min(1.0, max(0.0, float(chances[node][tokens[:, kind] > 0].sum())))
    return TokenOdds(settings, means, at_least_one)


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

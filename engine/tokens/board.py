"""A game board: regions, their spaces and their storms."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

MAX_SPACES = 400
MAX_STORMS = 20
MAX_STORMS_A_REGION = 3
MAX_OVERLAP = 5000


@dataclass(frozen=True)
class Region:
    code: str
    name: str
    spaces: int
    storms: tuple[str, ...]


@dataclass(frozen=True)
class Board:
    regions: tuple[Region, ...]
    name: str = field(default="USA", compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def by_code(self) -> dict[str, Region]:
        return {region.code: region for region in self.regions}

    @cached_property
    def storms(self) -> tuple[str, ...]:
        return tuple(sorted({storm for region in self.regions for storm in region.storms}))

    @property
    def spaces(self) -> int:
        return sum(region.spaces for region in self.regions)

    def regions_of(self, storm: str) -> list[Region]:
        return [region for region in self.regions if storm in region.storms]


def linked_groups(storm_sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Storms joined, directly or through others, by standing in one set."""
    groups: list[frozenset[str]] = []
    for storms in filter(None, storm_sets):
        touching = [group for group in groups if group & storms]
        groups = [group for group in groups if not group & storms] + [storms.union(*touching)]
    return groups


def overlap_scores(regions: Iterable[Region]) -> dict[frozenset[str], int]:
    """For each linked group of storms, the number of ways to fill its shared spaces with counts of tokens.

    The exact count tries those ways, so this bounds its work.
    """
    shared: dict[frozenset[str], int] = {}
    for region in regions:
        if len(storms := frozenset(region.storms)) > 1:
            shared[storms] = shared.get(storms, 0) + region.spaces
    scores = dict.fromkeys(linked_groups(shared), 1)
    for storms, spaces in shared.items():
        scores[next(group for group in scores if storms <= group)] *= (spaces + 1) * (spaces + 2) // 2
    return scores

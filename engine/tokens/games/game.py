"""A game: its regions with their spaces and groups, its token types, and how it is drawn."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from engine.tokens.games.appearance import GameLook
from engine.tokens.games.rules import Rule
from engine.tokens.games.token_types import USA_TYPES, TokenType, Words
from engine.tokens.games.us_states import is_usa, us_states

MAX_SPACES = 2000
MAX_GROUPS = 20
MAX_GROUPS_A_REGION = 3
MAX_OVERLAP = 5000
# A cluster with more links is refused without being scored.
_MOST_LINKS = 60

Amount = TypeVar("Amount", int, float)


@dataclass(frozen=True)
class Region:
    code: str
    name: str
    spaces: int
    groups: tuple[str, ...]


@dataclass(frozen=True)
class Game:
    regions: tuple[Region, ...]
    name: str = field(default="USA", compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    types: tuple[TokenType, ...] = USA_TYPES
    words: Words = field(default_factory=Words)
    # The regions that get a limit checkbox. None gives the usual three on the USA, and none elsewhere.
    limit_codes: tuple[str, ...] | None = None
    look: GameLook = field(default_factory=GameLook)
    # Codes. Each pair is sorted, and so are the pairs.
    neighbour_pairs: tuple[tuple[str, str], ...] = ()
    # Its usual rules, and its usual number of players. With players, a type for each takes the place of `types`.
    rules: tuple[Rule, ...] = ()
    players: int = 0

    @cached_property
    def by_code(self) -> dict[str, Region]:
        return {region.code: region for region in self.regions}

    @cached_property
    def groups(self) -> tuple[str, ...]:
        return tuple(sorted({group for region in self.regions for group in region.groups}))

    @cached_property
    def neighbours(self) -> dict[str, tuple[str, ...]]:
        """For every region, by code."""
        found: dict[str, list[str]] = {code: [] for code in self.by_code}
        for first, second in self.neighbour_pairs:
            found[first].append(second)
            found[second].append(first)
        return {code: tuple(sorted(others)) for code, others in found.items()}

    @property
    def has_neighbours(self) -> bool:
        return any(self.neighbours.values())

    @cached_property
    def spaces(self) -> int:
        return sum(region.spaces for region in self.regions)

    @cached_property
    def _known_by_code(self) -> frozenset[str]:
        is_usa_game = self.words == Words() and not self.look.picture and is_usa(self.regions)
        return frozenset(us_states() if is_usa_game else ())

    def called(self, code: str) -> str:
        """A region in a sentence. Players know US states by their codes, but other codes are often made up."""
        return code if code in self._known_by_code or code not in self.by_code else self.by_code[code].name

    def regions_of(self, group: str) -> list[Region]:
        return self._by_group.get(group, [])

    @cached_property
    def _by_group(self) -> dict[str, list[Region]]:
        return {group: [region for region in self.regions if group in region.groups] for group in self.groups}

    def group_sums(self, by_type: Sequence[Mapping[str, Amount]]) -> dict[str, list[Amount]]:
        """For each group, each token type's sum over its regions."""
        return {
            group: [sum(amounts.get(region.code, 0) for region in self.regions_of(group)) for amounts in by_type]
            for group in self.groups
        }


def linked_clusters(group_sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Joins the sets that have a group in common, directly or through other sets."""
    clusters: list[frozenset[str]] = []
    for groups in filter(None, group_sets):
        touching = [cluster for cluster in clusters if cluster & groups]
        clusters = [cluster for cluster in clusters if not cluster & groups] + [groups.union(*touching)]
    return clusters


def best_cut(links: Sequence[frozenset[str]]) -> int:
    """A link is a set of groups that share regions. Returns the index of the one that splits them most evenly."""

    def largest_cluster_without(cut: int) -> int:
        return max(map(len, linked_clusters([*links[:cut], *links[cut + 1 :]])), default=0)

    return min(range(len(links)), key=largest_cluster_without)


def overlap_scores(regions: Iterable[Region]) -> dict[frozenset[str], int]:
    """For each cluster of groups, how hard it is to count, as docs/game-files.md explains. Exact up to the limit."""
    spaces: dict[frozenset[str], int] = {}
    for region in regions:
        if len(groups := frozenset(region.groups)) > 1:
            spaces[groups] = spaces.get(groups, 0) + region.spaces

    def score(links: list[frozenset[str]], above: int) -> int:
        if above > MAX_OVERLAP or len(links) > _MOST_LINKS:
            return MAX_OVERLAP + 1
        shared = spaces[links.pop(best_cut(links))]
        above *= (shared + 1) * (shared + 2) // 2
        sides = ([link for link in links if link <= cluster] for cluster in linked_clusters(links))
        return max((score(side, above) for side in sides), default=above)

    return {cluster: score([link for link in spaces if link <= cluster], 1) for cluster in linked_clusters(spaces)}

"""A game: its regions with their spaces and groups, its token types, and how it is drawn."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from engine.tokens.games.appearance import GameLook
from engine.tokens.games.rules import Rule, TokenRange
from engine.tokens.games.token_types import USA_TYPES, TokenType, Words
from engine.tokens.games.us_states import is_usa, shared_borders, us_states

MAX_SPACES = 2000
MAX_GROUPS = 20
MAX_GROUPS_A_REGION = 3
MAX_NEIGHBOUR_PAIRS = 20_000
MAX_RULES = 2000

Amount = TypeVar("Amount", int, float)


@dataclass(frozen=True)
class Region:
    code: str
    name: str
    spaces: int
    groups: tuple[str, ...]


def spaces_in(regions: Iterable[Region]) -> int:
    return sum(region.spaces for region in regions)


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

    @property
    def title(self) -> str:
        """To name other things after. A spreadsheet's game is called by its file, whose ending is left out here."""
        return re.sub(r"(?i)(?<=.)\.(csv|tsv|txt|xlsx|ods)$", "", self.name)

    @cached_property
    def by_code(self) -> dict[str, Region]:
        return {region.code: region for region in self.regions}

    @cached_property
    def places(self) -> dict[str, int]:
        """Each region's index in `regions`, by its code."""
        return {code: place for place, code in enumerate(self.by_code)}

    @cached_property
    def groups(self) -> tuple[str, ...]:
        return tuple(sorted({group for region in self.regions for group in region.groups}))

    @cached_property
    def neighbours(self) -> dict[str, tuple[str, ...]]:
        """For every region, by code. A board of the USA that names none has those of the states' borders."""
        found: dict[str, list[str]] = {code: [] for code in self.by_code}
        pairs = self.neighbour_pairs or (shared_borders(found) if is_usa(self.regions) else ())
        for first, second in pairs:
            found[first].append(second)
            found[second].append(first)
        return {code: tuple(sorted(others)) for code, others in found.items()}

    @property
    def has_neighbours(self) -> bool:
        return any(self.neighbours.values())

    @cached_property
    def spaces(self) -> int:
        return spaces_in(self.regions)

    @cached_property
    def _known_by_code(self) -> frozenset[str]:
        is_usa_game = self.words == Words() and not self.look.picture and is_usa(self.regions)
        return frozenset(us_states() if is_usa_game else ())

    def called(self, code: str) -> str:
        """A region in a sentence. Players know US states by their codes, but other codes are often made up."""
        return code if code in self._known_by_code or code not in self.by_code else self.by_code[code].name

    def regions_of(self, group: str) -> list[Region]:
        return self._by_group.get(group, [])

    def regions_in(self, given: TokenRange) -> list[Region]:
        return self.regions_of(given.region) if given.is_group else [self.by_code[given.region]]

    @cached_property
    def _by_group(self) -> dict[str, list[Region]]:
        return {group: [region for region in self.regions if group in region.groups] for group in self.groups}

    def group_sums(self, by_type: Sequence[Mapping[str, Amount]]) -> dict[str, list[Amount]]:
        """For each group, each token type's sum over its regions."""
        return {
            group: [sum(amounts.get(region.code, 0) for region in self.regions_of(group)) for amounts in by_type]
            for group in self.groups
        }

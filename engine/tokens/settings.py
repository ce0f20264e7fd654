"""What a deal is asked to be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine.text.numbers import is_whole, store_plain_numbers
from engine.text.phrases import listed
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import MAX_SPACES, Game, Region
from engine.tokens.games.rules import ALL_TYPES, Apart, Rule, TokenRange, is_plain_range
from engine.tokens.games.token_types import (
    MANSIONS,
    MAX_TYPES,
    MIN_PLAYERS,
    MOBILE_HOMES,
    USA_TYPES,
    Noun,
    TokenType,
    find_type_index,
    new_type,
    player_types,
)
from engine.tokens.games.us_states import is_usa
from engine.tokens.profiles.profile import EACH, NO_BALANCE, Profile, Weights

USUAL_LIMITS = ("FL", "TX", "CA")

T = TypeVar("T")
Span = tuple[int, int]  # lowest, highest


class Bounds(NamedTuple):
    """What a region may hold, by its spaces, weights, limit and ranges. A span that runs backwards allows nothing."""

    by_type: tuple[Span, ...]
    in_all: Span

    def room(self, type_indexes: Iterable[int]) -> int:
        """The most tokens of these types that it allows."""
        return min(self.in_all[1], sum(self.by_type[index][1] for index in type_indexes))


@dataclass(frozen=True)
class DealSettings:
    profile: Profile
    game: Game = field(default_factory=usa_game)
    # Counts by type name. A type that is left out gets the game's own, and a name that the game lacks adds a type.
    tokens: Mapping[str, int] = field(default_factory=dict, hash=False)
    limits: frozenset[str] = frozenset()
    # In place of the profile's acceptable group difference.
    difference: int | None = None
    ranges: Sequence[TokenRange] = ()
    # Those of the ranges that hold for one deal only, as in a re-deal. They are dealt like the others.
    one_off: frozenset[TokenRange] = field(default=frozenset(), compare=False)
    # All that are in force but the plain ranges, which move to `ranges`. None gives the game's usual rules.
    rules: Sequence[Rule] = None  # type: ignore[assignment]
    # With any, a type for each takes the place of the game's types and of `tokens`. None gives the game's usual number.
    players: int = None  # type: ignore[assignment]
    # By type name, in place of the game's own.
    values: Mapping[str, int] = field(default_factory=dict, hash=False)
    # Version 2.0.0 counted every request, however long that took, and its codes and set-ups must give their deals.
    is_always_counted: bool = False
    # The game's, and then any that were added.
    types: tuple[TokenType, ...] = field(init=False)

    def __post_init__(self) -> None:
        self._store(limits=frozenset(self.limits), profile=self.profile.for_game(self.game))
        self._store(players=self.game.players if self.players is None else self.players)
        store_plain_numbers(self, "difference", "players")
        self._complete_tokens()
        given = [*self.ranges, *(self.game.rules if self.rules is None else self.rules)]
        rules = dict.fromkeys(map(self._named, given))
        ranges = (each for each in rules if isinstance(each, TokenRange) and is_plain_range(each))
        self._store(ranges=tuple(sorted(ranges, key=_range_order)), rules=tuple(filterfalse(is_plain_range, rules)))
        self._store(one_off=self.one_off.intersection(self.ranges))

    def _store(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _complete_tokens(self) -> None:
        """Gives every type a count and a value, under its proper name."""
        has_players = is_whole(self.players, MIN_PLAYERS, MAX_TYPES)
        types = list(player_types(self.players, self.game.spaces) if has_players else self.game.types)
        counts, values = {each.name: each.count for each in types}, {}
        for name, count in () if has_players else self.tokens.items():
            if (index := find_type_index(types, name)) is None:
                index = len(types)
                types.append(new_type(name, types, self.tokens))
            counts[types[index].name] = int(count) if isinstance(count, np.integer) else count
        for name, value in self.values.items():
            if (index := find_type_index(types, name)) is not None:
                name, types[index] = types[index].name, replace(types[index], value=value)
            values[name] = value
        self._store(types=tuple(types), tokens=counts, values=values)

    def _named(self, rule: Rule) -> Rule:
        """With its types under their proper names. A range may name a group in place of a region, and "each" type."""
        if isinstance(rule, Apart):
            return Apart(tuple(sorted(set(map(self._name_of, rule.tokens)))))
        if not isinstance(rule, TokenRange):
            return rule
        if rule.region not in self.game.by_code and rule.region in self.game.groups:
            rule = replace(rule, is_group=True)
        if rule.token is None or (name := self._name_of(rule.token)) == rule.token != EACH:
            return rule
        is_each = name == EACH and EACH not in self.tokens
        return replace(rule, token=None if is_each else name, is_each=is_each)

    def _name_of(self, spelling: str) -> str:
        if spelling in self.tokens or (index := find_type_index(self.types, spelling)) is None:
            return spelling
        return self.types[index].name

    def indexes_of(self, names: Iterable[str]) -> tuple[int, ...]:
        """Of those types that there are."""
        return tuple(index for name in names if (index := find_type_index(self.types, name)) is not None)

    @cached_property
    def layers(self) -> tuple[tuple[int, ...], ...]:
        """The indexes of the first layer's types, and of the second's if it has any tokens."""
        first, second = (
            tuple(index for index, each in enumerate(self.types) if each.is_on_top == is_on_top)
            for is_on_top in (False, True)
        )
        return (first, second) if any(self.counts[index] for index in second) else (first,)

    @property
    def spare_spaces(self) -> int:
        """So many players, whom the seed picks, get one token more than `counts` says."""
        return self.game.spaces % self.players if self.players else 0

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """In the order of `types`."""
        return tuple(self.tokens[each.name] for each in self.types)

    def count_of(self, token: TokenType) -> int:
        """0 in a game without that type."""
        return 0 if (index := find_type_index(self.types, token.name)) is None else self.counts[index]

    @property
    def type_indexes(self) -> tuple[int, ...]:
        return tuple(range(len(self.types)))

    @property
    def listed_indexes(self) -> tuple[int, ...]:
        """The types to show. Once others are added, those of the game's that have no tokens are not in play."""
        own = len(self.game.types)
        has_added = not self.players and len(self.types) > own
        return tuple(index for index, count in enumerate(self.counts) if count or index >= own or not has_added)

    @cached_property
    def weights(self) -> tuple[Weights, ...]:
        return tuple(self.profile.weights_of(each.noun) for each in self.types)

    @property
    def group_difference(self) -> int:
        return self.profile.difference_for(self.game, self.players) if self.difference is None else self.difference

    @property
    def widest_gap(self) -> int:
        """Between two groups' totals in a legal deal. With no balance, that can be more than any stated difference."""
        return MAX_SPACES if self.group_difference == NO_BALANCE else self.group_difference

    @property
    def standing_ranges(self) -> tuple[TokenRange, ...]:
        return tuple(each for each in self.ranges if each not in self.one_off)

    @cached_property
    def offered_limits(self) -> tuple[str, ...]:
        """The regions with a checkbox: the game's own, and any other whose limit is in force."""
        own = usual_limits(self.game) if self.game.limit_codes is None else self.game.limit_codes
        return (*own, *sorted(self.limits.difference(own)))

    @property
    def counts_in_words(self) -> str:
        """Such as "10 mansions and 1 mobile home"."""
        if self.players:
            return f"{self.players} players"
        return listed(self.types[index].noun.counted(self.counts[index]) for index in self.listed_indexes)

    def with_counts(self, counts: Iterable[int]) -> "DealSettings":
        return replace(self, tokens=self.by_name(counts))

    def by_name(self, by_type: Iterable[T]) -> dict[str, T]:
        """Takes a value for each type in turn."""
        return {each.name: value for each, value in zip(self.types, by_type, strict=True)}

    def share_of(self, token: TokenType, by_type: Sequence[dict[str, T]]) -> dict[str, T]:
        """One type's part of a result, which is empty in a game without that type."""
        return {} if (type_index := find_type_index(self.types, token.name)) is None else by_type[type_index]

    def type_index_of(self, given: TokenRange) -> int | None:
        return None if given.token is None else find_type_index(self.types, given.token)

    def noun_of(self, given: TokenRange) -> Noun:
        return ALL_TYPES if (type_index := self.type_index_of(given)) is None else self.types[type_index].noun

    @cached_property
    def bounds(self) -> dict[str, Bounds]:
        """By code. Only for settings that have been checked."""
        # For each type in turn, and last for all together.
        spans: dict[str, list[Span]] = {}
        for region in self.game.regions:
            free = 0, 1 if region.code in self.limits else region.spaces
            spans[region.code] = [free if each[region.code] else (0, 0) for each in self.weights] + [(0, region.spaces)]
        for given in self.ranges:
            place = -1 if (type_index := self.type_index_of(given)) is None else type_index
            least, most = spans[given.region][place]
            spans[given.region][place] = max(least, given.least), min(most, given.most)
        return {code: Bounds(tuple(own[:-1]), own[-1]) for code, own in spans.items()}

    def room(self, region: Region, type_indexes: Iterable[int]) -> int:
        """The most tokens of these types that a region can hold, before any balance."""
        return self.bounds[region.code].room(type_indexes)


def TokenSettings(
    profile: Profile,
    mansions: int | None = None,
    mobile_homes: int | None = None,
    limits: Iterable[str] = (),
    board: Game | None = None,
    difference: int | None = None,
    tokens: Mapping[str, int] | Iterable[tuple[str, int]] = (),
    ranges: Sequence[TokenRange] = (),
    rules: Sequence[Rule] = (),
    players: int | None = None,
    values: Mapping[str, int] | None = None,
    usual_rules: bool = True,
) -> DealSettings:
    """Makes settings from the names in the manual, where the USA's two types have parameters of their own."""
    game = board or usa_game()
    of_usa, others = {MANSIONS.name: mansions, MOBILE_HOMES.name: mobile_homes}, {}
    for name, count in dict(tokens).items():
        if (index := find_type_index(USA_TYPES, name)) is None:
            others[name] = count
        else:
            of_usa[USA_TYPES[index].name] = count
    # Asking for 0 mansions does not add that type to another game.
    given = {
        name: count
        for name, count in of_usa.items()
        if count is not None and (count or find_type_index(game.types, name) is not None)
    }
    return DealSettings(
        profile,
        game,
        given | others,
        frozenset(limits),
        difference,
        ranges,
        rules=[*(game.rules if usual_rules else ()), *rules],
        players=game.players if players is None else players,
        values=values or {},
    )


def usual_limits(game: Game) -> tuple[str, ...]:
    """The regions that get a limit checkbox in a game that names none."""
    return USUAL_LIMITS if is_usa(game.regions) else ()


def _range_order(given: TokenRange) -> tuple[str, ...]:
    return str(given.region), given.token or "", f"{given.least!s:>3}", f"{given.most!s:>3}"

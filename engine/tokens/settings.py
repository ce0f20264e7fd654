"""What a deal is asked to be."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine.errors import Problem, SettingsError
from engine.text.numbers import is_whole, store_plain_numbers
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.games.naming import type_name_fault
from engine.tokens.games.token_types import (
    MANSIONS,
    MAX_TOKENS,
    MAX_TYPES,
    MOBILE_HOMES,
    USA_TYPES,
    Noun,
    TokenType,
    find_type_index,
    new_type,
)
from engine.tokens.games.us_states import RegionNames, is_usa
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile, Weights
from engine.tokens.ranges import ALL_TYPES, TokenRange

USUAL_LIMITS = ("FL", "TX", "CA")

T = TypeVar("T")
Span = tuple[int, int]  # lowest, highest


class Bounds(NamedTuple):
    """What a region may hold, by its spaces, weights, limit and ranges. A span that runs backwards allows nothing."""

    by_type: tuple[Span, ...]
    in_all: Span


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
    # The game's, and then any that were added.
    types: tuple[TokenType, ...] = field(init=False)

    def __post_init__(self) -> None:
        self._store(limits=frozenset(self.limits), profile=self.profile.for_game(self.game))
        store_plain_numbers(self, "difference")
        self._complete_tokens()
        self._store(ranges=tuple(sorted({self._named(each) for each in self.ranges}, key=_range_order)))
        self._store(one_off=self.one_off.intersection(self.ranges))

    def _store(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _complete_tokens(self) -> None:
        """Gives every type a count, under its proper name."""
        types = list(self.game.types)
        counts = {each.name: each.count for each in types}
        for name, count in self.tokens.items():
            if (index := find_type_index(types, name)) is None:
                index = len(types)
                types.append(new_type(name, types, self.tokens))
            counts[types[index].name] = int(count) if isinstance(count, np.integer) else count
        self._store(types=tuple(types), tokens=counts)

    def _named(self, given: TokenRange) -> TokenRange:
        type_index = self.type_index_of(given)
        return given if type_index is None else replace(given, token=self.types[type_index].name)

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

    @cached_property
    def weights(self) -> tuple[Weights, ...]:
        return tuple(self.profile.weights_of(each.noun) for each in self.types)

    @property
    def group_difference(self) -> int:
        return self.profile.acceptable_group_difference if self.difference is None else self.difference

    @property
    def standing_ranges(self) -> tuple[TokenRange, ...]:
        return tuple(each for each in self.ranges if each not in self.one_off)

    @property
    def offered_limits(self) -> tuple[str, ...]:
        """The regions with a checkbox: the game's own, and any other whose limit is in force."""
        own = usual_limits(self.game) if self.game.limit_codes is None else self.game.limit_codes
        return (*own, *sorted(self.limits.difference(own)))

    @property
    def counts_in_words(self) -> str:
        """Such as "10 mansions and 1 mobile home"."""
        return listed(each.noun.counted(count) for each, count in zip(self.types, self.counts, strict=True))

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
        spans: dict[tuple[str, int | None], Span] = {}
        for region in self.game.regions:
            most = 1 if region.code in self.limits else region.spaces
            spans[region.code, None] = 0, region.spaces
            for type_index, weights in enumerate(self.weights):
                spans[region.code, type_index] = 0, most if weights[region.code] else 0
        for given in self.ranges:
            least, most = spans[place := (given.region, self.type_index_of(given))]
            spans[place] = max(least, given.least), min(most, given.most)
        return {
            code: Bounds(tuple(spans[code, index] for index in self.type_indexes), spans[code, None])
            for code in self.game.by_code
        }

    def room(self, region: Region, type_indexes: Iterable[int]) -> int:
        """The most tokens of these types that a region can hold, before any balance."""
        bounds = self.bounds[region.code]
        return min(bounds.in_all[1], sum(bounds.by_type[index][1] for index in type_indexes))


def TokenSettings(
    profile: Profile,
    mansions: int | None = None,
    mobile_homes: int | None = None,
    limits: Iterable[str] = (),
    board: Game | None = None,
    difference: int | None = None,
    tokens: Mapping[str, int] | Iterable[tuple[str, int]] = (),
    ranges: Sequence[TokenRange] = (),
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
    return DealSettings(profile, game, given | others, frozenset(limits), difference, ranges)


def usual_limits(game: Game) -> tuple[str, ...]:
    """The regions that get a limit checkbox in a game that names none."""
    return USUAL_LIMITS if is_usa(game.regions) else ()


def _range_order(given: TokenRange) -> tuple[str, ...]:
    return str(given.region), given.token or "", f"{given.least!s:>3}", f"{given.most!s:>3}"


def find_problems(settings: DealSettings) -> list[Problem]:
    numbers = [
        (each.name, f"Number of {each.noun.many}", count, MAX_TOKENS)
        for each, count in zip(settings.types, settings.counts, strict=True)
    ]
    group = settings.game.words.group
    numbers.append(("difference", f"The {group.one} difference", settings.group_difference, MAX_DIFFERENCE))
    problems = [
        Problem((name,), f"{label} is {value}. Make it a whole number from 0 to {most}.")
        for name, label, value, most in numbers
        if not is_whole(value, 0, most)
    ]
    problems += [
        Problem(("limits",), f"{quoted(code)} has no spaces on this board, so it cannot be limited. Leave it out.")
        for code in sorted(settings.limits - set(settings.game.by_code))
    ]
    problems += [Problem(("tokens",), message) for message in _type_problems(settings)]
    return problems + [Problem(("ranges",), cause) for each in settings.ranges if (cause := _fault(settings, each))]


def _type_problems(settings: DealSettings) -> Iterator[str]:
    names = [each.noun.many for each in settings.types]
    if len(names) > MAX_TYPES:
        yield f"That makes {len(names)} token types: {listed(names)}. The limit is {MAX_TYPES}, so leave some out."
    yield from filter(None, map(type_name_fault, names))


def _fault(settings: DealSettings, given: TokenRange) -> str:
    if given.region not in settings.game.by_code:
        if (code := RegionNames(settings.game.regions).find(given.region)) in settings.game.by_code:
            return f"A range takes a code. Write {code} for {quoted(given.region)}."
        return f"{quoted(given.region)} has no spaces on this board, so it cannot have a range. Leave it out."
    if given.token is not None and settings.type_index_of(given) is None:
        names = [each.noun.many for each in settings.types]
        advice = did_you_mean(given.token, names) or f" Choose {listed(names, 'or')}."
        return f"The range for {given.region} names {quoted(given.token)}, which is not a token type.{advice}"
    stated = f"The range for {given.region} is {given.least} to {given.most}."
    if not (is_whole(given.least, 0, MAX_TOKENS) and is_whole(given.most, 0, MAX_TOKENS)):
        return f"{stated} Make both ends whole numbers from 0 to {MAX_TOKENS}."
    return f"{stated} Put the smaller number first." if given.least > given.most else ""


def check_settings(settings: DealSettings) -> None:
    if problems := find_problems(settings):
        raise SettingsError(problems)

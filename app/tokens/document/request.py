"""What the Tokens form asks for. It refers to its profile and game by name, since their files may change or go."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeGuard

from app.services.preferences import Preferences
from app.tokens.document.sources import Loaded
from engine.errors import GroundplanError
from engine.text.names import is_unicode, name_key
from engine.text.numbers import is_whole
from engine.tokens.formats.deal_record import profile_from_record, profile_record
from engine.tokens.games.game import Game
from engine.tokens.games.library import BUILT_IN, USA
from engine.tokens.games.rule_json import rule_from_json, rule_to_json
from engine.tokens.games.rules import Apart, Rule, TokenRange
from engine.tokens.games.shelf import GameSource
from engine.tokens.games.token_types import (
    MAX_TOKENS,
    MAX_TYPES,
    MAX_VALUE,
    MIN_PLAYERS,
    USA_TYPES,
    find_type_index,
    usual_count,
)
from engine.tokens.games.us_states import is_usa
from engine.tokens.profiles.library import DEFAULT_PROFILE
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.settings import DealSettings

_NO_DIFFERENCE = _USUAL_PLAYERS = -1


@dataclass(frozen=True)
class Request:
    profile: str = DEFAULT_PROFILE
    # By type name. A type that has none here has the game's own count.
    counts: tuple[tuple[str, int], ...] = ()
    limits: frozenset[str] = frozenset()
    difference: int | None = None
    game_source: GameSource = USA
    ranges: tuple[TokenRange, ...] = ()
    # Types that the game lacks.
    added: tuple[str, ...] = ()
    # A set-up's copy of a profile that is missing or different here. It hides the user's of that name.
    own_profile: Profile | None = None
    # Besides `ranges`. None stands for the game's usual rules.
    rules: tuple[Rule, ...] | None = None
    # None stands for the game's usual number, and 0 for token types in place of players.
    players: int | None = None
    # By type name, in place of the game's own.
    values: tuple[tuple[str, int], ...] = ()
    # Never shuffle, so that a code or set-up of version 2.0.0 gives its old deal. Any edit of the form clears it.
    is_always_counted: bool = False

    @classmethod
    def of(cls, settings: DealSettings, game_source: GameSource, own_profile: Profile | None) -> "Request":
        game, tokens = settings.game, {} if settings.players else settings.tokens
        request = cls(
            settings.profile.name,
            tuple(sorted(tokens.items())),
            settings.limits,
            settings.difference,
            game_source,
            added=tuple(tokens)[len(game.types) :],
            own_profile=own_profile,
            players=None if settings.players == game.players else settings.players,
            values=tuple(sorted(settings.values.items())),
            is_always_counted=settings.is_always_counted,
        )
        usual, ranges = _usual_settings(settings), settings.standing_ranges
        if settings.rules == usual.rules and set(usual.ranges) <= set(ranges):
            return replace(request, ranges=tuple(each for each in ranges if each not in usual.ranges))
        return replace(request, ranges=ranges, rules=tuple(settings.rules))

    @classmethod
    def from_session(cls, values: Preferences) -> "Request":
        def texts(key: str) -> list[str]:
            return [each for each in values.get(f"tokens.{key}", list[object]()) if _is_text(each)]

        def numbers(stored: Mapping[str, Any], most: int) -> tuple[tuple[str, int], ...]:
            return tuple(sorted(item for item in stored.items() if _is_text(item[0]) and is_whole(item[1], 0, most)))

        # Version 1.0.0 had a key for each of its two types.
        counts = values.get("tokens.counts", {each.name: values.get(f"tokens.{each.name}", -1) for each in USA_TYPES})
        difference = values.get("tokens.difference", _NO_DIFFERENCE)
        players = values.get("tokens.players", _USUAL_PLAYERS)
        rules = tuple(filter(None, map(_stored_rule, values.get("tokens.rules", list[object]()))))
        return cls(
            values.get("tokens.profile", DEFAULT_PROFILE),
            numbers(counts, MAX_TOKENS),
            frozenset(texts("limits")),
            difference if 0 <= difference <= MAX_DIFFERENCE else None,
            source_from_text(values.get("tokens.board", "")),
            tuple(filter(None, map(_stored_range, values.get("tokens.ranges", list[object]())))),
            tuple(texts("added")),
            _stored_profile(values.get("tokens.own_profile", "")),
            None if values.get("tokens.has_usual_rules", True) else rules,
            players if players == 0 or MIN_PLAYERS <= players <= MAX_TYPES else None,
            numbers(values.get("tokens.values", dict[str, Any]()), MAX_VALUE),
            values.get("tokens.is_always_counted", False),
        )

    def session_values(self) -> dict[str, object]:
        return {
            "tokens.profile": self.profile,
            "tokens.counts": dict(self.counts),
            "tokens.limits": sorted(self.limits),
            "tokens.difference": _NO_DIFFERENCE if self.difference is None else self.difference,
            "tokens.board": source_text(self.game_source),
            "tokens.has_own_game": isinstance(self.game_source, Game),
            "tokens.ranges": [[each.region, each.least, each.most, each.token] for each in self.ranges],
            "tokens.added": list(self.added),
            "tokens.own_profile": json.dumps(profile_record(self.own_profile)) if self.own_profile else "",
            "tokens.has_usual_rules": self.rules is None,
            "tokens.rules": [rule_to_json(each) for each in self.rules or ()],
            "tokens.players": _USUAL_PLAYERS if self.players is None else self.players,
            "tokens.values": dict(self.values),
            "tokens.is_always_counted": self.is_always_counted,
        }

    def with_count(self, name: str, count: int) -> "Request":
        return replace(self, counts=tuple(sorted((dict(self.counts) | {name: count}).items())))

    def with_types_of(self, earlier: "Request", settings: DealSettings) -> "Request":
        """With the counts, values and rules that `earlier` has for types which these settings lack."""

        def is_for_other_types(rule: Rule) -> bool:
            return not any(_rules_that_apply([rule], settings))

        values = [item for item in earlier.values if item[0] not in settings.tokens]
        waiting = tuple(filter(is_for_other_types, settings.game.rules if earlier.rules is None else earlier.rules))
        rules = self.rules
        if rules is not None or waiting != tuple(filter(is_for_other_types, settings.game.rules)):
            usual = _usual_settings(settings)
            rules = (*waiting, *((*usual.ranges, *usual.rules) if rules is None else rules))
        return replace(
            self,
            counts=earlier.counts,
            added=earlier.added,
            values=tuple(sorted([*values, *self.values])),
            ranges=(*filter(is_for_other_types, earlier.ranges), *self.ranges),
            rules=rules,
        )

    def asks_for(self, settings: DealSettings) -> bool:
        """Whether it gives these settings, apart from `is_always_counted`. It needs no loaded game."""
        theirs = Request.of(settings, self.game_source, self.own_profile)
        has_their_counts = set(self.counts) <= set(theirs.counts)
        return has_their_counts and self == replace(
            theirs, counts=self.counts, is_always_counted=self.is_always_counted
        )

    def names_no_types(self, game: Game) -> bool:
        """A spreadsheet's board is read with the USA's types, which count only once the user has asked for them."""
        return not self.counts and game.types == USA_TYPES and not is_usa(game.regions)

    def find_profile(self, name: str, loaded: Loaded) -> Profile | None:
        own = self.own_profile
        return own if own and name_key(own.name) == name_key(name) else loaded.library.find(name)

    def settings(self, loaded: Loaded) -> DealSettings:
        """A missing profile gives way to the first one. What names a place or type that is gone is left out."""
        game, counts = loaded.game, _counts_that_fit(loaded.game) | dict(self.counts)
        profile = self.find_profile(self.profile, loaded) or loaded.library.profiles[0]
        names = [*(each.name for each in game.types), *self.added]
        settings = DealSettings(
            profile,
            game,
            {name: counts[name] for name in names if name in counts},
            self.limits.intersection(game.by_code),
            self.difference,
            players=game.players if self.players is None else self.players,
            is_always_counted=self.is_always_counted,
        )
        rules = _rules_that_apply([*self.ranges, *(game.rules if self.rules is None else self.rules)], settings)
        values = {name: value for name, value in self.values if name in settings.tokens}
        return replace(settings, ranges=(), rules=list(rules), values=values)

    def game_as_played(self, loaded: Loaded) -> Game:
        """With the types, values, players and rules that are asked for as its own."""
        types = _with_types_in_play(replace(self, players=0).settings(loaded)).game.types
        played = _with_types_in_play(self.settings(loaded))
        return replace(loaded.game, types=types, players=played.players, rules=(*played.ranges, *played.rules))


def _with_types_in_play(settings: DealSettings) -> DealSettings:
    """The same request, on a game whose own types are the players, or the types that are dealt."""
    types = tuple(replace(settings.types[index], count=settings.counts[index]) for index in settings.listed_indexes)
    values = {each.name: each.value for each in types if each.name in settings.values}
    bare = replace(settings, game=replace(settings.game, types=types), tokens={}, values=values, ranges=(), rules=())
    return replace(bare, rules=list(_rules_that_apply([*settings.ranges, *settings.rules], bare)))


def settings_to_weigh(settings: DealSettings) -> DealSettings:
    """Their game has the types that a profile gives weights to: the players, or the types that the form deals."""
    has_other_types = settings.players or len(settings.types) > len(settings.game.types)
    return _with_types_in_play(settings) if has_other_types else settings


def _usual_settings(settings: DealSettings) -> DealSettings:
    """With the game's usual rules, and no others."""
    return replace(settings, ranges=(), rules=list(_rules_that_apply(settings.game.rules, settings)))


def _rules_that_apply(rules: Iterable[Rule], settings: DealSettings) -> Iterator[Rule]:
    game = settings.game

    def is_type(name: str) -> bool:
        return name in settings.tokens or find_type_index(settings.types, name) is not None

    for rule in rules:
        if isinstance(rule, TokenRange):
            has_place = rule.region in (game.groups if rule.is_group else game.by_code)
            if has_place and (rule.token is None or is_type(rule.token)):
                yield rule
        elif isinstance(rule, Apart) and rule.tokens:
            if names := tuple(filter(is_type, rule.tokens)):
                yield Apart(names)
        else:
            yield rule


def source_text(game_source: GameSource) -> str:
    """Empty for the USA, and for a game that has no file."""
    return "" if isinstance(game_source, Game) or game_source == USA else str(game_source)


def source_from_text(text: str) -> GameSource:
    if not text or "\0" in text:
        return USA
    return text if text in BUILT_IN else Path(text)


def _counts_that_fit(game: Game) -> dict[str, int]:
    """A spreadsheet names no tokens and gets the USA's, which may be more than it has spaces."""
    if game.types != USA_TYPES or sum(each.count for each in USA_TYPES) <= game.spaces:
        return {}
    return {each.name: usual_count(game.spaces, len(USA_TYPES)) for each in USA_TYPES}


def _is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and is_unicode(value)


def _stored_profile(text: str) -> Profile | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return profile_from_record(json.loads(text))
    return None


def _stored_rule(stored: object) -> Rule | None:
    with suppress(GroundplanError, ValueError, LookupError, TypeError):
        return rule_from_json(stored)
    return None


def _stored_range(stored: object) -> TokenRange | None:
    match stored:
        case [str(region), int(least), int(most), str() | None as token] if 0 <= least <= most <= MAX_TOKENS:
            return TokenRange(region, least, most, token)
    return None

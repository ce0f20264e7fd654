"""What the Tokens form asks for. It refers to its profile and game by name, since their files may change or go."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeGuard

from app.services.preferences import Preferences
from app.tokens.document.sources import Loaded
from engine.text.names import is_unicode, name_key
from engine.text.numbers import is_whole
from engine.tokens.formats.deal_record import profile_from_record, profile_record
from engine.tokens.games.game import Game
from engine.tokens.games.library import BUILT_IN, USA
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.shelf import GameSource
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES, USA_TYPES, find_type_index, usual_count
from engine.tokens.profiles.library import DEFAULT_PROFILE
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.settings import DealSettings

_NO_DIFFERENCE = -1


@dataclass(frozen=True)
class Request:
    profile: str = DEFAULT_PROFILE
    # By type name. A type that has none here has the game's own count.
    counts: tuple[tuple[str, int], ...] = ()
    limits: frozenset[str] = frozenset()
    difference: int | None = None
    game_source: GameSource = USA
    ranges: tuple[TokenRange, ...] = ()
    # Types that the game lacks, which a code can bring.
    added: tuple[str, ...] = ()
    # A set-up's copy of a profile that is missing or different here. It hides the user's of that name.
    own_profile: Profile | None = None

    @classmethod
    def of(cls, settings: DealSettings, game_source: GameSource, own_profile: Profile | None) -> "Request":
        name, counts = settings.profile.name, tuple(sorted(settings.tokens.items()))
        ranges, added = settings.standing_ranges, tuple(settings.tokens)[len(settings.game.types) :]
        return cls(name, counts, settings.limits, settings.difference, game_source, ranges, added, own_profile)

    @classmethod
    def from_session(cls, values: Preferences) -> "Request":
        def texts(key: str) -> list[str]:
            return [each for each in values.get(f"tokens.{key}", list[object]()) if _is_text(each)]

        # Version 1.0.0 had a key for each of its two types.
        counts = values.get("tokens.counts", {each.name: values.get(f"tokens.{each.name}", -1) for each in USA_TYPES})
        difference = values.get("tokens.difference", _NO_DIFFERENCE)
        return cls(
            values.get("tokens.profile", DEFAULT_PROFILE),
            tuple(sorted(item for item in counts.items() if _is_text(item[0]) and is_whole(item[1], 0, MAX_TOKENS))),
            frozenset(texts("limits")),
            difference if 0 <= difference <= MAX_DIFFERENCE else None,
            source_from_text(values.get("tokens.board", "")),
            tuple(filter(None, map(_stored_range, values.get("tokens.ranges", list[object]())))),
            tuple(texts("added")),
            _stored_profile(values.get("tokens.own_profile", "")),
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
        }

    def with_count(self, name: str, count: int) -> "Request":
        return replace(self, counts=tuple(sorted((dict(self.counts) | {name: count}).items())))

    def find_profile(self, name: str, loaded: Loaded) -> Profile | None:
        own = self.own_profile
        return own if own and name_key(own.name) == name_key(name) else loaded.library.find(name)

    def settings(self, loaded: Loaded) -> DealSettings:
        """A missing profile gives way to the first one. Limits and ranges that the game cannot have are left out."""
        game, counts = loaded.game, _counts_that_fit(loaded.game) | dict(self.counts)
        profile = self.find_profile(self.profile, loaded) or loaded.library.profiles[0]
        names = [*(each.name for each in game.types), *self.added][:MAX_TYPES]
        tokens = {name: counts[name] for name in names if name in counts}
        settings = DealSettings(profile, game, tokens, self.limits.intersection(game.by_code), self.difference)
        ranges = [
            each
            for each in self.ranges
            if each.region in game.by_code
            and (each.token is None or find_type_index(settings.types, each.token) is not None)
        ]
        return replace(settings, ranges=ranges) if ranges else settings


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


def _stored_range(stored: object) -> TokenRange | None:
    match stored:
        case [str(region), int(least), int(most), str() | None as token] if 0 <= least <= most <= MAX_TOKENS:
            return TokenRange(region, least, most, token)
    return None

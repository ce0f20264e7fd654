"""What the Tokens form asks for. It names its profile and game, whose files may change or go."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeGuard

from app.services.preferences import Preferences
from app.tokens.document.sources import Loaded
from engine.text.names import is_unicode
from engine.text.numbers import is_whole
from engine.tokens.boards.board import Board
from engine.tokens.boards.games import BUILT_IN, USA
from engine.tokens.boards.shelf import GameSource
from engine.tokens.boards.states import is_usa
from engine.tokens.boards.token_types import MAX_TOKENS, MAX_TYPES, USA_TYPES, find_kind
from engine.tokens.profiles.library import DEFAULT_PROFILE
from engine.tokens.profiles.profile import MAX_DIFFERENCE
from engine.tokens.ranges import TokenRange
from engine.tokens.settings import TokenSettings

_NO_DIFFERENCE = -1


@dataclass(frozen=True)
class Request:
    profile: str = DEFAULT_PROFILE
    # By type name. A type that has none here has the game's own count.
    counts: tuple[tuple[str, int], ...] = ()
    limits: frozenset[str] = frozenset()
    difference: int | None = None
    game: GameSource = USA
    ranges: tuple[TokenRange, ...] = ()
    # Types that the game lacks, which a code can bring.
    added: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: TokenSettings, game: GameSource) -> "Request":
        names, own = [each.name for each in settings.types], len(settings.board.types)
        counts = tuple(sorted(zip(names, settings.counts, strict=True)))
        ranges, added = settings.standing_ranges, tuple(names[own:])
        return cls(settings.profile.name, counts, settings.limits, settings.difference, game, ranges, added)

    @classmethod
    def recalled(cls, values: Preferences) -> "Request":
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
            tuple(filter(None, map(_recalled_range, values.get("tokens.ranges", list[object]())))),
            tuple(texts("added")),
        )

    def values_to_keep(self) -> dict[str, object]:
        return {
            "profile": self.profile,
            "counts": dict(self.counts),
            "limits": sorted(self.limits),
            "difference": _NO_DIFFERENCE if self.difference is None else self.difference,
            "board": source_text(self.game),
            "has_own_game": isinstance(self.game, Board),
            "ranges": [[each.region, each.least, each.most, each.token] for each in self.ranges],
            "added": list(self.added),
        }

    def with_count(self, name: str, count: int) -> "Request":
        return replace(self, counts=tuple(sorted((dict(self.counts) | {name: count}).items())))

    def moved(self, old: Board, new: Board, game: GameSource) -> "Request":
        """In another game. A limit does not pass between California and a Canada that is also CA."""
        moved = replace(self, game=game)
        if old.types != new.types:
            moved = replace(moved, counts=(), added=())
        if old.regions == new.regions or game == self.game:
            return moved
        foreign = {code for board in (old, new) if not is_usa(board.regions) for code in board.by_code}
        return replace(moved, limits=self.limits - foreign, ranges=())

    def settings(self, loaded: Loaded) -> TokenSettings:
        """With the first profile in place of one that is gone, and without whatever the game lacks."""
        board, counts = loaded.board, dict(self.counts)
        profile = loaded.library.find(self.profile) or loaded.library.profiles[0]
        names = [*(each.name for each in board.types), *self.added][:MAX_TYPES]
        settings = TokenSettings(
            profile,
            limits=self.limits.intersection(board.by_code),
            board=board,
            difference=self.difference,
            tokens={name: counts[name] for name in names if name in counts},
        )
        ranges = [
            each
            for each in self.ranges
            if each.region in board.by_code
            and (each.token is None or find_kind(settings.types, each.token) is not None)
        ]
        return replace(settings, ranges=ranges) if ranges else settings


def source_text(game: GameSource) -> str:
    """Empty for the USA, and for a game that has no file."""
    return "" if isinstance(game, Board) or game == USA else str(game)


def source_from_text(text: str) -> GameSource:
    if not text or "\0" in text:
        return USA
    return text if text in BUILT_IN else Path(text)


def _is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and is_unicode(value)


def _recalled_range(stored: object) -> TokenRange | None:
    match stored:
        case [str(region), int(least), int(most), str() | None as token] if 0 <= least <= most <= MAX_TOKENS:
            return TokenRange(region, least, most, token)
    return None

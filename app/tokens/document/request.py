"""What the Tokens form asks for. It names its profile and board, whose files may change or go."""

from dataclasses import dataclass, replace
from pathlib import Path

from app.services.preferences import Preferences
from app.tokens.document.sources import Loaded
from engine.tokens.boards.board import Board
from engine.tokens.boards.states import is_usa
from engine.tokens.boards.token_types import DEFAULT_TOKENS, MAX_TOKENS
from engine.tokens.profiles.library import DEFAULT_PROFILE
from engine.tokens.profiles.profile import MAX_DIFFERENCE
from engine.tokens.settings import TokenSettings

_NO_DIFFERENCE = -1


@dataclass(frozen=True)
class Request:
    profile: str = DEFAULT_PROFILE
    mansions: int = DEFAULT_TOKENS
    mobile_homes: int = DEFAULT_TOKENS
    limits: frozenset[str] = frozenset()
    difference: int | None = None
    board_path: Path | None = None

    @classmethod
    def of(cls, settings: TokenSettings, board_path: Path | None) -> "Request":
        return cls(
            settings.profile.name,
            settings.mansions,
            settings.mobile_homes,
            settings.limits,
            settings.difference,
            board_path,
        )

    @classmethod
    def recalled(cls, values: Preferences) -> "Request":
        def number(key: str, most: int, default: int) -> int:
            value = values.get(f"tokens.{key}", default)
            return value if 0 <= value <= most else default

        difference, board = number("difference", MAX_DIFFERENCE, _NO_DIFFERENCE), values.get("tokens.board", "")
        return cls(
            values.get("tokens.profile", DEFAULT_PROFILE),
            number("mansions", MAX_TOKENS, DEFAULT_TOKENS),
            number("mobile_homes", MAX_TOKENS, DEFAULT_TOKENS),
            frozenset(code for code in values.get("tokens.limits", list[object]()) if isinstance(code, str)),
            None if difference == _NO_DIFFERENCE else difference,
            Path(board) if board and "\0" not in board else None,
        )

    def values_to_keep(self) -> dict[str, object]:
        return {
            "profile": self.profile,
            "mansions": self.mansions,
            "mobile_homes": self.mobile_homes,
            "limits": sorted(self.limits),
            "difference": _NO_DIFFERENCE if self.difference is None else self.difference,
            "board": str(self.board_path or ""),
        }

    def moved(self, old: Board, new: Board, path: Path | None) -> "Request":
        """On another board. A limit does not pass between California and a Canada that is also CA."""
        foreign = {code for board in (old, new) if not is_usa(board.regions) for code in board.by_code}
        return replace(self, board_path=path, limits=self.limits if old == new else self.limits - foreign)

    def settings(self, loaded: Loaded) -> TokenSettings:
        """With the first profile in place of one that is gone, and without limits on regions that the board lacks."""
        profile = loaded.library.find(self.profile) or loaded.library.profiles[0]
        limits = self.limits.intersection(loaded.board.by_code)
        return TokenSettings(profile, self.mansions, self.mobile_homes, limits, loaded.board, self.difference)

"""What to export of a deal."""

from dataclasses import dataclass

from engine.tokens.deal import TokenBoard


@dataclass(frozen=True)
class BoardExport:
    dealt: TokenBoard
    paper: str | None = None

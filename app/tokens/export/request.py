"""What to export of a deal."""

from dataclasses import dataclass

from engine.tokens.deal import Deal


@dataclass(frozen=True)
class DealExport:
    dealt: Deal
    paper: str | None = None

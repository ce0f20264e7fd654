"""What to export of a deal."""

import datetime
from dataclasses import dataclass

from engine.tokens.deal import Deal


@dataclass(frozen=True)
class DealExport:
    dealt: Deal
    paper: str | None = None
    # For the set-up file and the sheet. With no date, the sheet gets today's.
    name: str = ""
    notes: str = ""
    date: datetime.date | None = None
    ticks: frozenset[tuple[str, int]] = frozenset()
    # With it, the pages are the board at real size, and not the set-up sheet.
    space_mm: float | None = None

"""The tabs, in their order. The window knows no more of them, but to hand a map over as a board."""

from app.tokens.registration import TOKENS_TAB
from app.zones.registration import ZONES_TAB

__all__ = ["TABS", "TOKENS_TAB", "ZONES_TAB"]

TABS = (ZONES_TAB, TOKENS_TAB)

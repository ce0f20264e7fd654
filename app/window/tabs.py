"""The tabs, in their order. This list is all that the window knows of them."""

from app.tokens.registration import TOKENS_TAB
from app.zones.registration import ZONES_TAB

TABS = (ZONES_TAB, TOKENS_TAB)

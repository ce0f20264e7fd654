"""Deals what the count cannot, by swapping tokens until no rule is broken."""

from engine import native

native.swap_in("engine.tokens.shuffling.swaps")

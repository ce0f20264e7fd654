"""Deals what the count cannot, by swapping tokens until no rule is broken."""

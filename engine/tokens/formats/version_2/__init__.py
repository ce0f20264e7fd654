"""Version 2 of the set-up code: any token types, ranges and stacked profiles. Once released, it never changes."""

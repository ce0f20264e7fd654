"""Version 1 of the map file, the map code and the preset. What it writes, and what that means, never changes.

Every field and constant is spelled out here. Only the limits on what is accepted come from outside, and may widen.
"""

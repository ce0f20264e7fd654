"""The game editor."""

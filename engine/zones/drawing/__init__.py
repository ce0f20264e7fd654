"""Turns a map into a scene of plain geometry, with its theme and labels."""

"""The designer's editors."""

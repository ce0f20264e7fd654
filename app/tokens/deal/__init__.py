"""A deal on screen."""

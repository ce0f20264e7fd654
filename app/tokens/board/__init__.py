"""The drawn board on screen, and its link to tables."""

"""Saving a set-up, and the list of those that are saved."""

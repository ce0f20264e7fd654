"""Boards: their regions, spaces and storms, and reading them from CSV."""

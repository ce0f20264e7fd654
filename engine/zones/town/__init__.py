"""Builds a town from a map: its terrain, roads, buildings and scenery."""

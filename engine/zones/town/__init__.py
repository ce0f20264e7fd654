"""Builds a town from a map: its terrain, roads, buildings and scenery."""

from engine import native

native.swap_in("engine.zones.town.rings")
native.swap_in("engine.zones.town.frontage")

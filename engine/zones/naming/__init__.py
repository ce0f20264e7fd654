"""Suggests names for maps, zones, places and streets, from a name set."""

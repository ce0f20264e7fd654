"""Suggests names for zones and maps, from the word lists in resources/names."""

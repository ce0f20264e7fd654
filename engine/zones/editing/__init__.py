"""Changes to a finished map. Each function returns a new map."""

"""Battle maps: a part of the town, drawn at 1.5 metres a square."""

"""Paints zone maps, on screen and into files. No widgets, so any thread may use it."""

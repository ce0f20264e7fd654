"""Paints a game's board, on screen and into files. No widgets, so any thread may use it."""

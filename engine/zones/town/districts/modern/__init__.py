"""The looks that a modern town builds or draws in its own way, and its roofs and streets."""

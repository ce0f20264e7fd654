"""Data that ships with Groundplan: the USA board, state outlines, icons and installer recipes."""

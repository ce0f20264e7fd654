"""Data that ships with Groundplan: the USA board, state outlines, word lists, icons and installer recipes."""

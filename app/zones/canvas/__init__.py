"""The map on screen, its tools, and the table of its zones."""

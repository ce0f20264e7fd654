"""A map as a file or on paper, one module for each format."""

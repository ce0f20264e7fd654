"""Games: their regions, tokens and looks, their checks, and their files."""

"""The export dialog of a zone map."""

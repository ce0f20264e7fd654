"""A deal or its odds as a file or on paper."""

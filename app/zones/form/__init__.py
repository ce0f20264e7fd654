"""The form for the next map."""

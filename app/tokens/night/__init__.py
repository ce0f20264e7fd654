"""Game night: pins, vetoes and ranges, and the saved set-ups."""

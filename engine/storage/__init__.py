"""The library of saved maps and set-ups, with its backups and its rescue."""

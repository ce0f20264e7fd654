"""The library of saved maps, with its backups and its rescue."""

"""The lists of what is saved, and the dialogs of its backups, for either tab."""

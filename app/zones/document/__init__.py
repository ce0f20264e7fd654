"""The open map, with its form, selection, undo steps and saved state. No widgets."""

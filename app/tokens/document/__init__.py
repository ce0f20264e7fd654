"""The deal on screen, with its form, ticks, odds and undo steps. No widgets."""

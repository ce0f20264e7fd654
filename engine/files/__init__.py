"""Reading and writing files, for both halves of the engine."""

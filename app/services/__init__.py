"""What documents rely on, with no widgets: jobs, undo, settings and the library."""

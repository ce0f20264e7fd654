"""What documents rely on, with no widgets: jobs, history and what is remembered."""

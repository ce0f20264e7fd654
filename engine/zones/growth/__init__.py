"""From settings and a seed to a map: germs, and their growth."""

"""From settings and a seed to a map: the plots on which zones start (germs), and their growth."""

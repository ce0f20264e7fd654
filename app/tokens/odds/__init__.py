"""The odds on screen."""

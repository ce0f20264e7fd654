"""The window, and all that its tabs share."""

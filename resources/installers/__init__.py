"""Builds the bundle and the installers. None of it ships."""

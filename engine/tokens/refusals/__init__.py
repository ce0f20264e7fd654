"""Finds why a request is refused, and the nearest requests that are not."""

"""Profiles: their weights, their file forms, and the user's folder of them."""

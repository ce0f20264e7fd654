"""Profiles: their weights, their two file forms, and the user's folder of them."""

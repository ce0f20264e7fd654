"""Deals and odds as text, JSON, CSV and codes."""

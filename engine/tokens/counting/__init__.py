"""The exact count of legal deals, and the draw from it."""

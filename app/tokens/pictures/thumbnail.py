"""These have moved to app.tokens.pictures.painter."""

from app.tokens.pictures.painter import board_thumbnail

__all__ = ["board_thumbnail"]

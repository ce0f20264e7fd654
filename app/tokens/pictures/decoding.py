"""These have moved to app.tokens.pictures.picture_layout."""

from app.tokens.pictures.picture_layout import decoded

__all__ = ["decoded"]

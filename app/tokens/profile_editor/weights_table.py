"""These have moved to app.tokens.profile_editor.profile_fields."""

from app.tokens.profile_editor.profile_fields import FIRST_WEIGHT_COLUMN

__all__ = ["FIRST_WEIGHT_COLUMN"]

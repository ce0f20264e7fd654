"""These have moved to app.tokens.game_editor.saving."""

from app.tokens.game_editor.saving import UNSAVED_GAME

__all__ = ["UNSAVED_GAME"]

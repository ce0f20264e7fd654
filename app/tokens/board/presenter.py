"""These have moved to app.tokens.board.deal_pane."""

from app.tokens.board.deal_pane import present

__all__ = ["present"]

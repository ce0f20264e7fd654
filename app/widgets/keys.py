"""Keys that differ from one system to another."""

import sys

from PySide6.QtGui import QKeySequence

_IS_MAC = sys.platform == "darwin"

# A Mac's delete key is Backspace, and its F11 shows the desktop.
DELETE_KEYS = ("Backspace", "Del") if _IS_MAC else ("Del",)
FULL_SCREEN_KEY = "Ctrl+Shift+F" if _IS_MAC else "F11"
ADDING_KEY = "⌘" if _IS_MAC else "Ctrl"


def spelled(keys: str | QKeySequence) -> str:
    """As this system writes them, which on a Mac is ⌘G for Ctrl+G."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)

"""Keys that differ from one system to another."""

import sys

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence

_IS_MAC = sys.platform == "darwin"

# A Mac's delete key is Backspace, and its F11 shows the desktop.
DELETE_KEYS = ("Backspace", "Del") if _IS_MAC else ("Del",)
FULL_SCREEN_KEY = "Ctrl+Shift+F" if _IS_MAC else "F11"
ADDING_KEY = "⌘" if _IS_MAC else "Ctrl"


def spelled(keys: str | QKeySequence) -> str:
    """As this system writes them, which on a Mac is ⌘G for Ctrl+G."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


class MenuKeysFirst(QObject):
    """On Linux a text field takes Ctrl+E and Ctrl+K as editing keys, and the menus would never see them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusObjectChanged.connect(self._watch)

    def _watch(self, focused: QObject | None) -> None:
        if focused and focused.inherits("QWidget") and focused.property("readOnly") is False:
            focused.installEventFilter(self)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        return QKeySequence(event.keyCombination()).toString() in ("Ctrl+E", "Ctrl+K")

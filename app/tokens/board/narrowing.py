"""Lets a long name into a list, so that one region does not go by its code among others that have their names."""

from PySide6.QtGui import QFont, QFontMetrics

_STRETCHES = (90, 85, 80)  # per cent of the usual width


def narrowed(font: QFont, text: str, room: int) -> QFont | None:
    """The font, with narrower letters if the text needs them. None if even those do not fit."""
    narrow = QFont(font)
    for stretch in (font.stretch(), *_STRETCHES):
        narrow.setStretch(stretch)
        if QFontMetrics(narrow).horizontalAdvance(text) < room:
            return narrow
    return None

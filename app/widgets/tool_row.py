"""The row of tools above a picture."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget


class ToolRow(QWidget):
    """In a narrow window it hides its `spare` buttons, whose actions are in the menus too."""

    def __init__(self, layout: QLayout, spare: Sequence[QWidget]) -> None:
        super().__init__()
        self.setLayout(layout)
        self._spare = spare
        self._full: QSize | None = None

    def minimumSizeHint(self) -> QSize:
        self._full = self._full or super().minimumSizeHint()
        return self._full - QSize(sum(each.sizeHint().width() for each in self._spare), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for each in self._spare:
            each.setVisible(self._full is None or self.width() >= self._full.width())

"""The row of tools above a picture."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget


class ToolRow(QWidget):
    """Short of room, it hides the `spare` widgets one by one instead of squeezing. The menus have them too."""

    def __init__(self, layout: QLayout, spare: Sequence[QWidget]) -> None:
        super().__init__()
        self.setLayout(layout)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._spare, self._gap = spare, layout.spacing()

    def full_width(self) -> int:
        hidden = sum(each.sizeHint().width() + self._gap for each in self._spare if each.isHidden())
        return self.sizeHint().width() + hidden

    def minimumSizeHint(self) -> QSize:
        spare = sum(each.sizeHint().width() for each in self._spare if not each.isHidden())
        return self.sizeHint() - QSize(spare, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def fit(self) -> None:
        """Call it when its other widgets come or go."""
        lacking = self.full_width() - self.width()
        for each in self._spare:
            each.setVisible(lacking <= 0)
            lacking -= each.sizeHint().width()
        if layout := self.layout():  # Otherwise its groups still count the hidden buttons, and the window widens.
            layout.activate()

"""Each tab's frame: the form, the picture, and a side panel that can be dragged shut."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

_FORM_WIDTH = 240
_SIDE_WIDTH = 230
_LARGEST_SIDE_SHARE = 0.3


class Panes(QSplitter):
    def __init__(self, form: QWidget, middle: QWidget, side: QWidget, side_width: int) -> None:
        super().__init__(handleWidth=8)
        self._side_width = side_width
        self._was_dragged = False
        for index, pane in enumerate((form, middle, side)):
            self.addWidget(pane)
            self.setStretchFactor(index, int(pane is middle))
            self.setCollapsible(index, pane is side)
        side.setMinimumWidth(_SIDE_WIDTH)
        self._form = form
        self.splitterMoved.connect(self._dragged)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The picture takes the spare room, until the user shares it out otherwise."""
        super().resizeEvent(event)
        if not self._was_dragged:
            form = max(_FORM_WIDTH, self._form.minimumSizeHint().width())
            side = min(self._side_width, round(self.width() * _LARGEST_SIDE_SHARE))
            self.setSizes([form, self.width() - form - side - 2 * self.handleWidth(), side])

    def _dragged(self) -> None:
        self._was_dragged = True

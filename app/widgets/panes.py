"""Each tab's frame: the form, the picture and a side panel. Short of room, a panel folds into a button."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QToolButton, QWidget

from app.widgets.controls import described, row, set_role

_FORM_WIDTH = 240
_SIDE_WIDTH = 230
_PICTURE_WIDTH = 440
_GAP = 8


class FoldedPanelButton(QToolButton):
    """A folded panel's name, written downwards. A click unfolds it."""

    def __init__(self, title: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self._title = title
        set_role(described(self, title, f"Show this panel: {title}"), "strip")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.clicked.connect(lambda: on_click())
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() + 12, self.fontMetrics().horizontalAdvance(self._title) + 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.rotate(90)
            box = QRect(12, -self.width(), self.height(), self.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self._title)


class Panes(QWidget):
    def __init__(self, form: QWidget, middle: QWidget, side: QWidget, side_title: str) -> None:
        super().__init__()
        self._form, self._middle, self._side = form, middle, side
        self._side_width = _SIDE_WIDTH
        self._least_picture = self._roomy_picture = _PICTURE_WIDTH
        # Which of the two panels stays where only one has room.
        self._is_side_wanted = False
        self._was_dragged = False
        self._splitter = QSplitter(handleWidth=_GAP)
        for index, pane in enumerate((form, middle, side)):
            self._splitter.addWidget(pane)
            self._splitter.setStretchFactor(index, int(pane is middle))
            self._splitter.setCollapsible(index, pane is side)
        side.setMinimumWidth(_SIDE_WIDTH)
        self.form_strip = FoldedPanelButton("Settings", self.show_form)
        self.side_strip = FoldedPanelButton(side_title, self.show_side)
        self.setLayout(layout := row(self.form_strip, self._splitter, self.side_strip, spacing=_GAP))
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self._splitter.splitterMoved.connect(self._dragged)

    def want_side_width(self, width: int) -> None:
        if width != self._side_width:
            self._side_width = width
            self._fit_panes()

    def want_picture_width(self, least: int, roomy: int) -> None:
        """A panel folds if both would leave less than `roomy`. A wide side panel may take it down to `least`."""
        self._least_picture, self._roomy_picture = least, roomy
        self._fit_panes()

    def show_form(self) -> None:
        self._is_side_wanted = False
        self._fit_panes()

    def minimumSizeHint(self) -> QSize:
        panel = max(self._form_width(), _SIDE_WIDTH)
        width = panel + self._middle.minimumSizeHint().width() + self.side_strip.sizeHint().width() + 2 * _GAP
        return QSize(width, max(pane.minimumSizeHint().height() for pane in (self._form, self._middle, self._side)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_panes()

    def show_side(self) -> None:
        self._is_side_wanted = True
        self._fit_panes()

    def _form_width(self) -> int:
        return max(_FORM_WIDTH, self._form.minimumSizeHint().width())

    def _fit_panes(self) -> None:
        """Folds and sizes the panels. The picture takes the spare room, until the user drags the splitter."""
        form, picture = self._form_width(), max(self._least_picture, self._middle.minimumSizeHint().width())
        room = self.width() - picture - 2 * _GAP
        is_narrow = room - max(0, self._roomy_picture - picture) < form + _SIDE_WIDTH
        hides_form, hides_side = is_narrow and self._is_side_wanted, is_narrow and not self._is_side_wanted
        self._form.setHidden(hides_form)
        self.form_strip.setVisible(hides_form)
        self._side.setHidden(hides_side)
        self.side_strip.setVisible(hides_side)
        if is_narrow or not self._was_dragged:
            left = self.form_strip.sizeHint().width() if hides_form else form
            right = self.side_strip.sizeHint().width() if hides_side else min(self._side_width, room - left)
            if layout := self.layout():
                layout.activate()
            self._splitter.setSizes([form, self.width() - left - right - 2 * _GAP, max(right, _SIDE_WIDTH)])

    def _dragged(self) -> None:
        self._was_dragged = True

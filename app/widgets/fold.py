"""A heading that shows or hides what is below it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.widgets.controls import STRETCH, column, described, icon_button, plain_caption, row, set_role
from app.widgets.theme import icon


class Fold(QWidget):
    def __init__(self, content: QWidget, *, is_open: bool, beside: QWidget | None = None) -> None:
        super().__init__()
        self._content, self._was_clicked = content, False
        self.button = set_role(icon_button("next", "", "", self._toggle), "fold")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setIconSize(QSize(12, 12))
        self.button.setMinimumWidth(40)  # A long title must not widen the window.
        self.setLayout(column(row(self.button, STRETCH, *filter(None, [beside])), content, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._set_open(is_open)

    def set_title(self, title: str) -> None:
        self.button.setText(plain_caption(title))
        described(self.button, title, "Show or hide this")

    def suggest_open(self, is_open: bool) -> None:
        """Once the user has opened or closed it, that stands."""
        if not self._was_clicked:
            self._set_open(is_open)

    def _toggle(self) -> None:
        self._was_clicked = True
        self._set_open(self._content.isHidden())

    def _set_open(self, is_open: bool) -> None:
        self._content.setVisible(is_open)
        self.button.setIcon(icon("down" if is_open else "next"))

"""The button that names the game in play, with a drop-down's arrow to show that there are others."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from app.widgets.controls import described, plain_caption
from app.widgets.theme import icon

_ARROW, _ARROW_ROOM = 10, 17


class GameButton(QPushButton):
    def __init__(self, menu: QMenu) -> None:
        super().__init__(autoDefault=False)
        self.setMenu(menu)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_game("USA")

    def show_game(self, name: str) -> None:
        self._caption = f"Game: {name}"
        described(self, self._caption, "Play another game, or make your own")
        self._fit_caption()

    def _fit_caption(self) -> None:
        fitting = self.fontMetrics().elidedText(
            self._caption, Qt.TextElideMode.ElideRight, self.width() - 2 * _ARROW_ROOM
        )
        self.setText(plain_caption(fitting))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_caption()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icon("down").paint(painter, QRect(self.width() - _ARROW_ROOM, 0, _ARROW, self.height()))

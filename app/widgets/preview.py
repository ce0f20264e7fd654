"""Shows a page or a picture as large as fits."""

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.widgets.theme import theme_colour

_MARGIN = 12
_CHEQUER = 8
_STALE_OPACITY = 0.55


class Preview(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.image, self._fitted = QImage(), QImage()
        self._fitted_to, self._is_stale = QSize(), False
        self.setAccessibleName(name)
        self.setMinimumSize(220, 160)

    def show_image(self, image: QImage) -> None:
        self.image, self._fitted_to, self._is_stale = image, QSize(), False
        self.update()

    def fade(self) -> None:
        """Dims the picture until the next one is shown."""
        self._is_stale = True
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme_colour("line"))
            painter.drawRoundedRect(self.rect(), 9, 9)
            if self.image.isNull():
                return
            room = QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)
            size = QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSizeF(1, 1))
            page = QRectF(0, 0, *size.toTuple())
            page.moveCenter(QRectF(self.rect()).center())
            if (dots := (size * self.devicePixelRatioF()).toSize()) != self._fitted_to:
                self._fitted = self.image.scaled(dots, mode=Qt.TransformationMode.SmoothTransformation)
                self._fitted_to = dots
            painter.fillRect(page.translated(1, 2), QColor(0, 0, 0, 40))
            painter.fillRect(page, _chequers() if self.image.hasAlphaChannel() else QBrush(theme_colour("card")))
            painter.setOpacity(_STALE_OPACITY if self._is_stale else 1)
            painter.drawImage(page, self._fitted)


def _chequers() -> QBrush:
    """What shows through a transparent picture."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(Qt.GlobalColor.white)
    for place in range(2):
        tile.setPixelColor(place, place, QColor("#e2e2e2"))
    return QBrush(tile.scaled(2 * _CHEQUER, 2 * _CHEQUER))

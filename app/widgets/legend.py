"""The legend under a picture."""

from collections.abc import Sequence

from PySide6.QtCore import QMetaMethod, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.painting.legend import LegendEntry, key_at, legend_height, paint_legend, swatch


class Legend(QWidget):
    clicked = Signal(str, QPoint)  # an entry's key, and where on the screen

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[LegendEntry] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName("Legend")
        self.setMouseTracking(True)

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        self.entries = entries
        self.setAccessibleDescription(", ".join(entry.label for entry in entries))
        self.updateGeometry()
        self.update()

    def _font(self) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * (0.85 if len(self.entries) > 12 else 1))
        return font

    def heightForWidth(self, width: int) -> int:
        return round(legend_height(self.entries, self._font(), width - 2)) + 2

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def _key_at(self, event: QMouseEvent) -> str:
        is_heard = self.isSignalConnected(QMetaMethod.fromSignal(self.clicked))
        return (
            key_at(self.entries, self._font(), self.width() - 2, event.position() - QPointF(1, 1)) if is_heard else ""
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._key_at(event) else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if key := self._key_at(event):
            self.clicked.emit(key, event.globalPosition().toPoint())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = QRectF(self.rect().adjusted(1, 1, -1, -1))
            paint_legend(painter, area, self.entries, self._font(), self.palette().text().color())


def colour_icon(colour: str) -> QIcon:
    pixmap = QPixmap(54, 54)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        swatch(QColor(colour))(painter, pixmap.rect().toRectF().adjusted(2, 2, -2, -2))
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)  # Qt would tint it, and so show another colour.
    return made

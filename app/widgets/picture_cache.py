"""Keeps images of a picture that is too slow to paint at each step of a pan or a zoom.

A `scale` is the pixels across one unit of the scene. Rectangles are in such pixels, measured from the scene's origin.
"""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from app.painting.state import restoring


@dataclass(frozen=True)
class Rendering:
    """One part of the picture, painted at one scale."""

    image: QImage
    rect: QRectF
    scale: float

    @classmethod
    def of(
        cls, rect: QRectF, scale: float, paint: Callable[[QPainter], None], background: str = "", ratio: float = 1
    ) -> "Rendering":
        """Any thread may call it. With no background it is transparent. `ratio` is the device pixel ratio."""
        size = (rect.size() * ratio).toSize().expandedTo(QSize(1, 1))
        image = QImage(size, QImage.Format.Format_RGB32 if background else QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(QColor(background or Qt.GlobalColor.transparent))
        image.setDevicePixelRatio(ratio)
        with QPainter(image) as painter:
            painter.translate(-rect.topLeft())
            paint(painter)
        return cls(image, rect, scale)

    def rect_at(self, scale: float) -> QRectF:
        zoom = scale / self.scale
        return QRectF(self.rect.topLeft() * zoom, self.rect.size() * zoom)

    def draw(self, painter: QPainter, scale: float) -> None:
        """At any scale but its own, the image is stretched."""
        if scale == self.scale:
            painter.drawImage(self.rect.topLeft(), self.image)
        else:
            painter.drawImage(self.rect_at(scale), self.image)


@dataclass
class PictureCache:
    # What was in view when the view last stood still.
    detail: Rendering | None = None
    # All of the picture, to fill in around the detail once the view has moved.
    overview: Rendering | None = None

    def covers(self, rect: QRectF, scale: float) -> bool:
        """Whether the detail alone fills this rectangle."""
        return self.detail is not None and self.detail.rect_at(scale).contains(rect)

    def is_sharp(self, rect: QRectF, scale: float) -> bool:
        return self.detail is not None and self.detail.scale == scale and (rect.isEmpty() or self.covers(rect, scale))

    def draw(self, painter: QPainter, rect: QRectF, scale: float) -> None:
        if not self.detail:
            return
        if self.overview and not self.covers(rect, scale):
            with restoring(painter):
                if self.detail.image.hasAlphaChannel():  # The overview would show through it.
                    painter.setClipRegion(QRegion(rect.toRect()) - QRegion(self.detail.rect_at(scale).toRect()))
                self.overview.draw(painter, scale)
        self.detail.draw(painter, scale)

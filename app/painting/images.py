"""Images to paint on."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage


def blank_image(size: QSize, *, is_clear: bool) -> QImage:
    """Transparent, or else white."""
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied if is_clear else QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.transparent if is_clear else Qt.GlobalColor.white)
    return image

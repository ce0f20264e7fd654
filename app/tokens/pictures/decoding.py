"""A game's picture as an image that is fit to paint."""

from functools import lru_cache
from math import sqrt

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from app.painting.upright import read_upright
from engine.tokens.games.appearance import GamePicture

# About 260 dots an inch across a sheet, and small enough that an SVG which holds it still opens anywhere.
MOST_PIXELS = 2_400_000


@lru_cache(3)
def decoded(picture: GamePicture) -> QImage | None:
    """Upright, as a camera meant it, and on white where it is clear. None if it cannot be read."""
    buffer = QBuffer()
    buffer.setData(picture.data)
    reader = QImageReader(buffer)
    if reader.format().data() not in (b"png", b"jpeg") or (size := reader.size()).isEmpty():
        return None
    if (scale := sqrt(MOST_PIXELS / (size.width() * size.height()))) < 1:
        reader.setScaledSize(QSize(max(1, int(size.width() * scale)), max(1, int(size.height() * scale))))
    image = read_upright(reader, picture.data)
    return None if image.isNull() else on_white(image)


def on_white(image: QImage) -> QImage:
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    return flat

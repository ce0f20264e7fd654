"""Writes a PNG a strip at a time. Qt's writer needs the whole picture in memory, and cannot be cancelled."""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from engine.files.writing import replacing
from engine.progress import Progress

_PIXELS_A_STRIP = 1_000_000
_SAME_AS_ABOVE = 2  # the PNG filter that stores each byte as its difference from the row above

PaintPart = Callable[[QPainter, QRect], None]


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _strip(part: QRect, paint: PaintPart) -> np.ndarray:
    image = QImage(part.size(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.translate(0, -part.top())
        paint(painter, part)
    image.convertTo(QImage.Format.Format_RGB888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(part.height(), -1)[:, : 3 * part.width()].copy()


def write_png(path: Path, width: int, height: int, paint: PaintPart, progress: Progress) -> None:
    """`paint` is given the part to cover, and paints in the coordinates of the whole picture."""
    compressor, above = zlib.compressobj(4), np.zeros((1, 3 * width), np.uint8)
    rows = max(1, _PIXELS_A_STRIP // width)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)))
        for top in range(0, height, rows):
            progress(top / height)
            pixels = _strip(QRect(0, top, width, min(rows, height - top)), paint)
            lines = np.insert(np.diff(pixels, axis=0, prepend=above), 0, _SAME_AS_ABOVE, axis=1)
            above = pixels[-1:]
            if data := compressor.compress(lines.tobytes()):
                file.write(_chunk(b"IDAT", data))
        progress(1)
        file.write(_chunk(b"IDAT", compressor.flush()) + _chunk(b"IEND", b""))

"""Writes a PNG a strip at a time. Qt's writer needs the whole picture in memory, and cannot be cancelled."""

import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from engine.files.writing import replacing
from engine.progress import Progress

_PIXELS_A_STRIP = 1_000_000
_SAME_AS_ABOVE = 2  # the PNG filter that stores each byte as its difference from the row above
_RGB, _RGBA = (2, 3), (6, 4)  # PNG's number for the kind of pixel, and its bytes

PaintPart = Callable[[QPainter, QRect], None]


def blank_image(size: QSize, *, is_clear: bool) -> QImage:
    """Transparent if `is_clear`, and otherwise white."""
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied if is_clear else QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.transparent if is_clear else Qt.GlobalColor.white)
    return image


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


PNG_ENDING = png_chunk(b"IEND", b"")


def _strip(part: QRect, paint: PaintPart, *, is_clear: bool) -> np.ndarray:
    image = blank_image(part.size(), is_clear=is_clear)
    with QPainter(image) as painter:
        painter.translate(0, -part.top())
        paint(painter, part)
    image.convertTo(QImage.Format.Format_RGBA8888 if is_clear else QImage.Format.Format_RGB888)
    lines = np.frombuffer(image.constBits(), np.uint8).reshape(part.height(), -1)
    return lines[:, : image.depth() // 8 * part.width()].copy()


def png_parts(
    width: int, height: int, paint: PaintPart, progress: Progress, *, is_clear: bool = False, strip_pixels: int = 0
) -> Iterator[bytes]:
    """`paint` is given the part to cover, and paints in the coordinates of the whole picture, on white or on clear."""
    colour_type, channels = _RGBA if is_clear else _RGB
    compressor, above = zlib.compressobj(4), np.zeros((1, channels * width), np.uint8)
    rows = max(1, (strip_pixels or _PIXELS_A_STRIP) // width)
    yield b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0))
    # zlib releases Python's lock, so each strip is compressed while the next is painted.
    with ThreadPoolExecutor(1, "PNG") as worker:
        compressed = None
        for top in range(0, height, rows):
            progress(top / height)
            pixels = _strip(QRect(0, top, width, min(rows, height - top)), paint, is_clear=is_clear)
            lines = np.insert(np.diff(pixels, axis=0, prepend=above), 0, _SAME_AS_ABOVE, axis=1)
            above, data = pixels[-1:], compressed.result() if compressed else b""
            compressed = worker.submit(compressor.compress, lines.data)
            if data:
                yield png_chunk(b"IDAT", data)
        progress(1)
        if compressed and (data := compressed.result()):
            yield png_chunk(b"IDAT", data)
    yield png_chunk(b"IDAT", compressor.flush()) + PNG_ENDING


def write_parts(path: Path, parts: Iterable[bytes]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(parts)

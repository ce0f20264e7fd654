"""Writes a PNG a strip at a time. Qt's writer needs the whole picture in memory, and cannot be cancelled."""

import hashlib
import os
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from engine.files.writing import replacing
from engine.progress import Progress

_PIXELS_A_STRIP = 1_000_000
_SAME_AS_ABOVE = 2  # the PNG filter that stores each byte as its difference from the row above
_RGB, _RGBA = (2, 3), (6, 4)  # PNG's number for the kind of pixel, and its bytes
# Far more than any signed picture, so that a huge file is not read just to be turned down.
_MOST_SIGNED_BYTES = 100_000_000

PaintPart = Callable[[QPainter, QRect], None]


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


_ENDING = _chunk(b"IEND", b"")


def _signed_ending(name: str, picture: bytes) -> bytes:
    """An editor may keep this text, but then it no longer fits the bytes before it. Nor does it fit another name."""
    digest = hashlib.sha256(os.fsencode(name) + picture).hexdigest()
    return _chunk(b"tEXt", b"Groundplan\0" + digest.encode()) + _ENDING


def signed(name: str, png: bytes) -> bytes:
    """The same PNG, marked as ours for as long as it has this name and these bytes."""
    picture = png.removesuffix(_ENDING)
    return picture + _signed_ending(name, picture)


def is_signed(path: Path) -> bool:
    """Whether this file was `signed`, under this name, and nobody has changed it since."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _MOST_SIGNED_BYTES:
            return False
        data = path.read_bytes()
    except OSError:
        return False
    return data.endswith(_signed_ending(path.name, data[: -len(_signed_ending("", b""))]))


def _strip(part: QRect, paint: PaintPart, *, is_clear: bool) -> np.ndarray:
    image = QImage(part.size(), QImage.Format.Format_ARGB32_Premultiplied if is_clear else QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.transparent if is_clear else Qt.GlobalColor.white)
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
    yield b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0))
    for top in range(0, height, rows):
        progress(top / height)
        pixels = _strip(QRect(0, top, width, min(rows, height - top)), paint, is_clear=is_clear)
        lines = np.insert(np.diff(pixels, axis=0, prepend=above), 0, _SAME_AS_ABOVE, axis=1)
        above = pixels[-1:]
        if data := compressor.compress(lines.data):
            yield _chunk(b"IDAT", data)
    progress(1)
    yield _chunk(b"IDAT", compressor.flush()) + _ENDING


def write_parts(path: Path, parts: Iterable[bytes]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(parts)


def write_png(path: Path, width: int, height: int, paint: PaintPart, progress: Progress) -> None:
    write_parts(path, png_parts(width, height, paint, progress))

"""Reads a user's picture the way up that its camera meant. Qt does so for JPEG and TIFF, but not for PNG or WebP."""

import struct
from contextlib import suppress

from PySide6.QtGui import QImage, QImageIOHandler, QImageReader, QTransform

_ORIENTATION_TAG = 0x112
# By EXIF's number for an orientation: how to map the stored pixels, as the first four numbers of a QTransform.
_TURNS = {
    2: (-1, 0, 0, 1),
    3: (-1, 0, 0, -1),
    4: (1, 0, 0, -1),
    5: (0, 1, 1, 0),
    6: (0, 1, -1, 0),
    7: (0, -1, -1, 0),
    8: (0, -1, 1, 0),
}


def read_upright(reader: QImageReader, data: bytes) -> QImage:
    """`data` is the file that `reader` reads. The image is null if it cannot be read."""
    reader.setAutoTransform(True)
    turn = None
    if reader.transformation() == QImageIOHandler.Transformation.TransformationNone:
        with suppress(struct.error):  # Damaged details leave the picture as it is.
            turn = _TURNS.get(_orientation(_exif_chunk(data).removeprefix(b"Exif\0\0")))
    image = reader.read()
    return image.transformed(QTransform(*turn, 0, 0)) if turn else image


def _exif_chunk(data: bytes) -> bytes:
    is_png, is_webp = data.startswith(b"\x89PNG"), data[8:12] == b"WEBP"
    place = 8 if is_png else 12
    while (is_png or is_webp) and place < len(data):
        if is_png:
            length, name = struct.unpack_from(">I4s", data, place)
        else:
            name, length = struct.unpack_from("<4sI", data, place)
        if name in (b"eXIf", b"EXIF"):
            return data[place + 8 : place + 8 + length]
        # A PNG chunk ends in a checksum, and a WebP chunk is padded to an even length.
        place += 8 + length + (4 if is_png else length % 2)
    return b""


def _orientation(exif: bytes) -> int:
    if not exif:
        return 1
    order = "<" if exif.startswith(b"II") else ">"
    [start] = struct.unpack_from(f"{order}I", exif, 4)
    [count] = struct.unpack_from(f"{order}H", exif, start)
    entries = (struct.unpack_from(f"{order}H6xH", exif, start + 2 + 12 * number) for number in range(count))
    return next((int(value) for tag, value in entries if tag == _ORIENTATION_TAG), 1)

import struct
import zlib

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from app.tokens.game_editor.picture_import import import_picture
from app.tokens.pictures.picture_layout import decoded
from app.zones.export.tmx import _read_image as read_tile
from engine.progress import no_progress
from engine.tokens.games.picture import read_picture
from tests.app.tokens.games import encoded

pytestmark = pytest.mark.usefixtures("qapp")


def exif(orientation, order=">"):
    start = b"MM\0*" if order == ">" else b"II*\0"
    return start + struct.pack(f"{order}IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)


def photo(file_format, details):
    """60 by 40, with a dark top left corner."""
    image = QImage(60, 40, QImage.Format.Format_RGB32)
    image.fill("white")
    for place in range(16 * 16):
        image.setPixel(*divmod(place, 16), 0xFF000000)
    data = encoded(image, file_format).data
    if file_format == "JPEG":
        return data[:2] + b"\xff\xe1" + struct.pack(">H", len(details) + 8) + b"Exif\0\0" + details + data[2:]
    if file_format == "PNG":
        chunk = b"eXIf" + details
        return data[:33] + struct.pack(">I", len(details)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:]
    body = data[8:] + b"EXIF" + struct.pack("<I", len(details)) + details
    return b"RIFF" + struct.pack("<I", len(body)) + body


def pose(image):
    corners = [(x, y) for x in (3, image.width() - 4) for y in (3, image.height() - 4)]
    return image.size(), [corner for corner in corners if image.pixelColor(*corner).lightness() < 100]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(("file_format", "order"), [("PNG", ">"), ("WEBP", "<")])
def test_every_reader_turns_a_picture_as_qt_turns_a_jpeg(tmp_path, file_format, order, orientation):
    expected = pose(decoded(read_picture(photo("JPEG", exif(orientation)))))
    assert expected[0] == (QSize(40, 60) if orientation > 4 else QSize(60, 40))
    (path := tmp_path / "photo").write_bytes(data := photo(file_format, exif(orientation, order)))
    assert pose(decoded(import_picture(path, no_progress))) == expected
    assert pose(read_tile(path)) == expected
    if file_format == "PNG":
        assert pose(decoded(read_picture(data))) == expected


@pytest.mark.parametrize("details", [b"MM", exif(6)[:12], exif(99), b"MM\0*\xff\xff\xff\xff"])
def test_damaged_details_leave_a_picture_as_it_is(details):
    assert pose(decoded(read_picture(photo("PNG", details)))) == (QSize(60, 40), [(3, 3)])

import struct

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from app.tokens.game_editor.picture_import import KEPT_PIXELS, MAX_IMAGE_BYTES, import_picture
from engine.errors import GroundplanError
from engine.progress import no_progress
from tests.app.tokens.games import encoded, plain_picture

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def imported(tmp_path):
    def run(data, name="board.png"):
        (tmp_path / name).write_bytes(data)
        return import_picture(tmp_path / name, no_progress)

    return run


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "BMP", "WEBP", "TIFF"])
def test_any_format_is_taken_whatever_its_file_is_called(imported, file_format):
    picture = imported(plain_picture(300, 200, file_format).data)
    assert (picture.width, picture.height) == (300, 200)
    assert QImage.fromData(picture.data).pixelColor(3, 3).lightness() < 30


def test_a_photo_is_turned_upright_and_its_details_are_not_passed_on(imported):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0) + b"my address"
    photo = plain_picture(3000, 2000, "JPEG").data
    picture = imported(photo[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + photo[2:], "IMG.JPG")
    assert (picture.width, picture.height) == (1632, 2449)
    assert QImage.fromData(picture.data).pixelColor(picture.width - 9, 9).lightness() < 30
    assert b"my address" not in picture.data


def test_a_noisy_scan_is_made_light(imported):
    noise = np.random.default_rng(1).integers(0, 256, (1000, 1000, 3), np.uint8)
    picture = imported(encoded(QImage(noise.data, 1000, 1000, QImage.Format.Format_RGB888), "BMP").data)
    assert picture.data.startswith(b"\xff\xd8")


def test_a_drawing_is_painted_large_and_on_white(imported):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect width="5" height="5"/></svg>'
    picture = imported(svg, "board.svg")
    assert picture.width * picture.height == KEPT_PIXELS
    assert QImage.fromData(picture.data).pixelColor(1500, 1500) == QColor("white")


def test_a_long_strip_is_scaled_to_fit(imported):
    assert imported(plain_picture(10_000, 2).data).width == 4096


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (lambda: b"", "not a picture"),
        (lambda: b"%PDF-1.7 a board", "not a picture"),
        (lambda: plain_picture().data[:-200], "cut short"),
        (lambda: plain_picture(file_format="JPEG").data[:-200], "cut short"),
        (lambda: b"P4 9000 9000\n\0", "9,000 × 9,000 pixels; the limit is 65,000,000"),
        (lambda: bytes(MAX_IMAGE_BYTES + 1), "limit of 50 MB"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(imported, data, words):
    with pytest.raises(GroundplanError, match=f"board.png: .*{words}"):
        imported(data())

import threading
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QColor, QImage

from app.painting import png
from engine.progress import no_progress
from tests.support import StopError, stop_after


def stripes(painter, part):
    painter.fillRect(part, QColor(part.top(), 0, 0))


def write(path, progress=no_progress):
    png.write_parts(path, png.png_parts(10, 200, stripes, progress, strip_pixels=100))


def test_the_strips_are_in_order(qapp, tmp_path):
    write(tmp_path / "a.png")
    image = QImage(tmp_path / "a.png")
    assert [image.pixelColor(5, y).red() for y in range(200)] == [y - y % 10 for y in range(200)]


def test_a_cancel_leaves_no_file_and_no_thread(qapp, tmp_path):
    with pytest.raises(StopError):
        write(tmp_path / "a.png", stop_after(5))
    assert not list(tmp_path.glob("*a.png*"))
    assert not [each for each in threading.enumerate() if each.name.startswith("PNG")]


def test_an_error_in_compressing_reaches_the_caller(qapp, tmp_path, monkeypatch):
    def fail(_):
        raise MemoryError

    monkeypatch.setattr(png.zlib, "compressobj", lambda _: SimpleNamespace(compress=fail))
    with pytest.raises(MemoryError):
        write(tmp_path / "a.png")
    assert not list(tmp_path.glob("*a.png*"))

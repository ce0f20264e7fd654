import pytest
from PySide6.QtGui import QImage, QImageWriter

from engine import GroundplanError
from engine.tokens.games.picture import read_picture


def saved(path, width, height, *, is_progressive=False):
    image, writer = QImage(width, height, QImage.Format.Format_RGB32), QImageWriter(str(path))
    image.fill(0x336699)
    writer.setProgressiveScanWrite(is_progressive)
    assert writer.write(image)
    return path.read_bytes()


@pytest.mark.parametrize(("name", "is_progressive"), [("p.png", False), ("p.jpg", False), ("p.jpg", True)])
def test_the_size_is_read_and_a_cut_file_is_refused(name, is_progressive, tmp_path, qapp):
    data = saved(tmp_path / name, 300, 17, is_progressive=is_progressive)
    picture = read_picture(data)
    assert (picture.data, picture.width, picture.height) == (data, 300, 17)
    for length in range(len(data) - 8):
        with pytest.raises(GroundplanError):
            read_picture(data[:length])


def test_a_photos_thumbnail_is_not_taken_for_the_photo(tmp_path, qapp):
    photo, thumbnail = saved(tmp_path / "a.jpg", 300, 200), saved(tmp_path / "b.jpg", 3, 2)
    segment = b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail
    assert read_picture(photo[:2] + segment + photo[2:]).width == 300

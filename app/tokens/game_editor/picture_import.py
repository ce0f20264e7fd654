"""Makes a game's picture of any image file. A worker may call it."""

from math import sqrt
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QColorSpace, QImage, QImageReader

from app.painting.upright import read_upright
from app.tokens.pictures.picture_layout import on_white
from engine.errors import FileError, GroundplanError
from engine.files.reading import MB, read_bytes
from engine.progress import Progress
from engine.tokens.games.appearance import GamePicture
from engine.tokens.games.picture import read_picture, stated_size

MAX_IMAGE_BYTES = 50 * MB
# Just within what Qt is willing to decode.
MAX_IMAGE_PIXELS = 65_000_000

# Sharp on paper, and light enough to mail and to keep with each saved set-up.
KEPT_PIXELS, KEPT_SIDE = 4_000_000, 4096
_LARGEST_PNG = 1.5 * MB
_JPEG_QUALITY = 88
_DRAWINGS = (b"svg", b"svgz")


def image_filter() -> str:
    endings = [bytes(each.data()).decode() for each in QImageReader.supportedImageFormats()]
    return f"Pictures ({' '.join(f'*.{ending} *.{ending.upper()}' for ending in endings)})"


def import_picture(path: Path, progress: Progress) -> GamePicture:
    """Always encoded anew, so that a photo's place and date are not passed on with the game."""
    data = read_bytes(path, MAX_IMAGE_BYTES)
    try:
        stated_size(data)  # Refuses a file that is cut short.
        image, is_photo = _decoded(path, data)
    except GroundplanError as error:
        raise FileError(path.name, str(error)) from None
    progress(0.5)
    flat = on_white(_in_usual_colours(image))
    progress(0.7)
    if not is_photo and len(lossless := _encoded(flat, "PNG")) <= _LARGEST_PNG:
        return read_picture(lossless)
    progress(0.9)
    return read_picture(_encoded(flat, "JPEG", _JPEG_QUALITY))


def _decoded(path: Path, data: bytes) -> tuple[QImage, bool]:
    """Upright and scaled down, and whether it was a JPEG."""
    reader = QImageReader(str(path))
    if not reader.canRead() or (size := reader.size()).isEmpty():
        raise GroundplanError("This is not a picture that Groundplan reads. Save it as PNG or JPEG.")
    width, height, file_format = size.width(), size.height(), reader.format().data()
    if width * height > MAX_IMAGE_PIXELS and file_format not in _DRAWINGS:
        raise GroundplanError(
            f"The picture is {width:,} × {height:,} pixels; the limit is {MAX_IMAGE_PIXELS:,} in all. Make it smaller."
        )
    scale = min(sqrt(KEPT_PIXELS / (width * height)), KEPT_SIDE / max(width, height))
    if scale < 1 or file_format in _DRAWINGS:
        reader.setScaledSize(QSize(max(1, int(width * scale)), max(1, int(height * scale))))
    if (image := read_upright(reader, data)).isNull():
        raise GroundplanError("The picture is damaged, or too heavy to open. Save it again as PNG or JPEG.")
    return image, file_format == b"jpeg"


def _in_usual_colours(image: QImage) -> QImage:
    if not image.colorSpace().isValid():
        return image
    usual = image.convertedToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb), QImage.Format.Format_ARGB32)
    return image if usual.isNull() else usual


def _encoded(image: QImage, file_format: str, quality: int = -1) -> bytes:
    file = QBuffer()
    image.save(file, file_format, quality)  # type: ignore[call-overload]
    return bytes(file.data().data())

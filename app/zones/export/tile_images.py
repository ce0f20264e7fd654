"""Reads the user's own picture for each type's tile."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from app.painting.upright import read_upright
from app.zones.export.request import MapExport
from engine.errors import FileError, GroundplanError
from engine.files.reading import MB, read_bytes
from engine.text.names import name_key
from engine.text.phrases import listed, quoted

MAX_IMAGE_BYTES = 32 * MB
MAX_IMAGE_SIDE = 4096


def read_tile_images(export: MapExport, tile: QSize) -> dict[int, QImage]:
    """By the index of the type. Each fills a tile, and loses its edges if it has other proportions."""
    names = list(export.zone_map.types_by_name())
    places = {name_key(name): index for index, name in enumerate(names)}
    images = {}
    for name, path in export.options.tile_images:
        if name_key(name) not in places:
            raise GroundplanError(f"This map has no type {quoted(name)} to give a picture. Use {listed(names, 'or')}.")
        image = _read(path).scaled(
            tile, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        )
        spare = image.size() - tile
        images[places[name_key(name)]] = image.copy(QRect(spare.width() // 2, spare.height() // 2, *tile.toTuple()))
    return images


def _read(path: Path) -> QImage:
    data, buffer = read_bytes(path, MAX_IMAGE_BYTES), QBuffer()
    buffer.setData(data)
    reader = QImageReader(buffer)
    if max(reader.size().toTuple()) > MAX_IMAGE_SIDE:
        raise FileError(path.name, f"The picture is over the limit of {MAX_IMAGE_SIDE:,} pixels a side. Scale it down.")
    if (image := read_upright(reader, data)).isNull():
        raise FileError(path.name, "This is not a picture that Groundplan reads, or it is damaged. Save it as PNG.")
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

"""A game's picture: its limits, and its size as its file states it. Nothing here decodes a pixel."""

import struct
from contextlib import suppress

from engine.errors import GroundplanError
from engine.files.reading import MB
from engine.tokens.games.appearance import GamePicture

MAX_PICTURE_BYTES = 10 * MB
MAX_PICTURE_SIDE = 8192
MAX_PICTURE_PIXELS = 25_000_000

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_JPEG_START = b"\xff\xd8\xff"
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_MOST_JPEG_SEGMENTS = 10_000
_DAMAGED = "The picture is damaged or cut short. Save it again as PNG or JPEG."


def read_picture(data: bytes) -> GamePicture:
    """Refuses all but a PNG or JPEG file within the limits."""
    if len(data) > MAX_PICTURE_BYTES:
        raise GroundplanError(
            f"The picture is over the limit of {MAX_PICTURE_BYTES // MB} MB. Make it smaller, or save it as JPEG."
        )
    if not (size := stated_size(data)):
        raise GroundplanError("The picture is neither PNG nor JPEG. Save it as one of those.")
    width, height = size
    if max(width, height) > MAX_PICTURE_SIDE or width * height > MAX_PICTURE_PIXELS:
        raise GroundplanError(
            f"The picture is {width:,} × {height:,} pixels; the limits are {MAX_PICTURE_SIDE:,} a side "
            f"and {MAX_PICTURE_PIXELS:,} in all. Make it smaller."
        )
    return GamePicture(data, width, height)


def stated_size(data: bytes) -> tuple[int, int] | None:
    """None for all but PNG and JPEG. Refuses a file that is cut short, of which a decoder would paint a part."""
    if not data.startswith((_PNG_START, _JPEG_START)):
        return None
    width = height = 0
    with suppress(struct.error):
        if data.startswith(_JPEG_START):
            width, height = _jpeg_size(data)
        elif b"IEND" in data:
            width, height = struct.unpack_from(">II", data, len(_PNG_START))
    if not width or not height:
        raise GroundplanError(_DAMAGED)
    return width, height


def _jpeg_size(data: bytes) -> tuple[int, int]:
    """Segment by segment, since a photo's first ones hold a thumbnail with a size of its own."""
    place = 2
    for _ in range(_MOST_JPEG_SEGMENTS):
        lead, marker, length = struct.unpack_from(">BBH", data, place)
        if lead != 0xFF:
            break
        if marker in _JPEG_FRAMES and data.rfind(b"\xff\xd9", place) >= 0:
            height, width = struct.unpack_from(">HH", data, place + 5)
            return width, height
        place += 1 if marker == 0xFF else 2 + length
    raise GroundplanError(_DAMAGED)

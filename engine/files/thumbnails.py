"""The stored thumbnail of a map or a set-up. No checksum covers it, so a damaged one costs nothing but itself."""

import zlib

THUMBNAIL_SIDE = 64
# Of its RGBA pixels, row by row.
THUMBNAIL_BYTES = 4 * THUMBNAIL_SIDE**2


def thumbnail_pixels(stored: object) -> bytes | None:
    try:
        pixels = zlib.decompress(stored) if isinstance(stored, bytes) else b""
    except zlib.error:
        return None
    return pixels if len(pixels) == THUMBNAIL_BYTES else None

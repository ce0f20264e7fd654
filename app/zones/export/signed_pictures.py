"""Tells the pictures that an earlier export left beside a map from the user's own."""

import hashlib
import os
from pathlib import Path

from app.painting.png import PNG_ENDING, png_chunk

# Far more than any signed picture, so that a huge file is not read just to be turned down.
_MOST_SIGNED_BYTES = 100_000_000


def _signed_ending(name: str, picture: bytes) -> bytes:
    """An editor may keep this text, but then it no longer fits the bytes before it. Nor does it fit another name."""
    digest = hashlib.sha256(os.fsencode(name) + picture).hexdigest()
    return png_chunk(b"tEXt", b"Groundplan\0" + digest.encode()) + PNG_ENDING


def signed(name: str, png: bytes) -> bytes:
    """The same PNG, marked as ours for as long as it has this name and these bytes."""
    picture = png.removesuffix(PNG_ENDING)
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


def free_or_our_own(usual: Path) -> Path:
    """Nobody was asked about this file, so it may replace only what an earlier export left."""
    path, number = usual, 1
    while os.path.lexists(path) and not is_signed(path):
        number += 1
        path = usual.with_stem(f"{usual.stem}-{number}")
    return path

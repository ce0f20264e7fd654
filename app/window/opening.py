"""Tells what kind of file a user has opened or dropped."""

import re
from enum import Enum, auto
from pathlib import Path

from engine.errors import FileError
from engine.files.reading import read_text
from engine.zones.formats.map_json import MAX_FILE_BYTES

OPEN_FILTER = "Maps, profiles and boards (*.groundplan *.json *.md *.MD *.csv *.tsv)"


class FileKind(Enum):
    MAP = auto()
    PROFILE = auto()
    BOARD = auto()


def kind_of(path: Path) -> FileKind:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return FileKind.BOARD
    if suffix == ".json":  # Maps and profiles both come as JSON.
        text = read_text(path, MAX_FILE_BYTES)
        for kind, keys in ((FileKind.MAP, "grid|zones|format"), (FileKind.PROFILE, r"name|\w*weights")):
            if re.search(rf'"({keys})"\s*:', text, re.IGNORECASE):
                return kind
        raise FileError(path.name, "This is neither a map nor a profile. Check that it is the right file.")
    return FileKind.PROFILE if suffix == ".md" else FileKind.MAP

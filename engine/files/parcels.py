"""Groundplan's own working files: named parts in a ZIP file, whose checksums tell damage."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from engine.errors import FileError
from engine.files.writing import make_folder, replacing

_FACTS = "facts.json"


def write_parcel(path: Path, version: int, facts: Mapping[str, object], parts: Mapping[str, bytes]) -> None:
    make_folder(path.parent)
    with replacing(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as parcel:
        parcel.writestr(_FACTS, json.dumps({"version": version, **facts}))
        for name, data in parts.items():
            parcel.writestr(name, data)


def read_parcel(path: Path, newest_version: int, *names: str) -> tuple[dict[str, Any], list[bytes]]:
    try:
        with ZipFile(path) as parcel:
            facts = json.loads(parcel.read(_FACTS))
            if facts["version"] > newest_version:
                raise FileError(path, "This was made by a newer Groundplan. Update Groundplan to open it.")
            return facts, [parcel.read(name) for name in names]
    except PermissionError:
        raise FileError(path, "The file cannot be read. Check that you may open it.") from None
    except (OSError, BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise FileError(path, "The file is damaged or gone, so it cannot be opened.") from None

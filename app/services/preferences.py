"""What the window remembers. A damaged file, or a damaged value in it, falls back to the default."""

import json
import logging
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import GroundplanError
from engine.files.json_text import JsonLimits, parse_json
from engine.files.reading import MB, read_text
from engine.files.writing import make_folder, write_text
from engine.text.names import is_unicode

T = TypeVar("T")

_VERSION = 1


class Preferences:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "settings.json"
        try:
            self._values: dict[str, Any] = parse_json(read_text(self._path, MB), self._path.name, JsonLimits())
        except GroundplanError:
            self._values = {}

    def get(self, key: str, default: T) -> T:
        value: T = self._values.get(key, default)
        is_broken_text = isinstance(value, str) and not is_unicode(value)
        return value if type(value) is type(default) and not is_broken_text else default

    def set(self, key: str, value: object) -> None:
        self._values[key] = value

    def save(self) -> None:
        try:
            make_folder(self._path.parent)
            write_text(self._path, json.dumps({"version": _VERSION} | self._values, indent=1) + "\n")
        except GroundplanError as error:
            logging.getLogger(__name__).warning("The settings were not saved: %s", error)

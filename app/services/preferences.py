"""Settings in a JSON file. A damaged file, or a damaged value in it, falls back to the default."""

import json
import logging
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import GroundplanError
from engine.files.json_text import JsonLimits, parse_json
from engine.files.reading import MB, read_bytes
from engine.files.writing import make_folder, write_text
from engine.text.names import is_unicode

T = TypeVar("T")

_VERSION = 1


class Preferences:
    def __init__(self, path: Path, fallback: "Preferences | None" = None) -> None:
        self._path, self._fallback = path, fallback
        self._stored = self._read()
        self._changed: dict[str, Any] = {}

    def get(self, key: str, default: T) -> T:
        default = self._fallback.get(key, default) if self._fallback else default
        value: T = self._changed.get(key, self._stored.get(key, default))
        is_broken_text = isinstance(value, str) and not is_unicode(value)
        return value if type(value) is type(default) and not is_broken_text else default

    def set(self, key: str, value: object) -> None:
        self.update({key: value})

    def update(self, values: dict[str, Any]) -> None:
        self._changed = self._changed | values  # A new dict, since a worker may be saving the old one.

    def save(self) -> None:
        """Writes only what changed here, so that another window's changes stay."""
        try:
            make_folder(self._path.parent)
            write_text(self._path, json.dumps({"version": _VERSION} | self._read() | self._changed, indent=1) + "\n")
        except GroundplanError as error:
            logging.getLogger(__name__).warning("The settings were not saved: %s", error)

    def _read(self) -> dict[str, Any]:
        try:
            text = read_bytes(self._path, MB).decode("utf-8-sig", "replace")
            return parse_json(text, self._path.name, JsonLimits())
        except GroundplanError:
            return {}

"""A preset's file."""

from typing import Any

from engine.files.json_text import known_fields
from engine.zones.formats.version_2.settings import settings_from_json, settings_to_json
from engine.zones.settings import MapSettings


def write(name: str, settings: MapSettings) -> dict[str, Any]:
    return {"version": 2, "name": name, "settings": settings_to_json(settings)}


def read(document: dict[str, Any]) -> tuple[str, MapSettings]:
    fields = known_fields(document, "The preset", ("version", "name", "settings"), ())
    return str(fields["name"]), settings_from_json(fields["settings"])

"""Map settings as JSON, as a map file, a preset and the window's remembered form hold them."""

from typing import Any

from engine.files.models import read_model, to_json
from engine.zones.problems import check_settings
from engine.zones.settings import MapSettings


def settings_to_json(settings: MapSettings) -> dict[str, Any]:
    """Equal settings give the same text, since drafts are told apart by a hash of it."""
    document = dict.fromkeys(("size", "height", "grid")) | to_json(settings)
    if settings.hexagon is None:
        del document["hexagon"]
    percent = settings.max_occupied
    return document | {"height": settings.shape.height, "max_occupied": percent if percent % 1 else int(percent)}


def settings_from_json(document: object) -> MapSettings:
    settings = read_model(document, MapSettings, "“settings”")
    check_settings(settings)
    return settings

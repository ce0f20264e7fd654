"""Map settings as JSON, as map files and presets hold them."""

from typing import Any

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.text.names import tidy
from engine.text.numbers import parse_number, parse_whole
from engine.zones.problems import check_settings
from engine.zones.settings import MAX_SIZE, MAX_TYPES, TYPE_LIMITS, MapSettings, ZoneType

_LIMIT_KEYS = ("min_zones", "max_zones", "zone_max_size", "total_max_size")


def settings_to_json(settings: MapSettings) -> dict[str, Any]:
    percent = settings.max_occupied
    return {
        "size": settings.size,
        "max_occupied": int(percent) if percent == int(percent) else percent,
        "layout": settings.layout,
        "types": [_type_to_json(zone_type) for zone_type in settings.types],
    }


def _type_to_json(zone_type: ZoneType) -> dict[str, Any]:
    return {
        "name": zone_type.name,
        "min_zones": zone_type.min_zones,
        "max_zones": zone_type.max_zones,
        "zone_max_size": zone_type.zone_max_size,
        "total_max_size": zone_type.total_max_size,
        "colour": zone_type.colour,
    }


def settings_from_json(document: object) -> MapSettings:
    fields = known_fields(document, "“settings”", ("size", "max_occupied", "layout", "types"), ())
    if not isinstance(fields["types"], list) or not 1 <= len(fields["types"]) <= MAX_TYPES:
        raise GroundplanError(f"“types” must be a list of 1 to {MAX_TYPES} zone types.")
    settings = MapSettings(
        size=parse_whole(fields["size"], "The map size", 1, MAX_SIZE),
        max_occupied=float(parse_number(fields["max_occupied"], "“max_occupied”")),
        layout=tidy(str(fields["layout"])).casefold(),
        types=tuple(type_from_json(entry, number) for number, entry in enumerate(fields["types"], 1)),
    )
    check_settings(settings)
    return settings


def type_from_json(entry: object, number: int) -> ZoneType:
    where = f"Zone type {number}"
    fields = known_fields(entry, where, ("name", "colour", *_LIMIT_KEYS), ())
    if not isinstance(fields["name"], str):
        raise GroundplanError(f"{where}: its name must be text in quotes.")
    limits: dict[str, Any] = {}
    for key in _LIMIT_KEYS:
        label, lowest, highest = TYPE_LIMITS[key]
        limits[key] = parse_whole(fields[key], f"{where}: {label}", lowest, highest)
    return ZoneType(name=fields["name"], colour=tidy(str(fields["colour"])), **limits)

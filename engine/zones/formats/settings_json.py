"""Map settings as JSON, the same in map files, presets, saved maps and the remembered form."""

from dataclasses import asdict
from typing import Any

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.text.names import tidy
from engine.text.numbers import parse_number, parse_whole
from engine.zones.settings import MAX_SIZE, MAX_TYPES, TYPE_LIMITS, MapSettings, ZoneType, check_settings


def settings_to_json(settings: MapSettings) -> dict[str, Any]:
    percent = settings.max_occupied
    return {
        "size": settings.size,
        "max_occupied": int(percent) if percent == int(percent) else percent,
        "layout": settings.layout,
        "types": [asdict(zone_type) for zone_type in settings.types],
    }


def settings_from_json(document: object) -> MapSettings:
    fields = known_fields(document, "“settings”", ("size", "max_occupied", "layout", "types"), ())
    if not isinstance(fields["types"], list) or not 1 <= len(fields["types"]) <= MAX_TYPES:
        raise GroundplanError(f"“types” must be a list of 1 to {MAX_TYPES} zone types.")
    settings = MapSettings(
        parse_whole(fields["size"], "The map size", 1, MAX_SIZE),
        float(parse_number(fields["max_occupied"], "“max_occupied”")),
        tidy(str(fields["layout"])).casefold(),
        tuple(_zone_type(entry, number) for number, entry in enumerate(fields["types"], 1)),
    )
    check_settings(settings)
    return settings


def _zone_type(entry: object, number: int) -> ZoneType:
    where = f"Zone type {number}"
    fields = known_fields(entry, where, ("name", "colour", *TYPE_LIMITS), ())
    if not isinstance(fields["name"], str):
        raise GroundplanError(f"{where}: its name must be text in quotes.")
    limits = {
        key: parse_whole(fields[key], f"{where}: {label}", lowest, highest)
        for key, (label, lowest, highest) in TYPE_LIMITS.items()
    }
    return ZoneType(name=fields["name"], colour=tidy(str(fields["colour"])), **limits)

"""Map settings as JSON. The keys that version 1 lacks may be left out."""

from dataclasses import replace
from typing import Any

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.text.names import tidy
from engine.text.numbers import parse_number, parse_whole
from engine.zones.formats.version_1 import settings as version_1
from engine.zones.grid.shape import Plot
from engine.zones.problems import check_settings
from engine.zones.settings import MAX_SIZE, MAX_TYPES, MapSettings, ZoneType, spelled_place

_TYPE_KEYS = ("name", "colour", "min_zones", "max_zones", "zone_max_size", "total_max_size")


def fits_version_1(settings: MapSettings) -> bool:
    return grows_as_in_version_1(settings) and not any(zone_type.look for zone_type in settings.types)


def grows_as_in_version_1(settings: MapSettings) -> bool:
    is_steered = any(zone_type.place != "anywhere" or zone_type.pins for zone_type in settings.types)
    return settings.height is None and settings.grid == "square" and settings.layout != "fair" and not is_steered


def settings_to_json(settings: MapSettings) -> dict[str, Any]:
    document = version_1.settings_to_json(settings)
    for entry, zone_type in zip(document["types"], settings.types, strict=True):
        entry |= {"place": zone_type.place, "pins": [list(pin) for pin in zone_type.pins], "look": zone_type.look}
    return {"size": settings.size, "height": settings.shape.height, "grid": settings.grid} | document


def settings_from_json(document: object) -> MapSettings:
    fields = known_fields(document, "“settings”", ("size", "max_occupied", "layout", "types"), ("height", "grid"))
    if not isinstance(fields["types"], list) or not 1 <= len(fields["types"]) <= MAX_TYPES:
        raise GroundplanError(f"“types” must be a list of 1 to {MAX_TYPES} zone types.")
    settings = MapSettings(
        size=parse_whole(fields["size"], "The map size", 1, MAX_SIZE),
        height=parse_whole(fields.get("height", fields["size"]), "The map height", 1, MAX_SIZE),
        grid=tidy(str(fields.get("grid", "square"))).casefold(),
        max_occupied=float(parse_number(fields["max_occupied"], "“max_occupied”")),
        layout=tidy(str(fields["layout"])).casefold(),
        types=tuple(_type_from_json(entry, number) for number, entry in enumerate(fields["types"], 1)),
    )
    check_settings(settings)
    return settings


def _type_from_json(entry: object, number: int) -> ZoneType:
    where = f"Zone type {number}"
    fields = known_fields(entry, where, _TYPE_KEYS, ("place", "pins", "look"))
    place, pins = spelled_place(str(fields.pop("place", "anywhere"))), _pins(fields.pop("pins", []), where)
    look = tidy(str(fields.pop("look", None) or "")).casefold()
    return replace(version_1.type_from_json(fields, number), place=place, pins=pins, look=look)


def _pins(entries: object, where: str) -> tuple[Plot, ...]:
    if not isinstance(entries, list) or any(not isinstance(pin, list) or len(pin) != 2 for pin in entries):
        raise GroundplanError(f"{where}: “pins” must be a list of columns and rows, such as [[3, 12]].")

    def number(value: object) -> int:
        return parse_whole(value, f"{where}: a pin’s column or row", 0, MAX_SIZE - 1)

    return tuple((number(column), number(row)) for column, row in entries)

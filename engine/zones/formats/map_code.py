"""The short code of a map: its seed, and whatever of its settings differs from the usual.

The tables here are part of the format, whatever the program's defaults become. Only ever add to their ends.
A new setting is one more entry, and needs no new version.
"""

from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from engine.errors import GroundplanError
from engine.seeds import settle_seed
from engine.text.codes import MAP_CODE, MAX_CODE_LENGTH, CodeReader, CodeWriter
from engine.zones.looks import with_english_guesses
from engine.zones.problems import check_settings
from engine.zones.settings import ANYWHERE, BESIDE, MAX_TYPES, MAX_ZONES, MapSettings, ZoneType
from engine.zones.zone_map import ZoneMap

VERSION = 3

# `max_occupied` is in hundredths of a percent. A height of 0 makes a square, and 0 types stands for the usual three.
# A hexagon of 0 is none. With any other, the size follows from it.
_USUAL_SETTINGS = {
    "size": 64,
    "height": 0,
    "max_occupied": 8000,
    "layout": "focus",
    "grid": "square",
    "types": 0,
    "hexagon": 0,
}
_BLANK_TYPE = {
    "name": "",
    "min_zones": 0,
    "max_zones": 0,
    "zone_max_size": 0,
    "total_max_size": 0,
    "colour": "",
    "place": "anywhere",
    "beside": "",
    "look": "",
    "pins": (),
}
_USUAL_TYPES = [
    dict(zip(_BLANK_TYPE, values, strict=False))
    for values in (
        ("Nature", 2, 8, 500, 800, "#5cb868"),
        ("Urban", 4, 6, 100, 800, "#f4dd58"),
        ("Commercial", 2, 8, 50, 200, "#f39638"),
    )
]
# These take one byte. Any other word is spelled out.
_WORDS = {
    "layout": ("focus", "scattered", "fair", "symmetric"),
    "grid": ("square", "hex", "hex-flat"),
    "place": ("anywhere", "centre", "edge", "north", "east", "south", "west"),
    "look": (
        "",
        "houses",
        "market",
        "woods",
        "fields",
        "water",
        "workshops",
        "rock",
        "plain",
        "old town",
        "castle",
        "temple",
        "hills",
        "mountains",
        "marsh",
        "desert",
    ),
}


def why_no_code(zone_map: ZoneMap) -> str | None:
    if not zone_map.has_handmade_zones:
        is_too_long = len(_code(zone_map)) > MAX_CODE_LENGTH
        return "This map has too many pins for a code. Export it as a map file to share it." if is_too_long else None
    work = "was edited by hand" if zone_map.edited else "has locked zones" if zone_map.locked else "kept locked zones"
    return f"This map {work}, so no code could bring it back. Export it as a map file to share it."


def left_out_of_code(zone_map: ZoneMap) -> str:
    """A warning to give with the code, or nothing."""
    is_written_on = replace(zone_map.writing, battle_maps=()).is_handwork
    parts = ["your own names, notes, places, markers and moved labels"] if is_written_on else []
    if zone_map.writing.battle_maps:
        parts.append("your battle maps")
    if zone_map.town and zone_map.town.is_edited:
        parts.append("your changes to the town")
    return f"The code leaves out {', and '.join(parts)}. A map file has them all." if parts else ""


def map_code(zone_map: ZoneMap) -> str:
    if reason := why_no_code(zone_map):
        raise GroundplanError(reason)
    return _code(zone_map)


def _code(zone_map: ZoneMap) -> str:
    settings, writer = zone_map.settings, CodeWriter(MAP_CODE, VERSION)
    types = [_type_fields(zone_type) for zone_type in settings.types]
    if types == [_usual_type(index) for index in range(len(_USUAL_TYPES))]:
        types = []
    numbers = {"height": settings.height or 0, "max_occupied": round(settings.max_occupied * 100), "types": len(types)}
    outline = {"hexagon": settings.hexagon, "size": _USUAL_SETTINGS["size"]} if settings.hexagon else {"hexagon": 0}
    writer.text(zone_map.seed)
    writer.changes(asdict(settings) | numbers | outline, _USUAL_SETTINGS, _WORDS)
    for index, fields in enumerate(types):
        writer.changes(fields, _usual_type(index), _WORDS)
    return writer.finish()


def _type_fields(zone_type: ZoneType) -> dict[str, Any]:
    place = ANYWHERE if zone_type.beside else zone_type.place
    return asdict(zone_type) | {"place": place, "beside": zone_type.beside or "", "pins": tuple(chain(*zone_type.pins))}


def _usual_type(index: int) -> dict[str, Any]:
    return _BLANK_TYPE | (_USUAL_TYPES[index] if index < len(_USUAL_TYPES) else {})


def read_map_code(code: str) -> tuple[MapSettings, str]:
    reader = CodeReader(MAP_CODE, code)
    version = reader.version(newest=VERSION)
    read_settings = {1: _read_version_1, 2: _read_version_2}.get(version, _read_settings)
    seed, settings = settle_seed(reader.text()), read_settings(reader)
    check_settings(settings)
    return settings if version >= 3 else with_english_guesses(settings), seed


def _read_settings(reader: CodeReader) -> MapSettings:
    fields = reader.changes(_USUAL_SETTINGS, _WORDS)
    fields["max_occupied"] /= 100
    fields["height"] = fields["height"] or None
    fields["hexagon"] = fields["hexagon"] or None
    fields["types"] = _read_types(reader, fields["types"])
    return MapSettings(**fields)


def _read_types(reader: CodeReader, count: int) -> tuple[ZoneType, ...]:
    types = []
    for index in range(count or len(_USUAL_TYPES)):
        fields = reader.changes(_usual_type(index), _WORDS) if count else _usual_type(index)
        if beside := fields.pop("beside"):
            fields["place"] = BESIDE + beside
        fields["pins"] = zip(fields["pins"][::2], fields["pins"][1::2], strict=False)
        types.append(ZoneType(**fields))
    return tuple(types)


def _read_version_1(reader: CodeReader) -> MapSettings:
    size = reader.number()
    hundredths, layout = divmod(reader.number(), 2)
    return MapSettings(size, hundredths / 100, _WORDS["layout"][layout], _read_types(reader, reader.number(MAX_TYPES)))


def _read_version_2(reader: CodeReader) -> MapSettings:
    """It packs several choices into one number, by how many there were of each."""
    grids, layouts, places, looks = 3, 3, 8, 9
    width, height, hundredths = reader.number(), reader.number(), reader.number()
    grid, layout = divmod(reader.number(grids * layouts - 1), layouts)
    types = []
    for zone_type in _read_types(reader, reader.number(MAX_TYPES)):
        rest, place = divmod(reader.number((MAX_ZONES + 1) * looks * places), places)
        pin_count, look = divmod(rest, looks)
        spelled = BESIDE + reader.text() if place == places - 1 else _WORDS["place"][place]
        pins = tuple((reader.number(), reader.number()) for _ in range(pin_count))
        types.append(replace(zone_type, place=spelled, pins=pins, look=_WORDS["look"][look]))
    return MapSettings(width, hundredths / 100, _WORDS["layout"][layout], tuple(types), height, _WORDS["grid"][grid])

"""A map's code: its seed, and whatever of its settings differs from the usual."""

from typing import Any

from engine.seeds import settle_seed
from engine.text.codes import MAP_CODE, CodeReader, CodeWriter
from engine.zones.settings import MAX_TYPES, MapSettings, ZoneType

# A type is a number with a bit for each of these that is not as usual, and then the values of those.
_FIELDS = ("name", "min_zones", "max_zones", "zone_max_size", "total_max_size", "colour")
_USUAL_TYPES = (
    ("Nature", 2, 8, 500, 800, "#5cb868"),
    ("Urban", 4, 6, 100, 800, "#f4dd58"),
    ("Commercial", 2, 8, 50, 200, "#f39638"),
)
_FURTHER_TYPE = ("", 0, 0, 0, 0, "")
_LAYOUTS = ("focus", "scattered")

_Values = tuple[Any, ...]


def write(settings: MapSettings, seed: str) -> str:
    writer = CodeWriter(MAP_CODE, 1)
    writer.text(seed)
    writer.number(settings.size)
    writer.number(round(settings.max_occupied * 100) * 2 + _LAYOUTS.index(settings.layout))
    write_types(writer, settings.types)
    return writer.finish()


def write_types(writer: CodeWriter, zone_types: tuple[ZoneType, ...]) -> None:
    types = tuple(tuple(getattr(zone_type, name) for name in _FIELDS) for zone_type in zone_types)
    if types == _USUAL_TYPES:
        writer.number(0)
    else:
        writer.number(len(types))
        for index, values in enumerate(types):
            _write_type(writer, values, _usual_type(index))


def read(reader: CodeReader) -> tuple[MapSettings, str]:
    seed, size = settle_seed(reader.text()), reader.number()
    hundredths, layout = divmod(reader.number(), 2)
    types = read_types(reader)
    return MapSettings(size=size, max_occupied=hundredths / 100, layout=_LAYOUTS[layout], types=types), seed


def read_types(reader: CodeReader) -> tuple[ZoneType, ...]:
    spelled_out = [_read_type(reader, _usual_type(index)) for index in range(reader.number(MAX_TYPES))]
    return tuple(ZoneType(**dict(zip(_FIELDS, values, strict=True))) for values in spelled_out or _USUAL_TYPES)


def _usual_type(index: int) -> _Values:
    return _USUAL_TYPES[index] if index < len(_USUAL_TYPES) else _FURTHER_TYPE


def _write_type(writer: CodeWriter, values: _Values, usual: _Values) -> None:
    changed = {place: value for place, value in enumerate(values) if value != usual[place]}
    writer.number(sum(1 << place for place in changed))
    for value in changed.values():
        if isinstance(value, str):
            writer.text(value)
        else:
            writer.number(value)


def _read_type(reader: CodeReader, usual: _Values) -> _Values:
    changed, values = reader.number(), list(usual)
    for place, value in enumerate(usual):
        if changed & (1 << place):
            values[place] = reader.text() if isinstance(value, str) else reader.number()
    return tuple(values)

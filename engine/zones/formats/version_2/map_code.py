"""A map's code: version 1's fields, with the grid, the height, and each type's place, pins and look."""

from dataclasses import replace

from engine.seeds import settle_seed
from engine.text.codes import MAP_CODE, CodeReader, CodeWriter
from engine.zones.formats.version_1.map_code import read_types, write_types
from engine.zones.settings import MAX_ZONES, MapSettings, ZoneType

_GRIDS = ("square", "hex", "hex-flat")
_LAYOUTS = ("focus", "scattered", "fair")
# Any other place is spelled out.
_PLACES = ("anywhere", "centre", "edge", "north", "east", "south", "west")
_LOOKS = ("", "houses", "market", "woods", "fields", "water", "workshops", "rock", "plain")


def write(settings: MapSettings, seed: str) -> str:
    writer = CodeWriter(MAP_CODE, 2)
    writer.text(seed)
    writer.number(settings.size)
    writer.number(settings.shape.height)
    writer.number(round(settings.max_occupied * 100))
    writer.number(_GRIDS.index(settings.grid) * len(_LAYOUTS) + _LAYOUTS.index(settings.layout))
    write_types(writer, settings.types)
    for zone_type in settings.types:
        place = _PLACES.index(zone_type.place) if zone_type.place in _PLACES else len(_PLACES)
        writer.number((len(zone_type.pins) * len(_LOOKS) + _LOOKS.index(zone_type.look)) * (len(_PLACES) + 1) + place)
        if zone_type.beside is not None:
            writer.text(zone_type.beside)
        for column, row in zone_type.pins:
            writer.number(column)
            writer.number(row)
    return writer.finish()


def read(reader: CodeReader) -> tuple[MapSettings, str]:
    seed, width, height, hundredths = settle_seed(reader.text()), reader.number(), reader.number(), reader.number()
    grid, layout = divmod(reader.number(len(_GRIDS) * len(_LAYOUTS) - 1), len(_LAYOUTS))
    types = tuple(_with_start(zone_type, reader) for zone_type in read_types(reader))
    return MapSettings(width, hundredths / 100, _LAYOUTS[layout], types, height, _GRIDS[grid]), seed


def _with_start(zone_type: ZoneType, reader: CodeReader) -> ZoneType:
    rest, place = divmod(reader.number((MAX_ZONES + 1) * len(_LOOKS) * (len(_PLACES) + 1)), len(_PLACES) + 1)
    pins, look = divmod(rest, len(_LOOKS))
    spelled = _PLACES[place] if place < len(_PLACES) else f"beside:{reader.text()}"
    plots = tuple((reader.number(), reader.number()) for _ in range(pins))
    return replace(zone_type, place=spelled, pins=plots, look=_LOOKS[look])

"""The short code of a map: its seed, and whatever of its settings differs from the defaults."""

from dataclasses import astuple
from typing import Any

from engine.errors import GroundplanError
from engine.seeds import settle_seed
from engine.text.codes import MAP_CODE, CodeReader, CodeWriter
from engine.zones.settings import DEFAULT_TYPES, FOCUS, MAX_TYPES, SCATTERED, MapSettings, ZoneType, check_settings
from engine.zones.zone_map import ZoneMap

_BLANK_TYPE = ZoneType("", 0, 0, 0, 0, "")


def why_no_code(zone_map: ZoneMap) -> str | None:
    if not zone_map.is_handmade:
        return None
    work = "was edited by hand" if zone_map.edited else "has locked zones" if zone_map.locked else "kept locked zones"
    return f"This map {work}, so no code could bring it back. Export it as a map file to share it."


def map_code(zone_map: ZoneMap) -> str:
    if reason := why_no_code(zone_map):
        raise GroundplanError(reason)
    settings = zone_map.settings
    writer = CodeWriter(MAP_CODE)
    writer.text(zone_map.seed)
    writer.number(settings.size)
    writer.number(round(settings.max_occupied * 100) * 2 + (settings.layout == SCATTERED))
    writer.number(0 if settings.types == DEFAULT_TYPES else len(settings.types))
    for index, zone_type in enumerate(() if settings.types == DEFAULT_TYPES else settings.types):
        pairs = zip(astuple(zone_type), astuple(_usual_type(index)), strict=True)
        changed = {place: value for place, (value, usual) in enumerate(pairs) if value != usual}
        writer.number(sum(1 << place for place in changed))
        for value in changed.values():
            if isinstance(value, str):
                writer.text(value)
            else:
                writer.number(value)
    return writer.finish()


def read_map_code(code: str) -> tuple[MapSettings, str]:
    reader = CodeReader(MAP_CODE, code)
    seed, size = settle_seed(reader.text()), reader.number()
    hundredths, is_scattered = divmod(reader.number(), 2)
    types = []
    for index in range(reader.number(MAX_TYPES)):
        changed = reader.number()
        values: list[Any] = list(astuple(_usual_type(index)))
        for place, usual in enumerate(values):
            if changed >> place & 1:
                values[place] = reader.text() if isinstance(usual, str) else reader.number()
        types.append(ZoneType(*values))
    settings = MapSettings(size, hundredths / 100, SCATTERED if is_scattered else FOCUS, tuple(types) or DEFAULT_TYPES)
    check_settings(settings)
    return settings, seed


def _usual_type(index: int) -> ZoneType:
    return DEFAULT_TYPES[index] if index < len(DEFAULT_TYPES) else _BLANK_TYPE

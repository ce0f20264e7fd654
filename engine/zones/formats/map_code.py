"""The short code of a map, in any version."""

from engine.errors import GroundplanError
from engine.text.codes import MAP_CODE, CodeReader
from engine.zones.formats.version_1 import map_code as version_1
from engine.zones.settings import MapSettings, check_settings
from engine.zones.zone_map import ZoneMap

READERS = {1: version_1.read}


def why_no_code(zone_map: ZoneMap) -> str | None:
    if not zone_map.is_handmade:
        return None
    work = "was edited by hand" if zone_map.edited else "has locked zones" if zone_map.locked else "kept locked zones"
    return f"This map {work}, so no code could bring it back. Export it as a map file to share it."


def map_code(zone_map: ZoneMap) -> str:
    if reason := why_no_code(zone_map):
        raise GroundplanError(reason)
    return version_1.write(zone_map.settings, zone_map.seed)


def read_map_code(code: str) -> tuple[MapSettings, str]:
    reader = CodeReader(MAP_CODE, code)
    settings, seed = reader.for_version(READERS)(reader)
    check_settings(settings)
    return settings, seed

"""The short code of a map, in any version."""

from engine.errors import GroundplanError
from engine.text.codes import MAP_CODE, MAX_CODE_LENGTH, CodeReader
from engine.zones.formats.version_1 import map_code as version_1
from engine.zones.formats.version_2 import map_code as version_2
from engine.zones.formats.version_2.settings import fits_version_1
from engine.zones.problems import check_settings
from engine.zones.settings import MapSettings
from engine.zones.zone_map import ZoneMap

READERS = {1: version_1.read, 2: version_2.read}


def why_no_code(zone_map: ZoneMap) -> str | None:
    if not zone_map.has_handmade_zones:
        is_too_long = len(_code(zone_map)) > MAX_CODE_LENGTH
        return "This map has too many pins for a code. Export it as a map file to share it." if is_too_long else None
    work = "was edited by hand" if zone_map.edited else "has locked zones" if zone_map.locked else "kept locked zones"
    return f"This map {work}, so no code could bring it back. Export it as a map file to share it."


def left_out_of_code(zone_map: ZoneMap) -> str:
    """A warning to give with the code, or nothing."""
    if not zone_map.writing.is_handwork:
        return ""
    return "The code leaves out your own names, notes, markers and moved labels. A map file has them all."


def map_code(zone_map: ZoneMap) -> str:
    if reason := why_no_code(zone_map):
        raise GroundplanError(reason)
    return _code(zone_map)


def _code(zone_map: ZoneMap) -> str:
    """In the oldest version that can hold it, which is the shortest, and which most copies of Groundplan can open."""
    write = version_1.write if fits_version_1(zone_map.settings) else version_2.write
    return write(zone_map.settings, zone_map.seed)


def read_map_code(code: str) -> tuple[MapSettings, str]:
    reader = CodeReader(MAP_CODE, code)
    settings, seed = reader.for_version(READERS)(reader)
    check_settings(settings)
    return settings, seed

"""A map as the two parts that the library and the drafts keep of it, and back."""

import numpy as np

from engine.zones.formats.map_json import header_json, map_from_header
from engine.zones.zone_map import ZoneMap


def stored_header(zone_map: ZoneMap) -> bytes:
    return header_json(zone_map, {}).encode()


def stored_plots(zone_map: ZoneMap) -> bytes:
    return zone_map.grid.astype("<u2").tobytes()


def stored_map(header: bytes, plots: bytes) -> ZoneMap:
    return map_from_header(header, np.frombuffer(plots, "<u2").astype(np.uint16))

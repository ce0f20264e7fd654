"""A small picture of a map, for lists."""

import numpy as np
from numpy.typing import NDArray

from engine.zones.grids import ID_RANGE, land_bounds
from engine.zones.zone_map import ZoneMap

THUMBNAIL_SIDE = 64


def thumbnail(zone_map: ZoneMap) -> NDArray[np.uint8]:
    """RGBA, of the square around the land."""
    colours = np.zeros((ID_RANGE, 4), np.uint8)
    rgba = {kind.name: list(bytes.fromhex(kind.colour[1:] + "ff")) for kind in zone_map.settings.types}
    for zone in zone_map.zones:
        colours[zone.id] = rgba[zone.type]
    left, top, right, bottom = land_bounds(zone_map.grid)
    side = max(right - left, bottom - top)
    steps = (2 * np.arange(THUMBNAIL_SIDE) + 1) * side // (2 * THUMBNAIL_SIDE)
    rows, columns = (
        steps + np.clip((first + last - side) // 2, 0, zone_map.settings.size - side)
        for first, last in ((top, bottom), (left, right))
    )
    pixels: NDArray[np.uint8] = colours[zone_map.grid[rows[:, None], columns]]
    return pixels

"""A small picture of a map, for lists."""

from math import floor

import numpy as np
from numpy.typing import NDArray

from engine.zones.grids import ID_RANGE, land_bounds
from engine.zones.shape import Coordinates
from engine.zones.zone_map import ZoneMap

THUMBNAIL_SIDE = 64


def thumbnail(zone_map: ZoneMap) -> NDArray[np.uint8]:
    """RGBA, of the square around the land."""
    colours = np.zeros((ID_RANGE, 4), np.uint8)
    rgba = {kind.name: list(bytes.fromhex(kind.colour[1:] + "ff")) for kind in zone_map.settings.types}
    for zone in zone_map.zones:
        colours[zone.id] = rgba[zone.type]
    shape = zone_map.shape
    land, extent = shape.bounds(land_bounds(zone_map.grid)), shape.extent
    side = max(land.width, land.height)
    xs = _pixel_centres(land.left, land.right, side, extent.width)
    ys = _pixel_centres(land.top, land.bottom, side, extent.height)
    is_on_map = ((ys >= 0) & (ys < extent.height))[:, None] & (xs >= 0) & (xs < extent.width)
    pixels: NDArray[np.uint8] = colours[np.where(is_on_map, shape.sampled(zone_map.grid, xs, ys), 0)]
    return pixels


def _pixel_centres(first: float, last: float, side: float, map_side: float) -> Coordinates:
    """Along a stretch around the land from `first` to `last`, which is moved onto the map where that is long enough."""
    # From the edge of a square, but not so early that hexes at the far end are cut off.
    start = max(floor((first + last - side) / 2), last - side)
    start = min(max(start, 0), map_side - side) if side <= map_side else (map_side - side) / 2
    return start + (np.arange(THUMBNAIL_SIDE, dtype=np.float64) + 0.5) * side / THUMBNAIL_SIDE

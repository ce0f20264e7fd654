"""A small picture of a map, for lists."""

from math import floor

import numpy as np
from numpy.typing import NDArray

from engine.files.thumbnails import THUMBNAIL_SIDE
from engine.zones.appearance import COUNTRYSIDE, PLOTS, TOWN
from engine.zones.drawing.themes import Theme, district_colours, district_paper, theme_named
from engine.zones.grid.shape import Coordinates
from engine.zones.grid.zone_ids import ID_RANGE, Mask, land_bounds
from engine.zones.looks import BUILT, FIELDS, LOOKS, WATER, WOODS, look_of
from engine.zones.zone_map import ZoneMap


def thumbnail(zone_map: ZoneMap) -> NDArray[np.uint8]:
    """RGBA, of the square around the land, in the map's style."""
    shape = zone_map.shape
    land, extent = shape.bounds(land_bounds(zone_map.grid)), shape.extent
    side = max(land.width, land.height)
    xs = _pixel_centres(land.left, land.right, side, extent.width)
    ys = _pixel_centres(land.top, land.bottom, side, extent.height)
    ids = np.where(shape.covers(xs, ys), shape.sampled(zone_map.grid, xs, ys), 0)
    style, theme = zone_map.drawing.style, theme_named(zone_map.drawing.theme)
    if style == PLOTS:
        return _coloured(
            zone_map, ids, {zone_type.name: zone_type.colour for zone_type in zone_map.settings.types}, None
        )
    if style == TOWN:
        return _town(zone_map, ids, theme)
    pixels = _coloured(zone_map, ids, district_colours(zone_map, theme), district_paper(zone_map, theme))
    pixels[_edges(ids), :3] //= 2
    return pixels


def _town(zone_map: ZoneMap, ids: np.ndarray, theme: Theme) -> NDArray[np.uint8]:
    """Far too small for streets: each look's ground, speckled with what stands on it."""
    looks = {zone_type.name: look_of(zone_type) for zone_type in zone_map.settings.types}
    grounds = dict.fromkeys(LOOKS, theme.grounds[COUNTRYSIDE]) | dict.fromkeys(BUILT, theme.road)
    grounds |= theme.grounds | {WATER: theme.sea, WOODS: theme.crowns[-1]}
    tops = grounds | {look: colours[0] for look, colours in theme.roofs.items()}
    tops |= {WOODS: theme.crowns[0], FIELDS: theme.crops[0]}
    empty = grounds[WATER if zone_map.drawing.has_sea else COUNTRYSIDE]
    below, above = (
        _coloured(zone_map, ids, {name: table[look] for name, look in looks.items()}, empty)
        for table in (grounds, tops)
    )
    rows, columns = np.indices(ids.shape)
    pixels = np.where(np.atleast_3d(((rows // 2) ** 2 + columns // 2 * 3) % 7 < 5), above, below)
    pixels[_edges(ids != 0), :3] //= 2
    return pixels


def _coloured(zone_map: ZoneMap, ids: np.ndarray, by_type: dict[str, str], empty: str | None) -> NDArray[np.uint8]:
    colours = np.zeros((ID_RANGE, 4), np.uint8)
    for zone_id, colour in {0: empty, **{zone.id: by_type[zone.type] for zone in zone_map.zones}}.items():
        if colour:
            colours[zone_id] = list(bytes.fromhex(colour[1:] + "ff"))
    pixels: NDArray[np.uint8] = colours[ids]
    return pixels


def _edges(values: np.ndarray) -> Mask:
    edges: Mask = np.pad((values[1:, 1:] != values[:-1, 1:]) | (values[1:, 1:] != values[1:, :-1]), ((1, 0), (1, 0)))
    return edges


def _pixel_centres(first: float, last: float, side: float, map_side: float) -> Coordinates:
    """Along a stretch around the land from `first` to `last`, which is moved onto the map where that is long enough."""
    # From the edge of a square, but not so early that hexes at the far end are cut off.
    start = max(floor((first + last - side) / 2), last - side)
    start = min(max(start, 0), map_side - side) if side <= map_side else (map_side - side) / 2
    return start + (np.arange(THUMBNAIL_SIDE, dtype=np.float64) + 0.5) * side / THUMBNAIL_SIDE

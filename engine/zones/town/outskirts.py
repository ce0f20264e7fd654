"""Where land runs along the map's rim, it gets a wandering edge and round corners in place of the straight ones."""

import numpy as np

from engine.zones.grid.zone_ids import Grid, Mask
from engine.zones.town.geometry import Numbers
from engine.zones.town.rasters import SampledField
from engine.zones.town.spatial_random import SpatialRandom

# Each is a share of the map's shorter side, and the most units that it comes to.
_INWARDS, _OUTWARDS, _CORNER, _BAY = (1 / 13, 6), (1 / 34, 3), (1 / 5, 16), (1 / 6, 16)


def within_outskirts(raster: SampledField, width: float, height: float, random: SpatialRandom) -> Mask:
    """The samples inside the new edge of a map of this many units."""
    inwards, outwards, corner, bay = (
        min(share * min(width, height), most) for share, most in (_INWARDS, _OUTWARDS, _CORNER, _BAY)
    )

    def inset(along: Numbers, side: str) -> Numbers:
        points = np.column_stack([along, np.zeros(len(along))])
        wander = 0.7 * random.noise(points, f"{side} bays", bay) + 0.3 * random.noise(points, f"{side} nooks", bay / 3)
        return np.interp(wander, (0.15, 0.85), (-outwards, inwards))

    xs, ys = raster.xs, raster.ys
    across = np.minimum(xs - inset(ys, "west")[:, None], width - xs - inset(ys, "east")[:, None])
    down = np.minimum(ys[:, None] - inset(xs, "north"), height - ys[:, None] - inset(xs, "south"))
    inside: Mask = (corner - across).clip(0) ** 2 + (corner - down).clip(0) ** 2 < corner**2
    return inside


def spared(zones: Grid, is_on_map: Mask, inside: Mask) -> Mask:
    """The samples of the zones that would lose more than two thirds to the new edge, and so keep all."""
    sizes = np.bincount(zones[is_on_map], minlength=int(zones.max()) + 1)
    lost = np.bincount(zones[is_on_map & ~inside], minlength=len(sizes))
    found: Mask = (3 * lost > 2 * sizes)[zones] & is_on_map
    return found

"""The lie of the land: where the water is, and what each place looks like.

A town is planned in units. One is a plot, but less on a tiny map, so that it still gets streets, and more on a
huge one, so that the work stays bounded.
"""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, floor, log2, sqrt

import numpy as np
import shapely

from engine.zones.appearance import COUNTRYSIDE
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Mask
from engine.zones.looks import BUILT, LOOKS, WATER
from engine.zones.naming.sites import is_sea, rim_of
from engine.zones.town.geometry import Numbers, Points, Shapes, as_shapes, directions, turned
from engine.zones.town.rasters import SAMPLES, Field, SampledField, blurred, depth_in
from engine.zones.town.spatial_random import SpatialRandom
from engine.zones.zone_map import ZoneMap

# The side of the largest picture that has houses at their own size, in plots.
FULL_DETAIL_SIDE = 320

_GROUNDS = (COUNTRYSIDE, *LOOKS)
_FEWEST_UNITS_ACROSS = 32
_PADDING = 5  # Beyond the picture, so that nothing ends at its edge.
_WARP = ((0.5, 20), (0.22, 11))  # each wave's height and length
_SOFTNESS = 0.45
# Below a half, so that a lone plot is still an island and a pinhole is no pond.
_COAST_LEVEL = 0.42
_SMALLEST_POND = 1.2
_BEACH = 0.3
_DEEPEST_HUB = 5
# Land along this share of the map's rim would show as a straight edge.
_LONG_ON_THE_RIM = 0.2
_MOST_BORDERS = 300
_NOTCH = 0.51  # plots

# Each is a share of the map's shorter side, and the most units that it comes to.
_INWARDS, _OUTWARDS, _CORNER, _BAY = (1 / 13, 6), (1 / 34, 3), (1 / 5, 16), (1 / 6, 16)


def unit_of(zone_map: ZoneMap, frame: Rectangle) -> float:
    if (side := zone_map.shape.longest_side) < _FEWEST_UNITS_ACROSS:
        return 1 / ceil(_FEWEST_UNITS_ACROSS / max(side, 4))
    return float(2 ** max(0, ceil(log2(sqrt(frame.width * frame.height) / FULL_DETAIL_SIDE))))


def _is_mainland(grid: Grid, looks: dict[int, str]) -> bool:
    """A map that is filled to its rim, or that has a sea of its own along one side, is cut out of a larger land."""
    rim, waters = rim_of(grid), [zone for zone, look in looks.items() if look == WATER]
    return is_sea(rim, waters) or bool((rim != 0).mean() > 0.85)


def _within_rim(zone_map: ZoneMap, xs: Numbers, ys: Numbers) -> Grid:
    """The zones, sampled clear of the empty notches that hexes leave along the rim."""
    extent = zone_map.shape.extent
    xs, ys = xs.clip(_NOTCH, extent.right - _NOTCH), ys.clip(_NOTCH, extent.bottom - _NOTCH)
    return zone_map.shape.sampled(zone_map.grid, xs, ys)


class Terrain:
    def __init__(self, zone_map: ZoneMap, frame: Rectangle, unit: float) -> None:
        self.unit = unit
        left, top, right, bottom = (side / self.unit for side in frame)
        self.frame = Rectangle(
            floor(left) - _PADDING, floor(top) - _PADDING, ceil(right) + _PADDING, ceil(bottom) + _PADDING
        )
        self.raster, self.random = SampledField(self.frame), SpatialRandom(zone_map.seed)
        self.zone_looks = zone_map.zone_looks()
        self.is_island = zone_map.drawing.has_sea and not _is_mainland(zone_map.grid, self.zone_looks)
        ground_of = np.full(ID_RANGE, _GROUNDS.index(WATER if self.is_island else COUNTRYSIDE), np.uint8)
        ground_of[list(self.zone_looks)] = [_GROUNDS.index(look) for look in self.zone_looks.values()]
        self._is_on_map = zone_map.shape.covers(self.raster.xs * self.unit, self.raster.ys * self.unit)
        self.zones = self._sample(zone_map, ground_of == _GROUNDS.index(WATER))
        grounds = ground_of[self.zones]

        self._dryness = blurred(grounds != _GROUNDS.index(WATER), _SOFTNESS)
        self.land = shapely.MultiPolygon(list(self.raster.above(self._dryness, _COAST_LEVEL, _SMALLEST_POND)))
        shapely.prepare(self.land)
        is_dry = self._dryness > _COAST_LEVEL
        # The distance from the coast, below 0 in the water.
        self.inland: Field = blurred(depth_in(is_dry, 2) - depth_in(~is_dry, 3.3), 0.4)
        present = [number for number in np.flatnonzero(np.bincount(grounds.ravel())) if _GROUNDS[number] != WATER]
        self._shares = {_GROUNDS[number]: blurred(grounds == number, _SOFTNESS) for number in present}
        self._grounds = np.full(grounds.shape, _GROUNDS.index(WATER), np.uint8)
        if present:
            self._grounds[is_dry] = np.take(present, np.argmax(list(self._shares.values()), axis=0))[is_dry]
        self.built: Mask = self._table(*BUILT)[self._grounds]
        # How much of the dry ground around is built on, from 0 to 1.
        self.crowding = blurred(self.built, 1.3) / np.maximum(blurred(is_dry, 1.3), 0.6)

    def has(self, look: str) -> bool:
        return look in self._shares

    def is_on(self, points: Points, *looks: str) -> Mask:
        found: Mask = self._table(*looks)[self.raster.at(self._grounds, points)]
        return found

    def inland_at(self, points: Points) -> Numbers:
        return self.raster.at(self.inland, points)

    def district_rolls(self, points: Points) -> Numbers:
        """A number from 0 to 1 that is the same all over a zone, and far from that of the next ID."""
        found: Numbers = self.raster.at(self.zones, points) * 0.382 % 1
        return found

    @cached_property
    def grounds(self) -> dict[str, Shapes]:
        """Each look's ground. They overlap a little, and leave a beach."""
        beach = (self.inland - _BEACH) / 2
        return {
            look: self.raster.above(np.minimum(share / np.maximum(self._dryness, 0.05) - 0.4, beach), 0)
            for look, share in self._shares.items()
        }

    @cached_property
    def hubs(self) -> dict[int, Points]:
        """For each zone in sight, a point as far from its border as can be. The largest zone comes first."""
        around = np.pad(self.zones, 1, "edge")
        is_inner = (around[:-2, 1:-1] == around[2:, 1:-1]) & (around[1:-1, :-2] == around[1:-1, 2:])
        rows, columns = np.nonzero(self.zones * self._is_on_map)
        ids, xs, ys = self.zones[rows, columns], self.raster.xs[columns], self.raster.ys[rows]
        sizes = np.bincount(ids, minlength=1)
        middle_x, middle_y = (np.bincount(ids, values, 1) / np.maximum(sizes, 1) for values in (xs, ys))
        depths = depth_in(is_inner & self._is_on_map, _DEEPEST_HUB)[rows, columns]
        scores = depths - 0.12 * np.hypot(xs - middle_x[ids], ys - middle_y[ids])
        best = np.full(len(sizes), -np.inf)
        np.maximum.at(best, ids, scores)
        chosen = np.flatnonzero(scores == best[ids])
        chosen = chosen[np.argsort(-sizes[ids[chosen]], kind="stable")]
        return dict(zip(ids[chosen].tolist(), np.column_stack([xs[chosen], ys[chosen]]), strict=True))

    def hubs_on_paper(self) -> dict[int, Point]:
        return {zone: (float(x * self.unit), float(y * self.unit)) for zone, (x, y) in self.hubs.items()}

    def outlines(self, most: int, *, only_shared: bool = False) -> Iterator[tuple[int, list[Points]]]:
        """The smooth rings around the largest zones. `only_shared` skips those with no higher ID nearby."""
        rows, columns = np.nonzero(self.zones)
        order = np.argsort(self.zones[rows, columns], kind="stable")
        ends = np.cumsum(np.bincount(self.zones[rows, columns], minlength=1))
        for zone in list(self.hubs)[:most]:
            own = order[ends[zone - 1] : ends[zone]]
            top, left = (max(0, int(values[own].min()) // SAMPLES - 2) for values in (rows, columns))
            bottom, right = (int(values[own].max()) // SAMPLES + 3 for values in (rows, columns))
            part = self.zones[top * SAMPLES : bottom * SAMPLES, left * SAMPLES : right * SAMPLES]
            x, y = self.frame.left + left, self.frame.top + top
            window = SampledField(Rectangle(x, y, x + right - left, y + bottom - top))
            if part.max() > zone or not only_shared:
                yield zone, list(window.rings(blurred(part == zone, 0.6), 0.5))

    def borders(self) -> Shapes:
        """Lines on land between the largest zones, each drawn from one side only."""
        found = [(zone, ring) for zone, rings in self.outlines(_MOST_BORDERS, only_shared=True) for ring in rings]
        if not found:
            return as_shapes()
        sizes = [len(ring) for _, ring in found]
        points, owners = np.concatenate([ring for _, ring in found]), np.repeat([zone for zone, _ in found], sizes)
        outwards = -turned(directions(np.gradient(points, axis=0)))
        is_shown = (self.raster.at(self.zones, points + 0.6 * outwards) > owners) & (self.inland_at(points) > _BEACH)
        is_shown[np.cumsum(sizes) - 1] = False  # No line runs on from one ring to the next.
        cuts = np.flatnonzero(np.diff(is_shown, prepend=False, append=False)).reshape(-1, 2)
        return as_shapes([shapely.LineString(points[start:end]) for start, end in cuts if end - start > 6])

    def _sample(self, zone_map: ZoneMap, is_water: Mask) -> Grid:
        xs, ys = self.raster.xs, self.raster.ys
        zones = zone_map.shape.sampled(zone_map.grid, xs * self.unit, ys * self.unit)
        # Water that takes a good stretch of the map's edge flows on.
        wet = _within_rim(zone_map, xs * self.unit, ys * self.unit)
        wet = np.where(is_water[wet], wet, 0)
        zones = np.where(zones == 0, wet, zones)
        beyond = (blurred(wet != 0, 2.2) > 0.45) * wet.max() if wet.any() else 0
        is_shown, rim = self._is_on_map, rim_of(zone_map.grid)
        if ((rim != 0) & ~is_water[rim]).mean() >= _LONG_ON_THE_RIM:
            extent = zone_map.shape.extent
            inside = within_outskirts(self.raster, extent.width / self.unit, extent.height / self.unit, self.random)
            is_shown = np.where(is_water[zones], is_shown, inside | spared(zones, is_shown, inside))
        zones = np.where(is_shown, zones, beyond).astype(np.uint16)
        rows, columns = np.indices(zones.shape, dtype=float)
        boldness = SAMPLES * (2 if self.unit < 0.5 else 1)  # Large plots need more to hide them.
        for (height, length), phases in zip(_WARP, self.random.rolls(np.eye(2), "warp", 2), strict=True):
            columns += boldness * height * np.sin(2 * np.pi * (ys[:, None] / length + phases[0]))
            rows += boldness * height * np.sin(2 * np.pi * (xs / length + phases[1]))
        warped: Grid = zones[
            np.rint(rows).astype(int).clip(0, len(ys) - 1), np.rint(columns).astype(int).clip(0, len(xs) - 1)
        ]
        return warped

    @staticmethod
    def _table(*looks: str) -> Mask:
        return np.array([ground in looks for ground in _GROUNDS])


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

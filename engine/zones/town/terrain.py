"""The plots, blurred into a landscape: where the coast runs, and which look the ground has at any point."""

from functools import cached_property
from math import ceil, floor
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import Numbers, Points, Shapes, areas_of
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Mask, only_these
from engine.zones.looks import BUILT, LOOKS, WATER
from engine.zones.naming.sites import is_sea
from engine.zones.town.rasters import SAMPLES, Field, SampledField, blurred, depth_in
from engine.zones.town.spatial_random import SpatialRandom
from engine.zones.town_model import Town
from engine.zones.zone_map import ZoneMap

# The look of empty plots on the mainland.
COUNTRYSIDE = "countryside"
GROUNDS = (COUNTRYSIDE, *LOOKS)

_COAST_SOFTNESS, _LAKE_SOFTNESS = 1.15, 0.6
_NARROWEST_SPIT, _SMALLEST_ISLET, _SMALLEST_POND = 0.85, 9, 1.2
_DEEPEST_HUB = 5
# Hexes leave empty notches this deep along the rim, in plots.
_NOTCH = 0.51
# Zones along this share of the map's rim would show as a straight edge.
_LONG_ON_THE_RIM = 0.2
# For the wandering edge that replaces it: each is a share of the map's shorter side, and the most units it comes to.
_INWARDS, _OUTWARDS, _CORNER, _BAY = (1 / 20, 4), (1 / 16, 5), (1 / 5, 16), (1 / 5, 16)


def is_island(zone_map: ZoneMap) -> bool:
    """A map that is filled to its rim, or that has a sea of its own along one side, is cut out of a larger land."""
    rim = zone_map.shape.rim_of(zone_map.grid)
    waters = [zone for zone, look in zone_map.zone_looks().items() if look == WATER]
    return zone_map.drawing.has_sea and not is_sea(rim, waters) and bool((rim != 0).mean() <= 0.85)


class Terrain:
    """Of the `frame`, in a town's units. Any two frames agree where they overlap, away from their edges."""

    def __init__(self, zone_map: ZoneMap, town: Town, frame: Rectangle, softness: float = 0.75) -> None:
        self.scale, self.is_island, self._softness, self._map = town.scale, town.is_island, softness, zone_map
        # A little larger, so that all of the frame is away from the edge.
        self.frame = Rectangle(
            floor(frame.left) - 3, floor(frame.top) - 3, ceil(frame.right) + 3, ceil(frame.bottom) + 3
        )
        self.raster, self.random = SampledField(self.frame), SpatialRandom(town.seed)
        self.zone_looks = zone_map.zone_looks()
        self._ground_of = np.full(ID_RANGE, GROUNDS.index(WATER if town.is_island else COUNTRYSIDE), np.uint8)
        self._ground_of[list(self.zone_looks)] = [GROUNDS.index(look) for look in self.zone_looks.values()]
        self._is_on_map = zone_map.shape.covers(self.raster.xs * self.scale, self.raster.ys * self.scale)
        self.zones = self._sample(self._ground_of == GROUNDS.index(WATER))
        self._plots = self._ground_of.take(self.zones)

    @cached_property
    def shares(self) -> dict[str, Field]:
        """For each dry look in sight, how much of the dry ground around has it, from 0 to 1."""
        present = [GROUNDS[number] for number in np.flatnonzero(np.bincount(self._plots.ravel()))]
        found = {look: blurred(self._plots == GROUNDS.index(look), self._softness) for look in present if look != WATER}
        dry = np.maximum(sum(found.values()), 0.02)
        return {look: (share / dry).astype(np.float32) for look, share in found.items()}

    @cached_property
    def grounds(self) -> Grid:
        """The index in GROUNDS of the look that prevails. Built looks count together against the others."""
        found: Grid = np.zeros_like(self.zones)
        best = np.full(self.zones.shape, 0.1, np.float32)
        is_town = sum(share for look, share in self.shares.items() if look in BUILT) > 0.45
        for look, share in self.shares.items():
            weight = share + is_town if look in BUILT else share
            np.putmask(found, weight > best, GROUNDS.index(look))
            best = np.maximum(best, weight)
        return found

    @cached_property
    def built(self) -> Mask:
        found: Mask = np.array([ground in BUILT for ground in GROUNDS]).take(self.grounds)
        return found

    @cached_property
    def built_area(self) -> float:
        """Of the whole map, in square units."""
        return sum(size for zone, size in self.sizes.items() if self.zone_looks[zone] in BUILT)

    @cached_property
    def crowding(self) -> Field:
        """How much of the dry ground within a few units is built on, from 0 to 1."""
        is_wet = self._plots == GROUNDS.index(WATER)
        return (blurred(self.built & ~is_wet, 2.2) / np.maximum(1 - blurred(is_wet, 2.2), 0.45)).astype(np.float32)

    def is_on(self, points: Points, *looks: str) -> Mask:
        found: Mask = np.array([ground in looks for ground in GROUNDS])[self.raster.at(self.grounds, points)]
        return found

    def zone_at(self, points: Points) -> Grid:
        return self.raster.at(self.zones, points)

    def ground(self, *looks: str) -> Shapes:
        """The smooth outline of the ground that has one of these looks."""
        shares = [self.shares[look] for look in looks if look in self.shares]
        return areas_of(self.raster.above(np.sum(shares, axis=0), 0.48) if shares else [])

    def land(self, *, keeps_islets: bool = False) -> Any:
        """With no finger of land, and no dot of an island, that growth left by chance."""
        rim = self._map.shape.rim_of(self._map.grid)
        waters = [zone for zone, look in self.zone_looks.items() if look == WATER]
        is_wet = self._plots == GROUNDS.index(WATER)
        is_lake = np.isin(self.zones, [zone for zone in waters if not is_sea(rim, [zone])])
        dryness = blurred(~is_wet | is_lake, _COAST_SOFTNESS)
        dryness /= np.clip(dryness.max() * 1.25, 0.01, 1)  # Even one plot is an island.
        if is_lake.any():
            dryness = np.minimum(dryness, 0.95 - blurred(is_lake, _LAKE_SOFTNESS))
        pieces = self.raster.above(np.pad(dryness[1:-1, 1:-1], 1), 0.47, _SMALLEST_POND)
        land = shapely.MultiPolygon(list(areas_of(shapely.make_valid(shapely.simplify(pieces, 0.03)))))
        opened = land.buffer(-_NARROWEST_SPIT, quad_segs=3).buffer(_NARROWEST_SPIT, quad_segs=6).simplify(0.012)
        pieces = areas_of(land if opened.is_empty else opened)
        least = 0 if keeps_islets else min(_SMALLEST_ISLET, shapely.area(pieces).max(initial=0) / 2)
        land = shapely.MultiPolygon(list(pieces[shapely.area(pieces) > least]))
        # The raster's own edge is no coast.
        return land & shapely.box(*self.frame).buffer(-1.5, join_style="mitre")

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

    @cached_property
    def sizes(self) -> dict[int, float]:
        """Each zone's area in square units."""
        return {zone.id: zone.plots / self.scale**2 for zone in self._map.zones}

    def hubs_of(self, *looks: str) -> dict[int, Points]:
        return {zone: hub for zone, hub in self.hubs.items() if self.zone_looks[zone] in looks}

    def zone_outline(self, zone_ids: frozenset[int]) -> Shapes:
        """The smooth outline of these zones together, in the town's units. It is closed at the frame."""
        is_own = np.pad(only_these(zone_ids).take(self.zones).astype(bool)[1:-1, 1:-1], 1)
        rows, columns = np.nonzero(is_own)
        if not len(rows):
            return areas_of([])
        top, left = (max(0, int(values.min()) // SAMPLES - 2) for values in (rows, columns))
        bottom, right = (int(values.max()) // SAMPLES + 3 for values in (rows, columns))
        part = is_own[top * SAMPLES : bottom * SAMPLES, left * SAMPLES : right * SAMPLES]
        share = blurred(part, 0.45)
        share[part & (share < 0.21)] = 1  # Smoothing would wipe out a speck.
        x, y = self.frame.left + left, self.frame.top + top
        return SampledField(Rectangle(x, y, x + right - left, y + bottom - top)).above(share, 0.42, 2)

    def hubs_on_paper(self) -> dict[int, Point]:
        return {zone: (float(x * self.scale), float(y * self.scale)) for zone, (x, y) in self.hubs.items()}

    def _sample(self, is_water: Mask) -> Grid:
        shape, grid, xs, ys = self._map.shape, self._map.grid, self.raster.xs, self.raster.ys
        extent = shape.extent
        # Beyond the rim, each sample takes the nearest plot.
        across, down = (xs * self.scale).clip(_NOTCH, extent.right - _NOTCH), (ys * self.scale)
        zones = shape.sampled(shape.continued(grid), across, down.clip(_NOTCH, extent.bottom - _NOTCH))
        is_shown, rim = self._is_on_map, shape.rim_of(grid)
        if not shape.is_hexagon and ((rim != 0) & ~is_water[rim]).mean() >= _LONG_ON_THE_RIM:
            is_shown = self._within_wandering_edge(xs, ys) | (self._mostly_outside().take(zones) & is_shown)
        return self._warped(zones * (is_shown | is_water.take(zones)))  # Water that meets the rim flows on.

    def _warped(self, zones: Grid) -> Grid:
        xs, ys, extent = self.raster.xs, self.raster.ys, self._map.shape.extent
        # Gentle waves hide the plots' straight sides, and bolder ones bend what flows on.
        beyond = np.maximum.outer(_beyond(ys, extent.bottom / self.scale), _beyond(xs, extent.right / self.scale))
        rows, columns = np.indices(zones.shape, dtype=np.float32)
        waves: list[tuple[float | Numbers, float]] = [(0.3, 17), (0.16, 7.3), (np.minimum(0.3 * beyond, 2.2), 23)]
        for (height, length), phases in zip(waves, self.random.rolls(np.eye(2), "warp", 3), strict=True):
            columns += SAMPLES * height * np.sin(2 * np.pi * (ys[:, None] / length + phases[0]))
            rows += SAMPLES * height * np.sin(2 * np.pi * (xs / length + phases[1]))
        places = np.ravel_multi_index((np.rint(rows).astype(int), np.rint(columns).astype(int)), zones.shape, "clip")
        warped: Grid = zones.take(places)
        return warped

    def _mostly_outside(self) -> Mask:
        """By ID, the zones that would lose more than two thirds to the wandering edge, and so keep all."""
        shape = self._map.shape
        across, down = (np.arange(_NOTCH, end, self.scale) for end in (shape.extent.right, shape.extent.bottom))
        zones = shape.sampled(self._map.grid, across, down)
        lost = zones[~self._within_wandering_edge(across / self.scale, down / self.scale)]
        found: Mask = 3 * np.bincount(lost, minlength=ID_RANGE) > 2 * np.bincount(zones.ravel(), minlength=ID_RANGE)
        return found

    def _within_wandering_edge(self, xs: Numbers, ys: Numbers) -> Mask:
        width, height = self._map.shape.extent.width / self.scale, self._map.shape.extent.height / self.scale
        inwards, outwards, corner, bay = (
            min(share * min(width, height), most) for share, most in (_INWARDS, _OUTWARDS, _CORNER, _BAY)
        )

        def inset(along: Numbers, side: str) -> Numbers:
            points, noise = np.column_stack([along, np.zeros(len(along))]), self.random.noise
            wander = 0.7 * noise(points, f"{side} bays", bay) + 0.3 * noise(points, f"{side} nooks", bay / 3)
            return np.interp(wander, (0.15, 0.85), (-outwards, inwards))

        across = np.minimum(xs - inset(ys, "west")[:, None], width - xs - inset(ys, "east")[:, None])
        down = np.minimum(ys[:, None] - inset(xs, "north"), height - ys[:, None] - inset(xs, "south"))
        inside: Mask = (corner - across).clip(0) ** 2 + (corner - down).clip(0) ** 2 < corner**2
        return inside


def _beyond(values: Numbers, end: float) -> Numbers:
    return np.maximum(-values, values - end).clip(0)

"""A plaza at the heart of each market, with stalls, a fountain and a landmark or two."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.looks import MARKET
from engine.zones.town.geometry import (
    Boxes,
    Points,
    Shapes,
    as_shapes,
    first_come,
    heading,
    lines,
    polygons,
    touching,
    turned,
)
from engine.zones.town.rasters import SAMPLES
from engine.zones.town.terrain import Terrain

# Each part's distance from the front, its length away from the plaza, and its width. Later parts stand higher.
_CHURCH = ((1.25, 0.55, 1.6), (1.0, 2.0, 0.72), (0.3, 0.6, 0.6))
_HALL = ((0.6, 0.5, 1.9), (0.6, 1.2, 0.62), (0.6, 0.42, 0.42))
_SMALLEST_MARKET, _LARGE_MARKET = 5, 30  # in square units
_MOST_MARKETS = 400
_SIDES = 7
_BEARINGS = 20


@dataclass(frozen=True)
class Markets:
    plazas: Shapes
    fountains: Points
    stalls: Boxes
    landmarks: tuple[Boxes, ...]  # their parts, from the lowest storey to the highest

    def footprint(self) -> Shapes:
        return as_shapes(self.plazas, self.landmark_ground(0.12))

    def landmark_ground(self, margin: float) -> Shapes:
        return Boxes.joined(*self.landmarks).grown(margin).shapes


def lay_markets(terrain: Terrain, obstacles: Shapes) -> Markets:
    areas = np.bincount(terrain.zones.ravel()) / SAMPLES**2
    zones = [zone for zone in terrain.hubs if terrain.zone_looks[zone] == MARKET and areas[zone] >= _SMALLEST_MARKET]
    centres = np.reshape([terrain.hubs[zone] for zone in zones[:_MOST_MARKETS]], (-1, 2))
    sizes = areas[zones[:_MOST_MARKETS]]
    radii = np.minimum(np.sqrt(sizes).clip(3.5, 9) * 0.21, terrain.inland_at(centres).clip(0.6) * 0.9)
    rolls = terrain.chance.rolls(centres, "plaza", 2 * _SIDES).T
    turns = (np.arange(_SIDES) + 0.6 * rolls[:, :_SIDES]) / _SIDES
    plazas = polygons(
        centres[:, None] + heading(turns) * (radii[:, None] * (0.95 + 0.2 * rolls[:, _SIDES:]))[..., None]
    )
    stays = first_come(plazas)
    centres, sizes, radii, plazas = centres[stays], sizes[stays], radii[stays], plazas[stays]

    bearings = heading((np.arange(_BEARINGS) + 0.5) / _BEARINGS)
    taken, storeys = as_shapes(obstacles, plazas), [Boxes.joined()] * len(_CHURCH)
    is_church_first = np.arange(len(centres)) % 3 == 0
    for parts, wanted in ((_CHURCH, is_church_first), (_HALL, ~is_church_first | (sizes > _LARGE_MARKET))):
        for scale in (1.15, 0.8, 0.55):
            owners = np.repeat(np.flatnonzero(wanted), _BEARINGS)
            away = np.tile(bearings, (wanted.sum(), 1))
            fronts = centres[owners] + away * (radii[owners, None] * 1.15 + 0.12)
            boxes = [
                Boxes(fronts + away * start * scale, away, np.tile((length * scale, width * scale), (len(away), 1)))
                for start, length, width in parts
            ]
            hulls = shapely.convex_hull(lines(np.concatenate([part.grown(0.05).corners for part in boxes], 1)))
            fits = np.flatnonzero(shapely.contains(terrain.land, hulls) & ~touching(hulls, taken))
            fits = fits[
                np.argsort(
                    terrain.chance.roll(fronts[fits], "landmark") - terrain.is_on(boxes[1].centres[fits], MARKET)
                )
            ]
            chosen = fits[np.unique(owners[fits], return_index=True)[1]]
            chosen = chosen[first_come(hulls[chosen])]
            storeys = [Boxes.joined(storey, part[chosen]) for storey, part in zip(storeys, boxes, strict=True)]
            taken, wanted = as_shapes(taken, hulls[chosen]), wanted & ~np.isin(np.arange(len(wanted)), owners[chosen])

    around = np.tile(bearings[::2], (len(centres), 1))
    places = np.repeat(centres, _BEARINGS // 2, axis=0) + around * np.repeat(radii, _BEARINGS // 2)[:, None] * 0.62
    stalls = Boxes(places, turned(around), np.tile((0.32, 0.2), (len(places), 1)))
    stalls = stalls[np.repeat(radii > 1, _BEARINGS // 2) & ~touching(stalls.shapes, obstacles)]
    return Markets(as_shapes(shapely.intersection(plazas, terrain.land)), centres, stalls, tuple(storeys))

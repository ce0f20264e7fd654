"""A plaza at the heart of each market, with stalls, a fountain and a landmark or two."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import MARKET
from engine.zones.town.geometry import (
    Boxes,
    Numbers,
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
_BEARINGS = heading((np.arange(20) + 0.5) / 20)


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
    plazas = _plazas(terrain, centres, radii)
    stays = first_come(plazas)
    centres, sizes, radii, plazas = centres[stays], sizes[stays], radii[stays], plazas[stays]
    landmarks = _landmarks(terrain, centres, radii, sizes > _LARGE_MARKET, as_shapes(obstacles, plazas))
    on_land = as_shapes(shapely.intersection(plazas, terrain.land))
    return Markets(on_land, centres, _stalls(centres, radii, obstacles), landmarks)


def _plazas(terrain: Terrain, centres: Points, radii: Numbers) -> Shapes:
    rolls = terrain.random.rolls(centres, "plaza", 2 * _SIDES).T
    turns = (np.arange(_SIDES) + 0.6 * rolls[:, :_SIDES]) / _SIDES
    reaches = radii[:, None] * (0.95 + 0.2 * rolls[:, _SIDES:])
    return polygons(centres[:, None] + heading(turns) * reaches[..., None])


def _landmarks(terrain: Terrain, centres: Points, radii: Numbers, is_large: Mask, taken: Shapes) -> tuple[Boxes, ...]:
    """Every third plaza gets a church, the others a hall, and a large one may have both. Each shrinks until it fits."""
    storeys = [Boxes.joined()] * len(_CHURCH)
    has_church = np.arange(len(centres)) % 3 == 0
    for parts, wanted in ((_CHURCH, has_church), (_HALL, ~has_church | is_large)):
        for scale in (1.15, 0.8, 0.55):
            # One try on each bearing from each plaza that still wants this building.
            owners = np.repeat(np.flatnonzero(wanted), len(_BEARINGS))
            away = np.tile(_BEARINGS, (wanted.sum(), 1))
            fronts = centres[owners] + away * (radii[owners, None] * 1.15 + 0.12)
            boxes = [
                Boxes(fronts + away * start * scale, away, np.tile((length * scale, width * scale), (len(away), 1)))
                for start, length, width in parts
            ]
            hulls = shapely.convex_hull(lines(np.concatenate([part.grown(0.05).corners for part in boxes], 1)))
            fits = np.flatnonzero(shapely.contains(terrain.land, hulls) & ~touching(hulls, taken))
            # Each plaza takes one by chance, on the market's own ground if it can.
            ranks = terrain.random.roll(fronts[fits], "landmark") - terrain.is_on(boxes[1].centres[fits], MARKET)
            fits = fits[np.argsort(ranks)]
            chosen = fits[np.unique(owners[fits], return_index=True)[1]]
            chosen = chosen[first_come(hulls[chosen])]
            storeys = [Boxes.joined(storey, part[chosen]) for storey, part in zip(storeys, boxes, strict=True)]
            taken = as_shapes(taken, hulls[chosen])
            wanted = wanted & ~np.isin(np.arange(len(wanted)), owners[chosen])
    return tuple(storeys)


def _stalls(centres: Points, radii: Numbers, obstacles: Shapes) -> Boxes:
    """A ring of them on each plaza that is large enough."""
    ring = _BEARINGS[::2]
    around, plaza_radii = np.tile(ring, (len(centres), 1)), np.repeat(radii, len(ring))
    places = np.repeat(centres, len(ring), axis=0) + around * plaza_radii[:, None] * 0.62
    stalls = Boxes(places, turned(around), np.tile((0.32, 0.2), (len(places), 1)))
    return stalls[(plaza_radii > 1) & ~touching(stalls.shapes, obstacles)]

"""Piers where the town meets the water, and boats beside them."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.looks import BUILT
from engine.zones.town.geometry import Boxes, Shapes, directions, first_come, touching, turned
from engine.zones.town.roads import Roads
from engine.zones.town.terrain import Terrain

PIER_WIDTH = 0.24


@dataclass(frozen=True)
class Harbours:
    piers: Boxes
    boats: Boxes


def lay_harbours(terrain: Terrain, roads: Roads, obstacles: Shapes) -> Harbours:
    """A pier starts on a road, and needs open water ahead."""
    starts = roads.points[:, ::3].reshape(-1, 2)
    starts = starts[terrain.is_on(starts, *BUILT) & (terrain.inland_at(starts) < 1.6)]
    starts = starts[np.argsort(terrain.random.roll(starts, "pier order"), kind="stable")]
    out = -directions(terrain.raster.slope(terrain.inland, starts))
    reach, has_head, side, has_boat = terrain.random.rolls(starts, "pier", 4)
    length = terrain.inland_at(starts) + 1.1 + 0.9 * reach
    tips = starts + out * length[:, None]
    piers = Boxes((starts + tips) / 2, out, np.column_stack([length, np.full(len(length), PIER_WIDTH)]))
    berths = Boxes(tips, out, np.tile((1.5, 1.35), (len(tips), 1)))
    is_open = ~shapely.intersects(terrain.land, berths.shapes) & (terrain.inland_at(tips + out) < -1.2)
    is_open &= ~touching(berths.shapes, roads.lines) & ~touching(piers.grown(0.1).shapes, obstacles)
    chosen = np.flatnonzero(is_open & (terrain.random.noise(starts, "waterfront", 9) > 0.15))
    chosen = chosen[first_come(piers[chosen].grown(0.62).shapes)]
    heads = Boxes(tips, turned(out), np.tile((0.85, PIER_WIDTH), (len(tips), 1)))[chosen[has_head[chosen] < 0.3]]
    moorings = tips - out * 0.3 + turned(out) * np.where(side < 0.5, -0.34, 0.34)[:, None]
    boats = Boxes(moorings, out, np.outer(0.85 + 0.4 * reach, (0.8, 0.3)))
    return Harbours(
        Boxes.joined(piers[chosen], heads), boats[chosen[(has_head[chosen] >= 0.3) & (has_boat[chosen] < 0.85)]]
    )

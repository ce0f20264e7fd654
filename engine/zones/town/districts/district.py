"""What a look can do in a town. Each overrides only what it needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import shapely

from engine.zones.drawing.geometry import Points, areas_of, heading, lengths
from engine.zones.grid.shape import Point
from engine.zones.town.blocks import Cell
from engine.zones.town.lots import Parcel, Sites
from engine.zones.town.rings import Outline
from engine.zones.town.terrain import Terrain
from engine.zones.town.view import Drawn, TownView
from engine.zones.town_model import Town

# The forms of a block that several looks share: houses wall to wall, and houses that stand apart.
TERRACES, GARDENS = "terraces", "gardens"
# A smaller zone could vanish between the blocks, so it is promised one.
SMALL_ZONE = 25

_WALLED_CROWDING = 0.9


@dataclass(frozen=True)
class Surroundings:
    town: Town
    terrain: Terrain
    # The middle of the town, the land within its wall, and the open country that may be farmed.
    heart: Points
    walled: Any
    farmland: Any
    # False when only a part of the town is built anew.
    is_whole: bool

    def is_walled(self, point: Point) -> bool:
        return any(ring.holds(point) for ring in self._wall_rings)

    @cached_property
    def _wall_rings(self) -> list[Outline]:
        """For one point at a time, they are far quicker than shapely."""
        return [Outline(list(zip(ring[::2], ring[1::2], strict=True))) for ring in self.town.wall_rings]

    def crowding(self, point: Point) -> float:
        """From 0 to 1, how much is built around it. All within the wall is crowded."""
        own = float(self.terrain.crowding.item(self.terrain.raster.place_of(point)))
        return _WALLED_CROWDING if 0 < own < _WALLED_CROWDING and self.is_walled(point) else own


class District:
    look: ClassVar[str]

    def precincts(self, terrain: Terrain, ground: Any) -> list[Cell]:
        """Blocks to set aside before the wall and the roads are laid."""
        return []

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 15

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        """Gives its cells their forms. It gets all that are new, and may claim some of another look.

        A cell that is left with no form becomes no block.
        """

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        return town

    def draw(self, view: TownView) -> Drawn:
        yield from ()


def best_fit(middle: Points, corners: Points, ground: Any) -> Any:
    """The outline, shifted a little so that most of it is on the ground, and cut to that. None if too little is."""
    reach = float(lengths(corners).min())
    shifts = [(0, 0), *heading(np.arange(8) / 8) * 0.5 * reach, *heading(np.arange(8) / 8) * reach]
    nearby = shapely.clip_by_rect(ground, *(middle - 4 * reach), *(middle + 4 * reach)).buffer(0)
    pieces = shapely.intersection(shapely.polygons([middle + shift + corners for shift in shifts]), nearby)
    best = max(areas_of(max(pieces, key=lambda each: round(each.area, 1))), key=shapely.area, default=None)
    return best if best and best.area > 0.5 * shapely.Polygon(corners).area else None

"""Downtown: office towers in the middle of a commercial zone, shops around them, and a square with a fountain."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.zones.drawing.geometry import Numbers, Points, Shapes, coordinates, heading, lengths
from engine.zones.drawing.scene import Discs, Stroke
from engine.zones.looks import MARKET
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.modern.houses import Houses
from engine.zones.town.districts.modern.roofs import TOWER_ROOF
from engine.zones.town.districts.modern.streets import car_parks
from engine.zones.town.lots import PLAZA, Front, Parcel, Sites
from engine.zones.town.rows import Row, terraces
from engine.zones.town.shapes import path_of, points_of
from engine.zones.town.trees import trees
from engine.zones.town.view import OUTLINE, YARDS, Drawn, TownView, scenery
from engine.zones.town_model import OFFICE, SHOP, Building

# With less built ground than this, a town has no towers.
_SMALL_TOWN = 150
_FEWEST_FOR_A_SQUARE = 4
# A tower's podium is at least this wide each way.
_NARROWEST_PODIUM = 0.62
_AROUND = heading(np.arange(8) / 8) * 2


class Market(Houses):
    look = roof = MARKET

    def is_dense(self, around: Surroundings, cell: Cell) -> bool:
        return True

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        own = [cell for cell in cells if cell.look == self.look and not cell.form and cell.breadth > 1.9]
        if around.is_whole and len(own) >= _FEWEST_FOR_A_SQUARE:
            min(own, key=lambda cell: float(lengths(cell.middle - around.heart)) + cell.area / 3).form = PLAZA
        super().lay_out(cells, around)

    def dense(self, sites: Sites, parcels: Sequence[Parcel]) -> list[Building]:
        terrain, tall, low = sites.terrain, list[Parcel](), list[Parcel]()
        for parcel in parcels:
            depth_in_zone = terrain.is_on(coordinates(parcel.ground.centroid) + _AROUND, self.look).mean()
            is_tall = terrain.built_area > _SMALL_TOWN and depth_in_zone > parcel.dice.between(0.25, 0.7)
            (tall if is_tall else low).append(parcel)
        podiums = terraces(sites, tall, lambda *_: Row(1.25, 1.15, SHOP, self.roof))
        return [*map(_with_tower, podiums), *terraces(sites, low, self.row)]

    def row(self, parcel: Parcel, front: Front) -> Row:
        return Row(parcel.dice.between(0.6, 0.95), 0.62, SHOP, self.roof)

    def draw_yards(self, view: TownView, blocks: Shapes) -> Drawn:
        yield from car_parks(view, view.inset(blocks, 0.4))

    def draw(self, view: TownView) -> Drawn:
        yield from super().draw(view)
        theme, squares = view.theme, view.inset(view.blocks(self.look, PLAZA), 0.5)
        fountains = coordinates(shapely.maximum_inscribed_circle(squares, 0.05))[::2]
        fountains = fountains[view.is_clear(fountains, 0.3)]
        yield YARDS, Stroke(view.inset(squares, 0.2), theme.kerb, OUTLINE)
        yield from _fountains(view, fountains, np.full(len(fountains), 0.3))
        trunks = np.unique(coordinates(shapely.segmentize(squares, 0.45)), axis=0)
        trunks = trunks[view.is_clear(trunks, 0.1)]
        yield from trees(view, trunks, np.full(len(trunks), 0.12))


@scenery("wells")
def _fountains(view: TownView, centres: Points, radii: Numbers) -> Drawn:
    theme = view.theme
    for inset, colour in ((0, theme.outline), (0.015, theme.stone), (0.07, theme.sea), (0.25, theme.stone)):
        yield YARDS, Discs(np.column_stack([centres, radii - inset]), colour)


def _with_tower(podium: Building) -> Building:
    """It rises in one step or two. A narrow building stays a shop."""
    corners = points_of(podium.parts[0])
    if lengths(np.roll(corners, 1, axis=0) - corners).min() < _NARROWEST_PODIUM:
        return podium
    middle = corners.mean(axis=0)
    steps = (0.78, 0.46) if podium.tint % 3 == 0 else (0.72,)
    parts = (*podium.parts, *(path_of(middle + share * (corners - middle)) for share in steps))
    return replace(podium, use=OFFICE, parts=parts, roof=TOWER_ROOF)

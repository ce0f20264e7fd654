"""Homes: blocks of flats towards the centre, and houses with gardens further out. A few blocks are greens."""

from collections.abc import Sequence

import numpy as np

from engine.zones.drawing.geometry import Boxes, Shapes, as_shapes, heading, inside, turned
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import HOUSES, MARKET, OLD_TOWN
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import GARDENS, TERRACES, District, Surroundings
from engine.zones.town.districts.modern.roofs import FLATS_ROOF, whole_blocks
from engine.zones.town.lots import Front, Parcel, Sites
from engine.zones.town.rows import Row, detached, terraces
from engine.zones.town.trees import trees
from engine.zones.town.view import FIELDS, GROUND, OUTLINE, Drawn, TownView
from engine.zones.town_model import FLATS, HOUSE, ROAD, SHOP, Building, Town

GREEN = "green"
_VILLA_ROOF = "villas"
# From the middle of a street to the back of its pavement.
PAVEMENT = 0.25

# With less built ground than this, a town has no flats.
_VILLAGE = 110
# A thinner block has no room for a building between its streets.
_THINNEST = 1.15
_GARDEN_DEPTH = 1.1
_GREENS_SHARE, _FEWEST_FOR_A_GREEN = 0.05, 25
_AROUND = np.concatenate([heading(np.arange(8) / 8) * reach for reach in (2, 3.8)])


class Houses(District):
    look = HOUSES
    roof = FLATS_ROOF

    def is_dense(self, around: Surroundings, cell: Cell) -> bool:
        terrain = around.terrain
        downtown = terrain.is_on(cell.middle + _AROUND, MARKET, OLD_TOWN).mean()
        return terrain.built_area > _VILLAGE and around.crowding(cell.outline.middle) + 2.2 * downtown > 0.985

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        own = [cell for cell in cells if cell.look == self.look and not cell.form]
        for cell in own:
            middle = cell.outline.middle
            is_spare = around.is_whole and len(own) > _FEWEST_FOR_A_GREEN and around.crowding(middle) > 0.85
            is_chosen = is_spare and around.terrain.random.dice("green", middle).chance(_GREENS_SHARE)
            if is_chosen or (cell.breadth < _THINNEST and len(own) > 1):
                cell.form = GREEN
            else:
                cell.form = TERRACES if self.is_dense(around, cell) else GARDENS

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        close, apart = ([each for each in parcels if each.block.form == form] for form in (TERRACES, GARDENS))
        return town.adding(buildings=self.dense(sites, close) + detached(sites, apart, _villas, lambda *_: 1))

    def dense(self, sites: Sites, parcels: Sequence[Parcel]) -> list[Building]:
        return terraces(sites, parcels, self.row)

    def row(self, parcel: Parcel, front: Front) -> Row:
        if front.kind == ROAD and parcel.dice.chance(0.35):
            return Row(0.75, 0.62, SHOP, MARKET)
        return Row(0.9 + 0.3 * parcel.character, 0.56, FLATS, self.roof)

    def draw(self, view: TownView) -> Drawn:
        theme, dense, gardens = view.theme, view.blocks(self.look, TERRACES), view.blocks(self.look, GARDENS)
        yield GROUND, Fill(view.blocks(self.look), theme.paving)
        yield FIELDS, Fill(view.inset(gardens, PAVEMENT), theme.grounds[HOUSES])
        yield from lawns(view, view.blocks(self.look, GREEN), 0.6)
        if view.town.is_coarse:
            yield from whole_blocks(view, dense, self.roof)
            return
        yield from self.draw_yards(view, dense)
        yield FIELDS, Stroke(_fences(view, gardens), theme.hedge, 0.8 * OUTLINE)
        yield from _scattered_trees(view, view.inset(gardens, 0.4), 0.4)

    def draw_yards(self, view: TownView, blocks: Shapes) -> Drawn:
        yield FIELDS, Fill(yards := view.inset(blocks, 0.55), view.theme.yard)
        yield from _scattered_trees(view, yards, 0.6)


def _villas(parcel: Parcel, _front: Front) -> Row:
    return Row(0.5, 0.38, HOUSE, _VILLA_ROOF if parcel.character < 0.6 else HOUSES, setback=0.09)


def lawns(view: TownView, blocks: Shapes, leafiness: float) -> Drawn:
    """`leafiness` is from 0 to 1."""
    yield FIELDS, Fill(grass := view.inset(blocks, PAVEMENT), view.theme.yard)
    if not view.town.is_coarse:
        yield from _scattered_trees(view, grass, leafiness)


def _scattered_trees(view: TownView, ground: Shapes, share: float) -> Drawn:
    trunks = view.scatter("garden trees", 0.48, ground)
    trunks = trunks[view.random.roll(trunks, "garden tree") < share]
    trunks = trunks[view.is_clear(trunks, 0.14)]
    yield from trees(view, trunks, 0.11 + 0.07 * view.random.roll(trunks, "size"))


def _fences(view: TownView, blocks: Shapes) -> Shapes:
    """Each house has a strip of garden from the street backwards, as far as the earlier ones have left it."""
    shapes, found = view.shapes, []
    for ground in view.inset(blocks, PAVEMENT):
        houses = (view.town.buildings[index].parts[-1] for index in np.flatnonzero(inside(ground, shapes.doors)))
        corners = np.reshape([each for each in houses if len(each) == 8], (-1, 4, 2))
        fronts = Boxes.between(corners[:, :2], _GARDEN_DEPTH)
        lots = Boxes(fronts.centres + 0.3 * turned(fronts.along), fronts.along, np.add(fronts.sizes, (0.17, 0)))
        for lot in lots.shapes:
            found.append(lot.boundary & ground)
            ground = ground - lot
    return as_shapes(found)

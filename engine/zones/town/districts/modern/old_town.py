"""The old town: narrow houses and shops wall to wall, still under pitched roofs."""

from engine.zones.looks import OLD_TOWN
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.modern.houses import Houses
from engine.zones.town.lots import Front, Parcel
from engine.zones.town.rows import Row
from engine.zones.town_model import HOUSE, LANE, SHOP


class OldTown(Houses):
    look = roof = OLD_TOWN

    def is_dense(self, around: Surroundings, cell: Cell) -> bool:
        return True

    def row(self, parcel: Parcel, front: Front) -> Row:
        return Row(0.48, parcel.dice.between(0.54, 0.66), HOUSE if front.kind == LANE else SHOP, self.roof)

"""The old town: always terraced, with narrower houses in smaller blocks."""

from engine.zones.grid.shape import Point
from engine.zones.looks import OLD_TOWN
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.houses import Houses
from engine.zones.town.lots import Front, Parcel
from engine.zones.town.rows import Row


class OldTown(Houses):
    look = OLD_TOWN

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 7.2

    def is_terraced(self, around: Surroundings, point: Point) -> bool:
        return True

    def row(self, parcel: Parcel, front: Front) -> Row:
        row = super().row(parcel, front)
        return Row(0.9 * row.width, row.depth, row.use, row.roof)

    def roof(self, parcel: Parcel) -> str:
        return OLD_TOWN

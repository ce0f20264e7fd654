"""Fields. Unlike a medieval town, a modern one clears none from its woods, which are its parks."""

from collections.abc import Sequence

from engine.zones.looks import WOODS
from engine.zones.town.blocks import Cell
from engine.zones.town.districts import fields
from engine.zones.town.districts.district import Surroundings


class Fields(fields.Fields):
    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        super().lay_out([cell for cell in cells if cell.look != WOODS], around)

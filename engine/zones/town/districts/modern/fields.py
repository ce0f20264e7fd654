"""Fields. Unlike a medieval town, a modern one clears none from its woods, which are its parks."""

from collections.abc import Sequence

from engine.zones.looks import WOODS
from engine.zones.town.blocks import Cell
from engine.zones.town.districts import fields
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.fields import IN_TOWN


class Fields(fields.Fields):
    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        def may_be_farmed(cell: Cell) -> bool:
            return cell.look == self.look or (cell.look != WOODS and around.crowding(cell.outline.middle) < IN_TOWN)

        super().lay_out(list(filter(may_be_farmed, cells)), around)

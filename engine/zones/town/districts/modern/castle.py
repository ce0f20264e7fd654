"""In place of a castle, the civic quarter: a town hall among offices. A city gets schools and a hospital too."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from engine.zones.drawing.geometry import lengths
from engine.zones.looks import BUILT, CASTLE, HOUSES
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.modern.houses import Houses, lawns
from engine.zones.town.districts.modern.roofs import CIVIC_ROOF
from engine.zones.town.lots import Design, Front, Parcel, Sites, box, circle, fitted
from engine.zones.town.rows import Row
from engine.zones.town.view import Drawn, TownView
from engine.zones.town_model import HALL, HOSPITAL, OFFICE, SCHOOL, Building, Town

TOWN_HALL = Design([box(-0.62, 0, 0.3), box(-0.4, 0.4, 1.1), circle(0, 0, 0.3)], (-0.62, 0))
SCHOOLHOUSE = Design([box(-0.3, 0.65, 0.24, -0.86), box(-0.3, 0.65, 0.24, 0.86), box(-0.6, -0.1, 1.1)], (-0.6, 0))
WARDS = Design([box(-0.3, 0.3, 0.8), box(-0.7, 0.7, 0.27, -0.9), box(-0.7, 0.7, 0.27, 0.9)], (-0.3, 0))
_SIZES = (1.2, 1.1, 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3)
# A landmark needs a block this broad.
_ROOMY = 2.3
_MOST_OF_A_USE, _LANDMARKS_APART = 6, 7


class Castle(Houses):
    look = CASTLE
    roof = CIVIC_ROOF
    # The uses that have a block to themselves, whose form is the use. A zone of this look gets the first.
    # Each has its designs, the built ground that earns a town its first, and that which earns each further one.
    landmarks: ClassVar[dict[str, tuple[Sequence[Design], float, float]]] = {
        HALL: ([TOWN_HALL], 200, np.inf),
        HOSPITAL: ([WARDS], 400, 2500),
        SCHOOL: ([SCHOOLHOUSE], 120, 600),
    }

    def is_dense(self, around: Surroundings, cell: Cell) -> bool:
        return True

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        use = next(iter(self.landmarks))
        standing = [np.array(each.door) for each in around.town.buildings if each.use == use]
        own = [cell for cell in cells if cell.look == self.look and not cell.form]
        for cell in sorted(own, key=lambda cell: -cell.breadth):
            if all(lengths(cell.middle - other) > _LANDMARKS_APART for other in standing):
                cell.form = use
                standing.append(cell.middle)
        super().lay_out(cells, around)
        if around.is_whole:
            for use in self.landmarks:
                self._claim_blocks(use, cells, around)

    def _claim_blocks(self, use: str, cells: Sequence[Cell], around: Surroundings) -> None:
        """Turns blocks of homes into grounds for this use, until the town has enough."""
        _, first, further = self.landmarks[use]
        built = sum(cell.area for cell in cells if cell.look in BUILT)
        wanted = min(_MOST_OF_A_USE, int(built > first) + int(built / further))
        standing = sum(cell.form == use for cell in cells) + sum(each.use == use for each in around.town.buildings)
        for _ in range(wanted - standing):
            homes = [cell for cell in cells if cell.look == HOUSES and not cell.form and cell.breadth > _ROOMY]
            if len(homes) < 3:
                return
            centres = np.array([cell.middle for cell in homes])
            others = np.reshape([cell.middle for cell in cells if cell.form and cell.look in BUILT], (-1, 2))
            apart = lengths(centres[:, None] - others).min(axis=1, initial=12)
            crowding = around.terrain.raster.at(around.terrain.crowding, centres)
            merit = -lengths(centres - around.heart) if use == HALL else apart + 12 * crowding
            best = homes[int(merit.argmax())]
            best.look, best.form = self.look, use

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        found: dict[int, Building] = {}
        for parcel in sorted(parcels, key=lambda parcel: -parcel.ground.area):
            if (use := parcel.block.form) in self.landmarks and parcel.fronts and parcel.block.id not in found:
                front, design = parcel.fronts[0], parcel.dice.pick(self.landmarks[use][0])
                if fit := fitted(design, parcel.ground, _SIZES, np.array(front.at(front.length / 2, 0))):
                    found[parcel.block.id] = Building(use, *fit, self.roof, parcel.tint())
        return super().build(town.adding(buildings=found.values()), sites, parcels)

    def row(self, parcel: Parcel, front: Front) -> Row:
        return Row(1.5, 0.6, OFFICE, self.roof)

    def draw(self, view: TownView) -> Drawn:
        yield from super().draw(view)
        yield from lawns(view, view.blocks(self.look, *self.landmarks), 0.35)

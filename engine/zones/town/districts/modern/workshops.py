"""An industrial estate: large sheds, with yards of containers between them."""

from collections.abc import Sequence

from engine.zones.drawing.geometry import Boxes, Shapes
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import WORKSHOPS
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.modern.houses import PAVEMENT, Houses
from engine.zones.town.districts.modern.streets import bays
from engine.zones.town.lots import Front, Parcel, Sites
from engine.zones.town.rows import Row, terraces
from engine.zones.town.view import FIELDS, OUTLINE, YARDS, Drawn, TownView, by_colour, scenery
from engine.zones.town_model import QUAY, WAREHOUSE, WORKSHOP, Building

# Of the lots, one in so many is an open yard.
_YARD_EVERY = 3
_CONTAINER = (0.3, 0.12)


class Workshops(Houses):
    look = roof = WORKSHOPS

    def is_dense(self, around: Surroundings, cell: Cell) -> bool:
        return True

    def dense(self, sites: Sites, parcels: Sequence[Parcel]) -> list[Building]:
        lots = (terraces(sites, [parcel], self.row) for parcel in parcels)
        return [shed for own in lots for number, shed in enumerate(own, 1) if number % _YARD_EVERY]

    def row(self, parcel: Parcel, front: Front) -> Row:
        is_store = front.kind == QUAY or parcel.dice.chance(0.4)
        return Row(parcel.dice.between(1.4, 2), 0.85, WAREHOUSE if is_store else WORKSHOP, self.roof)

    def draw_yards(self, view: TownView, blocks: Shapes) -> Drawn:
        theme = view.theme
        yield FIELDS, Fill(view.inset(blocks, PAVEMENT), theme.grounds[self.look])
        yield from _containers(view, bays(view, view.inset(blocks, 0.45), _CONTAINER, 0.7))


@scenery("containers")
def _containers(view: TownView, containers: Boxes) -> Drawn:
    theme = view.theme
    for colour, chosen in by_colour(theme.roofs["stalls"], view.random.roll(containers.centres, "paint")):
        yield YARDS, Fill(containers.shapes[chosen], colour, 0.75)
    yield YARDS, Stroke(containers.shapes, theme.outline, 0.5 * OUTLINE)

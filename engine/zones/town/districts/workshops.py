"""Workshops: long sheds around working yards, and warehouses on the quay."""

import numpy as np

from engine.zones.drawing.geometry import Boxes, Points, heading, rounds
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import WORKSHOPS
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.houses import Houses
from engine.zones.town.lots import Front, Parcel
from engine.zones.town.rows import Row
from engine.zones.town.view import GROUND, OUTLINE, YARDS, Drawn, TownView, scenery
from engine.zones.town_model import QUAY, WAREHOUSE, WORKSHOP


class Workshops(Houses):
    look = WORKSHOPS

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 9.5

    def is_terraced(self, around: Surroundings, point: Point) -> bool:
        return True

    def row(self, parcel: Parcel, front: Front) -> Row:
        if front.kind == QUAY:
            return Row(0.58, 1.15, WAREHOUSE, self.look)
        return Row(parcel.dice.between(0.7, 1.15), 0.52, WORKSHOP, self.look)

    def draw(self, view: TownView) -> Drawn:
        blocks, theme = view.blocks(self.look), view.theme
        if view.town.is_coarse or not len(blocks):
            yield from super().draw(view)
            return
        yield GROUND, Fill(blocks, theme.grounds[self.look])
        goods = view.scatter("goods", 0.3, view.inset(blocks, 0.3))
        goods = goods[view.random.roll(goods, "stacked") < 0.45]
        goods = goods[view.is_clear(goods, 0.11)]
        turn, kind = view.random.rolls(goods, "goods", 2)
        stacks = Boxes(goods, heading(turn), np.tile((0.17, 0.09), (len(goods), 1)))
        yield from _goods(view, stacks[kind < 0.5], goods[kind >= 0.5])


@scenery("goods")
def _goods(view: TownView, stacks: Boxes, barrels: Points) -> Drawn:
    for shapes in (stacks.shapes, rounds(barrels, 0.04, 10)):
        yield YARDS, Fill(shapes, view.theme.timber)
        yield YARDS, Stroke(shapes, view.theme.ink, 0.6 * OUTLINE)

"""Fields and orchards between hedges. The open country near a town is farmed too."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import coordinates, flags, inside, lengths, lines, middles, turned
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import BUILT, FIELDS, WOODS
from engine.zones.town import view as layers
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import District, Surroundings
from engine.zones.town.shapes import TownShapes
from engine.zones.town.terrain import COUNTRYSIDE, Terrain
from engine.zones.town.view import OUTLINE, Drawn, TownView, by_colour, long_ways
from engine.zones.town_model import ROAD

FIELD, ORCHARD = "field", "orchard"

# A wood of this many square units can spare a clearing for the town.
_LARGE_WOOD = 70
# The crowding from which fields are small, and some are orchards.
_BY_THE_HOUSES = 0.15


def farmland(shapes: TownShapes, terrain: Terrain) -> Any:
    """The open country that a new town may farm: around its houses, and further along its roads."""
    built = shapely.union_all(shapely.make_valid(shapely.simplify(terrain.ground(*BUILT), 1)))
    if shapes.town.is_island:
        return built.buffer(3, quad_segs=1)
    reach = min(0.2 * sqrt(built.area) + 2.5, 9)
    roads = shapes.street_lines[flags(street.kind == ROAD for street in shapes.town.streets)]
    roads = shapely.intersection(shapely.simplify(roads, 1), built.buffer(2 * reach, quad_segs=2))
    return shapely.union_all([built.buffer(reach, quad_segs=2), *shapely.buffer(roads, 0.6 * reach, quad_segs=1)])


class Fields(District):
    look = FIELDS

    def largest_block(self, around: Surroundings, point: Point) -> float:
        crowding = around.crowding(point)
        return 9 if crowding > _BY_THE_HOUSES else 14 if crowding > 0.01 else 17

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        terrain = around.terrain
        cells = [cell for cell in cells if cell.look in (self.look, COUNTRYSIDE, WOODS) and 1.2 < cell.area < 40]
        centres = np.reshape([cell.middle for cell in cells], (-1, 2))
        luck, fruit = terrain.random.rolls(centres, "farmed", 2)
        luck = 0.65 * terrain.random.noise(centres, "good soil", 9) + 0.35 * luck
        crowding, is_near = terrain.raster.at(terrain.crowding, centres), inside(around.farmland, centres)
        is_walled = inside(around.walled, centres)
        for index, cell in enumerate(cells):
            is_farmed = cell.look == self.look or (cell.look == COUNTRYSIDE and is_near[index] and luck[index] < 0.62)
            if cell.look == WOODS and around.is_whole and crowding[index] > 0.12 and luck[index] < 0.5:
                is_farmed = terrain.sizes.get(int(terrain.zone_at(centres[index])), 0) > _LARGE_WOOD
            if is_farmed and cell.outline.length**2 < 32 * cell.area:
                is_orchard = is_walled[index] or fruit[index] < (
                    0.3 if crowding[index] > 0.15 and cell.area < 11 else 0.02
                )
                cell.look, cell.form = self.look, ORCHARD if is_orchard else FIELD

    def draw(self, view: TownView) -> Drawn:
        theme = view.theme
        fields, orchards = (view.inset(view.blocks(self.look, form), 0.07, rounding=0.1) for form in (FIELD, ORCHARD))
        crop, turn, spacing = view.random.rolls(np.round(middles(fields), 1), "crop", 3)
        for colour, chosen in by_colour(theme.crops, crop):
            yield layers.FIELDS, Fill(fields[chosen], colour)
        yield layers.FIELDS, Fill(orchards, theme.yard)
        ways = long_ways(fields)
        ways = np.where(turn[:, None] < 0.3, turned(ways), ways)
        furrows = view.furrows(fields, ways, (0.17 + 0.14 * spacing) * view.grain**2)
        furrows = furrows[lengths(furrows[:, 1] - furrows[:, 0]) > 0.3]
        step = (furrows[:, 1] - furrows[:, 0]) / lengths(furrows[:, 1] - furrows[:, 0])[:, None]
        yield (
            layers.FIELDS,
            Stroke(lines(furrows + step[:, None] * [[0.09], [-0.09]]), theme.furrow, OUTLINE * view.grain, 0.3),
        )
        yield layers.FIELDS, Stroke(np.concatenate([fields, orchards]), theme.hedge, 0.04 * view.grain)
        if view.town.is_coarse:
            return
        inner = view.inset(orchards, 0.26)
        rows = view.furrows(inner, long_ways(inner), 0.48)
        fruit = coordinates(shapely.segmentize(lines(rows[lengths(rows[:, 1] - rows[:, 0]) > 0.4]), 0.52))
        fruit = fruit[view.is_clear(fruit, 0.15)]
        yield from view.trees(fruit, 0.16 + 0.04 * view.random.roll(fruit, "size"))
        hedgerow = np.round(coordinates(shapely.segmentize(view.blocks(self.look, FIELD), 0.7)), 1)
        is_tree = view.random.roll(hedgerow, "hedge") < 0.75 * (view.random.noise(hedgerow, "hedgerow", 2.5) - 0.55)
        hedgerow = np.unique(hedgerow[is_tree], axis=0)
        hedgerow = hedgerow[view.is_clear(hedgerow, 0.2)]
        yield from view.trees(hedgerow, 0.18 + 0.16 * view.random.roll(hedgerow, "size"))

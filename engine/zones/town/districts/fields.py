"""Fields, orchards and farms between hedges. The open country near a town is farmed too."""

from collections.abc import Iterator, Sequence
from itertools import compress
from math import dist, sqrt
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Numbers,
    Points,
    Shapes,
    as_shapes,
    coordinates,
    directions,
    inside,
    lengths,
    lines,
    middles,
    near,
    spots,
    touching,
    turned,
)
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import BUILT, FIELDS, HOUSES, WOODS
from engine.zones.town import view as layers
from engine.zones.town.blocks import Cell, cell_shapes
from engine.zones.town.districts.district import GARDENS, District, Surroundings
from engine.zones.town.districts.houses import COTTAGES
from engine.zones.town.lots import Parcel, Sites
from engine.zones.town.rings import polygon_of
from engine.zones.town.shapes import TownShapes, path_of
from engine.zones.town.terrain import COUNTRYSIDE, Terrain
from engine.zones.town.trees import trees
from engine.zones.town.view import OUTLINE, Drawn, TownView, by_colour, furrows, long_ways, scenery
from engine.zones.town_model import BARN, HOUSE, ROAD, Building, Town

FIELD, ORCHARD, FARM = "field", "orchard", "farm"

# A wood of this many square units can spare a clearing for the town.
_LARGE_WOOD = 70
# The crowding from which fields are small, and some are orchards.
_BY_THE_HOUSES = 0.15
# The crowding from which open ground has no farm, and in a modern town no field either.
IN_TOWN = 0.35
# A town has a farm for so many of its fields.
_FIELDS_A_FARM, _MOST_FARMS, _FARMS_APART = 60, 4, 9
_FARM_FRONTAGE = 2.3
# A farm's buildings stand round a yard that is open to the road: the use, and from and to where along and back from it.
_FARMSTEAD = ((HOUSE, (-0.85, -0.42, 0.08, 0.78)), (BARN, (0.42, 0.85, 0.1, 0.7)), (BARN, (-0.36, 0.5, 0.84, 1.3)))


def farmland(shapes: TownShapes, terrain: Terrain) -> Any:
    """The open country that a new town may farm: around its houses, and further along its roads."""
    built = shapely.union_all(shapely.make_valid(shapely.simplify(terrain.ground(*BUILT), 1)))
    if shapes.town.is_island:
        return built.buffer(3, quad_segs=1)
    reach = min(0.2 * sqrt(built.area) + 2.5, 9)
    roads = shapes.street_lines[shapes.streets_of(ROAD)]
    roads = shapely.intersection(shapely.simplify(roads, 1), built.buffer(2 * reach, quad_segs=2))
    return shapely.union_all([built.buffer(reach, quad_segs=2), *shapely.buffer(roads, 0.6 * reach, quad_segs=1)])


class Fields(District):
    look = FIELDS

    def largest_block(self, around: Surroundings, point: Point) -> float:
        crowding = around.crowding(point)
        return 9 if crowding > _BY_THE_HOUSES else 14 if crowding > 0.01 else 17

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        terrain = around.terrain
        cells = [cell for cell in cells if cell.look in (self.look, COUNTRYSIDE, WOODS) and _could_be_ploughed(cell)]
        centres = np.reshape([cell.middle for cell in cells], (-1, 2))
        luck, fruit = terrain.random.rolls(centres, "farmed", 2)
        poverty = 0.65 * terrain.random.noise(centres, "good soil", 9) + 0.35 * luck
        crowding = terrain.raster.at(terrain.crowding, centres)
        is_near, is_walled = inside(around.farmland, centres), inside(around.walled, centres)
        for index, cell in enumerate(cells):
            if cell.look == COUNTRYSIDE:
                is_farmed = is_near[index] and poverty[index] < 0.62
            elif cell.look == WOODS:
                is_spare = terrain.sizes.get(int(terrain.zone_at(centres[index])), 0) > _LARGE_WOOD
                is_farmed = around.is_whole and is_spare and crowding[index] > 0.12 and poverty[index] < 0.5
            else:
                is_farmed = True
            if around.is_whole and is_walled[index] and crowding[index] > 0.3 and fruit[index] > 0.25:
                cell.look, cell.form = HOUSES, GARDENS  # Ground within a wall is too dear to farm.
            elif is_farmed:
                is_by_houses = crowding[index] > _BY_THE_HOUSES and cell.area < 11
                cell.look, cell.form = self.look, ORCHARD if fruit[index] < (0.25 if is_by_houses else 0.02) else FIELD
        if around.is_whole and not around.town.is_coarse:
            _choose_farms([cell for cell in cells if cell.form == FIELD], around)

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        return town.adding(buildings=[each for parcel in parcels for each in _farmstead(parcel)])

    def draw(self, view: TownView) -> Drawn:
        theme = view.theme
        fields, orchards, farms = (
            view.inset(view.blocks(self.look, form), 0.07, rounding=0.1) for form in (FIELD, ORCHARD, FARM)
        )
        yield from _crops(view, fields)
        yield layers.FIELDS, Fill(np.concatenate([orchards, farms]), theme.yard)
        yield from _hedges(view, np.concatenate([fields, orchards, farms]))
        yield from _farmyards(view, farms)
        if not view.town.is_coarse:
            yield from _fruit_trees(view, orchards)
            yield from _hedgerow_trees(view, view.blocks(self.look, FIELD))


def _could_be_ploughed(cell: Cell) -> bool:
    return 1.2 < cell.area < 48 and cell.outline.length**2 < 32 * cell.area


def _choose_farms(fields: list[Cell], around: Surroundings) -> None:
    """Fields that lie along a main road, just beyond the houses."""
    shapes, chosen = TownShapes(around.town), list[Point]()
    roads = shapely.buffer(shapes.street_lines[shapes.streets_of(ROAD)], 0.05, quad_segs=1)
    by_road = list(compress(fields, touching(cell_shapes(fields), roads)))
    frontages = shapely.length(shapely.intersection(shapely.boundary(cell_shapes(by_road)), shapely.union_all(roads)))
    roomy = [cell for cell in compress(by_road, frontages > _FARM_FRONTAGE) if cell.breadth > _FARM_FRONTAGE]
    for cell in sorted(roomy, key=lambda cell: dist(cell.middle, around.heart) + cell.area / 4):
        middle = cell.outline.middle
        is_alone = around.crowding(middle) < IN_TOWN and all(dist(middle, other) > _FARMS_APART for other in chosen)
        if is_alone and len(chosen) < min(1 + len(fields) // _FIELDS_A_FARM, _MOST_FARMS):
            cell.form = FARM
            chosen.append(middle)


def _farmstead(parcel: Parcel) -> Iterator[Building]:
    """Those of its buildings that fit behind the middle of its longest front."""
    for front in parcel.fronts[:1]:
        middle, side = front.length / 2, parcel.dice.pick((-1, 1))
        for use, (first, last, nearest, furthest) in _FARMSTEAD:
            start, end = sorted((middle + side * first, middle + side * last))
            if parcel.ground.contains(outline := polygon_of(front.box(start, end, nearest, furthest))):
                door = path_of(front.at(middle if start < middle < end else (start + end) / 2, nearest))
                yield Building(use, (path_of(outline),), door, COTTAGES, parcel.tint())


def _farmyards(view: TownView, farms: Shapes) -> Drawn:
    """Trodden earth between the buildings, and a few trees in the paddock."""
    if not len(farms):
        return
    owners, own = shapely.STRtree(view.shapes.buildings).query(farms, "intersects")
    hulls = [shapely.union_all(view.shapes.buildings[own[owners == each]]).convex_hull for each in np.unique(owners)]
    yards = view.inset(as_shapes(hulls), -0.16, rounding=0.2)
    yield layers.FIELDS, Fill(yards, view.theme.paving)
    trunks = view.scatter("paddock", 0.8, farms)
    trunks = trunks[(view.random.roll(trunks, "paddock tree") < 0.3) & ~near(spots(trunks), yards, 0.2)]
    trunks = trunks[view.is_clear(trunks, 0.2)]
    yield from trees(view, trunks, 0.17 + 0.12 * view.random.roll(trunks, "size"))


@scenery("hedges")
def _hedges(view: TownView, fields: Shapes) -> Drawn:
    yield layers.FIELDS, Stroke(fields, view.theme.hedge, 0.04 * view.grain)


def _crops(view: TownView, fields: Shapes) -> Drawn:
    crop, turn, spacing = view.random.rolls(np.round(middles(fields), 1), "crop", 3)
    ways = long_ways(fields)
    yield from _ploughed(view, fields, crop, np.where(turn[:, None] < 0.3, turned(ways), ways), 0.19 + 0.14 * spacing)


@scenery("crops")
def _ploughed(view: TownView, fields: Shapes, crop: Numbers, ways: Points, spacing: Numbers) -> Drawn:
    for colour, chosen in by_colour(view.theme.crops, crop):
        yield layers.FIELDS, Fill(fields[chosen], colour)
    rows = furrows(fields, ways, spacing * view.grain**2)
    rows = rows[lengths(rows[:, 1] - rows[:, 0]) > 0.3]
    # The plough turns short of the hedge.
    rows += directions(rows[:, 1] - rows[:, 0])[:, None] * [[0.09], [-0.09]]
    yield layers.FIELDS, Stroke(lines(rows), view.theme.furrow, OUTLINE * view.grain, 0.3)


def _fruit_trees(view: TownView, orchards: Shapes) -> Drawn:
    inner = view.inset(orchards, 0.26)
    rows = furrows(inner, long_ways(inner), 0.5)
    trunks = coordinates(shapely.segmentize(lines(rows[lengths(rows[:, 1] - rows[:, 0]) > 0.4]), 0.55))
    trunks = trunks[view.is_clear(trunks, 0.15)]
    yield from trees(view, trunks, 0.16 + 0.04 * view.random.roll(trunks, "size"))


def _hedgerow_trees(view: TownView, fields: Shapes) -> Drawn:
    # Rounded, so that two fields give their shared hedge the same trees.
    trunks = np.round(coordinates(shapely.segmentize(fields, 0.7)), 1)
    is_tree = view.random.roll(trunks, "hedge") < 0.75 * (view.random.noise(trunks, "hedgerow", 2.5) - 0.55)
    trunks = np.unique(trunks[is_tree], axis=0)
    trunks = trunks[view.is_clear(trunks, 0.2)]
    yield from trees(view, trunks, 0.18 + 0.16 * view.random.roll(trunks, "size"))

"""A market: a plaza with stalls and a well, with halls around it and shops behind them."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Numbers,
    Points,
    areas_of,
    coordinates,
    flags,
    heading,
    inside,
    lengths,
    near,
    polygons,
    turned,
)
from engine.zones.drawing.scene import Discs, Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import HOUSES, MARKET
from engine.zones.town.blocks import Cell, cell_shapes
from engine.zones.town.districts.district import Surroundings
from engine.zones.town.districts.houses import Houses
from engine.zones.town.lots import PLAZA, Front, Parcel
from engine.zones.town.rings import ring_of
from engine.zones.town.rows import Row
from engine.zones.town.shapes import TownShapes
from engine.zones.town.terrain import Terrain
from engine.zones.town.view import AWAY_FROM_SUN, OUTLINE, YARDS, Drawn, TownView, by_colour, long_ways, scenery
from engine.zones.town_model import HALL, QUAY, SHOP

# Each about 1 from its middle to its sides.
_PLAZAS = (
    ((-1.15, -0.85), (1.15, -0.85), (1.15, 0.85), (-1.15, 0.85)),
    ((-1.5, -0.95), (1.5, -0.4), (1.5, 0.4), (-1.5, 0.95)),
    ((-1.2, -0.8), (0.5, -1), (1.3, -0.1), (0.8, 0.9), (-1.1, 0.85)),
    ((-1.7, -0.4), (0, -0.75), (1.7, -0.4), (1.7, 0.4), (0, 0.75), (-1.7, 0.4)),
    ((-1, -1), (1, -1), (1, 1), (-1, 1)),
)
_MOST_PLAZAS, _PLAZAS_APART = 60, 6.5
# As a market is painted larger, its plaza may take up to this share of it.
_MOST_OPEN = 0.55
# With less built ground than this, even the shops stand apart.
_HAMLET = 90


class Market(Houses):
    look = MARKET

    def precincts(self, terrain: Terrain, ground: Any) -> list[Cell]:
        cells, taken = list[Cell](), np.zeros((0, 2))
        for zone, hub in list(terrain.hubs_of(self.look).items())[:_MOST_PLAZAS]:
            if terrain.sizes[zone] < 3 or (lengths(taken - hub) < _PLAZAS_APART).any():
                continue
            dice = terrain.random.dice("plaza", hub)
            size = float(np.clip(0.3 * sqrt(terrain.sizes[zone]), 0.6, 1.45 if cells else 2.1))
            way, corners = heading(np.array(dice.roll())), np.array(dice.pick(_PLAZAS), float)
            corners += [(dice.between(-0.1, 0.1), dice.between(-0.1, 0.1)) for _ in corners]
            wanted = shapely.Polygon(hub + size * corners @ np.array([way, turned(way)]))
            if len(pieces := areas_of(wanted & ground, 0.45 * wanted.area)):
                cells.append(Cell(ring_of(max(pieces, key=shapely.area)), self.look, PLAZA))
                taken = np.concatenate([taken, [hub]])
        return cells

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        own = [cell for cell in cells if cell.look == self.look and not cell.form]
        if not around.is_whole:
            self._widen_plazas(own, around)
        super().lay_out(own, around)

    def is_terraced(self, around: Surroundings, point: Point) -> bool:
        return around.terrain.built_area > _HAMLET and around.crowding(point) > 0.5

    def _widen_plazas(self, cells: list[Cell], around: Surroundings) -> None:
        shapes, terrain = TownShapes(around.town), around.terrain
        plazas = list(shapes.blocks[flags(block.form == PLAZA for block in around.town.blocks)])
        outlines = cell_shapes(cells)
        # From the plaza outwards, so that it can grow by way of one block to the next.
        for index in np.argsort(shapely.distance(shapely.union_all(plazas), shapely.centroid(outlines)), kind="stable"):
            cell, outline = cells[index], outlines[index]
            nearby = [each for each in plazas if each.dwithin(outline, _PLAZAS_APART)]
            # A road may run between them.
            is_beside = any((each.buffer(0.3) & outline.exterior).length > 0.9 for each in nearby)
            size = terrain.sizes.get(int(terrain.zone_at(cell.middle)), 0)
            has_room = sum(shapely.area(nearby)) + cell.area < _MOST_OPEN * size
            # Where the paint does not reach the old plaza, the market gets a second.
            if has_room and (is_beside or (cell.area > 2 and not shapely.dwithin(outline, nearby, 1).any())):
                cell.form = PLAZA
                plazas.append(outline)

    def row(self, parcel: Parcel, front: Front) -> Row:
        if front.kind == PLAZA:
            return Row(0.95, 0.85, HALL if parcel.dice.chance(0.4) else SHOP, self.look)
        if front.kind == QUAY:
            return super().row(parcel, front)
        return Row(0.52, parcel.dice.between(0.6, 0.72), SHOP, self.look if parcel.dice.chance(0.75) else HOUSES)

    def cottages(self, parcel: Parcel, front: Front) -> Row:
        return Row(0.6, 0.4, SHOP, self.look if front.kind == PLAZA else HOUSES)

    def draw(self, view: TownView) -> Drawn:
        yield from super().draw(view)
        # Plazas that touch are one, so those out of sight count too.
        blocks = view.shapes.blocks[flags(block.form == PLAZA for block in view.town.blocks)]
        plazas = areas_of(shapely.union_all(shapely.buffer(blocks, 0.02, join_style="mitre")))
        plazas, theme = plazas[view.in_sight(plazas)], view.theme
        # A place stays where it is when a plaza grows around it.
        standing = view.shapes.buildings[near(view.shapes.buildings, plazas, 0)]
        floors = shapely.difference(plazas, shapely.union_all(standing)) if len(standing) else plazas
        wells = coordinates(shapely.maximum_inscribed_circle(floors, 0.05))[::2]
        sizes = np.interp(shapely.area(plazas), (2, 14), (0.11, 0.3))
        yield YARDS, Stroke(view.inset(plazas, 0.22), theme.kerb, 0.7 * OUTLINE, 0.3)
        yield from _wells(view, wells, sizes)
        stalls = Boxes.joined(*map(_stalls, floors, wells, long_ways(plazas), sizes))
        yield from _awnings(view, stalls[view.random.roll(stalls.centres, "stall") < 0.85])


@scenery("wells")
def _wells(view: TownView, centres: Points, radii: Numbers) -> Drawn:
    theme = view.theme
    for share, colour in ((1, theme.ink), (0.9, theme.stone), (0.7, theme.ink), (0.64, theme.sea), (0.17, theme.stone)):
        yield YARDS, Discs(np.column_stack([centres, share * radii]), colour)


@scenery("stalls")
def _awnings(view: TownView, stalls: Boxes) -> Drawn:
    theme = view.theme
    yield YARDS, Fill(polygons(stalls.corners + 0.035 * AWAY_FROM_SUN), theme.shadow, 0.22)
    for colour, chosen in by_colour(theme.roofs["stalls"], view.random.roll(stalls.centres, "awning")):
        yield YARDS, Fill(stalls.shapes[chosen], colour)
    for left, right in ((-0.6, -0.2), (0.2, 0.6)):
        stripes = stalls.places((left, -1), (right, -1), (right, 1), (left, 1))
        yield YARDS, Fill(polygons(stripes), theme.halo, 0.85)
    yield YARDS, Stroke(stalls.shapes, theme.ink, 0.7 * OUTLINE)


def _stalls(plaza: Any, well: Points, way: Points, well_size: float) -> Boxes:
    """In double rows, with room to walk between them."""
    columns, rows = (each.ravel() for each in np.meshgrid(np.arange(-12, 13), np.arange(-8, 8)))
    aside = (rows // 2) * 0.86 + 0.33 + (rows % 2) * 0.2
    centres = well + (0.3 * columns + 0.12 * (columns // 3))[:, None] * way + aside[:, None] * turned(way)
    centres = centres[inside(plaza.buffer(-0.3), centres) & (lengths(centres - well) > well_size + 0.38)]
    return Boxes(centres, np.tile(way, (len(centres), 1)), np.tile((0.23, 0.15), (len(centres), 1)))

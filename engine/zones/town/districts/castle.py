"""A castle: a curtain wall with towers and a gatehouse, and in its yard a keep and some halls."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import sqrt
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    heading,
    inside,
    lengths,
    middles,
    polygons,
    spots,
    turned,
)
from engine.zones.drawing.scene import Fill
from engine.zones.grid.shape import Point
from engine.zones.looks import CASTLE, HOUSES, PLAIN
from engine.zones.town.blocks import Cell, cell_shapes, wards
from engine.zones.town.districts.district import District, Surroundings, best_fit
from engine.zones.town.lots import Design, Front, Parcel, Sites, box, circle, fitted
from engine.zones.town.rings import polygon_of, ring_of
from engine.zones.town.shapes import TOWER_RADIUS, TownShapes, outline_of, path_of, path_polygons
from engine.zones.town.terrain import Terrain
from engine.zones.town.view import FIELDS, GROUND, Drawn, TownView, long_ways
from engine.zones.town.walls import castle_outlines
from engine.zones.town_model import BARN, HALL, KEEP, LANE, ROAD, STREET, Block, Building, Street, Town, Wall

BAILEY = "bailey"

# Each about 1 from its middle to its sides.
_PLANS = (
    ((-1.05, -0.85), (1.05, -0.85), (1.05, 0.85), (-1.05, 0.85)),
    ((-1.1, -0.6), (0.1, -1.1), (1.15, -0.35), (0.8, 0.9), (-0.8, 0.95)),
    ((-1.25, -0.45), (-0.3, -0.95), (0.9, -0.8), (1.25, 0.25), (0.35, 0.95), (-0.95, 0.7)),
    ((-1.2, -1), (1.3, -0.5), (1.3, 0.5), (-1.2, 1)),
    tuple(map(tuple, 1.1 * heading(np.arange(7) / 7))),
)
KEEPS = (
    # Square, with a turret at each corner.
    Design([box(-0.55, 0.55, 0.55), *(circle(x, y, 0.2) for x in (-0.55, 0.55) for y in (-0.55, 0.55))], (-0.55, 0)),
    # A round tower behind its porch.
    Design([box(-0.9, -0.3, 0.24), circle(0.1, 0, 0.66), circle(0.1, 0, 0.34)], (-0.9, 0)),
    # A great hall between two square towers.
    Design([box(-0.4, 0.4, 0.8), box(-0.1, 0.6, 0.35, -0.62), box(-0.05, 0.5, 0.275, 0.68)], (-0.4, 0)),
)
# From the block's outline to the middle of the wall.
_BERM = 0.55
_MOST_CASTLES, _CASTLES_APART = 20, 9
_MOST_OUTBUILDINGS = 4
# The least paint that makes a castle, as an area, and the size to which one may shrink to fit between the streets.
_LEAST_PAINT, _SMALLEST_SIZE = 4, 1.3
# What a castle leaves of a cell is grass, if it is narrower than this.
_NARROWEST_BLOCK = 1.2


def curtain_of(outline: Any) -> Any:
    """The line of the wall in a castle's block. It is empty where there is too little room."""
    blunted = outline.buffer(-_BERM - 0.3, join_style="mitre").buffer(0.3, join_style="mitre")
    if not len(pieces := areas_of(blunted & outline.buffer(-_BERM + 0.01), 1.2)):
        return shapely.Polygon()
    curtain = shapely.orient_polygons(max(pieces, key=shapely.area).simplify(0.2))
    return path_polygons([path_of(curtain)])[0]


def _size_for(area: float) -> float:
    return float(np.clip(0.52 * sqrt(area), 1.7, 3.6))


class Castle(District):
    look = CASTLE

    def precincts(self, terrain: Terrain, ground: Any) -> list[Cell]:
        cells, taken = [], np.zeros((0, 2))
        for zone, hub in list(terrain.hubs_of(self.look).items())[:_MOST_CASTLES]:
            if (lengths(taken - hub) < _CASTLES_APART).any():
                continue
            dice = terrain.random.dice("castle", hub)
            way = heading(np.array(dice.roll()))
            corners = _size_for(terrain.sizes[zone]) * np.array(dice.pick(_PLANS)) @ np.array([way, turned(way)])
            if outline := best_fit(hub, corners, ground):
                cells.append(Cell(ring_of(outline), self.look, BAILEY))
                taken = np.concatenate([taken, [hub]])
        return cells

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 7

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        """What the bailey leaves of its zone is the castle's own village, or its green."""
        for cell in cells:
            if cell.look == self.look and not cell.form:
                cell.look = HOUSES if around.crowding(cell.outline.middle) > 0.8 else PLAIN

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        for block, parcel in {parcel.block: parcel for parcel in parcels}.items():
            town = _with_castle(town, sites, block, parcel)
        return town

    def draw(self, view: TownView) -> Drawn:
        yards = castle_outlines(view.town)
        yield GROUND, Fill(view.blocks(self.look), view.theme.yard)
        yield FIELDS, Fill(yards[view.in_sight(yards)], view.theme.grounds[self.look])


def _with_castle(town: Town, sites: Sites, block: Block, parcel: Parcel) -> Town:
    curtain = curtain_of(path_polygons([block.outline])[0])
    if curtain.is_empty or not (entry := _entry(curtain, sites)):
        return town
    street, gate, inwards = entry
    yard = curtain.buffer(-0.38, join_style="mitre")
    depth = float(((coordinates(yard) - gate) @ inwards).max(initial=0))
    drive = shapely.LineString([street, gate - 0.2 * inwards, gate + max(0.45, 0.3 * depth) * inwards])
    standing = sites.shapes.buildings[shapely.intersects(sites.shapes.buildings, yard)]
    free = yard - shapely.union_all([drive.buffer(0.3), *shapely.buffer(standing, 0.2)])
    buildings = []
    if keep := _keep(parcel, free, yard.area, gate):
        buildings.append(keep)
        free -= outline_of(keep.parts).buffer(0.22)
    if yard.geom_type == "Polygon":
        buildings += islice(_outbuildings(parcel, yard, free), _MOST_OUTBUILDINGS)
    wall = Wall(path_of(curtain.exterior), (), block.id)
    return town.adding(walls=[wall], streets=[Street(LANE, 0.24, path_of(drive), is_drawn=True)], buildings=buildings)


def _keep(parcel: Parcel, free: Any, yard_area: float, gate: Points) -> Building | None:
    if not len(rooms := areas_of(free.buffer(-0.05), 0.1)):
        return None
    largest = min(max(sqrt(yard_area) / 3.1, 0.6), 1.45)
    sizes = [largest * share for share in (1, 0.85, 0.7, 0.55, 0.4)]
    found = fitted(parcel.dice.pick(KEEPS), max(rooms, key=shapely.area), sizes, gate)
    return found and Building(KEEP, *found, CASTLE, parcel.tint())


def _outbuildings(parcel: Parcel, yard: Any, free: Any) -> Iterator[Building]:
    """A hall and then barns, with their backs to the wall."""
    use = HALL
    for start, end in pairwise(coordinates(shapely.orient_polygons(yard))):
        front = Front(tuple(start), tuple(directions(end - start)), float(lengths(end - start)), "")
        for left in np.arange(0.25, front.length - 0.9, 0.3).tolist():
            right = min(left + parcel.dice.between(0.9, 1.7), front.length - 0.25)
            if free.contains(shape := polygon_of(front.box(left, right, 0.01, 0.5))):
                door = path_of(front.at((left + right) / 2, 0.5))
                yield Building(use, (path_of(shape),), door, CASTLE, parcel.tint())
                use, free = BARN, free - shape.buffer(0.35, join_style="mitre")


def _entry(curtain: Any, sites: Sites) -> tuple[Points, Points, Points] | None:
    """Where the way in leaves a street, where it passes the wall, and its direction. It opens on the town."""
    walled = path_polygons(sites.shapes.town.wall_rings)
    ranks, found = {ROAD: 3, STREET: 2, "": -1}, []
    for start, end in pairwise(coordinates(curtain)):
        inwards, length = turned(directions(end - start)), float(lengths(end - start))
        for share in (0.5, 0.35, 0.65) if length > 1.1 else ():
            gate = start + share * (end - start)
            street = sites.nearest_street(gate - _BERM * inwards)
            if street is not None and not curtain.dwithin(shapely.LineString([street, gate - 0.3 * inwards]), 0.2):
                detour = float(lengths(street - gate + _BERM * inwards))
                rank = ranks.get(sites.street_at(gate[None] - _BERM * inwards, 0.8)[0], 1)
                rank += 6 * bool(shapely.contains_xy(walled, *(gate - _BERM * inwards)).any())
                # The town's wall ends in a tower, which would crowd the gatehouse.
                rank -= 4 * bool(shapely.dwithin(shapely.Point(gate), sites.shapes.wall_lines, 1.1).any())
                found.append((rank - 8 * detour - 6 * abs(share - 0.5) + 0.1 * length, detour, street, gate, inwards))
    best = max(found, key=lambda each: each[0], default=None)
    return best[2:] if best and best[1] < 0.9 else None


def baileys(cells: Sequence[Cell], shapes: TownShapes) -> list[Cell]:
    """Where a castle was painted: a bailey is cut out of the cells for each patch, unless a castle stands close by."""
    patches = areas_of(_joined([cell for cell in cells if cell.look == CASTLE and not cell.form]), _LEAST_PAINT)
    taken = list(castle_outlines(shapes.town))
    for patch in sorted(patches, key=lambda patch: -patch.area):
        if not shapely.dwithin(patch, taken, 3).any() and (outline := _fitted_plan(patch, _joined(cells), shapes)):
            cells = [piece for cell in cells for piece in _left_of(cell, outline)]
            cells.append(Cell(ring_of(outline), CASTLE, BAILEY))
            taken.append(outline)
    return list(cells)


def _joined(cells: Sequence[Cell]) -> Any:
    return shapely.union_all(shapely.buffer(cell_shapes(cells), 0.002, join_style="mitre"))


def _fitted_plan(patch: Any, ground: Any, shapes: TownShapes) -> Any:
    """A whole plan on the ground, clear of the streets, as large as suits the patch and near its middle. Or None."""
    streets = shapes.street_lines[shapely.intersects(shapes.street_lines, ground)]
    room = ground - shapely.union_all(shapely.buffer(streets, 0.004))
    standing = shapely.union_all(shapes.buildings[shapely.intersects(shapes.buildings, ground)])
    middle = coordinates(patch.centroid)[0]
    centres = middle + 0.4 * np.mgrid[-7:8, -7:8].reshape(2, -1).T
    centres = centres[inside(patch, centres)]
    depths = shapely.distance(room.boundary, spots(centres)) * inside(room, centres)
    ways = heading(np.arange(16) / 16) @ np.array([way := long_ways(as_shapes(patch))[0], turned(way)])
    turns = np.stack([ways, turned(ways)], axis=1)
    for size in np.arange(_size_for(patch.area), _SMALLEST_SIZE, -0.15):
        roomy = centres[depths > 0.7 * size, None, None]
        plans = [(roomy + size * np.array(plan) @ turns).reshape(-1, len(plan), 2) for plan in _PLANS]
        outlines = as_shapes(*map(polygons, plans))
        outlines = outlines[shapely.contains(room, outlines)]
        for outline in outlines[np.argsort(lengths(middles(outlines) - middle), kind="stable")]:
            if not curtain_of(outline).boundary.dwithin(standing, TOWER_RADIUS + 0.1):
                return outline
    return None


def _left_of(cell: Cell, bailey: Any) -> list[Cell]:
    if not bailey.intersects(shape := polygon_of(cell.ring).buffer(0)):
        return [cell]
    pieces = [Cell(ring, cell.look) for each in areas_of(shape - bailey, 0.05) for ring in wards(each, as_shapes())]
    return [each if each.breadth > _NARROWEST_BLOCK else Cell(each.ring, PLAIN) for each in pieces]

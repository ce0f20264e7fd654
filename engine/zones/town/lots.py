"""The ground in each block that can be built on, its sides that lie on streets, and how a landmark fits in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    as_shapes,
    close_pairs,
    coordinates,
    directions,
    flags,
    grown_bounds,
    heading,
    lengths,
    middles,
    nearest_on,
    spots,
    turned,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.grid.shape import Point
from engine.zones.town.shapes import TownShapes, outline_of, path_of, path_polygons
from engine.zones.town.spatial_random import Dice
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import PIER, QUAY, ROAD, STREET, Block, Path

PLAZA = "plaza"

# Between a street's edge and a wall, and between a block's outline and its ground.
_KERB, _INSET = 0.035, 0.135
# A modern pavement is as wide as a square of a battle map.
_PAVEMENT = 0.075
# A door is on a street if it is this close to its edge.
_DOORSTEP = 0.11
SMALLEST_HOUSE, NARROWEST_HOUSE = 0.075, 0.2
_IMPORTANCE = {PLAZA: 9, QUAY: 5, ROAD: 3, STREET: 1.6}


class Front(NamedTuple):
    """A straight side of a parcel that lies on a street. The parcel is on its left, as shapely counts."""

    start: Point
    way: Point
    length: float
    # That of the street, or PLAZA.
    kind: str

    def at(self, along: float, depth: float) -> Point:
        (x, y), (dx, dy) = self.start, self.way
        return x + along * dx - depth * dy, y + along * dy + depth * dx

    def box(self, start: float, end: float, near: float, far: float) -> list[Point]:
        (x, y), (dx, dy) = self.start, self.way
        ax, ay, bx, by = x + start * dx, y + start * dy, x + end * dx, y + end * dy
        return [
            (ax - near * dy, ay + near * dx),
            (bx - near * dy, by + near * dx),
            (bx - far * dy, by + far * dx),
            (ax - far * dy, ay + far * dx),
        ]


@dataclass
class Parcel:
    """The ground of a block that can be built on."""

    block: Block
    ground: Any
    dice: Dice
    # From 0 to 1, and the same all over a zone, so that each quarter has a character.
    character: float
    crowding: float
    # The grandest first.
    fronts: list[Front] = field(default_factory=list)

    def tint(self) -> int:
        return int(99 * (0.6 * self.character + 0.4 * self.dice.roll()))


class Sites:
    """Where there is room among the streets and buildings that stand."""

    def __init__(self, shapes: TownShapes, terrain: Terrain, area: Any, plazas: Shapes) -> None:
        self.shapes, self.terrain = shapes, terrain
        town = shapes.town
        shapely.prepare(area)
        is_street = flags(street.kind != PIER for street in town.streets)
        chosen = np.flatnonzero(is_street & shapely.dwithin(area, shapes.street_lines, 0.6))
        self._kinds = np.array([town.streets[index].kind for index in chosen], object)
        self._lines, self._widths = shapes.street_lines[chosen], shapes.street_widths[chosen]
        self._tree, self._plazas = shapely.STRtree(self._lines), shapely.union_all(plazas)
        self._index = LineIndex(self._lines, self._widths)
        shapely.prepare(self._plazas)

    def street_at(self, points: Points, reach: float = _DOORSTEP) -> list[str]:
        """For each point, the kind of the widest street whose edge is within reach, or nothing."""
        own, streets = self._index.pairs(points, reach)
        order = np.lexsort((streets, self._widths[streets]))
        kinds = np.full(len(points), "", object)
        kinds[own[order]] = self._kinds[streets[order]]
        return list(kinds)

    def nearest_street(self, point: Points) -> Points | None:
        found = self._tree.nearest(shapely.Point(point))
        return None if found is None else nearest_on(self._lines[found], point)

    def parcels(self, blocks: Sequence[Block]) -> list[Parcel]:
        """A block may have several, or none."""
        grounds = shapely.orient_polygons(shapely.simplify(self._grounds(blocks), 0.025))
        pieces, owners = shapely.get_parts(grounds, return_index=True)
        is_roomy = shapely.area(pieces) > SMALLEST_HOUSE
        pieces, owners = pieces[is_roomy], owners[is_roomy]
        terrain, centres = self.terrain, middles(pieces)
        characters = ((terrain.zone_at(centres) * 0.382 + terrain.random.dice("quarters").roll()) % 1).tolist()
        crowdings = terrain.raster.at(terrain.crowding, centres).tolist()
        parcels = [
            Parcel(blocks[owner], piece, terrain.random.dice("lots", centre), character, crowding)
            for owner, piece, centre, character, crowding in zip(
                owners, pieces, centres, characters, crowdings, strict=True
            )
        ]
        self._find_fronts(parcels, pieces)
        return parcels

    def _grounds(self, blocks: Sequence[Block]) -> Shapes:
        """Each block, less the streets around it and whatever stands in it."""
        outlines = shapely.make_valid(path_polygons([block.outline for block in blocks]))
        grounds = np.asarray(shapely.buffer(outlines, -_INSET, join_style="mitre", mitre_limit=2), object)
        # The inset is enough for a lane. Wider streets take more.
        kerb = _PAVEMENT if self.shapes.town.is_modern else _KERB
        own, streets = close_pairs(grounds, self._tree, kerb - 0.003, self._widths)
        nearby = shapely.intersection(self._lines[streets], grown_bounds(grounds[own], 0.6))
        reach = self._widths[streets] / 2 + kerb
        _cut_out(grounds, own, shapely.buffer(nearby, reach, cap_style="square", join_style="mitre"))
        if len(standing := self._standing(grounds)):
            own, others = shapely.STRtree(standing).query(grounds, "intersects")
            _cut_out(grounds, own, standing[others])
        return grounds

    def _standing(self, grounds: Shapes) -> Shapes:
        """The walls, the water, and the buildings that stay with the paths to their doors."""
        shapes = self.shapes
        staying = np.unique(shapely.STRtree(shapes.buildings).query(grounds, "dwithin", 0.3)[1])
        doors = spots(shapes.doors[staying])
        paths = shapely.shortest_line(doors, self._lines[self._tree.nearest(doors)]) if len(self._lines) else doors[:0]
        return as_shapes(
            shapely.buffer(shapes.buildings[staying], 0.03, join_style="mitre"),
            shapely.buffer(paths, 0.11, quad_segs=1),
            shapely.buffer(shapes.masonry, 0.05, quad_segs=1),
        )

    def _find_fronts(self, parcels: list[Parcel], pieces: Shapes) -> None:
        corners, owners = shapely.get_coordinates(shapely.get_exterior_ring(pieces), return_index=True)
        steps = np.diff(corners, axis=0)
        is_side = (owners[1:] == owners[:-1]) & (lengths(steps) > NARROWEST_HOUSE + 0.04)
        starts, steps, owners = corners[:-1][is_side], steps[is_side], owners[1:][is_side]
        early, late = (self.street_at(starts + share * steps) for share in (0.3, 0.7))
        is_on_plaza = shapely.dwithin(self._plazas, spots(starts + steps / 2), 0.3).tolist()
        columns = owners.tolist(), starts.tolist(), directions(steps).tolist(), lengths(steps).tolist()
        for owner, start, way, length, first, second, is_plaza in zip(*columns, early, late, is_on_plaza, strict=True):
            if first or second:
                parcels[owner].fronts.append(Front(start, way, length, PLAZA if is_plaza else first or second))
        for parcel in parcels:
            parcel.fronts.sort(key=lambda front: -front.length * _IMPORTANCE.get(front.kind, 1))


def _cut_out(grounds: Shapes, owners: Any, holes: Shapes) -> None:
    """Takes each hole out of its owner, for all owners at once. `owners` rises."""
    turns = np.arange(len(owners)) - np.searchsorted(owners, owners)
    for turn in range(turns.max(initial=-1) + 1):
        grounds[owners[turns == turn]] = shapely.difference(grounds[owners[turns == turn]], holes[turns == turn])


class Design(NamedTuple):
    """A landmark about the origin, at its usual size, with its door towards -x."""

    parts: list[Points]
    door: Point


def box(left: float, right: float, half: float, y: float = 0) -> Points:
    return np.array([(left, y - half), (right, y - half), (right, y + half), (left, y + half)])


def circle(x: float, y: float, radius: float) -> Points:
    return heading(np.arange(14) / 14) * radius + (x, y)


def fitted(
    design: Design, ground: Any, sizes: Sequence[float], towards: Points
) -> tuple[tuple[Path, ...], Path] | None:
    """The parts and door of a design, as large as fits the ground, lying along a side, with its door `towards`."""
    hull = coordinates(shapely.MultiPoint(np.concatenate(design.parts)).convex_hull)[:-1]
    offset = (hull.min(axis=0) + hull.max(axis=0)) / 2
    steps = np.diff(coordinates(ground.exterior), axis=0)
    ways = directions(steps[np.argsort(-lengths(steps))[:3]])
    centres = [coordinates(ground.centroid)[0], coordinates(shapely.maximum_inscribed_circle(ground, 0.05))[0]]
    shapely.prepare(ground)
    for size in sizes:
        for centre in centres:
            for way in np.concatenate([ways, turned(ways[:1])]):
                way = -way if way @ (towards - centre) > 0 else way
                turn = np.array([way, turned(way)]) * size
                if ground.contains(shapely.Polygon((hull - offset) @ turn + centre)):
                    parts = tuple(path_of((part - offset) @ turn + centre) for part in design.parts)
                    return parts, door_on(parts, (design.door - offset) @ turn + centre)
    return None


def door_on(parts: tuple[Path, ...], point: Points) -> Path:
    return path_of(nearest_on(outline_of(parts).exterior, point))

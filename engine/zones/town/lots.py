"""Stands buildings in blocks: in terraces, in gardens, or as one landmark. Each door is on a street."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import hypot
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    as_shapes,
    coordinates,
    directions,
    first_come,
    flags,
    heading,
    lengths,
    nearest_on,
    polygons,
    spots,
    turned,
)
from engine.zones.grid.shape import Point
from engine.zones.town.shapes import TownShapes, outline_of, path_of, path_polygons
from engine.zones.town.spatial_random import Dice
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import PIER, Block, Building, Path

PLAZA = "plaza"

# Between a street's edge and a wall, and between a block's outline and its ground.
_KERB, _INSET = 0.035, 0.135
# A door is on a street if it is this close to its edge.
_DOORSTEP = 0.11
# Neighbours stand this far short of their shared wall, so that rounding cannot make them overlap.
_GAP = 0.002
_SMALLEST_HOUSE, _NARROWEST_HOUSE = 0.075, 0.2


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
        return [self.at(start, near), self.at(end, near), self.at(end, far), self.at(start, far)]


@dataclass
class Parcel:
    """The ground of a block that can be built on."""

    block: Block
    ground: Any
    middle: Points
    dice: Dice
    # From 0 to 1, and the same all over a zone, so that each quarter has a character.
    character: float
    crowding: float
    fronts: list[Front] = field(default_factory=list)

    def tint(self) -> int:
        return int(99 * (0.55 * self.character + 0.45 * self.dice.roll()))


class Row(NamedTuple):
    """The houses along one front."""

    width: float
    depth: float
    use: str
    roof: str


class Sites:
    """Where there is room among the streets and buildings that stand."""

    def __init__(self, shapes: TownShapes, terrain: Terrain, area: Any, plazas: Shapes) -> None:
        self.shapes, self.terrain = shapes, terrain
        town = shapes.town
        shapely.prepare(area)
        is_near = shapely.dwithin(area, shapes.street_lines, 0.6) & flags(
            street.kind != PIER for street in town.streets
        )
        chosen = np.flatnonzero(is_near)
        self._kinds = [town.streets[index].kind for index in chosen]
        self._lines, self._halves = shapes.street_lines[chosen], shapes.street_widths[chosen] / 2
        self._tree, self._plazas = shapely.STRtree(self._lines), shapely.union_all(plazas)
        shapely.prepare(self._plazas)

    def street_at(self, points: Points, reach: float = _DOORSTEP) -> list[str]:
        """For each point, the kind of the widest street whose edge is within reach, or nothing."""
        places = spots(points)
        own, streets = self._tree.query(places, "dwithin", reach + self._halves.max(initial=0))
        is_near = shapely.distance(places[own], self._lines[streets]) <= self._halves[streets] + reach
        own, streets = own[is_near], streets[is_near]
        kinds = [""] * len(points)
        for index in np.argsort(self._halves[streets], kind="stable").tolist():
            kinds[own[index]] = self._kinds[streets[index]]
        return kinds

    def nearest_street(self, point: Points) -> Points | None:
        found = self._tree.nearest(shapely.Point(point))
        return None if found is None else nearest_on(self._lines[found], point)

    def parcels(self, blocks: Sequence[Block]) -> list[Parcel]:
        outlines = shapely.make_valid(path_polygons([block.outline for block in blocks]))
        grounds = np.asarray(shapely.buffer(outlines, -_INSET, join_style="mitre", mitre_limit=2), object)
        own, streets = self._tree.query(grounds, "dwithin", _KERB + self._halves.max(initial=0))
        is_in = shapely.distance(grounds[own], self._lines[streets]) < self._halves[streets] + _KERB - 0.003
        own, streets = own[is_in], streets[is_in]
        nearby = shapely.intersection(
            self._lines[streets], shapely.buffer(shapely.envelope(grounds[own]), 0.6, quad_segs=1)
        )
        _cut_out(
            grounds, own, shapely.buffer(nearby, self._halves[streets] + _KERB, cap_style="square", join_style="mitre")
        )
        if len(standing := self._standing(grounds)):
            own, others = shapely.STRtree(standing).query(grounds, "intersects")
            _cut_out(grounds, own, standing[others])
        pieces, owners = shapely.get_parts(shapely.orient_polygons(shapely.simplify(grounds, 0.025)), return_index=True)
        is_roomy = shapely.area(pieces) > _SMALLEST_HOUSE
        pieces, owners = pieces[is_roomy], owners[is_roomy]
        terrain, centres = self.terrain, coordinates(shapely.centroid(pieces))
        characters = (terrain.zone_at(centres) * 0.382 + terrain.random.dice("quarters").roll()) % 1
        parcels = [
            Parcel(blocks[owner], piece, centre, terrain.random.dice("lots", centre), character, crowding)
            for owner, piece, centre, character, crowding in zip(
                owners,
                pieces,
                centres,
                characters.tolist(),
                terrain.raster.at(terrain.crowding, centres).tolist(),
                strict=True,
            )
        ]
        self._find_fronts(parcels, pieces)
        return parcels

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
        is_side = (owners[1:] == owners[:-1]) & (lengths(steps) > _NARROWEST_HOUSE + 0.04)
        starts, steps, owners = corners[:-1][is_side], steps[is_side], owners[1:][is_side]
        early, late = (self.street_at(starts + share * steps) for share in (0.3, 0.7))
        is_on_plaza = shapely.dwithin(self._plazas, spots(starts + steps / 2), 0.3).tolist()
        columns = owners.tolist(), starts.tolist(), directions(steps).tolist(), lengths(steps).tolist()
        for owner, start, way, length, first, second, is_plaza in zip(*columns, early, late, is_on_plaza, strict=True):
            if first or second:
                parcels[owner].fronts.append(Front(start, way, length, PLAZA if is_plaza else first or second))


def _cut_out(grounds: Shapes, owners: Any, holes: Shapes) -> None:
    """Takes each hole out of its owner, for all owners at once. `owners` rises."""
    turns = np.arange(len(owners)) - np.searchsorted(owners, owners)
    for turn in range(turns.max(initial=-1) + 1):
        grounds[owners[turns == turn]] = shapely.difference(grounds[owners[turns == turn]], holes[turns == turn])


def terraces(sites: Sites, parcels: Sequence[Parcel], row_for: Callable[[Parcel, Front], Row]) -> list[Building]:
    """Houses wall to wall along every front. The grandest street takes the corners, and a yard is left inside."""
    left = np.array([parcel.ground for parcel in parcels], object)
    orders = [
        sorted(parcel.fronts, key=lambda front: -front.length * _IMPORTANCE.get(front.kind, 1)) for parcel in parcels
    ]
    found: list[tuple[Parcel, Row, list[Point], Point]] = []
    for turn in range(max(map(len, orders), default=0)):
        owners, strips, lots = [], [], []
        for index, (parcel, fronts) in enumerate(zip(parcels, orders, strict=True)):
            if turn < len(fronts):
                row = row_for(parcel, front := fronts[turn])
                depth = _depth_for(parcel, front, row.depth)
                owners.append(index)
                strips.append(front.box(0, front.length, -0.01, depth))
                lots += [
                    (index, row, front, box) for box in _row_of_lots(front, row.width, depth, left[index], parcel.dice)
                ]
        if lots:
            boxes, grounds = polygons(np.array([box for *_, box in lots])), left[[lot[0] for lot in lots]]
            shapely.prepare(grounds)
            is_cut = ~shapely.contains(grounds, boxes)
            boxes[is_cut] = shapely.intersection(boxes[is_cut], grounds[is_cut])
            for (index, row, front, box), shape, was_cut in zip(lots, boxes, is_cut.tolist(), strict=True):
                if quad := _as_quad(shape, front) if was_cut else box:
                    (ax, ay), (bx, by) = quad[:2]
                    found.append((parcels[index], row, quad, ((ax + bx) / 2, (ay + by) / 2)))
        left[owners] = shapely.difference(left[owners], polygons(np.array(strips)))
    kinds = sites.street_at(np.reshape([door for *_, door in found], (-1, 2)))
    found = [each for each, kind in zip(found, kinds, strict=True) if kind]
    numbers = np.round(np.reshape([[*quad, door] for *_, quad, door in found], (-1, 10)), 3).tolist()
    return [
        Building(row.use, (tuple(own[:8]),), tuple(own[8:]), row.roof, parcel.tint())
        for (parcel, row, *_), own in zip(found, numbers, strict=True)
    ]


_IMPORTANCE = {PLAZA: 9, "quay": 5, "road": 3, "street": 1.6}


def _depth_for(parcel: Parcel, front: Front, wanted: float) -> float:
    """In a thin block, two rows stand back to back, or one fills it."""
    (x, y), (dx, dy) = front.start, front.way
    across = max((b - y) * dx - (a - x) * dy for a, b in coordinates(parcel.ground).tolist())
    if across < 0.78:
        return float(across)
    return float(across / 2 if across < 2 * wanted + 0.12 else wanted)


def _row_of_lots(front: Front, width: float, depth: float, ground: Any, dice: Dice) -> Iterator[list[Point]]:
    """Along the part of the front that earlier rows have left free."""
    inner = shapely.LineString([front.at(0, 0.06), front.at(front.length, 0.06)])
    free = coordinates(inner & ground).tolist()
    places = sorted((x - front.start[0]) * front.way[0] + (y - front.start[1]) * front.way[1] for x, y in free)
    if len(places) < 2 or (length := places[-1] - places[0]) < _NARROWEST_HOUSE:
        return
    widths = [dice.between(0.7, 1.4) for _ in range(max(1, round(length / width)))]
    start, stretch = places[0], length / sum(widths)
    for number, each in enumerate(widths):
        own = depth if number in (0, len(widths) - 1) else depth * dice.between(0.72, 1)
        yield front.box(start + _GAP, start + each * stretch - _GAP, _GAP, own - _GAP)
        start += each * stretch


def _as_quad(shape: Any, front: Front) -> list[Point] | None:
    """A lot that was cut short, as four corners that start with its front. None if it makes a poor house."""
    if shape.geom_type != "Polygon" or shape.area < _SMALLEST_HOUSE or shape.interiors:
        return None
    ring = [(x, y) for x, y in coordinates(shape)[:-1].tolist()]
    ring = ring if shape.exterior.is_ccw else ring[::-1]

    def bulges() -> list[float]:
        trios = zip([ring[-1], *ring[:-1]], ring, [*ring[1:], ring[0]], strict=True)
        return [(b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) for a, b, c in trios]

    while len(ring) > 4:
        turns = bulges()
        dent = min(range(len(ring)), key=turns.__getitem__)
        if turns[dent] < -1e-5:  # Losing a corner beside a dent takes the dent out, and adds no ground.
            beside = [each % len(ring) for each in (dent - 1, dent + 1) if turns[each % len(ring)] > 0]
            dent = min(beside, key=turns.__getitem__, default=dent)
        del ring[dent]
    sides = [hypot(b[0] - a[0], b[1] - a[1]) for a, b in pairwise([*ring, ring[0]])]
    area = sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise([*ring, ring[0]])) / 2
    is_pointed = len(ring) == 4 and any(sides[index] < 0.36 * sides[index - 2] for index in range(4))
    if (
        len(ring) < 4
        or min(bulges()) < 0.01
        or min(sides) < 0.1
        or is_pointed
        or area < max(_SMALLEST_HOUSE, 0.17 * max(sides))
    ):
        return None
    (x, y), (dx, dy) = front.start, front.way
    depths = [(b - y) * dx - (a - x) * dy for a, b in ring]
    first = min(range(4), key=lambda index: depths[index] + depths[(index + 1) % 4])
    middle_x, middle_y = sum(a for a, _ in ring) / 4, sum(b for _, b in ring) / 4
    quad = [(a + (middle_x - a) * 0.012, b + (middle_y - b) * 0.012) for a, b in ring[first:] + ring[:first]]
    return quad if sides[first] >= 0.16 and shape.contains(shapely.Polygon(quad)) else None


def detached(
    sites: Sites,
    parcels: Sequence[Parcel],
    row_for: Callable[[Parcel, Front], Row],
    share_for: Callable[[Parcel, Front], float],
) -> list[Building]:
    """Houses that stand apart, a little back from the street. `share_for` is how many of the lots have one."""
    found: list[tuple[Parcel, Row, list[list[Point]], list[Point], Point]] = []
    for parcel in parcels:
        dice = parcel.dice
        for front in sorted(parcel.fronts, key=lambda front: -front.length * _IMPORTANCE.get(front.kind, 1)):
            row, share, start = row_for(parcel, front), share_for(parcel, front), dice.between(0.01, 0.12)
            while start + 0.28 < front.length:
                width, depth = row.width * dice.between(0.8, 1.3), row.depth * dice.between(0.85, 1.15)
                if dice.chance(0.25):
                    width, depth = depth, width
                end, back = min(start + width, front.length - 0.01), dice.between(0.02, 0.03 + 0.2 * (1 - share))
                parts, reach = [front.box(start, end, back, back + depth)], back + depth
                if end - start > 0.48 and dice.chance(0.4):
                    side = start + 0.02 if dice.chance(0.5) else end - 0.26
                    reach += dice.between(0.16, 0.3)
                    parts.insert(0, front.box(side, side + 0.24, back + depth / 2, reach))
                if dice.chance(share):
                    lot = front.box(start, end, 0.01, reach)
                    found.append((parcel, row, parts, lot, front.at((start + end) / 2, back)))
                start = end + dice.between(0.1, 0.16 + 0.5 * (1 - share))
    if not found:
        return []
    corners = np.array([lot for *_, lot, _ in found])
    lots, grounds = polygons(corners), np.array([parcel.ground for parcel, *_ in found], object)
    shapely.prepare(grounds)
    is_good = shapely.contains(grounds, lots) & np.array(sites.street_at(corners[:, :2].mean(axis=1)), bool)
    is_good[is_good] = first_come(shapely.buffer(lots[is_good], 0.035, join_style="mitre"))
    return [
        Building(row.use, tuple(map(path_of, parts)), path_of(door), row.roof, parcel.tint())
        for (parcel, row, parts, _, door), is_kept in zip(found, is_good, strict=True)
        if is_kept
    ]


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

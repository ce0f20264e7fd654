"""Houses along the fronts of a block: wall to wall, or standing apart. Each door is on a street."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, pairwise
from math import dist
from typing import NamedTuple

import numpy as np
import shapely

from engine.zones.drawing.geometry import Shapes, first_come, flags, lines, polygons
from engine.zones.grid.shape import Point
from engine.zones.town.lots import NARROWEST_HOUSE, SMALLEST_HOUSE, Front, Parcel, Sites
from engine.zones.town.rings import Outline, Ring
from engine.zones.town.shapes import path_of
from engine.zones.town_model import Building

# Neighbours stand this far short of their shared wall, so that rounding cannot make them overlap.
_GAP = 0.002
# A thinner block has room for only one row.
_THINNEST_FOR_TWO = 0.78
_NARROWEST_YARD = 0.12


class Row(NamedTuple):
    """The houses along one front."""

    width: float
    depth: float
    use: str
    roof: str


class _Lot(NamedTuple):
    parcel: Parcel
    front: Front
    row: Row
    # The first two are on the street.
    corners: Ring


def terraces(sites: Sites, parcels: Sequence[Parcel], row_for: Callable[[Parcel, Front], Row]) -> list[Building]:
    """Houses wall to wall along every front. The grandest street takes the corners, and a yard is left inside."""
    left = np.array([parcel.ground for parcel in parcels], object)
    outlines, lots = _corners_of(left), list[_Lot]()
    # Shapely is quick only with many shapes a call, so all parcels build on their first front, then on their second.
    for turn in range(max((len(parcel.fronts) for parcel in parcels), default=0)):
        owners = [index for index, parcel in enumerate(parcels) if turn < len(parcel.fronts)]
        fronts = [parcels[index].fronts[turn] for index in owners]
        just_inside = lines(np.array([[front.at(0, 0.06), front.at(front.length, 0.06)] for front in fronts]))
        stretches = _corners_of(shapely.intersection(just_inside, left[owners]))
        wanted, grounds, strips = list[_Lot](), list[int](), list[Ring]()
        for index, front, free in zip(owners, fronts, stretches, strict=True):
            row = row_for(parcels[index], front)
            row = row._replace(depth=_row_depth(max(map(front.depth, outlines[index])), row.depth))
            strips.append(front.box(0, front.length, -0.01, row.depth))
            wanted += (own := list(_row_of_lots(parcels[index], front, row, free)))
            grounds += [index] * len(own)
        lots += _trimmed(wanted, left[grounds])
        has_more = flags(turn + 1 < len(parcels[index].fronts) for index in owners)
        going_on = np.array(owners)[has_more]
        left[going_on] = shapely.difference(left[going_on], polygons(np.array(strips)[has_more]))

    corners = np.reshape([lot.corners for lot in lots], (-1, 4, 2))
    doors = corners[:, :2].mean(axis=1)
    rounded = zip(lots, (corners.round(3) + 0.0).reshape(-1, 8).tolist(), (doors.round(3) + 0.0).tolist(), strict=True)
    return [
        Building(lot.row.use, (tuple(outline),), tuple(door), lot.row.roof, lot.parcel.tint())
        for lot, outline, door in compress(rounded, sites.street_at(doors))
    ]


def _corners_of(shapes: Shapes) -> list[list[Point]]:
    points = list(map(tuple, shapely.get_coordinates(shapes).tolist()))
    ends = np.cumsum(shapely.get_num_coordinates(shapes)).tolist()
    return [points[start:end] for start, end in pairwise([0, *ends])]


def _row_depth(across: float, wanted: float) -> float:
    """In a thin block, two rows stand back to back, or one fills it."""
    if across < _THINNEST_FOR_TWO:
        return across
    return across / 2 if across < 2 * wanted + _NARROWEST_YARD else wanted


def _row_of_lots(parcel: Parcel, front: Front, row: Row, free: list[Point]) -> Iterator[_Lot]:
    """Between the `free` points, which mark the part of the front that earlier rows have left."""
    places = sorted(map(front.along, free))
    if len(places) < 2 or (length := places[-1] - places[0]) < NARROWEST_HOUSE:
        return
    widths = [parcel.dice.between(0.7, 1.4) for _ in range(max(1, round(length / row.width)))]
    start, stretch = places[0], length / sum(widths)
    for number, width in enumerate(widths):
        is_at_corner = number in (0, len(widths) - 1)
        end, depth = start + width * stretch, row.depth * (1 if is_at_corner else parcel.dice.between(0.72, 1))
        yield _Lot(parcel, front, row, front.box(start + _GAP, end - _GAP, _GAP, depth - _GAP))
        start = end


def _trimmed(lots: list[_Lot], grounds: Shapes) -> list[_Lot]:
    """Each cut back to its ground. Those that would make poor houses are dropped."""
    boxes = polygons(np.array([lot.corners for lot in lots]))
    shapely.prepare(grounds)
    is_whole = shapely.contains(grounds, boxes)
    pieces = shapely.orient_polygons(shapely.intersection(boxes[~is_whole], grounds[~is_whole]))
    is_plain = (shapely.get_type_id(pieces) == shapely.GeometryType.POLYGON) & (shapely.area(pieces) > SMALLEST_HOUSE)
    is_plain &= shapely.get_num_interior_rings(pieces) == 0
    cut, rooms = [], []
    for lot, piece, ring in compress(
        zip(compress(lots, ~is_whole), pieces, _corners_of(pieces), strict=True), is_plain
    ):
        if _is_well_shaped(quad := _four_corners(ring[:-1])) and (corners := _facing(quad, lot.front)):
            cut.append(lot._replace(corners=corners))
            rooms.append(piece)
    fits = shapely.contains(np.array(rooms, object), polygons(np.array([lot.corners for lot in cut])))
    return list(chain(compress(lots, is_whole), compress(cut, fits)))


def _bulges(ring: Ring) -> list[float]:
    """For each corner, twice the area that it adds. That of a dent is below 0."""
    trios = zip([ring[-1], *ring[:-1]], ring, [*ring[1:], ring[0]], strict=True)
    return [(bx - ax) * (cy - by) - (by - ay) * (cx - bx) for (ax, ay), (bx, by), (cx, cy) in trios]


def _four_corners(ring: Ring) -> Ring:
    """Without the corners that matter least."""
    while len(ring) > 4:
        bulges = _bulges(ring)
        least = bulges.index(min(bulges))
        if bulges[least] < -1e-5:  # Losing a corner beside a dent takes the dent out, and adds no ground.
            beside = [index % len(ring) for index in (least - 1, least + 1)]
            least = min((index for index in beside if bulges[index] > 0), key=bulges.__getitem__, default=least)
        del ring[least]
    return ring


def _is_well_shaped(quad: Ring) -> bool:
    """Whether it would make a house: not dented, pointed, thin or tiny."""
    if len(quad) < 4 or min(_bulges(quad)) < 0.01:
        return False
    sides = [dist(a, b) for a, b in pairwise([*quad, quad[0]])]
    is_pointed = min(sides) < 0.1 or any(sides[index] < 0.36 * sides[index - 2] for index in range(4))
    return not is_pointed and Outline(quad).area >= max(SMALLEST_HOUSE, 0.17 * max(sides))


def _facing(quad: Ring, front: Front) -> Ring | None:
    """Starting with its side on the street, and a hair smaller. None if that side is too narrow for a door."""
    depths = list(map(front.depth, quad))
    first = min(range(4), key=lambda index: depths[index] + depths[(index + 1) % 4])
    quad = quad[first:] + quad[:first]
    middle_x, middle_y = sum(x for x, _ in quad) / 4, sum(y for _, y in quad) / 4
    smaller = [(x + (middle_x - x) * 0.012, y + (middle_y - y) * 0.012) for x, y in quad]
    return smaller if dist(quad[0], quad[1]) >= 0.16 else None


class _Cottage(NamedTuple):
    lot: _Lot
    parts: list[Ring]
    door: Point


def detached(
    sites: Sites,
    parcels: Sequence[Parcel],
    row_for: Callable[[Parcel, Front], Row],
    share_for: Callable[[Parcel, Front], float],
) -> list[Building]:
    """Houses that stand apart, a little back from the street. `share_for` is how many of the lots have one."""
    cottages = [
        cottage
        for parcel in parcels
        for front in parcel.fronts
        for cottage in _row_of_cottages(parcel, front, row_for(parcel, front), share_for(parcel, front))
    ]
    if not cottages:
        return []
    corners = np.array([each.lot.corners for each in cottages])
    lots, grounds = polygons(corners), np.array([each.lot.parcel.ground for each in cottages], object)
    shapely.prepare(grounds)
    is_good = shapely.contains(grounds, lots) & flags(map(bool, sites.street_at(corners[:, :2].mean(axis=1))))
    is_good[is_good] = first_come(shapely.buffer(lots[is_good], 0.035, join_style="mitre"))
    return [
        Building(lot.row.use, tuple(map(path_of, parts)), path_of(door), lot.row.roof, lot.parcel.tint())
        for lot, parts, door in compress(cottages, is_good)
    ]


def _row_of_cottages(parcel: Parcel, front: Front, row: Row, share: float) -> Iterator[_Cottage]:
    """The fewer there are, the further they stand from the street and from each other."""
    dice = parcel.dice
    start = dice.between(0.01, 0.12)
    while start + 0.28 < front.length:
        width, depth = row.width * dice.between(0.8, 1.3), row.depth * dice.between(0.85, 1.15)
        if dice.chance(0.25):  # Its gable is on the street.
            width, depth = depth, width
        end, back = min(start + width, front.length - 0.01), dice.between(0.02, 0.03 + 0.2 * (1 - share))
        parts, reach = [front.box(start, end, back, back + depth)], back + depth
        if end - start > 0.48 and dice.chance(0.4):  # It has a wing behind.
            side = start + 0.02 if dice.chance(0.5) else end - 0.26
            reach += dice.between(0.16, 0.3)
            parts.insert(0, front.box(side, side + 0.24, back + depth / 2, reach))
        if dice.chance(share):
            lot = _Lot(parcel, front, row, front.box(start, end, 0.01, reach))
            yield _Cottage(lot, parts, front.at((start + end) / 2, back))
        start = end + dice.between(0.1, 0.16 + 0.5 * (1 - share))

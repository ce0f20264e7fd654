"""Houses along the fronts of a block: wall to wall, or standing apart. Each door is on a street."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.zones.drawing.geometry import Boxes, directions, first_come, flags, lengths, polygons
from engine.zones.grid.shape import Point
from engine.zones.town.frontage import Frontage
from engine.zones.town.lots import NARROWEST_HOUSE, Front, Parcel, Sites
from engine.zones.town.rings import Ring
from engine.zones.town.shapes import paths_of
from engine.zones.town_model import Building

# A thinner block has room for only one row.
_THINNEST_FOR_TWO = 0.78
_NARROWEST_YARD = 0.12


class Row(NamedTuple):
    """The houses along one front."""

    width: float
    depth: float
    use: str
    roof: str
    # The least front garden of a house that stands apart.
    setback: float = 0


class _House(NamedTuple):
    parcel: Parcel
    row: Row
    # The first two corners of its lot are on the street.
    lot: Ring
    parts: list[Ring]
    door: Point


def terraces(sites: Sites, parcels: Sequence[Parcel], row_for: Callable[[Parcel, Front], Row]) -> list[Building]:
    """Houses wall to wall along every front. The grandest street takes the corners, and a yard is left inside."""
    houses = list[_House]()
    for parcel, rings in zip(parcels, _rings_of([parcel.ground for parcel in parcels]), strict=True):
        for front in parcel.fronts:
            frontage, row = Frontage(front, rings), row_for(parcel, front)
            depth = _row_depth(frontage.depth, row.depth)
            houses += _terrace(parcel, frontage, row, depth)
            rings.append(front.box(0, front.length, -0.01, depth)[::-1])
    return _buildings(list(compress(houses, sites.street_at(np.reshape([each.door for each in houses], (-1, 2))))))


def _rings_of(grounds: list[Any]) -> list[list[Ring]]:
    rings, owners = shapely.get_rings(grounds, return_index=True)
    points = map(tuple, shapely.get_coordinates(rings).tolist())
    found: list[list[Ring]] = [[] for _ in grounds]
    for owner, count in zip(owners.tolist(), shapely.get_num_coordinates(rings).tolist(), strict=True):
        found[owner].append(list(islice(points, count))[:-1])
    return found


def _row_depth(across: float, wanted: float) -> float:
    """In a thin block, two rows stand back to back, or one fills it."""
    if across < _THINNEST_FOR_TWO:
        return across
    return across / 2 if across < 2 * wanted + _NARROWEST_YARD else wanted


def _terrace(parcel: Parcel, frontage: Frontage, row: Row, depth: float) -> Iterator[_House]:
    """Along the part of a front that earlier rows have left."""
    start, last = frontage.free_stretch()
    if last - start < NARROWEST_HOUSE:
        return
    widths = [parcel.dice.between(0.7, 1.4) for _ in range(max(1, round((last - start) / row.width)))]
    stretch = (last - start) / sum(widths)
    for number, width in enumerate(widths):
        is_at_corner, end = number in (0, len(widths) - 1), start + width * stretch
        if corners := frontage.house(start, end, depth * (1 if is_at_corner else parcel.dice.between(0.72, 1))):
            (ax, ay), (bx, by) = corners[:2]
            yield _House(parcel, row, corners, [corners], ((ax + bx) / 2, (ay + by) / 2))
        start = end


def _buildings(houses: list[_House]) -> list[Building]:
    parts = iter(paths_of([part for each in houses for part in each.parts]))
    doors = paths_of([[each.door] for each in houses])
    return [
        Building(each.row.use, tuple(islice(parts, len(each.parts))), door, each.row.roof, each.parcel.tint())
        for each, door in zip(houses, doors, strict=True)
    ]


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
    corners = np.array([each.lot for each in cottages])
    lots, grounds = polygons(corners), np.array([each.parcel.ground for each in cottages], object)
    shapely.prepare(grounds)
    is_good = shapely.contains(grounds, lots)
    is_good[is_good] = flags(sites.street_at(corners[is_good, :2].mean(axis=1)))
    corners = corners[is_good]
    ways = directions(corners[:, 1] - corners[:, 0])
    sizes = np.column_stack([lengths(corners[:, side] - corners[:, 0]) for side in (1, 3)])
    is_good[is_good] = first_come(Boxes(corners.mean(axis=1), ways, sizes).grown(0.035).shapes)
    return _buildings(list(compress(cottages, is_good)))


def _row_of_cottages(parcel: Parcel, front: Front, row: Row, share: float) -> Iterator[_House]:
    """The fewer there are, the further they stand from the street and from each other."""
    dice = parcel.dice
    start = dice.between(0.01, 0.12)
    while start + 0.28 < front.length:
        width, depth = row.width * dice.between(0.8, 1.3), row.depth * dice.between(0.85, 1.15)
        if dice.chance(0.25):  # Its gable is on the street.
            width, depth = depth, width
        end, back = min(start + width, front.length - 0.01), row.setback + dice.between(0.02, 0.03 + 0.2 * (1 - share))
        parts, reach = [front.box(start, end, back, back + depth)], back + depth
        if end - start > 0.48 and dice.chance(0.4):  # It has a wing behind.
            side = start + 0.02 if dice.chance(0.5) else end - 0.26
            reach += dice.between(0.16, 0.3)
            parts.insert(0, front.box(side, side + 0.24, back + depth / 2, reach))
        if dice.chance(share):
            yield _House(parcel, row, front.box(start, end, 0.01, reach), parts, front.at((start + end) / 2, back))
        start = end + dice.between(0.1, 0.16 + 0.5 * (1 - share))

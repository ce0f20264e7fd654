"""Plans the ground floor of a building."""

from itertools import pairwise

import numpy as np
import shapely

from engine.zones.battle.interior_model import SQUARE, Interior, Opening, Room, WallSegment
from engine.zones.drawing.geometry import coordinates, directions, lengths, segments
from engine.zones.grid.shape import Point
from engine.zones.town.shapes import outline_of
from engine.zones.town_model import Building, Town


def front_of(building: Building) -> tuple[Point, Point]:
    """The front corner and the direction of the front wall. A grid laid from here fits the rooms."""
    ring = coordinates(shapely.orient_polygons(outline_of(building.parts)).exterior)
    side = int(shapely.distance(segments(ring[:-1], ring[1:]), shapely.Point(building.door)).argmin())
    return tuple(ring[side].tolist()), tuple(directions(ring[side + 1] - ring[side]).tolist())


def interior_of(town: Town, building: Building, use: str) -> Interior:
    ring = coordinates(shapely.orient_polygons(outline_of(building.parts)).exterior)
    corners, (origin, way), thickness = tuple(map(tuple, ring.tolist())), front_of(building), 0.2 * SQUARE
    along = float(lengths(np.subtract(building.door, origin))) // SQUARE
    left, right = (tuple((origin + np.multiply(way, (along + step) * SQUARE)).tolist()) for step in (0, 1))
    walls = []
    for start, end in pairwise(corners):
        pieces = [(start, left), (right, end)] if start == origin else [(start, end)]
        walls += [WallSegment(a, b, thickness, True) for a, b in pieces]
    rooms, doors = (Room(use, corners[:-1]),), (Opening(left, right, thickness),)
    return Interior(building.id, use, corners[:-1], origin, way, rooms, tuple(walls), doors)

"""The ground floor of a building, as plain numbers in the town's units."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.zones.grid.shape import Point


class Room(NamedTuple):
    outline: tuple[Point, ...]  # along the middle of its walls
    floor: str  # "boards", "flags", "tiles", "earth" or "plain"


class WallSegment(NamedTuple):
    """The middle line of a wall, which stops at each door and window. An outer wall lies on the building's outline."""

    start: Point
    end: Point
    thickness: float
    is_outer: bool
    # The ID of the building that shares it, and so has a wall of its own a hair's breadth away. Otherwise 0.
    neighbour: int = 0


class Opening(NamedTuple):
    """A door or a window: the gap that it fills in a wall."""

    start: Point
    end: Point
    thickness: float  # of the wall


class Pillar(NamedTuple):
    centre: Point
    radius: float


class Light(NamedTuple):
    centre: Point
    reach: float
    is_hearth: bool  # or else a lamp


class Furnishing(NamedTuple):
    kind: str
    centre: Point
    # Of length 1, from its back to its front. `depth` is measured this way, and `width` across it.
    facing: Point
    width: float
    depth: float


@dataclass(frozen=True)
class Interior:
    id: int  # the building's, or below 0 for a wall's tower
    outline: tuple[Point, ...]
    # The front corner and the direction of the front wall. Inner walls lie whole squares from here.
    origin: Point
    way: Point
    rooms: tuple[Room, ...]
    walls: tuple[WallSegment, ...]
    doors: tuple[Opening, ...]  # The street door is the first.
    windows: tuple[Opening, ...] = ()
    pillars: tuple[Pillar, ...] = ()
    lights: tuple[Light, ...] = ()
    furnishings: tuple[Furnishing, ...] = ()

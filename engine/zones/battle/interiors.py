"""The ground floor of a building: its rooms and furniture, and the walls around them.

It follows from the building's ID, outline and use. Neighbours only take away windows and a back door.
"""

import weakref
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import floor

import numpy as np

from engine.seeds import stream_key
from engine.zones.battle.footprint import Footprint, Side, footprint_of, seen_from, turn_at
from engine.zones.battle.frame import SQUARE
from engine.zones.battle.furnisher import STAIRS, Furnisher
from engine.zones.battle.furniture import FILLERS, ROOMS
from engine.zones.battle.interior_model import Furnishing, Interior, Light, Opening, Pillar, Room, WallSegment
from engine.zones.battle.modern_furniture import MODERN_FILLERS, MODERN_ROOMS
from engine.zones.battle.rooms import LAYOUTS, MODERN_LAYOUTS, WALL_TOWER, Gap, Plan, plan_of
from engine.zones.drawing.geometry import Numbers
from engine.zones.grid.shape import Point
from engine.zones.town.spatial_random import Dice
from engine.zones.town_model import MODERN_USES, Building, Path, Town

# Lengths from here on are in squares.
_INNER_WALL, _OUTER_WALL, _STONE_WALL = 0.15, 0.24, 0.44
_WINDOW = 0.7
# A neighbour's wall is shared if it is this near, and hides a window or a door if it is this near.
_SHARED, _HIDING = 0.12, 1
# How far each kind of furnishing gives light.
_HEARTHS = {"hearth": 5, "forge": 5, "brazier": 4}
_LAMPS = {"lamp": 4, "candles": 3}
# No window is put behind these.
_TALL = {"hearth", "forge", "shelves", "bookcase", "cupboard", "rack", "kegs", "lamp", *STAIRS}
_TALL |= {"lift", "lockers", "racking"}

_MEDIEVAL = LAYOUTS, ROOMS, FILLERS
_MODERN = LAYOUTS | MODERN_LAYOUTS, ROOMS | MODERN_ROOMS, FILLERS | MODERN_FILLERS

# The bounds of every building, by the `id` of their town. Hashing a town would take longer than planning a house.
_BOUNDS: dict[int, Numbers] = {}


def interior_of(town: Town, building: Building, use: str, masonry: Sequence[Path] = ()) -> Interior:
    """Furnished for `use`, whatever the building's own is. No window opens on the outlines of `masonry`."""
    layouts, recipes, fillers = _MODERN if town.is_modern or use in MODERN_USES else _MEDIEVAL
    footprint, layout = footprint_of(building), layouts[use]
    dice = Dice(stream_key(str(building.id), "interior"))
    plan = plan_of(footprint, layout, dice)
    is_massive = use == WALL_TOWER or (layout.is_stone and footprint.area.size > 50)
    outer, inner = (_STONE_WALL, _OUTER_WALL) if is_massive else (_OUTER_WALL, _INNER_WALL)
    things, pillars = list[Furnishing](), list[Pillar]()
    for room in plan.rooms:
        furnisher = Furnisher(room, footprint, plan, outer / 2, dice)
        recipes[room.kind][0](furnisher)
        furnisher.fill_out(fillers.get(room.kind, "table"))
        things += furnisher.things
        pillars += furnisher.pillars

    (left, top), (dx, dy) = footprint.origin, footprint.way

    def placed(point: Point) -> Point:
        x, y = point
        return left + SQUARE * (x * dx - y * dy), top + SQUARE * (x * dy + y * dx)

    def opening(gap: Gap) -> Opening:
        thickness = inner if gap.side in plan.inner_walls else outer
        return Opening(placed(gap.side.at(gap.low)), placed(gap.side.at(gap.high)), SQUARE * thickness)

    doors, windows, walls = list(plan.doors), list[Gap](), list[WallSegment]()
    neighbours, tall = _neighbours(town, building, footprint), [each for each in things if each.kind in _TALL]
    neighbours += [(0, seen_from(footprint.origin, footprint.way, each)) for each in masonry]
    for number, side in enumerate(footprint.area.sides):
        shared, hidden = _beside(side, neighbours)
        if (back := plan.back_door) and back.side is side and _is_open(back.low, back.high, hidden):
            doors.append(back)
        gaps = [door for door in doors if door.side is side]
        if side.length > 1.6 or _has_window_in_round_wall(footprint, number):
            own = list(_windows(side, plan, layout.window_spacing, hidden + [gap[1:] for gap in gaps], tall))
            gaps, windows = gaps + own, windows + own
        for low, high, neighbour in _stretches(side, gaps, shared):
            walls.append(WallSegment(placed(side.at(low)), placed(side.at(high)), SQUARE * outer, True, neighbour))
    for side in plan.inner_walls:
        for low, high, _ in _stretches(side, [door for door in doors if door.side is side], []):
            walls.append(WallSegment(placed(side.at(low)), placed(side.at(high)), SQUARE * inner, False))

    things = [
        Furnishing(kind, placed(centre), (x * dx - y * dy, x * dy + y * dx), SQUARE * width, SQUARE * depth)
        for kind, centre, (x, y), width, depth in things
    ]
    lights = [
        Light(each.centre, SQUARE * reach, each.kind in _HEARTHS)
        for each in things
        if (reach := _HEARTHS.get(each.kind) or _LAMPS.get(each.kind))
    ]
    return Interior(
        building.id,
        tuple(map(placed, footprint.area.ring)),
        footprint.origin,
        footprint.way,
        tuple(Room(tuple(map(placed, room.area.ring)), recipes[room.kind][1]) for room in plan.rooms),
        tuple(walls),
        tuple(map(opening, doors)),
        tuple(map(opening, windows)),
        tuple(Pillar(placed(centre), SQUARE * radius) for centre, radius in pillars),
        tuple(lights),
        tuple(things),
    )


def _building_bounds(town: Town) -> Numbers:
    """Four rows: left, top, right and bottom."""
    if id(town) not in _BOUNDS:
        paths = [sum(each.parts, ()) for each in town.buildings]
        points = np.fromiter(chain.from_iterable(paths), float).reshape(-1, 2)
        starts = np.cumsum([0, *map(len, paths)])[:-1] // 2
        _BOUNDS[id(town)] = np.vstack([np.minimum.reduceat(points, starts).T, np.maximum.reduceat(points, starts).T])
        weakref.finalize(town, _BOUNDS.pop, id(town), None)
    return _BOUNDS[id(town)]


def _neighbours(town: Town, building: Building, footprint: Footprint) -> list[tuple[int, list[Point]]]:
    """The parts of the buildings close by, each with its building's ID."""
    path, reach, (left, top, right, bottom) = sum(building.parts, ()), _HIDING * SQUARE, _building_bounds(town)
    is_across = (left < max(path[::2]) + reach) & (right > min(path[::2]) - reach)
    is_near = is_across & (top < max(path[1::2]) + reach) & (bottom > min(path[1::2]) - reach)
    others = [town.buildings[index] for index in is_near.nonzero()[0].tolist()]
    origin, way = footprint[:2]
    return [(each.id, seen_from(origin, way, part)) for each in others if each.id != building.id for part in each.parts]


def _beside(
    side: Side, neighbours: list[tuple[int, list[Point]]]
) -> tuple[list[tuple[float, float, int]], list[tuple[float, float]]]:
    """The stretches of an outer wall that neighbours share, with their IDs, and the stretches that they hide."""
    shared, hidden = [], []
    for neighbour, ring in neighbours:
        places, near = list(map(side.place_of, ring)), list[float]()
        for (a, a_depth), (b, b_depth) in pairwise([places[-1], *places]):
            if a_depth > b_depth:
                a, a_depth, b, b_depth = b, b_depth, a, a_depth
            if b_depth < -_HIDING or a_depth > _SHARED:
                continue
            slope = (b - a) / max(b_depth - a_depth, 1e-9)
            near += a + slope * max(-_HIDING - a_depth, 0), b - slope * max(b_depth - _SHARED, 0)
            low, high = max(min(a, b), side.low), min(max(a, b), side.high)
            if high - low > 0.2 and abs(slope) > 20:
                depths = [a_depth + (end - a) / slope for end in (low, high)]
                if max(map(abs, depths)) < _SHARED:
                    shared.append((low, high, neighbour))
        if near:
            hidden.append((min(near), max(near)))
    return shared, hidden


def _is_open(low: float, high: float, blocked: Sequence[tuple[float, float]]) -> bool:
    return all(high + 0.2 < start or end + 0.2 < low for start, end in blocked)


def _has_window_in_round_wall(footprint: Footprint, number: int) -> bool:
    """A round wall is many short sides. Every fourth has one, unless it ends where the wall meets another."""
    ring = footprint.area.ring
    if not footprint.circles or number % 4 != 2 or footprint.area.sides[number].length < 0.8:
        return False
    return turn_at(ring, number) > 0 and turn_at(ring, (number + 1) % len(ring)) > 0


def _windows(
    side: Side, plan: Plan, spacing: float, blocked: list[tuple[float, float]], tall: list[Furnishing]
) -> Iterator[Gap]:
    """Spread over each room's stretch of the wall, in the middles of squares."""
    for each in tall:
        along, depth = side.place_of(each.centre)
        is_facing = abs(each.facing[0] * side.way[0] + each.facing[1] * side.way[1]) < 0.5
        width, thickness = (each.width, each.depth) if is_facing else (each.depth, each.width)
        if 0 < depth < thickness / 2 + 0.5:
            blocked.append((along - width / 2 + 0.2, along + width / 2 - 0.2))
    ends = [side.place_of(end) for wall in plan.inner_walls for end in (wall.start, wall.at(wall.high))]
    corners = sorted(along for along, depth in ends if abs(depth) < 0.01 and side.low < along < side.high)
    half = _WINDOW / 2
    for low, high in pairwise([side.low, *corners, side.high]):
        count = max(1, round((high - low) / spacing))
        for number in range(count):
            ideal = low + (high - low) * (number + 0.5) / count
            square = floor(ideal) + 0.5
            choices = [each for each in (square, square + 1, square - 1) if low + 0.8 < each < high - 0.8]
            if not choices and (high - low > 1.6 or (side.length <= 1.6 and not corners)):
                choices = [ideal]
            if (
                at := next((each for each in choices if _is_open(each - half, each + half, blocked)), None)
            ) is not None:
                blocked.append((at - 1, at + 1))
                yield Gap(side, at - half, at + half)


def _stretches(
    side: Side, gaps: list[Gap], shared: list[tuple[float, float, int]]
) -> Iterator[tuple[float, float, int]]:
    """The wall between its doors and windows, cut again wherever another neighbour starts to share it."""
    cuts = [side.low, side.high, *(end for gap in gaps for end in gap[1:])]
    for end in (end for each in shared for end in each[:2]):
        if all(abs(end - cut) > 0.15 for cut in cuts):
            cuts.append(end)
    for low, high in pairwise(sorted(cuts)):
        middle = (low + high) / 2
        if not any(gap.low < middle < gap.high for gap in gaps):
            yield low, high, next((neighbour for start, end, neighbour in shared if start < middle < end), 0)

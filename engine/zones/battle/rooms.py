"""Divides a building into rooms, and joins them with doors. Lengths are in squares, as in footprint.py."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, dist, floor
from typing import NamedTuple

from engine.zones import town_model as uses
from engine.zones.battle.footprint import ROUNDING, Area, Footprint, Ring, Side, bounds_of, signed_area, tidied, turn_at
from engine.zones.grid.shape import Point
from engine.zones.town.spatial_random import Dice

# The least that a room measures, and the least wall that takes a door.
_NARROWEST, _SMALLEST, _DOOR_WALL = 2.3, 6.5, 1.5


class Layout(NamedTuple):
    """What a use needs. Strips of side rooms are cut from the main room until it is small enough."""

    main: str
    largest_main: float
    # The first are the most needed. The second half repeats in a building with room for more.
    side_rooms: tuple[str, ...]
    room_width: float = 3.4
    strip_depth: float = 3
    most_strips: int = 3
    narrowest_main: float = 2.9
    door_width: int = 1
    is_stone: bool = False
    has_back_door: bool = False
    window_spacing: float = 3.2


# A tower on a town's or a castle's wall, or beside a gate. No building of the town has this use.
WALL_TOWER = "wall tower"

LAYOUTS = {
    WALL_TOWER: Layout("guardroom", 0, ("store",), most_strips=0, is_stone=True, window_spacing=4),
    uses.HOUSE: Layout("living room", 30, ("bedroom", "pantry", "bedroom", "study"), has_back_door=True),
    uses.INN: Layout("taproom", 90, ("kitchen", "cellar", "guest room", "guest room"), 3.8, has_back_door=True),
    uses.SHOP: Layout("shop", 46, ("store", "lodging", "study", "store"), 3.8, most_strips=2, has_back_door=True),
    uses.SMITHY: Layout("smithy", 44, ("lodging", "store"), 4, most_strips=1, door_width=2),
    uses.MILL: Layout("mill", 44, ("granary", "lodging"), most_strips=1),
    uses.WAREHOUSE: Layout("warehouse", 60, ("study", "store"), most_strips=1, door_width=2, window_spacing=5),
    uses.HALL: Layout("hall", 80, ("study", "kitchen", "store", "study"), 4, most_strips=2, door_width=2),
    uses.WORKSHOP: Layout("workshop", 48, ("store", "lodging"), 4, most_strips=2),
    uses.BARN: Layout("barn", 90, ("granary",), 7, most_strips=1, door_width=2, window_spacing=6),
    uses.TOWER: Layout("guardroom", 90, ("armoury", "barracks"), 5, is_stone=True, window_spacing=4),
    uses.TEMPLE: Layout(
        "nave",
        0,
        ("vestry", "chapel", "crypt", "chapel"),
        most_strips=0,
        door_width=2,
        is_stone=True,
        window_spacing=4.5,
    ),
    uses.KEEP: Layout(
        "great hall",
        150,
        ("chamber", "kitchen", "barracks", "armoury", "store", "study"),
        room_width=5,
        strip_depth=4.4,
        narrowest_main=8,
        door_width=2,
        is_stone=True,
        window_spacing=4,
    ),
}

# Where a modern town differs.
MODERN_LAYOUTS = {
    uses.HOUSE: Layout("living room", 30, ("bedroom", "bathroom", "kitchen", "bedroom"), 3.2, 2.7, has_back_door=True),
    uses.INN: Layout("taproom", 80, ("kitchen", "toilets", "store", "study"), has_back_door=True),
    uses.CAFE: Layout("cafe", 70, ("kitchen", "toilets", "store", "study"), has_back_door=True),
    uses.SHOP: Layout("shop", 80, ("store", "study", "toilets", "store"), 4, most_strips=1, door_width=2),
    uses.WORKSHOP: Layout("workshop", 90, ("study", "toilets", "store"), 4, most_strips=1, door_width=3),
    uses.WAREHOUSE: Layout(
        "warehouse", 90, ("study", "toilets", "store"), 4, most_strips=1, door_width=3, window_spacing=6
    ),
    uses.FLATS: Layout("stairwell", 16, ("bedroom", "bathroom", "bedroom", "study"), 3, most_strips=1),
    uses.OFFICE: Layout(
        "open office",
        110,
        ("meeting room", "toilets", "study", "kitchen", "study", "meeting room"),
        room_width=4,
        strip_depth=3.8,
        door_width=2,
        window_spacing=2,
    ),
    uses.HOTEL: Layout("lobby", 70, ("guest room",), 3.2, 3.8, door_width=2),
    uses.STATION: Layout("waiting room", 90, ("study", "toilets", "store", "study"), most_strips=1, door_width=2),
    uses.HALL: Layout(
        "hall", 130, ("meeting room", "study", "toilets", "study", "store", "study"), 4, 4.4, door_width=2
    ),
    uses.SCHOOL: Layout("school hall", 40, ("classroom",), 6, 4.4, door_width=2),
    uses.HOSPITAL: Layout("waiting room", 60, ("ward", "ward", "study", "ward"), 4.5, 4, door_width=2),
}


class Gap(NamedTuple):
    """A door or a window."""

    side: Side
    low: float
    high: float

    @property
    def middle(self) -> Point:
        return self.side.at((self.low + self.high) / 2)


class Doorway(NamedTuple):
    """A door as one of its rooms has it."""

    middle: Point
    inwards: Point
    width: float


@dataclass
class PlannedRoom:
    kind: str
    area: Area
    # The first leads towards the street.
    doorways: list[Doorway] = field(default_factory=list)


class Plan(NamedTuple):
    rooms: list[PlannedRoom]
    inner_walls: list[Side]
    # The street door is the first.
    doors: list[Gap]
    back_door: Gap | None


def plan_of(footprint: Footprint, layout: Layout, dice: Dice) -> Plan:
    """If some room could not be given a door, it tries again with fewer rooms."""
    street_door = _street_door(footprint, layout.door_width)
    entry = street_door.side.at((street_door.low + street_door.high) / 2, 0.3)
    for strips in range(layout.most_strips, -2, -1):
        body, wings, walls = _without_wings(footprint, layout) if strips >= 0 else (footprint.area, [], [])
        for wing in [each for each in wings if strips > 0 and each.size > 2.6 * layout.room_width**2]:
            x, y = (float(round(each)) for each in wing.middle)
            if not wing.contains(*entry) and (cuts := _split(wing, (x, y), int(wing.width > wing.depth), street_door)):
                wings.remove(wing)
                wings += cuts[:2]
                walls.append(cuts[2])
        if layout.main == "stairwell":
            rooms, partitions = _flats(body, layout, strips, street_door, dice)
            if sum(room.kind == "living room" for room in rooms) < 2:  # Then the floor is one flat.
                return plan_of(footprint, MODERN_LAYOUTS[uses.HOUSE], dice)
        else:
            body, side_rooms, partitions = _with_strips(body, layout, strips, street_door, dice)
            rooms, wings = [PlannedRoom(layout.main, body)], side_rooms + wings
        rooms += _named(wings, layout, entry)
        walls += partitions
        first = next((room for room in rooms if room.area.contains(*entry)), rooms[0])
        first.doorways.append(_doorway(street_door, 1))
        if (doors := _join(rooms, walls, street_door, dice)) is not None:
            break
    back_door = _back_door(footprint, rooms, dice) if layout.has_back_door else None
    return Plan(rooms, walls, [street_door, *(doors or ())], back_door)


def _doorway(door: Gap, hand: int) -> Doorway:
    x, y = door.side.inwards
    return Doorway(door.middle, (hand * x, hand * y), door.high - door.low)


def _door_places(low: float, high: float, width: int = 1) -> list[float]:
    """Where a door could start between two corners: on whole squares, or else in the middle."""
    whole = range(ceil(low + 0.45), floor(high - 0.45) - width + 1)
    return [*whole] or [(low + high - width) / 2] * (high - low >= _DOOR_WALL + width - 1)


def _street_door(footprint: Footprint, width: int) -> Gap:
    side = min(footprint.area.sides, key=lambda side: (side.length < _DOOR_WALL, side.distance(footprint.door)))
    width = width if side.length > 2 * width else 1
    wanted = side.place_of(footprint.door)[0] - width / 2
    places = _door_places(side.low, side.high, width) or [(side.low + side.high - width) / 2]
    low = min(places, key=lambda place: abs(place - wanted))
    if footprint.door == (0, 0) and side.low + 0.25 < wanted < side.high - width - 0.25:
        low = wanted  # It is on the building's axis.
    return Gap(side, low, low + width)


def _without_wings(footprint: Footprint, layout: Layout) -> tuple[Area, list[Area], list[Side]]:
    """The body, the wings, porches and turrets that stick out of it, and the walls across their necks."""
    ring, wings, walls = footprint.area.ring, [], list[Side]()
    necks = [index for index in range(len(ring)) if turn_at(ring, index) < -1e-3]
    body_corners = set(max(footprint.boxes, key=signed_area, default=[]))
    if any(3 * circle.radius**2 > 0.5 * footprint.area.size for circle in footprint.circles):
        body_corners = set()
    gone, elbows = set[Point](), dict[Point, Point]()
    for first, last in zip(necks, necks[1:] + necks[:1], strict=True):
        run = ring[first : last + 1] if first < last else ring[first:] + ring[: last + 1]
        if len(run) < 4 or first == last:
            continue
        neck = [run[-1], *_elbow(run), run[0]]
        wing = Area(tidied(run + neck[1:-1]))
        # A nave runs unbroken from its door to its altar.
        is_body = wing.bounds[0] < 0 < wing.bounds[2] if layout.main == "nave" else not body_corners.isdisjoint(run)
        if not is_body and min(wing.width, wing.depth) > 1.9 and 4 < wing.size < 0.4 * footprint.area.size:
            wings.append(wing)
            across = map(Side.between, neck, neck[1:])
            walls += [wall for wall in across if wing.contains(*wall.at((wall.low + wall.high) / 2, 0.01))]
            gone.update(run[1:-1])
            elbows.update((run[0], elbow) for elbow in neck[1:-1])
    rest = [each for point in ring if point not in gone for each in (point, elbows.get(point, point))]
    return Area(tidied(rest)) if wings else footprint.area, wings, walls


def _elbow(run: Ring) -> list[Point]:
    """The corner that makes a wing square, if the two ends of its neck are not in line."""
    (ax, ay), (bx, by) = run[0], run[-1]
    if len(run) > 5 or min(abs(ax - bx), abs(ay - by)) < ROUNDING:
        return []
    in_line, across = ((ax, by), (bx, ay)) if abs(run[1][0] - ax) < ROUNDING else ((bx, ay), (ax, by))
    # A tower overlaps a corner of the body. A transept is longer on one side, and is cut to the shorter.
    return [in_line if len(run) == 5 or dist(*run[:2]) > dist(*run[-2:]) else across]


def _split(area: Area, point: Point, axis: int, street_door: Gap) -> tuple[Area, Area, Side] | None:
    """By a wall along an axis through a point: the rooms on its lower and higher side, and the wall."""
    if not (ends := area.chord(point, axis)):
        return None
    (first, start), (last, end) = sorted(ends)
    wall, ring = Side.between(start, end), area.ring
    if wall.length < 2 or wall.distance(street_door.middle) < (street_door.high - street_door.low) / 2 + 0.9:
        return None
    # A wall just short of an inner corner would leave a slot that nobody could enter.
    if any(wall.distance(corner) < 1.4 and turn_at(ring, index) < 0 for index, corner in enumerate(ring)):
        return None
    rings = [end, *ring[last + 1 :], *ring[: first + 1], start], [start, *ring[first + 1 : last + 1], end]
    for each in rings:
        a, b, c, d = bounds_of(each)
        # A thin wedge is no room either.
        if min(c - a, d - b) < _NARROWEST or signed_area(each) < max(_SMALLEST, 0.75 * _NARROWEST * max(c - a, d - b)):
            return None
    left, right = (Area(tidied(each)) for each in rings)
    return (right, left, wall) if wall.inwards[1 - axis] > 0 else (left, right, wall)


def _with_strips(
    body: Area, layout: Layout, most: int, street_door: Gap, dice: Dice
) -> tuple[Area, list[Area], list[Side]]:
    """What is left for the main room, the side rooms, and the walls between them all."""
    rooms, walls = list[Area](), list[Side]()
    for number in range(most):
        is_wanted = body.size > layout.largest_main * (1 if number else 0.7)
        if not is_wanted or not (cuts := _strip_off(body, layout, street_door, dice)):
            break
        pieces, partitions = _divided(cuts[1], cuts[2], layout, street_door)
        body, rooms, walls = cuts[0], rooms + pieces, walls + partitions
    return body, rooms, walls


def _flats(body: Area, layout: Layout, most: int, street_door: Gap, dice: Dice) -> tuple[list[PlannedRoom], list[Side]]:
    """A stairwell from the street door to the back, and a flat on each side of it."""
    rooms, walls, x = list[PlannedRoom](), list[Side](), street_door.middle[0]
    for hand in (-1, 1):
        if cuts := _split(body, (float(round(x + 1.5 * hand)), body.middle[1]), 1, street_door):
            body, flat = cuts[:2] if hand > 0 else cuts[1::-1]
            flat, side_rooms, partitions = _with_strips(flat, layout, most, street_door, dice)
            rooms += PlannedRoom("living room", flat), *_named(side_rooms, layout, None)
            walls += cuts[2], *partitions
    return [PlannedRoom(layout.main, body), *rooms], walls


def _strip_off(body: Area, layout: Layout, street_door: Gap, dice: Dice) -> tuple[Area, Area, Side] | None:
    """The rest, a strip along its back or one end, and the wall between them. The rest stays as square as it can."""
    (left, _, right, bottom), (x, y) = body.bounds, body.middle
    depth = layout.strip_depth + dice.between(-0.3, 0.3)
    backs = [((x, float(round(bottom - each))), 0, True) for each in (depth, depth + 1, depth - 0.6)]
    ends = []
    for is_high in (True, False) if street_door.middle[0] + dice.between(-1, 1) < x else (False, True):
        places = [right - each if is_high else left + each for each in (depth, depth + 1, depth - 0.6)]
        ends += [((float(round(place)), y), 1, is_high) for place in places]
    for point, axis, is_high in backs + ends if body.depth > 0.85 * body.width else ends + backs:
        if halves := _split(body, point, axis, street_door):
            rest, strip = halves[:2] if is_high else halves[1::-1]
            is_roomy = min(rest.width, rest.depth) > layout.narrowest_main
            is_larger = rest.size > max(0.45 * layout.largest_main, strip.size)
            if is_roomy and is_larger and not strip.contains(*street_door.side.at(street_door.low, 0.3)):
                return rest, strip, halves[2]
    return None


def _divided(strip: Area, wall: Side, layout: Layout, street_door: Gap) -> tuple[list[Area], list[Side]]:
    """Into rooms side by side along a wall. The walls start with that one."""
    along = 0 if wall.way[0] else 1
    low, high = sorted((wall.start[along], wall.at(wall.high)[along]))
    count, rooms, walls = round((high - low) / layout.room_width), [], [wall]
    for number in range(1, count):
        place = float(round(low + (high - low) * number / count))
        point = (strip.middle[0], place) if along else (place, strip.middle[1])
        if halves := _split(strip, point, 1 - along, street_door):
            room, strip, partition = halves
            rooms.append(room)
            walls.append(partition)
    return [*rooms, strip], walls


def _named(areas: list[Area], layout: Layout, entry: Point | None) -> Iterator[PlannedRoom]:
    """The largest room gets the most needed use."""
    kinds, turrets = list(layout.side_rooms), 0
    for area in sorted(areas, key=lambda area: -round(area.size)):
        if entry and area.contains(*entry):
            yield PlannedRoom("porch", area)
        elif layout.main == "great hall" and len(area.ring) > 9 and area.size < 36:
            yield PlannedRoom(("stair turret", "guardroom", "store", "stair turret")[turrets % 4], area)
            turrets += 1
        else:
            kinds = kinds or list(layout.side_rooms[len(layout.side_rooms) // 2 :])
            yield PlannedRoom(kinds.pop(0), area)


def _join(rooms: list[PlannedRoom], walls: list[Side], street_door: Gap, dice: Dice) -> list[Gap] | None:
    """A door into each room, from the main room if it can be. None if some room is left shut."""
    pairs = [pair for wall in walls for pair in _rooms_across(wall, rooms)]
    pairs.sort(key=lambda pair: (_awkwardness({pair[0].kind, pair[1].kind}, rooms[0].kind), pair[2].low - pair[2].high))
    doors = list[Gap]()
    while pair := next((pair for pair in pairs if bool(pair[0].doorways) != bool(pair[1].doorways)), None):
        pairs.remove(pair)
        left, right, (wall, low, high) = pair
        if "porch" in (kinds := (left.kind, right.kind)):
            width = street_door.high - street_door.low
            places = [(low + high - width) / 2] * (high - low >= width + 0.5)
        else:
            width, places = 1, sorted(_door_places(low, high), key=lambda _: dice.roll())
        for place in places:
            door = Gap(wall, place, place + width)
            # The throne stands at the end of the aisle.
            if "great hall" in kinds and "porch" not in kinds and abs(door.middle[0] - street_door.middle[0]) < 2:
                continue
            if _has_threshold(left, _doorway(door, 1)) and _has_threshold(right, _doorway(door, -1)):
                left.doorways.append(_doorway(door, 1))
                right.doorways.append(_doorway(door, -1))
                doors.append(door)
                break
    return doors if all(room.doorways for room in rooms) else None


def _awkwardness(kinds: set[str], main: str) -> int:
    """Of a door between two kinds of room. A flat's rooms open on its living room, and not on the stairs."""
    if main == "stairwell":
        return 0 if "living room" in kinds else 2 if main in kinds else 1
    return int(main not in kinds)


def _rooms_across(wall: Side, rooms: list[PlannedRoom]) -> Iterator[tuple[PlannedRoom, PlannedRoom, Gap]]:
    """Each two rooms that it parts, the one on its inner side first, and the stretch that they share."""
    inner, outer = list[tuple[PlannedRoom, float, float]](), list[tuple[PlannedRoom, float, float]]()
    for room in rooms:
        for side in room.area.sides:
            if abs(match := side.way[0] * wall.way[0] + side.way[1] * wall.way[1]) > 0.9999:
                along, depth = wall.place_of(side.start)
                if abs(depth) < 1e-3:
                    low, high = sorted((along, along + match * side.length))
                    (inner if match > 0 else outer).append((room, max(low, wall.low), min(high, wall.high)))
    for room, low, high in inner:
        for other, other_low, other_high in outer:
            if min(high, other_high) - max(low, other_low) >= _DOOR_WALL:
                yield room, other, Gap(wall, max(low, other_low), min(high, other_high))


def _has_threshold(room: PlannedRoom, doorway: Doorway) -> bool:
    """Whether there is a square to stand on inside the door."""
    (x, y), (dx, dy), width = doorway
    return room.area.holds((x + 0.7 * dx, y + 0.7 * dy), (dx, dy), width - 0.1, 0.9, 0.15)


def _back_door(footprint: Footprint, rooms: list[PlannedRoom], dice: Dice) -> Gap | None:
    backs = [side for side in footprint.area.sides if side.way[0] < -0.9]
    if not backs or footprint.area.size < 36 or dice.chance(0.3):
        return None
    side = max(backs, key=lambda side: side.length)
    for place in sorted(_door_places(side.low, side.high), key=lambda _: dice.roll()):
        doorway = _doorway(door := Gap(side, place, place + 1), 1)
        for room in rooms:
            is_private = room.kind in ("bedroom", "guest room", "study", "lodging")
            is_apart = all(dist(doorway.middle, each.middle) > 1.5 for each in room.doorways)
            if not is_private and is_apart and _has_threshold(room, doorway):
                room.doorways.append(doorway)
                return door
    return None

"""What stands in each kind of room."""

from collections.abc import Callable
from itertools import product
from math import ceil, cos, floor, pi, sin

from engine.zones.battle.footprint import bounds_of, box_bounds
from engine.zones.battle.furnisher import BACK, FRONT, SIZES, Furnisher

_GOODS = ("barrel", "barrel", "crate", "crate", "sacks")


def _living_room(room: Furnisher) -> None:
    if room.footprint.area.size > 40 and room.dice.chance(0.8):
        room.stairs()
    room.by_wall("hearth", is_central=True)
    if "bedroom" not in room.kinds and not room.by_wall(room.dice.pick(("bed", "double bed"))):
        room.by_wall("bed")
    if not room.in_the_open(room.dice.pick(("table", "table", "round table")), gap=0.15):
        room.by_wall("side table")
    if room.dice.chance(0.5):
        room.rug()
    room.by_wall(room.dice.pick(("cupboard", "shelves")), room.dice.pick(("barrel", "firewood", "chest", "chair")))
    if room.area.size > 26:
        room.by_wall(room.dice.pick(("loom", "bench", "workbench", "bench", "sacks")), "barrel")


def _bedroom(room: Furnisher) -> None:
    if not (room.dice.chance(0.65) and room.by_wall("double bed")):
        room.by_wall(*["bed"] * (1 + (room.area.size > 9)))
    room.by_wall("chest")
    if room.area.size > 11:
        room.by_wall(room.dice.pick(("cupboard", "bed", "desk")), "chair")
    if room.dice.chance(0.6):
        room.rug()


def _guest_room(room: Furnisher) -> None:
    room.by_wall(*["bed"] * min(4, 1 + int(room.area.size / 7)), "chest", "lamp")


def _lodging(room: Furnisher) -> None:
    room.by_wall("bed", "side table", "chest")


def _chamber(room: Furnisher) -> None:
    room.by_wall("double bed", "hearth", is_central=True)
    room.by_wall("chest", "cupboard", "desk")
    if room.area.size > 36:
        room.by_wall("bookcase", "bench", "chest", "candles")
        room.in_the_open("round table")
    room.rug()


def _study(room: Furnisher) -> None:
    room.by_wall("desk", "bookcase", "chest", *["bookcase"] * (room.area.size > 12), "candles")
    room.rug()


def _pantry(room: Furnisher) -> None:
    room.by_wall("shelves")
    room.along_walls(_GOODS, 2 + int(room.area.size / 5))


def _store(room: Furnisher) -> None:
    room.along_walls(_GOODS, 2 + int(room.area.size / 2.5))


def _cellar(room: Furnisher) -> None:
    room.along_walls(("barrel",), 3 + int(room.area.size / 2.5))


def _granary(room: Furnisher) -> None:
    room.along_walls(("sacks",), 2 + int(room.area.size / 3))


def _kitchen(room: Furnisher) -> None:
    room.by_wall("hearth", is_central=True)
    room.by_wall("kitchen table", "shelves")
    if room.area.size > 20:
        room.in_the_open("table" if room.area.size < 40 else "long table")
    room.along_walls(("barrel", "sacks", "firewood"), 2 + int(room.area.size / 10))


def _taproom(room: Furnisher) -> None:
    size = room.area.size
    room.counter("bar", "kegs", 4 if size > 50 else 3)
    if size > 42:
        room.stairs()
    room.by_wall("hearth", is_central=True)
    tables = room.in_the_open("long table", gap=0.2) if size > 60 else 0
    tables += room.in_the_open("round table", 9, gap=0.15)
    room.by_wall(*["side table"] * (1 + (tables < 3)))
    room.in_the_open("small table", 3, gap=0.2)
    room.by_wall("barrel")
    room.by_wall("lamp", "lamp", is_central=True)


def _shop(room: Furnisher) -> None:
    room.counter("counter", "shelves", 3)
    if room.area.size > 34:
        room.stairs()
    room.by_wall("shelves", "shelves", "lamp")
    room.in_the_open("wares", gap=0.6)
    room.along_walls(_GOODS, 4)


def _smithy(room: Furnisher) -> None:
    room.by_wall("forge", is_central=True)
    room.in_the_open("anvil")
    room.by_wall("trough", "workbench", "rack", "firewood", "barrel", "crate")


def _mill(room: Furnisher) -> None:
    room.in_the_open("millstone", 1 + (room.area.size > 50))
    room.stairs()
    room.by_wall("workbench", "lamp")
    room.along_walls(("sacks", "sacks", "sacks", "barrel"), 7)


def _warehouse(room: Furnisher) -> None:
    x, y = room.entry
    room.keep_clear((x - 0.8, y, x + 0.8, room.area.bounds[3] - 1.5))
    room.stairs()
    room.by_wall("lamp")
    room.in_rows("crates", max(1, int(room.area.size / 14)), gap=0.7)
    room.along_walls(_GOODS, int(room.area.size / 4))


def _workshop(room: Furnisher) -> None:
    trade = room.dice.pick(("loom", "workbench", "trough"))
    room.by_wall("hearth", is_central=True)
    room.by_wall("workbench", trade, trade, "shelves", "firewood")
    room.in_the_open(trade, 1 + (room.area.size > 40), gap=0.6)
    room.along_walls(_GOODS, 5)


def _barn(room: Furnisher) -> None:
    room.along_walls(("stall",), max(1, int(room.area.size / 22)), gap=0)
    room.in_the_open("cart")
    room.by_wall("hay", "hay", "trough", "hay", "sacks", "barrel")


def _hall(room: Furnisher) -> None:
    room.by_wall("hearth", is_central=True)
    room.stairs()
    length = min(max(round(max(room.area.width, room.area.depth) - 5), 2), 6)
    if not room.in_the_open("long table", 2, gap=0.5, width=length):
        room.in_the_open("long table", 2) or room.in_the_open("table")
    room.by_wall("bench", "bench", "cupboard", "chest", "candles", "candles")


def _guardroom(room: Furnisher) -> None:
    if "great hall" not in room.kinds:
        _stair_turret(room)
    room.by_wall("rack", "brazier")
    room.in_the_open("round table")
    room.by_wall(*["bed"] * int(min(room.area.size / 25, 3)), "barrel", "chest")


def _stair_turret(room: Furnisher) -> None:
    is_in_the_middle = room.area.size < 30 and room.in_the_open("spiral stairs", gap=0)
    if not is_in_the_middle and not room.by_wall("spiral stairs"):
        room.stairs()
    room.by_wall("lamp")


def _armoury(room: Furnisher) -> None:
    room.by_wall("rack", "rack", "rack", "chest", "barrel", "crate", "lamp")


def _barracks(room: Furnisher) -> None:
    room.along_walls(("bed",), 1 + int(room.area.size / 6), gap=0.4)
    room.by_wall("chest", "rack", "lamp")


def _porch(room: Furnisher) -> None:
    room.by_wall(*["bench"] * (1 + (room.area.size > 15)), "lamp", is_central=True)


def _vestry(room: Furnisher) -> None:
    if room.area.size > 25:
        room.by_wall("spiral stairs")
        room.in_the_open("table")
    room.by_wall("cupboard", "desk", "chest", "candles", *["bookcase"] * (1 + int(room.area.size / 25)))


def _chapel(room: Furnisher) -> None:
    room.by_wall("altar", is_central=True)
    if room.area.size > 20:
        room.in_the_open("tomb", 2, gap=0.7)
    room.by_wall("candles", "candles", *["bench"] * (1 + int(room.area.size / 25)))


def _crypt(room: Furnisher) -> None:
    room.in_the_open("tomb", 3, gap=0.6)
    room.by_wall("candles")


def _head_of_hall(room: Furnisher, kind: str, light: str) -> tuple[float, float, float]:
    """An altar or a throne at the far end from the door, with a carpet up to it.

    Gives the x of the aisle, its half width, and the y at which it ends.
    """
    x, start = room.entry
    end = room.span(room.entry, 1)[1]
    half, (width, depth, _) = 1 if room.area.width > 11 else 0.5, SIZES[kind]
    for dais_width, dais_depth in ((5, 3), (4, 2.4), (3, 2), (width, depth)):
        for back in (0.2, 0.7, 1.2, 2, 3):
            y = end - back - dais_depth / 2
            is_in_scale = dais_depth == depth or dais_depth < (end - start) / 4
            if is_in_scale and room.area.holds((x, y), FRONT, dais_width, dais_depth, 0.25) and room.at(kind, (x, y)):
                if dais_depth > depth:
                    room.put("dais", (x, y), FRONT, dais_width, dais_depth)
                for hand in (-1, 1):
                    room.at(light, (x + hand * (width / 2 + 0.55), y))
                stop = y - dais_depth / 2
                room.keep_clear(box_bounds((x, y), FRONT, dais_width, dais_depth + 1))
                room.keep_clear((x - half, start, x + half, stop))
                if (length := floor(stop - start)) > 2:
                    room.put("carpet", (x, stop - 0.1 - length / 2), BACK, 1.5 * half, length)
                return x, half, stop
    room.by_wall(kind, is_central=True)
    return x, half, end - 1


def _colonnade(room: Furnisher, x: float, offset: float, stop: float) -> None:
    for y in range(ceil(room.entry[1]) + 2, floor(stop), 3):
        left, right = room.span((x, y - 0.5), 0)
        if min(x - left, right - x) > offset + 0.4:
            room.pillar((x - offset, y - 0.5), (x + offset, y - 0.5))


def _nave(room: Furnisher) -> None:
    x, aisle, stop = _head_of_hall(room, "altar", "candles")
    # The nave proper is the longest part. Aisles and transepts lie beyond its pillars.
    boxes = [bounds_of(box) for box in room.footprint.boxes]
    left, _, right, _ = max(boxes, key=lambda box: box[3] - box[1], default=room.area.bounds)
    half = (right - left) / 2
    dome = max(room.footprint.circles, key=lambda circle: circle.radius, default=None)
    if dome and dome.radius > max(1.3 * half, 4):
        (_, y), reach = dome.centre, room.span(dome.centre, 0)[1] - x
        radius = min(dome.radius, 0.72 * reach)
        count = max(4, round(radius * 1.2))
        for angle in (pi * (step + 0.5) / count for step in range(count)):
            across, along = round(radius * sin(angle), 3), round(radius * cos(angle), 3)
            if across > 0.62 * radius:
                room.pillar((x - across, y + along), (x + across, y + along), radius=0.4)
        half = min(half, 0.62 * radius)
    elif half > 2.6:
        has_aisles = room.span((x, stop / 3), 0)[1] - x > half + 1
        half = round(half) - 0.5 if has_aisles else floor(half - 1.6) + 0.5 if half > 5.1 else half - 0.75
        _colonnade(room, x, half, stop)
    room.at("font", (x - aisle - 0.9, room.entry[1] + 0.7))
    first = ceil(room.entry[1] + (stop - room.entry[1]) * (0.25 if stop > 12 else 0.1))
    # A great temple has room to spare, so its pews stand further apart.
    for y in (row + 0.5 for row in range(floor(stop - 1.8), first - 1, -2 if stop > 26 else -1)):
        left, right = room.span((x, y), 0)
        reach = min(half - 0.5 * bool(room.pillars), x - left - 0.1, right - x - 0.1)
        width = floor(4 * (reach - aisle - 0.05)) / 4
        centres = [(x + hand * (aisle + 0.05 + width / 2), y) for hand in (-1, 1)]
        if width > 0.5 and all(room.fits(centre, BACK, width, 0.46) for centre in centres):
            for centre in centres:
                room.put("pew", centre, BACK, width, 0.46)
    room.by_wall(*("tomb", "candles", "candles") * int(min(room.area.size / 130, 3)), is_central=True)


def _great_hall(room: Furnisher) -> None:
    x, aisle, stop = _head_of_hall(room, "throne", "brazier")
    left, right = room.span((x, room.area.middle[1]), 0)
    if "stair turret" not in room.kinds:
        room.by_wall("spiral stairs")
    room.by_wall("hearth", is_central=True)
    if (half := min(x - left, right - x)) > 4.6:
        _colonnade(room, x, min(floor(half - 1.6), 4) + 0.5, stop + 1)
    for hand in (-1, 1):
        for length, gap in product(range(min(floor(stop - room.entry[1]) - 1, 7), 1, -1), (0.6, 1.6)):
            centre = x + hand * (aisle + 1.1), stop - gap - length / 2
            if room.fits(centre, (1, 0), length, 1.5):
                room.put("long table", centre, (1, 0), length, 1.5)
                break
    if not any(each.kind == "long table" for each in room.things):
        room.in_the_open("long table", 2)
    room.by_wall("rack", "bench", "bench", "chest", "brazier")


# How each kind of room is furnished, and what its floor is made of.
ROOMS: dict[str, tuple[Callable[[Furnisher], None], str]] = {
    "armoury": (_armoury, "flags"),
    "barn": (_barn, "earth"),
    "barracks": (_barracks, "boards"),
    "bedroom": (_bedroom, "boards"),
    "cellar": (_cellar, "flags"),
    "chamber": (_chamber, "boards"),
    "chapel": (_chapel, "tiles"),
    "crypt": (_crypt, "flags"),
    "granary": (_granary, "boards"),
    "great hall": (_great_hall, "flags"),
    "guardroom": (_guardroom, "flags"),
    "guest room": (_guest_room, "boards"),
    "hall": (_hall, "boards"),
    "kitchen": (_kitchen, "flags"),
    "living room": (_living_room, "boards"),
    "lodging": (_lodging, "boards"),
    "mill": (_mill, "boards"),
    "nave": (_nave, "tiles"),
    "pantry": (_pantry, "flags"),
    "porch": (_porch, "flags"),
    "shop": (_shop, "boards"),
    "smithy": (_smithy, "flags"),
    "stair turret": (_stair_turret, "flags"),
    "store": (_store, "flags"),
    "study": (_study, "boards"),
    "taproom": (_taproom, "boards"),
    "vestry": (_vestry, "flags"),
    "warehouse": (_warehouse, "boards"),
    "workshop": (_workshop, "earth"),
}

# What fills out a room that would look bare, where tables would not suit it.
FILLERS = dict.fromkeys(("armoury", "barn", "cellar", "granary", "mill", "pantry", "store", "warehouse"), "crates") | {
    "barracks": "bed",
    "chapel": "bench",
    "crypt": "tomb",
    "nave": "bench",
    "porch": "bench",
    "shop": "wares",
    "smithy": "workbench",
    "workshop": "workbench",
}

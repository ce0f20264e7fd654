"""What stands in each kind of room in a modern town. A kind that is not here is furnished as in an old one."""

from collections.abc import Callable

from engine.zones.battle.furnisher import Furnisher


def _living_room(room: Furnisher) -> None:
    if "stairwell" not in room.kinds and room.footprint.area.size > 30:
        room.stairs()
    if "kitchen" not in room.kinds and not room.by_wall("kitchen units"):
        room.by_wall("cooker")
    if "bedroom" not in room.kinds and room.footprint.area.size <= 30:
        room.by_wall("bed")
    room.by_wall("sofa", "television", is_central=True)
    room.in_the_open("table", gap=0.2)
    room.by_wall("armchair", "plant", "lamp")
    room.rug()


def _bedroom(room: Furnisher) -> None:
    if not room.by_wall("double bed"):
        room.by_wall("bed")
    room.by_wall("cupboard", "lamp", *["office desk"] * (room.area.size > 11))


def _hotel_room(room: Furnisher) -> None:
    _bedroom(room)
    room.by_wall("armchair")


def _bathroom(room: Furnisher) -> None:
    room.by_wall("bath", "toilet", "basin")


def _toilets(room: Furnisher) -> None:
    room.along_walls(("toilet",), 1 + int(room.area.size / 8), gap=0.3)
    room.by_wall("basin", "basin")


def _kitchen(room: Furnisher) -> None:
    if not room.by_wall("kitchen units"):
        room.by_wall("cooker")
    room.by_wall("kitchen table", "cupboard")


def _store(room: Furnisher) -> None:
    room.by_wall("shelves", "shelves")
    room.along_walls(("carton",), 2 + int(room.area.size / 5))


def _study(room: Furnisher) -> None:
    room.by_wall("office desk", "bookcase", "lockers", "plant", "lamp")


def _meeting_room(room: Furnisher) -> None:
    if not room.in_the_open("meeting table", gap=0.2):
        room.in_the_open("table", gap=0.2)
    room.by_wall("television", "plant", "lamp")


def _stairwell(room: Furnisher) -> None:
    room.stairs()
    room.by_wall("lift", "lockers", "plant", "lamp")


def _school_hall(room: Furnisher) -> None:
    room.stairs()
    room.in_rows("meeting table", 12, gap=1)
    room.by_wall(*("bench", "lockers", "lamp") * min(1 + int(room.area.size / 60), 4), "plant", is_central=True)


def _open_office(room: Furnisher) -> None:
    room.stairs()
    room.by_wall(*["lift"] * (1 + (room.area.size > 90)))
    room.by_wall("sofa", "lamp", "lamp", is_central=True)
    if room.in_rows("desks", 16, gap=0.6) < 2:
        room.by_wall("office desk", "office desk")
    room.by_wall("lockers", "bookcase", "plant", "plant")


def _lobby(room: Furnisher) -> None:
    room.counter("reception", "lockers", 3)
    room.stairs()
    room.by_wall("lift")
    room.by_wall("sofa", "sofa", "lamp", "lamp", is_central=True)
    room.in_the_open("small table", 2, gap=1)
    room.by_wall("armchair", "plant", "plant")
    room.rug()


def _waiting_room(room: Furnisher) -> None:
    room.counter("reception", "lockers", 3)
    room.stairs()
    room.in_rows("seats", 6, gap=0.8)
    room.by_wall("seats", "plant", "plant", "lamp")


def _shop(room: Furnisher) -> None:
    room.counter("reception", "shelves", 2)
    room.in_rows("shop shelves", 8, gap=0.8)
    room.along_walls(("shelves",), 2 + int(room.area.size / 14))
    room.by_wall("lamp")


def _bar(room: Furnisher) -> None:
    room.counter("bar", "shelves", 4 if room.area.size > 50 else 3)
    room.in_the_open("pool table", gap=0.6)
    _tables(room)


def _cafe(room: Furnisher) -> None:
    room.counter("reception", "shelves", 3)
    _tables(room)


def _tables(room: Furnisher) -> None:
    room.in_the_open("round table", 6, gap=0.4)
    room.in_the_open("small table", 4, gap=0.3)
    room.by_wall("side table", "sofa", "plant")
    room.by_wall("lamp", "lamp", is_central=True)


def _warehouse(room: Furnisher) -> None:
    x, y = room.entry
    room.keep_clear((x - 1.5, y, x + 1.5, room.area.bounds[3] - 1.5))
    room.along_walls(("racking",), int(room.area.size / 30))
    room.in_rows("pallet", max(3, int(room.area.size / 12)), gap=1)
    room.by_wall("carton", "carton", "lamp", "lamp")


def _workshop(room: Furnisher) -> None:
    room.in_the_open("car", gap=0.6)
    room.by_wall("workbench", "workbench", "racking", "lockers", "lamp", "lamp")
    room.in_rows("machine", max(1, int(room.area.size / 30)), gap=1.2)
    room.along_walls(("pallet", "carton", "carton"), 4)


def _council_chamber(room: Furnisher) -> None:
    room.stairs()
    room.in_the_open("meeting table", gap=0.8)
    room.in_rows("seats", int(room.area.size / 12), gap=0.8)
    room.by_wall("bookcase", "plant", "plant", "lamp", "lamp")


def _classroom(room: Furnisher) -> None:
    room.by_wall("office desk", is_central=True)
    room.in_rows("school desk", 16, gap=0.3)
    room.by_wall("bookcase", "lamp")


def _ward(room: Furnisher) -> None:
    room.along_walls(("ward bed",), 1 + int(room.area.size / 6), gap=0.8)
    room.by_wall("basin", "lockers", "lamp")


def _porch(room: Furnisher) -> None:
    room.by_wall("seats", "plant", "plant", "lamp")


MODERN_ROOMS: dict[str, tuple[Callable[[Furnisher], None], str]] = {
    "bathroom": (_bathroom, "flags"),
    "bedroom": (_bedroom, "boards"),
    "cafe": (_cafe, "tiles"),
    "cellar": (_store, "plain"),
    "classroom": (_classroom, "boards"),
    "guest room": (_hotel_room, "boards"),
    "hall": (_council_chamber, "boards"),
    "kitchen": (_kitchen, "flags"),
    "living room": (_living_room, "boards"),
    "lobby": (_lobby, "tiles"),
    "lodging": (_study, "boards"),
    "meeting room": (_meeting_room, "boards"),
    "open office": (_open_office, "plain"),
    "porch": (_porch, "tiles"),
    "school hall": (_school_hall, "plain"),
    "shop": (_shop, "tiles"),
    "stairwell": (_stairwell, "tiles"),
    "store": (_store, "plain"),
    "study": (_study, "boards"),
    "taproom": (_bar, "boards"),
    "toilets": (_toilets, "flags"),
    "waiting room": (_waiting_room, "tiles"),
    "ward": (_ward, "plain"),
    "warehouse": (_warehouse, "plain"),
    "workshop": (_workshop, "plain"),
}

MODERN_FILLERS = dict.fromkeys(("cellar", "store", "warehouse"), "pallet") | {
    "bathroom": "lockers",
    "classroom": "school desk",
    "lobby": "sofa",
    "lodging": "desks",
    "meeting room": "meeting table",
    "open office": "desks",
    "porch": "seats",
    "shop": "shop shelves",
    "stairwell": "seats",
    "study": "desks",
    "toilets": "lockers",
    "waiting room": "seats",
    "ward": "ward bed",
    "workshop": "machine",
}

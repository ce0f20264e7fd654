"""A town as it is stored with its map: plain numbers, with no geometry library.

Lengths are in the town's units. One is a plot, except on a huge map, where it is `Town.scale` plots.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any

import msgspec

# x, y, x, y… to three decimals, which is 2 cm. An outline does not repeat its first point.
Path = tuple[float, ...]

ROAD, STREET, QUAY, LANE, TRACK, PIER = "road", "street", "quay", "lane", "track", "pier"
STREET_KINDS = (ROAD, STREET, QUAY, LANE, TRACK, PIER)

HOUSE, INN, SHOP, SMITHY, MILL, WAREHOUSE, HALL = "house", "inn", "shop", "smithy", "mill", "warehouse", "hall"
WORKSHOP, BARN, TOWER, TEMPLE, KEEP = "workshop", "barn", "tower", "temple", "keep"
# Only a modern town is built with these. There an inn is a bar, a hall is the town hall, and a temple is a church.
FLATS, OFFICE, CAFE, HOTEL, SCHOOL, STATION, HOSPITAL = MODERN_USES = (
    "flats",
    "office",
    "cafe",
    "hotel",
    "school",
    "station",
    "hospital",
)
USES = (HOUSE, INN, SHOP, SMITHY, MILL, WAREHOUSE, HALL, WORKSHOP, BARN, TOWER, TEMPLE, KEEP, *MODERN_USES)

MEDIEVAL, MODERN = "medieval", "modern"

MAX_ID = 999_999_999
_NUMBERED = ("walls", "gates", "streets", "bridges", "blocks", "buildings")


@dataclass(frozen=True)
class Street:
    kind: str
    width: float
    line: Path
    name: str = ""
    # Drawn by the user, so no edit of the plots takes it away while it has ground.
    is_drawn: bool = False
    id: int = 0


@dataclass(frozen=True)
class River:
    course: Path  # downstream
    widths: tuple[float, ...]  # one for each point
    name: str = ""
    id: int = 0


@dataclass(frozen=True)
class Bridge:
    line: Path  # from bank to bank
    width: float
    id: int = 0


@dataclass(frozen=True)
class Wall:
    line: Path  # It runs on through its gates.
    towers: Path
    # The block whose castle it guards, or 0 for the town's own wall.
    block: int = 0
    id: int = 0


@dataclass(frozen=True)
class Gate:
    line: Path  # the gap in the wall, from side to side
    id: int = 0


@dataclass(frozen=True)
class Block:
    """Its outline runs along the middle of the streets around it."""

    look: str
    # Which of its look's layouts it has, such as terraces or gardens.
    form: str
    outline: Path
    id: int = 0


@dataclass(frozen=True)
class Building:
    use: str
    # Its roofs from the lowest up. Each has four corners, or more if it is round. They overlap or touch.
    parts: tuple[Path, ...]
    door: Path
    # Which of a theme's lists of roof colours it takes, and where in that list, from 0 to 99.
    roof: str
    tint: int = 0
    # The suggested name, which makes it a place.
    name: str = ""
    id: int = 0


@dataclass(frozen=True)
class Town:
    # The map's own, until the town is rebuilt. Its scenery follows from it too.
    seed: str
    scale: float
    # Left, top, right and bottom. Beyond it lies open sea if the town `is_island`, and otherwise open country.
    frame: Path
    is_island: bool
    # Each piece of land as its coast and then its lakes. The river is not cut out.
    land: tuple[tuple[Path, ...], ...]
    river: River | None = None
    # The closed lines that the town's wall follows wherever they are on dry land.
    wall_rings: tuple[Path, ...] = ()
    walls: tuple[Wall, ...] = ()
    gates: tuple[Gate, ...] = ()
    streets: tuple[Street, ...] = ()
    bridges: tuple[Bridge, ...] = ()
    blocks: tuple[Block, ...] = ()
    buildings: tuple[Building, ...] = ()
    # Too large for houses, so each block is drawn whole.
    is_coarse: bool = False
    is_edited: bool = False
    era: str = MEDIEVAL
    # No ID is given twice, whatever it is given to.
    last_id: int = field(default=0, compare=False)

    @property
    def is_modern(self) -> bool:
        return self.era == MODERN

    @property
    def streets_and_river(self) -> tuple[Street | River, ...]:
        return (*self.streets, self.river) if self.river else self.streets

    def to_json(self) -> bytes:
        """As the map file holds it. Each field is a key, so a new one needs a default for older files."""
        return self._json

    @cached_property
    def _json(self) -> bytes:
        """Kept, since each autosave needs it again."""
        entries = _as_dict(self)
        for name in entries.keys() & _NUMBERED:
            entries[name] = list(map(_as_dict, entries[name]))
        if self.river:
            entries["river"] = _as_dict(self.river)
        return msgspec.json.encode(entries, enc_hook=lambda number: number.item())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_json()).hexdigest()

    def adding(self, **more: Iterable[Any]) -> "Town":
        """With further `streets`, `buildings` and so on. Those with no ID get the next ones."""
        last_id, changes = self.last_id, dict[str, Any]()
        for name, things in more.items():
            numbered = [each if each.id else _with_id(each, last_id := last_id + 1) for each in things]
            changes[name] = (*getattr(self, name), *numbered)
        return replace(self, **changes, last_id=last_id)

    def without(self, ids: Iterable[int]) -> "Town":
        gone = set(ids)
        changes: dict[str, Any] = {
            name: tuple(each for each in getattr(self, name) if each.id not in gone) for name in _NUMBERED
        }
        return replace(self, **changes)


def _with_id(thing: Any, number: int) -> Any:
    """Far quicker than `replace`, which sets each frozen field in turn."""
    copy = object.__new__(thing.__class__)
    vars(copy).update(vars(thing), id=number)
    return copy


def _as_dict(thing: Any) -> dict[str, Any]:
    """Without the fields that have their default. Equal things give equal text, so a width of 1 becomes 1.0."""
    entries = dict[str, Any]()
    for name, default, is_float in _fields_of(thing.__class__):
        if (value := getattr(thing, name)) != default:
            entries[name] = float(value) if is_float else value
    return entries


@cache
def _fields_of(model: type) -> list[tuple[str, Any, bool]]:
    return [(each.name, each.default, each.type is float) for each in fields(model)]

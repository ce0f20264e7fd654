"""Reads the town of a map file, which anyone may have edited. `Town.to_json` writes it.

The drawing trusts a town, so all that could break it is refused here, and without the geometry library.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from itertools import combinations
from math import ceil
from typing import Any, TypeVar

import msgspec

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.files.models import read_model
from engine.seeds import settle_seed
from engine.text.names import squash
from engine.text.phrases import did_you_mean, listed, quoted
from engine.zones.grid.shape import Point, Shape
from engine.zones.looks import LOOKS
from engine.zones.town_model import (
    MAX_ID,
    MEDIEVAL,
    MODERN,
    PIER,
    ROAD,
    STREET,
    STREET_KINDS,
    USES,
    Block,
    Bridge,
    Building,
    Gate,
    Path,
    River,
    Street,
    Town,
    Wall,
)
from engine.zones.writing_rules import clean_name

T = TypeVar("T")

# Of each kind. The largest town that Groundplan builds has about 13,000 buildings.
MAX_THINGS = 40_000
MAX_POINTS = 50_000  # of one line or outline
MAX_PARTS = 32  # of one building
MAX_CORNERS = 64  # of one part
# These are in the town's units.
MAX_COORDINATE = 3000
MIN_WIDTH, MAX_WIDTH = 0.01, 20


def stored_town(text: msgspec.Raw) -> Town:
    """One that Groundplan itself stored, with no checks. It is decoded a thing at a time, so that other threads run."""
    values, lists = msgspec.json.decode(text, type=dict[str, msgspec.Raw]), dict[str, Any]()
    for key in values.keys() & _READERS:
        entries = msgspec.json.decode(values.pop(key), type=list[msgspec.Raw])
        lists[key] = tuple(msgspec.json.decode(entry, type=_READERS[key][0]) for entry in entries)
    return replace(msgspec.json.decode(msgspec.json.encode(values), type=Town), **lists)


def read_town(document: object, shape: Shape) -> Town:
    keys = tuple(field.name for field in fields(Town))
    given = known_fields(document, "The town", ("seed", "scale", "frame", "is_island", "land"), keys)
    lists: dict[str, Any] = {key: _read_list(given.pop(key, None), key) for key in _READERS}
    if (river := given.pop("river", None)) is not None:
        river = _read(river, River, _checked_river, "The river")
    town = replace(_read(given, Town, lambda town: _checked_town(town, shape), "The town"), river=river, **lists)
    ids = set[int]()
    for thing in (*(each for things in lists.values() for each in things), *filter(None, [river])):
        if not 0 < thing.id <= MAX_ID:
            raise GroundplanError(f"A {type(thing).__name__.lower()} has no “id” from 1 to {MAX_ID:,}. Give it one.")
        if thing.id in ids:
            raise GroundplanError(f"Two things in the town have the ID {thing.id}. Give each its own.")
        ids.add(thing.id)
    return replace(town, last_id=max(town.last_id, *ids, 0))


def _read_list(entries: object, key: str) -> tuple[Any, ...]:
    if not isinstance(entries := [] if entries is None else entries, list):
        raise GroundplanError(f"The town’s “{key}” must be a list, from [ to ].")
    if len(entries) > MAX_THINGS:
        raise GroundplanError(f"The town has {len(entries):,} {key}; the limit is {MAX_THINGS:,}. Remove some.")
    model, checked = _READERS[key]
    return tuple(
        _read(entry, model, checked, f"{model.__name__} entry {number}") for number, entry in enumerate(entries, 1)
    )


def _read(entry: object, model: type[T], checked: Callable[[T], T], title: str) -> T:
    try:
        return checked(_as_written(entry, model) or read_model(entry, model, "It"))
    except GroundplanError as error:
        raise GroundplanError(f"{title}: {error}") from None


def _as_written(entry: object, model: Any) -> Any:
    """None unless it is spelled just as Groundplan writes it. `read_model` forgives more, but is far slower."""
    if not isinstance(entry, dict) or not entry.keys() <= model.__dataclass_fields__.keys():
        return None
    try:
        return msgspec.convert(entry, model)
    except msgspec.ValidationError:
        return None


def _checked_town(town: Town, shape: Shape) -> Town:
    _check_number(town.scale, "“scale”", 1, ceil(shape.longest_side / 100))
    _check_number(town.last_id, "“last_id”", 0, MAX_ID)
    _check_path(town.frame, "“frame”", 2, 2)
    left, top, right, bottom = town.frame
    if right - left < 1 or bottom - top < 1:
        raise GroundplanError("“frame” must be the left, top, right and bottom, in that order. Correct it.")
    if not all(town.land):
        raise GroundplanError("A piece of “land” has no coast. Remove it.")
    for key, rings in (("land", [ring for piece in town.land for ring in piece]), ("wall_rings", town.wall_rings)):
        if len(rings) > MAX_THINGS:
            raise GroundplanError(f"“{key}” has {len(rings):,} outlines; the limit is {MAX_THINGS:,}. Remove some.")
        for ring in rings:
            _check_path(ring, f"An outline in “{key}”", 3)
    return replace(town, seed=settle_seed(town.seed), era=_one_of(town.era, (MEDIEVAL, MODERN), "The era"))


def _checked_river(river: River) -> River:
    _check_path(river.course, "“course”", 2)
    _check_has_length(river.course, "“course”")
    if 2 * len(river.widths) != len(river.course):
        raise GroundplanError("“widths” must have one number for each point of “course”. Correct it.")
    for width in river.widths:
        _check_number(width, "A width", MIN_WIDTH, MAX_WIDTH)
    return replace(river, name=clean_name(river.name, "Its name"))


def _checked_street(street: Street) -> Street:
    kind = _one_of(street.kind, STREET_KINDS, "The kind")
    _check_number(street.width, "“width”", MIN_WIDTH, MAX_WIDTH)
    _check_path(street.line, "“line”", 2, 2 if kind == PIER else MAX_POINTS)
    if kind in (ROAD, STREET):  # Labels are kept off these. A lane with no length does no harm.
        _check_has_length(street.line, "“line”")
    return replace(street, kind=kind, name=clean_name(street.name, "Its name"))


def _checked_bridge(bridge: Bridge) -> Bridge:
    _check_number(bridge.width, "“width”", MIN_WIDTH, MAX_WIDTH)
    _check_path(bridge.line, "“line”", 2, 2)
    return bridge


def _checked_wall(wall: Wall) -> Wall:
    _check_path(wall.line, "“line”", 2)
    _check_has_length(wall.line, "“line”")
    _check_path(wall.towers, "“towers”", 0)
    _check_number(wall.block, "“block”", 0, MAX_ID)
    return wall


def _checked_gate(gate: Gate) -> Gate:
    _check_path(gate.line, "“line”", 2, 2)
    return gate


def _checked_block(block: Block) -> Block:
    _check_path(block.outline, "“outline”", 3)
    return replace(block, look=_one_of(block.look, LOOKS, "The look"), form=clean_name(block.form, "“form”"))


def _checked_building(building: Building) -> Building:
    if not 0 < len(building.parts) <= MAX_PARTS:
        raise GroundplanError(f"“parts” must have 1 to {MAX_PARTS} outlines. Correct it.")
    for part in building.parts:
        _check_path(part, "A part", 4, MAX_CORNERS)
        if not _is_simple(part):
            raise GroundplanError("A part crosses itself or has no area. List its corners in order around it.")
    _check_path(building.door, "“door”", 1, 1)
    _check_number(building.tint, "“tint”", 0, 100)
    use, name = _one_of(building.use, USES, "The use"), clean_name(building.name, "Its name")
    return replace(building, use=use, name=name, roof=clean_name(building.roof, "“roof”"))


# By the key of their list.
_READERS: dict[str, tuple[type, Callable[[Any], Any]]] = {
    "walls": (Wall, _checked_wall),
    "gates": (Gate, _checked_gate),
    "streets": (Street, _checked_street),
    "bridges": (Bridge, _checked_bridge),
    "blocks": (Block, _checked_block),
    "buildings": (Building, _checked_building),
}


def _one_of(text: str, choices: tuple[str, ...], what: str) -> str:
    if text in choices:
        return text
    if choice := next((each for each in choices if squash(each) == squash(text)), None):
        return choice
    hint = did_you_mean(text, choices) or f" Use {listed(choices, 'or', most=len(choices))}."
    raise GroundplanError(f"{what} {quoted(text)} is unknown.{hint}")


def _check_number(number: float, what: str, lowest: float, highest: float) -> None:
    if not lowest <= number <= highest:  # which NaN fails too
        raise GroundplanError(f"{what} is {quoted(number)}. Make it a number from {lowest:,} to {highest:,}.")


def _check_path(path: Path, what: str, fewest: int, most: int = MAX_POINTS) -> None:
    if len(path) % 2 or not fewest <= len(path) // 2 <= most:
        points = "1 point" if most == 1 else f"{most} points" if fewest == most else f"{fewest} to {most:,} points"
        raise GroundplanError(f"{what} must have {points}, with an x and a y for each. Correct it.")
    if not all(-MAX_COORDINATE <= number <= MAX_COORDINATE for number in path):
        raise GroundplanError(f"{what} must have only numbers from -{MAX_COORDINATE:,} to {MAX_COORDINATE:,}.")


def _check_has_length(line: Path, what: str) -> None:
    if line == line[:2] * (len(line) // 2):
        raise GroundplanError(f"All the points of {what} are the same. Move one.")


def _is_simple(outline: Path) -> bool:
    """Whether it has an area, and no side crosses another."""
    sides = list(_sides(outline))
    area = sum(_turn(sides[0][0], start, end) for start, end in sides) / 2
    return abs(area) > 1e-7 and not any(
        _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(sides, 2)
    )


def _sides(outline: Path) -> Iterator[tuple[Point, Point]]:
    corners = list(zip(outline[::2], outline[1::2], strict=True))
    return zip(corners, corners[1:] + corners[:1], strict=True)


def _turn(start: Point, end: Point, point: Point) -> float:
    """Its sign tells on which side of the line the point lies."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])

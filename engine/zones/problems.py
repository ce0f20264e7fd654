"""Why some settings cannot work, and the fields to mark for it."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.errors import Problem, SettingsError
from engine.text.names import is_plain, name_key, tidy
from engine.text.numbers import is_whole, plain_number
from engine.text.phrases import counted, did_you_mean, listed, quoted
from engine.zones.grid.square_shape import SquareShape
from engine.zones.looks import LOOKS
from engine.zones.settings import (
    BESIDE,
    GRIDS,
    LAYOUTS,
    MAX_HEXAGON_SIDE,
    MAX_NAME_LENGTH,
    MAX_SIZE,
    MAX_TYPES,
    MAX_ZONES,
    PLACES,
    SYMMETRIC,
    TYPE_LIMITS,
    MapSettings,
    describe_size,
    type_field,
)
from engine.zones.symmetry import symmetry_problems


def find_problems(settings: MapSettings) -> list[Problem]:
    problems = list(_out_of_range(settings)) or [
        *_contradictions(settings),
        *_place_problems(settings),
        *_pin_problems(settings),
    ]
    return problems or (list(symmetry_problems(settings)) if settings.layout == SYMMETRIC else [])


def check_settings(settings: MapSettings) -> None:
    if problems := find_problems(settings):
        raise SettingsError(problems)


def _out_of_range(settings: MapSettings) -> Iterator[Problem]:
    if not is_whole(settings.size, 1, MAX_SIZE):
        yield Problem(("size",), f"Map size is {settings.size}. Make it a whole number from 1 to {MAX_SIZE}.")
    percent = settings.max_occupied
    if not isinstance(percent, int | float) or not 0 <= percent <= 100 or round(percent, 2) != percent:
        message = f"Max occupied area is {percent}%. Make it 0 to 100, with at most two decimals."
        yield Problem(("max_occupied",), message)
    if settings.layout not in LAYOUTS:
        yield Problem(("layout",), f"The layout {quoted(settings.layout)} is unknown. Choose {listed(LAYOUTS, 'or')}.")
    if settings.grid not in GRIDS:
        yield Problem(("grid",), f"The grid {quoted(settings.grid)} is unknown. Choose {listed(GRIDS, 'or')}.")
    if settings.height is not None and not is_whole(settings.height, 1, MAX_SIZE):
        yield Problem(("height",), f"Map height is {settings.height}. Make it a whole number from 1 to {MAX_SIZE}.")
    if settings.hexagon is not None and not is_whole(settings.hexagon, 1, MAX_HEXAGON_SIDE):
        message = f"The hexagon’s side is {settings.hexagon}. Make it a whole number from 1 to {MAX_HEXAGON_SIDE}."
        yield Problem(("hexagon",), message)
    elif settings.hexagon is not None and settings.grid == SquareShape.kind:
        message = "A hexagon is made of hexes. Choose the grid hex or hex-flat, or give the map a size instead."
        yield Problem(("hexagon", "grid"), message)
    if not 1 <= len(settings.types) <= MAX_TYPES:
        yield Problem(("types",), f"There are {len(settings.types):,} zone types. Use 1 to {MAX_TYPES}.")
        return
    for index, zone_type in enumerate(settings.types):
        name = zone_type.name
        if not tidy(name) or len(name) > MAX_NAME_LENGTH or not is_plain(name):
            message = f"Zone type {index + 1} needs a name of 1 to {MAX_NAME_LENGTH} printable characters."
            yield Problem((type_field(index, "name"),), message)
        elif any(name_key(name) == name_key(earlier.name) for earlier in settings.types[:index]):
            yield Problem((type_field(index, "name"),), f"Two zone types are named {quoted(name)}. Rename one.")
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", zone_type.colour):
            message = f"{name}: {quoted(zone_type.colour)} is not a colour. Write it like #5cb868."
            yield Problem((type_field(index, "colour"),), message)
        if zone_type.look not in ("", *LOOKS):
            hint = did_you_mean(str(zone_type.look), LOOKS) or f" Use {listed(LOOKS, 'or', most=len(LOOKS))}."
            yield Problem((type_field(index, "look"),), f"{name}: the look {quoted(zone_type.look)} is unknown.{hint}")
        for field, (label, lowest, highest) in TYPE_LIMITS.items():
            if not is_whole(value := getattr(zone_type, field), lowest, highest):
                message = f"{name}: {label} is {value}. Make it a whole number from {lowest} to {highest:,}."
                yield Problem((type_field(index, field),), message)


def _contradictions(settings: MapSettings) -> Iterator[Problem]:
    for index, zone_type in enumerate(settings.types):
        least = f"{zone_type.name}: Min zones ({zone_type.min_zones:,})"
        if zone_type.min_zones > zone_type.max_zones:
            yield Problem(
                (type_field(index, "min_zones"), type_field(index, "max_zones")),
                f"{least} is above Max zones ({zone_type.max_zones:,}). Lower the first or raise the second.",
            )
        if zone_type.min_zones > zone_type.total_max_size:
            yield Problem(
                (type_field(index, "min_zones"), type_field(index, "total_max_size")),
                f"{least} is above Total max size ({zone_type.total_max_size:,}), and each zone needs a plot. "
                "Lower the first or raise the second.",
            )
    if (most := sum(zone_type.max_zones for zone_type in settings.types)) > MAX_ZONES:
        yield Problem(
            tuple(type_field(index, "max_zones") for index in range(len(settings.types))),
            f"Max zones add up to {most:,}, and a map holds at most {MAX_ZONES:,} zones. Lower some of them.",
        )
    if (needed := sum(zone_type.fewest_zones for zone_type in settings.types)) > settings.area_cap:
        subject = "Min zones and pins" if any(zone_type.pins for zone_type in settings.types) else "Min zones"
        minimums = (
            type_field(index, "min_zones") for index, zone_type in enumerate(settings.types) if zone_type.min_zones
        )
        yield Problem(
            ("size", "max_occupied", *minimums),
            f"{subject} add up to {needed:,}, but {describe_cap(settings)}. Raise one of those or lower Min zones.",
        )


def describe_cap(settings: MapSettings) -> str:
    return (
        f"Map size {describe_size(settings.shape)} at Max occupied area {plain_number(settings.max_occupied)}% "
        f"allows only {counted(settings.area_cap, 'plot')}"
    )


def _place_problems(settings: MapSettings) -> Iterator[Problem]:
    by_name = {name_key(zone_type.name): zone_type for zone_type in settings.types}
    for index, zone_type in enumerate(settings.types):
        field = (type_field(index, "place"),)
        if zone_type.beside is None and zone_type.place not in PLACES:
            hint = did_you_mean(zone_type.place, PLACES) or f" Use {listed([*PLACES, f'{BESIDE}TYPE'], 'or')}."
            yield Problem(field, f"{zone_type.name}: the place {quoted(zone_type.place)} is unknown.{hint}")
        elif zone_type.beside is not None and name_key(zone_type.beside) not in by_name:
            hint = did_you_mean(zone_type.beside, (each.name for each in settings.types)) or " Choose another place."
            yield Problem(
                field, f"{zone_type.name} starts beside {quoted(zone_type.beside)}, but there is no such type.{hint}"
            )
        chain = [zone_type]
        while (beside := by_name.get(name_key(chain[-1].beside or ""))) and beside not in chain:
            chain.append(beside)
        if beside is zone_type:
            ring = ", which starts beside ".join(each.name for each in (*chain[1:], zone_type))
            yield Problem(field, f"{zone_type.name} starts beside {ring}. Give one of them another place.")


def _pin_problems(settings: MapSettings) -> Iterator[Problem]:
    shape, uses = settings.shape, Counter(pin for zone_type in settings.types for pin in zone_type.pins)
    for index, zone_type in enumerate(settings.types):
        field, pins = type_field(index, "pins"), counted(len(zone_type.pins), "pin")
        for column, row in zone_type.pins:
            pin = f"{zone_type.name}: the pin at column {column + 1}, row {row + 1}"
            if not shape.contains((column, row)):
                yield Problem((field, "size"), f"{pin} is off the map. Remove it, or make the map larger.")
            elif uses[column, row] > 1:
                yield Problem((field,), f"{pin} shares its plot with another pin. Remove one.")
        for limit in ("max_zones", "total_max_size"):
            if len(zone_type.pins) > getattr(zone_type, limit):
                label = f"{TYPE_LIMITS[limit][0]} is {getattr(zone_type, limit):,}"
                yield Problem(
                    (field, type_field(index, limit)),
                    f"{zone_type.name} has {pins}, but {label}. Raise it or remove a pin.",
                )

"""What a zone map is asked to be, and why some requests cannot work."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from engine.errors import Problem, SettingsError
from engine.text.names import is_plain, name_key, tidy
from engine.text.numbers import is_whole, plain_number, store_plain_numbers
from engine.text.phrases import counted, quoted
from engine.zones.shape import Shape
from engine.zones.square_shape import SquareShape

MAX_SIZE = 2048
MAX_TYPES = 32
MAX_ZONES = 10_000
MAX_PLOTS = 999_999_999
MAX_NAME_LENGTH = 60

FOCUS = "focus"
SCATTERED = "scattered"
LAYOUTS = {FOCUS: "Around a focus point", SCATTERED: "Scattered"}

# Each limit of a type: its label, lowest and highest value.
TYPE_LIMITS = {
    "min_zones": ("Min zones", 0, MAX_ZONES),
    "max_zones": ("Max zones", 0, MAX_ZONES),
    "zone_max_size": ("Zone max size", 1, MAX_PLOTS),
    "total_max_size": ("Total max size", 0, MAX_PLOTS),
}

_SPARE_COLOURS = (  # noqa: SIM905
    "#5aa9e6 #9aa0a6 #e5737a #a78bda #4fc3b0 #b98b5e #f2a7d0 #b5d16b #3f6fb5 #7b4fa3 #5c6670 #b23a48 #1f8a7d "
    "#7d5a3c #c2569b #6f8f2f #a9d6f5 #d4c2f0 #d0d4d8 #f5b9b0 #a3e4d7 #e3c9a3 #274b7a #4d2f6b #343a40 #7a2530 "
    "#14594f #8a7a1f #00b5d8 #ff5e3a #d633d6 #8fe04a"
).split()


@dataclass(frozen=True)
class ZoneType:
    name: str
    min_zones: int
    max_zones: int
    zone_max_size: int
    total_max_size: int
    colour: str = _SPARE_COLOURS[0]

    def __post_init__(self) -> None:
        store_plain_numbers(self, *TYPE_LIMITS)


DEFAULT_TYPES = (
    ZoneType("Nature", 2, 8, 500, 800, "#5cb868"),
    ZoneType("Urban", 4, 6, 100, 800, "#f4dd58"),
    ZoneType("Commercial", 2, 8, 50, 200, "#f39638"),
)


@dataclass(frozen=True)
class MapSettings:
    size: int = 64
    max_occupied: float = 80
    layout: str = FOCUS
    types: tuple[ZoneType, ...] = DEFAULT_TYPES

    def __post_init__(self) -> None:
        object.__setattr__(self, "types", tuple(self.types))
        store_plain_numbers(self, "size", "max_occupied")

    @property
    def shape(self) -> Shape:
        return SquareShape(self.size, self.size)

    @property
    def area_cap(self) -> int:
        # Through text, so that 0.29 is 29/100 and not the float just below it.
        return int(self.shape.area * Fraction(str(self.max_occupied)) / 100)


def spare_colour(types: tuple[ZoneType, ...]) -> str:
    used = {zone_type.colour for zone_type in types}
    return next((colour for colour in _SPARE_COLOURS if colour not in used), _SPARE_COLOURS[0])


def type_field(index: int, name: str) -> str:
    return f"types.{index}.{name}"


def scaled_to(settings: MapSettings, size: int) -> MapSettings:
    """The same picture at another size: plot limits follow the area, and zone counts stay."""
    resized = replace(settings, size=size)

    def scale(plots: int, lowest: int) -> int:
        return min(MAX_PLOTS, max(lowest, round(Fraction(plots * resized.shape.area, settings.shape.area))))

    types = tuple(
        replace(
            zone_type,
            zone_max_size=scale(zone_type.zone_max_size, 1),
            total_max_size=scale(zone_type.total_max_size, min(zone_type.total_max_size, zone_type.min_zones or 1)),
        )
        for zone_type in settings.types
    )
    return replace(resized, types=types)


def find_problems(settings: MapSettings) -> list[Problem]:
    return list(_out_of_range(settings)) or list(_contradictions(settings))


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
        yield Problem(("layout",), f"The layout {quoted(settings.layout)} is unknown. Choose focus or scattered.")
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
    if (needed := sum(zone_type.min_zones for zone_type in settings.types)) > settings.area_cap:
        minimums = (type_field(index, "min_zones") for index, kind in enumerate(settings.types) if kind.min_zones)
        yield Problem(
            ("size", "max_occupied", *minimums),
            f"Min zones add up to {needed:,}, but {describe_cap(settings)}. Raise one of those or lower Min zones.",
        )


def describe_cap(settings: MapSettings) -> str:
    return (
        f"Map size {settings.size} at Max occupied area {plain_number(settings.max_occupied)}% "
        f"allows only {counted(settings.area_cap, 'plot')}"
    )

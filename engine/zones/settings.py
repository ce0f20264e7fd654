"""What a zone map is asked to be."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt
from operator import index
from typing import Annotated

from engine.files.models import rule
from engine.text.names import name_key, tidy
from engine.text.numbers import is_whole, store_plain_numbers
from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.hex_shape import HexShape
from engine.zones.grid.shape import Plot, Shape
from engine.zones.grid.square_shape import SquareShape

MAX_SIZE = 2048
MAX_HEXAGON_SIDE = MAX_SIZE // 2
MAX_TYPES = 32
MAX_ZONES = 10_000
MAX_PLOTS = 999_999_999
MAX_NAME_LENGTH = 60

FOCUS = "focus"
SCATTERED = "scattered"
FAIR = "fair"
SYMMETRIC = "symmetric"
LAYOUTS = {FOCUS: "Around a focus point", SCATTERED: "Scattered", FAIR: "Fair shares", SYMMETRIC: "Symmetric"}
# The layouts that share a board out among players. Their zones are joined through edges.
BOARD_LAYOUTS = (FAIR, SYMMETRIC)

SHAPES: dict[str, type[Shape]] = {shape.kind: shape for shape in (SquareShape, HexShape, FlatHexShape)}
GRIDS = {SquareShape.kind: "Squares", HexShape.kind: "Pointy hexes", FlatHexShape.kind: "Flat-top hexes"}

ANYWHERE = "anywhere"
PLACES = (ANYWHERE, "centre", "edge", "north", "east", "south", "west")
BESIDE = "beside:"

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


def spelled_place(text: str) -> str:
    """A place as people type it, in any letter case, in the spelling that settings use."""
    word, colon, name = text.partition(":")
    return BESIDE + name.strip() if colon and name_key(word) == "beside" else name_key(text).replace("center", "centre")


def _limit(name: str) -> object:
    label, lowest, highest = TYPE_LIMITS[name]
    return rule(title=label, span=(lowest, highest))


@dataclass(frozen=True)
class ZoneType:
    name: str
    min_zones: Annotated[int, _limit("min_zones")]
    max_zones: Annotated[int, _limit("max_zones")]
    zone_max_size: Annotated[int, _limit("zone_max_size")]
    total_max_size: Annotated[int, _limit("total_max_size")]
    colour: Annotated[str, rule(clean=tidy)] = _SPARE_COLOURS[0]

    # One of PLACES, or BESIDE and another type's name.
    place: Annotated[str, rule(clean=spelled_place)] = ANYWHERE
    # Where some of its zones start: a column and a row, from 0.
    pins: Annotated[tuple[Plot, ...], rule(each="Pin")] = ()
    # One of LOOKS. Without one, it is guessed from the name.
    look: Annotated[str, rule(clean=name_key)] = ""

    def __post_init__(self) -> None:
        store_plain_numbers(self, *TYPE_LIMITS)
        object.__setattr__(self, "pins", tuple((index(column), index(row)) for column, row in self.pins))

    @property
    def beside(self) -> str | None:
        """The name of the type that it starts beside."""
        return self.place.removeprefix(BESIDE) if self.place.startswith(BESIDE) else None

    @property
    def fewest_zones(self) -> int:
        return max(self.min_zones, len(self.pins))


DEFAULT_TYPES = (
    ZoneType("Nature", 2, 8, 500, 800, "#5cb868"),
    ZoneType("Urban", 4, 6, 100, 800, "#f4dd58"),
    ZoneType("Commercial", 2, 8, 50, 200, "#f39638"),
)


@dataclass(frozen=True)
class MapSettings:
    """Its fields, and those of a ZoneType, are the keys under which files store it."""

    size: Annotated[int, rule(title="The map size", span=(1, MAX_SIZE))] = 64
    max_occupied: float = 80
    layout: Annotated[str, rule(clean=name_key)] = FOCUS
    types: Annotated[tuple[ZoneType, ...], rule(title="The zone types", each="Zone type", most=MAX_TYPES)] = (
        DEFAULT_TYPES
    )
    # `size` is the width. None makes the map as high as it is wide.
    height: Annotated[int, rule(title="The map height", span=(1, MAX_SIZE))] | None = None
    grid: Annotated[str, rule(clean=name_key)] = SquareShape.kind
    # The plots along each side, if the map's outline is a hexagon. It then decides `size` and `height`.
    hexagon: Annotated[int, rule(title="The hexagon’s side", span=(1, MAX_HEXAGON_SIDE))] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "types", tuple(self.types))
        store_plain_numbers(self, "size", "max_occupied", "height", "hexagon")
        if self.hexagon is not None and is_whole(self.hexagon, 1, MAX_HEXAGON_SIDE):
            object.__setattr__(self, "size", 2 * self.hexagon - 1)
            object.__setattr__(self, "height", None)
        if self.height == self.size:
            object.__setattr__(self, "height", None)

    @property
    def shape(self) -> Shape:
        is_hexagon = self.hexagon is not None and self.grid != SquareShape.kind
        return SHAPES[self.grid](self.size, self.size if self.height is None else self.height, is_hexagon)

    @property
    def area_cap(self) -> int:
        # Through text, so that 0.29 is 29/100 and not the float just below it.
        return int(self.shape.area * Fraction(str(self.max_occupied)) / 100)


def spare_colour(types: tuple[ZoneType, ...]) -> str:
    used = {zone_type.colour for zone_type in types}
    return next((colour for colour in _SPARE_COLOURS if colour not in used), _SPARE_COLOURS[0])


def type_field(place: int, name: str) -> str:
    return f"types.{place}.{name}"


def as_hexagon(settings: MapSettings) -> MapSettings:
    """On hexes, with about as many plots as before."""
    side = min(MAX_HEXAGON_SIDE, isqrt(settings.shape.area // 3) + 1)
    return replace(settings, hexagon=side, grid=HexShape.kind if settings.grid == SquareShape.kind else settings.grid)


def as_rectangle(settings: MapSettings) -> MapSettings:
    """As high as it is wide, with about as many plots as before."""
    return replace(settings, hexagon=None, size=(isqrt(4 * settings.shape.area) + 1) // 2, height=None)


def describe_size(shape: Shape) -> str:
    if shape.is_hexagon:
        return f"{shape.hexagon_side} (hexagon)"
    return str(shape.width) if shape.width == shape.height else f"{shape.width} × {shape.height}"


def renamed(types: tuple[ZoneType, ...], old_name: str, name: str) -> tuple[ZoneType, ...]:
    """The types after one is renamed. Those that start beside it still do."""

    def follow(zone_type: ZoneType) -> ZoneType:
        is_beside = zone_type.beside is not None and name_key(zone_type.beside) == name_key(old_name)
        return replace(
            zone_type,
            name=name if zone_type.name == old_name else zone_type.name,
            place=BESIDE + name if is_beside else zone_type.place,
        )

    return tuple(map(follow, types))


def scaled_to(settings: MapSettings, size: int, height: int | None = None) -> MapSettings:
    """The same picture on a rectangle of another size, by default in proportion."""
    old = settings.shape
    height = height or min(MAX_SIZE, max(1, size * old.height // old.width))
    return scaled_from(old, replace(settings, size=size, height=height, hexagon=None))


def scaled_from(old: Shape, settings: MapSettings) -> MapSettings:
    """For settings whose types were chosen for the old shape. Plot limits follow the area, and zone counts stay."""
    new = settings.shape

    def scale(plots: int, lowest: int) -> int:
        return min(MAX_PLOTS, max(lowest, round(Fraction(plots * new.area, old.area))))

    def move(pin: Plot) -> Plot:
        moved = (2 * pin[0] + 1) * new.width // (2 * old.width), (2 * pin[1] + 1) * new.height // (2 * old.height)
        return new.nearest_plot(moved)

    types = tuple(
        replace(
            zone_type,
            zone_max_size=scale(zone_type.zone_max_size, 1),
            total_max_size=scale(zone_type.total_max_size, min(zone_type.total_max_size, zone_type.fewest_zones or 1)),
            pins=tuple(map(move, zone_type.pins)),
        )
        for zone_type in settings.types
    )
    return replace(settings, types=types)

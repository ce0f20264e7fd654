"""Which settings the symmetric layout takes, and the nearest to those that it does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil

from engine.errors import Problem
from engine.text.numbers import plain_number
from engine.text.phrases import counted, listed
from engine.zones.grid.hex_shape import HexShape
from engine.zones.grid.shape import Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.turns import centre_plot, turn_counts
from engine.zones.players import next_player
from engine.zones.settings import MapSettings, ZoneType, as_hexagon, as_rectangle, describe_size, type_field


def most_zones(zone_type: ZoneType, plots_each: int = 1) -> int:
    fits = plots_each <= zone_type.zone_max_size
    return min(zone_type.max_zones, zone_type.total_max_size // plots_each) if fits else 0


def room_for_zones(settings: MapSettings) -> int:
    shape = settings.shape
    return min(settings.area_cap, shape.area - bool(centre_plot(shape)))


def possible_counts(settings: MapSettings, fewest: Sequence[int], plots_each: int = 1) -> list[int]:
    """The numbers of zones that the shape and the limits allow, with at least `fewest` of each type."""
    most = [most_zones(zone_type, plots_each) for zone_type in settings.types]
    if any(low > high for low, high in zip(fewest, most, strict=True)):
        return []
    highest = min(sum(most), room_for_zones(settings) // plots_each)
    return [count for count in turn_counts(settings.shape) if sum(fewest) <= count <= highest]


def symmetry_problems(settings: MapSettings) -> Iterator[Problem]:
    """Of settings that another layout would take."""
    if not possible_counts(settings, [zone_type.fewest_zones for zone_type in settings.types]):
        fields, cause = _why_no_count(settings)
        changes = listed(_changes(settings, nearest_symmetric(settings)))
        yield Problem(("layout", *fields), f"{cause} The nearest that works is {changes}.")
        return
    pins = [(index, pin) for index, zone_type in enumerate(settings.types) for pin in zone_type.pins]
    fields = ("layout", *(type_field(index, "pins") for index, _ in pins))
    if len(pins) > 1:
        yield Problem(fields, f"One pin places every zone of a Symmetric map, and there are {len(pins)}. Keep one.")
    elif pins and pins[0][1] == centre_plot(settings.shape):
        yield Problem(fields, "The centre plot of a Symmetric map stays empty. Move its pin, or remove it.")


def _asked_for(settings: MapSettings) -> range:
    return range(sum(each.fewest_zones for each in settings.types), sum(map(most_zones, settings.types)) + 1)


def _counts_asked_for(settings: MapSettings) -> list[int]:
    return [count for count in turn_counts(settings.shape) if count in _asked_for(settings)]


def _why_no_count(settings: MapSettings) -> tuple[tuple[str, ...], str]:
    shape, asked = settings.shape, _asked_for(settings)
    if not turn_counts(shape):
        field, lines = ("height", "rows") if isinstance(shape, HexShape) else ("size", "columns")
        cause = f"Symmetric needs a map that looks the same upside down, which these hexes do with even {lines}."
        return (field,), cause
    if counts := _counts_asked_for(settings):
        room = counted(room_for_zones(settings), "plot")
        return ("size", "max_occupied"), f"Symmetric needs a plot for each of {counts[0]} zones, and has {room}."
    limit = "min_zones" if asked[0] > _nearest_count(settings) else "max_zones"
    wanted = f"{asked[0]:,}" if len(asked) == 1 else f"{asked[0]:,} to {asked[-1]:,}"
    return (
        tuple(type_field(index, limit) for index in range(len(settings.types))),
        f"Symmetric takes {listed(turn_counts(shape), 'or')} zones on {_outline_in_words(shape)}, "
        f"and the types ask for {wanted}.",
    )


def _outline_in_words(shape: Shape) -> str:
    return "a hexagon" if shape.is_hexagon else "a square of squares" if 4 in turn_counts(shape) else "this rectangle"


def nearest_symmetric(settings: MapSettings) -> MapSettings:
    """It keeps the number of zones if some outline takes that. Of the pins it keeps at most one."""
    pinned, settings = settings, replace(settings, types=tuple(replace(each, pins=()) for each in settings.types))
    even = _with_even_lines(settings)
    outlines = (even, replace(as_rectangle(settings), grid=SquareShape.kind), as_hexagon(settings))
    settings = _with_room(next(filter(_counts_asked_for, outlines), None) or _with_nearest_count(even))
    shape, types = settings.shape, list(settings.types)
    for index, zone_type in enumerate(pinned.types):
        if usable := [pin for pin in zone_type.pins if shape.contains(pin) and pin != centre_plot(shape)]:
            types[index] = replace(types[index], pins=(usable[0],))
            break
    is_possible = possible_counts(settings, [zone_type.fewest_zones for zone_type in types])
    return replace(settings, types=tuple(types)) if is_possible else settings


def _with_even_lines(settings: MapSettings) -> MapSettings:
    shape = settings.shape
    if turn_counts(shape):
        return settings
    if settings.height is None:
        return replace(settings, size=shape.width + 1)
    if isinstance(shape, HexShape):
        return replace(settings, height=shape.height + 1)
    return replace(settings, size=shape.width + 1)


def _nearest_count(settings: MapSettings) -> int:
    asked = _asked_for(settings)
    return min(turn_counts(settings.shape), key=lambda count: (max(asked[0] - count, count - asked[-1]), -count))


def _with_nearest_count(settings: MapSettings) -> MapSettings:
    asked, count, types = _asked_for(settings), _nearest_count(settings), list(settings.types)
    # The types that ask for most give way first, and those that allow fewest grow first.
    for _ in range(asked[0] - count):
        index = max(range(len(types)), key=lambda index: (types[index].min_zones, index))
        types[index] = replace(types[index], min_zones=types[index].min_zones - 1)
    for _ in range(count - asked[-1]):
        if all(zone_type.min_zones == most_zones(zone_type) == 1 for zone_type in types):
            types.append(next_player(types))
            continue
        index = min(range(len(types)), key=lambda index: most_zones(types[index]))
        old, zones = types[index], most_zones(types[index]) + 1
        types[index] = replace(old, max_zones=max(old.max_zones, zones), total_max_size=max(old.total_max_size, zones))
    return replace(settings, types=tuple(types))


def _with_room(settings: MapSettings) -> MapSettings:
    count, shape = _counts_asked_for(settings)[0], settings.shape
    if room_for_zones(replace(settings, max_occupied=100)) < count:
        settings = replace(settings, hexagon=2) if shape.is_hexagon else replace(settings, size=2, height=None)
    if settings.area_cap < count:
        settings = replace(settings, max_occupied=ceil(Fraction(100 * 100 * count, settings.shape.area)) / 100)
    return settings


def _changes(old: MapSettings, new: MapSettings) -> Iterator[str]:
    if new.shape.is_hexagon and new.shape != old.shape:
        yield f"a hexagon with a side of {new.hexagon}"
    elif new.shape != old.shape:
        yield f"Map size {describe_size(new.shape)}" + " on squares" * (new.grid != old.grid)
    if new.max_occupied != old.max_occupied:
        yield f"Max occupied area {plain_number(new.max_occupied)}%"
    if (least := sum(each.min_zones for each in new.types)) < sum(each.min_zones for each in old.types):
        yield f"Min zones that add up to {least}"
    if added := len(new.types) - len(old.types):
        yield counted(added, "more player")
    elif (most := _asked_for(new)[-1]) > _asked_for(old)[-1]:
        yield f"Max zones and totals that allow {most} zones"
    if (pins := sum(len(each.pins) for each in new.types)) < sum(len(each.pins) for each in old.types):
        yield "one pin" if pins else "no pin"

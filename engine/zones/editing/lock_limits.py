"""The settings that can and cannot hold the locked zones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import ceil

from engine.errors import GroundplanError, Problem
from engine.text.names import name_key
from engine.text.phrases import counted, listed, quoted
from engine.zones.editing.locks import KeptLand
from engine.zones.grid.turns import turns_of_zones
from engine.zones.grid.zone_ids import Indices
from engine.zones.problems import describe_cap, find_problems
from engine.zones.settings import (
    ANYWHERE,
    FAIR,
    MAX_SIZE,
    MAX_TYPES,
    MAX_ZONES,
    SYMMETRIC,
    MapSettings,
    ZoneType,
    describe_size,
    type_field,
)
from engine.zones.symmetry import possible_counts


def lock_problems(settings: MapSettings, kept: KeptLand) -> Iterator[Problem]:
    """Why valid settings cannot hold the locked zones."""
    if not kept.zones:
        return
    yield from (problems := list(_limit_problems(settings, kept)))
    if not problems and settings.layout == SYMMETRIC and not turns_of_locked(settings, kept):
        yield Problem(
            ("layout",),
            "On a Symmetric map every zone is a locked one turned about the centre, and these cannot be turned so "
            "within the limits and the pin. Use Fair shares or unlock them.",
        )


@lru_cache(maxsize=1)  # The form asks at every change.
def turns_of_locked(settings: MapSettings, kept: KeptLand) -> list[list[Indices]]:
    """For each number of zones that a symmetric map can have with these among them, the plots of each."""
    fewest = [max(zone_type.min_zones, zones_needed(zone_type, kept)) for zone_type in settings.types]
    pins = [row * settings.size + column for each in settings.types for column, row in kept.free_pins(each)]
    grid, counts = kept.grid_on(settings.shape), possible_counts(settings, fewest, kept.zones[0].plots)
    found = (turns_of_zones(settings.shape, grid, count) for count in counts)
    return [turns for turns in found if turns and all(any(pin in plots for plots in turns) for pin in pins)]


def _limit_problems(settings: MapSettings, kept: KeptLand) -> Iterator[Problem]:
    if kept.grid_kind != settings.grid:
        yield Problem(("grid",), "The locked zones lie on another kind of grid. Go back to it or unlock them.")
    if settings.hexagon and not kept.fits(settings.shape):
        yield Problem(("hexagon",), "The locked zones reach outside this hexagon. Go back to their map or unlock them.")
    elif not kept.fits(settings.shape):
        needed_size = describe_size(_large_enough(settings, kept).shape)
        message = f"The locked zones need a Map size of at least {needed_size}. Raise it or unlock them."
        yield Problem(("size", "height"), message)
    known = {name_key(zone_type.name) for zone_type in settings.types}
    for name in sorted({zone.type for zone in kept.zones}):
        if name_key(name) not in known:
            ids = [zone.id for zone in kept.zones if zone.type == name]
            zones_are = f"zone {ids[0]} is" if len(ids) == 1 else f"zones {listed(ids)} are"
            message = f"The type {quoted(name)} is gone, but its {zones_are} locked. Add it again or lift the lock."
            yield Problem(("types",), message)
    needed = 0
    for index, zone_type in enumerate(settings.types):
        needed += _plots_needed(zone_type, kept)
        for field, message in _type_problems(zone_type, kept):
            yield Problem((type_field(index, field),), f"{zone_type.name}: {message}. Raise it or unlock a zone.")
    if needed > settings.area_cap:
        yield Problem(
            ("size", "max_occupied"),
            f"The {_what_needs(settings.types, kept)} need {counted(needed, 'plot')}, but {describe_cap(settings)}. "
            "Raise one of those or unlock a zone.",
        )


def _large_enough(settings: MapSettings, kept: KeptLand) -> MapSettings:
    """A map that is as high as it is wide stays so. Another hexagon has its corners elsewhere, so may not do."""
    if settings.hexagon and not (settings.shape.is_hexagon and kept.fits(settings.shape)):
        settings = replace(settings, hexagon=kept.hexagon)
    height, width = kept.grid.shape
    if settings.height is None:
        return replace(settings, size=max(settings.size, width, height))
    return replace(settings, size=max(settings.size, width), height=max(settings.height, height))


def _plots_needed(zone_type: ZoneType, kept: KeptLand) -> int:
    """The plots of the type's locked zones, and one to start each further zone that it must have."""
    return sum(zone.plots for zone in kept.of_type(zone_type)) + kept.germs_needed(zone_type)


def zones_needed(zone_type: ZoneType, kept: KeptLand) -> int:
    return len(kept.of_type(zone_type)) + len(kept.free_pins(zone_type))


def _what_needs(types: Iterable[ZoneType], kept: KeptLand) -> str:
    return "locked zones, pins and Min zones" if any(map(kept.free_pins, types)) else "locked zones and Min zones"


def _type_problems(zone_type: ZoneType, kept: KeptLand) -> Iterator[tuple[str, str]]:
    zones, pins, plots = kept.of_type(zone_type), kept.free_pins(zone_type), _plots_needed(zone_type, kept)
    if zones_needed(zone_type, kept) > zone_type.max_zones:
        pinned = f" and {counted(len(pins), 'pin')} elsewhere" if pins else ""
        yield "max_zones", f"Max zones is {zone_type.max_zones:,}, with {counted(len(zones), 'zone')} locked{pinned}"
    largest = max(zones, key=lambda zone: zone.plots, default=None)
    if largest and largest.plots > (limit := zone_type.zone_max_size):
        yield "zone_max_size", f"locked zone {largest.id} has {largest.plots:,} plots, above Zone max size ({limit:,})"
    if plots > (limit := zone_type.total_max_size):
        what = _what_needs([zone_type], kept)
        yield "total_max_size", f"the {what} need {plots:,} plots, above Total max size ({limit:,})"


def settings_that_hold(settings: MapSettings, kept: KeptLand) -> MapSettings:
    """Valid settings with each limit raised just enough for the locked zones, and their missing types added back.

    Where the zones still suit no symmetric map, the layout becomes the fair one.
    """
    raised = _raised_limits(settings, kept)
    if kept.zones and raised.layout == SYMMETRIC and (find_problems(raised) or not turns_of_locked(raised, kept)):
        return replace(raised, layout=FAIR)
    return raised


def _raised_limits(settings: MapSettings, kept: KeptLand) -> MapSettings:
    types = _types_that_hold(settings.types, kept)
    # Valid settings need a plot for each pin, even one that lies on a locked zone.
    needed = max(
        sum(_plots_needed(zone_type, kept) for zone_type in types), sum(zone_type.fewest_zones for zone_type in types)
    )
    # The map grows past the locked zones only if even 100% of it would be too little.
    least = _large_enough(replace(settings, types=types, grid=kept.grid_kind or settings.grid), kept)
    for more in range(MAX_SIZE):
        width, height = (min(MAX_SIZE, side + more) for side in (least.size, least.shape.height))
        raised = replace(least, size=width, height=height, hexagon=None) if more else least
        if raised.area_cap >= needed:
            return raised
        if (area := raised.shape.area) >= needed:
            hundredths = ceil(Fraction(100 * 100 * needed, area))
            return replace(raised, max_occupied=hundredths / 100)
    raise GroundplanError(
        f"The locked zones and Min zones need {needed:,} plots, more than the largest map has. "
        "Lower Min zones or unlock a zone."
    )


def _types_that_hold(types: tuple[ZoneType, ...], kept: KeptLand) -> tuple[ZoneType, ...]:
    known = {name_key(zone_type.name) for zone_type in types}
    gone = [zone_type for zone_type in kept.types if name_key(zone_type.name) not in known]
    if len(types) + len(gone) > MAX_TYPES:
        raise GroundplanError(
            f"Adding {listed(quoted(zone_type.name) for zone_type in gone)} again would make "
            f"{len(types) + len(gone)} zone types; the limit is {MAX_TYPES}. Remove a type or unlock those zones."
        )
    raised = [_type_that_holds(zone_type, kept) for zone_type in types]
    most = sum(zone_type.max_zones for zone_type in raised) + sum(len(kept.of_type(zone_type)) for zone_type in gone)
    if most > MAX_ZONES:
        raise GroundplanError(
            f"To hold the locked zones, Max zones would add up to {most:,}, and a map holds at most {MAX_ZONES:,} "
            "zones. Lower Max zones of another type or unlock some zones."
        )
    # A type comes back with its old zone counts, as far as there is room for them. Its pins stay away: the map may
    # have shrunk since, or have other pins on their plots.
    names = known | {name_key(zone_type.name) for zone_type in gone}
    spare = MAX_ZONES - most
    for zone_type in gone:
        zones = kept.of_type(zone_type)
        unlocked = min(spare, max(0, zone_type.max_zones - len(zones)))
        spare -= unlocked
        max_zones = len(zones) + unlocked
        fitted = replace(zone_type, min_zones=min(zone_type.min_zones, max_zones), max_zones=max_zones)
        has_lost_host = zone_type.beside is not None and name_key(zone_type.beside) not in names
        fitted = replace(fitted, pins=(), place=ANYWHERE if has_lost_host else zone_type.place)
        raised.append(_type_that_holds(fitted, kept))
    return tuple(raised)


def _type_that_holds(zone_type: ZoneType, kept: KeptLand) -> ZoneType:
    return replace(
        zone_type,
        max_zones=max(zone_type.max_zones, zones_needed(zone_type, kept)),
        zone_max_size=max([zone_type.zone_max_size, *(zone.plots for zone in kept.of_type(zone_type))]),
        total_max_size=max(zone_type.total_max_size, _plots_needed(zone_type, kept)),
    )

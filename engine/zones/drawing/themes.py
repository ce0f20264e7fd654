"""A theme's colours. Each is a file in resources/themes."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import cycle

from engine.zones.appearance import COUNTRYSIDE
from engine.zones.looks import DESERT, HILLS, MARSH, MOUNTAINS, PLAIN, ROCK
from engine.zones.zone_map import ZoneMap


@dataclass(frozen=True)
class Hatching:
    mark: str  # "lines", "zigzags" or "dots"
    angles: list[float]  # a set of rows for each, in degrees up from level
    width: float = 0.028  # of a line, in lettering sizes


@dataclass(frozen=True)
class Theme:
    ink: str
    outline: str  # of roofs, shores and bridges
    halo: str
    water_ink: str
    marker: str
    pins: dict[str, str]  # by use. Any other is in ink.
    sea: str
    shallows: list[str]  # from the deepest
    wave: str
    beach: str
    grounds: dict[str, str]  # by look
    bank: str
    paving: str
    quay: str
    yard: str
    hedge: str
    tuft: str
    wood_shadow: str
    beds: list[str]
    road: str
    avenue: str  # a main road in the modern era
    rooftop: str  # what stands on a flat roof
    kerb: str
    timber: str
    stone: str
    shadow: str
    # Lists of like colours. Each zone leans to its own part of one.
    roofs: dict[str, list[str]]  # by look, and for "landmarks" and "stalls"
    crops: list[str]
    crowns: list[str]
    crown_rim: str
    sunlight: str
    furrow: str
    # Districts take these in turn, or their types' colours if there are none, faded by `wash` from 0 to 1.
    districts: list[str]
    wash: float
    # Once `districts` has run out, types take these in turn too. If the two counts share no factor, no pair repeats.
    hatchings: list[Hatching]


def mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (theirs - own) * share) for own, theirs in pairs).hex()


def district_paper(zone_map: ZoneMap, theme: Theme) -> str:
    return mixed(theme.sea if zone_map.drawing.has_sea else theme.grounds[COUNTRYSIDE], theme.halo, 0.45)


def district_colours(zone_map: ZoneMap, theme: Theme) -> dict[str, str]:
    """By the type's name."""
    types = zone_map.settings.types
    colours = cycle(theme.districts or [zone_type.colour for zone_type in types])
    return {zone_type.name: mixed(next(colours), theme.halo, theme.wash) for zone_type in types}


def district_hatchings(zone_map: ZoneMap, theme: Theme) -> dict[str, Hatching]:
    """By the type's name, for the types that have one."""
    later = zone_map.settings.types[len(theme.districts) :]
    return {zone_type.name: hatching for zone_type, hatching in zip(later, cycle(theme.hatchings))}


@cache
def theme_named(name: str) -> Theme:
    values = json.loads(files("resources").joinpath("themes", f"{name}.json").read_bytes())
    # A theme may leave out the wilder grounds.
    grounds = values["grounds"]
    likes = {HILLS: grounds[PLAIN], MOUNTAINS: grounds[ROCK], MARSH: grounds[PLAIN], DESERT: values["beach"]}
    values["grounds"] = likes | grounds
    # It may also leave out what only the modern era needs.
    values = {"outline": values["ink"], "avenue": values["road"], "rooftop": values["stone"], "pins": {}} | values
    return Theme(**values | {"hatchings": [Hatching(**each) for each in values["hatchings"]]})

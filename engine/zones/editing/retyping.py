"""Carries zone types from the form over to a map, when the user asks for it."""

from dataclasses import replace

from engine.errors import GroundplanError
from engine.text.names import is_plain, name_key
from engine.text.phrases import quoted
from engine.zones.editing.annotate import with_names_stored
from engine.zones.looks import look_of, look_setting
from engine.zones.problems import find_problems
from engine.zones.settings import ANYWHERE, SYMMETRIC, MapSettings, ZoneType, renamed
from engine.zones.zone_map import ZoneMap


def restylings(grown: MapSettings, form: MapSettings) -> dict[str, ZoneType]:
    """By a map's type, the form's type that stands for it under another name, colour or look.

    Types are paired by name. Those that are left over are paired by their position in the list.
    """
    by_name = {name_key(zone_type.name): zone_type for zone_type in form.types}
    grown_names = {name_key(zone_type.name) for zone_type in grown.types}
    unpaired = {
        place: zone_type for place, zone_type in enumerate(form.types) if name_key(zone_type.name) not in grown_names
    }
    pairs = ((old, by_name.get(name_key(old.name)) or unpaired.get(place)) for place, old in enumerate(grown.types))
    return {old.name: new for old, new in pairs if new and _style(new) != _style(old)}


def _style(zone_type: ZoneType) -> tuple[str, str, str]:
    return zone_type.name, zone_type.colour, zone_type.look


def renamed_types(grown: MapSettings, form: MapSettings) -> set[str]:
    """A map's types that the form has under another name. One with another colour or look too may be a new type."""
    by_name = {zone_type.name: zone_type for zone_type in grown.types}
    return {
        name
        for name, new in restylings(grown, form).items()
        if name_key(new.name) != name_key(name)
        and (new.colour, look_of(new)) == (by_name[name].colour, look_of(by_name[name]))
    }


def restyled(zone_map: ZoneMap, form: MapSettings) -> ZoneMap:
    for old_name, new in restylings(zone_map.settings, form).items():
        zone_map = restyle_type(zone_map, old_name, new.name, new.colour, new.look)
    return zone_map


def restyle_type(zone_map: ZoneMap, old_name: str, name: str, colour: str, look: str | None = None) -> ZoneMap:
    """Change a type's name, colour or look. None affects growth, so the seed still brings the map back."""
    old = zone_map.types_by_name().get(old_name)
    others = {name_key(zone_type.name) for zone_type in zone_map.settings.types if zone_type is not old}
    if old is None or name_key(name) in others or not is_plain(name):
        return zone_map
    if look is None:
        look = old.look or look_setting(look_of(old), name)
    if (old.name, old.colour, old.look) == (name, colour, look):
        return zone_map
    types = tuple(
        replace(zone_type, colour=colour, look=look) if zone_type is old else zone_type
        for zone_type in zone_map.settings.types
    )
    types = renamed(types, old_name, name)
    zones = tuple(replace(zone, type=name) if zone.type == old_name else zone for zone in zone_map.zones)
    writing = with_names_stored(zone_map).writing
    if zone_map.settings.layout == SYMMETRIC:  # A zone that is named for its player follows.
        others_names = {key: each for key, each in writing.suggested_names.items() if each != old_name}
        writing = replace(writing, suggested_names=others_names)
    return replace(zone_map, settings=replace(zone_map.settings, types=types), zones=zones, writing=writing)


def grow_alike(first: MapSettings, second: MapSettings) -> bool:
    """Whether they differ only in their types' names, colours and looks."""
    return _without_looks(first) == _without_looks(second)


def _without_looks(settings: MapSettings) -> MapSettings:
    """Only what decides how a map grows. With names gone, a type that starts beside another refers to its index."""
    numbers = {name_key(zone_type.name): str(number) for number, zone_type in enumerate(settings.types)}
    types = (
        replace(
            zone_type, name="", colour="", look="", place=numbers.get(name_key(zone_type.beside or ""), zone_type.place)
        )
        for zone_type in settings.types
    )
    return replace(settings, types=tuple(types))


def with_type(zone_map: ZoneMap, zone_type: ZoneType) -> ZoneMap:
    """The map with a type that it was not grown with, so that zones can be given it.

    The type comes without its place and pins if they do not suit this map.
    """
    if zone_type.name in zone_map.types_by_name():
        return zone_map
    plain = replace(zone_type, place=ANYWHERE, pins=())
    # A symmetric map takes only some numbers of zones, so there the type must not ask for more.
    for added in (zone_type, replace(plain, min_zones=0) if zone_map.settings.layout == SYMMETRIC else plain):
        settings = replace(zone_map.settings, types=(*zone_map.settings.types, added))
        if not (problems := find_problems(settings)):
            return replace(zone_map, settings=settings, edited=True)
    raise GroundplanError(f"This map has no room for the type {quoted(zone_type.name)}. With it: {problems[0].message}")

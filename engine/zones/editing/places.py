"""Writing on a town's buildings, streets and river. The town itself never changes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from engine.errors import GroundplanError
from engine.seeds import Stream
from engine.text.names import name_key
from engine.zones.appearance import Place
from engine.zones.editing.annotate import rewritten
from engine.zones.naming.set_file import PLACE, RIVER
from engine.zones.town_model import HOUSE, ROAD, STREET, Building, River, Street
from engine.zones.writing_rules import clean_name, clean_place
from engine.zones.zone_map import ZoneMap


def building_of(zone_map: ZoneMap, building_id: int) -> Building | None:
    buildings = zone_map.town.buildings if zone_map.town else ()
    return next((each for each in buildings if each.id == building_id), None)


def street_of(zone_map: ZoneMap, street_id: int) -> Street | River | None:
    streets = zone_map.town.streets_and_river if zone_map.town else ()
    return next((each for each in streets if each.id == street_id), None)


def place_of(zone_map: ZoneMap, building_id: int) -> Place:
    """What is written on any building, though it may have no name."""
    building = building_of(zone_map, building_id)
    return zone_map.writing.places.get(building_id) or (_suggested(building) if building else Place(""))


def _suggested(building: Building) -> Place:
    return Place(building.name, building.use, is_secret=not building.name)


def change_place(zone_map: ZoneMap, building_id: int, **changes: Any) -> ZoneMap:
    """`changes` are fields of the Place. One that the user makes starts secret, and a suggested one public."""
    if not (building := building_of(zone_map, building_id)):
        raise GroundplanError("That building is no longer on the map. Choose another.")
    place = clean_place(replace(place_of(zone_map, building_id), **changes))
    places = {**zone_map.writing.places, building_id: place}
    if place == _suggested(building):
        del places[building_id]
    return rewritten(zone_map, places=places)


def reroll_place_name(zone_map: ZoneMap, building_id: int, seed: str) -> ZoneMap:
    name = suggest_place_name(zone_map, place_of(zone_map, building_id).use, seed)
    return change_place(zone_map, building_id, name=name)


def suggest_place_name(zone_map: ZoneMap, use: str, seed: str) -> str:
    """For a building or a marker. It is a name that the map does not have yet."""
    taken = [*(each.name for each in zone_map.places.values()), *(each.label for each in zone_map.writing.markers)]
    return free_name(zone_map, use or HOUSE, Stream(seed, "place name"), taken)


def rename_street(zone_map: ZoneMap, street_id: int, name: str | None) -> ZoneMap:
    """Or the river. An empty name hides the suggested one, and None brings it back."""
    street = _check_street(zone_map, street_id)
    name = street.name if name is None else clean_name(name, "A street’s name")
    names = {**zone_map.writing.street_names, street_id: name}
    if name == street.name:
        del names[street_id]
    return rewritten(zone_map, street_names=names)


def reroll_street_name(zone_map: ZoneMap, street_id: int, seed: str) -> ZoneMap:
    street = _check_street(zone_map, street_id)
    kind = RIVER if isinstance(street, River) else ROAD if street.kind == ROAD else STREET
    name = free_name(zone_map, kind, Stream(seed, "place name"), zone_map.street_names.values())
    return rename_street(zone_map, street_id, name)


def _check_street(zone_map: ZoneMap, street_id: int) -> Street | River:
    if not (street := street_of(zone_map, street_id)):
        raise GroundplanError("That street is no longer on the map. Choose another.")
    return street


def free_name(zone_map: ZoneMap, kind: str, stream: Stream, taken: Iterable[str]) -> str:
    """For a building of this use, or a street of this kind. If the name set has none left, it is one that is taken."""
    name_set = zone_map.name_set
    return name_set.draw_free(PLACE + kind, stream, set(map(name_key, taken))) or name_set.draw(PLACE + kind, stream)

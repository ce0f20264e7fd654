"""Questions about the items on a map: its buildings, markers, streets, river and battle maps.

An item is named as a label's `Subject` is: by its kind, and its ID or its index.
"""

from typing import Any

from engine.zones.appearance import PLOTS, TOWN, Marker, Place
from engine.zones.battle.saved import BATTLE_MAP
from engine.zones.drawing.text import MARKER, PLACE, Subject
from engine.zones.editing import annotate, places
from engine.zones.town_model import River
from engine.zones.zone_map import ZoneMap

PUBLIC_WORDS, SECRET_WORDS = "Public: on the players’ handout", "Secret: left off the handout"


def written_on(zone_map: ZoneMap, item: Subject) -> Place | Marker:
    """Of a building or a marker. Both have a `use`, a `note` and `is_secret`."""
    kind, number = item
    if kind == PLACE:
        return places.place_of(zone_map, number)
    return zone_map.writing.markers[number] if number < len(zone_map.writing.markers) else Place("")


def with_changes(zone_map: ZoneMap, /, item: Subject, **changes: Any) -> ZoneMap:
    kind, number = item
    return (places.change_place if kind == PLACE else annotate.change_marker)(zone_map, number, **changes)


def kind_in_words(zone_map: ZoneMap, item: Subject) -> str:
    """Such as "Inn", "Marker" or "River"."""
    kind, number = item
    if kind in (PLACE, MARKER):
        return zone_map.drawing.use_in_words(written_on(zone_map, item).use).capitalize()
    if kind == BATTLE_MAP:
        return "Battle map"
    street = places.street_of(zone_map, number)
    return "River" if isinstance(street, River) else street.kind.capitalize() if street else ""


def shows_item(zone_map: ZoneMap, item: Subject) -> bool:
    """Whether the map has it, and draws it in its present style."""
    kind, number = item
    if kind == MARKER:
        return zone_map.drawing.style != PLOTS and number < len(zone_map.writing.markers)
    if kind == BATTLE_MAP:
        return zone_map.drawing.style == TOWN and number < len(zone_map.writing.battle_maps)
    find = places.building_of if kind == PLACE else places.street_of
    return zone_map.drawing.style == TOWN and find(zone_map, number) is not None


def is_still_there(item: Subject, old: ZoneMap, new: ZoneMap) -> bool:
    """A marker's index passes to another when one is removed, and a town that is built afresh uses its IDs again."""
    if item[0] == MARKER:
        return len(new.writing.markers) == len(old.writing.markers) and shows_item(new, item)
    if item[0] == BATTLE_MAP:  # So does a battle map's.
        return len(new.writing.battle_maps) == len(old.writing.battle_maps) and shows_item(new, item)
    if item[0] == PLACE and places.building_of(old, item[1]) != places.building_of(new, item[1]):
        return False
    return shows_item(new, item) and bool(old.town and new.town and old.town.seed == new.town.seed)

"""The commands for the items on a map: its buildings, markers, streets, river and battle maps. Each is one undo step.

An item is named as a label's `Subject` is: by its kind, and its ID or its index.
"""

from typing import Any

from app.zones.document.map_document import MapDocument
from engine.seeds import new_seed
from engine.zones.appearance import Marker, Place
from engine.zones.battle.saved import BATTLE_MAP, remove_battle_map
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
        return (written_on(zone_map, item).use or "marker").capitalize()
    if kind == BATTLE_MAP:
        return "Battle map"
    street = places.street_of(zone_map, number)
    return "River" if isinstance(street, River) else street.kind.capitalize() if street else ""


class ItemCommands:
    def __init__(self, document: MapDocument) -> None:
        self._document = document

    def change(self, item: Subject, **changes: Any) -> None:
        self._document.apply("Changing the place", with_changes, item, **changes)

    def reroll_name(self, item: Subject) -> None:
        (kind, number), seed = item, new_seed()

        def reroll(old: ZoneMap) -> ZoneMap:
            if kind == MARKER:
                name = places.suggest_place_name(old, written_on(old, item).use, seed)
                return annotate.change_marker(old, number, name)
            return (places.reroll_place_name if kind == PLACE else places.reroll_street_name)(old, number, seed)

        self._document.apply("Changing the name", reroll)

    def show_street_name(self, street_id: int, is_shown: bool) -> None:
        def show(old: ZoneMap) -> ZoneMap:
            new = places.rename_street(old, street_id, None if is_shown else "")
            lacks_name = is_shown and street_id not in new.street_names
            return places.reroll_street_name(new, street_id, new_seed()) if lacks_name else new

        self._document.apply("Changing the name", show)

    def remove(self, item: Subject) -> None:
        """A building, a marker or a battle map."""
        kind, number = item
        if kind == MARKER:
            self._document.apply("Removing the marker", annotate.remove_marker, number)
        elif kind == BATTLE_MAP:
            self._document.apply("Removing the battle map", remove_battle_map, number)
        else:
            from engine.zones.editing.town import remove_building  # It is slow to import, and Plots does without it.

            self._document.apply("Removing the building", remove_building, number)

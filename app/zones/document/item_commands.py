"""The commands for a map's buildings, markers, streets, river and battle maps. Each is one undo step."""

from typing import Any

from app.zones.document.items import with_changes, written_on
from app.zones.document.map_document import MapDocument
from engine.seeds import new_seed
from engine.zones.battle.saved import BATTLE_MAP, remove_battle_map
from engine.zones.drawing.text import MARKER, PLACE, Subject
from engine.zones.editing import annotate, places
from engine.zones.zone_map import ZoneMap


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

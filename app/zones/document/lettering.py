"""The commands that write on the map. Each is one step to undo.

One that is refused, such as a name that is taken, changes nothing and is reported under the command's own title.
"""

from collections.abc import Callable

from app.zones.document.map_document import MapDocument
from engine.seeds import new_seed
from engine.zones import lettering
from engine.zones.shape import Point
from engine.zones.zone_map import ZoneMap


class Lettering:
    def __init__(self, document: MapDocument) -> None:
        self._document = document

    def rename(self, zone_id: int, name: str) -> None:
        self._edit("Renaming the zone", lambda old: lettering.rename_zone(old, zone_id, name))

    def reroll_name(self, zone_id: int) -> None:
        self._edit("Renaming the zone", lambda old: lettering.reroll_name(old, zone_id, new_seed()))

    def set_note(self, zone_id: int, note: str) -> None:
        self._edit("Keeping the note", lambda old: lettering.set_note(old, zone_id, note))

    def set_title(self, title: str) -> None:
        self._edit("Changing the title", lambda old: lettering.set_title(old, title))

    def reroll_title(self) -> None:
        self._edit("Changing the title", lambda old: lettering.reroll_title(old, new_seed()))

    def move_label(self, zone_id: int, spot: Point | None) -> None:
        self._edit("Moving the label", lambda old: lettering.move_label(old, zone_id, spot))

    def add_marker(self, label: str, spot: Point) -> None:
        self._edit("Adding the marker", lambda old: lettering.add_marker(old, label, spot))

    def change_marker(self, index: int, label: str | None = None, spot: Point | None = None) -> None:
        self._edit("Changing the marker", lambda old: lettering.change_marker(old, index, label, spot))

    def remove_marker(self, index: int) -> None:
        self._edit("Removing the marker", lambda old: lettering.remove_marker(old, index))

    def _edit(self, title: str, change: Callable[[ZoneMap], ZoneMap]) -> None:
        self._document.edit(lambda old, _: change(old), title=title)

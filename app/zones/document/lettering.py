"""The commands that change the writing without typing. Each is one step to undo.

One that is refused changes nothing and is reported under the command's own title.
"""

from collections.abc import Callable

from app.zones.document.map_document import MapDocument
from engine.seeds import new_seed
from engine.zones.editing import annotate
from engine.zones.grid.shape import Point
from engine.zones.zone_map import ZoneMap


class Lettering:
    def __init__(self, document: MapDocument) -> None:
        self._document = document

    def reroll_name(self, zone_id: int) -> None:
        self._edit("Renaming the zone", lambda old: annotate.reroll_name(old, zone_id, new_seed()))

    def reroll_title(self) -> None:
        self._edit("Changing the title", lambda old: annotate.reroll_title(old, new_seed()))

    def move_label(self, zone_id: int, spot: Point | None) -> None:
        self._edit("Moving the label", lambda old: annotate.move_label(old, zone_id, spot))

    def move_marker(self, index: int, spot: Point) -> None:
        self._edit("Moving the marker", lambda old: annotate.change_marker(old, index, spot=spot))

    def set_marker_secret(self, index: int, is_secret: bool) -> None:
        self._edit("Changing the marker", lambda old: annotate.set_marker_secret(old, index, is_secret))

    def remove_marker(self, index: int) -> None:
        self._edit("Removing the marker", lambda old: annotate.remove_marker(old, index))

    def _edit(self, title: str, change: Callable[[ZoneMap], ZoneMap]) -> None:
        self._document.edit(lambda old, _: change(old), title=title)

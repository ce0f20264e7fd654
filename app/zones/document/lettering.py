"""The commands that write on the map, or change how it is drawn. Each is one step to undo.

One that is refused, such as a name that is taken, changes nothing and is shown as the message of a failed edit.
"""

from app.zones.document.map_document import MapDocument
from engine.seeds import new_seed
from engine.zones import lettering
from engine.zones.drawing import Drawing
from engine.zones.shape import Point


class Lettering:
    def __init__(self, document: MapDocument) -> None:
        self._document = document

    def rename(self, zone_id: int, name: str) -> None:
        self._document.edit(lambda old, _: lettering.rename_zone(old, zone_id, name))

    def reroll_name(self, zone_id: int) -> None:
        self._document.edit(lambda old, _: lettering.reroll_name(old, zone_id, new_seed()))

    def set_note(self, zone_id: int, note: str) -> None:
        self._document.edit(lambda old, _: lettering.set_note(old, zone_id, note))

    def set_title(self, title: str) -> None:
        self._document.edit(lambda old, _: lettering.set_title(old, title))

    def reroll_title(self) -> None:
        self._document.edit(lambda old, _: lettering.reroll_title(old, new_seed()))

    def move_label(self, zone_id: int, spot: Point | None) -> None:
        self._document.edit(lambda old, _: lettering.move_label(old, zone_id, spot))

    def add_marker(self, label: str, spot: Point) -> None:
        self._document.edit(lambda old, _: lettering.add_marker(old, label, spot))

    def change_marker(self, index: int, label: str | None = None, spot: Point | None = None) -> None:
        self._document.edit(lambda old, _: lettering.change_marker(old, index, label, spot))

    def remove_marker(self, index: int) -> None:
        self._document.edit(lambda old, _: lettering.remove_marker(old, index))

    def set_drawing(self, drawing: Drawing) -> None:
        self._document.set_drawing(drawing)

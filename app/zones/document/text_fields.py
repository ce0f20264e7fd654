"""A map's title, names, labels and notes as text fields. Each key press goes straight into the document."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from app.zones.document.items import with_changes, written_on
from app.zones.document.map_document import MapDocument
from engine.errors import GroundplanError
from engine.text.names import plain_line
from engine.text.notes import plain_note
from engine.zones.appearance import MARKERS
from engine.zones.battle.saved import BATTLE_MAP, change_battle_map
from engine.zones.drawing.text import MARKER, PLACE, Subject
from engine.zones.editing import annotate, places
from engine.zones.grid.shape import Point
from engine.zones.zone_map import ZoneMap


@dataclass(frozen=True)
class TextField:
    read: Callable[[ZoneMap], str]
    write: Callable[[ZoneMap, str], ZoneMap]
    # The title of the error message if Enter refuses the text. Without one, Enter does nothing.
    action: str = ""
    is_note: bool = False
    # Whether empty text is written too. Otherwise the map keeps what it had.
    may_be_empty: bool = False

    def room(self, zone_map: ZoneMap) -> int:
        """How many characters the map's other notes leave for this one."""
        return annotate.room_for_notes(zone_map) + len(self.read(zone_map))


def title_field() -> TextField:
    return TextField(lambda zone_map: zone_map.title, annotate.set_title, "Changing the title")


def name_field(zone_id: int) -> TextField:
    def write(zone_map: ZoneMap, name: str) -> ZoneMap:
        return annotate.rename_zone(zone_map, zone_id, name)

    return TextField(lambda zone_map: zone_map.names.get(zone_id, ""), write, "Renaming the zone")


def note_field(zone_id: int) -> TextField:
    def write(zone_map: ZoneMap, note: str) -> ZoneMap:
        return annotate.set_note(zone_map, zone_id, note)

    return TextField(lambda zone_map: zone_map.writing.notes.get(zone_id, ""), write, is_note=True, may_be_empty=True)


def item_name_field(item: Subject) -> TextField:
    """Of a building, a marker, a street, the river or a battle map."""
    kind, number = item
    if kind == MARKER:
        return marker_field(number)
    if kind == BATTLE_MAP:
        return TextField(
            lambda zone_map: "".join(each.name for each in zone_map.writing.battle_maps[number : number + 1]),
            lambda zone_map, name: change_battle_map(zone_map, number, name=name),
            may_be_empty=True,
        )
    if kind == PLACE:
        return TextField(
            lambda zone_map: places.place_of(zone_map, number).name,
            lambda zone_map, name: places.change_place(zone_map, number, name=name),
            may_be_empty=True,
        )
    return TextField(
        lambda zone_map: zone_map.street_names.get(number, ""),
        lambda zone_map, name: places.rename_street(zone_map, number, name),
        may_be_empty=True,
    )


def item_note_field(item: Subject) -> TextField:
    """Of a building or a marker."""
    return TextField(
        lambda zone_map: written_on(zone_map, item).note,
        lambda zone_map, note: with_changes(zone_map, item, note=note),
        is_note=True,
        may_be_empty=True,
    )


def marker_field(index: int, new_spot: Point | None = None) -> TextField:
    """With a `new_spot`, it is the label of a marker that the first letter puts there."""

    def read(zone_map: ZoneMap) -> str:
        markers = zone_map.writing.markers
        return markers[index].label if index < len(markers) else ""

    def write(zone_map: ZoneMap, label: str) -> ZoneMap:
        if read(zone_map) or not new_spot:
            return annotate.change_marker(zone_map, index, label)
        with_markers = replace(zone_map.drawing, extras=zone_map.drawing.extras | {MARKERS})
        return annotate.add_marker(annotate.with_drawing(zone_map, with_markers), label, new_spot)

    return TextField(read, write)


class Typing:
    """A run of typing in one field of the map on screen, which is one step to undo.

    While the text cannot be used, such as a name that is empty or taken, the map has what it had before the run.
    A note that would pass the map's limit is cut short.
    """

    def __init__(self, document: MapDocument, field: TextField) -> None:
        self._document, self._field = document, field
        shown = document.result
        self._identity = shown and shown.identity
        # The map's text in this field after the last key press.
        self.text = field.read(shown.zone_map) if shown else ""
        self._typed: str | None = None
        self._problem = ""

    @property
    def is_stale(self) -> bool:
        """Whether something else, such as Undo, has changed this text or replaced the map."""
        shown = self._document.result
        return shown is not None and (
            shown.identity is not self._identity or self._field.read(shown.zone_map) != self.text
        )

    def type(self, text: str) -> None:
        field = self._field
        typed = self._typed = plain_note(text) if field.is_note else plain_line(text)

        def change(before: ZoneMap) -> ZoneMap:
            try:
                fitting = typed[: field.room(before)] if field.is_note else typed
                after, problem = field.write(before, fitting) if typed or field.may_be_empty else before, ""
            except GroundplanError as error:
                after, problem = before, str(error)
            if problem or self._problem:
                self._document.services.say(problem)
            self.text, self._problem = field.read(after), problem
            return after

        self._document.edit_text(self, change)

    def confirm(self) -> None:
        """For Enter. An empty name or title now asks for a suggestion, and one that cannot be used is refused."""
        if (typed := self._typed) is not None and self._field.action and (not typed or typed != self.text):
            self._document.edit(lambda old, _: self._field.write(old, typed), title=self._field.action)

    def revert(self) -> None:
        """For Esc."""
        self._document.edit_text(self, lambda before: before)

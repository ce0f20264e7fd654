"""The commands of the hand tools. Each is one edit of the document, and so one step to undo."""

from collections.abc import Collection
from functools import partial

from app.zones.document.map_document import MapDocument
from engine.text.names import name_key
from engine.text.phrases import counted
from engine.zones.editing import change_type, fill_pinholes, paint_plots, unused_zone_id
from engine.zones.locks import with_locks
from engine.zones.retyping import restyled, with_type
from engine.zones.settings import ZoneType
from engine.zones.shape import Plot
from engine.zones.zone_map import ZoneMap


class Handwork:
    def __init__(self, document: MapDocument) -> None:
        self._document = document

    @property
    def is_selection_locked(self) -> bool:
        shown, selection = self._document.result, self._document.selection
        return bool(shown and selection and selection <= shown.art.locked)

    def types(self) -> list[ZoneType]:
        """What a zone can be given: the map's types, and those that only the form has so far."""
        document = self._document
        own = document.result.zone_map.settings.types if document.result else ()
        names = {name_key(kind.name) for kind in own}
        in_form = () if document.form_problems else document.form.types
        return [*own, *(kind for kind in in_form if name_key(kind.name) not in names)]

    def set_locked(self, zone_ids: frozenset[int], is_locked: bool) -> None:
        self._document.edit(lambda old: with_locks(old, old.locked | zone_ids if is_locked else old.locked - zone_ids))

    def toggle_lock(self) -> None:
        ids = self._document.selection
        self._document.edit(lambda old: with_locks(old, old.locked - ids if ids <= old.locked else old.locked | ids))

    def unlock_all(self) -> None:
        self._document.edit(lambda old: with_locks(old, frozenset()))

    def change_type(self, zone_type: ZoneType) -> None:
        ids = self._document.selection
        self._document.edit(lambda old: change_type(with_type(old, zone_type), ids, zone_type.name))

    def restyle(self) -> None:
        """Give the map on screen the form's names and colours."""
        self._document.edit(partial(restyled, form=self._document.form))

    def paint(self, plots: Collection[Plot], target: int | ZoneType) -> None:
        """With a zone's ID, with 0 to erase, or with the type of a new zone."""

        def paint(old: ZoneMap) -> ZoneMap:
            if isinstance(target, int):
                return paint_plots(old, plots, target)
            typed = with_type(old, target)
            painted = paint_plots(typed, plots, unused_zone_id(old), target.name)
            return old if painted is typed else painted

        def report(old: ZoneMap, new: ZoneMap) -> None:
            if new_zones := frozenset(new.type_names()) - frozenset(old.type_names()):
                self._document.select(new_zones)  # so that the next stroke goes on with it
            under_brush = {int(old.grid[row, column]) for column, row in plots}
            if (under_brush & old.locked) - {target}:
                self._document.services.say("Locked zones are safe from the brush. Unlock one to change it.")

        self._document.edit(paint, report)

    def fill_pinholes(self) -> None:
        def report(old: ZoneMap, new: ZoneMap) -> None:
            filled = new.used_plots - old.used_plots
            message = f"Filled {counted(filled, 'pinhole')}." if filled else "This map has no pinholes to fill."
            self._document.services.say(message)

        self._document.edit(fill_pinholes, report)

"""The commands that lock, paint, retype, name, merge and delete zones, and place pins. Each is one undo step."""

from collections.abc import Callable, Collection
from dataclasses import replace

from app.zones.document.map_document import MapDocument
from engine.progress import Progress
from engine.seeds import new_seed
from engine.text.names import name_key
from engine.text.phrases import counted
from engine.zones.editing.annotate import hide_names, move_label, reroll_name, reroll_title
from engine.zones.editing.brushes import change_type, fill_from, fill_pinholes, paint_plots, unused_zone_id
from engine.zones.editing.locks import with_locks
from engine.zones.editing.retyping import restyled, with_type
from engine.zones.editing.whole_zones import delete_zones, merge_zones, tidy_corners
from engine.zones.grid.shape import Plot, Point
from engine.zones.grid.turns import centre_plot
from engine.zones.growth.reroll import reroll_zones
from engine.zones.settings import SYMMETRIC, ZoneType
from engine.zones.zone_map import ZoneMap


def shown_pins(document: MapDocument) -> dict[Plot, str]:
    """The colour of each pin. Pins belong to the form, so they show only on a map of the form's shape."""
    fits = document.result and document.result.zone_map.shape == document.form.shape
    return {pin: zone_type.colour for zone_type in document.form.types for pin in zone_type.pins} if fits else {}


def toggle_pin(document: MapDocument, plot: Plot, type_name: str) -> None:
    form, shown = document.form, document.result
    if not shown or shown.zone_map.shape != form.shape:
        document.services.say("The form asks for another size or grid. Generate first, and then drop pins.")
        return
    if not form.shape.contains(plot):
        return
    if any(plot in zone_type.pins for zone_type in form.types):
        types = [
            replace(zone_type, pins=tuple(pin for pin in zone_type.pins if pin != plot)) for zone_type in form.types
        ]
        message = "Pin removed."
    elif form.layout == SYMMETRIC and plot == centre_plot(form.shape):
        document.services.say("The centre plot of a Symmetric map stays empty. Drop the pin on another.")
        return
    elif form.layout == SYMMETRIC:
        types = [replace(zone_type, pins=(plot,) if zone_type.name == type_name else ()) for zone_type in form.types]
        message = f"At each Generate, a zone of {type_name} will start here, and the others opposite or around."
    else:
        types = [_with_pin(zone_type, plot) if zone_type.name == type_name else zone_type for zone_type in form.types]
        message = f"At each Generate, a zone of {type_name} will start here."
    document.edit_form(replace(form, types=tuple(types)))
    document.services.say(message)


def _with_pin(zone_type: ZoneType, plot: Plot) -> ZoneType:
    """A type has no more pins than zones, so its oldest pin may be dropped."""
    return replace(zone_type, pins=(*zone_type.pins, plot)[-max(1, zone_type.max_zones) :])


def clear_pins(document: MapDocument) -> None:
    document.edit_form(
        replace(document.form, types=tuple(replace(zone_type, pins=()) for zone_type in document.form.types))
    )


# What a brush paints: a zone's ID, 0 to erase, or the type of a new zone.
Target = int | ZoneType


class ZoneCommands:
    def __init__(self, document: MapDocument) -> None:
        self._document = document

    @property
    def is_selection_locked(self) -> bool:
        shown, selection = self._document.result, self._document.selection
        return bool(shown and selection and selection <= shown.art.locked)

    def types(self) -> list[ZoneType]:
        """The types that a zone can be changed to: the map's own, and those that only the form has so far."""
        document = self._document
        own = document.result.zone_map.settings.types if document.result else ()
        names = {name_key(zone_type.name) for zone_type in own}
        in_form = () if document.form_problems else document.form.types
        return [*own, *(zone_type for zone_type in in_form if name_key(zone_type.name) not in names)]

    def set_locked(self, zone_ids: frozenset[int], is_locked: bool) -> None:
        self._document.edit(
            lambda old, _: with_locks(old, old.locked | zone_ids if is_locked else old.locked - zone_ids)
        )

    def toggle_lock(self) -> None:
        ids = self._document.selection
        self._document.edit(lambda old, _: with_locks(old, old.locked - ids if ids <= old.locked else old.locked | ids))

    def unlock_all(self) -> None:
        self._document.edit(lambda old, _: with_locks(old, frozenset()))

    def change_type(self, zone_type: ZoneType) -> None:
        ids = self._document.selection
        self._document.edit(lambda old, _: change_type(with_type(old, zone_type), ids, zone_type.name))

    def use_looks_of_form(self) -> None:
        """Give the map on screen the form's names, colours and looks."""
        form = self._document.form
        self._document.edit(lambda old, _: restyled(old, form))

    @property
    def are_names_hidden(self) -> bool:
        shown, selection = self._document.result, self._document.selection
        return bool(shown and selection and selection <= shown.zone_map.writing.hidden_names)

    def toggle_names(self) -> None:
        """Hide the names of the selected zones, or show them again."""
        self._document.apply("Hiding the name", hide_names, self._document.selection, not self.are_names_hidden)

    def move_label(self, zone_id: int, spot: Point | None) -> None:
        self._document.apply("Moving the label", move_label, zone_id, spot)

    def reroll_name(self, zone_id: int) -> None:
        self._document.apply("Renaming the zone", reroll_name, zone_id, new_seed())

    def reroll_title(self) -> None:
        self._document.apply("Changing the title", reroll_title, new_seed())

    def paint(self, plots: Collection[Plot], target: Target) -> None:
        self._paint(lambda old, zone_id, name: paint_plots(old, plots, zone_id, name), plots, target)

    def fill(self, plot: Plot, target: Target) -> None:
        self._paint(lambda old, zone_id, name: fill_from(old, plot, zone_id, name), [plot], target)

    def delete(self) -> None:
        self._edit_selection(lambda old, ids, _: delete_zones(old, ids))

    def merge(self) -> None:
        self._edit_selection(lambda old, ids, _: merge_zones(old, ids))

    def reroll(self) -> None:
        self._edit_selection(lambda old, ids, progress: reroll_zones(old, ids, new_seed(), progress))

    def tidy_corners(self) -> None:
        def report(old: ZoneMap, new: ZoneMap) -> None:
            moved = int((old.grid != new.grid).sum())
            message = f"Tidied {counted(moved, 'plot')}." if moved else "No unlocked plot hangs on by a corner."
            self._document.services.say(message)

        self._document.edit(lambda old, _: tidy_corners(old), report)

    def fill_pinholes(self) -> None:
        def report(old: ZoneMap, new: ZoneMap) -> None:
            filled = new.used_plots - old.used_plots
            message = f"Filled {counted(filled, 'pinhole')}." if filled else "This map has no pinholes to fill."
            self._document.services.say(message)

        self._document.edit(lambda old, _: fill_pinholes(old), report)

    def _paint(
        self, paint: Callable[[ZoneMap, int, str | None], ZoneMap], plots: Collection[Plot], target: Target
    ) -> None:
        def change(old: ZoneMap, _: Progress) -> ZoneMap:
            if isinstance(target, int):
                return paint(old, target, None)
            typed = with_type(old, target)
            painted = paint(typed, unused_zone_id(old), target.name)
            return old if painted is typed else painted

        def report(old: ZoneMap, new: ZoneMap) -> None:
            if new_zones := frozenset(new.type_names()) - frozenset(old.type_names()):
                self._document.select(new_zones)  # so that the next stroke goes on with it
            under_brush = {int(old.grid[row, column]) for column, row in filter(old.shape.contains, plots)}
            if (under_brush & old.locked) - {target}:
                self._document.services.say("Locked zones are safe from the brush. Unlock one to change it.")

        self._document.edit(change, report)

    def _edit_selection(self, change: Callable[[ZoneMap, frozenset[int], Progress], ZoneMap]) -> None:
        def report(old: ZoneMap, new: ZoneMap) -> None:
            if locked := ids & old.locked:
                self._document.services.say(f"Left {counted(len(locked), 'locked zone')} alone. Unlock to change.")
            elif new is old and old.locked and old.settings.layout == SYMMETRIC:
                self._document.services.say("That changed nothing. A locked zone keeps the others in its shape.")
            elif new is old:
                self._document.services.say(
                    "That changed nothing. Select the zones around it too, to give it more room."
                )

        ids = self._document.selection
        self._document.edit(lambda old, progress: change(old, ids, progress), report)

"""Pins belong to the form, but are dropped on the map on screen."""

from dataclasses import replace

from app.zones.document.map_document import MapDocument
from engine.zones.grid.shape import Plot
from engine.zones.settings import ZoneType


def shown_pins(document: MapDocument) -> dict[Plot, str]:
    """The colour of each. There are none to show on a map of another shape than the form's."""
    fits = document.result and document.result.zone_map.shape == document.form.shape
    return {pin: kind.colour for kind in document.form.types for pin in kind.pins} if fits else {}


def toggle_pin(document: MapDocument, plot: Plot, type_name: str) -> None:
    form, shown = document.form, document.result
    if not shown or shown.zone_map.shape != form.shape:
        document.services.say("The form asks for another size or grid. Generate first, and then drop pins.")
        return
    if not form.shape.contains(plot):
        return
    if any(plot in kind.pins for kind in form.types):
        types = [replace(kind, pins=tuple(pin for pin in kind.pins if pin != plot)) for kind in form.types]
        message = "Pin removed."
    else:
        types = [_with_pin(kind, plot) if kind.name == type_name else kind for kind in form.types]
        message = f"At each Generate, a zone of {type_name} will start here."
    document.edit_form(replace(form, types=tuple(types)))
    document.services.say(message)


def _with_pin(kind: ZoneType, plot: Plot) -> ZoneType:
    """A type has no more pins than zones, so its oldest pin makes way."""
    return replace(kind, pins=(*kind.pins, plot)[-max(1, kind.max_zones) :])


def clear_pins(document: MapDocument) -> None:
    document.edit_form(replace(document.form, types=tuple(replace(kind, pins=()) for kind in document.form.types)))

"""Pins belong to the form, but are dropped on the map on screen."""

from dataclasses import replace

from app.zones.document.map_document import MapDocument
from engine.zones.grid.shape import Plot
from engine.zones.settings import ZoneType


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

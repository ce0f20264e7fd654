"""The keys of a map's file that say how it is drawn, and what is written on it. Each may be left out."""

from collections.abc import Collection, Mapping
from typing import Any

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.text.names import name_key, squash
from engine.text.notes import clean_note
from engine.text.numbers import parse_number
from engine.text.phrases import did_you_mean, listed, quoted
from engine.zones.appearance import Drawing, Marker, Writing
from engine.zones.formats.map_fields import read_flag, read_list
from engine.zones.grid.shape import Point, Shape
from engine.zones.writing_rules import MAX_LENGTH_OF_ALL_NOTES, check_amounts, clean_marker, clean_name, spot_on
from engine.zones.zone_map import ZoneMap

MAP_KEYS = ("title", "title_typed", "markers", "drawing")
ZONE_KEYS = ("name", "name_typed", "note", "label_spot")

# The first of each is the usual one.
_CHOICES = {
    "style": ("plots", "districts", "town"),
    "theme": ("colour", "parchment", "ink"),
    "surround": ("sea", "countryside"),
}
_EXTRAS = ("names", "markers", "title", "compass", "scale_bar", "legend")


def map_keys(zone_map: ZoneMap) -> dict[str, Any]:
    drawing, writing = zone_map.drawing, zone_map.writing
    return {
        "title": zone_map.title,
        "title_typed": bool(writing.title),
        "markers": [
            {"label": marker.label, "spot": list(marker.spot)} | ({} if marker.is_secret else {"secret": False})
            for marker in writing.markers
        ],
        "drawing": {
            "style": drawing.style,
            "theme": drawing.theme,
            "surround": drawing.surround,
            "wall": drawing.has_wall,
            "extras": [extra for extra in _EXTRAS if extra in drawing.extras],
        },
    }


def zone_keys(zone_map: ZoneMap, zone_id: int) -> dict[str, Any]:
    writing = zone_map.writing
    spot = writing.label_spots.get(zone_id)
    return {
        "name": zone_map.names[zone_id],
        "name_typed": zone_id in writing.names,
        "note": writing.notes.get(zone_id, ""),
        "label_spot": spot and list(spot),
    }


def read_drawing(fields: dict[str, Any]) -> Drawing:
    own = known_fields(fields.get("drawing") or {}, "“drawing”", (), (*_CHOICES, "wall", "extras"))
    style, theme, surround = (_one_of(own.get(key, each[0]), each, key) for key, each in _CHOICES.items())
    extras = read_list(own, "extras") if "extras" in own else _EXTRAS
    chosen = frozenset(_one_of(extra, _EXTRAS, "extra") for extra in extras)
    return Drawing(style, theme, surround, read_flag(own, "wall"), chosen)


def read_writing(fields: dict[str, Any], zones: Mapping[int, dict[str, Any]], shape: Shape) -> Writing:
    names, notes, spots = _read_names(zones), {}, {}
    for zone_id, zone in zones.items():
        what = f"The note of zone {zone_id}"
        if note := clean_note(_text(zone.get("note"), what), what, MAX_LENGTH_OF_ALL_NOTES):
            notes[zone_id] = note
        if zone.get("label_spot") is not None:
            spots[zone_id] = spot_on(shape, _spot(zone["label_spot"], f"Zone {zone_id}: “label_spot”"))
    title = clean_name(_text(fields.get("title"), "The title"), "The title")
    writing = Writing(
        title=title if read_flag(fields, "title_typed") else "",
        names={zone_id: name for zone_id, name in names.items() if read_flag(zones[zone_id], "name_typed")},
        notes=notes,
        label_spots=spots,
        markers=tuple(_marker(entry, number, shape) for number, entry in enumerate(read_list(fields, "markers"), 1)),
        suggested_title=title,
        suggested_names=names,
    )
    check_amounts(writing)
    return writing


def _read_names(zones: Mapping[int, dict[str, Any]]) -> dict[int, str]:
    names, owners = {}, dict[str, int]()
    for zone_id, zone in zones.items():
        what = f"The name of zone {zone_id}"
        if name := clean_name(_text(zone.get("name"), what), what):
            if (owner := owners.setdefault(name_key(name), zone_id)) != zone_id:
                raise GroundplanError(f"Zones {owner} and {zone_id} are both named {quoted(name)}. Rename one.")
            names[zone_id] = name
    return names


def _marker(entry: object, number: int, shape: Shape) -> Marker:
    where = f"Marker {number}"
    fields = known_fields(entry, where, ("label", "spot"), ("secret",))
    label, spot = _text(fields["label"], f"{where}: “label”"), _spot(fields["spot"], f"{where}: “spot”")
    return clean_marker(shape, label, spot, "secret" not in fields or read_flag(fields, "secret"))


def _text(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise GroundplanError(f"{what} must be text in quotes.")
    return "" if value is None else str(value)


def _spot(value: object, what: str) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise GroundplanError(f"{what} must be a list of two numbers, such as [12.5, 30].")
    x, y = (each if isinstance(each, float) else float(parse_number(each, what)) for each in value)
    return x, y


def _one_of(value: object, choices: Collection[str], what: str) -> str:
    for choice in choices:
        if squash(choice) == squash(str(value)):
            return choice
    hint = did_you_mean(str(value), choices) or f" Use {listed(choices, 'or')}."
    raise GroundplanError(f"The {what} {quoted(str(value))} is unknown.{hint}")

"""What may be written on a map, whether it is typed or comes from a file, and what of it players may see."""

from dataclasses import replace
from math import isfinite

from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.notes import checked_text, clean_note
from engine.zones.appearance import BattleMap, Marker, Place, Writing
from engine.zones.grid.shape import Point, Shape
from engine.zones.settings import MAX_NAME_LENGTH
from engine.zones.zone_map import ZoneMap

MAX_LENGTH_OF_ALL_NOTES = 500_000
# Only markers with no icon count, so a place that loses its building can always become a marker.
MAX_MARKERS = 500
# Those that the user has written on.
MAX_PLACES = 2000
MAX_BATTLE_MAPS = 200
# In plots: how far off the map the corner of a battle map may lie. The largest, turned, still touches the map.
BATTLE_MAP_REACH = 11


def clean_name(text: str, what: str) -> str:
    return checked_text(tidy(text), what, MAX_NAME_LENGTH)


def clean_marker(shape: Shape, marker: Marker) -> Marker:
    if not (label := clean_name(marker.label, "A marker’s label")):
        raise GroundplanError("A marker needs a label. Type one, or remove the marker.")
    note = clean_note(marker.note, "A marker’s note", MAX_LENGTH_OF_ALL_NOTES)
    return replace(marker, label=label, spot=spot_on(shape, marker.spot), note=note)


def clean_place(place: Place) -> Place:
    note = clean_note(place.note, "A place’s note", MAX_LENGTH_OF_ALL_NOTES)
    return replace(place, name=clean_name(place.name, "A place’s name"), note=note)


def clean_battle_map(shape: Shape, battle_map: BattleMap) -> BattleMap:
    name = clean_name(battle_map.name, "A battle map’s name")
    x, y = (
        float(min(max(value, -BATTLE_MAP_REACH), side + BATTLE_MAP_REACH))
        for value, side in zip(battle_map.corner, shape.extent[2:], strict=True)
    )
    return replace(battle_map, name=name, corner=(x, y), angle=float(battle_map.angle))


def spot_on(shape: Shape, spot: Point) -> Point:
    """The nearest spot that is on the map."""
    (x, y), extent = spot, shape.extent
    if not isfinite(x) or not isfinite(y):
        raise GroundplanError("A spot on the map must be two ordinary numbers.")
    return float(min(max(0, x), extent.width)), float(min(max(0, y), extent.height))


def length_of_notes(writing: Writing) -> int:
    """Of the zones, the places and the markers together."""
    places, markers = (each.note for each in writing.places.values()), (each.note for each in writing.markers)
    return sum(map(len, (*writing.notes.values(), *places, *markers)))


def check_amounts(writing: Writing) -> None:
    if sum(not marker.use for marker in writing.markers) > MAX_MARKERS:
        raise GroundplanError(f"A map holds at most {MAX_MARKERS} markers with no icon. Remove one to make room.")
    if len(writing.places) > MAX_PLACES:
        raise GroundplanError(f"A map holds at most {MAX_PLACES:,} places of your own. Remove one to make room.")
    if len(writing.battle_maps) > MAX_BATTLE_MAPS:
        raise GroundplanError(f"A map holds at most {MAX_BATTLE_MAPS} battle maps. Remove one to make room.")
    if length_of_notes(writing) > MAX_LENGTH_OF_ALL_NOTES:
        raise GroundplanError(f"A map holds at most {MAX_LENGTH_OF_ALL_NOTES:,} characters of notes. Shorten some.")


def players_copy(zone_map: ZoneMap) -> ZoneMap:
    """Without the notes, battle maps and secret places and markers, so that they cannot even move a label.

    The seed stays, since the town is drawn from it. Nothing that is meant for players may spell it out.
    """
    markers = tuple(replace(marker, note="") for marker in zone_map.writing.markers if not marker.is_secret)
    places = {
        key: Place("") if place.is_secret else replace(place, note="") for key, place in zone_map.writing.places.items()
    }
    writing = replace(zone_map.writing, notes={}, markers=markers, places=places, battle_maps=())
    return zone_map if writing == zone_map.writing else replace(zone_map, writing=writing)

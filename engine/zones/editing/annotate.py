"""Writing on a map, and choosing how it is drawn. No plot changes, so the map does not count as edited."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from engine.errors import GroundplanError
from engine.text.names import name_key
from engine.text.notes import clean_note
from engine.text.phrases import quoted
from engine.zones.appearance import SEA, Drawing, Marker, Writing
from engine.zones.grid.shape import Point
from engine.zones.naming.suggest import lacks_its_water, suggest_names, suggest_title, whole_site
from engine.zones.writing_rules import (
    MAX_LENGTH_OF_ALL_NOTES,
    check_amounts,
    clean_marker,
    clean_name,
    length_of_notes,
    spot_on,
)
from engine.zones.zone_map import ZoneMap

T = TypeVar("T")


def with_names_stored(zone_map: ZoneMap) -> ZoneMap:
    """An equal map that stores its suggested title and zone names.

    Until then they are worked out from the plots, so an edit could change a name that the user has seen.
    """
    writing = replace(zone_map.writing, suggested_names=zone_map.names, suggested_title=zone_map.title)
    return replace(zone_map, writing=writing)


def with_writing_of(old: ZoneMap, new: ZoneMap) -> ZoneMap:
    """For a map that an edit has made of another. Each zone that is left keeps its own, and a new one gets a name."""
    ids = new.type_names().keys()
    writing = with_names_stored(old).writing.of_zones(ids)
    new = replace(new, drawing=old.drawing, writing=writing, town=old.town)
    if added := {zone_id: new.sites[zone_id] for zone_id in ids if zone_id not in old.names}:
        # Not the map's own seed, which would bring back the name of a deleted zone with its ID.
        names = suggest_names(new.name_set, f"{new.seed} {new.used_plots}", added, old.names.values())
        return replace(new, writing=replace(writing, suggested_names={**writing.suggested_names, **names}))
    return new


def after_reroll(old: ZoneMap, new: ZoneMap, moved: frozenset[int]) -> ZoneMap:
    """The zones keep their names and notes. A dragged label stays too, unless its zone has moved away from it."""

    def is_on_zone(spot: Point, zone_id: int) -> bool:
        column, row = new.shape.nearest_plot(new.shape.plot_at(spot))
        return bool(new.grid[row, column] == zone_id)

    new = with_writing_of(old, new)
    spots = {key: spot for key, spot in new.writing.label_spots.items() if key not in moved or is_on_zone(spot, key)}
    return replace(new, writing=replace(new.writing, label_spots=spots))


def with_writing_joined(zone_map: ZoneMap, zone_ids: Sequence[int]) -> ZoneMap:
    """For zones that are about to merge into the first of them.

    It takes the first typed name. The other typed names, and every note under its zone's name, go into its note.
    """
    writing, first = zone_map.writing, zone_ids[0]
    named = next((zone_id for zone_id in zone_ids if zone_id in writing.names), first)
    parts = [writing.notes.get(named, "")]
    for zone_id in zone_ids:
        if zone_id != named and (zone_id in writing.names or zone_id in writing.notes):
            parts.append(": ".join(filter(None, [zone_map.names[zone_id], writing.notes.get(zone_id)])))
    others = writing.of_zones(zone_map.names.keys() - set(zone_ids))
    names = _with_entry(others.names, first, writing.names.get(named))
    return rewritten(zone_map, names=names, notes=_with_entry(others.notes, first, "\n\n".join(filter(None, parts))))


def lost_writing(old: ZoneMap, new: ZoneMap) -> list[int]:
    """The zones that an edit has removed, and whose typed name or note no other zone has taken over."""
    before, after = old.writing, new.writing
    written = [*after.names.items(), *after.notes.items()]
    gained = [text for zone_id, text in written if text not in (before.names.get(zone_id), before.notes.get(zone_id))]

    def is_lost(text: str | None) -> bool:
        return text is not None and not any(text in each for each in gained)

    gone = sorted({*before.names, *before.notes} - new.names.keys())
    return [zone_id for zone_id in gone if is_lost(before.names.get(zone_id)) or is_lost(before.notes.get(zone_id))]


def with_drawing(zone_map: ZoneMap, drawing: Drawing) -> ZoneMap:
    """Another name set or era suggests the title and the zones' names afresh.

    When the sea goes, a suggested name that needs it gives way to another, until the sea comes back.
    """
    if not drawing.names_like(zone_map.drawing):
        return suggested_afresh(replace(zone_map, drawing=drawing))
    if drawing == zone_map.drawing:
        return zone_map
    drawn = replace(with_names_stored(zone_map), drawing=drawing)
    if drawing.surround == zone_map.drawing.surround:
        return drawn
    if drawing.has_sea:
        return _with_sea_names(drawn, zone_map)
    lacks_water = partial(lacks_its_water, drawn.name_set)
    # One that had no water before stays: version 2.0.0 took a marsh for a lake, and named its neighbours to suit.
    names = {
        key: name
        for key, name in drawn.names.items()
        if not lacks_water(name, drawn.sites[key]) or lacks_water(name, zone_map.sites[key])
    }
    title = "" if lacks_water(drawn.title, whole_site(drawn.sites.values())) else drawn.title
    return replace(drawn, writing=replace(drawn.writing, suggested_names=names, suggested_title=title))


def suggested_afresh(zone_map: ZoneMap) -> ZoneMap:
    """With the title and the zones' names that its name set gives now. What the user typed stays."""
    # By the sea first, as a new map is, so that a seed has the same names however its set was reached.
    writing = replace(zone_map.writing, suggested_names={}, suggested_title="")
    by_sea = replace(zone_map, drawing=replace(zone_map.drawing, surround=SEA), writing=writing)
    return with_drawing(with_names_stored(by_sea), zone_map.drawing)


def _with_sea_names(drawn: ZoneMap, inland: ZoneMap) -> ZoneMap:
    fresh, writing = replace(drawn, writing=Writing()), drawn.writing
    taken = set(map(name_key, drawn.names.values()))
    lacks_water = partial(lacks_its_water, drawn.name_set)
    names = {
        zone_id: name
        for zone_id, name in fresh.names.items()
        if lacks_water(name, inland.sites[zone_id]) and name_key(name) not in taken
    }
    title = fresh.title if lacks_water(fresh.title, whole_site(inland.sites.values())) else writing.suggested_title
    return replace(
        drawn, writing=replace(writing, suggested_names={**writing.suggested_names, **names}, suggested_title=title)
    )


def rename_zone(zone_map: ZoneMap, zone_id: int, name: str) -> ZoneMap:
    """An empty name asks for a suggestion."""
    _check_zone(zone_map, zone_id)
    name = clean_name(name, "A zone’s name")
    if name == zone_map.names[zone_id]:
        return zone_map
    others = {other: taken for other, taken in zone_map.names.items() if other != zone_id}
    key = name_key(name)
    for other, taken in others.items():
        if name_key(taken) == key:
            raise GroundplanError(f"Zone {other} is already named {quoted(taken)}. Choose another name, or rename it.")
    return rewritten(zone_map, names=_with_entry(zone_map.writing.names, zone_id, name), suggested_names=others)


def reroll_name(zone_map: ZoneMap, zone_id: int, seed: str) -> ZoneMap:
    """The map's seed would not bring the new name back, so it counts as typed."""
    _check_zone(zone_map, zone_id)
    names = suggest_names(zone_map.name_set, seed, {zone_id: zone_map.sites[zone_id]}, zone_map.names.values())
    return rename_zone(zone_map, zone_id, names[zone_id])


def set_note(zone_map: ZoneMap, zone_id: int, note: str) -> ZoneMap:
    _check_zone(zone_map, zone_id)
    note = clean_note(note, "A note", MAX_LENGTH_OF_ALL_NOTES)
    return rewritten(zone_map, notes=_with_entry(zone_map.writing.notes, zone_id, note))


def room_for_notes(zone_map: ZoneMap) -> int:
    """How many more characters its notes may have."""
    return MAX_LENGTH_OF_ALL_NOTES - length_of_notes(zone_map.writing)


def hide_names(zone_map: ZoneMap, zone_ids: frozenset[int], is_hidden: bool) -> ZoneMap:
    """The zones keep their names, but no picture shows them."""
    hidden = zone_map.writing.hidden_names
    hidden = hidden | zone_ids.intersection(zone_map.names) if is_hidden else hidden - zone_ids
    return rewritten(zone_map, hidden_names=hidden)


def set_title(zone_map: ZoneMap, title: str) -> ZoneMap:
    """An empty title asks for the seed's own."""
    title = clean_name(title, "The title")
    return zone_map if title == zone_map.title else rewritten(zone_map, title=title, suggested_title="")


def reroll_title(zone_map: ZoneMap, seed: str) -> ZoneMap:
    return set_title(
        zone_map, suggest_title(zone_map.name_set, seed, zone_map.sites.values(), other_than=zone_map.title)
    )


def move_label(zone_map: ZoneMap, zone_id: int, spot: Point | None) -> ZoneMap:
    """None leaves the label's place to the picture again."""
    _check_zone(zone_map, zone_id)
    spots = _with_entry(zone_map.writing.label_spots, zone_id, spot and spot_on(zone_map.shape, spot))
    return rewritten(zone_map, label_spots=spots)


def add_marker(zone_map: ZoneMap, label: str, spot: Point) -> ZoneMap:
    marker = clean_marker(zone_map.shape, Marker(label, spot))
    return rewritten(zone_map, markers=(*zone_map.writing.markers, marker))


def change_marker(zone_map: ZoneMap, /, index: int, label: str | None = None, **changes: Any) -> ZoneMap:
    """`changes` are any other fields of the Marker, such as `spot`."""
    markers = _markers_to_change(zone_map, index)
    label = markers[index].label if label is None else label
    markers[index] = clean_marker(zone_map.shape, replace(markers[index], label=label, **changes))
    return rewritten(zone_map, markers=tuple(markers))


def remove_marker(zone_map: ZoneMap, index: int) -> ZoneMap:
    markers = _markers_to_change(zone_map, index)
    del markers[index]
    return rewritten(zone_map, markers=tuple(markers))


def _markers_to_change(zone_map: ZoneMap, index: int) -> list[Marker]:
    if not 0 <= index < len(zone_map.writing.markers):
        raise GroundplanError("That marker is no longer on the map. Choose another.")
    return list(zone_map.writing.markers)


def _check_zone(zone_map: ZoneMap, zone_id: int) -> None:
    if zone_id not in zone_map.names:
        raise GroundplanError("That zone is no longer on the map. Choose another.")


def _with_entry(entries: Mapping[int, T], zone_id: int, value: T | None) -> dict[int, T]:
    """An empty value removes the zone's entry."""
    others = {key: each for key, each in entries.items() if key != zone_id}
    return others | {zone_id: value} if value else others


def rewritten(zone_map: ZoneMap, **changes: Any) -> ZoneMap:
    """`changes` are fields of its Writing."""
    writing = replace(with_names_stored(zone_map).writing, **changes)
    check_amounts(writing)
    return replace(zone_map, writing=writing)

"""Keeps a map's town in step with the map, and edits it by hand. It is slow to import, and Plots does without it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress
from engine.seeds import Stream
from engine.zones.appearance import TOWN, Marker, Place
from engine.zones.drawing.geometry import flags, lengths, middles, point_along
from engine.zones.editing.annotate import with_names_stored
from engine.zones.editing.places import free_name
from engine.zones.grid.shape import Point
from engine.zones.town import edits
from engine.zones.town.build import build_town
from engine.zones.town.kept import houses_under, locked_part
from engine.zones.town.painting import after_painting, has_outgrown
from engine.zones.town.places import rebuilt_landmarks, renamed, with_landmarks_named, with_zones_names, without_names
from engine.zones.town.shapes import TownShapes, path_lines, points_of
from engine.zones.town_model import HOUSE, KEEP, MODERN, PIER, TOWER, Street, Town
from engine.zones.writing_rules import check_amounts, spot_on
from engine.zones.zone_map import ZoneMap

# In a town that is built afresh, a place moves to a building this near its old one, in the town's units.
_FURTHEST_MOVE = 0.9


def town_of(zone_map: ZoneMap, progress: Progress = no_progress) -> Town:
    """The stored one, or else the one that the map would get."""
    marked = [marker.spot for marker in zone_map.writing.markers if marker.wants_house]
    return zone_map.town or build_town(zone_map, progress, houses_under(zone_map, marked))


def with_town(zone_map: ZoneMap, progress: Progress = no_progress) -> ZoneMap:
    """A map in the Town style gets its town, if it has none yet."""
    if zone_map.town or zone_map.drawing.style != TOWN:
        return zone_map
    return replace(with_names_stored(zone_map), town=town_of(zone_map, progress))


def after_edit(old: ZoneMap, new: ZoneMap, progress: Progress = no_progress) -> ZoneMap:
    """For a map that any edit has made of another: its town follows the plots, the looks and the drawing."""
    if not old.town or (new.town and new.town is not old.town):
        return with_town(new, progress)
    new = replace(new, town=old.town)
    if changes_the_town(old, new):
        is_renamed = not new.drawing.names_like(old.drawing)
        return rebuilt(_with_renamed_town(new, _renamed(new)) if is_renamed else new, old.town.seed, progress)
    if not new.drawing.names_like(old.drawing):
        return with_town_renamed(new, progress)
    if new.grid is old.grid and new.zone_looks() == old.zone_looks():
        return new
    if has_outgrown(old.town, new):
        return rebuilt(new, old.town.seed, progress)
    return _with_edited_town(new, after_painting(old.town, old, new, _place_names(old), progress))


def with_town_renamed(zone_map: ZoneMap, progress: Progress = no_progress) -> ZoneMap:
    """Its places, streets and river get names from its name set. Nothing moves."""
    return _with_renamed_town(zone_map, _as_if_built_so(zone_map, progress) or _renamed(zone_map))


def _renamed(zone_map: ZoneMap) -> Town:
    """Its town, with names from its name set.

    Secret names do not count as taken, since what players see must not depend on them.
    """
    writing = zone_map.writing
    typed = [*(place.name for place in writing.places.values() if not place.is_secret), *writing.street_names.values()]
    town = renamed(town_of(zone_map), zone_map.name_set, {zone_map.title, *zone_map.names.values(), *typed})
    return with_zones_names(town, zone_map)


def _as_if_built_so(zone_map: ZoneMap, progress: Progress) -> Town | None:
    """Its town, with the very names that its seed gives, if the seed still gives that town.

    They depend on the order in which its places were chosen, which only building it again can tell.
    """
    town = town_of(zone_map)
    if town.is_edited or zone_map.edited or zone_map.kept:
        return None
    fresh = build_town(zone_map, progress, seed=town.seed)
    return fresh if without_names(fresh) == without_names(town) else None


def _with_renamed_town(zone_map: ZoneMap, town: Town) -> ZoneMap:
    """For its own town under other names. A place that the user wrote on, but did not rename, follows too."""
    before, after = ({each.id: each.name for each in one.buildings} for one in (town_of(zone_map), town))
    places = {
        key: replace(place, name=after[key]) if place.name == before.get(key) else place
        for key, place in zone_map.writing.places.items()
    }
    return replace(zone_map, town=town, writing=replace(zone_map.writing, places=places))


def changes_the_town(old: ZoneMap, new: ZoneMap) -> bool:
    """Whether the drawing differs in a way that needs the whole town built again."""
    before, after = old.drawing, new.drawing
    is_wall_changed = before.has_wall != after.has_wall and after.era != MODERN
    return is_wall_changed or any(
        getattr(before, key) != getattr(after, key) for key in ("era", "has_river", "surround")
    )


def after_generating(old: ZoneMap, new: ZoneMap, progress: Progress = no_progress) -> ZoneMap:
    """For a map that grew around the locked zones of another. They bring their buildings and places."""
    if not old.town or not new.kept:
        return with_town(new, progress)
    town = build_town(new, progress, locked_part(old.town, old, new.kept))
    standing = {each.id for each in town.buildings} & {each.id for each in old.town.buildings}
    places = {key: place for key, place in old.writing.places.items() if key in standing}
    return replace(new, town=town, writing=replace(with_names_stored(new).writing, places=places, street_names={}))


def rebuilt(zone_map: ZoneMap, seed: str, progress: Progress = no_progress) -> ZoneMap:
    """With a new town. Each place that the user wrote on moves to a building near its old one, or becomes a marker."""
    old, town = town_of(zone_map), build_town(zone_map, progress, seed=seed)
    centres, is_free = middles(TownShapes(town).buildings), flags(not each.name for each in town.buildings)
    places, lost = {}, []
    for place, spot in _written_places(zone_map, old).values():
        distances = np.where(is_free, lengths(centres - np.divide(spot, town.scale)), np.inf)
        if distances.min(initial=np.inf) < _FURTHEST_MOVE:
            places[town.buildings[nearest := int(distances.argmin())].id], is_free[nearest] = place, False
        else:
            lost.append(_marker_for(zone_map, place, spot))
    street_names, unplaced = _moved_street_names(zone_map, old, town)
    markers = (*zone_map.writing.markers, *lost, *unplaced)
    writing = replace(with_names_stored(zone_map).writing, places=places, street_names=street_names, markers=markers)
    return replace(zone_map, town=town, writing=writing)


def _moved_street_names(zone_map: ZoneMap, old: Town, town: Town) -> tuple[dict[int, str], list[Marker]]:
    """Each typed name goes to the street that runs most like its old one, or to the river, or else to a marker."""
    typed, lines = zone_map.writing.street_names, TownShapes(town).street_lines
    is_free, moved, lost = ~TownShapes(town).streets_of(PIER), {}, []
    if old.river and old.river.id in typed:
        if town.river:
            moved[town.river.id] = typed[old.river.id]
        elif typed[old.river.id]:
            x, y = np.median(points_of(old.river.course), axis=0) * old.scale
            lost.append(Marker(typed[old.river.id], spot_on(zone_map.shape, (float(x), float(y)))))
    for street, line in zip(old.streets, TownShapes(old).street_lines, strict=True):
        if not (name := typed.get(street.id)):
            continue
        points = point_along(line, np.linspace(0, line.length, 7)) * old.scale
        distances = shapely.distance(lines[:, None], shapely.points(points / town.scale)).mean(axis=1)
        # A name needs a long street to be written along.
        costs = np.where(is_free, distances - 0.5 * np.minimum(shapely.length(lines), 8), np.inf)
        if is_free.any():
            moved[town.streets[nearest := int(costs.argmin())].id], is_free[nearest] = name, False
        else:
            lost.append(_street_marker(zone_map, old, street))
    return moved, lost


def remove_building(zone_map: ZoneMap, building_id: int) -> ZoneMap:
    """What the user wrote on it stays, as a marker."""
    return _with_edited_town(zone_map, edits.without_building(town_of(zone_map), building_id), keeps_suggested=False)


def place_landmark(zone_map: ZoneMap, use: str, spot: Point) -> ZoneMap:
    """It is the last of the town's buildings."""
    town = edits.with_landmark(town_of(zone_map), zone_map, use, spot, _place_names(zone_map))
    if use != HOUSE:  # As a place, it stays when its block is built again.
        kind = KEEP if use == TOWER and not town.is_modern else use
        stream = Stream(town.seed, f"landmark {town.last_id}")
        name = free_name(zone_map, kind, stream, (each.name for each in town.buildings))
        town = replace(town, buildings=(*town.buildings[:-1], replace(town.buildings[-1], name=name)))
    return _with_edited_town(zone_map, town)


def draw_street(zone_map: ZoneMap, spots: Sequence[Point]) -> ZoneMap:
    return _with_edited_town(zone_map, edits.with_street(town_of(zone_map), zone_map, spots, _place_names(zone_map)))


def remove_street(zone_map: ZoneMap, street_id: int, spot: Point) -> ZoneMap:
    """Its stretch at the spot, from one junction to the next."""
    town = town_of(zone_map)
    if all(each.id != street_id for each in town.streets):
        raise GroundplanError("That street is no longer on the map. Choose another.")
    return _with_edited_town(zone_map, edits.without_street(town, zone_map, street_id, spot, _place_names(zone_map)))


def move_gate(zone_map: ZoneMap, gate_id: int, spot: Point) -> ZoneMap:
    town = town_of(zone_map)
    if all(each.id != gate_id for each in town.gates):
        raise GroundplanError("That gate is no longer on the map. Choose another.")
    return _with_edited_town(zone_map, edits.with_gate_moved(town, zone_map, gate_id, spot, _place_names(zone_map)))


def draw_river(zone_map: ZoneMap, spots: Sequence[Point], progress: Progress = no_progress) -> ZoneMap:
    town = edits.with_river(town_of(zone_map), zone_map, spots, _place_names(zone_map), progress)
    return replace(_with_edited_town(zone_map, town), drawing=replace(zone_map.drawing, has_river=True))


def _place_names(zone_map: ZoneMap) -> dict[int, str]:
    return {key: zone_map.label_of(place) for key, place in zone_map.places.items()}


def _with_edited_town(zone_map: ZoneMap, town: Town, *, keeps_suggested: bool = True) -> ZoneMap:
    """With its town as an edit has left it. A place or a typed name that has lost its ground becomes a marker.

    A landmark that was built again elsewhere is still the same place.
    """
    if town is (old := town_of(zone_map)):
        return zone_map
    taken = {place.name for place in zone_map.places.values() if not place.is_secret}
    rebuilt = rebuilt_landmarks(old, town)
    buildings = (replace(each, name=rebuilt[each.id].name) if each.id in rebuilt else each for each in town.buildings)
    town = replace(town, buildings=tuple(buildings))
    town = with_landmarks_named(town, old.last_id, zone_map.name_set, town.seed, taken)
    town = with_zones_names(town, zone_map, old.last_id)
    new_ids = {each.id: each.id for each in town.buildings} | {each.id: key for key, each in rebuilt.items()}
    writing = with_names_stored(zone_map).writing
    places = _places_with_spots(zone_map, old) if keeps_suggested else _written_places(zone_map, old)
    lost = [_marker_for(zone_map, *found) for key, found in places.items() if key not in new_ids]
    named = {each.id for each in town.streets_and_river}
    gone = (each for each in old.streets if each.id not in named)
    lost += [_street_marker(zone_map, old, each) for each in gone if writing.street_names.get(each.id)]
    writing = replace(
        writing,
        places={new_ids[key]: place for key, place in writing.places.items() if key in new_ids},
        street_names={key: name for key, name in writing.street_names.items() if key in named},
        markers=(*writing.markers, *lost),
    )
    check_amounts(writing)  # A file with too many markers could not be opened again.
    return replace(zone_map, town=town, writing=writing)


def _places_with_spots(zone_map: ZoneMap, town: Town) -> dict[int, tuple[Place, Point]]:
    """Each place with its spot, by its building's ID."""
    buildings = tuple(each for each in town.buildings if each.id in zone_map.places)
    spots = (middles(TownShapes(replace(town, buildings=buildings)).buildings) * town.scale).tolist()
    return {each.id: (zone_map.places[each.id], (x, y)) for each, (x, y) in zip(buildings, spots, strict=True)}


def _written_places(zone_map: ZoneMap, town: Town) -> dict[int, tuple[Place, Point]]:
    return {key: found for key, found in _places_with_spots(zone_map, town).items() if key in zone_map.writing.places}


def _marker_for(zone_map: ZoneMap, place: Place, spot: Point) -> Marker:
    label = zone_map.label_of(place)
    return Marker(label, spot_on(zone_map.shape, spot), place.is_secret or not place.name, place.note, place.use)


def _street_marker(zone_map: ZoneMap, town: Town, street: Street) -> Marker:
    """Its typed name, half way along it. It is public, as the name was."""
    [line] = path_lines([street.line])
    x, y = point_along(line, line.length / 2)[0] * town.scale
    return Marker(zone_map.writing.street_names[street.id], spot_on(zone_map.shape, (x, y)), is_secret=False)

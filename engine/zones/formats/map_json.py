"""The map file, which `groundplan map --json` prints too.

Its "header" is every key but the grid. The library and the drafts store that, and keep the grid beside it as bytes.

Versions 2 and 3 only added keys, so the defaults of one model read all three.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import UNSET, Struct, UnsetType

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, check_format, parse_json
from engine.files.models import read_model, rule, to_json, to_keyed_json
from engine.files.reading import MB, read_text
from engine.files.writing import replacing_text
from engine.progress import Progress, no_progress
from engine.seeds import settle_seed
from engine.text.names import name_key
from engine.text.notes import clean_note
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, did_you_mean, quoted
from engine.zones.appearance import EXTRAS, BattleMap, Drawing, Marker, Place, Writing
from engine.zones.battle.saved import frame_of
from engine.zones.formats.settings_json import settings_to_json
from engine.zones.formats.town_json import MAX_THINGS, read_town, stored_town
from engine.zones.grid.shape import Point, Shape
from engine.zones.grid.zone_ids import Grid, plot_counts
from engine.zones.looks import with_english_guesses
from engine.zones.problems import check_settings
from engine.zones.settings import MAX_SIZE, MAX_ZONES, MapSettings
from engine.zones.town_model import HOUSE, USES, Town
from engine.zones.writing_rules import (
    MAX_BATTLE_MAPS,
    MAX_LENGTH_OF_ALL_NOTES,
    MAX_PLACES,
    check_amounts,
    clean_battle_map,
    clean_marker,
    clean_name,
    clean_place,
    spot_on,
)
from engine.zones.zone_map import EVENED, ZoneMap, survey

MAP_SUFFIX = ".groundplan"
FORMAT = "groundplan-map"
VERSION = 3
MAX_FILE_BYTES = 64 * MB

_LIMITS = JsonLimits(structures=1_000_000, values=6_000_000)
_MOST_MARKERS = 20_000

ZoneId = Annotated[int, rule(span=(1, MAX_ZONES))]


class ZoneEntry(Struct):
    id: ZoneId
    type: str
    plots: Annotated[int, rule(span=(1, MAX_SIZE**2))]
    stopped: Annotated[str, rule(clean=name_key)] = ""
    locked: bool = False
    # For other programs. Groundplan reads them off the grid.
    neighbours: Any = ()
    name: str = ""
    name_typed: bool = False
    name_hidden: bool = False
    note: str = ""
    label_spot: Point | None = None


class PlaceEntry(Struct):
    building: int
    name: str = ""
    use: Annotated[str, rule(title="The use", choices=USES)] = HOUSE
    note: str = ""
    secret: bool = True


class StreetNameEntry(Struct):
    # The ID of a street or of the river.
    street: int
    name: str = ""


class MapFile(Struct, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    seed: str
    settings: MapSettings
    edited: bool = False
    kept: Annotated[tuple[ZoneId, ...], rule(title="The kept zones", each="Kept zone", most=MAX_ZONES)] = ()
    fingerprint: Annotated[str, rule(clean=name_key)] = ""
    title: str = ""
    title_typed: bool = False
    markers: Annotated[tuple[Marker, ...], rule(title="The markers", each="Marker", most=_MOST_MARKERS)] = ()
    places: Annotated[tuple[PlaceEntry, ...], rule(title="The places", each="Place", most=MAX_PLACES)] = ()
    street_names: Annotated[
        tuple[StreetNameEntry, ...], rule(title="The street names", each="Street name", most=MAX_THINGS)
    ] = ()
    battle_maps: Annotated[
        tuple[BattleMap, ...], rule(title="The battle maps", each="Battle map", most=MAX_BATTLE_MAPS)
    ] = ()
    drawing: Drawing = Drawing()
    zones: Annotated[tuple[ZoneEntry, ...], rule(title="The zones", each="Zone entry", most=MAX_ZONES)]
    # Read by `read_town`.
    town: Any = UNSET
    # Only the file of a saved map has these three, which come from its row in the library.
    name: str | UnsetType = UNSET
    id: Any = UNSET
    created: Any = UNSET
    # Read by `_read_grid`, since it has up to four million numbers.
    grid: Any = UNSET


def write_map(
    zone_map: ZoneMap, path: str | os.PathLike[str], *, name: str = "", progress: Progress = no_progress
) -> None:
    """Write a map file, which `read_map` brings back identical."""
    with replacing_text(Path(path)) as file:
        file.writelines(map_json_parts(zone_map, {"name": name} if name else {}, progress))


def map_json_parts(zone_map: ZoneMap, extra: dict[str, Any], progress: Progress = no_progress) -> Iterator[str]:
    """One line of ASCII JSON, a row at a time, so that a large map can be cancelled and holds up no other thread."""
    header = re.sub(r"[^\0-~]+", lambda found: json.dumps(found[0])[1:-1], header_json(zone_map, extra))
    yield header[:-1] + ', "grid": ['
    for index, row in enumerate(zone_map.grid):
        progress(index / len(zone_map.grid))
        yield ("," if index else "") + json.dumps(row.tolist(), separators=(",", ":"))
    yield "]}\n"


def header_json(zone_map: ZoneMap, extra: dict[str, Any]) -> str:
    """The town is encoded apart, since `json.dumps` would hold up other threads for a large one."""
    text = json.dumps(extra | map_header(zone_map))
    return f'{text[:-1]}, "town": {zone_map.town.to_json().decode()}}}' if zone_map.town else text


def map_header(zone_map: ZoneMap) -> dict[str, Any]:
    """All of a map but its grid and its town."""
    writing, (buildings, streets) = zone_map.writing, _ids_in(zone_map.town)
    zones = (
        ZoneEntry(
            **vars(zone),
            neighbours=zone_map.neighbours[zone.id],
            name=zone_map.names[zone.id],
            name_typed=zone.id in writing.names,
            name_hidden=zone.id in writing.hidden_names,
            note=writing.notes.get(zone.id, ""),
            label_spot=writing.label_spots.get(zone.id),
        )
        for zone in zone_map.zones
    )
    file = MapFile(
        seed=zone_map.seed,
        settings=zone_map.settings,
        edited=zone_map.edited,
        kept=tuple(sorted(zone_map.kept)),
        fingerprint=_fingerprint(zone_map),
        title=zone_map.title,
        title_typed=bool(writing.title),
        places=tuple(
            PlaceEntry(key, place.name, place.use, place.note, place.is_secret)
            for key, place in sorted(writing.places.items())
            if key in buildings
        ),
        street_names=tuple(
            StreetNameEntry(*each) for each in sorted(writing.street_names.items()) if each[0] in streets
        ),
        battle_maps=writing.battle_maps,
        zones=tuple(zones),
    )
    extras = [extra for extra in EXTRAS if extra in zone_map.drawing.extras]  # A set has no order of its own.
    return to_json(file) | {
        "settings": settings_to_json(zone_map.settings),
        "markers": [to_keyed_json(marker) for marker in writing.markers],
        "drawing": to_keyed_json(zone_map.drawing) | {"extras": extras},
    }


def _ids_in(town: Town | None) -> tuple[set[int], set[int]]:
    """Those of the buildings, and those of the streets and the river."""
    if not town:
        return set(), set()
    return {each.id for each in town.buildings}, {each.id for each in town.streets_and_river}


def read_map(path: str | os.PathLike[str]) -> ZoneMap:
    return read_named_map(Path(path))[0]


def read_named_map(path: Path) -> tuple[ZoneMap, str]:
    return parse_map(read_text(path, MAX_FILE_BYTES), path.name)


def parse_map(text: str, source: str) -> tuple[ZoneMap, str]:
    """The map and its name."""
    document = parse_json(text, source, _LIMITS)
    try:
        file = _read_file(document)
        town = None if file.town is UNSET else read_town(file.town, file.settings.shape)
        return _build_map(file, _read_grid(file.grid, file.settings.shape), town), file.name or ""
    except GroundplanError as error:
        raise FileError(source, str(error)) from None


def map_from_header(header: bytes, plots: Grid) -> ZoneMap:
    """For what Groundplan itself stored, so no limit may refuse the town. `plots` has all the rows in one."""
    values = msgspec.json.decode(header, type=dict[str, msgspec.Raw])
    town = stored_town(values.pop("town")) if "town" in values else None
    file = _read_file({"format": FORMAT} | {key: msgspec.json.decode(value) for key, value in values.items()})
    return _build_map(file, plots.reshape(file.settings.shape.height, file.settings.shape.width), town)


def _read_file(document: dict[str, Any]) -> MapFile:
    # The telltale is the key by which a file that lacks "format" is still known to be a map.
    check_format(document, FORMAT, VERSION, telltale="grid")
    file = read_model(document, MapFile, "The map")
    check_settings(file.settings)
    return file if file.version >= 3 else msgspec.structs.replace(file, settings=with_english_guesses(file.settings))


def _read_grid(rows: object, shape: Shape) -> Grid:
    if not isinstance(rows, list) or len(rows) != shape.height:
        raise GroundplanError(f"With this map size, “grid” must be a list of {counted(shape.height, 'row')}.")
    grid = shape.empty_grid()
    for index, row in enumerate(rows):
        where = f"Row {index + 1} of “grid”"
        if not isinstance(row, list) or len(row) != shape.width:
            raise GroundplanError(f"{where} must be a list of {counted(shape.width, 'number')}.")
        if set(map(type, row)) != {int} or min(row) < 0 or max(row) > MAX_ZONES:
            entries = {repr(entry): entry for entry in row}
            ids = {key: parse_whole(entry, f"{where}: a zone ID", 0, MAX_ZONES) for key, entry in entries.items()}
            row = [ids[repr(entry)] for entry in row]
        grid[index] = row
    if shape.is_hexagon and len(strays := np.argwhere((grid != 0) & ~shape.inside)):
        row, column = strays[0] + 1
        raise GroundplanError(f"Row {row} of “grid” has a zone in column {column}, outside the hexagon. Make it 0.")
    return grid


def _build_map(file: MapFile, grid: Grid, town: Town | None) -> ZoneMap:
    _check_zones(file.zones, grid)
    zone_map = survey(
        file.settings,
        settle_seed(file.seed),
        grid,
        _type_names(file),
        locked=frozenset(zone.id for zone in file.zones if zone.locked),
        kept=frozenset(file.kept),
        evened=frozenset(zone.id for zone in file.zones if zone.stopped == EVENED),
    )
    # A file that was changed by hand still opens, but its seed no longer brings it back.
    edited = file.edited or file.fingerprint != _fingerprint(zone_map)
    return replace(zone_map, edited=edited, drawing=file.drawing, writing=_writing(file, town), town=town)


def _check_zones(zones: Sequence[ZoneEntry], grid: Grid) -> None:
    counts, seen = plot_counts(grid), set()
    for zone in zones:
        if zone.id in seen:
            raise GroundplanError(f"Zone {zone.id} is listed twice. Keep one entry.")
        if zone.plots != counts[zone.id]:
            raise GroundplanError(
                f"The grid is damaged: zone {zone.id} should have {counted(zone.plots, 'plot')}, but has "
                f"{counts[zone.id]:,}. Get the file again, or correct “plots” if you changed the grid yourself."
            )
        seen.add(zone.id)
    if strays := set(np.flatnonzero(counts).tolist()) - seen:
        raise GroundplanError(f"The grid is damaged: zone {min(strays)} is not in “zones”. Get the file again.")


def _type_names(file: MapFile) -> dict[int, str]:
    """By zone ID, spelled as the settings spell them."""
    names = {name_key(zone_type.name): zone_type.name for zone_type in file.settings.types}
    for zone in file.zones:
        if name_key(zone.type) not in names:
            hint = did_you_mean(zone.type, names.values())
            raise GroundplanError(f"Zone {zone.id} has the unknown type {quoted(zone.type)}.{hint}")
    return {zone.id: names[name_key(zone.type)] for zone in file.zones}


def _writing(file: MapFile, town: Town | None) -> Writing:
    shape, title = file.settings.shape, clean_name(file.title, "The title")
    names, notes, owners = {}, {}, dict[str, int]()
    for zone in file.zones:
        if name := clean_name(zone.name, f"The name of zone {zone.id}"):
            if (owner := owners.setdefault(name_key(name), zone.id)) != zone.id:
                raise GroundplanError(f"Zones {owner} and {zone.id} are both named {quoted(name)}. Rename one.")
            names[zone.id] = name
        if note := clean_note(zone.note, f"The note of zone {zone.id}", MAX_LENGTH_OF_ALL_NOTES):
            notes[zone.id] = note
    buildings, streets = _ids_in(town)
    _check_owners([each.building for each in file.places], buildings, "places", "building")
    _check_owners([each.street for each in file.street_names], streets, "street_names", "street")
    # Before version 3 no town was stored, so a marker may stand on a house that the new town would lack.
    markers = (replace(marker, wants_house=True) if file.version < 3 else marker for marker in file.markers)
    for battle_map in file.battle_maps:
        frame_of(battle_map).check()
    writing = Writing(
        title=title if file.title_typed else "",
        names={zone.id: names[zone.id] for zone in file.zones if zone.name_typed and zone.id in names},
        notes=notes,
        label_spots={zone.id: spot_on(shape, zone.label_spot) for zone in file.zones if zone.label_spot},
        markers=tuple(clean_marker(shape, marker) for marker in markers),
        hidden_names=frozenset(zone.id for zone in file.zones if zone.name_hidden),
        places={each.building: clean_place(Place(each.name, each.use, each.note, each.secret)) for each in file.places},
        street_names={each.street: clean_name(each.name, "A street’s name") for each in file.street_names},
        battle_maps=tuple(clean_battle_map(shape, each) for each in file.battle_maps),
        suggested_title=title,
        suggested_names=names,
    )
    check_amounts(writing)
    return writing


def _check_owners(ids: list[int], known: set[int], key: str, noun: str) -> None:
    seen = set()
    for each in ids:
        if each not in known:
            raise GroundplanError(f"“{key}” has an entry for {noun} {each}, which the town lacks. Remove the entry.")
        if each in seen:
            raise GroundplanError(f"“{key}” has two entries for {noun} {each}. Keep one.")
        seen.add(each)


def _fingerprint(zone_map: ZoneMap) -> str:
    """A hash of all that growth depends on and produces. Stored maps carry it, so it must never change."""
    settings, types = zone_map.settings, zone_map.settings.types
    limits = [[each.min_zones, each.max_zones, each.zone_max_size, each.total_max_size] for each in types]
    numbers = {name_key(each.name): number for number, each in enumerate(types)}
    zone_types = [numbers[name_key(zone.type)] for zone in zone_map.zones]
    facts = [zone_map.seed, settings.area_cap, settings.layout, limits, zone_types, sorted(zone_map.kept)]
    # What version 1 did not have counts only where it is used, so that older maps keep their fingerprints.
    is_steered = any(each.place != "anywhere" or each.pins for each in types)
    if is_steered or settings.height is not None or settings.grid != "square" or settings.layout == "fair":
        places = [each.place if each.beside is None else numbers[name_key(each.beside)] for each in types]
        facts += [settings.grid, settings.size, places, [each.pins for each in types]]
    if settings.hexagon:
        facts.append(settings.hexagon)
    return hashlib.sha256(json.dumps(facts).encode() + zone_map.grid.astype("<u2").tobytes()).hexdigest()[:16]

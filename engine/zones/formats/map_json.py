"""The map file. `groundplan map --json` prints it, and the library and the drafts store its header.

Versions 2 and 3 only added keys, so the defaults of one model read all three.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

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
from engine.zones.appearance import EXTRAS, Drawing, Marker, Writing
from engine.zones.formats.settings_json import settings_to_json
from engine.zones.grid.shape import Point, Shape
from engine.zones.grid.zone_ids import Grid, plot_counts
from engine.zones.problems import check_settings
from engine.zones.settings import MAX_SIZE, MAX_ZONES, MapSettings
from engine.zones.writing_rules import MAX_LENGTH_OF_ALL_NOTES, check_amounts, clean_marker, clean_name, spot_on
from engine.zones.zone_map import EVENED, ZoneMap, survey

MAP_SUFFIX = ".groundplan"
FORMAT = "groundplan-map"
VERSION = 3
MAX_FILE_BYTES = 64 * MB

_LIMITS = JsonLimits(structures=400_000, values=6_000_000)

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
    note: str = ""
    label_spot: Point | None = None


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
    markers: Annotated[tuple[Marker, ...], rule(each="Marker")] = ()
    drawing: Drawing = Drawing()
    zones: Annotated[tuple[ZoneEntry, ...], rule(title="The zones", each="Zone entry", most=MAX_ZONES)]
    # The header ends here. A saved map's file also has what the library lists it by.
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
    """One line of JSON, a row at a time, so that a large map can be cancelled and holds up no other thread."""
    yield json.dumps(extra | map_header(zone_map))[:-1] + ', "grid": ['
    for index, row in enumerate(zone_map.grid):
        progress(index / len(zone_map.grid))
        yield ("," if index else "") + json.dumps(row.tolist(), separators=(",", ":"))
    yield "]}\n"


def map_header(zone_map: ZoneMap) -> dict[str, Any]:
    """All of a map but its grid."""
    writing = zone_map.writing
    zones = (
        ZoneEntry(
            **vars(zone),
            neighbours=zone_map.neighbours[zone.id],
            name=zone_map.names[zone.id],
            name_typed=zone.id in writing.names,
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
        zones=tuple(zones),
    )
    extras = [extra for extra in EXTRAS if extra in zone_map.drawing.extras]  # A set has no order of its own.
    return to_json(file) | {
        "settings": settings_to_json(zone_map.settings),
        "markers": [to_keyed_json(marker) for marker in writing.markers],
        "drawing": to_keyed_json(zone_map.drawing) | {"extras": extras},
    }


def read_map(path: str | os.PathLike[str]) -> ZoneMap:
    return read_named_map(Path(path))[0]


def read_named_map(path: Path) -> tuple[ZoneMap, str]:
    return parse_map(read_text(path, MAX_FILE_BYTES), path.name)


def parse_map(text: str, source: str) -> tuple[ZoneMap, str]:
    """The map and its name."""
    document = parse_json(text, source, _LIMITS)
    try:
        file = _read_file(document)
        return _build_map(file, _read_grid(file.grid, file.settings.shape)), file.name or ""
    except GroundplanError as error:
        raise FileError(source, str(error)) from None


def map_from_header(header: dict[str, Any], plots: Grid) -> ZoneMap:
    """`plots` has all the rows of the grid in one."""
    file = _read_file({"format": FORMAT} | header)
    return _build_map(file, plots.reshape(file.settings.shape.height, file.settings.shape.width))


def _read_file(document: dict[str, Any]) -> MapFile:
    check_format(document, FORMAT, VERSION, telltale="grid")
    file = read_model(document, MapFile, "The map")
    check_settings(file.settings)
    return file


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
    return grid


def _build_map(file: MapFile, grid: Grid) -> ZoneMap:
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
    return replace(zone_map, edited=edited, drawing=file.drawing, writing=_writing(file))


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


def _writing(file: MapFile) -> Writing:
    shape, title = file.settings.shape, clean_name(file.title, "The title")
    names, notes, owners = {}, {}, dict[str, int]()
    for zone in file.zones:
        if name := clean_name(zone.name, f"The name of zone {zone.id}"):
            if (owner := owners.setdefault(name_key(name), zone.id)) != zone.id:
                raise GroundplanError(f"Zones {owner} and {zone.id} are both named {quoted(name)}. Rename one.")
            names[zone.id] = name
        if note := clean_note(zone.note, f"The note of zone {zone.id}", MAX_LENGTH_OF_ALL_NOTES):
            notes[zone.id] = note
    writing = Writing(
        title=title if file.title_typed else "",
        names={zone.id: names[zone.id] for zone in file.zones if zone.name_typed and zone.id in names},
        notes=notes,
        label_spots={zone.id: spot_on(shape, zone.label_spot) for zone in file.zones if zone.label_spot},
        markers=tuple(clean_marker(shape, marker) for marker in file.markers),
        suggested_title=title,
        suggested_names=names,
    )
    check_amounts(writing)
    return writing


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
    return hashlib.sha256(json.dumps(facts).encode() + zone_map.grid.astype("<u2").tobytes()).hexdigest()[:16]

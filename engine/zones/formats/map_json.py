"""The map file. It is also what `groundplan map --json` prints, and its header is what the library stores."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, check_version, known_fields, parse_json
from engine.files.reading import MB, read_text
from engine.files.writing import replacing_text
from engine.progress import Progress, no_progress
from engine.seeds import settle_seed
from engine.text.names import name_key
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, did_you_mean, quoted
from engine.zones.formats.settings_json import settings_from_json, settings_to_json
from engine.zones.grids import Grid, plot_counts
from engine.zones.settings import MAX_SIZE, MAX_ZONES, TYPE_LIMITS, MapSettings
from engine.zones.zone_map import ZoneMap, survey

MAP_SUFFIX = ".groundplan"
FORMAT = "groundplan-map"
VERSION = 1
MAX_FILE_BYTES = 64 * MB

_LIMITS = JsonLimits(structures=200_000, values=4_500_000)
_OPTIONAL_KEYS = ("format", "version", "fingerprint", "edited", "kept", "id", "name", "created")


def map_header(zone_map: ZoneMap) -> dict[str, Any]:
    """All of a map but its grid."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "seed": zone_map.seed,
        "settings": settings_to_json(zone_map.settings),
        "edited": zone_map.edited,
        "kept": sorted(zone_map.kept),
        "fingerprint": _fingerprint(zone_map),
        "zones": [asdict(zone) for zone in zone_map.zones],
    }


def map_json_parts(zone_map: ZoneMap, extra: dict[str, Any], progress: Progress = no_progress) -> Iterator[str]:
    """One line of JSON, a row at a time, so that a large map can be cancelled and holds up no other thread."""
    yield json.dumps(extra | map_header(zone_map))[:-1] + ', "grid": ['
    for index, row in enumerate(zone_map.grid):
        progress(index / len(zone_map.grid))
        yield ("," if index else "") + json.dumps(row.tolist(), separators=(",", ":"))
    yield "]}\n"


def write_map(
    zone_map: ZoneMap, path: str | os.PathLike[str], *, name: str = "", progress: Progress = no_progress
) -> None:
    """Write a map file, which `read_map` brings back identical."""
    with replacing_text(Path(path)) as file:
        file.writelines(map_json_parts(zone_map, {"name": name} if name else {}, progress))


def read_map(path: str | os.PathLike[str]) -> ZoneMap:
    return read_named_map(Path(path))[0]


def read_named_map(path: Path) -> tuple[ZoneMap, str]:
    return parse_map(read_text(path, MAX_FILE_BYTES), path.name)


def parse_map(text: str, source: str) -> tuple[ZoneMap, str]:
    document = parse_json(text, source, _LIMITS)
    try:
        fields = _fields(document, "grid")
        size = settings_from_json(fields["settings"]).size
        grid = _grid(fields.pop("grid"), size)
        return map_from_header(fields, grid), str(fields.get("name") or "")
    except GroundplanError as error:
        raise FileError(source, str(error)) from None


def _fields(document: dict[str, Any], *also_required: str) -> dict[str, Any]:
    # Before the keys are checked: a newer version may have others.
    plain = {key.strip().casefold(): value for key, value in document.items()}
    if str(plain.get("format", FORMAT)).strip().casefold() != FORMAT or not {"format", "grid"} & set(plain):
        raise GroundplanError("This is not a Groundplan map file. Check that it is the right file.")
    check_version(parse_whole(plain.get("version", 1), "The version", 1, 10**9), VERSION)
    return known_fields(document, "The map", ("seed", "settings", "zones", *also_required), _OPTIONAL_KEYS)


def map_from_header(header: dict[str, Any], grid: Grid) -> ZoneMap:
    fields = _fields({"format": FORMAT} | header)
    settings = settings_from_json(fields["settings"])
    if isinstance(fields["seed"], bool) or not isinstance(fields["seed"], str | int):
        raise GroundplanError("“seed” must be text in quotes.")
    type_names, locked = _zones(fields["zones"], settings, grid)
    kept = frozenset(parse_whole(entry, "A kept zone’s ID", 1, MAX_ZONES) for entry in _list(fields, "kept"))
    zone_map = survey(settings, settle_seed(str(fields["seed"])), grid, type_names, locked=locked, kept=kept)
    # A file that was changed by hand still opens, but its seed no longer brings it back.
    changed = str(fields.get("fingerprint")).strip().lower() != _fingerprint(zone_map)
    return replace(zone_map, edited=changed or _flag(fields, "edited"))


def _list(fields: dict[str, Any], key: str) -> list[Any]:
    entries = fields.get(key, [])
    if not isinstance(entries, list) or len(entries) > MAX_ZONES:
        raise GroundplanError(f"“{key}” must be a list of at most {MAX_ZONES:,} entries.")
    return entries


def _flag(fields: dict[str, Any], key: str) -> bool:
    value = str(fields.get(key, False)).strip().casefold()
    if value not in ("true", "false", "1", "0"):
        raise GroundplanError(f"“{key}” is {quoted(value)}. Make it true or false.")
    return value in ("true", "1")


def _grid(rows: object, size: int) -> Grid:
    if not isinstance(rows, list) or len(rows) != size:
        raise GroundplanError(f"The map size is {size}, so “grid” must be a list of {counted(size, 'row')}.")
    grid = np.zeros((size, size), np.uint16)
    for index, row in enumerate(rows):
        where = f"Row {index + 1} of “grid”"
        if not isinstance(row, list) or len(row) != size:
            raise GroundplanError(f"{where} must be a list of {counted(size, 'number')}.")
        if set(map(type, row)) != {int} or min(row) < 0 or max(row) > MAX_ZONES:
            ids = {text: parse_whole(text, f"{where}: a zone ID", 0, MAX_ZONES) for text in set(map(str, row))}
            row = [ids[str(entry)] for entry in row]
        grid[index] = row
    return grid


def _zones(entries: object, settings: MapSettings, grid: Grid) -> tuple[dict[int, str], frozenset[int]]:
    names = {name_key(zone_type.name): zone_type.name for zone_type in settings.types}
    counts = plot_counts(grid)
    type_names: dict[int, str] = {}
    locked = set()
    for number, entry in enumerate(_list({"zones": entries}, "zones"), 1):
        fields = known_fields(entry, f"Entry {number} of “zones”", ("id", "type", "plots"), ("stopped", "locked"))
        zone_id = parse_whole(fields["id"], f"The ID in entry {number} of “zones”", 1, MAX_ZONES)
        name = str(fields["type"])
        if zone_id in type_names:
            raise GroundplanError(f"Zone {zone_id} is listed twice. Keep one entry.")
        if name_key(name) not in names:
            hint = did_you_mean(name, names.values())
            raise GroundplanError(f"Zone {zone_id} has the unknown type {quoted(name)}.{hint}")
        if (plots := parse_whole(fields["plots"], f"Zone {zone_id}: “plots”", 1, MAX_SIZE**2)) != counts[zone_id]:
            raise GroundplanError(
                f"The grid is damaged: zone {zone_id} should have {counted(plots, 'plot')}, but has "
                f"{counts[zone_id]:,}. Get the file again, or correct “plots” if you changed the grid yourself."
            )
        type_names[zone_id] = names[name_key(name)]
        if _flag(fields, "locked"):
            locked.add(zone_id)
    if strays := set(np.flatnonzero(counts).tolist()) - set(type_names):
        raise GroundplanError(f"The grid is damaged: zone {min(strays)} is not in “zones”. Get the file again.")
    return type_names, frozenset(locked)


def _fingerprint(zone_map: ZoneMap) -> str:
    """Of all that growth depends on and produces; names, colours and locks are free to change."""
    settings = zone_map.settings
    limits = [[getattr(zone_type, limit) for limit in TYPE_LIMITS] for zone_type in settings.types]
    places = {name: place for place, name in enumerate(zone_map.types_by_name())}
    zone_types = [places[zone.type] for zone in zone_map.zones]
    facts = [zone_map.seed, settings.area_cap, settings.layout, limits, zone_types, sorted(zone_map.kept)]
    return hashlib.sha256(json.dumps(facts).encode() + zone_map.grid.astype("<u2").tobytes()).hexdigest()[:16]

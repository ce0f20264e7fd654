"""A map's file: its header, and its grid as rows of zone IDs."""

import hashlib
import json
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.seeds import settle_seed
from engine.text.names import name_key
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, did_you_mean, quoted
from engine.zones.formats.version_1.settings import settings_from_json, settings_to_json
from engine.zones.grids import Grid, plot_counts
from engine.zones.settings import MAX_SIZE, MAX_ZONES, MapSettings
from engine.zones.zone_map import ZoneMap, survey

_REQUIRED_KEYS = ("seed", "settings", "zones")
_OPTIONAL_KEYS = ("format", "version", "fingerprint", "edited", "kept", "id", "name", "created")


def write_header(zone_map: ZoneMap) -> dict[str, Any]:
    return {
        "format": "groundplan-map",
        "version": 1,
        "seed": zone_map.seed,
        "settings": settings_to_json(zone_map.settings),
        "edited": zone_map.edited,
        "kept": sorted(zone_map.kept),
        "fingerprint": _fingerprint(zone_map),
        "zones": [
            {"id": zone.id, "type": zone.type, "plots": zone.plots, "stopped": zone.stopped, "locked": zone.locked}
            for zone in zone_map.zones
        ],
    }


def read_file(document: dict[str, Any]) -> tuple[ZoneMap, str]:
    """The map and its name."""
    fields = known_fields(document, "The map", (*_REQUIRED_KEYS, "grid"), _OPTIONAL_KEYS)
    size = settings_from_json(fields["settings"]).size
    grid = _grid(fields.pop("grid"), size)
    return read_header(fields, grid), str(fields.get("name") or "")


def read_header(header: dict[str, Any], grid: Grid) -> ZoneMap:
    fields = known_fields(header, "The map", _REQUIRED_KEYS, _OPTIONAL_KEYS)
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
            entries = {repr(entry): entry for entry in row}
            ids = {key: parse_whole(entry, f"{where}: a zone ID", 0, MAX_ZONES) for key, entry in entries.items()}
            row = [ids[repr(entry)] for entry in row]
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
    limits = [[kind.min_zones, kind.max_zones, kind.zone_max_size, kind.total_max_size] for kind in settings.types]
    area_cap = int(settings.size**2 * Fraction(str(settings.max_occupied)) / 100)
    places = {kind.name: place for place, kind in enumerate(settings.types)}
    zone_types = [places[zone.type] for zone in zone_map.zones]
    facts = [zone_map.seed, area_cap, settings.layout, limits, zone_types, sorted(zone_map.kept)]
    return hashlib.sha256(json.dumps(facts).encode() + zone_map.grid.astype("<u2").tobytes()).hexdigest()[:16]

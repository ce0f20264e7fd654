"""Reads the parts that every version of the map file has in common."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.seeds import settle_seed
from engine.text.names import name_key
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, did_you_mean, quoted
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import Grid, plot_counts
from engine.zones.settings import MAX_SIZE, MAX_ZONES, MapSettings
from engine.zones.zone_map import ZoneMap


def read_list(fields: dict[str, Any], key: str) -> list[Any]:
    entries = fields.get(key, [])
    if not isinstance(entries, list) or len(entries) > MAX_ZONES:
        raise GroundplanError(f"“{key}” must be a list of at most {MAX_ZONES:,} entries.")
    return entries


def read_flag(fields: dict[str, Any], key: str) -> bool:
    value = str(fields.get(key, False)).strip().casefold()
    if value not in ("true", "false", "1", "0"):
        raise GroundplanError(f"“{key}” is {quoted(value)}. Make it true or false.")
    return value in ("true", "1")


def read_grid(rows: object, shape: Shape) -> Grid:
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


def read_zones(
    fields: dict[str, Any], settings: MapSettings, grid: Grid, optional_keys: tuple[str, ...]
) -> dict[int, dict[str, Any]]:
    """Each zone's fields by its ID, checked against the grid, with its type spelled as the settings spell it."""
    names = {name_key(zone_type.name): zone_type.name for zone_type in settings.types}
    counts = plot_counts(grid)
    zones: dict[int, dict[str, Any]] = {}
    for number, entry in enumerate(read_list(fields, "zones"), 1):
        zone = known_fields(entry, f"Entry {number} of “zones”", ("id", "type", "plots"), optional_keys)
        zone_id = parse_whole(zone["id"], f"The ID in entry {number} of “zones”", 1, MAX_ZONES)
        name = str(zone["type"])
        if zone_id in zones:
            raise GroundplanError(f"Zone {zone_id} is listed twice. Keep one entry.")
        if name_key(name) not in names:
            hint = did_you_mean(name, names.values())
            raise GroundplanError(f"Zone {zone_id} has the unknown type {quoted(name)}.{hint}")
        if (plots := parse_whole(zone["plots"], f"Zone {zone_id}: “plots”", 1, MAX_SIZE**2)) != counts[zone_id]:
            raise GroundplanError(
                f"The grid is damaged: zone {zone_id} should have {counted(plots, 'plot')}, but has "
                f"{counts[zone_id]:,}. Get the file again, or correct “plots” if you changed the grid yourself."
            )
        zones[zone_id] = zone | {"type": names[name_key(name)]}
    if strays := set(np.flatnonzero(counts).tolist()) - set(zones):
        raise GroundplanError(f"The grid is damaged: zone {min(strays)} is not in “zones”. Get the file again.")
    return zones


def read_seed(fields: dict[str, Any]) -> str:
    if isinstance(fields["seed"], bool) or not isinstance(fields["seed"], str | int):
        raise GroundplanError("“seed” must be text in quotes.")
    return settle_seed(str(fields["seed"]))


def read_kept(fields: dict[str, Any]) -> frozenset[int]:
    return frozenset(parse_whole(entry, "A kept zone’s ID", 1, MAX_ZONES) for entry in read_list(fields, "kept"))


def with_edited_mark(zone_map: ZoneMap, fields: dict[str, Any], fingerprint: str) -> ZoneMap:
    """A file that was changed by hand still opens, but its seed no longer brings it back."""
    changed = str(fields.get("fingerprint")).strip().lower() != fingerprint
    return replace(zone_map, edited=changed or read_flag(fields, "edited"))

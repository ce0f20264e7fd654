"""A map's file: its header, and its grid as rows of zone IDs."""

import hashlib
import json
from dataclasses import replace
from fractions import Fraction
from typing import Any

from engine.files.json_text import known_fields
from engine.text.names import name_key
from engine.zones.formats.map_fields import read_flag, read_grid, read_kept, read_seed, read_zones, with_edited_mark
from engine.zones.formats.version_2 import writing
from engine.zones.formats.version_2.settings import grows_as_in_version_1, settings_from_json, settings_to_json
from engine.zones.grid.zone_ids import Grid
from engine.zones.zone_map import ZoneMap, survey

_REQUIRED_KEYS = ("seed", "settings", "zones")
_OPTIONAL_KEYS = ("format", "version", "fingerprint", "edited", "kept", "id", "name", "created", *writing.MAP_KEYS)
# The neighbours are for other programs. Groundplan reads them off the grid.
_OPTIONAL_ZONE_KEYS = ("stopped", "locked", "neighbours", *writing.ZONE_KEYS)


def write_header(zone_map: ZoneMap) -> dict[str, Any]:
    return {
        "format": "groundplan-map",
        # Version 3 adds only public markers. A map with none still opens in Groundplan 2.
        "version": 2 if all(marker.is_secret for marker in zone_map.writing.markers) else 3,
        "seed": zone_map.seed,
        "settings": settings_to_json(zone_map.settings),
        "edited": zone_map.edited,
        "kept": sorted(zone_map.kept),
        "fingerprint": _fingerprint(zone_map),
        **writing.map_keys(zone_map),
        "zones": [
            {
                "id": zone.id,
                "type": zone.type,
                "plots": zone.plots,
                "stopped": zone.stopped,
                "locked": zone.locked,
                "neighbours": list(zone_map.neighbours[zone.id]),
                **writing.zone_keys(zone_map, zone.id),
            }
            for zone in zone_map.zones
        ],
    }


def read_file(document: dict[str, Any]) -> tuple[ZoneMap, str]:
    """The map and its name."""
    fields = known_fields(document, "The map", (*_REQUIRED_KEYS, "grid"), _OPTIONAL_KEYS)
    grid = read_grid(fields.pop("grid"), settings_from_json(fields["settings"]).shape)
    return read_header(fields, grid), str(fields.get("name") or "")


def read_header(header: dict[str, Any], grid: Grid) -> ZoneMap:
    fields = known_fields(header, "The map", _REQUIRED_KEYS, _OPTIONAL_KEYS)
    settings = settings_from_json(fields["settings"])
    zones = read_zones(fields, settings, grid, _OPTIONAL_ZONE_KEYS)
    zone_map = survey(
        settings,
        read_seed(fields),
        grid,
        {zone_id: zone["type"] for zone_id, zone in zones.items()},
        locked=frozenset(zone_id for zone_id, zone in zones.items() if read_flag(zone, "locked")),
        kept=read_kept(fields),
        evened=frozenset(zone_id for zone_id, zone in zones.items() if name_key(str(zone.get("stopped"))) == "evened"),
    )
    written = writing.read_writing(fields, zones, settings.shape)
    zone_map = replace(zone_map, drawing=writing.read_drawing(fields), writing=written)
    return with_edited_mark(zone_map, fields, _fingerprint(zone_map))


def _fingerprint(zone_map: ZoneMap) -> str:
    """Of all that growth depends on and produces. It is version 1's for any map that version 1 can hold."""
    settings, (height, width) = zone_map.settings, zone_map.grid.shape
    limits = [
        [zone_type.min_zones, zone_type.max_zones, zone_type.zone_max_size, zone_type.total_max_size]
        for zone_type in settings.types
    ]
    area_cap = int(width * height * Fraction(str(settings.max_occupied)) / 100)
    numbers = {name_key(zone_type.name): number for number, zone_type in enumerate(settings.types)}
    by_name = {zone_type.name: number for number, zone_type in enumerate(settings.types)}
    zone_types = [by_name[zone.type] for zone in zone_map.zones]
    facts = [zone_map.seed, area_cap, settings.layout, limits, zone_types, sorted(zone_map.kept)]
    if not grows_as_in_version_1(settings):
        places = [
            zone_type.place if zone_type.beside is None else numbers[name_key(zone_type.beside)]
            for zone_type in settings.types
        ]
        facts += [settings.grid, width, places, [zone_type.pins for zone_type in settings.types]]
    return hashlib.sha256(json.dumps(facts).encode() + zone_map.grid.astype("<u2").tobytes()).hexdigest()[:16]

"""A map's file: its header, and its grid as rows of zone IDs."""

import hashlib
import json
from fractions import Fraction
from typing import Any

from engine.files.json_text import known_fields
from engine.zones.formats.map_fields import read_flag, read_grid, read_kept, read_seed, read_zones, with_edited_mark
from engine.zones.formats.version_1.settings import settings_from_json
from engine.zones.grid.zone_ids import Grid
from engine.zones.zone_map import ZoneMap, survey

_REQUIRED_KEYS = ("seed", "settings", "zones")
_OPTIONAL_KEYS = ("format", "version", "fingerprint", "edited", "kept", "id", "name", "created")


def read_file(document: dict[str, Any]) -> tuple[ZoneMap, str]:
    """The map and its name."""
    fields = known_fields(document, "The map", (*_REQUIRED_KEYS, "grid"), _OPTIONAL_KEYS)
    grid = read_grid(fields.pop("grid"), settings_from_json(fields["settings"]).shape)
    return read_header(fields, grid), str(fields.get("name") or "")


def read_header(header: dict[str, Any], grid: Grid) -> ZoneMap:
    fields = known_fields(header, "The map", _REQUIRED_KEYS, _OPTIONAL_KEYS)
    settings = settings_from_json(fields["settings"])
    zones = read_zones(fields, settings, grid, ("stopped", "locked"))
    type_names = {zone_id: zone["type"] for zone_id, zone in zones.items()}
    locked = frozenset(zone_id for zone_id, zone in zones.items() if read_flag(zone, "locked"))
    zone_map = survey(settings, read_seed(fields), grid, type_names, locked=locked, kept=read_kept(fields))
    return with_edited_mark(zone_map, fields, _fingerprint(zone_map))


def _fingerprint(zone_map: ZoneMap) -> str:
    """Of all that growth depends on and produces; names, colours and locks are free to change."""
    settings = zone_map.settings
    limits = [
        [zone_type.min_zones, zone_type.max_zones, zone_type.zone_max_size, zone_type.total_max_size]
        for zone_type in settings.types
    ]
    area_cap = int(settings.size**2 * Fraction(str(settings.max_occupied)) / 100)
    places = {zone_type.name: place for place, zone_type in enumerate(settings.types)}
    zone_types = [places[zone.type] for zone in zone_map.zones]
    facts = [zone_map.seed, area_cap, settings.layout, limits, zone_types, sorted(zone_map.kept)]
    return hashlib.sha256(json.dumps(facts).encode() + zone_map.grid.astype("<u2").tobytes()).hexdigest()[:16]

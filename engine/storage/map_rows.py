"""A map as a row of the library, and back."""

import json
import zlib

from engine.storage.rows import new_row
from engine.storage.stored_map import stored_map
from engine.storage.tables import MAPS, Row
from engine.zones.formats.map_json import map_header
from engine.zones.thumbnail import thumbnail
from engine.zones.zone_map import ZoneMap


def to_row(zone_map: ZoneMap, name: str) -> Row:
    columns = {
        "width": int(zone_map.shape.width),
        "height": int(zone_map.shape.height),
        "kind": zone_map.shape.kind,
        "seed": zone_map.seed,
        "thumbnail": zlib.compress(thumbnail(zone_map).tobytes()),
        "header": zlib.compress(json.dumps(map_header(zone_map)).encode()),
        "grid": zlib.compress(zone_map.grid.astype("<u2").tobytes(), 3),
    }
    return new_row(MAPS, name, columns)


def from_row(row: Row) -> ZoneMap:
    """Only for a row that is intact."""
    return stored_map(zlib.decompress(row["header"]), zlib.decompress(row["grid"]))

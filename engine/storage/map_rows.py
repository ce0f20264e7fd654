"""A map as a row of the library, and back."""

import zlib

from engine.storage.rows import new_row
from engine.storage.stored_map import stored_header, stored_map, stored_plots
from engine.storage.tables import MAPS, Row
from engine.zones.drawing.thumbnail import thumbnail
from engine.zones.zone_map import ZoneMap


def to_row(zone_map: ZoneMap, name: str) -> Row:
    columns = {
        "width": int(zone_map.shape.width),
        "height": int(zone_map.shape.height),
        "kind": zone_map.shape.kind,
        "seed": zone_map.seed,
        "thumbnail": zlib.compress(thumbnail(zone_map).tobytes()),
        "header": zlib.compress(stored_header(zone_map)),
        "grid": zlib.compress(stored_plots(zone_map), 3),
    }
    return new_row(MAPS, name, columns)


def from_row(row: Row) -> ZoneMap:
    """Only for a row that is intact."""
    return stored_map(zlib.decompress(row["header"]), zlib.decompress(row["grid"]))

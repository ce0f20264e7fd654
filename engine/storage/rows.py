"""A map as a row of the library, and back."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np
import peewee

from engine.storage.database import SavedMap
from engine.zones.formats.map_json import map_from_header, map_header
from engine.zones.thumbnail import THUMBNAIL_SIDE, thumbnail
from engine.zones.zone_map import ZoneMap

Row = dict[str, Any]


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def to_row(zone_map: ZoneMap, name: str) -> Row:
    row: Row = {
        "name": name,
        "created": timestamp(),
        "deleted": None,
        "size": zone_map.settings.size,
        "seed": zone_map.seed,
        "thumbnail": zlib.compress(thumbnail(zone_map).tobytes()),
        "header": zlib.compress(json.dumps(map_header(zone_map)).encode()),
        "grid": zlib.compress(zone_map.grid.astype("<u2").tobytes(), 3),
    }
    return row | {"checksum": _checksum(row)}


def from_row(row: Row) -> ZoneMap:
    """Only for a row that is intact."""
    header = json.loads(zlib.decompress(row["header"]))
    grid = np.frombuffer(zlib.decompress(row["grid"]), "<u2").astype(np.uint16)
    return map_from_header(header, grid.reshape(header["settings"]["size"], -1))


def _checksum(row: Row) -> str:
    """With the time in it, this also tells one save from every other, across backups."""
    return hashlib.sha256(str(row["created"]).encode() + row["header"] + row["grid"]).hexdigest()


def is_intact(row: Row) -> bool:
    return isinstance(row["header"], bytes) and isinstance(row["grid"], bytes) and _checksum(row) == row["checksum"]


def select_rows(database: peewee.SqliteDatabase, *conditions: Any, columns: tuple[Any, ...] = ()) -> Iterator[Row]:
    """Rows as SQLite holds them. The model's converters would stumble over damaged values."""
    query = SavedMap.select(*columns)
    cursor = database.execute(query.where(*conditions) if conditions else query)
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, values, strict=True)) for values in cursor)


def put_row(database: peewee.SqliteDatabase, row: Row) -> None:
    """Store an intact row. The columns outside its checksum may still be damaged, so they are made fit."""
    mended = {
        "name": str(row["name"] or ""),
        "seed": str(row["seed"] or ""),
        "size": row["size"] if isinstance(row["size"], int) else 0,
        "thumbnail": row["thumbnail"] if isinstance(row["thumbnail"], bytes) else b"",
    }
    SavedMap.insert(row | mended).on_conflict_replace().execute(database)


def thumbnail_pixels(stored: object) -> bytes | None:
    try:
        pixels = zlib.decompress(stored) if isinstance(stored, bytes) else b""
    except zlib.error:
        return None
    return pixels if len(pixels) == 4 * THUMBNAIL_SIDE**2 else None

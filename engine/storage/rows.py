"""A map as a row of the library, and back.

A checksum names one revision of one saved map, in the library and in every backup. An update keeps the checksums
of the revisions before it, so the first is the map's lasting identity, and any two rows tell which came from which.
The revision number decides none of that: it only tells a window whether the row is still the one that it loaded.
"""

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

_REVISIONS = 2**48


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def to_row(zone_map: ZoneMap, name: str) -> Row:
    row: Row = {
        "name": name,
        "created": timestamp(),
        "deleted": None,
        "size": zone_map.settings.size,
        "seed": zone_map.seed,
        "revision": 1,
        "earlier": "",
        "thumbnail": zlib.compress(thumbnail(zone_map).tobytes()),
        "header": zlib.compress(json.dumps(map_header(zone_map)).encode()),
        "grid": zlib.compress(zone_map.grid.astype("<u2").tobytes(), 3),
    }
    return row | {"checksum": _checksum(row)}


def next_revision(old: Row, new: Row) -> Row:
    """The content of `new` in the place of `old`, which may be damaged."""
    row = new | {
        "id": old["id"],
        "name": old["name"],
        "created": str(old["created"]),
        "revision": revision_of(old) + 1,
        "earlier": " ".join(lineage(old)),
    }
    return row | {"checksum": _checksum(row)}


def revision_of(row: Row) -> int:
    return sound_revision(row["revision"])


def sound_revision(revision: object) -> int:
    """0 if the number is damaged."""
    return revision if isinstance(revision, int) and 0 < revision < _REVISIONS else 0


def lineage(row: Row) -> list[str]:
    """The checksums of a map's revisions up to this one, oldest first."""
    return f"{row['earlier']} {row['checksum']}".split()


def from_row(row: Row) -> ZoneMap:
    """Only for a row that is intact."""
    header = json.loads(zlib.decompress(row["header"]))
    grid = np.frombuffer(zlib.decompress(row["grid"]), "<u2").astype(np.uint16)
    return map_from_header(header, grid.reshape(header["settings"]["size"], -1))


def _checksum(row: Row) -> str:
    """With the time in it, this also tells one save from every other, across backups."""
    content = str(row["created"]).encode() + row["header"] + row["grid"]
    return hashlib.sha256(content + str(row["earlier"]).encode()).hexdigest()


def is_intact(row: Row) -> bool:
    return isinstance(row["header"], bytes) and isinstance(row["grid"], bytes) and _checksum(row) == row["checksum"]


def select_rows(database: peewee.SqliteDatabase, *conditions: Any, columns: tuple[Any, ...] = ()) -> Iterator[Row]:
    """Rows as SQLite holds them. The model's converters would stumble over damaged values."""
    query = SavedMap.select(*columns)
    cursor = database.execute(query.where(*conditions) if conditions else query)
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, values, strict=True)) for values in cursor)


def find_row(database: peewee.SqliteDatabase, map_id: int) -> Row | None:
    rows = list(select_rows(database, SavedMap.id == map_id)) if 0 < map_id < 2**63 else []
    return rows[0] if rows else None


def put_row(database: peewee.SqliteDatabase, row: Row) -> None:
    """Store an intact row. The columns outside its checksum may still be damaged, so they are made fit."""
    mended = {
        "name": str(row["name"] or ""),
        "seed": str(row["seed"] or ""),
        "revision": revision_of(row),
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

"""The saved maps, and searching what is written on them."""

import zlib
from pathlib import Path

import msgspec
from peewee import SqliteDatabase

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress
from engine.storage.labels import MapEntry
from engine.storage.rows import new_row, select_rows
from engine.storage.store import Reader, RowFormat, Store
from engine.storage.stored_map import stored_header, stored_map, stored_plots
from engine.storage.tables import MAPS, Row, SavedMap
from engine.text.names import search_key
from engine.zones.drawing.thumbnail import thumbnail
from engine.zones.formats.map_json import map_header
from engine.zones.zone_map import ZoneMap


def to_row(zone_map: ZoneMap, name: str) -> Row:
    columns = {
        "width": int(zone_map.shape.width),
        "height": int(zone_map.shape.height),
        "kind": zone_map.shape.listed_kind,
        "seed": zone_map.seed,
        "thumbnail": zlib.compress(thumbnail(zone_map).tobytes()),
        "header": zlib.compress(stored_header(zone_map)),
        "grid": zlib.compress(stored_plots(zone_map), 3),
    }
    return new_row(MAPS, name, columns)


def from_row(row: Row) -> ZoneMap:
    """Only for a row that is intact."""
    return stored_map(zlib.decompress(row["header"]), zlib.decompress(row["grid"]))


# So few that a save never waits long for the file.
_ROWS_AT_ONCE = 200


class _Named(msgspec.Struct, frozen=True):
    """The words and IDs of a zone, a marker, a place, a building or a street. Each has only some of them."""

    name: str = ""
    label: str = ""
    note: str = ""
    id: int = 0
    building: int = 0
    street: int = 0


class _TownNames(msgspec.Struct, frozen=True):
    buildings: tuple[_Named, ...] = ()
    streets: tuple[_Named, ...] = ()
    river: _Named = _Named()


class _Header(msgspec.Struct):
    """Only the keys that hold words. Decoding skips the others, of which a town's outlines are by far the most."""

    title: str | None = None
    zones: tuple[_Named, ...] = ()
    markers: tuple[_Named, ...] = ()
    places: tuple[_Named, ...] = ()
    street_names: tuple[_Named, ...] = ()
    battle_maps: tuple[_Named, ...] = ()
    town: _TownNames = _TownNames()


class WritingIndex:
    """Remembers each revision's text. It is for one worker at a time.

    It reads the maps' headers, so the library holds no second copy that damage or a restore could put out of step.
    """

    def __init__(self, library: Reader[ZoneMap, MapEntry]) -> None:
        self._library = library
        self._by_checksum: dict[str, str] = {}

    def texts(self, progress: Progress) -> dict[int, str]:
        """By each listed map's ID, as search keys: its title, and every name and note on it."""
        checksums = {row["id"]: row["checksum"] for row in self._rows("checksum", SavedMap.deleted.is_null())}
        # A damaged map has no text and is read again, since a restore mends it under the same checksum.
        unread = [map_id for map_id, checksum in checksums.items() if not self._by_checksum.get(checksum)]
        for start in range(0, len(unread), _ROWS_AT_ONCE):
            for row in self._rows("header", SavedMap.id.in_(unread[start : start + _ROWS_AT_ONCE])):
                progress(start / len(unread))
                self._by_checksum[checksums[row["id"]]] = search_key(" ".join(self._written_on(row)))
        return {map_id: self._by_checksum.get(checksum, "") for map_id, checksum in checksums.items()}

    def _rows(self, column: str, condition: object) -> list[Row]:
        def read(database: SqliteDatabase) -> list[Row]:
            return list(select_rows(database, MAPS, condition, columns=(column,)))

        return self._library.read(read, [])

    def _written_on(self, row: Row) -> list[str]:
        try:
            header = msgspec.json.decode(zlib.decompress(row["header"]), type=_Header)
            if header.title is None:  # Version 1 stored no names, and those that it gets depend on the grid.
                header = msgspec.convert(map_header(self._library.load(row["id"])[0]), _Header)
        except (zlib.error, TypeError, ValueError, msgspec.DecodeError, GroundplanError):
            return []  # A damaged map says so when it is opened.
        town, replaced = header.town, {each.building or each.street for each in (*header.places, *header.street_names)}
        suggested = (each for each in (*town.buildings, *town.streets, town.river) if each.id not in replaced)
        named = (*header.zones, *header.markers, *header.places, *header.street_names, *header.battle_maps, *suggested)
        return [header.title or "", *(text for each in named for text in (each.name, each.label, each.note) if text)]


# Those of the library or of a backup.
SavedMaps = Reader[ZoneMap, MapEntry]


class MapLibrary(Store[ZoneMap, MapEntry]):
    def __init__(self, folder: Path) -> None:
        super().__init__(RowFormat(MAPS, MapEntry, to_row, from_row), folder)
        self._index = WritingIndex(self)

    def search_texts(self, progress: Progress = no_progress) -> dict[int, str]:
        return self._index.texts(progress)

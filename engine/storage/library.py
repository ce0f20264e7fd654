"""The saved maps."""

from pathlib import Path

from engine.progress import Progress, no_progress
from engine.storage.labels import MapEntry
from engine.storage.map_rows import from_row, to_row
from engine.storage.search import WritingIndex
from engine.storage.store import Reader, RowFormat, Store
from engine.storage.tables import MAPS
from engine.zones.zone_map import ZoneMap

# Those of the library or of a backup.
SavedMaps = Reader[ZoneMap, MapEntry]


class MapLibrary(Store[ZoneMap, MapEntry]):
    def __init__(self, folder: Path) -> None:
        super().__init__(RowFormat(MAPS, MapEntry, to_row, from_row), folder)
        self._index = WritingIndex(self)

    def search_texts(self, progress: Progress = no_progress) -> dict[int, str]:
        return self._index.texts(progress)

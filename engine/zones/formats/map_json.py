"""The map file, in any version. `groundplan map --json` prints it, and the library stores its header."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, check_version, parse_json
from engine.files.reading import MB, read_text
from engine.files.writing import replacing_text
from engine.progress import Progress, no_progress
from engine.text.numbers import parse_whole
from engine.zones.formats.version_1 import map_file as version_1
from engine.zones.formats.version_2 import map_file as version_2
from engine.zones.grid.zone_ids import Grid
from engine.zones.zone_map import ZoneMap

MAP_SUFFIX = ".groundplan"
FORMAT = "groundplan-map"
MAX_FILE_BYTES = 64 * MB

_LIMITS = JsonLimits(structures=400_000, values=6_000_000)


class MapReader(NamedTuple):
    file: Callable[[dict[str, Any]], tuple[ZoneMap, str]]
    header: Callable[[dict[str, Any], Grid], ZoneMap]


READERS = {
    1: MapReader(version_1.read_file, version_1.read_header),
    2: MapReader(version_2.read_file, version_2.read_header),
}
READERS[3] = READERS[2]  # It adds one key, a marker's “secret”.


def map_header(zone_map: ZoneMap) -> dict[str, Any]:
    """All of a map but its grid."""
    return version_2.write_header(zone_map)


def map_json_parts(zone_map: ZoneMap, extra: dict[str, Any], progress: Progress = no_progress) -> Iterator[str]:
    """One line of JSON, a row at a time, so that a large map can be cancelled and holds up no other thread."""
    yield json.dumps(extra | map_header(zone_map))[:-1] + ', "grid": ['
    for index, row in enumerate(zone_map.grid):
        progress(index / len(zone_map.grid))
        yield ("," if index else "") + json.dumps(row.tolist(), separators=(",", ":"))
    yield "]}\n"


def write_map(
    zone_map: ZoneMap, path: str | os.PathLike[str], *, name: str = "", progress: Progress = no_progress
) -> None:
    """Write a map file, which `read_map` brings back identical."""
    with replacing_text(Path(path)) as file:
        file.writelines(map_json_parts(zone_map, {"name": name} if name else {}, progress))


def read_map(path: str | os.PathLike[str]) -> ZoneMap:
    return read_named_map(Path(path))[0]


def read_named_map(path: Path) -> tuple[ZoneMap, str]:
    return parse_map(read_text(path, MAX_FILE_BYTES), path.name)


def parse_map(text: str, source: str) -> tuple[ZoneMap, str]:
    document = parse_json(text, source, _LIMITS)
    try:
        return _reader(document).file(document)
    except GroundplanError as error:
        raise FileError(source, str(error)) from None


def map_from_header(header: dict[str, Any], grid: Grid) -> ZoneMap:
    return _reader({"format": FORMAT} | header).header(header, grid)


def _reader(document: dict[str, Any]) -> MapReader:
    """Chosen before any other key is looked at, since each version has its own."""
    plain = {key.strip().casefold(): value for key, value in document.items()}
    if str(plain.get("format", FORMAT)).strip().casefold() != FORMAT or not {"format", "grid"} & set(plain):
        raise GroundplanError("This is not a Groundplan map file. Check that it is the right file.")
    version = parse_whole(plain.get("version", 1), "The version", 1, 10**9)
    check_version(version, max(READERS))
    return READERS[version]

"""A map for Tiled. Each zone is a tile that carries its type and ID, so a tile's number is its zone's ID."""

from collections.abc import Iterator
from math import isqrt
from pathlib import Path

import numpy as np

from app.zones.export.png import write_grid_png
from app.zones.export.request import MapExport
from app.zones.pictures.art import Look, MapArt
from engine.files.writing import replacing_text
from engine.progress import Progress, portion
from engine.text.escaping import xml_text

TILE_PIXELS = 32


def write_map_tmx(export: MapExport, path: Path, progress: Progress) -> None:
    art = MapArt(export.zone_map)
    columns = isqrt(max(art.zones, default=1) - 1) + 1
    tiles = np.arange(1, columns * columns + 1, dtype=np.uint16)
    tiles[art.type_numbers[tiles] == 0] = 0
    tileset = path.with_name(f"{path.stem}-tiles.png")
    with replacing_text(path) as file:
        file.writelines(f"{line}\n" for line in _lines(export, tileset.name, columns, portion(progress, 0, 0.8)))
        # All of the map is on disk before the old tileset is touched.
        file.flush()
        look = Look(export.options.patterns, export.options.ids, borders=False)
        write_grid_png(art.showing(tiles.reshape(columns, -1)), TILE_PIXELS, look, tileset, portion(progress, 0.8, 1))


def _property(name: str, value: str | int) -> str:
    kind = "int" if isinstance(value, int) else "string"
    return f'<property name="{name}" type="{kind}" value="{xml_text(str(value))}"/>'


def _lines(export: MapExport, image_name: str, columns: int, progress: Progress) -> Iterator[str]:
    zone_map, size = export.zone_map, export.zone_map.settings.size
    tile_size = f'tilewidth="{TILE_PIXELS}" tileheight="{TILE_PIXELS}"'
    # Tiled would take what comes before a colon for the scheme of a URL.
    source = f"./{image_name}" if ":" in image_name else image_name
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        '<map version="1.8" tiledversion="1.8.2" orientation="orthogonal" renderorder="right-down" '
        f'width="{size}" height="{size}" {tile_size} infinite="0" nextlayerid="2" nextobjectid="1">'
    )
    name = _property("map_name", export.name) if export.name else ""
    yield f" <properties>{_property('seed', zone_map.seed)}{name}</properties>"
    yield f' <tileset firstgid="1" name="Zones" {tile_size} tilecount="{columns * columns}" columns="{columns}">'
    yield f'  <image source="{xml_text(source)}" width="{columns * TILE_PIXELS}" height="{columns * TILE_PIXELS}"/>'
    for zone in zone_map.zones:
        properties = _property("type", zone.type) + _property("zone_id", zone.id)
        yield f'  <tile id="{zone.id - 1}"><properties>{properties}</properties></tile>'
    yield " </tileset>"
    yield f' <layer id="1" name="Zones" width="{size}" height="{size}">'
    yield '  <data encoding="csv">'
    for index, row in enumerate(zone_map.grid, 1):
        progress(index / size)
        yield ",".join(map(str, row.tolist())) + ("," if index < size else "")
    yield "</data>\n </layer>\n</map>"

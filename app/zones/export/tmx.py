"""A map for Tiled. Each zone is a tile that carries its type and ID, so a tile's number is its zone's ID."""

import os
from collections.abc import Iterator
from math import isqrt
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from app.painting.png import is_signed, write_png
from app.zones.export.request import MapExport
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.painter import renderer_for
from engine.files.writing import replacing_text
from engine.progress import Progress, portion
from engine.text.escaping import xml_text
from engine.zones.grids import Grid

TILE_PIXELS = 32


def write_map_tmx(export: MapExport, path: Path, progress: Progress) -> str | None:
    art = MapArt(export.zone_map)
    columns = isqrt(max(art.zones, default=1) - 1) + 1
    tiles = np.arange(1, columns * columns + 1, dtype=np.uint16)
    tiles[art.type_numbers[tiles] == 0] = 0
    usual = path.with_name(f"{path.stem}-tiles.png")
    tileset = _free_or_our_own(usual)
    with replacing_text(path) as file:
        file.writelines(f"{line}\n" for line in _lines(export, tileset.name, columns, portion(progress, 0, 0.8)))
        # All of the map is on disk before the old tileset is touched.
        file.flush()
        look = Look(export.options.patterns, export.options.ids, borders=False)
        _write_tileset(art, tiles.reshape(columns, -1), look, tileset, portion(progress, 0.8, 1))
    if tileset == usual:
        return None
    return f"{usual.name} may be your own work, so it is left as it is. The map uses {tileset.name} instead."


def _free_or_our_own(usual: Path) -> Path:
    """Nobody was asked about this file, so it may replace only what an earlier export left."""
    path, number = usual, 1
    while os.path.lexists(path) and not is_signed(path):
        number += 1
        path = usual.with_stem(f"{usual.stem}-{number}")
    return path


def _write_tileset(art: MapArt, tiles: Grid, look: Look, path: Path, progress: Progress) -> None:
    renderer = renderer_for(art.shape)

    def paint(painter: QPainter, part: QRect) -> None:
        renderer.paint_tiles(painter, art, tiles, part, TILE_PIXELS, look)

    (rows, columns), (width, height) = tiles.shape, renderer.tile_size(TILE_PIXELS)
    write_png(path, columns * width, rows * height, paint, progress, signed=True, is_clear=renderer.has_clear_corners)


def _property(name: str, value: str | int) -> str:
    kind = "int" if isinstance(value, int) else "string"
    return f'<property name="{name}" type="{kind}" value="{xml_text(str(value))}"/>'


def _lines(export: MapExport, image_name: str, columns: int, progress: Progress) -> Iterator[str]:
    zone_map, shape = export.zone_map, export.zone_map.shape
    renderer = renderer_for(shape)
    tile_width, tile_height = renderer.tile_size(TILE_PIXELS)
    size = f'width="{shape.width}" height="{shape.height}"'
    tile_size = f'tilewidth="{tile_width}" tileheight="{tile_height}"'
    # Tiled would take what comes before a colon for the scheme of a URL.
    source = f"./{image_name}" if ":" in image_name else image_name
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<map version="1.8" tiledversion="1.8.2" {renderer.tiled_layout(TILE_PIXELS)} renderorder="right-down" '
        f'{size} {tile_size} infinite="0" nextlayerid="2" nextobjectid="1">'
    )
    name = _property("map_name", export.name) if export.name else ""
    yield f" <properties>{_property('seed', zone_map.seed)}{name}</properties>"
    yield f' <tileset firstgid="1" name="Zones" {tile_size} tilecount="{columns * columns}" columns="{columns}">'
    yield f'  <image source="{xml_text(source)}" width="{columns * tile_width}" height="{columns * tile_height}"/>'
    for zone in zone_map.zones:
        properties = _property("type", zone.type) + _property("zone_id", zone.id)
        yield f'  <tile id="{zone.id - 1}"><properties>{properties}</properties></tile>'
    yield " </tileset>"
    yield f' <layer id="1" name="Zones" {size}>'
    yield '  <data encoding="csv">'
    for index, row in enumerate(zone_map.grid, 1):
        progress(index / shape.height)
        yield ",".join(map(str, row.tolist())) + ("," if index < shape.height else "")
    yield "</data>\n </layer>\n</map>"

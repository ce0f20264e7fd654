"""The pictures of a Tiled map's tiles: one for each zone, and one for each type."""

from dataclasses import dataclass, replace
from math import ceil, isqrt

import numpy as np
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter

from app.painting.png import PaintPart, png_parts
from app.zones.export.request import MAX_PNG_SIDE, USUAL_TILE_PIXELS, MapExport
from app.zones.export.signed_pictures import signed
from app.zones.export.tile_images import read_tile_images
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.painter import renderer_for
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.zones.grid.square_shape import SquareShape
from engine.zones.zone_map import survey

_TERRAIN_COLUMNS = 8


@dataclass(frozen=True)
class Tileset:
    columns: int
    rows: int
    tile: QSize
    paint: PaintPart
    is_clear: bool

    @property
    def size(self) -> tuple[int, int]:
        return self.columns * self.tile.width(), self.rows * self.tile.height()

    def box(self, index: int) -> QRect:
        row, column = divmod(index, self.columns)
        return QRect(column * self.tile.width(), row * self.tile.height(), self.tile.width(), self.tile.height())

    def png(self, name: str, progress: Progress) -> bytes:
        return signed(name, b"".join(png_parts(*self.size, self.paint, progress, is_clear=self.is_clear)))


def tile_pixels(export: MapExport) -> int:
    cell = export.options.tile_pixels or USUAL_TILE_PIXELS
    if cell % 2 and not isinstance(export.zone_map.shape, SquareShape):
        raise GroundplanError(f"Tiled cannot lay hexes of {cell} pixels. Use an even number, such as {cell + 1}.")
    return cell


def zone_tileset(export: MapExport) -> Tileset:
    """A tile's number is its zone's ID."""
    art, cell = MapArt(export.zone_map), tile_pixels(export)
    columns = isqrt(max(art.zones, default=1) - 1) + 1
    tileset = _tileset(
        art, columns, columns, cell, PlotOptions(export.options.patterns, export.options.ids, borders=False)
    )
    if (side := max(tileset.size)) > MAX_PNG_SIDE:
        most = (cell * MAX_PNG_SIDE // side - 2) // 2 * 2
        raise GroundplanError(
            f"With a tile of {cell} pixels for each zone, the tileset would be {side:,} pixels a side; the limit is "
            f"{MAX_PNG_SIDE:,}. Use tiles of {most} pixels."
        )
    return tileset


def terrain_tileset(export: MapExport) -> Tileset:
    """A tile's number is its type's place in the form. A type with no picture of its own gets its colour."""
    settings, cell = export.zone_map.settings, tile_pixels(export)
    names = dict(enumerate(export.zone_map.types_by_name(), 1))
    # A map with one zone of each type, whose ID is the type's number.
    row = replace(settings, size=len(names), height=1, grid=SquareShape.kind)
    art = MapArt(survey(row, "", np.array([list(names)], np.uint16), names))
    art = art.showing(art.grid, export.zone_map.shape)
    columns = min(len(names), _TERRAIN_COLUMNS)
    look = PlotOptions(export.options.patterns, ids=False, borders=False)
    plain = _tileset(art, columns, ceil(len(names) / columns), cell, look)
    images = read_tile_images(export, plain.tile)

    def paint(painter: QPainter, part: QRect) -> None:
        plain.paint(painter, part)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)  # A hex keeps its shape.
        for index, image in images.items():
            painter.drawImage(plain.box(index), image)

    return replace(plain, paint=paint, is_clear=True)


def _tileset(art: MapArt, columns: int, rows: int, cell: int, look: PlotOptions) -> Tileset:
    renderer, tiles = renderer_for(art.shape), np.arange(1, columns * rows + 1, dtype=np.uint16)
    tiles[art.type_numbers[tiles] == 0] = 0

    def paint(painter: QPainter, part: QRect) -> None:
        renderer.paint_tiles(painter, art, tiles.reshape(rows, columns), part, cell, look)

    return Tileset(columns, rows, QSize(*renderer.tile_size(cell)), paint, renderer.has_clear_corners)

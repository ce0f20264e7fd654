"""A map for Tiled: a layer whose tiles follow the zones, one whose tiles follow the types, and named objects.

The two tilesets are PNG files beside the map.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from math import ceil, isqrt
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from app.painting.png import PNG_ENDING, PaintPart, png_chunk, png_parts
from app.painting.upright import read_upright
from app.zones.export.request import MAX_PNG_SIDE, USUAL_TILE_PIXELS, MapExport
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.painter import renderer_for
from engine.errors import FileError, GroundplanError
from engine.files.reading import MB, read_bytes
from engine.files.writing import replacing, replacing_text
from engine.progress import Progress, portion
from engine.text.escaping import xml_text
from engine.text.names import name_key
from engine.text.phrases import listed, quoted
from engine.zones.drawing.key import key_entries
from engine.zones.drawing.text import PLACE
from engine.zones.editing.town import town_of
from engine.zones.grid.outlines import zone_outlines
from engine.zones.grid.shape import Point, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.town.shapes import outline_of, path_of, points_of
from engine.zones.town_model import Bridge, Street, Town
from engine.zones.zone_map import ZoneMap, survey

_TERRAIN_COLUMNS = 8

# The first type's tile. It is above every zone's, so a type has the same number in every map.
FIRST_TERRAIN_TILE = 100_001

Properties = Mapping[str, str | bool | int | float]

# Of a picture that the user gives for a tile.
MAX_IMAGE_BYTES = 32 * MB
MAX_IMAGE_SIDE = 4096

# Far more than any signed picture, so that a huge file is not read just to be turned down.
_MOST_SIGNED_BYTES = 100_000_000


@dataclass(frozen=True)
class MapObject:
    name: str
    kind: str
    element: str  # polygon, polyline or point
    points: Sequence[Point]  # in map coordinates
    properties: Properties = field(default_factory=dict)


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
        return _signed(name, b"".join(png_parts(*self.size, self.paint, progress, is_clear=self.is_clear)))


def write_map_tmx(export: MapExport, path: Path, progress: Progress) -> str | None:
    tilesets = zone_tileset(export), terrain_tileset(export)
    usual = [path.with_name(f"{path.stem}-{ending}.png") for ending in ("tiles", "terrain")]
    places = [_replaceable_path(each) for each in usual]
    sheets = list(zip(tilesets, places, strict=True))
    # No file takes the place of an old one until all three are on disk.
    with replacing_text(path) as file, ExitStack() as pictures:
        file.writelines(f"{line}\n" for line in _lines(export, sheets, portion(progress, 0, 0.9)))
        file.flush()
        for tileset, place in sheets:
            pictures.enter_context(replacing(place)).write_bytes(tileset.png(place.name, portion(progress, 0.9, 1)))
    notes = (
        f"{wanted.name} may be your own work, so it is left as it is. The map uses {place.name} instead."
        for wanted, place in zip(usual, places, strict=True)
        if place != wanted
    )
    return " ".join(notes) or None


def _lines(export: MapExport, sheets: list[tuple[Tileset, Path]], progress: Progress) -> Iterator[str]:
    zone_map, shape, cell = export.zone_map, export.zone_map.shape, tile_pixels(export)
    scale, ids = renderer_for(shape).tiled_scale(cell), count(1)
    # Whatever its style, a map has the roads and places of its town.
    town = zone_map.town or town_of(export.full_map, portion(progress, 0, 0.5))
    groups = {
        "Zone outlines": _zone_objects(zone_map, portion(progress, 0.5, 0.7)),
        "Roads": _road_objects(export, town),
        "Places": _place_objects(zone_map, town) if export.options.markers else (),
        "Markers": _marker_objects(zone_map) if export.options.markers else (),
    }
    objects = {name: [_object_element(each, next(ids), scale) for each in group] for name, group in groups.items()}
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<map version="1.8" tiledversion="1.8.2" {renderer_for(shape).tiled_layout(cell)} renderorder="right-down" '
        f'width="{shape.width}" height="{shape.height}" {_tile_size(sheets[0][0])} infinite="0" '
        f'nextlayerid="{3 + len(objects)}" nextobjectid="{next(ids)}">'
    )
    seed = {"seed": zone_map.seed} if export.options.secrets else {}
    name = {"map_name": export.name} if export.name else {}
    yield f" {_properties_element({**seed, **name, 'title': zone_map.title})}"
    zones: dict[int, Properties] = {zone.id - 1: {"type": zone.type, "zone_id": zone.id} for zone in zone_map.zones}
    yield from _tileset_element("Zones", 1, *sheets[0], zones)
    types: dict[int, Properties] = {index: {"type": name} for index, name in enumerate(zone_map.types_by_name())}
    yield from _tileset_element("Terrain", FIRST_TERRAIN_TILE, *sheets[1], types)

    # Either layer would cover the other, so one starts hidden.
    has_art, type_numbers = bool(export.options.tile_images), MapArt(zone_map).type_numbers
    terrain_tiles = np.where(type_numbers, type_numbers.astype(int) + FIRST_TERRAIN_TILE - 1, 0)
    zone_rows, terrain_rows = iter(zone_map.grid), (terrain_tiles[row] for row in zone_map.grid)
    yield from _layer_element(
        _layer_attributes(1, "Zones", not has_art), shape, zone_rows, portion(progress, 0.7, 0.85)
    )
    yield from _layer_element(_layer_attributes(2, "Terrain", has_art), shape, terrain_rows, portion(progress, 0.85, 1))
    for layer_id, (title, elements) in enumerate(objects.items(), 3):
        yield f" <objectgroup {_layer_attributes(layer_id, title, title == 'Markers')}>"
        yield from elements
        yield " </objectgroup>"
    yield "</map>"


def _properties_element(values: Properties) -> str:
    def element(name: str, value: str | float) -> str:
        kind, text = (
            ("string", xml_text(value)) if isinstance(value, str) else (type(value).__name__, str(value).lower())
        )
        return f'<property name="{name}" type="{kind}" value="{text}"/>'

    return f"<properties>{''.join(element(*each) for each in values.items())}</properties>" if values else ""


def _tile_size(tileset: Tileset) -> str:
    return f'tilewidth="{tileset.tile.width()}" tileheight="{tileset.tile.height()}"'


def _tileset_element(
    name: str, first: int, tileset: Tileset, image: Path, tiles: Mapping[int, Properties]
) -> Iterator[str]:
    # Tiled would take what comes before a colon for the scheme of a URL.
    source, (width, height) = f"./{image.name}" if ":" in image.name else image.name, tileset.size
    counts = f'tilecount="{tileset.columns * tileset.rows}" columns="{tileset.columns}"'
    yield f' <tileset firstgid="{first}" name="{name}" {_tile_size(tileset)} {counts}>'
    yield f'  <image source="{xml_text(source)}" width="{width}" height="{height}"/>'
    yield from (f'  <tile id="{index}">{_properties_element(values)}</tile>' for index, values in tiles.items())
    yield " </tileset>"


def _layer_attributes(layer_id: int, name: str, is_visible: bool) -> str:
    return f'id="{layer_id}" name="{name}"' + ("" if is_visible else ' visible="0"')


def _layer_element(attributes: str, shape: Shape, rows: Iterable[np.ndarray], progress: Progress) -> Iterator[str]:
    yield f' <layer {attributes} width="{shape.width}" height="{shape.height}">'
    yield '  <data encoding="csv">'
    for index, row in enumerate(rows, 1):
        progress(index / shape.height)
        yield ",".join(map(str, row.tolist())) + ("," if index < shape.height else "")
    yield "</data>\n </layer>"


def _object_element(map_object: MapObject, object_id: int, scale: tuple[float, float]) -> str:
    def pixels(x: float, y: float) -> tuple[str, str]:
        return f"{round(x * scale[0], 2):.10g}", f"{round(y * scale[1], 2):.10g}"

    first_x, first_y = map_object.points[0]
    left, top = pixels(first_x, first_y)
    points = " ".join(",".join(pixels(x - first_x, y - first_y)) for x, y in map_object.points)
    form = "<point/>" if map_object.element == "point" else f'<{map_object.element} points="{points}"/>'
    return (
        f'  <object id="{object_id}" name="{xml_text(map_object.name)}" type="{map_object.kind}" x="{left}" y="{top}">'
        f"{_properties_element(map_object.properties)}{form}</object>"
    )


def _zone_objects(zone_map: ZoneMap, progress: Progress) -> Iterator[MapObject]:
    """Tiled's polygons have no holes, so each hole is an object of its own."""
    types = zone_map.type_names()
    for zone_id, rings in zone_outlines(zone_map.shape, zone_map.grid, progress):
        properties: dict[str, str | int] = {"type": types[zone_id], "zone_id": zone_id}
        note = {"note": text} if (text := zone_map.writing.notes.get(zone_id)) else {}
        for ring in rings:
            if sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairwise([*ring, ring[0]])) > 0:
                yield MapObject(zone_map.names[zone_id], "zone", "polygon", ring, {**properties, **note})
            else:
                yield MapObject(f"Hole in {zone_map.names[zone_id]}", "hole", "polygon", ring, properties)


def _road_objects(export: MapExport, town: Town) -> Iterator[MapObject]:
    names = replace(export.zone_map, town=town).street_names
    ways: list[Street | Bridge] = [*town.streets, *town.bridges]
    for way in ways:
        kind = way.kind if isinstance(way, Street) else "bridge"
        points = [(x, y) for x, y in (points_of(way.line) * town.scale).tolist()]
        zone_id = export.zone_at(points[len(points) // 2])
        where = f" in {export.zone_map.names[zone_id]}" if zone_id else ""
        yield MapObject(names.get(way.id) or kind.capitalize() + where, kind, "polyline", points)


def _place_objects(zone_map: ZoneMap, town: Town) -> Iterator[MapObject]:
    buildings = {each.id: each for each in town.buildings}
    for entry in key_entries(replace(zone_map, town=town)):
        if entry.subject[0] == PLACE:
            outline = points_of(path_of(outline_of(buildings[entry.subject[1]].parts))) * town.scale
            properties = _pin_properties(entry.use, entry.note, entry.is_secret)
            yield MapObject(entry.name, PLACE, "polygon", [(x, y) for x, y in outline.tolist()], properties)


def _marker_objects(zone_map: ZoneMap) -> Iterator[MapObject]:
    for marker in zone_map.writing.markers:
        properties = _pin_properties(marker.use, marker.note, marker.is_secret)
        yield MapObject(marker.label, "marker", "point", [marker.spot], properties)


def _pin_properties(use: str, note: str, is_secret: bool) -> Properties:
    """Tiled shows these as the object's custom properties. Those that are false or empty are left out."""
    fields: Properties = {"use": use, "note": note, "secret": is_secret}
    return {name: value for name, value in fields.items() if value}


def tile_pixels(export: MapExport) -> int:
    cell = export.options.tile_pixels or USUAL_TILE_PIXELS
    if cell % 2 and not isinstance(export.zone_map.shape, SquareShape):
        raise GroundplanError(f"Tiled cannot lay hexes of {cell} pixels. Use an even number, such as {cell + 1}.")
    return cell


def zone_tileset(export: MapExport) -> Tileset:
    """A tile's number is its zone's ID."""
    art, cell = MapArt(export.zone_map), tile_pixels(export)
    columns = isqrt(max(art.zones, default=1) - 1) + 1
    tileset = _plain_tileset(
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
    row = replace(settings, size=len(names), height=1, grid=SquareShape.kind, hexagon=None)
    art = MapArt(survey(row, "", np.array([list(names)], np.uint16), names))
    art = art.showing(art.grid, export.zone_map.shape)
    columns = min(len(names), _TERRAIN_COLUMNS)
    plot_options = PlotOptions(export.options.patterns, ids=False, borders=False)
    plain = _plain_tileset(art, columns, ceil(len(names) / columns), cell, plot_options)
    images = read_tile_images(export, plain.tile)

    def paint(painter: QPainter, part: QRect) -> None:
        plain.paint(painter, part)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)  # A hex keeps its shape.
        for index, image in images.items():
            painter.drawImage(plain.box(index), image)

    return replace(plain, paint=paint, is_clear=True)


def _plain_tileset(art: MapArt, columns: int, rows: int, cell: int, plot_options: PlotOptions) -> Tileset:
    renderer, tiles = renderer_for(art.shape), np.arange(1, columns * rows + 1, dtype=np.uint16)
    tiles[art.type_numbers[tiles] == 0] = 0

    def paint(painter: QPainter, part: QRect) -> None:
        renderer.paint_tiles(painter, art, tiles.reshape(rows, columns), part, cell, plot_options)

    return Tileset(columns, rows, QSize(*renderer.tile_size(cell)), paint, renderer.has_clear_corners)


def read_tile_images(export: MapExport, tile: QSize) -> dict[int, QImage]:
    """The user's own pictures, by the index of the type. Each is scaled and cropped to fill a tile."""
    names = list(export.zone_map.types_by_name())
    places = {name_key(name): index for index, name in enumerate(names)}
    images = {}
    for name, path in export.options.tile_images:
        if name_key(name) not in places:
            raise GroundplanError(f"This map has no type {quoted(name)} to give a picture. Use {listed(names, 'or')}.")
        image = _read_image(path).scaled(
            tile, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        )
        spare = image.size() - tile
        images[places[name_key(name)]] = image.copy(QRect(spare.width() // 2, spare.height() // 2, *tile.toTuple()))
    return images


def _read_image(path: Path) -> QImage:
    data, reader = read_bytes(path, MAX_IMAGE_BYTES), QImageReader(str(path))
    if max(reader.size().toTuple()) > MAX_IMAGE_SIDE:
        raise FileError(path.name, f"The picture is over the limit of {MAX_IMAGE_SIDE:,} pixels a side. Scale it down.")
    if (image := read_upright(reader, data)).isNull():
        raise FileError(path.name, "This is not a picture that Groundplan reads, or it is damaged. Save it as PNG.")
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _signed_ending(name: str, picture: bytes) -> bytes:
    """A text chunk with a hash of the name and the bytes before it. Editing or renaming the file breaks the match."""
    digest = hashlib.sha256(os.fsencode(name) + picture).hexdigest()
    return png_chunk(b"tEXt", b"Groundplan\0" + digest.encode()) + PNG_ENDING


def _signed(name: str, png: bytes) -> bytes:
    """The same PNG, marked as ours for as long as it has this name and these bytes."""
    picture = png.removesuffix(PNG_ENDING)
    return picture + _signed_ending(name, picture)


def _is_signed(path: Path) -> bool:
    """Whether this file was signed, under this name, and nobody has changed it since."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _MOST_SIGNED_BYTES:
            return False
        data = path.read_bytes()
    except OSError:
        return False
    return data.endswith(_signed_ending(path.name, data[: -len(_signed_ending("", b""))]))


def _replaceable_path(usual: Path) -> Path:
    """Where to write a tileset. The user was not asked about this file, so it may replace only an earlier export's."""
    path, number = usual, 1
    while os.path.lexists(path) and not _is_signed(path):
        number += 1
        path = usual.with_stem(f"{usual.stem}-{number}")
    return path

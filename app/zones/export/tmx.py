"""A map for Tiled: a layer whose tiles follow the zones, one whose tiles follow the types, and named objects."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import numpy as np

from app.zones.export.request import MapExport
from app.zones.export.signed_pictures import free_or_our_own
from app.zones.export.tilesets import Tileset, terrain_tileset, tile_pixels, zone_tileset
from app.zones.export.tmx_objects import MapObject, marker_objects, road_objects, zone_objects
from app.zones.pictures.art import MapArt
from app.zones.pictures.painter import renderer_for
from engine.files.writing import replacing, replacing_text
from engine.progress import Progress, portion
from engine.text.escaping import xml_text
from engine.zones.grid.shape import Shape

# The first type's tile. It is above every zone's, so a type has the same number in every map.
FIRST_TERRAIN_TILE = 100_001

Properties = Mapping[str, str | int]


def write_map_tmx(export: MapExport, path: Path, progress: Progress) -> str | None:
    tilesets = zone_tileset(export), terrain_tileset(export)
    usual = [path.with_name(f"{path.stem}-{ending}.png") for ending in ("tiles", "terrain")]
    places = [free_or_our_own(each) for each in usual]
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
    groups = {
        "Zone outlines": zone_objects(zone_map, portion(progress, 0, 0.2)),
        "Roads": road_objects(zone_map, portion(progress, 0.2, 0.7)),
        "Markers": marker_objects(zone_map) if export.options.markers else (),
    }
    objects = {name: [_object(each, next(ids), scale) for each in group] for name, group in groups.items()}
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<map version="1.8" tiledversion="1.8.2" {renderer_for(shape).tiled_layout(cell)} renderorder="right-down" '
        f'width="{shape.width}" height="{shape.height}" {_tile_size(sheets[0][0])} infinite="0" '
        f'nextlayerid="{3 + len(objects)}" nextobjectid="{next(ids)}">'
    )
    seed = {"seed": zone_map.seed} if export.options.secrets else {}
    name = {"map_name": export.name} if export.name else {}
    yield f" {_properties({**seed, **name, 'title': zone_map.title})}"
    zones: dict[int, Properties] = {zone.id - 1: {"type": zone.type, "zone_id": zone.id} for zone in zone_map.zones}
    yield from _tileset("Zones", 1, *sheets[0], zones)
    types: dict[int, Properties] = {index: {"type": name} for index, name in enumerate(zone_map.types_by_name())}
    yield from _tileset("Terrain", FIRST_TERRAIN_TILE, *sheets[1], types)

    # Either layer would cover the other, so one starts hidden.
    has_art, type_numbers = bool(export.options.tile_images), MapArt(zone_map).type_numbers
    terrain_tiles = np.where(type_numbers, type_numbers.astype(int) + FIRST_TERRAIN_TILE - 1, 0)
    zone_rows, terrain_rows = iter(zone_map.grid), (terrain_tiles[row] for row in zone_map.grid)
    yield from _layer(_heading(1, "Zones", not has_art), shape, zone_rows, portion(progress, 0.7, 0.85))
    yield from _layer(_heading(2, "Terrain", has_art), shape, terrain_rows, portion(progress, 0.85, 1))
    for layer_id, (title, elements) in enumerate(objects.items(), 3):
        yield f" <objectgroup {_heading(layer_id, title, title == 'Markers')}>"
        yield from elements
        yield " </objectgroup>"
    yield "</map>"


def _properties(values: Properties) -> str:
    def element(name: str, value: str | int) -> str:
        kind, text = (
            ("string", xml_text(value)) if isinstance(value, str) else (type(value).__name__, str(value).lower())
        )
        return f'<property name="{name}" type="{kind}" value="{text}"/>'

    return f"<properties>{''.join(element(*each) for each in values.items())}</properties>" if values else ""


def _tile_size(tileset: Tileset) -> str:
    return f'tilewidth="{tileset.tile.width()}" tileheight="{tileset.tile.height()}"'


def _tileset(name: str, first: int, tileset: Tileset, image: Path, tiles: Mapping[int, Properties]) -> Iterator[str]:
    # Tiled would take what comes before a colon for the scheme of a URL.
    source, (width, height) = f"./{image.name}" if ":" in image.name else image.name, tileset.size
    counts = f'tilecount="{tileset.columns * tileset.rows}" columns="{tileset.columns}"'
    yield f' <tileset firstgid="{first}" name="{name}" {_tile_size(tileset)} {counts}>'
    yield f'  <image source="{xml_text(source)}" width="{width}" height="{height}"/>'
    yield from (f'  <tile id="{index}">{_properties(values)}</tile>' for index, values in tiles.items())
    yield " </tileset>"


def _heading(layer_id: int, name: str, is_visible: bool) -> str:
    return f'id="{layer_id}" name="{name}"' + ("" if is_visible else ' visible="0"')


def _layer(heading: str, shape: Shape, rows: Iterable[np.ndarray], progress: Progress) -> Iterator[str]:
    yield f' <layer {heading} width="{shape.width}" height="{shape.height}">'
    yield '  <data encoding="csv">'
    for index, row in enumerate(rows, 1):
        progress(index / shape.height)
        yield ",".join(map(str, row.tolist())) + ("," if index < shape.height else "")
    yield "</data>\n </layer>"


def _object(thing: MapObject, object_id: int, scale: tuple[float, float]) -> str:
    def pixels(x: float, y: float) -> tuple[str, str]:
        return f"{round(x * scale[0], 2):.10g}", f"{round(y * scale[1], 2):.10g}"

    first_x, first_y = thing.points[0]
    left, top = pixels(first_x, first_y)
    points = " ".join(",".join(pixels(x - first_x, y - first_y)) for x, y in thing.points)
    form = "<point/>" if thing.form == "point" else f'<{thing.form} points="{points}"/>'
    return (
        f'  <object id="{object_id}" name="{xml_text(thing.name)}" type="{thing.kind}" x="{left}" y="{top}">'
        f"{_properties(thing.properties)}{form}</object>"
    )

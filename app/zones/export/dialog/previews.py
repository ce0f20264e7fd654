"""Works out what an export will look like, off the GUI thread."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from app.painting.pages import Pages, page_image
from app.painting.png import blank_image
from app.painting.text import INK, pixel_font
from app.zones.export.battle_picture import BattlePicture
from app.zones.export.dialog.purposes import Purpose
from app.zones.export.formats import PDF, SVG, TMX, VTT
from app.zones.export.pdf import map_pages, mat_pages
from app.zones.export.pdf_tiles import mat_tiling
from app.zones.export.raster import Raster, map_raster
from app.zones.export.request import INCH_MM, MapExport
from app.zones.export.tabletops import grid_advice, size_warning, table_grid, tabletop_of
from app.zones.export.tmx import terrain_tileset, zone_tileset
from app.zones.export.vtt import map_vtt
from app.zones.pictures.art import MapArt
from app.zones.pictures.dots import in_dots
from engine.progress import Progress
from engine.text.phrases import counted, listed, quoted
from engine.zones.battle.saved import in_squares
from engine.zones.battle.secrecy import hidden_secrets
from engine.zones.grid.shape import Point
from engine.zones.grid.zone_ids import PlotBlock

# In pixels. A battle map has no small lettering, and is slower to paint.
_SIDE, _BATTLE_SIDE = 1100, 800
_MOST_TILES_ACROSS = 64
_WALL_COLOUR, _DOOR_COLOUR, _WINDOW_COLOUR = "#d81b60", "#00a63e", "#0b5cff"
_CUT_COLOUR = "#0b5cff"
_PAGE_BADGE = 30  # pixels


@dataclass(frozen=True)
class ExportPreview:
    image: QImage
    description: str
    warning: str = ""
    pages: Pages | None = None
    # Whether the image has all the pages side by side, so that there are none to turn.
    shows_all_pages: bool = False


def build_preview(purpose: Purpose, export: MapExport, progress: Progress) -> ExportPreview:
    preview = _preview(purpose, export, progress)
    return replace(preview, warning=" ".join(filter(None, [_hidden_in_frame(export), preview.warning])))


def _hidden_in_frame(export: MapExport) -> str:
    if not export.options.area or export.options.secrets:
        return ""
    places, markers = hidden_secrets(export.complete_map, export.options.area)
    if not (names := [*places, *markers]):
        return ""
    if len(names) == 1:
        effect = "hides its true rooms" if places else "leaves it off"
        return f"{quoted(names[0])} is secret, so this map {effect}. Tick Secrets to show it."
    return f"{listed(map(quoted, names), most=3)} are secret, so this map hides them. Tick Secrets to show them."


def _preview(purpose: Purpose, export: MapExport, progress: Progress) -> ExportPreview:
    if purpose.format is PDF and export.options.area:
        return _mat(export, progress)
    if purpose.format is PDF:
        return page_preview(map_pages(export, progress), 0, progress)
    if purpose.format is VTT:
        return _with_walls(export, progress)
    if purpose.format is TMX:
        return _tiles(export, progress)
    raster = map_raster(export, progress)
    description = _pixels(raster.size) if purpose.format is not SVG else "Sharp at any size"
    image = raster.within(_side(export)).image(progress)
    if purpose.format is SVG or not (tabletop := tabletop_of(export)):
        return ExportPreview(image, description)
    grid = table_grid(export, tabletop)
    return ExportPreview(image, f"{grid}\n{grid_advice(grid, tabletop)}\n{description}", size_warning(grid, tabletop))


def page_preview(pages: Pages, page: int, _progress: Progress) -> ExportPreview:
    return ExportPreview(page_image(pages, page, _SIDE), counted(pages.count, "page"), pages=pages)


def _side(export: MapExport) -> int:
    return _BATTLE_SIDE if export.options.area else _SIDE


def _pixels(size: tuple[int, int]) -> str:
    return f"{size[0]:,} × {size[1]:,} pixels"


def _with_walls(export: MapExport, progress: Progress) -> ExportPreview:
    vtt = map_vtt(export, progress)
    small = vtt.raster.within(_side(export))
    image, scale = small.image(progress), small.cell / vtt.grid.squares
    description = f"{vtt.grid}\n{vtt.grid.scale}\n{_pixels(vtt.raster.size)}"
    if vtt.walls:
        kinds: list[tuple[Iterable[Iterable[Point]], str, int]] = [(vtt.walls.lines, _WALL_COLOUR, 2)]
        description += ". Walls are shown in red"
        if battle := vtt.battle:
            kinds += [(battle.objects, _WALL_COLOUR, 2), (battle.doors, _DOOR_COLOUR, 4)]
            kinds += [(battle.windows, _WINDOW_COLOUR, 4)]
            description += ", doors in green and windows in blue"
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for lines, colour, width in kinds:
                painter.setPen(QPen(QColor(colour), width))
                for line in lines:
                    progress(1)
                    painter.drawPolyline(QPolygonF([QPointF(x * scale, y * scale) for x, y in line]))
    return ExportPreview(image, description, vtt.warning)


def _mat(export: MapExport, progress: Progress) -> ExportPreview:
    """The whole battle map with its pages marked, since any one page shows too little of it."""
    picture = BattlePicture(export, progress)
    pages, cell = mat_pages(export, picture), picture.cell_to_fit(_BATTLE_SIDE)
    image = Raster(picture, cell).image(progress)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(pixel_font(0.55 * _PAGE_BADGE, bold=True))
        for number, tile in enumerate(mat_tiling(picture, pages.paper, INCH_MM).tiles.values(), 1):
            page = in_dots(tile, cell)
            badge = page & QRectF(page.left(), page.top(), 1.3 * _PAGE_BADGE, _PAGE_BADGE)
            painter.fillRect(badge, Qt.GlobalColor.white)
            painter.setPen(QColor(INK))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(number))
            painter.setPen(QPen(QColor(_CUT_COLOUR), 3))
            painter.drawRect(page)
    assert export.options.area
    width, height = (side * INCH_MM / 10 for side in picture.frame[2:])
    description = (
        f"{in_squares(export.options.area)} of one inch, each for 1.5 m (5 feet)\n"
        f"{counted(pages.count, 'page')}, which join to {width:.0f} × {height:.0f} cm"
    )
    return ExportPreview(image, description, pages=pages, shows_all_pages=True)


def _tiles(export: MapExport, progress: Progress) -> ExportPreview:
    """The layer that Tiled shows first. Of a large map, the middle of its land."""
    art, zones = MapArt(export.zone_map), zone_tileset(export)
    description = f"{art.shape.width:,} × {art.shape.height:,} tiles of {_pixels(zones.tile.toTuple())}"
    (left, right), (top, bottom) = _middle(art.land.left, art.land.right), _middle(art.land.top, art.land.bottom)
    frame, has_art = art.shape.bounds(PlotBlock(left, top, right, bottom)), bool(export.options.tile_images)
    cell = _tile_pixels(max(frame.width, frame.height), len(art.zones))
    small = replace(export, options=replace(export.options, tile_pixels=cell))
    tileset = terrain_tileset(small) if has_art else zone_tileset(small)
    sheet = blank_image(QSize(*tileset.size), is_clear=True)
    image = blank_image(in_dots(frame, cell).toAlignedRect().size(), is_clear=True)
    with QPainter(sheet) as painter:
        tileset.paint(painter, sheet.rect())
    with QPainter(image) as painter:
        painter.translate(-frame.left * cell, -frame.top * cell)
        for row in range(top, bottom):
            progress((row - top) / (bottom - top))
            for column, zone_id in enumerate(art.grid[row, left:right].tolist(), left):
                if zone_id:
                    place = in_dots(art.shape.bounds(PlotBlock(column, row, column + 1, row + 1)), cell)
                    tile = int(art.type_numbers[zone_id]) if has_art else zone_id
                    painter.drawImage(place, sheet, QRectF(tileset.box(tile - 1)))
    return ExportPreview(image, description)


def _tile_pixels(plots_across: float, zones: int) -> int:
    """About enough to fill the preview. Hexes need an even number, and many zones make a large tileset."""
    filling = _SIDE // int(plots_across) // 2 * 2
    return min(max(filling, 16), 32 if zones > 200 else 128)


def _middle(start: int, end: int) -> tuple[int, int]:
    first = max(start, (start + end - _MOST_TILES_ACROSS) // 2)
    return first, min(end, first + _MOST_TILES_ACROSS)

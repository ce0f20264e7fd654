"""The Districts, Town and Realm styles as a picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Self

from PySide6.QtGui import QColor, QPainter

from app.painting.pages import MM
from app.zones.export import request
from app.zones.export.picture import MapPicture
from app.zones.export.request import GAME_MASTER, HANDOUT, MapExport
from app.zones.export.tabletops import TableGrid
from app.zones.pictures.dots import in_dots
from app.zones.pictures.scene_art import SceneArt
from app.zones.pictures.scene_font import measure
from engine.progress import Progress, no_progress, portion
from engine.zones.appearance import LEGEND, MARKERS, NAMES, Place
from engine.zones.build_scene import BUILT_UP, LAND, ON_GRID, WHOLE, Framing, MapScene, build_scene
from engine.zones.grid.shape import Rectangle
from engine.zones.zone_map import ZoneMap

_CROPS = {request.LAND: LAND, request.WHOLE: WHOLE}
# Print is read as if it had pixels of this size, in dots.
_PIXEL_ON_PAPER = 0.22 * MM


class ScenePicture(MapPicture):
    """One thread at a time may paint it."""

    # The coast and the sea are filled anew for each strip, so the strips are large.
    strip_pixels = 4_000_000

    def __init__(
        self, export: MapExport, build: Callable[[Progress], MapScene], progress: Progress, pixel: float = 1
    ) -> None:
        self.scene = build(portion(progress, 0, 0.85))
        self._art = SceneArt(self.scene, portion(progress, 0.85, 1), pixel)
        self.shape, self.is_clear, self.town_view = export.zone_map.shape, export.is_clear, self.scene.town_view
        self.frame = self.content = self.scene.frame

    @classmethod
    def for_image(cls, export: MapExport, progress: Progress) -> Self:
        return cls(export, partial(export_scene, export), progress)

    @classmethod
    def for_paper(cls, export: MapExport, progress: Progress, page_shape: float | None = None) -> Self:
        edition = export.options.edition
        is_numbered = edition == GAME_MASTER or bool(edition and page_shape)
        build = partial(export_scene, export, is_numbered=is_numbered, page_shape=page_shape)
        return cls(export, build, progress, _PIXEL_ON_PAPER)

    @classmethod
    def for_tabletop(cls, export: MapExport, grid: TableGrid, progress: Progress) -> Self:
        return cls(export, partial(grid_scene, export, margin=grid.margin, squares=grid.squares), progress)

    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        if not self.is_clear:  # The last row of pixels may reach beyond the frame.
            painter.fillRect(in_dots(part, cell), QColor(self.scene.paper))
        self._art.paint(painter, in_dots(part, 1), cell, progress)


def export_scene(
    export: MapExport, progress: Progress, *, is_numbered: bool = False, page_shape: float | None = None
) -> MapScene:
    zone_map, extras = export.zone_map, _wanted_extras(export)
    is_handout = page_shape and export.options.edition == HANDOUT
    crop = BUILT_UP if is_handout and export.crop == request.LAND else _CROPS[export.crop]
    framing = Framing(crop, export.has_grid_lines, not export.is_clear, is_numbered and not export.is_realm, page_shape)
    extras = extras | {LEGEND} if export.has_legend() else extras - {LEGEND}
    if is_numbered and export.options.edition == GAME_MASTER:  # The key speaks of every zone and pin.
        extras |= {NAMES, MARKERS}
        zone_map = replace(zone_map, writing=replace(zone_map.writing, hidden_names=frozenset()))
    return build_scene(_with_extras(zone_map, extras), measure, framing, progress)


def grid_scene(export: MapExport, progress: Progress, margin: int = 0, squares: int = 1) -> MapScene:
    """The map and a margin of whole plots, for another program's grid. A title or a legend would hide a part of it."""
    framing = Framing(ON_GRID, export.has_grid_lines, not export.is_clear, margin=margin, squares=squares)
    writing = _wanted_extras(export) & {NAMES, MARKERS}
    return build_scene(_with_extras(export.zone_map, writing), measure, framing, progress)


def _wanted_extras(export: MapExport) -> frozenset[str]:
    extras = export.zone_map.drawing.extras
    return extras if export.options.markers else extras - {MARKERS}


def _with_extras(zone_map: ZoneMap, extras: frozenset[str]) -> ZoneMap:
    """On screen, hidden pins keep their room. In an export that would show where they are."""
    nameless = dict.fromkeys(zone_map.places, Place(""))
    writing = zone_map.writing if MARKERS in extras else replace(zone_map.writing, markers=(), places=nameless)
    return replace(zone_map, drawing=replace(zone_map.drawing, extras=extras), writing=writing)

"""A battle map as a picture. What other pictures call a plot is here one square."""

from typing import Self

from PySide6.QtGui import QPainter

from app.zones.export.picture import MapPicture
from app.zones.export.request import MapExport
from app.zones.export.tabletops import TableGrid
from app.zones.pictures.dots import in_dots
from app.zones.pictures.scene_art import SceneArt
from engine.progress import Progress, no_progress, portion
from engine.zones.battle.scene import BattleScene, battle_scene
from engine.zones.grid.shape import Rectangle


class BattlePicture(MapPicture):
    """One thread at a time may paint it."""

    is_clear, cells = False, "squares"
    # Qt holds Python's lock while it fills a shape, so larger strips would hold up the window.
    strip_pixels = 1_500_000

    def __init__(self, export: MapExport, progress: Progress) -> None:
        self.scene = export_battle_scene(export, portion(progress, 0, 0.85))
        self._art = SceneArt(self.scene, portion(progress, 0.85, 1))
        self.shape = export.play_shape
        self.frame = self.content = self.scene.frame

    @classmethod
    def for_image(cls, export: MapExport, progress: Progress) -> Self:
        return cls(export, progress)

    @classmethod
    def for_paper(cls, export: MapExport, progress: Progress, page_shape: float | None = None) -> Self:
        return cls(export, progress)

    @classmethod
    def for_tabletop(cls, export: MapExport, grid: TableGrid, progress: Progress) -> Self:
        return cls(export, progress)

    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        self._art.paint(painter, in_dots(part, 1), cell, progress)


def export_battle_scene(export: MapExport, progress: Progress) -> BattleScene:
    options = export.options
    assert options.area
    return battle_scene(
        export.zone_map,
        options.area,
        has_roofs=options.roofs,
        has_grid=export.has_grid_lines,
        has_markers=options.markers,
        has_secrets=options.secrets,
        progress=progress,
    )

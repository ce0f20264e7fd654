"""The Districts and Town styles as a picture."""

from PySide6.QtGui import QColor, QPainter

from app.zones.export.picture import MapPicture
from app.zones.export.request import MapExport
from app.zones.export.scenes import exact_scene, export_scene
from app.zones.export.tabletops import TableGrid
from app.zones.pictures.dots import in_dots
from app.zones.pictures.scene_art import SceneArt
from engine.progress import Progress, no_progress, portion
from engine.zones.grid.shape import Rectangle


class ScenePicture(MapPicture):
    """One thread at a time may paint it."""

    def __init__(
        self, export: MapExport, progress: Progress, *, is_numbered: bool = False, grid: TableGrid | None = None
    ) -> None:
        building = portion(progress, 0, 0.85)
        self.scene = (
            exact_scene(export, building, grid.margin, grid.squares)
            if grid
            else export_scene(export, building, is_numbered=is_numbered)
        )
        self._art = SceneArt(self.scene, portion(progress, 0.85, 1))
        self.shape, self.is_clear = export.zone_map.shape, export.is_clear
        self.frame = self.inked = self.scene.frame

    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        if not self.is_clear:  # The last row of pixels may reach beyond the frame.
            painter.fillRect(in_dots(part, cell), QColor(self.scene.paper))
        self._art.paint(painter, in_dots(part, 1), cell, progress)

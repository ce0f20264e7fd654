"""A map's picture at a size in pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QPainter

from app.painting.png import blank_image, png_parts
from app.painting.state import restoring
from app.zones.export.picture import MapPicture
from app.zones.export.plots_picture import PlotsPicture
from app.zones.export.request import LARGE_PIXELS, USUAL_PIXELS, WHOLE, MapExport, png_plot_pixels
from app.zones.export.scene_picture import ScenePicture
from app.zones.export.tabletops import TABLETOPS, TableGrid, table_grid
from engine.progress import Progress, held_at
from engine.zones.grid.shape import Rectangle

# A scene's coast and sea are filled anew for each strip, so its strips are large.
_PIXELS_A_SCENE_STRIP = 4_000_000
_ROUNDING_ERROR = 1e-6


@dataclass(frozen=True)
class Raster:
    picture: MapPicture
    cell: float  # the pixels across a plot

    @property
    def size(self) -> tuple[int, int]:
        frame = self.picture.frame
        return ceil(frame.width * self.cell - _ROUNDING_ERROR), ceil(frame.height * self.cell - _ROUNDING_ERROR)

    def within(self, side: int) -> "Raster":
        """No larger than this. Plots stay whole pixels where they can."""
        if max(self.size) <= side:
            return self
        return replace(self, cell=_cell_for(self.picture, side))

    def png(self, progress: Progress) -> Iterator[bytes]:
        def paint(painter: QPainter, part: QRect) -> None:
            self._paint(painter, part, held_at(progress, part.top() / self.size[1]))

        strip = _PIXELS_A_SCENE_STRIP if isinstance(self.picture, ScenePicture) else 0
        return png_parts(*self.size, paint, progress, is_clear=self.picture.is_clear, strip_pixels=strip)

    def image(self, progress: Progress) -> QImage:
        image = blank_image(QSize(*self.size), is_clear=self.picture.is_clear)
        with QPainter(image) as painter:
            self._paint(painter, image.rect(), progress)
        return image

    def _paint(self, painter: QPainter, part: QRect, progress: Progress) -> None:
        left, top = (side * self.cell for side in self.picture.frame[:2])
        if isinstance(self.picture, PlotsPicture):  # Its lines are fitted to the pixels.
            left, top = round(left), round(top)
        x, y = left + part.x(), top + part.y()
        on_paper = Rectangle(*(side / self.cell for side in (x, y, x + part.width(), y + part.height())))
        with restoring(painter):
            painter.translate(-left, -top)
            self.picture.paint(painter, on_paper, self.cell, progress)


def map_raster(export: MapExport, progress: Progress) -> Raster:
    options = export.options
    if options.tabletop:
        return table_raster(export, table_grid(export, TABLETOPS[options.tabletop]), progress)
    is_roomy = options.is_roomy and options.plot_pixels is None
    picture = PlotsPicture(export, has_margin=is_roomy) if export.is_plots else ScenePicture(export, progress)
    if options.plot_pixels is None and (options.pixels or not export.is_plots):
        cell = _cell_for(picture, options.pixels or USUAL_PIXELS)
        return Raster(picture, max(1, cell) if export.is_plots else cell)
    cell = png_plot_pixels(max(picture.frame.width, picture.frame.height), options.plot_pixels)
    if is_roomy:  # Between the window's sizes on either side of it.
        cell = min(max(cell, _cell_for(picture, USUAL_PIXELS)), _cell_for(picture, LARGE_PIXELS))
    return Raster(picture, cell)


def table_raster(export: MapExport, grid: TableGrid, progress: Progress) -> Raster:
    """With the map's plots on a tabletop program's grid."""
    if export.is_plots:
        bare = replace(export, options=replace(export.options, crop=WHOLE, legend=False))
        return Raster(PlotsPicture(bare, squares=grid.squares), grid.plot_pixels)
    return Raster(ScenePicture(export, progress, grid=grid), grid.plot_pixels)


def _cell_for(picture: MapPicture, side: int) -> float:
    cell = side / max(picture.frame.width, picture.frame.height)
    return int(cell) if isinstance(picture, PlotsPicture) and cell >= 1 else cell

"""A map's picture at a size in pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QPainter

from app.painting.png import blank_image, png_parts
from app.painting.state import restoring
from app.zones.export.picture import MapPicture
from app.zones.export.request import MapExport, check_plot_pixels
from app.zones.export.styles import picture_class
from app.zones.export.tabletops import TableGrid, table_grid, tabletop_of
from engine.progress import Progress, held_at
from engine.zones.grid.shape import Rectangle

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
        """The same picture, scaled down if it is more pixels a side than this."""
        if max(self.size) <= side:
            return self
        return replace(self, cell=self.picture.cell_to_fit(side))

    def png(self, progress: Progress) -> Iterator[bytes]:
        def paint(painter: QPainter, part: QRect) -> None:
            self._paint(painter, part, held_at(progress, part.top() / self.size[1]))

        picture = self.picture
        return png_parts(*self.size, paint, progress, is_clear=picture.is_clear, strip_pixels=picture.strip_pixels)

    def image(self, progress: Progress) -> QImage:
        image = blank_image(QSize(*self.size), is_clear=self.picture.is_clear)
        with QPainter(image) as painter:
            self._paint(painter, image.rect(), progress)
        return image

    def _paint(self, painter: QPainter, part: QRect, progress: Progress) -> None:
        left, top = self.picture.top_left(self.cell)
        x, y = left + part.x(), top + part.y()
        on_map = Rectangle(*(side / self.cell for side in (x, y, x + part.width(), y + part.height())))
        with restoring(painter):
            painter.translate(-left, -top)
            self.picture.paint(painter, on_map, self.cell, progress)


def map_raster(export: MapExport, progress: Progress) -> Raster:
    options = export.options
    if tabletop := tabletop_of(export):
        return table_raster(export, table_grid(export, tabletop), progress)
    picture = picture_class(export).for_image(export, progress)
    if options.plot_pixels is None:
        return Raster(picture, picture.default_cell(options))
    check_plot_pixels(picture.longest_side, options.plot_pixels)
    return Raster(picture, options.plot_pixels)


def table_raster(export: MapExport, grid: TableGrid, progress: Progress) -> Raster:
    """With the map's plots on a tabletop program's grid."""
    return Raster(picture_class(export).for_tabletop(export, grid, progress), grid.plot_pixels)

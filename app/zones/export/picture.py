"""What a style gives to the exports that paint: PNG, PDF, Universal VTT, the clipboard and the previews."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from PySide6.QtGui import QPainter

from app.painting.legend import LegendEntry
from app.zones.export.request import USUAL_PIXELS, MapExport, MapOptions
from app.zones.export.tabletops import TableGrid
from engine.progress import Progress, no_progress
from engine.zones.grid.shape import Rectangle, Shape
from engine.zones.grid.zone_ids import Mask
from engine.zones.town.view import TownView

# In plots. What reaches no further than this onto a page is only a rounding error.
PAGE_TOLERANCE = 1e-6


class MapPicture(ABC):
    """Enter a new kind of picture in `PICTURES`, in styles.py. A `cell` is the pixels or dots across one plot."""

    shape: Shape
    # In map coordinates: all of the picture, and the part of it that is not blank.
    frame: Rectangle
    content: Rectangle
    # Whether it leaves some of its frame transparent.
    is_clear: bool
    # The buildings and walls that it shows, if any.
    town_view: TownView | None = None
    # Whether a title and a legend are part of the picture. If not, a page adds them.
    has_own_title = True
    # Whether it has so many shapes that Qt would hold up the window while it writes them to a PDF.
    is_slow_as_pdf = True
    # What a page's footer calls the cells of its grid.
    cells = "plots"
    # The pixels in each strip of a PNG. With 0, the PNG writer chooses.
    strip_pixels = 0

    @classmethod
    @abstractmethod
    def for_image(cls, export: MapExport, progress: Progress) -> Self: ...

    @classmethod
    @abstractmethod
    def for_paper(cls, export: MapExport, progress: Progress, page_shape: float | None = None) -> Self:
        """`page_shape` is the height over the width of the room to fill, if it goes on one page."""

    @classmethod
    @abstractmethod
    def for_tabletop(cls, export: MapExport, grid: TableGrid, progress: Progress) -> Self:
        """Its frame is exactly the grid."""

    @abstractmethod
    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        """Covers at least `part`. The painter's origin is that of the map."""

    @property
    def longest_side(self) -> float:
        return max(self.frame.width, self.frame.height)

    def cell_to_fit(self, pixels: int) -> float:
        """The cell at which the longest side is no more than so many pixels."""
        return pixels / self.longest_side

    def default_cell(self, options: MapOptions) -> float:
        """For an image whose pixels a plot the user has not chosen."""
        return self.cell_to_fit(options.pixels or USUAL_PIXELS)

    def top_left(self, cell: float) -> tuple[float, float]:
        """Where an image of it begins, in pixels from the map's origin."""
        return self.frame.left * cell, self.frame.top * cell

    def page_legend(self, *, has_totals: bool) -> list[LegendEntry]:
        """For a page to print below a picture that has no legend of its own."""
        return []

    def pages_to_print(self, xs: Sequence[float], ys: Sequence[float]) -> Mask:
        """The picture is cut into pages at these places. For each row and column of pages, whether it is not blank."""
        return np.outer(np.diff(ys) > PAGE_TOLERANCE, np.diff(xs) > PAGE_TOLERANCE)

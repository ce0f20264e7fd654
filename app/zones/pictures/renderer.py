"""The painting that differs from one shape of grid to another. A plot is `cell` dots across, from the origin."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter

from app.zones.pictures.art import MapArt, PlotOptions
from engine.zones.grid.shape import Plot
from engine.zones.grid.zone_ids import Grid, PlotBlock


class Renderer(ABC):
    # The side of the square that holds a plot's ID, as a share of the plot.
    id_share: float = 1
    # Whether a plot leaves part of its tile uncovered.
    has_clear_corners = False

    @abstractmethod
    def paint_plots(self, painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
        """Plots that are large enough to show their shape: paper, colours, grid lines, borders, outlines and IDs."""

    @abstractmethod
    def fill_plots(self, painter: QPainter, plots: Collection[Plot], cell: float, colour: QColor) -> None: ...

    @abstractmethod
    def outline_patch(self, painter: QPainter, patch: Collection[Plot], cell: float) -> None:
        """Draw with the painter's pen around the plots of a `Shape.patch`."""

    @abstractmethod
    def tile_size(self, cell: int) -> tuple[int, int]:
        """The width and height of a picture of one plot."""

    @abstractmethod
    def paint_tiles(
        self, painter: QPainter, art: MapArt, tiles: Grid, part: QRect, cell: int, options: PlotOptions
    ) -> None:
        """Part of a tileset: a picture of one plot for each zone ID in `tiles`, in plain rows and columns."""

    @abstractmethod
    def tiled_layout(self, cell: int) -> str:
        """The attributes of a TMX map that tell Tiled how such tiles are laid."""

    def tiled_scale(self, cell: int) -> tuple[float, float]:
        """The pixels along x and y that Tiled then gives to one unit of map coordinates."""
        return cell, cell

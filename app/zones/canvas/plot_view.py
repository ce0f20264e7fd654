"""How far a view of a map zooms, and what it fits to the window."""

from collections.abc import Callable
from math import floor

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QResizeEvent, QTransform

from app.widgets.zoom import ZoomView
from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import SMALLEST_DRAWN_PLOT
from engine.zones.grid.shape import Plot, Point, Rectangle, Shape
from engine.zones.settings import MapSettings

_LARGEST_CELL = 96
_LARGEST_FITTED_CELL = 48


class PlotView(ZoomView):
    """The scene is in map coordinates, in which a plot is 1 across."""

    def __init__(self) -> None:
        super().__init__()
        self.setTransformationAnchor(self.ViewportAnchor.NoAnchor)
        self.shape = MapSettings().shape
        self.whole = self.land = QRectF(0, 0, 1, 1)
        self._fitted: QRectF | None = None  # what a resize keeps in view
        # The zoom before rounding to whole dots, so that small steps add up to what one large step gives.
        self._exact_cell = 1.0
        self._shows_plots = True
        self._held_at_size: QSize | None = None

    @property
    def cell(self) -> float:
        """How far it is across a plot, in dots of the screen."""
        return round(self.transform().m11() * self.devicePixelRatioF(), 6)

    def show_shape(self, shape: Shape, land: Rectangle, *, shows_plots: bool) -> None:
        self.shape, self._shows_plots, self.land = shape, shows_plots, in_dots(land, 1)
        self.whole = in_dots(shape.extent, 1) | self.land

    def fit_land(self) -> None:
        self._fit(self.land)

    def hold_still(self) -> None:
        """Ignore resizes until the window's size changes. Each edit changes the text below the map, and so the view's
        height, and that must not move the map under the brush.
        """
        self._held_at_size = self._window_size()

    def stop_holding_still(self) -> None:
        if self._held_at_size is not None and self._fitted:
            self._fit(self._fitted)
        self._held_at_size = None

    def fit(self) -> None:
        """Fits the land, or the whole map if the land is fitted already."""
        self._fit(self.whole if self._fitted == self.land else self.land)

    def scale_by(self, factor: float) -> None:
        smallest = min(SMALLEST_DRAWN_PLOT, self._cell_to_fit(self.whole) / 2)
        self._exact_cell = min(_LARGEST_CELL * self.devicePixelRatioF(), max(smallest, self._exact_cell * factor))
        self._set_cell(self._exact_cell, lambda cell: floor(round(cell, 6) + 0.5))

    def reveal(self, plot: Plot) -> None:
        self.reveal_spot(self.shape.centre(plot))

    def reveal_spot(self, spot: Point) -> None:
        centre = QPointF(*spot)
        if not self.viewport().rect().contains(self.mapFromScene(centre)):
            self._fitted = None
            self.centerOn(centre)

    def _cell_to_fit(self, plots: QRectF) -> float:
        room = self.viewport().size().toSizeF() * self.devicePixelRatioF()
        return max(0.01, min((room.width() - 6) / plots.width(), (room.height() - 6) / plots.height()))

    def _fit(self, plots: QRectF) -> None:
        largest = _LARGEST_FITTED_CELL if self._shows_plots else _LARGEST_CELL
        self._set_cell(min(largest * self.devicePixelRatioF(), self._cell_to_fit(plots)), floor)
        self.centerOn(plots.center())
        self._fitted, self._exact_cell, self._held_at_size = plots, self.cell, None

    def _set_cell(self, cell: float, to_whole: Callable[[float], int]) -> None:
        """Plots that are drawn as shapes get a whole number of dots, which keeps every line crisp."""
        if cell >= SMALLEST_DRAWN_PLOT and self._shows_plots:
            cell = to_whole(cell)
        scale = cell / self.devicePixelRatioF()
        self.setTransform(QTransform.fromScale(scale, scale))
        # The map can be dragged almost out of sight, but not lost.
        across, down = (0.85 * side / scale for side in (self.viewport().width(), self.viewport().height()))
        self.setSceneRect(self.whole.adjusted(-across, -down, across, down))

    def pan(self, by: QPointF) -> None:
        self._fitted = None
        super().pan(by)

    def spot_at(self, pixel: QPointF) -> Point:
        spot = self.to_scene(pixel)
        return spot.x(), spot.y()

    def plot_at(self, pixel: QPointF) -> Plot:
        return self.shape.plot_at(self.spot_at(pixel))

    def _window_size(self) -> QSize:
        """It changes with the window and its panels, but not with the text below the map."""
        return QSize(self.width(), self.window().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._held_at_size == self._window_size():
            return
        if self._fitted:
            self._fit(self._fitted)
        elif event.oldSize().isValid():  # What was in the middle stays there.
            grown = event.size() - event.oldSize()
            self.pan(QPointF(grown.width(), grown.height()) / -2)

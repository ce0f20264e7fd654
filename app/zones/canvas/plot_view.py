"""A view over a grid of plots: zooming, panning and fitting."""

from math import ceil, floor

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import SMALLEST_DRAWN_PLOT
from engine.zones.grids import Block
from engine.zones.settings import MapSettings
from engine.zones.shape import Plot, Shape

ZOOM_STEP = 1.25
_LARGEST_CELL = 96
_LARGEST_FITTED_CELL = 48


class PlotView(QGraphicsView):
    """The scene is the shape's paper and has no items: one for each plot would cost far too much at any size."""

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.shape = MapSettings().shape
        self.whole = self.land = QRectF(0, 0, 1, 1)
        self._fitted: QRectF | None = None  # what a resize keeps in view

    @property
    def cell(self) -> float:
        """How far it is across a plot, in dots of the screen."""
        return round(self.transform().m11() * self.devicePixelRatioF(), 6)

    def show_shape(self, shape: Shape, land: Block) -> None:
        self.shape = shape
        self.whole, self.land = in_dots(shape.extent, 1), in_dots(shape.bounds(land), 1)

    def fit_land(self) -> None:
        self._fit(self.land)

    def hold_still(self) -> None:
        """The words around the picture change with each edit, and must not move it under the brush."""
        self._fitted = None

    def fit(self) -> None:
        self._fit(self.whole if self._fitted == self.land else self.land)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        around = around or QPointF(self.viewport().rect().center())
        fixed, ratio = self._to_scene(around), self.devicePixelRatioF()
        smallest = min(SMALLEST_DRAWN_PLOT, self._cell_to_fit(self.whole) / 2)
        self._set_cell(min(_LARGEST_CELL * ratio, max(smallest, self.cell * factor)), round_up=factor > 1)
        self.pan(self.viewportTransform().map(fixed) - around)

    def reveal(self, plot: Plot) -> None:
        centre = QPointF(*self.shape.centre(plot))
        if not self.viewport().rect().contains(self.mapFromScene(centre)):
            self._fitted = None
            self.centerOn(centre)

    def _cell_to_fit(self, plots: QRectF) -> float:
        room = self.viewport().size().toSizeF() * self.devicePixelRatioF()
        return max(0.01, min((room.width() - 6) / plots.width(), (room.height() - 6) / plots.height()))

    def _fit(self, plots: QRectF) -> None:
        self._set_cell(min(_LARGEST_FITTED_CELL * self.devicePixelRatioF(), self._cell_to_fit(plots)), round_up=False)
        self.centerOn(plots.center())
        self._fitted = plots

    def _set_cell(self, cell: float, *, round_up: bool) -> None:
        """Plots that are drawn as shapes get a whole number of dots, which keeps every line crisp."""
        if cell >= SMALLEST_DRAWN_PLOT:
            cell = ceil(cell) if round_up else floor(cell)
        scale = cell / self.devicePixelRatioF()
        self.setTransform(QTransform.fromScale(scale, scale))
        # The map can be dragged almost out of sight, but not lost.
        across, down = (0.85 * side / scale for side in (self.viewport().width(), self.viewport().height()))
        self.setSceneRect(self.whole.adjusted(-across, -down, across, down))

    def pan(self, by: QPointF) -> None:
        self._fitted = None
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + round(by.x()))
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(by.y()))

    def _to_scene(self, point: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(point)

    def plot_at(self, point: QPointF) -> Plot:
        spot = self._to_scene(point)
        return self.shape.plot_at((spot.x(), spot.y()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self._fit(self._fitted)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := event.angleDelta().y() / 120:
            self.zoom(ZOOM_STEP**notches, event.position())

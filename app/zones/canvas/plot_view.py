"""A view over a grid of plots: zooming, panning and fitting."""

from collections.abc import Callable
from math import floor

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGestureEvent, QGraphicsScene, QGraphicsView, QPinchGesture

from app.widgets.zoom import NOTCH, STILL_MS, is_panning, zoom_factor
from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import SMALLEST_DRAWN_PLOT
from engine.zones.grid.shape import Plot, Rectangle, Shape
from engine.zones.settings import MapSettings

_PIXELS_A_NOTCH = 60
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
        # The zoom before rounding to whole dots, so that small steps add up to what one large step gives.
        self._exact_cell = 1.0
        self._shows_plots = True
        self._held_in: QSize | None = None
        # It runs while the user pans or zooms, and for a moment after.
        self.motion = QTimer(self, singleShot=True, interval=STILL_MS)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)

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
        """The words around the picture change with each edit, and must not move it under the brush."""
        self._held_in = self._surroundings()

    def fit(self) -> None:
        self._fit(self.whole if self._fitted == self.land else self.land)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        around = around or QPointF(self.viewport().rect().center())
        fixed, ratio = self._to_scene(around), self.devicePixelRatioF()
        smallest = min(SMALLEST_DRAWN_PLOT, self._cell_to_fit(self.whole) / 2)
        self._exact_cell = min(_LARGEST_CELL * ratio, max(smallest, self._exact_cell * factor))
        self._set_cell(self._exact_cell, lambda cell: floor(round(cell, 6) + 0.5))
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
        largest = _LARGEST_FITTED_CELL if self._shows_plots else _LARGEST_CELL
        self._set_cell(min(largest * self.devicePixelRatioF(), self._cell_to_fit(plots)), floor)
        self.centerOn(plots.center())
        self._fitted, self._exact_cell, self._held_in = plots, self.cell, None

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
        self.motion.start()
        self._fitted = None
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + round(by.x()))
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(by.y()))

    def _to_scene(self, point: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(point)

    def plot_at(self, point: QPointF) -> Plot:
        spot = self._to_scene(point)
        return self.shape.plot_at((spot.x(), spot.y()))

    def _surroundings(self) -> QSize:
        """It changes with the window and its panels, but not with the words around the picture."""
        return QSize(self.width(), self.window().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._held_in == self._surroundings():
            return
        if self._fitted:
            self._fit(self._fitted)
        elif event.oldSize().isValid():  # What was in the middle stays there.
            grown = event.size() - event.oldSize()
            self.pan(QPointF(grown.width(), grown.height()) / -2)

    def wheelEvent(self, event: QWheelEvent) -> None:
        angle = QPointF(event.angleDelta()) / NOTCH
        if is_panning(event):
            self.pan(-(angle * _PIXELS_A_NOTCH if event.pixelDelta().isNull() else QPointF(event.pixelDelta())))
        elif angle.y():
            self.zoom(zoom_factor(event), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        """A pinch on a trackpad, or on a touch screen."""
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), event.position())
            return True
        pinch = event.gesture(Qt.GestureType.PinchGesture) if isinstance(event, QGestureEvent) else None
        if isinstance(pinch, QPinchGesture):
            self.zoom(pinch.scaleFactor(), self.viewport().mapFromGlobal(pinch.centerPoint()))
            if pinch.state() == Qt.GestureState.GestureUpdated:
                self.pan(pinch.lastCenterPoint() - pinch.centerPoint())
            return True
        return super().viewportEvent(event)

"""A view that shows all of a board until the user zooms in. It takes the same wheel, drag and keys as the zone map."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from app.tokens.pictures.shapes import fitted
from app.widgets.controls import button
from app.widgets.zoom import STILL_MS, ZOOM_STEP, is_panning, zoom_factor

# A few cards do not swell to fill a large screen. Zooming stops here too, or at twice the fitted size if that is more.
_LARGEST_SCALE = 2.5


class ZoomingView(QGraphicsView):
    """The scene has no items. Qt keeps the transform, and pans it by drags, arrow keys and two fingers."""

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(0, 0, 1, 1, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)  # A dropped file is for the window.
        self.viewport().setAcceptDrops(False)
        self.viewport().setAutoFillBackground(False)
        self._zoom = 1.0  # against the size that fits
        # It runs while the user pans or zooms, and for a moment after.
        self.motion = QTimer(self, singleShot=True, interval=STILL_MS)
        self.motion.timeout.connect(self.viewport().update)
        self.fit_button = button("Fit", "Show the whole board", self.fit)
        self.fit_button.setParent(self)
        self.fit_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fit_button.move(6, 6)
        self.fit_button.hide()

    @property
    def is_zoomed(self) -> bool:
        return self._zoom > 1

    def fitted_transform(self) -> QTransform:
        return fitted(self.sceneRect(), QRectF(self.viewport().rect()), _LARGEST_SCALE)

    def board_transform(self) -> QTransform:
        """Qt centres a scene only to the nearest pixel or so, which a zoom would magnify."""
        return self.viewportTransform() if self.is_zoomed else self.fitted_transform()

    def fit(self) -> None:
        self._set_zoom(1)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        around = around or QRectF(self.viewport().rect()).center()
        fixed = self.board_transform().inverted()[0].map(around)
        most = max(2, _LARGEST_SCALE / self.fitted_transform().m11())
        self.motion.start()
        self._set_zoom(min(most, max(1, round(self._zoom * factor, 6))))
        drift = (self.viewportTransform().map(fixed) - around).toPoint()
        for bar, by in ((self.horizontalScrollBar(), drift.x()), (self.verticalScrollBar(), drift.y())):
            bar.setValue(bar.value() + by)

    def _set_zoom(self, zoom: float) -> None:
        self._zoom, scale = zoom, zoom * self.fitted_transform().m11()
        self.setTransform(QTransform.fromScale(scale, scale))
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag if self.is_zoomed else QGraphicsView.DragMode.NoDrag)
        self.fit_button.setVisible(self.is_zoomed)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if self.is_zoomed:
            self.motion.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._set_zoom(self._zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if is_panning(event):
            super().wheelEvent(event)
        else:
            self.zoom(zoom_factor(event), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With Ctrl or without, since the full-screen board has no menu to take the keys."""
        if event.key() in (Qt.Key.Key_Plus, Qt.Key.Key_Equal):
            self.zoom(ZOOM_STEP)
        elif event.key() == Qt.Key.Key_Minus:
            self.zoom(1 / ZOOM_STEP)
        elif event.key() == Qt.Key.Key_0:
            self.fit()
        else:
            super().keyPressEvent(event)

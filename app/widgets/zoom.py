"""Zooming and panning with the wheel, a touchpad, a touch screen and the keys. The map and the board both use it."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QInputDevice, QKeyEvent, QNativeGestureEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGestureEvent, QGraphicsScene, QGraphicsView, QPinchGesture

ZOOM_STEP = 1.25

_NOTCH = 120  # one click of a wheel, in Qt's units
_PIXELS_A_NOTCH = 60
_STILL_MS = 90
_ZOOM_KEYS = {Qt.Key.Key_Plus: ZOOM_STEP, Qt.Key.Key_Equal: ZOOM_STEP, Qt.Key.Key_Minus: 1 / ZOOM_STEP}


class ZoomView(QGraphicsView):
    """Qt keeps the transform, and a subclass paints. The scene has no items, as thousands would be too slow."""

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(0, 0, 1, 1, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)  # The window opens a dropped file.
        self.viewport().setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)
        # It runs while the user pans or zooms, and for a moment after. Meanwhile a view may paint a rougher picture.
        self.motion = QTimer(self, singleShot=True, interval=_STILL_MS)

    def scale_by(self, factor: float) -> None:
        """Sets the new scale, within the subclass's own limits."""
        raise NotImplementedError

    def scene_transform(self) -> QTransform:
        """From the scene to the viewport, as it is painted."""
        return self.viewportTransform()

    def to_scene(self, point: QPointF) -> QPointF:
        """Unlike mapToScene, it keeps fractions of a pixel."""
        return self.scene_transform().inverted()[0].map(point)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """What is under `around`, or else in the middle, stays where it is."""
        around = around or QRectF(self.viewport().rect()).center()
        fixed = self.to_scene(around)
        self.scale_by(factor)
        self.pan(self.viewportTransform().map(fixed) - around)

    def pan(self, by: QPointF) -> None:
        self.motion.start()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + round(by.x()))
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(by.y()))

    def zoom_by_key(self, event: QKeyEvent) -> bool:
        """Returns whether it was + or -. They work with Ctrl too, since a full-screen view has no menu to take them."""
        factor = _ZOOM_KEYS.get(Qt.Key(event.key()))
        if factor:
            self.zoom(factor)
        return factor is not None

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = QPointF(event.angleDelta()) / _NOTCH
        if _is_panning(event):
            self.pan(-(notches * _PIXELS_A_NOTCH if event.pixelDelta().isNull() else QPointF(event.pixelDelta())))
        elif notches.y():
            self.zoom(ZOOM_STEP ** notches.y(), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        """A pinch is a native gesture on a touchpad, and a QPinchGesture on a touch screen."""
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


def _is_panning(event: QWheelEvent) -> bool:
    """A wheel zooms, and two fingers pan. Some systems report a pinch as a wheel with Ctrl."""
    is_touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad
    is_fingers = is_touchpad or event.phase() != Qt.ScrollPhase.NoScrollPhase
    is_pinch = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return not is_pinch and (is_fingers or event.angleDelta().x() != 0)

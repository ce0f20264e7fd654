"""How the wheel moves any picture."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputDevice, QWheelEvent

ZOOM_STEP = 1.25
NOTCH = 120  # of a wheel, in Qt's units
# A picture counts as moving until it has been still for so long.
STILL_MS = 90


def is_panning(event: QWheelEvent) -> bool:
    """A wheel zooms, and two fingers pan. Some systems report a pinch as a wheel with Ctrl."""
    is_touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad
    is_fingers = is_touchpad or event.phase() != Qt.ScrollPhase.NoScrollPhase
    is_pinch = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return not is_pinch and (is_fingers or event.angleDelta().x() != 0)


def zoom_factor(event: QWheelEvent) -> float:
    return float(ZOOM_STEP ** (event.angleDelta().y() / NOTCH))

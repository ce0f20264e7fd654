"""Scrolling past a control must not change it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QSlider, QTabBar, QWidget

_TURNED_BY_THE_WHEEL = (QAbstractSpinBox, QComboBox, QSlider, QTabBar)


class _WheelGuard(QObject):
    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(control, QWidget) and not control.hasFocus():
            event.ignore()  # so that what is behind it scrolls
            return True
        return False


def guard_from_wheel(root: QWidget) -> None:
    """The widget, and the controls in it, heed the wheel only while they have the focus."""
    for control in (root, *root.findChildren(QWidget)):
        if isinstance(control, _TURNED_BY_THE_WHEEL):
            if control.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(_WheelGuard(control))

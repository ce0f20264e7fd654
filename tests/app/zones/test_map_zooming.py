import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication


@pytest.fixture
def view(user):
    user.generate("view")
    return user.zones.canvas.view


@pytest.mark.parametrize("notches", [1, -1, 4, -3])
def test_many_small_steps_zoom_as_far_as_the_notches_that_they_equal(user, view, notches):
    fitted = view.cell
    user.scroll(view.viewport(), (0, 120 * notches))
    at_once = view.cell
    assert at_once == pytest.approx(fitted * 1.25**notches, abs=0.5)
    view.fit_land()
    for _ in range(60):
        user.scroll(view.viewport(), (0, 2 * notches))
    assert view.cell == pytest.approx(at_once)


def test_two_fingers_pan_and_with_ctrl_they_zoom(user, view):
    cell, point = view.cell, user.point_of((30, 30))
    fingers = {"pixels": (12, -30), "phase": Qt.ScrollPhase.ScrollUpdate}
    user.scroll(view.viewport(), (24, -60), **fingers)
    assert (view.cell, user.point_of((30, 30)) - point) == (cell, QPoint(12, -30))
    user.scroll(view.viewport(), (0, 120), keys=Qt.KeyboardModifier.ControlModifier, **fingers)
    assert view.cell > cell


def test_a_pinch_zooms_around_the_fingers(user, view):
    cell, point = view.cell, QPointF(user.point_of((30, 30)))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(view.viewport(), QNativeGestureEvent(kind, device, 2, point, point, point, 1.0, QPointF()))
    assert view.cell == 2 * cell
    assert (user.point_of((30, 30)) - point.toPoint()).manhattanLength() <= 2


def test_a_smaller_window_refits_the_map_also_after_an_edit(user, view):
    user.erase(1)
    user.window.resize(900, 480)
    user.settle()
    assert view.viewport().rect().contains(view.mapFromScene(view.land).boundingRect())

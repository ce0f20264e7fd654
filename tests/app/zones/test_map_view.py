import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from app.services.jobs import Jobs
from app.zones.canvas.map_view import MapView
from app.zones.pictures.art import MapArt
from tests.app.pixels import pixels_of, plot_colours
from tests.engine.zones.strategies import drawn_oblong

WIDE = drawn_oblong("1......", ".......", "......2")
TALL = drawn_oblong("1..", *["..."] * 5, "..2")


@pytest.fixture(params=[WIDE, TALL], ids=["wide", "tall"])
def view(request, qapp):
    view = MapView(jobs := Jobs())
    view.resize(400, 400)
    view.show()
    view.show_art(MapArt(request.param), refit=True)
    yield view
    view.close()
    jobs.close()


def far_corner(view):
    return view.art.shape.width - 1, view.art.shape.height - 1


def test_the_far_corner_is_painted_where_the_pointer_finds_it(view):
    x, y = view.art.shape.centre(far_corner(view))
    beside_the_id = view.mapFromScene(x - 0.35, y)
    assert view.plot_at(QPointF(beside_the_id)) == far_corner(view)
    picture = pixels_of(view.viewport().grab().toImage())
    assert picture[beside_the_id.y(), beside_the_id.x()] == plot_colours(view.art.zone_map)[-1, -1]


def test_the_keys_and_the_brush_stop_at_each_side(view):
    strokes = []
    view.stroked.connect(strokes.append)
    view.use_brush(3, QColor("red"))
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down):
        QTest.keyClick(view, key, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(view, Qt.Key.Key_Space)
    x, y = far_corner(view)
    assert strokes == [{(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)}]


def test_another_button_neither_drops_nor_ends_a_stroke(view):
    strokes, left = [], Qt.MouseButton.LeftButton
    start, end = (view.mapFromScene(*view.shape.centre((column, 0))) for column in (0, 2))
    view.stroked.connect(strokes.append)
    view.use_brush(1, QColor("red"))
    QTest.mousePress(view.viewport(), left, pos=start)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), left, pos=end)
    assert strokes == [{(0, 0), (1, 0), (2, 0)}]


@pytest.mark.parametrize(("button", "count"), [(Qt.MouseButton.LeftButton, 1), (Qt.MouseButton.MiddleButton, 0)])
def test_only_the_left_button_double_clicks(view, button, count):
    plots = []
    view.double_clicked.connect(lambda plot, _: plots.append(plot))
    QTest.mouseDClick(view.viewport(), button)
    QTest.mouseRelease(view.viewport(), button)  # Qt would take it to be held in every later test.
    assert len(plots) == count

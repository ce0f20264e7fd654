import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine import MapSettings
from engine.zones.drawing.thumbnail import thumbnail
from tests.app.pixels import pixels_of, plot_colours, rgb
from tests.engine.zones.geometry import is_connected, neighbours


def show(user, settings):
    user.zones.document.use_preset(settings)
    user.settle()
    user.generate("hexes")


@pytest.fixture(params=["hex", "hex-flat"])
def view(request, user):
    show(user, MapSettings(16, height=12, grid=request.param))
    return user.zones.canvas.view


def picture_of(view):
    return pixels_of(view.viewport().grab().toImage())


def shown_colours(user, view):
    """Beside each plot's ID."""
    picture, beside = picture_of(view), QPoint(0, round(view.cell / 3))
    points = [user.point_of(plot[::-1]) + beside for plot in np.ndindex(user.map.grid.shape)]
    return np.array([picture[point.y(), point.x()] for point in points]).reshape(user.map.grid.shape)


def press(user, view, *keys):
    for key in keys:
        QTest.keyClick(view, key)
    user.settle()


def test_each_hex_is_painted_where_the_pointer_finds_it(user, view):
    used = user.map.grid != 0
    assert (shown_colours(user, view)[used] == plot_colours(user.map)[used]).all()
    for row, column in np.argwhere(used)[::17].tolist():
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=user.point_of((column, row)))
        assert view.selected == {user.map.grid[row, column]}


def test_the_arrows_keep_to_a_row_or_a_column_and_space_clicks_there(user, view):
    visited = []
    QTest.mouseMove(view.viewport(), user.point_of((7, 4)))
    view.pointed.connect(visited.append)
    before = picture_of(view)
    press(user, view, *[Qt.Key.Key_Down] * 3, *[Qt.Key.Key_Right] * 2, Qt.Key.Key_Up, Qt.Key.Key_Left)
    assert visited == [(7, 5), (7, 6), (7, 7), (8, 7), (9, 7), (9, 6), (8, 6)]
    ys, xs = np.nonzero((picture_of(view) == rgb("#0b5cff")) & (before != rgb("#0b5cff")))
    assert (xs.mean(), ys.mean()) == pytest.approx(user.point_of((8, 6)).toTuple(), abs=view.cell / 6)
    press(user, view, Qt.Key.Key_Space)
    assert view.selected == {user.map.grid[6, 8]}


def test_space_erases_the_hexagon_under_the_brush(user, view):
    tools, expected = user.zones.canvas.tools, user.map.grid.copy()
    user.click(tools.buttons["eraser"])
    tools.brush.setFocus()
    press(user, tools.brush, Qt.Key.Key_Down, Qt.Key.Key_Down)
    view.setFocus()
    QTest.mouseMove(view.viewport(), user.point_of((7, 5)))
    press(user, view, Qt.Key.Key_Right, Qt.Key.Key_Space)
    for plot in [(5, 8), *neighbours((5, 8), user.map.settings.grid)]:
        assert expected[plot]
        expected[plot] = 0
    assert (user.map.grid == expected).all()


def test_a_drag_paints_a_joined_line_of_hexes(user, view):
    tools, new_id = user.zones.canvas.tools, len(user.map.zones) + 1
    user.click(tools.buttons["brush"])
    user.choose(tools.zone, "New Commercial zone")
    user.drag_on_map(user.point_of((2, 1)), user.point_of((12, 9)))
    assert is_connected(user.map.grid == new_id, user.map.settings.grid)
    assert user.map.grid[[1, 9], [2, 12]].tolist() == [new_id, new_id]


@pytest.mark.slow
def test_a_locked_zone_is_outlined_and_outlasts_the_next_map(user, view):
    kept = user.map.grid == 1
    assert not (picture_of(view) == rgb("#8d2bd6")).any()
    user.lock(1)
    user.zones.document.select(frozenset())
    user.generate("another")
    assert ((user.map.grid == 1) == kept).all()
    assert (picture_of(view) == rgb("#8d2bd6")).sum() > 4 * view.cell


def test_the_replay_grows_the_hexes(user, view):
    whole, slider = shown_colours(user, view), user.zones.canvas.replay.slider
    user.act("replay")
    user.click(user.zones.canvas.replay.play_button)
    slider.setValue(slider.maximum() // 2)
    shown = shown_colours(user, view)[user.map.grid != 0] == whole[user.map.grid != 0]
    assert 0.3 < shown.mean() < 0.7
    slider.setValue(slider.maximum())
    assert (shown_colours(user, view) == whole).all()


def test_a_saved_map_has_a_thumbnail_of_its_hexes(user, view):
    user.click(user.zones.form.save_button)
    maps, entry = user.zones.library.list.rows, user.zones.document.library.entries[1]
    user.wait(lambda: not maps.thumbnail(entry).isNull())
    assert (pixels_of(maps.thumbnail(entry)) == thumbnail(user.map)[..., :3] @ [1 << 16, 1 << 8, 1]).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("grid", "usual", "most"), [("square", (960, 720), 409), ("hex", (972, 631), 404), ("hex-flat", (839, 732), 469)]
)
def test_the_export_dialog_gives_the_pictures_true_size_and_limit(user, tmp_path, grid, usual, most):
    show(user, MapSettings(40, height=30, grid=grid))
    user.export("Picture")
    user.choose(user.control("Size"), "Pixels a plot")
    box = user.control("Pixels a plot")
    assert "{} × {} pixels".format(*usual) in user.dialog_text()
    user.type(box, most + 1)
    user.press(f"Use {most}")
    assert box.whole() == most
    assert "largest" not in user.dialog_text()
    user.type(box, 24)
    user.press("Export")
    user.give_file(tmp_path / "m.png")
    assert pixels_of(tmp_path / "m.png").shape == usual[::-1]

"""Looking closer at the board."""

from threading import current_thread, main_thread

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.services.jobs import Jobs
from app.tokens.board.view import BoardView
from app.tokens.pictures.layout import board_layout
from tests.app.driver import LEFT
from tests.app.tokens.games import game
from tests.app.tokens.helpers import piece_tables, point_on


def test_the_wheel_zooms_on_the_pointer_and_a_drag_pans_without_choosing(player):
    view = player.tokens.deal_pane.view
    port, start = view.viewport(), point_on(view, "KS")
    assert not view.fit_button.isVisible()
    player.scroll(port, (0, 480), at=start)
    assert view.scene_transform().m11() == pytest.approx(view.fitted_transform().m11() * 1.25**4)
    assert (point_on(view, "KS") - start).manhattanLength() <= 2
    start, shift = point_on(view, "KS"), QPoint(60, -40)
    QTest.mousePress(port, LEFT, pos=start)
    QTest.mouseMove(port, start + shift)
    QTest.mouseRelease(port, LEFT, pos=start + shift)
    assert point_on(view, "KS") == start + shift
    assert not view.selected
    player.generate()
    QTest.mouseClick(port, LEFT, pos=start + shift)
    assert view.selected == {"KS"}
    player.tokens.region_menu.hide()
    player.click(view.fit_button)
    assert view.scene_transform() == view.fitted_transform()


def test_the_keys_zoom_and_pan_and_another_game_is_shown_whole(player):
    view = player.tokens.deal_pane.view
    whole = view.grab().toImage()
    player.act("zoom_in")
    QTest.keyClick(view, Qt.Key.Key_Plus)
    before = point_on(view, "KS")
    QTest.keyClick(view, Qt.Key.Key_Right)
    assert point_on(view, "KS").x() < before.x()
    for _ in range(3):
        player.act("zoom_out")
    player.wait(lambda: view.grab().toImage() == whole)
    player.act("zoom_in")
    player.pick(player.tokens.games, "Treasure Isle")
    assert not view.is_zoomed


def test_a_row_brings_its_region_into_sight(player):
    player.generate()
    pane = player.tokens.deal_pane
    pane.view.zoom(3)
    for row, code in enumerate(piece_tables(pane)[0].keys()[:4]):
        player.click_cell(piece_tables(pane)[0], row)
        assert pane.view.rect().contains(point_on(pane.view, code))


def test_a_pinch_zooms_and_two_fingers_pan(player):
    view = player.tokens.deal_pane.view
    port, point = view.viewport(), QPointF(point_on(view, "KS"))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(port, QNativeGestureEvent(kind, device, 2, point, point, point, 1.0, QPointF()))
    assert view.scene_transform().m11() == pytest.approx(2 * view.fitted_transform().m11())
    start = point_on(view, "KS")
    player.scroll(port, (24, -60), pixels=(12, -30), phase=Qt.ScrollPhase.ScrollUpdate)
    assert point_on(view, "KS") - start == QPoint(12, -30)


def test_a_large_board_is_painted_on_a_worker_and_keeps_its_picture_meanwhile(qtbot):
    jobs, layout, threads = Jobs(), board_layout(game(count=100)), set()

    def show(colour):
        def paint(board, painter):
            threads.add(current_thread())
            painter.fillRect(layout.bounds, QColor(colour))

        view.show_board(layout, paint, str)

    def middle():
        return view.grab().toImage().pixelColor(view.rect().center()).name()

    qtbot.addWidget(view := BoardView("Board", jobs))
    show("#ff0000")
    qtbot.waitUntil(lambda: middle() == "#ff0000")
    show("#00ff00")
    assert middle() == "#ff0000"
    show("#0000ff")
    qtbot.waitUntil(lambda: middle() == "#0000ff")
    jobs.close()
    assert main_thread() not in threads


def test_a_picture_that_is_replaced_before_its_turn_is_never_painted(qtbot):
    jobs, layout, painted = Jobs(), board_layout(game(count=100)), []
    qtbot.addWidget(view := BoardView("Board", jobs))
    for name in ("blank", "dealt"):
        view.show_board(layout, lambda board, painter, name=name: painted.append(name), str)
        view.grab()
    qtbot.waitUntil(lambda: bool(painted))
    jobs.close()
    assert painted == ["dealt"]

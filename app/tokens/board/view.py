"""The drawn board on screen, showing a deal or the odds."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QRegion, QResizeEvent, QTransform
from PySide6.QtWidgets import QApplication, QSizePolicy

from app.painting.state import restoring
from app.tokens.board.zooming import ZoomingView
from app.tokens.pictures.layout import BoardLayout
from app.tokens.pictures.marks import RangeMark
from app.tokens.pictures.painter import BoardPainter
from app.widgets.controls import has_ctrl_or_shift, plain_tip
from engine.tokens.games.appearance import Spot

Paint = Callable[[BoardPainter, QPainter], None]


def is_drag(start: QPointF, end: QPointF) -> bool:
    return (end - start).manhattanLength() >= QApplication.startDragDistance()


class _Picture(NamedTuple):
    """The board as it was last painted, so that hovering only has to draw the highlight and the marks."""

    pixmap: QPixmap
    transform: QTransform

    def draw(self, painter: QPainter, transform: QTransform) -> QRectF:
        """Moved and stretched to suit another transform. Returns the area that it covers."""
        size = self.pixmap.deviceIndependentSize()
        area = (self.transform.inverted()[0] * transform).mapRect(QRectF(QPointF(), size))
        painter.drawPixmap(area, self.pixmap, QRectF(self.pixmap.rect()))
        return area


class BoardView(ZoomingView):
    hovered = Signal(object)  # a region's code, or None
    clicked = Signal(object, bool)  # a code or None, and whether it adds to the selection

    def __init__(self, name: str, *, leaves_spare_height: bool = False, shows_odds: bool = False) -> None:
        super().__init__()
        self.viewport().setMouseTracking(True)
        self.setAccessibleName(name)
        self.setAccessibleDescription("The wheel zooms and dragging pans. The tables beside it give the same figures.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(260, 100)
        self._leaves_spare_height, self._shows_odds = leaves_spare_height, shows_odds
        self.marks: Mapping[str, RangeMark] = {}
        self.board: BoardPainter | None = None
        self.selected: Collection[str] = ()
        self.hovering: str | None = None
        self._paint: Paint = lambda board, painter: None
        self._describe: Callable[[str], str] = str
        self._in_view: _Picture | None = None
        self._whole: _Picture | None = None
        # Until the press turns into a drag.
        self._pressed_at: QPointF | None = None

    def show_board(self, layout: BoardLayout, paint: Paint, describe: Callable[[str], str]) -> None:
        if not self.board or self.board.layout is not layout:
            self.board = BoardPainter(layout)
            self._limit_height()
        if layout.bounds != self.sceneRect():
            self.setSceneRect(layout.bounds)
            self.fit()
        self._paint, self._describe = paint, describe
        self._in_view = self._whole = None
        self.viewport().update()

    def show_marks(self, marks: Mapping[str, RangeMark]) -> None:
        """By code. They stay while the deal changes."""
        if marks != self.marks:
            self.marks = marks
            self.viewport().update()

    def show_hover(self, code: str | None) -> None:
        if code != self.hovering:
            self.hovering = code
            self.viewport().update()

    def select(self, codes: Collection[str]) -> None:
        self.selected = codes
        self.viewport().update()

    def reveal(self, code: str) -> None:
        if self.board and (place := self.board.layout.places.get(code)):
            self.ensureVisible(place.box)

    def spot_at(self, point: QPointF) -> Spot | None:
        """Where a point of this widget is on the game's picture. None if it is not on one."""
        return self.board.layout.spot_at(self.board_transform().inverted()[0].map(point)) if self.board else None

    def point_of(self, spot: Spot) -> QPointF:
        return self.board_transform().map(self.board.layout.point_of(spot)) if self.board else QPointF()

    def sizeHint(self) -> QSize:
        return QSize(600, 380)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._limit_height()

    def _limit_height(self) -> None:
        if self._leaves_spare_height and self.board:
            bounds = self.board.layout.bounds
            self.setMaximumHeight(max(self.minimumHeight(), round(self.width() * bounds.height() / bounds.width())))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.board:
            return
        with QPainter(self.viewport()) as painter:
            self._draw_board(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.board_transform())
            self.board.paint_vetoes(painter, {} if self._shows_odds else self.marks)
            for code in {*self.selected, *filter(None, [self.hovering])}:
                self.board.paint_highlight(painter, code, is_strong=code in self.selected)
            self.board.paint_marks(painter, self.marks, is_on_odds=self._shows_odds)

    def _draw_board(self, painter: QPainter) -> None:
        """Painting takes too long for each step of a drag, so the last pictures stand in until the view is still."""
        transform, last = self.board_transform(), self._in_view
        if last and self.motion.isActive():
            covered = last.draw(painter, transform)
            self._whole = self._whole or self._painted(self.fitted_transform())
            with restoring(painter):
                painter.setClipRegion(QRegion(self.viewport().rect()).subtracted(QRegion(covered.toRect())))
                self._whole.draw(painter, transform)
            return
        if not last or last.transform != transform or last.pixmap.size() != self._size_in_dots():
            last = self._in_view = self._painted(transform)
        if not self.is_zoomed:
            self._whole = last
        painter.drawPixmap(0, 0, last.pixmap)

    def _size_in_dots(self) -> QSize:
        return self.viewport().size() * self.devicePixelRatioF()

    def _painted(self, transform: QTransform) -> _Picture:
        assert self.board
        pixmap = QPixmap(self._size_in_dots())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setTransform(transform)
            self._paint(self.board, painter)
        return _Picture(pixmap, transform)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        event.accept()
        self._pressed_at = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.is_zoomed and self._pressed_at is not None and is_drag(self._pressed_at, event.position()):
            self._pressed_at = None
        code = self._region_at(event.position())
        self.setToolTip(plain_tip(self._describe(code)) if code else "")
        self.hovered.emit(code)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point, self._pressed_at = self._pressed_at, None
        if point is not None:
            self.clicked.emit(self._region_at(point), has_ctrl_or_shift(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _region_at(self, point: QPointF) -> str | None:
        return self.board.region_at(self.board_transform().inverted()[0].map(point)) if self.board else None

"""The drawn board on screen, showing a deal or the odds."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.tokens.pictures.layout import BoardLayout
from app.tokens.pictures.marks import Mark
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.shapes import fitted
from app.widgets.controls import has_ctrl_or_shift, plain_tip
from engine.tokens.boards.look import Spot

# A few cards do not swell to fill a large screen.
_LARGEST_SCALE = 2.5

Paint = Callable[[BoardPainter, QPainter], None]


class BoardView(QWidget):
    hovered = Signal(object)  # a region's code, or None
    clicked = Signal(object, bool)  # a code or None, and whether it adds to the selection

    def __init__(self, name: str, *, leaves_spare_height: bool = False, shows_odds: bool = False) -> None:
        super().__init__(mouseTracking=True)
        self.setAccessibleName(name)
        self.setAccessibleDescription("The tables beside it give the same figures.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(260, 150)
        self._leaves_spare_height, self._shows_odds = leaves_spare_height, shows_odds
        self.marks: Mapping[str, Mark] = {}
        self.board: BoardPainter | None = None
        self.selected: Collection[str] = ()
        self.hovering: str | None = None
        self._paint: Paint = lambda board, painter: None
        self._describe: Callable[[str], str] = str
        self._picture = QPixmap()

    def show_board(self, layout: BoardLayout, paint: Paint, describe: Callable[[str], str]) -> None:
        if not self.board or self.board.layout is not layout:
            self.board = BoardPainter(layout)
            self._limit_height()
        self._paint, self._describe, self._picture = paint, describe, QPixmap()
        self.update()

    def show_marks(self, marks: Mapping[str, Mark]) -> None:
        """By code. They stay while the deal changes."""
        if marks != self.marks:
            self.marks = marks
            self.update()

    def show_hover(self, code: str | None) -> None:
        if code != self.hovering:
            self.hovering = code
            self.update()

    def select(self, codes: Collection[str]) -> None:
        self.selected = codes
        self.update()

    def board_transform(self) -> QTransform:
        return fitted(self.board.layout.bounds, QRectF(self.rect()), _LARGEST_SCALE) if self.board else QTransform()

    def spot_at(self, point: QPointF) -> Spot | None:
        """Where a point of this widget is on the game's picture. None if it is not on one."""
        return self.board.layout.spot_at(self.board_transform().inverted()[0].map(point)) if self.board else None

    def point_of(self, spot: Spot) -> QPointF:
        return self.board_transform().map(self.board.layout.point_of(spot)) if self.board else QPointF()

    def sizeHint(self) -> QSize:
        return QSize(600, 380)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_height()

    def _limit_height(self) -> None:
        if self._leaves_spare_height and self.board:
            bounds = self.board.layout.bounds
            self.setMaximumHeight(max(self.minimumHeight(), round(self.width() * bounds.height() / bounds.width())))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.board:
            return
        # Kept as a picture, so that hovering only has to draw the highlight and the marks.
        ratio = self.devicePixelRatioF()
        if self._picture.size() != self.size() * ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as painter:
                painter.setTransform(self.board_transform())
                self._paint(self.board, painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.board_transform())
            self.board.paint_vetoes(painter, {} if self._shows_odds else self.marks)
            for code in {*self.selected, *filter(None, [self.hovering])}:
                self.board.paint_highlight(painter, code, is_strong=code in self.selected)
            self.board.paint_marks(painter, self.marks, is_on_odds=self._shows_odds)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        code = self._region_at(event.position())
        self.setToolTip(plain_tip(self._describe(code)) if code else "")
        self.hovered.emit(code)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._region_at(event.position()), has_ctrl_or_shift(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _region_at(self, point: QPointF) -> str | None:
        return self.board.region_at(self.board_transform().inverted()[0].map(point)) if self.board else None

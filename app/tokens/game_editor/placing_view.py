"""The board in the editor. On a picture, a click gives a spot and a drag moves one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QTransform

from app.painting.state import restoring
from app.tokens.board.view import BoardView, is_drag
from app.tokens.game_editor.links import paint_links
from app.tokens.game_editor.preview import Canvas, DraftPreview
from app.tokens.pictures.colours import SELECTED
from engine.tokens.games.appearance import Spot

_PIN_RADIUS = 6
# An outline on a picture is slow to paint.
_MOST_OUTLINED = 20
_PIN, _WRONG_PIN = QColor(SELECTED), QColor("#b3261e")


@dataclass
class _Press:
    start: QPointF
    # The region whose card was pressed.
    code: str | None
    is_drag: bool = False
    # Once it is a drag: where the card was, and the copy of it that follows the pointer.
    card: QRect | None = None
    card_image: QPixmap | None = None


class PlacingView(BoardView):
    picked = Signal(object, object)  # a region's code or None, and a Spot or None
    canvas_changed = Signal(object)  # its Canvas
    dragged = Signal(str, object)  # a region's code, and its new Spot

    def __init__(self) -> None:
        super().__init__("The board")
        self.setAccessibleDescription("The table beside it holds the same regions.")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Whether a click on the picture would put something there.
        self.takes_spots = False
        # The spots that have no card yet, and whether each is for a row with a mistake.
        self._pins: Sequence[tuple[Spot, bool]] = ()
        # The chosen region's pairs of neighbours, by code.
        self._links: Sequence[tuple[str, str]] = ()
        self._press: _Press | None = None
        self._pointer = QPointF()
        self.motion.timeout.connect(self._emit_canvas)

    def show_preview(self, shown: DraftPreview, describe: Callable[[str], str]) -> None:
        self.board = shown.board
        self.show_board(shown.layout, lambda _, painter: shown.paint(painter), describe)

    def show_links(self, links: Sequence[tuple[str, str]]) -> None:
        self._links = links
        self.viewport().update()

    def show_pins(self, pins: Sequence[tuple[Spot, bool]]) -> None:
        self._pins = pins
        self.viewport().update()

    def fitted_transform(self) -> QTransform:
        return Canvas(self.width(), self.height()).fitted(self.sceneRect())

    def fit(self) -> None:
        super().fit()
        self._emit_canvas()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._emit_canvas()

    def _emit_canvas(self) -> None:
        """A worker paints the board ahead, for what is in view."""
        zoomed = self.scene_transform() if self.is_zoomed else None
        self.canvas_changed.emit(Canvas(self.width(), self.height(), self.devicePixelRatioF(), zoomed))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = _Press(event.position(), self._card_at(event.position()))
            if not self._press.code:  # A drag then pans.
                super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignored, as its second click would put the next region on the same spot."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, press = event.position(), self._press
        if not press:
            super().mouseMoveEvent(event)
            self.viewport().setCursor(self._cursor_at(self._pointer))
        elif not press.code:
            super().mouseMoveEvent(event)
            press.is_drag |= self.is_zoomed and is_drag(press.start, self._pointer)
        elif self.board and (place := self.board.layout.places.get(press.code)):
            if not press.is_drag and is_drag(press.start, self._pointer):
                press.card = self.scene_transform().mapRect(place.box).toAlignedRect()
                press.card_image, press.is_drag = self.grab(press.card), True
                self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not (press := self._press):
            return
        self._press = None
        if not press.code:
            super().mouseReleaseEvent(event)
        if not press.is_drag:
            self.picked.emit(self._region_at(press.start), _rounded(self.spot_at(press.start)))
        elif press.code and (spot := self._moved_spot(press.code, event.position() - press.start)):
            self.dragged.emit(press.code, spot)
        self.viewport().setCursor(self._cursor_at(event.position()))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.board and self._links:
                with restoring(painter):
                    painter.setTransform(self.scene_transform())
                    for _, code in self._links[:_MOST_OUTLINED]:
                        self.board.paint_highlight(painter, code, is_strong=False)
                paint_links(painter, self.board.layout, self.scene_transform(), self._links, is_strong=True)
            painter.setPen(QPen(Qt.GlobalColor.white, 2))
            for spot, is_wrong in self._pins:
                painter.setBrush(_WRONG_PIN if is_wrong else _PIN)
                painter.drawEllipse(self.point_of(spot), _PIN_RADIUS, _PIN_RADIUS)
            if (press := self._press) and press.card_image and press.card:
                painter.setOpacity(0.85)
                painter.drawPixmap(press.card.topLeft().toPointF() + self._pointer - press.start, press.card_image)

    def _card_at(self, point: QPointF) -> str | None:
        """Only cards on a picture can be moved. Each can also be taken by its spot."""
        if not self.board or self.board.layout.image is None:
            return None
        transform = self.scene_transform()
        for code, place in self.board.layout.places.items():
            is_at_spot = (transform.map(place.anchor) - point).manhattanLength() <= _PIN_RADIUS
            if is_at_spot or transform.mapRect(place.box).contains(point):
                return code
        return None

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if self._card_at(point):
            return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.CrossCursor if self.takes_spots and self.spot_at(point) else Qt.CursorShape.ArrowCursor

    def _moved_spot(self, code: str, by: QPointF) -> Spot | None:
        """Where a drag takes the region's spot, which stops at the picture's edge."""
        if not self.board or not (place := self.board.layout.places.get(code)):
            return None
        transform = self.scene_transform()
        frame, point = transform.mapRect(self.board.layout.frame), transform.map(place.anchor) + by
        return _rounded(((point.x() - frame.left()) / frame.width(), (point.y() - frame.top()) / frame.height()))


def _rounded(spot: Spot | None) -> Spot | None:
    if spot is None:
        return None
    across, down = (round(min(1.0, max(0.0, share)), 4) for share in spot)
    return across, down

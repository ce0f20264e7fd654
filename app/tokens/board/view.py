"""The drawn board on screen, showing a deal or the odds."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QApplication, QSizePolicy
from shiboken6 import isValid

from app.painting.state import restoring
from app.services.jobs import Jobs
from app.tokens.pictures.marks import RangeMark
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.places import BoardLayout
from app.tokens.pictures.shapes import fitted
from app.widgets.controls import button, has_ctrl_or_shift, plain_tip
from app.widgets.picture_cache import PictureCache, Rendering
from app.widgets.zoom import ZoomView
from engine.tokens.games.appearance import Spot

# It may be called on a worker.
Paint = Callable[[BoardPainter, QPainter], None]

# A few cards do not swell to fill a large screen. Zooming stops here too, or at twice the fitted size if that is more.
_LARGEST_SCALE = 2.5
# A board with more regions and spaces than this, added together, is painted on a worker.
_MOST_PAINTED_AT_ONCE = 250
# The rest of the window is laid out and painted first, since a busy worker would slow that several times over.
_SETTLE_MS = 60


def is_drag(start: QPointF, end: QPointF) -> bool:
    return (end - start).manhattanLength() >= QApplication.startDragDistance()


class BoardView(ZoomView):
    """It shows all of the board until the user zooms in. Qt then pans it by drags and arrow keys."""

    hovered = Signal(object)  # a region's code, or None
    clicked = Signal(object, bool)  # a code or None, and whether it adds to the selection
    group_clicked = Signal(str, QPoint)  # a group whose name was clicked, and where on the screen

    def __init__(
        self, name: str, jobs: Jobs | None = None, *, leaves_spare_height: bool = False, shows_odds: bool = False
    ) -> None:
        """It needs `jobs` if what it is given to paint can be slow."""
        super().__init__()
        self._jobs = jobs
        self.setResizeAnchor(self.ViewportAnchor.AnchorViewCenter)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName(name)
        self.setAccessibleDescription("The wheel zooms and dragging pans. The tables beside it give the same figures.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(260, 100)
        self._leaves_spare_height, self._shows_odds = leaves_spare_height, shows_odds
        self.marks: Mapping[str, RangeMark] = {}
        self.board: BoardPainter | None = None
        self._layout: BoardLayout | None = None
        self.selected: Collection[str] = ()
        self.hovering: str | None = None
        self._paint: Paint = lambda board, painter: None
        self._describe: Callable[[str], str] = str
        # The board without its highlights and marks, so that hovering only has to draw those.
        self._cache = PictureCache()
        # What is on screen. It shows the deal before until a worker has painted the new one.
        self._latest = PictureCache()
        self._zoom = 1.0  # 1 fits the board in the view
        # None once the press has turned into a drag.
        self._pressed_at: QPointF | None = None
        self.motion.timeout.connect(self.viewport().update)
        self.fit_button = button("Fit", "Show the whole board", self.fit)
        self.fit_button.setParent(self)
        self.fit_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fit_button.move(6, 6)
        self.fit_button.hide()

    def show_board(self, layout: BoardLayout, paint: Paint, describe: Callable[[str], str]) -> None:
        if layout is not self._layout:
            self._layout, self._latest = layout, PictureCache()
        if not self.board or self.board.layout is not layout:
            self.board = BoardPainter(layout)
            self._limit_height()
        if layout.bounds != self.sceneRect():
            self.setSceneRect(layout.bounds)
            self.fit()
        self._paint, self._describe = paint, describe
        self._cache = PictureCache()
        self.viewport().update()

    def show_marks(self, marks: Mapping[str, RangeMark]) -> None:
        """The ranges that the user has set, by region code. They stay while the deal changes."""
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
        return self.board.layout.spot_at(self.to_scene(point)) if self.board else None

    def point_of(self, spot: Spot) -> QPointF:
        return self.scene_transform().map(self.board.layout.point_of(spot)) if self.board else QPointF()

    @property
    def is_zoomed(self) -> bool:
        return self._zoom > 1

    def fitted_transform(self) -> QTransform:
        return fitted(self.sceneRect(), QRectF(self.viewport().rect()), _LARGEST_SCALE)

    def scene_transform(self) -> QTransform:
        """Qt centres a scene only to the nearest pixel or so, which a zoom would magnify."""
        return self.viewportTransform() if self.is_zoomed else self.fitted_transform()

    def fit(self) -> None:
        self._set_zoom(1)

    def scale_by(self, factor: float) -> None:
        most = max(2, _LARGEST_SCALE / self.fitted_transform().m11())
        self._set_zoom(min(most, max(1, round(self._zoom * factor, 6))))

    def _set_zoom(self, zoom: float) -> None:
        self._zoom, scale = zoom, zoom * self.fitted_transform().m11()
        self.setTransform(QTransform.fromScale(scale, scale))
        self.setDragMode(self.DragMode.ScrollHandDrag if self.is_zoomed else self.DragMode.NoDrag)
        self.fit_button.setVisible(self.is_zoomed)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if self.is_zoomed:
            self.motion.start()

    def sizeHint(self) -> QSize:
        return QSize(600, 380)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._set_zoom(self._zoom)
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
            painter.setTransform(self.scene_transform())
            self.board.paint_vetoes(painter, {} if self._shows_odds else self.marks)
            for code in {*self.selected, *filter(None, [self.hovering])}:
                self.board.paint_highlight(painter, code, is_strong=code in self.selected)
            self.board.paint_marks(painter, self.marks, is_on_odds=self._shows_odds)

    def _draw_board(self, painter: QPainter) -> None:
        """Painting takes too long for each step of a drag, so the cached images stand in until the view is still."""
        transform, ratio = self.scene_transform(), self.devicePixelRatioF()
        rect, scale, last = self._rect_in_view(transform), transform.m11(), self._cache.detail
        is_sharp = last and (last.rect, last.scale, last.image.devicePixelRatio()) == (rect, scale, ratio)
        if last and self.motion.isActive():
            if not self._cache.overview:
                self._render(self.fitted_transform(), is_detail=False, is_overview=True)
        elif not is_sharp:
            self._render(transform, is_detail=True, is_overview=not self.is_zoomed)
        with restoring(painter):
            painter.translate(-rect.topLeft())
            self._latest.draw(painter, rect, scale)

    def _rect_in_view(self, transform: QTransform) -> QRectF:
        """In pixels from the board's origin."""
        return QRectF(self.viewport().rect()).translated(-transform.dx(), -transform.dy())

    def _render(self, transform: QTransform, *, is_detail: bool, is_overview: bool) -> None:
        """A large board is painted on a worker, one image at a time. The repaint after each asks for the next."""
        assert self.board
        layout, paint_board, caches = self.board.layout, self._paint, (self._cache, self._latest)
        rect, scale, ratio = self._rect_in_view(transform), transform.m11(), self.devicePixelRatioF()

        def render(board: BoardPainter) -> Rendering:
            def paint(painter: QPainter) -> None:
                painter.scale(scale, scale)
                paint_board(board, painter)

            return Rendering.of(rect, scale, paint, ratio=ratio)

        def keep(rendering: Rendering) -> None:
            for cache in caches:
                cache.detail = rendering if is_detail else cache.detail
                cache.overview = rendering if is_overview else cache.overview

        def show(rendering: Rendering) -> None:
            keep(rendering)
            if isValid(self):
                self.viewport().update()

        def start() -> None:
            is_current = paint_board is self._paint  # A blank board often gives way to its deal meanwhile.
            if is_current and self._jobs and not self._jobs.is_busy(lane := f"board {id(self)}"):
                self._jobs.start("", lambda _: render(BoardPainter(layout)), show, lane=lane)

        if not self._jobs or len(layout.places) + layout.game.spaces <= _MOST_PAINTED_AT_ONCE:
            keep(render(self.board))
        else:
            QTimer.singleShot(_SETTLE_MS, self, start)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_0:
            self.fit()
        elif not self.zoom_by_key(event):
            super().keyPressEvent(event)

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
        event.accept()
        point, self._pressed_at = self._pressed_at, None
        if point is None:
            return
        if (group := self._group_at(point)) and event.button() == Qt.MouseButton.LeftButton:
            self.group_clicked.emit(group, event.globalPosition().toPoint())
        else:
            self.clicked.emit(self._region_at(point), has_ctrl_or_shift(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _group_at(self, point: QPointF) -> str | None:
        return self.board.layout.group_at(self.to_scene(point)) if self.board else None

    def _region_at(self, point: QPointF) -> str | None:
        return self.board.region_at(self.to_scene(point)) if self.board else None

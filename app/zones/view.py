"""The map on screen: zoom, pan, and telling which plot is under the pointer."""

from itertools import product
from math import ceil, floor

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from app.shell.theme import icon, theme_colour
from app.shell.widgets import described
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.painter import SMALLEST_SHAPE, paint_map, plots_under
from engine.zones.editing import Plot

ZOOM_STEP = 1.25
_LARGEST_CELL = 96
_LARGEST_FITTED_CELL = 48
_DRAG_PIXELS = 4
_MOST_PADLOCKS = 200
_SELECTED = "#0b5cff"
_LOCKED = "#8d2bd6"
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class MapView(QGraphicsView):
    """The scene is in plots and has no items: an item for each plot would cost far too much at any size."""

    pointed = Signal(object)  # a plot, or None
    clicked = Signal(object, bool)  # a plot, and whether it adds to the selection
    double_clicked = Signal(object)
    menu_asked = Signal(object)
    stroked = Signal(object)  # a set of plots

    def __init__(self) -> None:
        super().__init__()
        described(self, "Map", "The wheel zooms and dragging pans. Arrow keys move a cursor, and Space clicks there.")
        self.setToolTip("")
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        self.setMinimumSize(240, 40)
        self.art: MapArt | None = None
        self.patterns = False
        self.selected: frozenset[int] = frozenset()
        self.brush_size = 0
        self.brush_colour = QColor()
        self.stroke: set[Plot] = set()
        self._fitted: QRect | None = None  # what a resize keeps in view
        self._cursor: Plot | None = None
        self._is_keyboard_cursor = False
        self._pressed_at: QPoint | None = None
        self._last_at = QPoint()
        self._is_painting = False

    @property
    def cell(self) -> float:
        """The side of a plot, in dots of the screen."""
        return round(self.transform().m11() * self.devicePixelRatioF(), 6)

    def show_art(self, art: MapArt, *, refit: bool = False) -> None:
        self.art = art
        if refit:
            self._fit(self._land())
        self.viewport().update()

    def hold_still(self) -> None:
        """The words around the picture change with each edit, and must not move it under the brush."""
        self._fitted = None

    def clear_stroke(self) -> None:
        """A finished stroke stays in sight until the map has taken it in."""
        if self.stroke and not self._is_painting:
            self.stroke = set()
            self.viewport().update()

    def use_brush(self, size: int, colour: QColor) -> None:
        """Size 0 puts the brush away."""
        self.brush_size, self.brush_colour = size, colour
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if size else Qt.CursorShape.ArrowCursor)
        self.viewport().update()

    def fit(self) -> None:
        self._fit(self._whole() if self._fitted == self._land() else self._land())

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        around = around or QPointF(self.viewport().rect().center())
        fixed, ratio = self._to_scene(around), self.devicePixelRatioF()
        smallest = min(SMALLEST_SHAPE, self._cell_to_fit(self._whole()) / 2)
        self._set_cell(min(_LARGEST_CELL * ratio, max(smallest, self.cell * factor)), round_up=factor > 1)
        self._pan(self.viewportTransform().map(fixed) - around)

    def reveal(self, plot: Plot) -> None:
        if not self.viewport().rect().contains(self.mapFromScene(plot[0] + 0.5, plot[1] + 0.5)):
            self._fitted = None
            self.centerOn(plot[0] + 0.5, plot[1] + 0.5)

    def _whole(self) -> QRect:
        size = len(self.art.grid) if self.art else 1
        return QRect(0, 0, size, size)

    def _land(self) -> QRect:
        left, top, right, bottom = self.art.land if self.art else (0, 0, 1, 1)
        return QRect(left, top, right - left, bottom - top)

    def _cell_to_fit(self, plots: QRect) -> float:
        room = self.viewport().size().toSizeF() * self.devicePixelRatioF()
        return max(0.01, min((room.width() - 6) / plots.width(), (room.height() - 6) / plots.height()))

    def _fit(self, plots: QRect) -> None:
        self._set_cell(min(_LARGEST_FITTED_CELL * self.devicePixelRatioF(), self._cell_to_fit(plots)), round_up=False)
        self.centerOn(plots.toRectF().center())
        self._fitted = plots

    def _set_cell(self, cell: float, *, round_up: bool) -> None:
        """Plots that are drawn as shapes get a whole number of dots, which keeps every line crisp."""
        if cell >= SMALLEST_SHAPE:
            cell = ceil(cell) if round_up else floor(cell)
        scale = cell / self.devicePixelRatioF()
        self.setTransform(QTransform.fromScale(scale, scale))
        # The map can be dragged almost out of sight, but not lost.
        across, down = (0.85 * side / scale for side in (self.viewport().width(), self.viewport().height()))
        self.setSceneRect(self._whole().toRectF().adjusted(-across, -down, across, down))

    def _pan(self, by: QPointF) -> None:
        self._fitted = None
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + round(by.x()))
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(by.y()))

    def _to_scene(self, point: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(point)

    def _plot_at(self, point: QPointF) -> Plot:
        spot = self._to_scene(point)
        return floor(spot.x()), floor(spot.y())

    def _point_at(self, plot: Plot | None, *, by_keyboard: bool = False) -> None:
        plot = plot if plot and self._whole().contains(*plot) else None
        if (plot, by_keyboard) != (self._cursor, self._is_keyboard_cursor):
            if self.brush_size or by_keyboard or self._is_keyboard_cursor:
                self.viewport().update()
            self._cursor, self._is_keyboard_cursor = plot, by_keyboard
            self.pointed.emit(plot)

    def _footprint(self, plot: Plot) -> QRect:
        size = max(1, self.brush_size)
        return QRect(plot[0] - (size - 1) // 2, plot[1] - (size - 1) // 2, size, size).intersected(self._whole())

    def _paint_line(self, start: Plot, end: Plot) -> None:
        steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
        for step in range(steps + 1):
            x, y = (round(first + (last - first) * step / steps) for first, last in zip(start, end, strict=True))
            box = self._footprint((x, y))
            self.stroke.update(product(range(box.left(), box.right() + 1), range(box.top(), box.bottom() + 1)))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self._fit(self._fitted)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := event.angleDelta().y() / 120:
            self.zoom(ZOOM_STEP**notches, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last_at = event.position().toPoint()
        self._is_painting = bool(self.brush_size) and event.button() == Qt.MouseButton.LeftButton
        if self._is_painting:
            self.stroke = set()
            self._paint_line(*[self._plot_at(event.position())] * 2)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.brush_size:
            self.mousePressEvent(event)
        else:
            self.double_clicked.emit(self._plot_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed_at and (point - self._pressed_at).manhattanLength() > _DRAG_PIXELS:
            self._pressed_at = None
        if self._is_painting:
            self._paint_line(self._plot_at(QPointF(self._last_at)), self._plot_at(event.position()))
        elif event.buttons() and self._pressed_at is None:
            self._pan(QPointF(self._last_at - point))
        self._last_at = point
        self._point_at(self._plot_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_painting:
            self._is_painting = False
            self.stroked.emit(set(self.stroke))
        elif self._pressed_at is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._plot_at(event.position()), _adds(event))
        elif self._pressed_at is not None and event.button() == Qt.MouseButton.RightButton:
            self.menu_asked.emit(self._plot_at(event.position()))
        self._pressed_at = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._point_at(self._plot_at(QPointF(self.viewport().rect().center())), by_keyboard=True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        middle = self._plot_at(QPointF(self.viewport().rect().center()))
        x, y = self._cursor or middle
        if arrow := _ARROWS.get(Qt.Key(event.key())):
            reach, last = 10 if _adds(event) else 1, self._whole().right()
            plot = min(last, max(0, x + arrow[0] * reach)), min(last, max(0, y + arrow[1] * reach))
            self.reveal(plot)
            self._point_at(plot, by_keyboard=True)
        elif event.key() == Qt.Key.Key_Space and self.brush_size:
            self._paint_line((x, y), (x, y))
            self.stroked.emit(set(self.stroke))
        elif event.key() == Qt.Key.Key_Space:
            self.clicked.emit((x, y), _adds(event))
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        else:
            event.ignore()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, theme_colour("window"))
        if not (art := self.art):
            return
        ratio, cell = self.devicePixelRatioF(), self.cell
        corner = self.viewportTransform().map(QPointF()) * ratio
        painter.save()
        painter.setWorldTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        painter.translate(corner.toPoint())
        area = plots_under(QRectF(-corner, self.viewport().size().toSizeF() * ratio), cell, art.grid)
        marked = tuple(pair for pair in ((_LOCKED, art.locked), (_SELECTED, self.selected)) if pair[1])
        look = Look(self.patterns, paper=theme_colour("card").name(), unit=ratio, grain=ceil(ratio), marked=marked)
        painter.setPen(QPen(theme_colour("edge"), 2))
        painter.drawRect(QRectF(0, 0, len(art.grid) * cell, len(art.grid) * cell))
        paint_map(painter, art, area, cell, look)
        self._paint_tools(painter, art, area, cell, ratio)
        painter.restore()
        if self._is_keyboard_cursor:
            painter.setPen(QPen(theme_colour("accent"), 4 * ratio / cell))
            painter.drawPolygon(self.mapToScene(self.viewport().rect()))

    def _paint_tools(self, painter: QPainter, art: MapArt, area: QRect, cell: float, ratio: float) -> None:
        for x, y in self.stroke:
            painter.fillRect(QRectF(x * cell, y * cell, cell, cell), self.brush_colour)
        if self._cursor and (self.brush_size or self._is_keyboard_cursor):
            painter.setPen(QPen(QColor(_SELECTED), 2 * ratio))
            painter.drawRect(QTransform.fromScale(cell, cell).mapRect(self._footprint(self._cursor).toRectF()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(_LOCKED), ratio))
        painter.setBrush(Qt.GlobalColor.white)
        in_view = [art.centres[zone_id] for zone_id in art.locked if area.contains(*art.centres[zone_id])]
        for x, y in in_view if len(in_view) <= _MOST_PADLOCKS else ():
            # Above the middle, where a zone's one label stands.
            centre = QPoint(round((x + 0.5) * cell), round((y + 0.5) * cell - 18 * ratio * (cell < 8 * ratio)))
            reach = round(8 * ratio)
            painter.drawEllipse(centre, round(11 * ratio), round(11 * ratio))
            icon("lock").paint(painter, QRect(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach))


def _adds(event: QMouseEvent | QKeyEvent) -> bool:
    return bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))

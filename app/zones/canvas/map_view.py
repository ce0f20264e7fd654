"""The map on screen, and what the pointer and the keys do on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from time import perf_counter

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QTransform

from app.painting.state import restoring
from app.painting.text import INK
from app.services.jobs import Jobs
from app.widgets.controls import described, has_ctrl_or_shift, label, panel, row, set_role
from app.widgets.theme import icon, theme_colour
from app.zones.canvas.drawn_picture import DrawnPicture
from app.zones.canvas.highlights import SELECTED, Highlight, paint_highlights
from app.zones.canvas.plot_view import PlotView
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import outline_in_dots, plots_under
from app.zones.pictures.painter import paint_coarsely, paint_map, renderer_for
from app.zones.pictures.samples import paint_outlines, paint_samples
from engine.zones.appearance import PLOTS
from engine.zones.drawing.text import ZONE, Text
from engine.zones.grid.shape import Plot, Rectangle, Shape
from engine.zones.grid.zone_ids import PlotBlock

_DRAG_PIXELS = 4
_SLOW_FRAME_SECONDS = 0.013
_LOCKED = "#8d2bd6"
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}

_MOST_PADLOCKS = 200
_MOST_PINS = 300
# In pixels: a start pin's ring, and how far its arms reach.
_PIN_RADIUS, _PIN_REACH = 8, 12


class MapView(PlotView):
    pointed = Signal(object)  # a plot, or None
    cursor_moved = Signal(object)  # by an arrow key, to this pixel
    clicked = Signal(object, object, bool)  # a plot, the pixel, and whether it adds to the selection
    double_clicked = Signal(object, object)  # a plot, and the pixel
    menu_asked = Signal(object, object)  # a plot, and the pixel
    stroked = Signal(object)  # a set of plots

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.picture = DrawnPicture(jobs, self)
        self.picture.changed.connect(self.viewport().update)
        self.dragged_label: Text | None = None
        self.highlights: dict[str, Highlight] = {}
        self.replay_frame: MapArt | None = None
        described(self, "Map", "The wheel zooms and dragging pans. Arrow keys move a cursor, and Space clicks there.")
        self.setToolTip("")
        self.setMinimumSize(240, 40)
        self.art: MapArt | None = None
        self.patterns = False
        self.selected: frozenset[int] = frozenset()
        self.pins: dict[Plot, str] = {}
        self.brush_size = 0
        self.brush_colour = QColor()
        self.stroke: set[Plot] = set()
        self._cursor: Plot | None = None
        self._is_keyboard_cursor = False
        self._pressed_at: QPoint | None = None
        self._last_at = QPoint()
        self._is_painting = self._is_slow = self._is_coarse = False
        self.motion.timeout.connect(self._repaint_if_coarse)

    def show_art(self, art: MapArt, frame: Rectangle | None = None, *, refit: bool = False) -> None:
        """`frame` is that of the drawn picture, if the map has one."""
        self.art = art
        self.show_shape(art.shape, frame or art.shape.bounds(art.land), shows_plots=frame is None)
        if refit:
            self.fit_land()
        self.viewport().update()

    def show_replay_frame(self, art: MapArt | None) -> None:
        """One step of the map's growth, which shows as plots in any style. None ends the replay."""
        self.replay_frame = art
        self.viewport().update()

    def show_dragged_label(self, text: Text | None) -> None:
        self.dragged_label = text
        self.viewport().update()

    def show_highlight(self, name: str, highlight: Highlight | None) -> None:
        """In place of the last one of this name."""
        if highlight != self.highlights.pop(name, None):
            self.viewport().update()
        if highlight:
            self.highlights[name] = highlight

    def show_pins(self, pins: dict[Plot, str]) -> None:
        if pins != self.pins:
            self.pins = pins
            self.viewport().update()

    def pin_near(self, plot: Plot) -> Plot:
        """The plot of the pin whose icon covers this one, or else this plot. An icon can cover many small plots."""
        spot = self.mapFromScene(*self.shape.centre(plot))
        covering = (pin for pin in self.pins if _pin_box(self.mapFromScene(*self.shape.centre(pin))).contains(spot))
        return plot if plot in self.pins else next(covering, plot)

    def clear_stroke(self) -> None:
        """A finished brush stroke stays in sight until its edit has reached the map. Call this then."""
        if self.stroke and not self._is_painting:
            self.stroke = set()
            self.viewport().update()

    def use_brush(self, size: int, colour: QColor) -> None:
        """Size 0 turns the brush off."""
        self.brush_size, self.brush_colour = size, colour
        self.viewport().update()

    def _point_at(self, plot: Plot | None, *, by_keyboard: bool = False) -> None:
        plot = plot if plot and self.shape.contains(plot) else None
        if (plot, by_keyboard) != (self._cursor, self._is_keyboard_cursor):
            if self.brush_size or by_keyboard or self._is_keyboard_cursor:
                self.viewport().update()
            self._cursor, self._is_keyboard_cursor = plot, by_keyboard
            self.pointed.emit(plot)

    def cursor_pixel(self) -> QPointF:
        """Where Space clicks."""
        return self.viewportTransform().map(QPointF(*self.shape.centre(self._cursor or self._middle_plot())))

    def _middle_plot(self) -> Plot:
        return self.plot_at(QPointF(self.viewport().rect().center()))

    def _brush_plots(self, plot: Plot) -> list[Plot]:
        return self.shape.patch(plot, max(1, self.brush_size))

    def _paint_line(self, start: Plot, end: Plot) -> None:
        for plot in self.shape.line(start, end):
            self.stroke.update(self._brush_plots(plot))
        self.viewport().update()

    def _interrupts_stroke(self, event: QMouseEvent) -> bool:
        return self._is_painting and event.button() != Qt.MouseButton.LeftButton

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._interrupts_stroke(event):
            return
        self._pressed_at = self._last_at = event.position().toPoint()
        self._is_painting = bool(self.brush_size) and event.button() == Qt.MouseButton.LeftButton
        if self._is_painting:
            self.stroke = set()
            plot = self.plot_at(event.position())
            self._paint_line(plot, plot)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.brush_size or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        else:
            self.double_clicked.emit(self.plot_at(event.position()), event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed_at and (point - self._pressed_at).manhattanLength() > _DRAG_PIXELS:
            self._pressed_at = None
        if self._is_painting:
            self._paint_line(self.plot_at(QPointF(self._last_at)), self.plot_at(event.position()))
        elif event.buttons() and self._pressed_at is None:
            self.pan(QPointF(self._last_at - point))
        self._last_at = point
        self._point_at(self.plot_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._interrupts_stroke(event):
            return
        if self._is_painting:
            self._is_painting = False
            self.stroked.emit(set(self.stroke))
        elif self._pressed_at is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.plot_at(event.position()), event.position(), has_ctrl_or_shift(event))
        elif self._pressed_at is not None and event.button() == Qt.MouseButton.RightButton:
            self.menu_asked.emit(self.plot_at(event.position()), event.position())
        self._pressed_at = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._point_at(self._middle_plot(), by_keyboard=True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        x, y = self._cursor or self._middle_plot()
        if arrow := ARROWS.get(Qt.Key(event.key())):
            reach = 10 if has_ctrl_or_shift(event) else 1
            plot = self.shape.nearest_plot((x + arrow[0] * reach, y + arrow[1] * reach))
            self.reveal(plot)
            self._point_at(plot, by_keyboard=True)
            self.cursor_moved.emit(self.cursor_pixel())
        elif event.key() == Qt.Key.Key_Space and self.brush_size:
            self._paint_line((x, y), (x, y))
            self.stroked.emit(set(self.stroke))
        elif event.key() == Qt.Key.Key_Space:
            self.clicked.emit((x, y), self.cursor_pixel(), has_ctrl_or_shift(event))
        elif not self.zoom_by_key(event):
            event.ignore()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, theme_colour("window"))
        if not (art := self.replay_frame or self.art):
            return
        ratio, cell = self.devicePixelRatioF(), self.cell
        corner = self.viewportTransform().map(QPointF()) * ratio
        with restoring(painter):
            painter.setWorldTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
            painter.translate(corner.toPoint())
            self._paint_in_dots(painter, art, QRectF(-corner, self.viewport().size().toSizeF() * ratio), cell, ratio)
        if self._is_keyboard_cursor:
            painter.setPen(QPen(theme_colour("accent"), 4 * ratio / cell))
            painter.drawPolygon(self.mapToScene(self.viewport().rect()))

    def _paint_in_dots(self, painter: QPainter, art: MapArt, area: QRectF, cell: float, ratio: float) -> None:
        """`area` is the view, in dots from the map's origin."""
        block = plots_under(area, cell, art.shape)
        self.picture.set_view(area, cell)
        outlined = tuple(pair for pair in ((_LOCKED, art.locked), (SELECTED, self.selected)) if pair[1])
        options = PlotOptions(
            self.patterns, paper=theme_colour("card").name(), unit=ratio, grain=ceil(ratio), outlined=outlined
        )
        if self.picture.scene and not self.replay_frame:
            self._paint_drawn(painter, art, area, cell, options)
        else:
            self._paint_flat(painter, art, area, cell, options)
        self._paint_tools(painter, cell, ratio)
        labels = self.picture.scene.texts if art.locked and self.picture.scene else ()
        _paint_padlocks(painter, art, block, cell, ratio, labels)
        _paint_pins(painter, art.shape, self.pins, block, cell, ratio)

    def _paint_flat(self, painter: QPainter, art: MapArt, area: QRectF, cell: float, options: PlotOptions) -> None:
        block = plots_under(area, cell, art.shape)
        painter.setPen(QPen(theme_colour("edge"), 2))
        painter.strokePath(outline_in_dots(art.shape, cell), painter.pen())
        if art.zone_map.drawing.style == PLOTS:
            self._paint_plots(painter, art, area, cell, options)
        elif block.cut_from(art.grid).size:  # The drawn picture is not ready. Its plots are not whole dots.
            paint_samples(painter, art, block, cell, options)

    def _paint_plots(self, painter: QPainter, art: MapArt, area: QRectF, cell: float, options: PlotOptions) -> None:
        """On a high-DPI screen that cannot keep up with a pan or zoom, the picture is coarser until that stops."""
        if self._is_slow and self.motion.isActive() and options.unit > 1:
            paint_coarsely(painter, art, area, cell, options)
            self._is_coarse = True
        else:
            start = perf_counter()
            paint_map(painter, art, plots_under(area, cell, art.shape), cell, options)
            self._is_slow |= self.motion.isActive() and perf_counter() - start > _SLOW_FRAME_SECONDS

    def _repaint_if_coarse(self) -> None:
        if self._is_coarse:
            self._is_coarse = False
            self.viewport().update()

    def _paint_drawn(self, painter: QPainter, art: MapArt, area: QRectF, cell: float, options: PlotOptions) -> None:
        along_plots = self.picture.set_outlined(options.outlined, options.unit)
        self.picture.paint(painter, options.paper)
        paint_outlines(painter, art, plots_under(area, cell, art.shape), cell, replace(options, outlined=along_plots))
        if options.outlined:
            self.picture.paint_labels(painter)
        paint_highlights(painter, self.highlights.values(), self.land, cell, options.unit)
        if self.brush_size:  # Shows the map's edge, past which the brush paints nothing.
            painter.setPen(QPen(QColor(SELECTED), options.unit, Qt.PenStyle.DashLine))
            painter.strokePath(outline_in_dots(art.shape, cell), painter.pen())
        if self.dragged_label:
            from app.zones.pictures.scene_text import paint_text  # The picture has loaded it already.

            with restoring(painter):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(cell, cell)
                paint_text(painter, self.dragged_label)

    def _paint_tools(self, painter: QPainter, cell: float, ratio: float) -> None:
        renderer = renderer_for(self.shape)
        renderer.fill_plots(painter, self.stroke, cell, self.brush_colour)
        # The cursor may be left over from a larger map.
        if self._cursor and self.shape.contains(self._cursor) and (self.brush_size or self._is_keyboard_cursor):
            painter.setPen(QPen(QColor(SELECTED), 2 * ratio))
            renderer.outline_patch(painter, self._brush_plots(self._cursor), cell)


class FloatingNote:
    """Words on top of the map. Unlike a banner above it, they do not move the map under the pointer."""

    def __init__(self, view: MapView) -> None:
        self._view = view
        self.text = label(wrap=True)
        self.frame = panel(row(self.text, margin=(8, 3, 8, 3)))
        self.frame.setParent(view)
        self.frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.frame.hide()

    def say(self, words: str, role: str = "card", near: QPoint | None = None) -> None:
        """With its corner at the pixel `near`, or else at the top. With no words it hides."""
        self.text.setText(words)
        if not words:
            self.frame.hide()
            return
        set_role(self.frame, role).show()
        room = self._view.size()
        width = min(self.text.fontMetrics().horizontalAdvance(words) + 24, room.width() - 16)
        self.frame.resize(width, self.frame.heightForWidth(width))
        corner = near or QPoint((room.width() - width) // 2, 4)
        self.frame.move(min(corner.x(), room.width() - width), min(corner.y(), room.height() - self.frame.height()))


def _paint_padlocks(
    painter: QPainter, art: MapArt, block: PlotBlock, cell: float, ratio: float, labels: Sequence[Text]
) -> None:
    """They keep their size at any zoom. Where a zone has a label, its padlock stands above it."""
    in_view = [zone_id for zone_id in art.locked if block.contains(*art.centres[zone_id])]
    if len(in_view) > _MOST_PADLOCKS:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(_LOCKED), ratio))
    painter.setBrush(Qt.GlobalColor.white)
    # Where plots are small, the zone's one label stands in the middle.
    lift = 18 * ratio if cell < 10 * ratio else 0
    reach = round(8 * ratio)
    tops = {text.subject: (text.middle[0], text.box.top - 10 * ratio / cell) for text in labels}
    for zone_id in in_view:
        x, y = art.shape.centre(art.centres[zone_id])
        x, y = tops.get((ZONE, zone_id), (x, y - lift / cell))
        centre = QPoint(round(x * cell), round(y * cell))
        painter.drawEllipse(centre, round(11 * ratio), round(11 * ratio))
        icon("lock").paint(painter, QRect(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach))


def _pin_box(centre: QPoint) -> QRect:
    return QRect(centre.x() - _PIN_REACH, centre.y() - _PIN_REACH, 2 * _PIN_REACH, 2 * _PIN_REACH)


def _paint_pins(
    painter: QPainter, shape: Shape, pins: Mapping[Plot, str], block: PlotBlock, cell: float, ratio: float
) -> None:
    """As crosshairs, which no marker looks like."""
    crosshairs = QPainterPath()
    crosshairs.addEllipse(QPointF(), _PIN_RADIUS, _PIN_RADIUS)
    for x, y in ARROWS.values():
        crosshairs.moveTo(QPointF(x, y) * _PIN_RADIUS / 2)
        crosshairs.lineTo(QPointF(x, y) * _PIN_REACH)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for plot in [plot for plot in pins if block.contains(*plot)][:_MOST_PINS]:
        with restoring(painter):
            painter.translate(QPointF(*shape.centre(plot)) * cell)
            painter.scale(ratio, ratio)
            painter.strokePath(crosshairs, QPen(QColor("#ffffff"), 5))
            painter.fillPath(crosshairs, QColor(pins[plot]))
            painter.strokePath(crosshairs, QPen(QColor(INK), 1.8))

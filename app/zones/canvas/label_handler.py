"""Mouse handling for the labels of a drawn map: selecting, dragging and renaming them, and placing markers."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from app.widgets.controls import described, has_ctrl_or_shift
from app.zones.canvas.map_view import FloatingNote, MapView
from app.zones.canvas.text_edits import MapTextEdit, ends_typing
from app.zones.canvas.tools import ADD_MARKER, SELECT, HandTools
from app.zones.document.items import PUBLIC_WORDS, written_on
from app.zones.document.map_document import MapDocument
from app.zones.document.text_fields import TextField, item_name_field, marker_field, name_field, title_field
from app.zones.document.zone_commands import ZoneCommands
from app.zones.pictures.dots import in_dots
from engine.zones.drawing.text import MARKER, PLACE, STREET, ZONE, Subject, Text
from engine.zones.editing import annotate
from engine.zones.grid.shape import Point, Rectangle

_EDITOR_WIDTH = 200
_AUDIENCES = {True: ("Secret, until you choose Public", "warning"), False: (PUBLIC_WORDS, "info"), None: ("", "")}


class NameEditor(MapTextEdit):
    """A text box on top of the map. Enter or a click elsewhere closes it, and Esc also undoes what was typed."""

    finished = Signal()

    def __init__(self, view: MapView, document: MapDocument) -> None:
        super().__init__(document, view)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        described(self, "Name", "Type, then press Enter").hide()
        self._view, self.audience = view, FloatingNote(view)
        self.returnPressed.connect(self.confirm)
        self.returnPressed.connect(self.finish)
        self.changed_elsewhere.connect(self.finish)

    def open_at(self, spot: Point, field: TextField, hint: str, is_secret: bool | None) -> None:
        """A line under the box says whether players will see the name, unless `is_secret` is None."""
        self.start(field)
        self.setPlaceholderText(hint)
        self.resize(_EDITOR_WIDTH, self.sizeHint().height())
        corner = self._view.mapFromScene(*spot) - self.rect().center()
        room = self._view.size() - self.size()
        self.move(max(0, min(corner.x(), room.width())), max(0, min(corner.y(), room.height())))
        words, role = _AUDIENCES[is_secret]
        self.audience.say(words, role, near=self.geometry().bottomLeft() + QPoint(0, 3))
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        self.stop()
        if self.hasFocus():
            self._view.setFocus()
        self.hide()
        self.audience.frame.hide()
        self.finished.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.revert()
                self.finish()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if ends_typing(event):
            self.finish()


class LabelHandler(QObject):
    """An event filter on the view, which takes the mouse events that land on a label."""

    selected = Signal()  # a zone or an item, by its label

    def __init__(self, view: MapView, document: MapDocument, tools: HandTools) -> None:
        super().__init__(view)
        self._view, self._document, self._tools = view, document, tools
        self.editor = NameEditor(view, document)
        self.editor.finished.connect(self._select_new_marker)
        self._new_marker: int | None = None
        self._pressed_label: Text | None = None
        self._pressed_at = QPointF()
        view.viewport().installEventFilter(self)

    def text_at(self, pixel: QPointF) -> Text | None:
        """A marker's pin counts as its label, so that it can be dragged by either."""
        if not (scene := self._view.picture.scene):
            return None
        spot, texts = self._view.spot_at(pixel), [text for text in scene.texts if text.subject]
        if pin := next((each for each in reversed(scene.pins) if each.covers(spot)), None):
            unlabelled = Text(("",), pin.box, pin.radius, "#000000", subject=pin.entry.subject)
            return next((text for text in texts if text.subject == pin.entry.subject), unlabelled)
        return next((text for text in texts if text.covers(spot)), None)

    def add_marker(self, pixel: QPointF) -> None:
        if self._tools.tool == ADD_MARKER:
            self._tools.take(SELECT)
        if shown := self._document.result:
            index, spot = len(shown.zone_map.writing.markers), self._map_point(pixel)
            self.editor.open_at(spot, marker_field(index, spot), "The marker’s label", is_secret=True)
            self._new_marker = index

    def _select_new_marker(self) -> None:
        """Its editor then shows that it is secret."""
        index, self._new_marker = self._new_marker, None
        if index is not None:
            self._document.edits.then(partial(self._select, (MARKER, index)))

    def _select(self, subject: Subject, *, adds: bool = False) -> None:
        document, (kind, number) = self._document, subject
        if kind == ZONE:
            document.select(document.selection ^ {number} if adds else [number])
        else:
            document.select_item(subject)
        if document.selection or document.selected_item:
            self.selected.emit()

    def rename(self, subject: Subject, pixel: QPointF) -> None:
        """Opens the box on the map at this pixel."""
        (kind, number), shown = subject, self._document.result
        if kind in (PLACE, MARKER, STREET):
            self._select(subject)
            field = item_name_field(subject) if self._document.selected_item else None
        elif kind == ZONE:  # A deleted zone's label can still be clicked until the next picture is ready.
            field = name_field(number) if shown and number in shown.art.zones else None
        else:
            field = title_field()
        if field and shown:
            is_secret = written_on(shown.zone_map, subject).is_secret if kind in (PLACE, MARKER) else None
            self.editor.open_at(self._map_point(pixel), field, "Type a name", is_secret)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            self.editor.finish()
        if not isinstance(event, QMouseEvent) or not self._view.picture.scene:
            return False
        kind, pixel, is_left = event.type(), event.position(), event.button() == Qt.MouseButton.LeftButton
        if is_left and self._tools.tool == ADD_MARKER:
            if kind == QEvent.Type.MouseButtonRelease:
                self.add_marker(pixel)
            return True
        if kind == QEvent.Type.MouseMove and self._pressed_label:
            self._drag(self._pressed_label, pixel)
            return True
        if kind == QEvent.Type.MouseButtonRelease and is_left and (pressed := self._pressed_label):
            self._pressed_label = None
            self._drop(pressed, event)
            return True
        if is_left and self._tools.tool == SELECT and (text := self.text_at(pixel)) and text.subject:
            if kind == QEvent.Type.MouseButtonDblClick:
                self.rename(text.subject, QPointF(self._view.mapFromScene(*text.middle)))
                return True
            if kind == QEvent.Type.MouseButtonPress and text.subject[0] in (ZONE, MARKER):
                self._pressed_label, self._pressed_at = text, pixel
                return True
        return False

    def _map_point(self, pixel: QPointF) -> Point:
        """The point under this pixel, or the nearest one inside the picture."""
        spot, frame = self._view.mapToScene(pixel.toPoint()), self._view.land
        return min(max(spot.x(), frame.left()), frame.right()), min(max(spot.y(), frame.top()), frame.bottom())

    def _moved(self, spot: Point, pixel: QPointF) -> Point:
        return self._map_point(QPointF(self._view.mapFromScene(*spot)) + pixel - self._pressed_at)

    def _drag(self, text: Text, pixel: QPointF) -> None:
        if (
            self._view.dragged_label
            or (pixel - self._pressed_at).manhattanLength() > QApplication.startDragDistance() / 2
        ):
            box = in_dots(text.box, 1)
            box.moveCenter(QPointF(*self._moved(text.middle, pixel)))
            self._view.show_dragged_label(
                replace(text, box=Rectangle(box.left(), box.top(), box.right(), box.bottom()))
            )

    def _drop(self, text: Text, event: QMouseEvent) -> None:
        if not text.subject or not (shown := self._document.result):
            return
        (kind, number), dragged_label = text.subject, self._view.dragged_label
        if dragged_label and kind == ZONE:
            ZoneCommands(self._document).move_label(number, dragged_label.middle)
        elif dragged_label and number < len(markers := shown.zone_map.writing.markers):
            self._document.apply(
                "Moving the marker",
                annotate.change_marker,
                number,
                spot=self._moved(markers[number].spot, event.position()),
            )
        else:
            self._select(text.subject, adds=has_ctrl_or_shift(event))
        self._view.show_dragged_label(None)

"""Mouse handling for the labels of a drawn map: dragging them, renaming them in place, and placing markers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QActionGroup, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from app.widgets.controls import described, has_ctrl_or_shift
from app.zones.canvas.map_view import MapView
from app.zones.canvas.text_edits import MapTextEdit, ends_typing
from app.zones.document.map_document import MapDocument
from app.zones.document.text_fields import TextField, marker_field, name_field, title_field
from app.zones.pictures.dots import in_dots
from engine.seeds import new_seed
from engine.zones.appearance import Marker
from engine.zones.drawing.text import MARKER, ZONE, Text
from engine.zones.editing import annotate
from engine.zones.grid.shape import Point, Rectangle

_MARKER_REACH = 9  # pixels
_EDITOR_WIDTH = 200


class NameEditor(MapTextEdit):
    """A text box on top of the map. Enter or a click elsewhere closes it, and Esc also undoes what was typed."""

    def __init__(self, view: MapView, document: MapDocument) -> None:
        super().__init__(document, view)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        described(self, "Name", "Type, then press Enter").hide()
        self._view = view
        self.returnPressed.connect(self.confirm)
        self.returnPressed.connect(self.finish)
        self.changed_elsewhere.connect(self.finish)

    def open_at(self, spot: Point, field: TextField, hint: str = "") -> None:
        self.start(field)
        self.setPlaceholderText(hint)
        self.resize(_EDITOR_WIDTH, self.sizeHint().height())
        corner = self._view.mapFromScene(*spot) - self.rect().center()
        room = self._view.size() - self.size()
        self.move(max(0, min(corner.x(), room.width())), max(0, min(corner.y(), room.height())))
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        self.stop()
        if self.hasFocus():
            self._view.setFocus()
        self.hide()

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


class LabelDragHandler(QObject):
    """An event filter on the view, which takes the mouse events that land on a label."""

    def __init__(
        self, view: MapView, document: MapDocument, marker_button: QAbstractButton, can_drag: Callable[[], bool]
    ) -> None:
        super().__init__(view)
        self._view, self._document = view, document
        self._marker_button, self._can_drag = marker_button, can_drag
        self.editor = NameEditor(view, document)
        self._pressed_label: Text | None = None
        self._pressed_at = QPointF()
        view.viewport().installEventFilter(self)

    def text_at(self, pixel: QPoint) -> Text | None:
        if not (scene := self._view.picture.scene) or not (shown := self._document.result):
            return None
        texts = {text.subject: text for text in scene.texts if text.subject}
        for index, marker in enumerate(shown.zone_map.writing.markers):
            if (self._view.mapFromScene(*marker.spot) - pixel).manhattanLength() <= _MARKER_REACH:
                return texts.get((MARKER, index))
        spot = self._view.mapToScene(pixel)
        return next((text for text in texts.values() if in_dots(text.box, 1).contains(spot)), None)

    def add_marker(self, spot: Point) -> None:
        if shown := self._document.result:
            self.editor.open_at(spot, marker_field(len(shown.zone_map.writing.markers), spot), "The marker’s label")
            self._document.services.say("A new marker is secret. To show it to the players, right-click it.")

    def rename_zone(self, zone_id: int) -> None:
        # A deleted zone's label can still be clicked until the next picture is ready.
        if (shown := self._document.result) and zone_id in shown.art.zones:
            texts = self._view.picture.scene.texts if self._view.picture.scene else []
            spots = (text.middle for text in texts if text.subject == (ZONE, zone_id))
            spot = next(spots, shown.art.shape.centre(shown.art.centres[zone_id]))
            self.editor.open_at(spot, name_field(zone_id))

    def fill_menu(self, menu: QMenu, pixel: QPoint, zone_id: int | None) -> None:
        """Adds the actions for the label at this pixel, or else for this zone's label."""
        if not (shown := self._document.result):
            return
        text = self.text_at(pixel)
        kind, number = text.subject if text and text.subject else (ZONE, zone_id)
        if kind == MARKER and number is not None and number < len(markers := shown.zone_map.writing.markers):
            self._add_secrecy_actions(menu, number, markers[number])
        if text and kind != ZONE:
            menu.addAction("Rename", partial(self._rename, text))
        if kind == MARKER and number is not None:
            menu.addAction(
                "Remove marker", partial(self._document.apply, "Removing the marker", annotate.remove_marker, number)
            )
        elif kind != ZONE:
            menu.addAction(
                "Suggest another title",
                lambda: self._document.apply("Changing the title", annotate.reroll_title, new_seed()),
            )
        elif number in shown.art.zones:
            menu.addAction("Rename", partial(self.rename_zone, number))
            menu.addAction(
                "Suggest another name",
                partial(self._document.apply, "Renaming the zone", annotate.reroll_name, number, new_seed()),
            )
            if number in shown.zone_map.writing.label_spots:
                menu.addAction(
                    "Put the label back",
                    partial(self._document.apply, "Moving the label", annotate.move_label, number, None),
                )
        if self._view.picture.scene and kind == ZONE:
            menu.addAction("Add a marker here", partial(self.add_marker, self._map_point(QPointF(pixel))))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            self.editor.finish()
        if not isinstance(event, QMouseEvent) or not self._view.picture.scene:
            return False
        kind, pixel, is_left = event.type(), event.position(), event.button() == Qt.MouseButton.LeftButton
        if is_left and self._marker_button.isChecked():
            if kind == QEvent.Type.MouseButtonRelease:
                self._marker_button.setChecked(False)
                self.add_marker(self._map_point(pixel))
            return True
        if kind == QEvent.Type.MouseMove and self._pressed_label:
            self._drag(self._pressed_label, pixel)
            return True
        if kind == QEvent.Type.MouseButtonRelease and is_left and (pressed := self._pressed_label):
            self._pressed_label = None
            self._drop(pressed, event)
            return True
        if is_left and self._can_drag() and (text := self.text_at(pixel.toPoint())):
            if kind == QEvent.Type.MouseButtonDblClick:
                self._rename(text)
                return True
            if kind == QEvent.Type.MouseButtonPress and text.subject and text.subject[0] in (ZONE, MARKER):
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
            self._document.apply("Moving the label", annotate.move_label, number, dragged_label.middle)
        elif dragged_label and number < len(markers := shown.zone_map.writing.markers):
            self._document.apply(
                "Moving the marker",
                annotate.change_marker,
                number,
                spot=self._moved(markers[number].spot, event.position()),
            )
        elif kind == ZONE:
            adds = has_ctrl_or_shift(event)
            self._document.select(self._document.selection ^ {number} if adds else frozenset([number]))
        self._view.show_dragged_label(None)

    def _rename(self, text: Text) -> None:
        kind, number = text.subject or ("", 0)
        if kind == ZONE:
            self.rename_zone(number)
        else:
            self.editor.open_at(text.middle, marker_field(number) if kind == MARKER else title_field())

    def _add_secrecy_actions(self, menu: QMenu, index: int, marker: Marker) -> None:
        group = QActionGroup(menu)
        for words, is_secret in (("Secret: only you see it", True), ("Public: players see it too", False)):
            action = group.addAction(
                menu.addAction(
                    words,
                    partial(self._document.apply, "Changing the marker", annotate.set_marker_secret, index, is_secret),
                )
            )
            action.setCheckable(True)
            action.setChecked(is_secret == marker.is_secret)
        menu.addSeparator()

"""What the pointer does to the writing on a drawn map: dragging, renaming in place, and placing markers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMenu

from app.widgets.controls import described, has_ctrl_or_shift
from app.zones.canvas.map_view import MapView
from app.zones.document.lettering import Lettering
from app.zones.document.map_document import MapDocument
from app.zones.pictures.dots import in_dots
from engine.zones.drawing import MARKERS
from engine.zones.shape import Point, Rectangle
from engine.zones.town.text import MARKER, ZONE, Text

_MARKER_REACH = 9  # pixels
_EDITOR_WIDTH = 200


class NameEditor(QLineEdit):
    """Enter or a click elsewhere keeps what was typed, and Esc drops it."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view, alignment=Qt.AlignmentFlag.AlignCenter)
        described(self, "Name", "Type, then press Enter").hide()
        self._view = view
        self._keep: Callable[[str], object] | None = None
        self.editingFinished.connect(self.finish)

    def ask(self, spot: Point, text: str, keep: Callable[[str], object]) -> None:
        self.finish()
        self._keep = keep
        self.resize(_EDITOR_WIDTH, self.sizeHint().height())
        corner = self._view.mapFromScene(*spot) - self.rect().center()
        room = self._view.size() - self.size()
        self.move(max(0, min(corner.x(), room.width())), max(0, min(corner.y(), room.height())))
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self, *, is_kept: bool = True) -> None:
        if keep := self._keep:
            self._keep = None
            if self.hasFocus():
                self._view.setFocus()
            self.hide()
            if is_kept and self.isModified() and self.text().strip():
                keep(self.text())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.finish(is_kept=False)
            return True
        if event.type() == QEvent.Type.FocusOut and not QApplication.activePopupWidget():
            self.finish()
        return super().event(event)


class LabelHands(QObject):
    """It sees the view's mouse events first, and takes those that land on writing."""

    def __init__(
        self, view: MapView, document: MapDocument, marker_button: QAbstractButton, is_free: Callable[[], bool]
    ) -> None:
        super().__init__(view)
        self._view, self._document, self._lettering = view, document, Lettering(document)
        self._marker_button, self._is_free = marker_button, is_free
        self.editor = NameEditor(view)
        self._held: Text | None = None
        self._pressed_at = QPointF()
        view.viewport().installEventFilter(self)
        document.typing_wanted.connect(self.editor.finish)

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
        def add(label: str) -> None:
            drawing = self._document.drawing
            self._document.set_drawing(replace(drawing, extras=drawing.extras | {MARKERS}))
            self._lettering.add_marker(label, spot)

        self.editor.setPlaceholderText("The marker’s label")
        self.editor.ask(spot, "", add)

    def rename_zone(self, zone_id: int) -> None:
        # The picture of a zone outlasts the zone until the next picture is ready.
        if (shown := self._document.result) and zone_id in shown.art.zones:
            texts = self._view.picture.scene.texts if self._view.picture.scene else []
            spots = (text.middle for text in texts if text.subject == (ZONE, zone_id))
            spot = next(spots, shown.art.shape.centre(shown.art.centres[zone_id]))
            self._ask(spot, shown.zone_map.names[zone_id], partial(self._lettering.rename, zone_id))

    def fill_menu(self, menu: QMenu, pixel: QPoint, zone_id: int | None) -> None:
        """What can be done to the writing here, or to that of this zone."""
        if not (shown := self._document.result):
            return
        text = self.text_at(pixel)
        kind, number = text.subject if text and text.subject else (ZONE, zone_id)
        if text and kind != ZONE:
            menu.addAction("Rename", partial(self._rename, text))
        if kind == MARKER and number is not None:
            menu.addAction("Remove marker", partial(self._lettering.remove_marker, number))
        elif kind != ZONE:
            menu.addAction("Suggest another title", self._lettering.reroll_title)
        elif number in shown.art.zones:
            menu.addAction("Rename", partial(self.rename_zone, number))
            menu.addAction("Suggest another name", partial(self._lettering.reroll_name, number))
            if number in shown.zone_map.writing.label_spots:
                menu.addAction("Put the label back", partial(self._lettering.move_label, number, None))
        if self._view.picture.scene and kind == ZONE:
            menu.addAction("Add a marker here", partial(self.add_marker, self._on_paper(QPointF(pixel))))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Wheel, QEvent.Type.Resize):
            self.editor.finish()
        if not isinstance(event, QMouseEvent) or not self._view.picture.scene:
            return False
        kind, pixel, is_left = event.type(), event.position(), event.button() == Qt.MouseButton.LeftButton
        if is_left and self._marker_button.isChecked():
            if kind == QEvent.Type.MouseButtonRelease:
                self._marker_button.setChecked(False)
                self.add_marker(self._on_paper(pixel))
            return True
        if kind == QEvent.Type.MouseMove and self._held:
            self._drag(self._held, pixel)
            return True
        if kind == QEvent.Type.MouseButtonRelease and is_left and (held := self._held):
            self._held = None
            self._drop(held, event)
            return True
        if is_left and self._is_free() and (text := self.text_at(pixel.toPoint())):
            if kind == QEvent.Type.MouseButtonDblClick:
                self._rename(text)
                return True
            if kind == QEvent.Type.MouseButtonPress and text.subject and text.subject[0] in (ZONE, MARKER):
                self._held, self._pressed_at = text, pixel
                return True
        return False

    def _on_paper(self, pixel: QPointF) -> Point:
        """Writing stays inside the picture."""
        spot, frame = self._view.mapToScene(pixel.toPoint()), self._view.land
        return min(max(spot.x(), frame.left()), frame.right()), min(max(spot.y(), frame.top()), frame.bottom())

    def _moved(self, spot: Point, pixel: QPointF) -> Point:
        return self._on_paper(QPointF(self._view.mapFromScene(*spot)) + pixel - self._pressed_at)

    def _drag(self, text: Text, pixel: QPointF) -> None:
        if self._view.lifted or (pixel - self._pressed_at).manhattanLength() > QApplication.startDragDistance() / 2:
            box = in_dots(text.box, 1)
            box.moveCenter(QPointF(*self._moved(text.middle, pixel)))
            self._view.lift(replace(text, box=Rectangle(box.left(), box.top(), box.right(), box.bottom())))

    def _drop(self, text: Text, event: QMouseEvent) -> None:
        if not text.subject or not (shown := self._document.result):
            return
        (kind, number), lifted = text.subject, self._view.lifted
        if lifted and kind == ZONE:
            self._lettering.move_label(number, lifted.middle)
        elif lifted and number < len(markers := shown.zone_map.writing.markers):
            self._lettering.change_marker(number, spot=self._moved(markers[number].spot, event.position()))
        elif kind == ZONE:
            adds = has_ctrl_or_shift(event)
            self._document.select(self._document.selection ^ {number} if adds else frozenset([number]))
        self._view.lift(None)

    def _rename(self, text: Text) -> None:
        kind, number = text.subject or ("", 0)
        if kind == ZONE:
            self.rename_zone(number)
        elif kind == MARKER:
            self._ask(text.middle, " ".join(text.lines), lambda label: self._lettering.change_marker(number, label))
        else:
            self._ask(text.middle, " ".join(text.lines), self._lettering.set_title)

    def _ask(self, spot: Point, text: str, keep: Callable[[str], object]) -> None:
        self.editor.setPlaceholderText("")
        self.editor.ask(spot, text, keep)

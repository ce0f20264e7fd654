"""The mouse and the keys in a Town: pointing at its buildings and streets, dragging its gates, and its own tools."""

from __future__ import annotations

from functools import cached_property
from math import dist
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from app.widgets.controls import has_ctrl_or_shift
from app.zones.canvas.highlights import (
    SELECTED,
    TO_REMOVE,
    Highlight,
    frame_highlight,
    item_highlight,
    line_highlight,
    ring_highlight,
    spots_of,
)
from app.zones.canvas.map_view import FloatingNote, MapView
from app.zones.canvas.tools import (
    ADD_MARKER,
    DRAW_RIVER,
    DRAW_STREET,
    FRAME,
    LANDMARK,
    MOVE_GATE,
    PIN,
    REMOVE,
    SELECT,
    HandTools,
)
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.item_commands import ItemCommands
from app.zones.document.items import kind_in_words, written_on
from app.zones.document.map_document import MapDocument
from app.zones.document.text_fields import item_name_field
from engine.errors import GroundplanError
from engine.zones.battle.saved import BATTLE_MAP, depth_in, frame_between, frame_of, in_squares
from engine.zones.drawing.text import MARKER, PLACE, STREET, Subject
from engine.zones.grid.shape import Point
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from app.zones.document.town_commands import TownCommands

# In pixels: how far the pointer may miss a street or a building, or a gate, and the least step of a line that is drawn.
_REACH, _GATE_REACH, _STEP = 3, 8, 4
_HANDLE_RADIUS = 12
_TAG_OFFSET = QPoint(14, 16)
_REFUSAL_MS = 8000
_HINTS = {
    FRAME: "Drag a frame over the town, or click a building.",
    LANDMARK: "Click where the {use} should stand.",
    DRAW_STREET: "Drag along the way that the street should run.",
    DRAW_RIVER: "Drag across the land, the way that the river should flow.",
    MOVE_GATE: "Drag a ringed gate along its wall.",
    REMOVE: "Click a building, or a stretch of street, to remove it.",
}
_MARKER_HINT = "Click where the marker should go."
_STOPPED_BY_ESC = (*_HINTS, PIN, ADD_MARKER)
_NO_GATES_HINT = "This town has no gates. Tick Wall to give it some."
_LINE_KEYS_HINT = "Move with the arrows. Space adds a bend, and Enter ends the line. Esc drops it."
_FRAME_KEYS_HINT = "The arrows move the other corner, and Space ends the frame. Esc drops it."
_GATE_KEYS_HINT = "The arrows move the gate, and Space puts it down. Esc leaves it where it was."
# The names of the view's highlights. That of a gate's handle ends in the gate's ID.
_POINTED, _DRAWN, _HANDLE = "pointed", "drawn", "handle"


class TownHandler(QObject):
    """An event filter on the view. It takes the left button and Space while a Town tool is chosen, or on a gate."""

    landmark_placed = Signal()

    def __init__(self, view: MapView, document: MapDocument, tools: HandTools) -> None:
        super().__init__(view)
        self._view, self._document, self._tools = view, document, tools
        self.tag, self.note = FloatingNote(view), FloatingNote(view)
        self._refusal_timer = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self._refusal_timer.timeout.connect(self._show_hint)
        self._tool, self._landmark_use = tools.tool, tools.landmark_use
        # What is being dragged: a street's or river's spots so far, a frame's first corner, or a gate's ID and spot.
        self._line: list[Point] = []
        self._gate: tuple[int, Point] | None = None
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)
        self.landmark_placed.connect(self._put_tool_down)
        tools.changed.connect(self._tool_changed)
        document.edits.emptied.connect(self._clear_drawn)
        document.changed.connect(self._point_at_nothing)
        document.changed.connect(self._show_handles)
        view.cursor_moved.connect(self._follow)

    @cached_property
    def commands(self) -> TownCommands:
        from app.zones.document.town_commands import TownCommands

        return TownCommands(self._document, self._show_refusal)

    def item_at(self, pixel: QPointF, *, any_street: bool = False) -> Subject | None:
        """Lanes with no name are passed over unless `any_street`, so that a click there finds a house beside them."""
        scene, index, shown = self._view.picture.scene, self._view.picture.index, self._document.result
        if not scene or not shown or not self._view.land.contains(self._view.to_scene(pixel)):
            return None
        spot = self._view.spot_at(pixel)
        if pin := next((each for each in reversed(scene.pins) if each.covers(spot)), None):
            return pin.entry.subject
        for number, saved in enumerate(shown.zone_map.writing.battle_maps if index else ()):
            if abs(depth_in(frame_of(saved), spot)) <= self._in_plots(_REACH) and self._tool != FRAME:
                return BATTLE_MAP, number
        text = next((each for each in scene.texts if each.subject and each.covers(spot)), None)
        if text and text.subject and self._tool == SELECT:  # A label hides what lies under it.
            return text.subject if text.subject[0] in (PLACE, MARKER, STREET) else None
        if not index:
            return None
        if building := index.building_at(spot):
            return PLACE, building
        street = index.street_at(spot, self._in_plots(_REACH) if any_street else 0)
        if street and (any_street or street in shown.zone_map.street_names):
            return STREET, street
        if river := index.river_at(spot):
            return STREET, river
        # With the whole town in view, a house is only a few pixels wide.
        building = index.building_at(spot, self._in_plots(_REACH))
        return (PLACE, building) if building and not index.gate_at(spot, self._in_plots(_GATE_REACH)) else None

    def add_battle_map(self, pixel: QPointF) -> None:
        """Around the building or the marker there, or else around that spot."""
        commands, item, index = BattleCommands(self._document), self.item_at(pixel), self._view.picture.index
        if item and item[0] in (PLACE, MARKER):
            commands.add_for(item)
        elif index and (building := index.building_at(self._view.spot_at(pixel))):  # It lies under a label.
            commands.add_for((PLACE, building))
        else:
            commands.add_at(self._view.spot_at(pixel))

    def is_street(self, item: Subject) -> bool:
        """The river is an item of the kind STREET too, but is no street."""
        town = self._document.result.zone_map.town if self._document.result else None
        return item[0] == STREET and town is not None and any(each.id == item[1] for each in town.streets)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is self._view:
            return isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress and self._press_key(event)
        if kind in (QEvent.Type.Leave, QEvent.Type.Wheel):
            self._point_at_nothing()
        elif kind == QEvent.Type.Resize and not self._refusal_timer.isActive():
            self._show_hint()
        if not isinstance(event, QMouseEvent) or not self._view.picture.scene:
            return False
        pixel, is_left = event.position(), event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove:
            return self._move(event)
        if is_left and kind == QEvent.Type.MouseButtonRelease:
            return self._release(pixel)
        if is_left and kind == QEvent.Type.MouseButtonDblClick:  # One click has done the work already.
            return self._tool in _HINTS
        return is_left and self._press(pixel)

    def _press_key(self, event: QKeyEvent) -> bool:
        """Space starts a drag, and Enter ends it. Esc drops what is being dragged, or else puts the tool down."""
        key, is_dragging = event.key(), bool(self._line or self._gate)
        if key == Qt.Key.Key_Escape and not is_dragging and self._tool in _STOPPED_BY_ESC:
            self._put_tool_down()
            return True
        if not (is_dragging or self._tool in _HINTS) or not self._view.picture.scene:
            return False
        pixel = self._view.cursor_pixel()
        if key == Qt.Key.Key_Escape:
            self._drop()
        elif key == Qt.Key.Key_Space and not is_dragging:
            self._press(pixel)
            if self._line or self._gate:
                line_hint = _FRAME_KEYS_HINT if self._tool == FRAME else _LINE_KEYS_HINT
                self.note.say(line_hint if self._line else _GATE_KEYS_HINT, "info")
                self._follow(pixel)
        elif key == Qt.Key.Key_Space and self._line and self._tool != FRAME:
            self._extend_line(self._view.spot_at(pixel))
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._release(pixel)
        else:
            return False
        return True

    def _press(self, pixel: QPointF) -> bool:
        self._view.setFocus()
        tool, spot = self._tool, self._view.spot_at(pixel)
        if gate := self._gate_at(pixel):
            self._gate = gate, spot
            return True
        if tool not in _HINTS:
            return False
        self._show_hint()
        if tool == LANDMARK:
            self.commands.place_landmark(self._landmark_use, spot, self.landmark_placed.emit)
        elif tool in (DRAW_STREET, DRAW_RIVER, FRAME):
            self._line = [spot]
        elif tool == MOVE_GATE:
            pass  # It missed every gate.
        elif (item := self.item_at(pixel, any_street=True)) and self.is_street(item):
            self.commands.remove_street(item[1], spot)
        elif item and item[0] != STREET:
            ItemCommands(self._document).remove(item)
        return True

    def _move(self, event: QMouseEvent) -> bool:
        is_dragging, is_held = bool(self._line or self._gate), bool(event.buttons() & Qt.MouseButton.LeftButton)
        if self._line and is_held:
            self._extend_line(self._view.spot_at(event.position()))
        if not is_dragging and (event.buttons() or (self._tool == SELECT and has_ctrl_or_shift(event))):
            self._point_at_nothing()
        elif is_held or not is_dragging:  # A drag that Space began is left to the arrows.
            self._follow(event.position())
        # A left button that is still down after Esc or after a click must not pan the map.
        return is_dragging or (self._tool in _HINTS and is_held)

    def _extend_line(self, spot: Point) -> None:
        if dist(spot, self._line[-1]) >= self._in_plots(_STEP):
            self._line.append(spot)

    def _follow(self, pixel: QPointF) -> None:
        """Shows what is being dragged to this pixel, or else what lies there."""
        view, spot, index = self._view, self._view.spot_at(pixel), self._view.picture.index
        if self._line and self._tool == FRAME:
            frame = frame_between(self._line[0], spot)
            view.show_highlight(_DRAWN, frame_highlight(frame, is_filled=True))
            self.tag.say(in_squares(frame), near=pixel.toPoint() + _TAG_OFFSET)
        elif self._line:
            view.show_highlight(_DRAWN, line_highlight([*self._line, spot], width=7 if self._tool == DRAW_RIVER else 3))
        elif self._gate and index:
            self._point_at_nothing()
            view.show_highlight(_DRAWN, ring_highlight(index.on_wall_of(self._gate[0], spot)))
            view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        elif spot_of_gate := self._gate_spots().get(self._gate_at(pixel)):
            view.show_highlight(_POINTED, ring_highlight(spot_of_gate, _HANDLE_RADIUS + 3))
            self.tag.say("Gate: drag it along the wall", near=pixel.toPoint() + _TAG_OFFSET)
            view.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        elif shown := self._document.result:
            highlight, words = self._pointed_at(shown.zone_map, pixel)
            view.show_highlight(_POINTED, highlight)
            self.tag.say(words if highlight else "", near=pixel.toPoint() + _TAG_OFFSET)
            view.viewport().unsetCursor()

    def _release(self, pixel: QPointF) -> bool:
        line, gate, index = self._line, self._gate, self._view.picture.index
        self._line, self._gate = [], None
        if line or gate:
            self._point_at_nothing()
            self._show_hint()
        if line and self._tool == FRAME:
            if dist(line[0], self._view.spot_at(pixel)) > self._in_plots(_STEP):
                BattleCommands(self._document).add(frame_between(line[0], self._view.spot_at(pixel)))
            else:
                self.add_battle_map(pixel)
            self._put_tool_down()
        elif line and self._tool == DRAW_RIVER:
            self.commands.draw_river([*line, self._view.spot_at(pixel)], self._put_tool_down)
        elif line:
            self.commands.draw_street([*line, self._view.spot_at(pixel)])
        elif gate and index and dist(self._view.spot_at(pixel), gate[1]) > self._in_plots(_STEP):
            self.commands.move_gate(gate[0], index.on_wall_of(gate[0], self._view.spot_at(pixel)))
        else:
            self._clear_drawn()
        return bool(line or gate) or self._tool in _HINTS

    def _pointed_at(self, zone_map: ZoneMap, pixel: QPointF) -> tuple[Highlight | None, str]:
        """What a click there would act on, and its description."""
        tool, index = self._tool, self._view.picture.index
        if tool not in (SELECT, REMOVE, FRAME) or not (item := self.item_at(pixel, any_street=tool == REMOVE)):
            return None, ""
        if tool == FRAME and item[0] == STREET:
            return None, ""
        if tool == REMOVE and item[0] == STREET:
            if not index or not self.is_street(item):
                return None, ""
            return line_highlight(index.stretch_at(item[1], self._view.spot_at(pixel)), TO_REMOVE), _described(
                zone_map, item
            )
        return item_highlight(zone_map, item, TO_REMOVE if tool == REMOVE else SELECTED), _described(zone_map, item)

    def _gate_at(self, pixel: QPointF) -> int:
        """The one that a drag from here would move, or 0."""
        if not (index := self._view.picture.index):
            return 0
        if self._tool == MOVE_GATE:  # The keyboard's cursor comes no nearer than a plot's middle.
            return index.gate_at(self._view.spot_at(pixel), max(1, self._in_plots(_HANDLE_RADIUS)))
        if self._tool != SELECT or ((item := self.item_at(pixel)) and item[0] != STREET):
            return 0
        return index.gate_at(self._view.spot_at(pixel), self._in_plots(_GATE_REACH))

    def _gate_spots(self) -> dict[int, Point]:
        town = self._document.result and self._document.result.zone_map.town
        return {each.id: line_highlight(spots_of(each.line, town.scale)).middle for each in town.gates} if town else {}

    def _show_handles(self) -> None:
        for name in [name for name in self._view.highlights if name.startswith(_HANDLE)]:
            self._view.show_highlight(name, None)
        if self._tool == MOVE_GATE:
            for gate_id, spot in self._gate_spots().items():
                self._view.show_highlight(f"{_HANDLE} {gate_id}", ring_highlight(spot, _HANDLE_RADIUS))
            if not self._refusal_timer.isActive():
                self._show_hint()

    def _in_plots(self, pixels: float) -> float:
        return pixels / self._view.transform().m11()

    def _point_at_nothing(self) -> None:
        self._view.show_highlight(_POINTED, None)
        self.tag.frame.hide()
        self._view.viewport().unsetCursor()

    def _drop(self) -> None:
        self._line, self._gate = [], None
        self._clear_drawn()
        self._point_at_nothing()
        self._show_hint()

    def _clear_drawn(self) -> None:
        """A finished line stays in sight until its edit has reached the map."""
        if not self._line and not self._gate:
            self._view.show_highlight(_DRAWN, None)

    def _put_tool_down(self) -> None:
        self._tools.take(SELECT)

    def _tool_changed(self) -> None:
        if (chosen := (self._tools.tool, self._tools.landmark_use)) != (self._tool, self._landmark_use):
            self._tool, self._landmark_use = chosen
            self._drop()
            self._show_handles()
            if self._tool in _STOPPED_BY_ESC:
                self._view.setFocus()  # so that the keys reach it

    def _show_hint(self) -> None:
        self._refusal_timer.stop()
        hint = _HINTS.get(self._tool, "").format(use=self._tools.use_in_words(self._landmark_use))
        if self._tool == MOVE_GATE and not self._gate_spots():
            hint = _NO_GATES_HINT
        elif self._tool == ADD_MARKER:
            hint = _MARKER_HINT
        self.note.say(hint and f"{hint} Esc stops.", "info")

    def _show_refusal(self, error: GroundplanError) -> None:
        self.note.say(str(error), "warning")
        self._refusal_timer.start()


def _described(zone_map: ZoneMap, item: Subject) -> str:
    kind, name = kind_in_words(zone_map, item), item_name_field(item).read(zone_map)
    is_secret = item[0] in (PLACE, MARKER) and written_on(zone_map, item).is_secret
    return f"{name} ({'secret ' * is_secret}{kind.lower()})" if name else kind

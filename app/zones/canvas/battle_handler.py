"""The frames of a Town's battle maps: showing, moving, resizing and turning them."""

from math import dist

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from app.widgets.controls import has_ctrl_or_shift
from app.zones.canvas.highlights import SAVED_FRAME, frame_highlight, line_highlight, ring_highlight
from app.zones.canvas.map_view import ARROWS, MapView
from app.zones.canvas.tools import SELECT, HandTools
from app.zones.canvas.town_handler import TownHandler
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.map_document import MapDocument
from engine.zones.appearance import TOWN
from engine.zones.battle.frame import SQUARE, BattleFrame
from engine.zones.battle.saved import BATTLE_MAP, depth_in, frame_between, frame_of, in_squares, shifted, turned_towards
from engine.zones.grid.shape import Point

# In pixels: how far the pointer may miss a corner or the knob, and how far it must move for a drag.
_CORNER_REACH, _DRAG = 6, 4
_TAG_OFFSET = QPoint(14, 16)
# The names of the view's highlights. That of a saved frame ends in its index.
_SAVED, _DRAGGED, _STALK, _KNOB = "saved frame", "dragged frame", "frame's stalk", "frame's knob"


class BattleHandler(QObject):
    """An event filter on the view. Any frame is dragged by its edge, and the selected one by its inside too.

    The selected one has a knob above it, which turns it.
    """

    selected = Signal()

    def __init__(self, view: MapView, document: MapDocument, tools: HandTools, town: TownHandler) -> None:
        super().__init__(view)
        self._view, self._document, self._tools, self._town = view, document, tools, town
        self._commands = BattleCommands(document)
        self._frames: list[BattleFrame] = []
        # Of a drag: the frame's index, the corner that stays if another is held, where it began, and the result so far.
        self._held: int | None = None
        self._fixed_corner: Point | None = None
        self._is_turning = False
        self._pressed_at = QPointF()
        self._dragged: BattleFrame | None = None
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)
        document.changed.connect(self._show_frames)
        document.changed.connect(self._show_knob)
        document.edits.emptied.connect(self._clear_dragged)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent | QMouseEvent) or not self._frames or self._tools.tool != SELECT:
            return False
        kind = event.type()
        if isinstance(event, QKeyEvent):
            return watched is self._view and kind == QEvent.Type.KeyPress and self._press_key(event)
        if watched is self._view:
            return False
        is_left = event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseButtonPress and is_left:
            return not has_ctrl_or_shift(event) and self._press(event.position())
        if self._held is not None and kind == QEvent.Type.MouseMove:
            self._drag(self._frames[self._held], event.position())
            return True
        if self._held is not None and kind == QEvent.Type.MouseButtonRelease and is_left:
            self._release(self._held, event.position())
            return True
        return False

    @property
    def _selected(self) -> int | None:
        item = self._document.selected_item
        return item[1] if item and item[0] == BATTLE_MAP else None

    def _press_key(self, event: QKeyEvent) -> bool:
        key, index = Qt.Key(event.key()), self._selected
        if key == Qt.Key.Key_Escape and self._held is not None:
            self._let_go()
            self._clear_dragged()
        elif index is None:
            return False
        elif key in ARROWS:
            (x, y), reach = ARROWS[key], 10 if has_ctrl_or_shift(event) else 1
            self._commands.nudge(index, (x * reach, y * reach))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commands.preview(index)
        elif key == Qt.Key.Key_Escape:
            self._document.select([])
        else:
            return False
        return True

    def _press(self, pixel: QPointF) -> bool:
        spot, index, item = self._spot(pixel), self._selected, self._town.item_at(pixel)
        reach = _CORNER_REACH / self._view.transform().m11()
        self._is_turning = index is not None and _is_at_knob(self._frames[index], spot, reach)
        if index is None or (not self._is_turning and depth_in(self._frames[index], spot) < -reach):
            if not item or item[0] != BATTLE_MAP:
                return False
            index = item[1]
        frame = self._frames[index]
        # A frame that is only a few pixels wide would be all corners.
        reach = min(reach, SQUARE * min(frame.columns, frame.rows) / 4)
        near = (number for number, corner in enumerate(frame.corners) if dist(corner, spot) <= reach)
        self._fixed_corner = next((frame.corners[number - 2] for number in near), None)
        self._held, self._pressed_at = index, pixel
        self._view.setFocus()
        return True

    def _drag(self, frame: BattleFrame, pixel: QPointF) -> None:
        if not self._dragged and (pixel - self._pressed_at).manhattanLength() <= _DRAG:
            return
        if self._is_turning:
            spot = self._view.to_scene(pixel)
            self._dragged = turned_towards(frame, (spot.x(), spot.y()))
        elif self._fixed_corner:
            self._dragged = frame_between(self._fixed_corner, self._spot(pixel), frame.angle)
        else:
            start, end = (frame.to_squares(self._spot(each)) for each in (self._pressed_at, pixel))
            self._dragged = shifted(frame, (end[0] - start[0], end[1] - start[1]))
        self._view.show_highlight(_DRAGGED, frame_highlight(self._dragged, is_filled=True))
        self._show_knob()
        text = f"Turned {self._dragged.angle:g}°" if self._is_turning else in_squares(self._dragged)
        self._town.tag.say(text, near=pixel.toPoint() + _TAG_OFFSET)

    def _release(self, index: int, pixel: QPointF) -> None:
        dragged = self._dragged
        self._let_go()
        if dragged:
            self._document.select_item((BATTLE_MAP, index))
            self._commands.place(index, dragged)
        else:  # A click inside the selected frame may be meant for a building.
            self._document.select_item(self._town.item_at(pixel) or (BATTLE_MAP, index))
        self.selected.emit()

    def _let_go(self) -> None:
        self._held = self._dragged = None
        self._town.tag.say("")

    def _clear_dragged(self) -> None:
        """A frame that was dropped stays in sight until its edit has reached the map."""
        if self._held is None:
            self._view.show_highlight(_DRAGGED, None)
            self._show_knob()

    def _spot(self, pixel: QPointF) -> Point:
        """The nearest one inside the picture, so that no frame is dragged out of sight."""
        spot, land = self._view.to_scene(pixel), self._view.land
        return min(max(spot.x(), land.left()), land.right()), min(max(spot.y(), land.top()), land.bottom())

    def _show_frames(self) -> None:
        shown = self._document.result
        saved = shown.zone_map.writing.battle_maps if shown and shown.zone_map.drawing.style == TOWN else ()
        if (frames := list(map(frame_of, saved))) == self._frames:
            return
        self._let_go()
        for index in range(max(len(frames), len(self._frames))):
            highlight = frame_highlight(frames[index], SAVED_FRAME) if index < len(frames) else None
            self._view.show_highlight(f"{_SAVED} {index}", highlight)
        self._frames = frames

    def _show_knob(self) -> None:
        index = self._selected
        frame = self._dragged or (self._frames[index] if index is not None and index < len(self._frames) else None)
        self._view.show_highlight(_STALK, line_highlight(_stalk(frame), width=2) if frame else None)
        self._view.show_highlight(_KNOB, ring_highlight(_stalk(frame)[1], _CORNER_REACH) if frame else None)


def _stalk(frame: BattleFrame) -> tuple[Point, Point]:
    """From the middle of its top to the knob."""
    length = max(frame.columns, frame.rows) / 4
    return frame.to_plots((frame.columns / 2, 0)), frame.to_plots((frame.columns / 2, -length))


def _is_at_knob(frame: BattleFrame, spot: Point, reach: float) -> bool:
    """The knob of a tiny frame overlaps it, and there the frame comes first."""
    return dist(_stalk(frame)[1], spot) <= reach and depth_in(frame, spot) < 0

"""The editing tools above the map, the row of options for the current one, and the row of a Town's own tools."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QMenu, QSizePolicy, QToolButton, QWidget

from app.widgets.controls import STRETCH, button, combo_box, icon_button, label, open_at_once, panel, row, set_role
from app.widgets.keys import spelled
from app.widgets.legend import colour_icon
from app.widgets.theme import theme_colour
from app.zones.document.zone_commands import Target
from app.zones.pictures.art import MapArt
from engine.zones.appearance import PLOTS, TOWN, Drawing
from engine.zones.settings import ZoneType
from engine.zones.town_model import MEDIEVAL, MODERN

SELECT, PAINT, ERASE, FILL, PIN = "pointer", "brush", "eraser", "bucket", "target"
LANDMARK, DRAW_STREET, DRAW_RIVER, MOVE_GATE, REMOVE = "landmark", "street", "river", "wall", "delete"
FRAME, ADD_MARKER = "battle", "marker"

_TOOLS = {
    SELECT: ("Select", "Click a zone to select it, and double-click to lock it", "Alt+S"),
    PAINT: ("Paint", "Drag on the map to paint plots", "Alt+P"),
    ERASE: ("Erase", "Drag on the map to erase plots", "Alt+X"),
    FILL: ("Fill", "Click to fill a whole zone, or a stretch of empty plots", "Alt+B"),
}
_TOWN_TOOLS = {
    FRAME: ("Battle map", "Drag a frame over the town, to play there at 1.5 m (5 feet) a square"),
    LANDMARK: ("Landmark", "Place a temple, a keep, an inn or another building"),
    DRAW_STREET: ("Draw street", "Drag on the map to draw a street"),
    DRAW_RIVER: ("Draw river", "Drag on the map to give the river a new course"),
    MOVE_GATE: ("Move gate", "Drag a gate along its wall. Its road follows."),
    REMOVE: ("Remove", "Click a building, or a stretch of street, to remove it"),
}
_BRUSH_SIZES = (1, 2, 3, 5, 9)
_MOST_ZONES_LISTED = 200


class _ShrinkingRow(QWidget):
    """Short of room, its buttons lose their words one by one: the `plainest` first, and then from the right."""

    def __init__(self, *buttons: QToolButton | None, plainest: Sequence[QToolButton]) -> None:
        super().__init__()
        self._buttons = [*plainest, *(each for each in reversed(buttons) if each and each not in plainest)]
        self.setLayout(layout := row(*buttons, spacing=0))
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for each in self._buttons:
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for shrunk in self._buttons:
            if sum(each.sizeHint().width() for each in self._buttons) > self.width():
                shrunk.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)


class HandTools(QWidget):
    """The tool buttons. One tool of them all is chosen.

    The owner places the rows `options` and `town_row`, and the button that adds a marker.
    """

    changed = Signal()
    switched = Signal()  # to another tool
    clear_pins_asked = Signal()
    rebuild_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        group = QButtonGroup(self)
        for tool, (name, tip, keys) in _TOOLS.items():
            made = self.buttons[tool] = icon_button(tool, name, f"{tip} ({spelled(keys)})", self._refresh)
            made.setCheckable(True)
            made.setShortcut(QKeySequence(keys))
            group.addButton(made)
        self.setLayout(row(*self.buttons.values(), spacing=0))
        for tool, (name, tip) in _TOWN_TOOLS.items():
            made = self.buttons[tool] = icon_button(tool, name, tip, partial(self.toggle, tool), with_text=True)
            made.setCheckable(True)
            group.addButton(made)
        # It steers the next map and marks nothing on this one, so its button shows only while it is in use.
        tip = "Click the map where a zone should start growing at each Generate. Click here to stop."
        made = self.buttons[PIN] = icon_button(PIN, "Start pin", tip, partial(self.toggle, PIN), with_text=True)
        made.setCheckable(True)
        group.addButton(made)
        tip = "Add a marker: click here, and then on the map"
        made = self.buttons[ADD_MARKER] = icon_button(ADD_MARKER, "Add marker", tip, partial(self.toggle, ADD_MARKER))
        made.setCheckable(True)
        group.addButton(made)
        self.landmark_use, self._era = "", MEDIEVAL
        self.landmark_menu = QMenu(self)
        self.landmark_menu.aboutToShow.connect(self._list_landmarks)
        self.buttons[LANDMARK].setMenu(self.landmark_menu)
        open_at_once(self.buttons[LANDMARK], self.landmark_menu)
        tip = "Build another town on the same zones. Undo brings this one back."
        self.rebuild_button = icon_button("dice", "Rebuild the town", tip, self.rebuild_asked.emit, with_text=True)
        self.rebuild_button.setText("Rebuild")
        town_buttons = (self.buttons[tool] for tool in _TOWN_TOOLS)
        plainest = [self.buttons[tool] for tool in (REMOVE, DRAW_RIVER, DRAW_STREET)]
        self.town_row = _ShrinkingRow(*town_buttons, STRETCH, self.rebuild_button, plainest=plainest)
        self.town_row.hide()
        self._last_tool = SELECT
        self.zone = combo_box("Paint with", "The zone that painted plots join")
        self.zone.setMinimumContentsLength(24)
        self.zone.setMaxVisibleItems(14)
        sizes = ((f"{size} wide", size) for size in _BRUSH_SIZES)
        self.brush = combo_box("Brush size", "How many plots the brush covers", sizes)
        self.brush.setMinimumContentsLength(4)
        self.pin_type = combo_box(
            "Pin type", "The type of the zone that starts at the next pin. A click on a pin lifts it."
        )
        self.pin_type.setMinimumContentsLength(11)
        self.clear_pins = button("Remove all pins", "Let every zone start as the form says", self.clear_pins_asked.emit)
        pin_caption = label("Start a zone of", buddy=self.pin_type)
        self._parts = {
            panel(row(label("Paint with", buddy=self.zone), self.zone)): (PAINT, FILL),
            panel(row(label("Brush", buddy=self.brush), self.brush)): (PAINT, ERASE),
            panel(row(self.buttons[PIN], pin_caption, self.pin_type, self.clear_pins)): (PIN,),
        }
        self.options = set_role(QFrame(), "info")
        self.options.setLayout(row(*self._parts, STRETCH, margin=(9, 4, 9, 4)))
        self.zone.activated.connect(self.changed)
        self.brush.activated.connect(self.changed)
        self._art: MapArt | None = None
        self._selected: frozenset[int] = frozenset()
        self._types: dict[str, ZoneType] = {}
        self._pin_types: list[tuple[str, str]] = []
        self.take(SELECT)

    @property
    def tool(self) -> str:
        return next(tool for tool, made in self.buttons.items() if made.isChecked())

    def take(self, tool: str) -> None:
        self.buttons[tool].setChecked(True)
        self._refresh()

    def paint_new_zone(self, type_name: str) -> None:
        self.zone.setCurrentIndex(max(0, self.zone.findData(type_name)))
        self.take(PAINT)

    def take_start_pin(self, type_index: int) -> None:
        self.pin_type.setCurrentIndex(type_index)
        self.take(PIN)

    def show_tools_for(self, drawing: Drawing) -> None:
        """A tool that this style or era lacks is put down."""
        is_town, era = drawing.style == TOWN, drawing.era
        self.town_row.setVisible(is_town)
        self.buttons[MOVE_GATE].setVisible(era != MODERN)
        if (not is_town and self.tool in _TOWN_TOOLS) or (era != self._era and self.tool in (LANDMARK, MOVE_GATE)):
            self.take(SELECT)
        if drawing.style == PLOTS and self.tool == ADD_MARKER:
            self.take(SELECT)
        self._era = era

    def toggle(self, tool: str) -> None:
        """Takes the tool, or puts it down if it is in use."""
        self.take(SELECT if tool == self._last_tool else tool)

    def _list_landmarks(self) -> None:
        from engine.zones.town.edits import LANDMARKS  # The Town has loaded it already.

        self.landmark_menu.clear()
        for use in LANDMARKS[self._era]:
            self.landmark_menu.addAction(self.use_in_words(use).capitalize(), partial(self._take_landmark, use))

    def use_in_words(self, use: str) -> str:
        return Drawing(TOWN, era=self._era).use_in_words(use)

    def _take_landmark(self, use: str) -> None:
        self.landmark_use = use
        self.take(LANDMARK)

    def brush_size(self) -> int:
        return int(self.brush.currentData()) if self.tool in (PAINT, ERASE) else 0

    def target(self) -> Target:
        if self.tool == ERASE or not self._art:
            return 0
        choice: int | str = self.zone.currentData()
        return self._types[choice] if isinstance(choice, str) else choice

    def colour(self) -> QColor:
        target = self.target()
        if not target or not self._art:
            return theme_colour("card")
        return QColor(self._art.colour_of(target) if isinstance(target, int) else target.colour)

    def show_choices(self, art: MapArt, selected: frozenset[int], types: Sequence[ZoneType]) -> None:
        by_name = {zone_type.name: zone_type for zone_type in types}
        names, known = art.zone_map.names, self._art
        is_same = known and art.zones is known.zones and names == known.zone_map.names
        if is_same and (selected, by_name) == (self._selected, self._types):
            return
        earlier = self.zone.currentData()
        wanted = earlier if selected == self._selected else min(selected, default=earlier)
        if self._art and wanted in self._art.zones and wanted not in art.zones:  # It was undone or erased.
            wanted = self._art.zones[wanted].type
        self._art, self._selected, self._types = art, selected, by_name
        icons = {name: colour_icon(zone_type.colour) for name, zone_type in by_name.items()}
        self.zone.clear()
        # Type by type, the rarest first, so that a town's one market is not lost among its fields.
        counts = Counter(zone.type for zone in art.zones.values())
        ranks = {name: (counts[name], rank) for rank, name in enumerate(by_name)}
        zones = sorted(art.zones.values(), key=lambda zone: (ranks[zone.type], names[zone.id].casefold()))
        for place, zone in enumerate(zones):
            if place < _MOST_ZONES_LISTED or zone.id == wanted:
                self.zone.addItem(icons[zone.type], f"{zone.type}: {names[zone.id]} ({zone.id})", zone.id)
        for name, type_icon in icons.items():
            self.zone.addItem(type_icon, f"New {name} zone", name)
        self.zone.setCurrentIndex(max(0, self.zone.findData(wanted)))
        self.changed.emit()

    def show_pin_types(self, types: Sequence[ZoneType]) -> None:
        self.clear_pins.setEnabled(any(zone_type.pins for zone_type in types))
        if (looks := [(zone_type.name, zone_type.colour) for zone_type in types]) != self._pin_types:
            self._pin_types, place = looks, self.pin_type.currentIndex()
            self.pin_type.clear()
            for name, colour in looks:
                self.pin_type.addItem(colour_icon(colour), name)
            self.pin_type.setCurrentIndex(place if 0 <= place < len(looks) else 0)

    def _refresh(self) -> None:
        for part, tools in self._parts.items():
            part.setHidden(self.tool not in tools)
        self.options.setHidden(self.tool not in (PAINT, ERASE, FILL, PIN))
        if self.tool != self._last_tool:
            self._last_tool = self.tool
            self.switched.emit()
        self.changed.emit()

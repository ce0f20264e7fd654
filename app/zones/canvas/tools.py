"""The hand tools above the map: select, paint and erase."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QFrame, QToolButton, QWidget

from app.widgets.controls import STRETCH, combo_box, icon_button, label, row, set_role
from app.widgets.legend import colour_icon
from app.widgets.theme import theme_colour
from app.zones.pictures.art import MapArt
from engine.zones.settings import ZoneType

SELECT, PAINT, ERASE = "pointer", "brush", "eraser"

_TOOLS = {
    SELECT: ("Select", "Click a zone to select it, and double-click to lock it", "Alt+S"),
    PAINT: ("Paint", "Drag on the map to paint plots", "Alt+P"),
    ERASE: ("Erase", "Drag on the map to erase plots", "Alt+X"),
}
_BRUSH_SIZES = (1, 2, 3, 5, 9)
_MOST_ZONES_LISTED = 200


class HandTools(QWidget):
    """The three buttons. `options` is the strip that shows while a brush is in hand."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        group = QButtonGroup(self)
        for tool, (name, tip, keys) in _TOOLS.items():
            made = self.buttons[tool] = icon_button(tool, name, f"{tip} ({keys})", self._follow)
            made.setCheckable(True)
            made.setShortcut(QKeySequence(keys))
            group.addButton(made)
        self.buttons[SELECT].setChecked(True)
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.zone = combo_box("Paint with", "The zone that painted plots join")
        self.zone.setMinimumContentsLength(17)
        self.zone.setMaxVisibleItems(14)
        sizes = ((f"{size} × {size}", size) for size in _BRUSH_SIZES)
        self.brush = combo_box("Brush size", "How many plots the brush covers", sizes)
        self.brush.setMinimumContentsLength(4)
        self._zone_label = label("Paint with", buddy=self.zone)
        self.options = set_role(QFrame(), "info")
        self.options.setLayout(
            row(self._zone_label, self.zone, label("Brush", buddy=self.brush), self.brush, STRETCH, margin=(9, 4, 9, 4))
        )
        self.options.hide()
        self.zone.activated.connect(self.changed)
        self.brush.activated.connect(self.changed)
        self._art: MapArt | None = None
        self._selected: frozenset[int] = frozenset()
        self._types: dict[str, ZoneType] = {}

    @property
    def tool(self) -> str:
        return next(tool for tool, made in self.buttons.items() if made.isChecked())

    def brush_size(self) -> int:
        return 0 if self.tool == SELECT else int(self.brush.currentData())

    def target(self) -> int | ZoneType:
        """A zone's ID, 0 to erase, or the type of a new zone."""
        if self.tool != PAINT or not self._art:
            return 0
        choice: int | str = self.zone.currentData()
        return self._types[choice] if isinstance(choice, str) else choice

    def colour(self) -> QColor:
        target = self.target()
        if not target or not self._art:
            return theme_colour("card")
        return QColor(self._art.colour_of(target) if isinstance(target, int) else target.colour)

    def show_choices(self, art: MapArt, selected: frozenset[int], types: Sequence[ZoneType]) -> None:
        by_name = {kind.name: kind for kind in types}
        if (art, selected, by_name) == (self._art, self._selected, self._types):
            return
        earlier = self.zone.currentData()
        wanted = earlier if selected == self._selected else min(selected, default=earlier)
        if self._art and wanted in self._art.zones and wanted not in art.zones:  # It was undone or erased.
            wanted = self._art.zones[wanted].type
        self._art, self._selected, self._types = art, selected, by_name
        icons = {name: colour_icon(kind.colour) for name, kind in by_name.items()}
        self.zone.clear()
        for name, type_icon in icons.items():
            self.zone.addItem(type_icon, f"New {name} zone", name)
        for zone_id in sorted({*list(art.zones)[:_MOST_ZONES_LISTED], wanted} & set(art.zones)):
            zone = art.zones[zone_id]
            self.zone.addItem(icons[zone.type], f"Zone {zone.id}, {zone.type}", zone.id)
        place = self.zone.findData(wanted)
        self.zone.setCurrentIndex(place if place >= 0 else len(icons) if art.zones else 0)
        self.changed.emit()

    def _follow(self) -> None:
        self.options.setVisible(self.tool != SELECT)
        for widget in (self._zone_label, self.zone):
            widget.setVisible(self.tool == PAINT)
        self.changed.emit()

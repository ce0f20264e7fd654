"""The hand tools above the map: select, paint and erase."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QFrame, QToolButton, QWidget

from app.widgets.controls import STRETCH, combo_box, icon_button, label, row, set_role
from app.widgets.legend import colour_icon
from app.widgets.theme import theme_colour
from app.zones.pictures.art import MapArt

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

    @property
    def tool(self) -> str:
        return next(tool for tool, made in self.buttons.items() if made.isChecked())

    def brush_size(self) -> int:
        return 0 if self.tool == SELECT else int(self.brush.currentData())

    def target(self) -> int | str:
        """A zone's ID, 0 to erase, or the name of the type of a new zone."""
        target: int | str = self.zone.currentData() if self.tool == PAINT else 0
        return target

    def colour(self) -> QColor:
        target = self.target()
        if not target or not self._art:
            return theme_colour("card")
        types = self._art.zone_map.types_by_name()
        return QColor(types[target].colour if isinstance(target, str) else self._art.colour_of(target))

    def show_zones(self, art: MapArt, selected: frozenset[int]) -> None:
        self._art, earlier = art, self.zone.currentData()
        icons = {name: colour_icon(kind.colour) for name, kind in art.zone_map.types_by_name().items()}
        wanted = min(selected, default=earlier)
        self.zone.clear()
        for zone_id in sorted({*list(art.zones)[:_MOST_ZONES_LISTED], wanted} & set(art.zones)):
            zone = art.zones[zone_id]
            self.zone.addItem(icons[zone.type], f"Zone {zone.id}, {zone.type}", zone.id)
        for name, type_icon in icons.items():
            self.zone.addItem(type_icon, f"New {name} zone", name)
        self.zone.setCurrentIndex(max(0, self.zone.findData(wanted)))
        self.changed.emit()

    def _follow(self) -> None:
        self.options.setVisible(self.tool != SELECT)
        for widget in (self._zone_label, self.zone):
            widget.setVisible(self.tool == PAINT)
        self.changed.emit()

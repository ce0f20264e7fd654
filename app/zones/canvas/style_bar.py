"""The buttons that choose a map's style, and the row of options for Districts and Town."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    combo_box,
    described,
    label,
    panel,
    plain_tip,
    row,
    set_role,
)
from app.widgets.tool_row import ToolRow
from engine.zones.appearance import (
    COUNTRYSIDE,
    DISTRICTS,
    EXTRAS,
    PLOTS,
    REALM,
    STYLES,
    SURROUNDS,
    THEMES,
    TOWN,
    Drawing,
)

_TIPS = {
    PLOTS: "Show every plot with its zone’s ID",
    DISTRICTS: "Show flat colours with names, as on a game board",
    TOWN: "Show a drawn town with roofs, roads and woods",
    REALM: "Show a country to travel across, with a symbol and a number on each plot",
}
_SURROUND_TIP = "What empty plots are"
_MAINLAND_TIP = "This town fills its map or has a sea of its own, so its empty plots are countryside"


class StyleBar(QWidget):
    """The style buttons. The owner places the row, `options`, separately."""

    chosen = Signal(object)  # a Drawing

    def __init__(self) -> None:
        super().__init__()
        self._drawing = Drawing()
        self._is_mainland = False
        self.buttons: dict[str, QToolButton] = {}
        for style, name in STYLES.items():
            made = self.buttons[style] = described(QToolButton(), name, _TIPS[style])
            made.setText(name)
            made.setCheckable(True)
            set_role(made, "segment").clicked.connect(partial(self._choose_style, style))
        self.setLayout(row(panel(row(*self.buttons.values(), margin=1, spacing=0), "segments")))
        self.theme = combo_box(
            "Theme", "Ink suits a black-and-white printer", ((name, key) for key, name in THEMES.items())
        )
        self.surround = combo_box("Empty plots", _SURROUND_TIP, ((name, key) for key, name in SURROUNDS.items()))
        for box in (self.theme, self.surround):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
        self.wall = check_box("Wall", "Put a wall with towers and gates around the town")
        self.river = check_box("River", "Run a river through the town, with bridges and a mill")
        # All that decides what kind of town is built.
        self.town_options = panel(row(self.wall, self.river))
        self.extras_button = button(
            "Show", "Turn names, the title and the rest on or off, and choose metres or feet", lambda: None
        )
        self.extras_button.setMenu(menu := QMenu(self))
        self.extras = {key: menu.addAction(name) for key, name in EXTRAS.items()}
        self.grid = menu.addAction("Grid lines")
        menu.addSeparator()
        units = QActionGroup(menu)
        self.metres, self.feet = (units.addAction(menu.addAction(f"Scale in {unit}")) for unit in ("metres", "feet"))
        self.marker_button = button("Add marker", "Then click the map where a labelled marker should go", lambda: None)
        self.marker_button.setCheckable(True)
        captions = label("Theme", buddy=self.theme), label("Empty plots", buddy=self.surround)
        choices = (captions[0], self.theme, captions[1], self.surround, self.town_options)
        self.options = ToolRow(row(*choices, STRETCH, self.extras_button, self.marker_button, margin=2), captions)
        for signal in (
            self.theme.activated,
            self.surround.activated,
            self.wall.clicked,
            self.river.clicked,
            menu.triggered,
        ):
            signal.connect(self._choose_options)
        for action in (*self.extras.values(), self.grid, self.metres, self.feet):
            action.setCheckable(True)
        self.show_drawing(self._drawing)

    def show_drawing(self, drawing: Drawing) -> None:
        self._drawing = drawing
        for style, made in self.buttons.items():
            made.setChecked(style == drawing.style)
        self.theme.setCurrentIndex(self.theme.findData(drawing.theme))
        self._show_surround()
        self.wall.setChecked(drawing.has_wall)
        self.river.setChecked(drawing.has_river)
        self.grid.setChecked(drawing.has_grid)
        self.town_options.setVisible(drawing.style == TOWN)
        (self.feet if drawing.in_feet else self.metres).setChecked(True)
        for key, action in self.extras.items():
            action.setChecked(key in drawing.extras)
        self.options.setHidden(drawing.style == PLOTS)
        if drawing.style == PLOTS:
            self.marker_button.setChecked(False)

    def show_mainland(self, is_mainland: bool) -> None:
        """A Town that is not an island has countryside around it, whatever was chosen."""
        self._is_mainland = is_mainland
        self._show_surround()

    def _show_surround(self) -> None:
        drawing = self._drawing
        is_overruled = self._is_mainland and drawing.style == TOWN and drawing.has_sea
        self.surround.setCurrentIndex(self.surround.findData(COUNTRYSIDE if is_overruled else drawing.surround))
        self.surround.setEnabled(not is_overruled)
        self.surround.setToolTip(plain_tip(_MAINLAND_TIP if is_overruled else _SURROUND_TIP))

    def _choose_style(self, style: str, *_: object) -> None:
        self._choose(replace(self._drawing, style=style))

    def _choose_options(self) -> None:
        extras = frozenset(key for key, action in self.extras.items() if action.isChecked())
        theme = self.theme.currentData()
        surround = self.surround.currentData() if self.surround.isEnabled() else self._drawing.surround
        self._choose(
            replace(
                self._drawing,
                theme=theme,
                surround=surround,
                has_wall=self.wall.isChecked(),
                has_river=self.river.isChecked(),
                has_grid=self.grid.isChecked(),
                in_feet=self.feet.isChecked(),
                extras=extras,
            )
        )

    def _choose(self, drawing: Drawing) -> None:
        self.show_drawing(drawing)
        self.chosen.emit(drawing)

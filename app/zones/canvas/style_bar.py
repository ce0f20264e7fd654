"""The buttons that choose a map's style, and the row of options for the drawn styles."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QLayout, QMenu, QToolButton, QToolTip, QWidget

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
    show_choices,
)
from app.widgets.fields import NumberBox
from app.widgets.tool_row import ToolRow
from app.zones.canvas.names_box import NamesBox
from engine.zones.appearance import (
    COUNTRYSIDE,
    DISTRICTS,
    ERAS,
    EXTRAS,
    LONGEST_PLOT,
    PLOTS,
    REALM,
    SEA,
    STYLES,
    SURROUNDS,
    THEMES,
    TOWN,
    Drawing,
    themes_of,
)

_TIPS = {
    PLOTS: "Show every plot with its zone’s ID",
    DISTRICTS: "Show flat colours with names, as on a game board",
    TOWN: "Show a drawn town with roofs, roads and woods",
    REALM: "Show a country to travel across, with a symbol and a number on each plot",
}
_NO_SEA = "Empty plots as sea (only for a town on an island)"


def _surround_text(surround: str) -> str:
    return f"Empty plots as {SURROUNDS[surround].lower()}"


class _OptionsRow(ToolRow):
    """Short of room, it drops its caption, and then the words of the marker's button, whose icon always stays."""

    def __init__(self, layout: QLayout, caption: QWidget, marker_button: QToolButton) -> None:
        super().__init__(layout, (caption,))
        self._marker_button = marker_button
        self._icon_width = marker_button.sizeHint().width()

    def minimumSizeHint(self) -> QSize:
        words_width = self._marker_button.sizeHint().width() - self._icon_width
        return super().minimumSizeHint() - QSize(words_width, 0)

    def fit(self) -> None:
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            self._marker_button.setToolButtonStyle(style)
            super().fit()
            if self.sizeHint().width() <= self.width():
                break


class StyleBar(QWidget):
    """The style buttons. The owner places the row, `options`, separately."""

    chosen = Signal(object)  # a Drawing

    def __init__(self, marker_button: QToolButton) -> None:
        super().__init__()
        self._drawing = Drawing()
        self._is_mainland = False
        self._awaited_length: int | None = None
        self.buttons: dict[str, QToolButton] = {}
        for style, name in STYLES.items():
            made = self.buttons[style] = described(QToolButton(), name, _TIPS[style])
            made.setText(name)
            made.setCheckable(True)
            set_role(made, "segment").clicked.connect(partial(self._choose_style, style))
        self.setLayout(row(panel(row(*self.buttons.values(), margin=1, spacing=0), "segments")))
        self.theme = combo_box("Theme", "The colours of the map. Ink suits a black-and-white printer.")
        self.era = combo_box(
            "Era", "Build a medieval town, or a city of today", ((name, key) for key, name in ERAS.items())
        )
        self.names = NamesBox()
        for box in (self.theme, self.era):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
            box.setMinimumContentsLength(0)
        self.wall = check_box("Wall", "Put a wall with towers and gates around the town")
        self.river = check_box("River", "Run a river across the map, with bridges")
        self.plot_length = NumberBox("A plot’s length", "How far it is across one plot", 1, LONGEST_PLOT)
        self.plot_length.setFixedWidth(self.fontMetrics().horizontalAdvance("0000") + 30)
        self.length_unit = combo_box("Unit", "Miles or kilometres", (("miles a plot", False), ("km a plot", True)))
        self.length_unit.setSizeAdjustPolicy(self.era.sizeAdjustPolicy())
        self.length_unit.setMinimumContentsLength(0)
        # All that decides what kind of place the map shows. Each style has only those that it uses.
        self.place_options = panel(row(self.era, self.names, self.wall, self.river, self.plot_length, self.length_unit))
        self.extras_button = button(
            "Show", "Turn names and the rest on or off, and choose sea or countryside, metres or feet", lambda: None
        )
        self.extras_button.setMenu(menu := QMenu(self))
        self.extras = {key: menu.addAction(name) for key, name in EXTRAS.items()}
        self.grid = menu.addAction("Grid lines")
        menu.addSeparator()
        surrounds = QActionGroup(menu)
        self.surrounds = {key: surrounds.addAction(menu.addAction(_surround_text(key))) for key in SURROUNDS}
        menu.addSeparator()
        units = QActionGroup(menu)
        self.metres, self.feet = (units.addAction(menu.addAction(f"Scale in {unit}")) for unit in ("metres", "feet"))
        self.marker_button = marker_button
        caption = label("Theme", buddy=self.theme)
        controls = (caption, self.theme, self.place_options, STRETCH, self.extras_button, self.marker_button)
        self.options = _OptionsRow(row(*controls, margin=2, spacing=4), caption, self.marker_button)
        for signal in (
            self.theme.activated,
            self.wall.clicked,
            self.river.clicked,
            self.length_unit.activated,
            menu.triggered,
        ):
            signal.connect(self._choose_options)
        self.plot_length.valueChanged.connect(self._choose_plot_length)
        self.plot_length.editingFinished.connect(self._show_plot_length)
        self.era.activated.connect(self._choose_era)
        self.names.chosen.connect(self._choose_names)
        for action in (*self.extras.values(), self.grid, *self.surrounds.values(), self.metres, self.feet):
            action.setCheckable(True)
        self.show_drawing(self._drawing)

    def show_drawing(self, drawing: Drawing) -> None:
        self._drawing = drawing
        for style, made in self.buttons.items():
            made.setChecked(style == drawing.style)
        # A map file or a flag may have chosen a theme of the other era.
        show_choices(self.theme, themes_of(drawing.era) | {drawing.theme: THEMES[drawing.theme]}, drawing.theme)
        self.era.setCurrentIndex(self.era.findData(drawing.era))
        self.names.show_set(drawing.name_set)
        self._show_surround()
        self.wall.setChecked(drawing.has_wall)
        self.river.setChecked(drawing.has_river)
        self.grid.setChecked(drawing.has_grid)
        self.era.setVisible(drawing.style == TOWN)
        self.wall.setVisible(drawing.style == TOWN and not drawing.is_modern)
        self.river.setVisible(drawing.style in (TOWN, REALM))
        self._show_plot_length()
        self.length_unit.setCurrentIndex(self.length_unit.findData(drawing.in_kilometres))
        for widget in (self.plot_length, self.length_unit):
            widget.setVisible(drawing.style == REALM)
        for action in (self.metres, self.feet):
            action.setVisible(drawing.style != REALM)
        (self.feet if drawing.in_feet else self.metres).setChecked(True)
        for key, action in self.extras.items():
            action.setChecked(key in drawing.extras)
        self.options.setHidden(drawing.style == PLOTS)
        self.options.fit()

    def show_mainland(self, is_mainland: bool) -> None:
        """A Town that is not an island has countryside around it, whatever was chosen."""
        self._is_mainland = is_mainland
        self._show_surround()

    def _show_surround(self) -> None:
        drawing = self._drawing
        is_overruled = self._is_mainland and drawing.style == TOWN and drawing.has_sea
        self.surrounds[COUNTRYSIDE if is_overruled else drawing.surround].setChecked(True)
        self.surrounds[SEA].setEnabled(not is_overruled)
        self.surrounds[SEA].setText(_NO_SEA if is_overruled else _surround_text(SEA))

    def _show_plot_length(self) -> None:
        """The map with the 1 of a typed 12 may arrive after the 2, and must not take that out of the box."""
        if self._awaited_length in (None, self._drawing.plot_length) or not self.plot_length.hasFocus():
            self._awaited_length = None
            self.plot_length.setValue(self._drawing.plot_length)

    def _choose_plot_length(self) -> None:
        box = self.plot_length
        if box.problem:
            QToolTip.showText(box.mapToGlobal(box.rect().bottomLeft()), plain_tip(box.problem), box)
        elif box.whole() != self._drawing.plot_length:
            self._choose(replace(self._drawing, plot_length=box.whole()))
            self._awaited_length = box.whole()

    def _choose_style(self, style: str, *_: object) -> None:
        self._choose(replace(self._drawing, style=style))

    def _choose_era(self) -> None:
        self._choose(self._drawing.in_era(self.era.currentData()))

    def _choose_names(self, key: str) -> None:
        self._choose(self._drawing.with_name_set(key))

    def _choose_options(self) -> None:
        extras = frozenset(key for key, action in self.extras.items() if action.isChecked())
        theme = self.theme.currentData()
        ticked = SEA if self.surrounds[SEA].isChecked() else COUNTRYSIDE
        surround = ticked if self.surrounds[SEA].isEnabled() else self._drawing.surround
        self._choose(
            replace(
                self._drawing,
                theme=theme,
                surround=surround,
                has_wall=self.wall.isChecked(),
                has_river=self.river.isChecked(),
                has_grid=self.grid.isChecked(),
                in_feet=self.feet.isChecked(),
                in_kilometres=self.length_unit.currentData(),
                extras=extras,
            )
        )

    def _choose(self, drawing: Drawing) -> None:
        self.show_drawing(drawing)
        self.chosen.emit(drawing)

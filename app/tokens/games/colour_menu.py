"""Choosing a colour: a few good ones at a click, and any other in the colour dialog."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QGridLayout, QMenu, QToolButton, QWidget, QWidgetAction

from app.widgets.controls import described, panel
from app.widgets.legend import colour_icon
from app.widgets.wheel import guard_from_wheel
from engine.tokens.boards.token_types import TOKEN_COLOURS

GROUND_COLOURS = {
    "Red": "#f29184",
    "Orange": "#f6bd6b",
    "Yellow": "#f8e388",
    "Lime": "#d9e86f",
    "Green": "#8fcf9b",
    "Dark green": "#5f9e7a",
    "Turquoise": "#7fd3cf",
    "Light blue": "#c6e6f8",
    "Blue": "#86b6ea",
    "Dark blue": "#4473bd",
    "Purple": "#b59be0",
    "Pink": "#eda1c2",
    "Brown": "#c98f6b",
    "Sand": "#e9e4d4",
    "Grey": "#969ba3",
}
PIECE_COLOURS = {
    **dict(zip(("Navy", "Red", "Bronze", "Teal"), TOKEN_COLOURS, strict=True)),
    "Blue": "#1f6bd0",
    "Green": "#2e8b3d",
    "Yellow": "#f2c230",
    "Orange": "#e8741e",
    "Purple": "#6d3fa8",
    "Pink": "#e0609f",
    "Brown": "#6b4226",
    "Grey": "#6f7782",
    "Black": "#1b1e23",
    "White": "#ffffff",
    "Light blue": "#6cc3ee",
}
_ACROSS = 5
_SWATCH = QSize(24, 24)


def swatch_button(name: str, tip: str, on_click: Callable[[], object]) -> QToolButton:
    made = described(QToolButton(), name, tip)
    made.setIconSize(_SWATCH)
    made.clicked.connect(lambda: on_click())
    return made


class ColourMenu(QMenu):
    def __init__(
        self, owner: QWidget, colours: dict[str, str], current: str, then: Callable[[str], object], *, none: str = ""
    ) -> None:
        """With a caption for `none`, the choice may be an empty text."""
        super().__init__(owner)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._then = then
        grid = QGridLayout()
        grid.setContentsMargins(4, 4, 4, 4)
        grid.setSpacing(0)
        for place, (name, colour) in enumerate(colours.items()):
            swatch = swatch_button(name, name, partial(self._choose, colour))
            swatch.setIcon(colour_icon(colour))
            swatch.setCheckable(True)
            swatch.setChecked(colour == current.lower())
            grid.addWidget(swatch, *divmod(place, _ACROSS))
        swatches = QWidgetAction(self)
        swatches.setDefaultWidget(panel(grid))
        self.addAction(swatches)
        self.addAction("Another colour…", partial(_ask, owner, current, then))
        if none:
            self.addAction(none, partial(then, ""))

    def open_under(self, widget: QWidget) -> None:
        self.popup(widget.mapToGlobal(widget.rect().bottomLeft()))

    def _choose(self, colour: str) -> None:
        self.close()
        self._then(colour)


def _ask(owner: QWidget, current: str, then: Callable[[str], object]) -> None:
    dialog = QColorDialog(QColor(current or "white"), owner.window())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.colorSelected.connect(lambda colour: then(colour.name()))
    guard_from_wheel(dialog)
    dialog.open()

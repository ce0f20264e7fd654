"""Choosing a colour: a few good ones at a click, and any other in the colour dialog."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QGridLayout, QMenu, QToolButton, QWidget, QWidgetAction

from app.widgets.controls import described, guard_from_wheel, panel
from app.widgets.legend import colour_icon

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

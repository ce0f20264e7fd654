"""Help ▸ Keyboard shortcuts. It reads the keys from the actions and buttons, so it cannot fall behind them."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QToolButton, QWidget

from app.widgets.controls import STRETCH, label, row
from app.widgets.dialogs import Dialog
from app.widgets.keys import spelled
from app.widgets.tables import Column, SortableTable

_COLUMNS = (Column("To do this"), Column("Press", sample="Ctrl+Shift+Z  or  Ctrl+Y  or  Alt+Right"))


def show_shortcuts(tab: QWidget, title: str, actions: Iterable[QAction], more: Sequence[tuple[str, str]]) -> None:
    """`more` are the tab's keys that are no shortcut of a menu or a button."""
    dialog = Dialog(tab, "Keyboard shortcuts")
    table = SortableTable("Keyboard shortcuts", "Click a column’s title to sort by it", _COLUMNS)
    tools: list[QAbstractButton] = [each for each in tab.findChildren(QToolButton) if not each.defaultAction()]
    table.show_rows([(what, what, keys) for what, keys in (*_of_actions(actions), *_of_buttons(tools), *more)])
    close = row(STRETCH, dialog.stay_button("Close", dialog.accept, is_default=True))
    dialog.open_with(label(f"On the {title} tab.", "soft"), table, close, grow=table, width=620, height=640)


def _of_actions(actions: Iterable[QAction]) -> Iterator[tuple[str, str]]:
    for action in actions:
        if action.isVisible() and action.shortcuts():
            yield action.iconText().removesuffix("…"), _written(action.shortcuts())


def _of_buttons(buttons: Iterable[QAbstractButton]) -> Iterator[tuple[str, str]]:
    return ((f"{each.text()} tool", _written([each.shortcut()])) for each in buttons if not each.shortcut().isEmpty())


def _written(keys: Iterable[QKeySequence]) -> str:
    return "  or  ".join(map(spelled, keys))

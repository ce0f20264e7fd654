"""Help ▸ Keyboard shortcuts and Help ▸ About."""

from collections.abc import Iterable, Iterator, Sequence

import PySide6
from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QToolButton, QWidget

from app.widgets.controls import STRETCH, described, label, row, tab_pages
from app.widgets.dialogs import Dialog
from app.widgets.keys import spelled
from app.widgets.tables import Column, SortableTable
from app.widgets.theme import RESOURCES
from engine.tokens.games.us_states import outlines_notice
from engine.version import __version__

_COLUMNS = (Column("To do this"), Column("Press", sample="Ctrl+Shift+Z  or  Ctrl+Y  or  Alt+Right"))


def show_shortcuts(tab: QWidget, title: str, actions: Iterable[QAction], more: Sequence[tuple[str, str]]) -> None:
    """Lists the shortcuts of the actions and tool buttons, and then `more`: the keys that belong to neither."""
    dialog = Dialog(tab, "Keyboard shortcuts")
    table = SortableTable("Keyboard shortcuts", "Click a column’s title to sort by it", _COLUMNS)
    tools: list[QAbstractButton] = [each for each in tab.findChildren(QToolButton) if not each.defaultAction()]
    table.show_rows([(what, what, keys) for what, keys in (*_of_actions(actions), *_of_buttons(tools), *more)])
    close = row(STRETCH, dialog.stay_button("Close", dialog.accept, is_default=True))
    dialog.open_with(label(f"On the {title} tab.", "soft"), table, close, grow=table, width=620, height=640)


def _of_actions(actions: Iterable[QAction]) -> Iterator[tuple[str, str]]:
    for action in actions:
        if action.isVisible() and action.shortcuts():
            yield action.iconText().removesuffix("…"), _keys_text(action.shortcuts())


def _of_buttons(buttons: Iterable[QAbstractButton]) -> Iterator[tuple[str, str]]:
    return ((f"{each.text()} tool", _keys_text([each.shortcut()])) for each in buttons if not each.shortcut().isEmpty())


def _keys_text(keys: Iterable[QKeySequence]) -> str:
    return "  or  ".join(map(spelled, keys))


def _source_links() -> str:
    """The LGPL asks for the source of the very versions in use."""
    from shapely import geos_version_string as geos

    qt, pyside = qVersion(), PySide6.__version__
    series = qt.rpartition(".")[0]
    return (
        f"The source of Qt {qt}: https://download.qt.io/archive/qt/{series}/{qt}/single/\n"
        f"The source of PySide6 {pyside}: "
        f"https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{pyside}-src/\n"
        f"The source of GEOS {geos}: https://download.osgeo.org/geos/geos-{geos}.tar.bz2\n"
        f"Qt's own list of the libraries inside it: https://doc.qt.io/qt-{series}/licenses-used-in-qt.html"
    )


def notices() -> tuple[str, str]:
    """The credits, and the full licences. A bundle adds the licence of each library that it carries."""
    paths = sorted((RESOURCES / "notices").glob("*.txt"))
    names, *licences = (path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return f"{names.strip()}\n\n{_source_links()}", "\n\n".join([f"State outlines\n\n{outlines_notice()}", *licences])


def show_about(parent: QWidget) -> None:
    dialog, pages = Dialog(parent, f"Groundplan {__version__}"), tab_pages("About")
    for title, text in zip(("Credits", "Licences"), notices(), strict=True):
        box = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
        pages.addTab(described(box, title, "The work of others in Groundplan"), title)
    close = dialog.stay_button("Close", dialog.accept, is_default=True)
    purpose = label("Zone maps and token boards for tabletop games.", wrap=True)
    dialog.open_with(purpose, pages, row(STRETCH, close), grow=pages, width=660, height=500)

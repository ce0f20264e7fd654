"""The About box, with the credits and the licences."""

import PySide6
from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from app.widgets.controls import STRETCH, described, label, row, tab_pages
from app.widgets.dialogs import Dialog
from app.widgets.theme import RESOURCES
from engine.tokens.games.us_states import outlines_notice
from engine.version import __version__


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

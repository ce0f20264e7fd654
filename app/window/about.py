"""The About box, with the credits and the licences."""

import PySide6
from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from app.widgets.controls import STRETCH, described, label, row
from app.widgets.dialogs import Dialog
from app.widgets.theme import RESOURCES
from engine.tokens.boards.states import outlines_notice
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


def notices() -> str:
    """A bundle adds the full licence of each library that it carries."""
    texts = [
        path.read_text(encoding="utf-8", errors="replace") for path in sorted((RESOURCES / "notices").glob("*.txt"))
    ]
    return "\n\n".join([texts[0].strip(), _source_links(), f"State outlines\n\n{outlines_notice()}", *texts[1:]])


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, f"Groundplan {__version__}")
    text = described(QPlainTextEdit(notices(), readOnly=True, tabChangesFocus=True), "Notices", "Licences and credits")
    close = dialog.stay_button("Close", dialog.accept, is_default=True)
    purpose = label("Zone maps and token boards for tabletop games.", wrap=True)
    dialog.open_with(purpose, text, row(STRETCH, close), grow=text, width=660, height=500)

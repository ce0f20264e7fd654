"""An unexpected error goes to the log and to a dialog, and the app goes on."""

import logging
import sys
import traceback
from contextlib import closing, suppress
from pathlib import Path
from types import TracebackType

from PySide6 import __version__ as qt_version
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from app.widgets.controls import STRETCH, described, label, row, selectable
from app.widgets.dialogs import Dialog
from engine.version import __version__

LOG_BYTES = 500_000
OLDER_LOGS = 3


class _Log(logging.Handler):
    """Opens the file for each entry. They are rare, and Windows cannot rotate a file that another window holds."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler

        with suppress(OSError):  # With a read-only folder, the dialog still has the details.
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(RotatingFileHandler(self._path, "a", LOG_BYTES, OLDER_LOGS, "utf-8", errors="replace")) as log:
                log.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
                log.emit(record)


class CrashReporter(QObject):
    # Queued, since an error may come from inside painting, where no dialog can open.
    _caught = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.window: QWidget | None = None
        self._path = folder / "groundplan.log"
        self._seen: set[str] = set()
        self._is_showing = False
        self._handler = _Log(self._path)
        logging.raiseExceptions = False  # Or a full disk prints a traceback for each entry.
        logging.getLogger().addHandler(self._handler)
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._earlier_hook, sys.excepthook = sys.excepthook, self._catch

    def close(self) -> None:
        sys.excepthook = self._earlier_hook
        logging.getLogger().removeHandler(self._handler)

    def _catch(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        import platform

        python = f"Python {platform.python_version()}, {platform.platform()}"
        details = "".join(
            [f"Groundplan {__version__}, Qt {qt_version}, {python}\n", *traceback.format_exception(error)]
        )
        logging.getLogger(__name__).error(details)
        if self.window is None:
            self._earlier_hook(kind, error, trace)
        self._caught.emit(details)

    def _show(self, details: str) -> None:
        # An error in painting comes back as soon as its dialog closes.
        if self.window is None or self._is_showing or details in self._seen:
            return
        from PySide6.QtWidgets import QPlainTextEdit

        self._seen.add(details)
        self._is_showing = True
        dialog = Dialog(self.window, "Something went wrong")
        dialog.finished.connect(self._closed)
        words = f"This is a fault in Groundplan. What you saved is safe, and you can go on.\nThe log is {self._path}"
        text = described(QPlainTextEdit(details, readOnly=True, tabChangesFocus=True), "Details", "What to report")
        copy = dialog.stay_button("Copy details", lambda: QApplication.clipboard().setText(details))
        buttons = row(copy, STRETCH, dialog.stay_button("Go on", dialog.accept, is_default=True))
        dialog.open_with(selectable(label(words, wrap=True)), text, buttons, grow=text, width=640, height=420)

    def _closed(self) -> None:
        self._is_showing = False

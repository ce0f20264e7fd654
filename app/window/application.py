"""Runs the window until it closes."""

import gc
import signal
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from app.widgets.theme import STYLE
from app.window.crash_report import CrashReporter
from app.window.main_window import MainWindow
from engine.files.folders import user_folders


class Application(QApplication):
    window: MainWindow | None = None

    def set_window(self, window: MainWindow) -> None:
        self.window = window
        # When the user logs off, the system may end the process right after this, with no close event.
        self.commitDataRequest.connect(window.save_session, Qt.ConnectionType.DirectConnection)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked file as an event, not as an argument."""
        if isinstance(event, QFileOpenEvent) and self.window:
            self.window.open_path(Path(event.file()))
        return super().event(event)


def run_application(paths: Sequence[Path], *, is_check: bool) -> int:
    # The style comes first, or each widget would be styled twice.
    application = Application(["groundplan", "-style", STYLE])
    application.setApplicationName("Groundplan")
    application.setDesktopFileName("groundplan")
    folders = user_folders()
    reporter = CrashReporter(folders.logs)
    window = reporter.window = MainWindow(folders)
    application.set_window(window)
    window.show()
    if is_check:
        from app.window.check import WindowCheck

        WindowCheck(window)
    for path in paths:
        window.open_path(path)

    def end() -> None:
        window.force_close()
        application.exit()

    # Python only sees signals while it runs, so a timer wakes it.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            # Not at once: a handler can run in the middle of any other Python code.
            signal.signal(getattr(signal, name), lambda *_: QTimer.singleShot(0, end))
    waker = QTimer(interval=500)
    waker.timeout.connect(lambda: None)
    waker.start()
    # Nothing loaded so far becomes garbage. Freezing it keeps the collector's pauses short.
    gc.freeze()
    gc.enable()
    status = application.exec()
    window.services.close()
    reporter.close()
    return status

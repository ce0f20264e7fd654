"""Starts the window, here and in version 2.0.0 alike.

Once its tab has painted a result, it prints the milliseconds of CPU time and the modules that are loaded.
"""

import os
import sys
from time import process_time
from types import SimpleNamespace

from app.main import main


def watch(window):
    from PySide6.QtCore import QTimer

    def step():
        document = window.tab.document
        if not (document.result or window.jobs.running):
            document.generate()
        elif document.result and window.windowHandle().isExposed():
            window.repaint()
            try:
                print(process_time() * 1000, *sys.modules, flush=True)
            finally:  # also if the reader has gone
                os._exit(0)

    QTimer(window, interval=5, timeout=step).start()


# The check of 2.0.0 always goes to the Zone map tab first, so this takes its place.
sys.modules["app.window.check"] = SimpleNamespace(WindowCheck=watch)
main(["--check-window"])

"""Lets a command paint, with or without a display."""

import sys

from app.qt_libraries import install_command, missing_libraries_message
from engine.errors import GroundplanError


def start_painting() -> None:
    if command := install_command(for_window=False):
        raise GroundplanError(missing_libraries_message(command))
    from PySide6.QtGui import QGuiApplication

    if QGuiApplication.instance() is None:
        # Windows and macOS always have their own platform, and only that one finds their fonts.
        QGuiApplication(["groundplan", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])

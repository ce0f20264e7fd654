"""Checks that a window can open. Qt aborts the process when it cannot, so this comes before any of Qt."""

import builtins
import ctypes
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from app.qt_libraries import forget_stale_wayland, has_display, install_command, missing_libraries_message
from engine.errors import GroundplanError

_NO_DISPLAY = """There is no display here, so the window cannot open. The commands work without one:
    groundplan map -o map.png
    groundplan tokens --profile "Balanced Random"
    groundplan --help"""


def open_window(paths: Sequence[Path], *, is_check: bool = False) -> int:
    if sys.platform == "linux":
        forget_stale_wayland()
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    needs_x = sys.platform == "linux" and (platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY")))
    if not has_display():
        raise GroundplanError(_NO_DISPLAY)
    if command := install_command(for_window=needs_x):
        raise GroundplanError(missing_libraries_message(command))
    gc.disable()  # until the window is up: loading makes many objects and no garbage
    # These import faster from here: deep in a chain of imports, Python 3.11 keeps mapping and unmapping its stack.
    for library in ("numpy", "tomllib"):
        import_module(library)
    _load_qt()
    from app.window.application import run_application

    if needs_x:
        # The connection stays open: an X server with no other client resets when its last one leaves.
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
            raise GroundplanError(_NO_DISPLAY)
    return run_application(paths, is_check=is_check)


def _load_qt() -> None:
    """Without PySide's import hook. It reads the source of every module, for a `__feature__` that none here uses."""
    import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)

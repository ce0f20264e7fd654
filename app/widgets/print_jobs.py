"""Takes back a print job that has begun."""

import ctypes
import sys

import shiboken6
from PySide6.QtGui import QPaintEngine
from PySide6.QtPrintSupport import QPrinter

# Already loaded. Named in the call itself, PyInstaller would bundle it a second time.
_LIBRARY = "Qt6PrintSupport.dll"
# QWin32PrintEngine::getDC, which PySide does not wrap.
_GET_DC = "?getDC@QWin32PrintEngine@@QEBAPEAUHDC__@@XZ"


def withdraw(printer: QPrinter) -> bool:
    """Call it before the painter ends. Returns whether the system has dropped the job."""
    engine = printer.paintEngine()
    # There, QPrinter.abort does nothing.
    if sys.platform == "win32" and engine.type() == QPaintEngine.Type.Windows:
        try:
            get_dc = ctypes.CDLL(_LIBRARY)[_GET_DC]
        except (OSError, AttributeError):  # It is not in Qt's public interface.
            return False
        get_dc.restype = ctypes.c_void_p
        context = get_dc(ctypes.c_void_p(shiboken6.getCppPointer(engine)[0]))
        return bool(ctypes.windll.gdi32.AbortDoc(ctypes.c_void_p(context)) > 0)
    return printer.abort()

"""Keeps a painter's saves and restores in pairs."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QPainter


@contextmanager
def restoring(painter: QPainter) -> Iterator[None]:
    """Also after a cancel or Ctrl-C: Qt complains of a painter that ends with a saved state."""
    try:
        painter.save()
        yield
    finally:
        painter.restore()

"""Thousands of polygons as one path, in one call. Qt offers that only by way of the path's stream format."""

import struct

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream
from PySide6.QtGui import QPainterPath

_ELEMENT = np.dtype([("kind", ">i4"), ("x", ">f8"), ("y", ">f8")])
_MOVE_TO, _LINE_TO = 0, 1
_WINDING_FILL = 1


def polygons_path(xs: np.ndarray, ys: np.ndarray) -> QPainterPath:
    """Each row holds one polygon's corners, and ends with the first again."""
    elements = np.empty(xs.shape, _ELEMENT)
    elements["kind"] = _LINE_TO
    elements["kind"][:, 0] = _MOVE_TO
    elements["x"], elements["y"] = xs, ys
    path = QPainterPath()
    if elements.size:
        data = struct.pack(">i", elements.size) + elements.tobytes() + struct.pack(">ii", 0, _WINDING_FILL)
        QDataStream(QByteArray(data)) >> path
    return path

"""Thousands of points as one path, in one call. Qt offers that only by way of the path's stream format."""

import struct
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, Qt
from PySide6.QtGui import QPainterPath

MOVE_TO, LINE_TO = 0, 1

# A stream holds the number of elements, the elements, and an ending.
_ELEMENT = np.dtype([("kind", ">i4"), ("point", ">f8", 2)])
_COUNT = struct.Struct(">i")
_ENDING = struct.pack(">ii", 0, Qt.FillRule.WindingFill.value)


def paths_through(points: np.ndarray, kinds: np.ndarray, starts: Sequence[int]) -> list[QPainterPath]:
    """Each row of `points` is an x and a y, which a path moves or draws to. A new path begins at each of `starts`."""
    elements, paths = np.empty(len(points), _ELEMENT), [QPainterPath() for _ in starts]
    elements["kind"], elements["point"] = kinds, points
    data, size, pieces = elements.view(np.uint8).data, _ELEMENT.itemsize, list[bytes | memoryview]()
    for start, end in pairwise([*starts, len(points)]):
        pieces += _COUNT.pack(end - start), data[start * size : end * size], _ENDING
    stream = QDataStream(QByteArray(b"".join(pieces)))
    for path in paths:
        stream >> path
    return paths


def path_through(points: np.ndarray, kinds: np.ndarray) -> QPainterPath:
    return paths_through(points, kinds, [0])[0] if len(points) else QPainterPath()


def points_of(path: QPainterPath) -> tuple[np.ndarray, np.ndarray]:
    """With the kind of each, as `path_through` takes them."""
    data = QByteArray()
    QDataStream(data, QDataStream.OpenModeFlag.WriteOnly) << path
    # Not `elementCount`: a path that only moves, as a space's does on Windows, is written with no elements.
    [count] = _COUNT.unpack_from(data.data())
    elements = np.frombuffer(data.data(), _ELEMENT, count, offset=_COUNT.size)
    return elements["point"].astype(float), elements["kind"]


def polygons_path(xs: np.ndarray, ys: np.ndarray) -> QPainterPath:
    """Each row holds one polygon's corners, and ends with the first again."""
    kinds = np.full(xs.shape, LINE_TO)
    kinds[:, 0] = MOVE_TO
    return path_through(np.stack([xs.ravel(), ys.ravel()], axis=1), kinds.ravel())

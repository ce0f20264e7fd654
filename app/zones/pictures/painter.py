"""Paints part of a map, for the screen and for every picture. A plot is `cell` dots wide, from the origin.

Plots that are large enough are filled as shapes, a run of plots at a time. Smaller ones are sampled
into an image, so that the cost follows the picture's size and not the map's.
"""

import struct
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from app.painting.text import is_dark
from app.zones.pictures.art import BORDER_COLOUR, BORDER_ON_DARK, Look, MapArt
from app.zones.pictures.labels import paint_ids
from app.zones.pictures.patterns import pattern_tile
from engine.zones.grids import Grid, Mask, find_runs, only_these

SMALLEST_SHAPE = 6  # grains

_PATH_ELEMENT = np.dtype([("kind", ">i4"), ("x", ">f8"), ("y", ">f8")])
_WINDING_FILL = 1
_BAND_ROWS = 128


def plots_under(dots: QRectF | QRect, cell: float, grid: Grid) -> QRect:
    left, top = floor(dots.x() / cell), floor(dots.y() / cell)
    right, bottom = ceil((dots.x() + dots.width()) / cell), ceil((dots.y() + dots.height()) / cell)
    return QRect(left, top, right - left, bottom - top).intersected(QRect(0, 0, grid.shape[1], grid.shape[0]))


def paint_map(painter: QPainter, art: MapArt, area: QRect, cell: float, look: Look) -> None:
    if area.isEmpty():
        return
    painter.save()
    if cell >= SMALLEST_SHAPE * look.grain:
        _paint_shapes(painter, art, area, cell, look)
    else:
        _paint_samples(painter, art, area, cell, look)
    if look.ids:
        paint_ids(painter, art, area, cell, look)
    painter.restore()


def border_width(cell: float, unit: float) -> int:
    return max(1, round(min(cell / 8, 2 * unit)), round(cell / 16))


def _boxes_path(left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray) -> QPainterPath:
    """Thousands of rectangles in one call, by way of the path's stream format."""
    elements = np.empty((len(left), 5), _PATH_ELEMENT)
    elements["kind"] = (0, 1, 1, 1, 1)
    elements["x"] = np.stack([left, right, right, left, left], axis=1)
    elements["y"] = np.stack([top, top, bottom, bottom, top], axis=1)
    path = QPainterPath()
    if elements.size:
        data = struct.pack(">i", elements.size) + elements.tobytes() + struct.pack(">ii", 0, _WINDING_FILL)
        QDataStream(QByteArray(data)) >> path
    return path


def _lines_path(level: Mask, upright: Mask, area: QRect, cell: float, width: float) -> QPainterPath:
    """Lines along the top edges of the plots in `level`, and along the left edges of those in `upright`."""
    across, down = find_runs(level), find_runs(upright.T)
    before = width // 2
    left = (np.concatenate([across.start, down.row]) + area.left()) * cell - before
    top = (np.concatenate([across.row, down.start]) + area.top()) * cell - before
    right = (np.concatenate([across.end, down.row]) + area.left()) * cell - before + width
    bottom = (np.concatenate([across.row, down.end]) + area.top()) * cell - before + width
    return _boxes_path(left, top, right, bottom)


def _edges(around: np.ndarray) -> tuple[Mask, Mask]:
    return around[1:, 1:-1] != around[:-1, 1:-1], around[1:-1, 1:] != around[1:-1, :-1]


def _with_neighbours(grid: Grid, area: QRect) -> Grid:
    """The area with a ring of one plot around it, empty where that is off the map."""
    top, left, bottom, right = area.top() - 1, area.left() - 1, area.bottom() + 2, area.right() + 2
    missing = ((int(top < 0), int(bottom > grid.shape[0])), (int(left < 0), int(right > grid.shape[1])))
    return np.pad(grid[max(top, 0) : bottom, max(left, 0) : right], missing)


def _paint_shapes(painter: QPainter, art: MapArt, area: QRect, cell: float, look: Look) -> None:
    around = _with_neighbours(art.grid, area)
    whole = QRectF(area.x() * cell, area.y() * cell, area.width() * cell, area.height() * cell)
    painter.fillRect(whole, QColor(look.paper))
    runs = find_runs(art.type_numbers[around[1:-1, 1:-1]])
    left, right, top = (runs.start + area.x()) * cell, (runs.end + area.x()) * cell, (runs.row + area.y()) * cell
    for number in np.unique(runs.value).tolist():
        own = runs.value == number
        painter.fillPath(
            _boxes_path(left[own], top[own], right[own], top[own] + cell), art.brush(number - 1, look, cell)
        )

    line = (
        QColor(128, 128, 128, 40)
        if is_dark(look.paper)
        else QColor(0, 0, 0, 90 if look.is_paper and cell > 100 else 26)
    )
    hair = max(1, round(look.unit / 2), round(cell / 80))
    for column in range(area.left(), area.right() + 1):
        painter.fillRect(QRectF(column * cell, whole.top(), hair, whole.height()), line)
    for row in range(area.top(), area.bottom() + 1):
        painter.fillRect(QRectF(whole.left(), row * cell, whole.width(), hair), line)

    width = border_width(cell, look.unit)
    if look.borders:
        level, upright = _edges(around)
        painter.fillPath(_lines_path(level, upright, area, cell, width), QColor(BORDER_COLOUR))
        if (dark := art.is_dark[around]).any():
            level, upright = level & (dark[1:, 1:-1] | dark[:-1, 1:-1]), upright & (dark[1:-1, 1:] | dark[1:-1, :-1])
            painter.fillPath(_lines_path(level, upright, area, cell, width), QColor(BORDER_ON_DARK))
    for colour, zone_ids in look.marked:
        bold = width + round(2 * look.unit)
        painter.fillPath(_lines_path(*_edges(only_these(zone_ids)[around]), area, cell, bold), QColor(colour))


def _paint_samples(painter: QPainter, art: MapArt, area: QRect, cell: float, look: Look) -> None:
    def samples(first: int, count: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Each grain's number and plot, with one more before them to find borders by."""
        grains = np.arange(floor(first * cell / look.grain) - 1, ceil((first + count) * cell / look.grain))
        return grains[1:], ((grains + 0.5) * look.grain / cell).astype(np.intp).clip(0, size - 1)

    ys, rows = samples(area.top(), area.height(), art.grid.shape[0])
    xs, columns = samples(area.left(), area.width(), art.grid.shape[1])
    ids = art.grid[rows].take(columns, axis=1)
    pixels = _fill(art, ids[1:, 1:], xs, ys, look)

    def changes(values: np.ndarray) -> Mask:
        changed: Mask = (values[1:, 1:] != values[:-1, 1:]) | (values[1:, 1:] != values[1:, :-1])
        return changed

    # At a pixel or two a plot, a full border would hide the plot itself, so it only shades it.
    if look.borders:
        edge = changes(ids)
        places, flat = np.flatnonzero(edge), pixels.reshape(-1)
        shaded = flat[places] >> 1 & 0x7F7F7F
        shaded += (shaded >> 2 & 0x1F1F1F) * (cell < 3 * look.grain)
        on_dark = art.is_dark[ids[1:, 1:][edge]] if art.is_dark.any() else False
        flat[places] = shaded + np.uint32(0x606060) * on_dark | 0xFF000000
    for colour, zone_ids in look.marked:
        edge = changes(only_these(zone_ids)[ids])
        edge[:-1] |= edge[1:]
        edge[:, :-1] |= edge[:, 1:]
        pixels[edge] = QColor(colour).rgb()
    image = QImage(pixels.reshape(-1).data, len(xs), len(ys), QImage.Format.Format_RGB32)
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    painter.scale(look.grain, look.grain)
    if not look.is_paper:
        painter.drawImage(int(xs[0]), int(ys[0]), image)
    # Paper compresses an image while holding up other threads, so it gets bands, overlapping to leave no seam.
    for top in range(0, len(ys), _BAND_ROWS) if look.is_paper else ():
        painter.drawImage(int(xs[0]), int(ys[top]), image.copy(0, top, len(xs), min(_BAND_ROWS + 1, len(ys) - top)))
    painter.scale(1 / look.grain, 1 / look.grain)


def _fill(art: MapArt, ids: Grid, xs: np.ndarray, ys: np.ndarray, look: Look) -> np.ndarray:
    if not look.patterns:
        colours = np.array([QColor(colour).rgb() for colour in (look.paper, *art.colours)], np.uint32)
        return colours[art.type_numbers].take(ids)
    period = max(4, look.pattern_period(1) // look.grain)
    side = 2 * period
    tiles = [np.full(side * side, QColor(look.paper).rgb(), np.uint32)]
    tiles += [np.frombuffer(pattern_tile(*entry, period).constBits(), np.uint32) for entry in enumerate(art.colours)]
    places = (art.type_numbers.astype(np.intp) * side * side).take(ids)
    places += (ys % side * side)[:, None]
    places += xs % side
    return np.concatenate(tiles).take(places)

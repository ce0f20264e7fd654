"""Paints square plots, a run of them at a time."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from app.zones.pictures.art import BORDER_COLOUR, BORDER_ON_DARK, MapArt, PlotOptions
from app.zones.pictures.dots import in_dots, plots_under
from app.zones.pictures.paths import polygons_path
from app.zones.pictures.plot_ids import id_stamps, paint_ids_singly, paint_inks, wants_text
from app.zones.pictures.renderer import Renderer
from engine.zones.grid.shape import Plot
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import Grid, Mask, PlotBlock, find_runs, only_these


class _Edges(NamedTuple):
    """Some top edges of a block's plots and the row below, and some left edges of them and the column to the right."""

    top: Mask
    left: Mask


class SquareRenderer(Renderer):
    def paint_plots(self, painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
        whole = in_dots(art.shape.bounds(block), cell)
        painter.fillRect(whole, QColor(options.paper))
        _paint_types(painter, art, block, cell, options)
        colour, hair = options.grid_line_colour(cell), options.grid_line_width(cell)
        for column in range(block.left, block.right):
            painter.fillRect(QRectF(column * cell, whole.top(), hair, whole.height()), colour)
        for row in range(block.top, block.bottom):
            painter.fillRect(QRectF(whole.left(), row * cell, whole.width(), hair), colour)
        _paint_borders(painter, art, block, cell, options)
        if options.ids:
            self._paint_ids(painter, art, block, cell, options)

    def _paint_ids(self, painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
        ids = block.cut_from(art.grid)
        if wants_text(ids.size, cell, options):
            paint_ids_singly(painter, art, block, cell, options)
            return
        side, (rows, columns) = round(cell), ids.shape
        # From a stamp for each plot to rows of pixels: each row of plots gives `side` of them.
        stamps, choices = id_stamps(art, ids, side, options)
        inks = stamps[choices].swapaxes(1, 2).reshape(rows * side, columns * side)
        paint_inks(painter, QPointF(block.left * side, block.top * side), inks)

    def fill_plots(self, painter: QPainter, plots: Collection[Plot], cell: float, colour: QColor) -> None:
        for column, row in plots:
            painter.fillRect(QRectF(column * cell, row * cell, cell, cell), colour)

    def outline_patch(self, painter: QPainter, patch: Collection[Plot], cell: float) -> None:
        (left, top), (right, bottom) = min(patch), max(patch)
        painter.drawRect(QRectF(left * cell, top * cell, (right + 1 - left) * cell, (bottom + 1 - top) * cell))

    def tile_size(self, cell: int) -> tuple[int, int]:
        return cell, cell

    def paint_tiles(
        self, painter: QPainter, art: MapArt, tiles: Grid, part: QRect, cell: int, options: PlotOptions
    ) -> None:
        # Square tiles in rows are a map themselves.
        tileset = art.showing(tiles, SquareShape(tiles.shape[1], tiles.shape[0]))
        block = plots_under(part, cell, tileset.shape)
        self.paint_plots(painter, tileset, block, cell, options)

    def tiled_layout(self, cell: int) -> str:
        return 'orientation="orthogonal"'


def _paint_types(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
    runs = find_runs(art.type_numbers[block.cut_from(art.grid)])
    left, right, top = (runs.start + block.left) * cell, (runs.end + block.left) * cell, (runs.row + block.top) * cell
    for number in sorted(set(runs.value.tolist())):  # np.unique would load numpy.ma, which slows the start
        own = runs.value == number
        boxes = _boxes_path(left[own], top[own], right[own], top[own] + cell)
        painter.fillPath(boxes, art.brush(number - 1, options, cell))


def _paint_borders(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
    around, width = _with_neighbours(art.grid, block), options.border_width(cell)
    if options.borders:
        borders = _edges_where(np.not_equal, around)
        painter.fillPath(_lines_path(borders, block, cell, width), QColor(BORDER_COLOUR))
        if (dark := art.is_dark[around]).any():
            beside_dark = _edges_where(np.logical_or, dark)
            on_dark = _Edges(borders.top & beside_dark.top, borders.left & beside_dark.left)
            painter.fillPath(_lines_path(on_dark, block, cell, width), QColor(BORDER_ON_DARK))
    for colour, zone_ids in options.outlined:
        outline = _edges_where(np.not_equal, only_these(zone_ids)[around])
        painter.fillPath(_lines_path(outline, block, cell, options.outline_width(cell)), QColor(colour))


def _with_neighbours(grid: Grid, block: PlotBlock) -> Grid:
    """The block with a ring of one plot around it, empty where that is off the map."""
    top, left, bottom, right = block.top - 1, block.left - 1, block.bottom + 1, block.right + 1
    missing = ((int(top < 0), int(bottom > grid.shape[0])), (int(left < 0), int(right > grid.shape[1])))
    return np.pad(grid[max(top, 0) : bottom, max(left, 0) : right], missing)


def _edges_where(holds: np.ufunc, around: np.ndarray) -> _Edges:
    """The edges for which something holds of the values on their two sides."""
    return _Edges(holds(around[1:, 1:-1], around[:-1, 1:-1]), holds(around[1:-1, 1:], around[1:-1, :-1]))


def _lines_path(edges: _Edges, block: PlotBlock, cell: float, width: float) -> QPainterPath:
    across, down = find_runs(edges.top), find_runs(edges.left.T)
    before = width // 2
    left = (np.concatenate([across.start, down.row]) + block.left) * cell - before
    top = (np.concatenate([across.row, down.start]) + block.top) * cell - before
    right = (np.concatenate([across.end, down.row]) + block.left) * cell - before + width
    bottom = (np.concatenate([across.row, down.end]) + block.top) * cell - before + width
    return _boxes_path(left, top, right, bottom)


def _boxes_path(left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray) -> QPainterPath:
    xs, ys = np.stack([left, right, right, left, left], axis=1), np.stack([top, top, bottom, bottom, top], axis=1)
    return polygons_path(xs, ys)

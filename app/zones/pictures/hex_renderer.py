"""Paints hexes of either orientation."""

from collections.abc import Collection
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF

from app.painting.state import restoring
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import clip_to_hexagon, in_dots
from app.zones.pictures.hex_layout import Bricks, HexLayout, by_halves, lay_bricks
from app.zones.pictures.hex_lines import beyond_sides, choose_lines, line_bricks, pens_for, stroke_lines
from app.zones.pictures.plot_ids import id_pictures, paint_id_as_text, paint_ids_singly
from app.zones.pictures.renderer import Renderer
from engine.zones.grid.hex_shape import HALF_SIDE, ROW_PITCH
from engine.zones.grid.shape import Plot
from engine.zones.grid.zone_ids import Grid, Mask, PlotBlock, find_runs

_AROUND = [0, 1, 2, 3, 4, 5, 0]


class _Patch(NamedTuple):
    """Pointy-topped plots from an even row on, which may reach off the map."""

    block: PlotBlock
    ids: Grid
    is_on_map: Mask

    @property
    def inner(self) -> PlotBlock:
        """The plots that know all their neighbours."""
        return PlotBlock(self.block.left + 1, self.block.top + 1, self.block.right - 1, self.block.bottom - 1)


class HexRenderer(Renderer):
    id_share = ROW_PITCH
    has_clear_corners = True

    def __init__(self, *, is_flat: bool) -> None:
        self._is_flat = is_flat

    def _layout(self, cell: float, *, is_paper: bool = False) -> HexLayout:
        return HexLayout(cell, self._is_flat, is_snapped=not is_paper and cell % 1 == 0)

    def paint_plots(self, painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
        layout = self._layout(cell, is_paper=options.is_paper)
        near = in_dots(art.shape.bounds(block), cell).adjusted(-cell, -cell, cell, cell)
        paper = (near & in_dots(art.shape.extent, cell)).toRect()
        patch = _patch_around(art, block, is_flat=self._is_flat)
        brushes = [
            QBrush(QColor(options.paper)),
            *(art.brush(index, options, cell) for index in range(len(art.colours))),
        ]
        with restoring(painter):
            painter.setClipRect(paper, Qt.ClipOperation.IntersectClip)
            clip_to_hexagon(painter, art.shape, cell)
            painter.fillRect(paper, brushes[0])
            _paint_types(painter, layout, patch.block, art.type_numbers[patch.ids], brushes)
        sides, pens = choose_lines(art, patch.ids, patch.is_on_map, options)[:, 1:-1, 1:-1], pens_for(options, cell)
        if layout.is_stamped:
            ids = [_id_bricks(layout, art, patch.ids[1:-1, 1:-1], options)] if options.ids else []
            lay_bricks(painter, layout, patch.inner, [line_bricks(layout, patch.inner, sides, pens), *ids])
            return
        stroke_lines(painter, layout, patch.inner, sides, pens)
        if options.ids:
            paint_ids_singly(painter, art, block, cell, options, self.id_share)

    def _corners(self, plots: Collection[Plot], layout: HexLayout) -> tuple[np.ndarray, np.ndarray]:
        columns, rows = np.array(list(plots), np.intp).reshape(-1, 2).T
        along, across = layout.corners(rows, columns) if self._is_flat else layout.corners(columns, rows)
        return along[:, _AROUND], across[:, _AROUND]

    def fill_plots(self, painter: QPainter, plots: Collection[Plot], cell: float, colour: QColor) -> None:
        layout = self._layout(cell)
        painter.fillPath(layout.path(*self._corners(plots, layout)), colour)

    def outline_patch(self, painter: QPainter, patch: Collection[Plot], cell: float) -> None:
        layout = self._layout(cell)
        rings = np.stack(self._corners(patch, layout), axis=2).tolist()
        sides = {(*ring[side], *ring[side + 1]) for ring in rings for side in range(6)}
        # A side between two plots of the patch is there both ways.
        outer = np.array([side for side in sides if side[2:] + side[:2] not in sides])
        pen = QPen(painter.pen())
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        with restoring(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(layout.path(outer[:, ::2], outer[:, 1::2]), pen)

    def tile_size(self, cell: int) -> tuple[int, int]:
        tip, side = _tile_lengths(cell)
        return (side + 2 * tip, cell) if self._is_flat else (cell, side + 2 * tip)

    def paint_tiles(
        self, painter: QPainter, art: MapArt, tiles: Grid, part: QRect, cell: int, options: PlotOptions
    ) -> None:
        (width, height), (tip, side) = self.tile_size(cell), _tile_lengths(cell)
        along, across = (cell / 2, cell, cell, cell / 2, 0, 0), (0, tip, tip + side, 2 * tip + side, tip + side, tip)
        corners = zip(across, along, strict=True) if self._is_flat else zip(along, across, strict=True)
        hexagon = QPolygonF([QPointF(x, y) for x, y in corners])
        first = part.top() // height
        for row, column in (np.argwhere(tiles[first : part.bottom() // height + 1]) + np.array([first, 0])).tolist():
            zone_id, box = int(tiles[row, column]), QRectF(column * width, row * height, width, height)
            outline = hexagon.translated(box.topLeft())
            # With hard edges, tiles meet without a gap.
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(art.brush(int(art.type_numbers[zone_id]) - 1, options, cell))
            painter.drawPolygon(outline)
            with restoring(painter):
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setClipRect(box)
                # Half of the line is outside the tile.
                painter.setPen(QPen(options.grid_line_colour(cell), 2 * options.grid_line_width(cell)))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawPolygon(outline)
            if options.ids:
                paint_id_as_text(
                    painter, art, zone_id, [(box.center().x(), box.center().y())], cell * self.id_share, options
                )

    def tiled_layout(self, cell: int) -> str:
        side, axis = _tile_lengths(cell)[1], "x" if self._is_flat else "y"
        return f'orientation="hexagonal" hexsidelength="{side}" staggeraxis="{axis}" staggerindex="odd"'

    def tiled_scale(self, cell: int) -> tuple[float, float]:
        """Tiled's hexes are whole pixels, and so a little wider or higher than true ones."""
        stretched = sum(_tile_lengths(cell)) / ROW_PITCH
        return (stretched, cell) if self._is_flat else (cell, stretched)


def _tile_lengths(cell: int) -> tuple[int, int]:
    """Of a tile's tip and its side. Tiled lays tiles without gaps only if the side and the whole are even."""
    return ceil(HALF_SIDE * cell), 2 * round(HALF_SIDE * cell)


def _patch_around(art: MapArt, block: PlotBlock, *, is_flat: bool) -> _Patch:
    """At least two plots wider all round."""
    grid, inside = (art.grid.T, art.shape.inside.T) if is_flat else (art.grid, art.shape.inside)
    block = PlotBlock(block.top, block.left, block.bottom, block.right) if is_flat else block
    left, top, right, bottom = wider = PlotBlock(
        block.left - 2, block.top // 2 * 2 - 2, block.right + 2, block.bottom + 2
    )
    cut = np.s_[max(top, 0) : bottom, max(left, 0) : right]
    part = grid[cut]
    ids, is_on_map = np.zeros((bottom - top, right - left), np.uint16), np.zeros((bottom - top, right - left), bool)
    place = np.s_[max(-top, 0) : max(-top, 0) + part.shape[0], max(-left, 0) : max(-left, 0) + part.shape[1]]
    ids[place], is_on_map[place] = part, inside[cut]
    return _Patch(wider, ids, is_on_map)


def _id_bricks(layout: HexLayout, art: MapArt, ids: Grid, options: PlotOptions) -> Bricks:
    side, cell = layout.brick_height, int(layout.cell)
    stamps, choices = id_pictures(art, ids, side, options)
    pictures, before = np.zeros((len(stamps), side, cell), np.uint32), ceil((cell - side) / 2)
    pictures[:, :, before : before + side] = stamps.swapaxes(1, 2) if layout.is_flat else stamps
    return Bricks(pictures, choices, 0)


def _paint_types(
    painter: QPainter, layout: HexLayout, block: PlotBlock, types: np.ndarray, brushes: list[QBrush]
) -> None:
    """Runs of plots as boxes from their shoulders to those of the next row, and then the tips that those hid."""

    def fill(numbers: np.ndarray, along: np.ndarray, across: np.ndarray) -> None:
        for number in np.unique(numbers).tolist():
            painter.fillPath(layout.path(along[numbers == number], across[numbers == number]), brushes[number])

    # Boxes lie level in the picture, as upright ones are several times slower to fill.
    halves = by_halves(types, block.top)
    if layout.is_flat:
        half, first_row, end_row, numbers = find_runs(halves.T)
        first_half, end_half = half, half + 1
    else:
        first_row, first_half, end_half, numbers = find_runs(halves)
        end_row = first_row + 1
    left, right = (layout.along(2 * block.left + each) for each in (first_half, end_half))
    top, bottom = (layout.seam_above(block.top + each) + layout.tip for each in (first_row, end_row))
    fill(numbers, np.stack([left, right, right, left, left], 1), np.stack([top, top, bottom, bottom, top], 1))
    beyond = beyond_sides(types)
    rows, columns = np.nonzero((types != beyond[0]) | (types != beyond[-1]))
    along, across = (each[:, [0, 1, 0, 5, 0]] for each in layout.corners(columns + block.left, rows + block.top))
    # Each tip reaches down to the plot's centre, or smoothing would leave a hairline at its foot.
    across[:, 2] += 4 * layout.tip
    fill(types[rows, columns], along, across)

"""Paints hexes of either orientation."""

from collections.abc import Collection
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF

from app.painting.state import restoring
from app.zones.pictures.art import Look, MapArt
from app.zones.pictures.dots import in_dots
from app.zones.pictures.hex_layout import HexLayout
from app.zones.pictures.hex_lines import beyond_sides, choose_lines, pens_for, stamp_lines, stroke_lines
from app.zones.pictures.plot_ids import id_pictures, paint_id_as_text, paint_ids_as_text
from app.zones.pictures.renderer import Renderer
from engine.zones.grids import Block, Grid, Mask, find_runs
from engine.zones.hex_shape import HALF_SIDE, ROW_PITCH
from engine.zones.shape import Plot

# In dots. Larger plots are few, and their stamps would take much memory.
_LARGEST_STAMPED_PLOT = 400
# In pixels of an ordinary screen. The size alone decides, so that all strips of a picture agree.
_LARGEST_STAMPED_ID = 64
_AROUND = [0, 1, 2, 3, 4, 5, 0]


class HexRenderer(Renderer):
    id_share = ROW_PITCH

    def __init__(self, *, is_flat: bool) -> None:
        self._is_flat = is_flat

    def _layout(self, cell: float, *, is_paper: bool = False) -> HexLayout:
        return HexLayout(cell, self._is_flat, not is_paper and cell % 1 == 0 and cell <= _LARGEST_STAMPED_PLOT)

    def paint_plots(self, painter: QPainter, art: MapArt, block: Block, cell: float, look: Look) -> None:
        layout = self._layout(cell, is_paper=look.is_paper)
        wider, ids, is_on_map = _with_margin(layout.pointy_grid(art.grid), layout.pointy_block(block))
        paper = in_dots(art.shape.bounds(block), cell).adjusted(-cell, -cell, cell, cell)
        paper &= in_dots(art.shape.extent, cell)
        with restoring(painter):
            painter.setClipRect(paper.toRect(), Qt.ClipOperation.IntersectClip)
            painter.fillRect(paper.toRect(), QColor(look.paper))
            _paint_types(painter, layout, art, wider, ids, look)
        paint_lines = stamp_lines if layout.is_snapped else stroke_lines
        # The outermost plots do not know all their neighbours.
        inner = Block(wider.left + 1, wider.top + 1, wider.right - 1, wider.bottom - 1)
        paint_lines(
            painter, layout, inner, choose_lines(art, ids, is_on_map, look)[:, 1:-1, 1:-1], pens_for(look, cell)
        )

    def paint_plot_ids(self, painter: QPainter, art: MapArt, block: Block, cell: float, look: Look) -> None:
        layout = self._layout(cell, is_paper=look.is_paper)
        if not layout.is_snapped or cell > _LARGEST_STAMPED_ID * look.unit:
            paint_ids_as_text(painter, art, block, cell, look, self.id_share)
            return
        side = layout.brick_height
        pictures, choices = id_pictures(art, layout.pointy_grid(block.cut_from(art.grid)), side, look)
        bricks, before = np.zeros((len(pictures), side, int(cell)), np.uint32), ceil((cell - side) / 2)
        bricks[:, :, before : before + side] = pictures.swapaxes(1, 2) if self._is_flat else pictures
        layout.lay_bricks(painter, layout.pointy_block(block), bricks, choices, 0)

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

    def paint_tiles(self, painter: QPainter, art: MapArt, tiles: Grid, part: QRect, cell: int, look: Look) -> None:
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
            painter.setBrush(art.brush(int(art.type_numbers[zone_id]) - 1, look, cell))
            painter.drawPolygon(outline)
            with restoring(painter):
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setClipRect(box)
                painter.setPen(QPen(look.grid_line_colour(cell), look.grid_line_width(cell)))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawPolygon(outline)
            if look.ids:
                paint_id_as_text(painter, art, zone_id, [box.center()], cell * self.id_share, look)

    def tiled_layout(self, cell: int) -> str:
        side, axis = _tile_lengths(cell)[1], "x" if self._is_flat else "y"
        return f'orientation="hexagonal" hexsidelength="{side}" staggeraxis="{axis}" staggerindex="odd"'


def _tile_lengths(cell: int) -> tuple[int, int]:
    """Of a tile's tip and its side. Tiled lays tiles without gaps only if the side and the whole are even."""
    return ceil(HALF_SIDE * cell), 2 * round(HALF_SIDE * cell)


def _with_margin(grid: Grid, block: Block) -> tuple[Block, Grid, Mask]:
    """A block at least two plots wider all round that starts on an even row, its IDs, and which are on the map."""
    left, top, right, bottom = wider = Block(block.left - 2, block.top // 2 * 2 - 2, block.right + 2, block.bottom + 2)
    part = grid[max(top, 0) : bottom, max(left, 0) : right]
    ids, is_on_map = np.zeros((bottom - top, right - left), np.uint16), np.zeros((bottom - top, right - left), bool)
    place = np.s_[max(-top, 0) : max(-top, 0) + part.shape[0], max(-left, 0) : max(-left, 0) + part.shape[1]]
    ids[place], is_on_map[place] = part, True
    return wider, ids, is_on_map


def _paint_types(painter: QPainter, layout: HexLayout, art: MapArt, block: Block, ids: Grid, look: Look) -> None:
    """Runs of plots as boxes from their shoulders to those of the next row, and then the tips that those hid."""

    def fill(numbers: np.ndarray, along: np.ndarray, across: np.ndarray) -> None:
        for number in np.unique(numbers).tolist():
            brush = art.brush(number - 1, look, layout.cell) if number else QBrush(QColor(look.paper))
            painter.fillPath(layout.path(along[numbers == number], across[numbers == number]), brush)

    types = art.type_numbers[ids].astype(np.uint16)
    runs = find_runs(types)
    rows = runs.row + block.top
    left, right = (layout.along(2 * (block.left + each) + rows % 2) for each in (runs.start, runs.end))
    top, bottom = (layout.seam_above(each) + layout.tip for each in (rows, rows + 1))
    fill(runs.value, np.stack([left, right, right, left, left], 1), np.stack([top, top, bottom, bottom, top], 1))
    beyond = beyond_sides(types)
    rows, columns = np.nonzero((types != beyond[0]) | (types != beyond[-1]))
    along, across = (each[:, [0, 1, 0, 5, 0]] for each in layout.corners(columns + block.left, rows + block.top))
    # Each tip reaches down to the plot's centre, or smoothing would leave a hairline at its foot.
    across[:, 2] += 4 * layout.tip
    fill(types[rows, columns], along, across)

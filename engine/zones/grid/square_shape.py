"""The grid of squares, on which zones grow in 8 directions."""

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from math import ceil, floor, isqrt

import numpy as np

from engine.progress import Progress
from engine.zones.grid.shape import Coordinates, Plot, Point, Rectangle, Shape, Steps
from engine.zones.grid.zone_ids import Grid, Indices, Mask, PlotBlock, find_runs

# Down and right, in opposite pairs. Seeds depend on this order.
_ACROSS_EDGES = ((0, 1), (0, -1), (1, 0), (-1, 0))
_DIRECTIONS = (*_ACROSS_EDGES, (1, 1), (-1, -1), (1, -1), (-1, 1))


class SquareShape(Shape):
    kind = "square"
    lattice_weights = (1, 1)

    def line(self, start: Plot, end: Plot) -> list[Plot]:
        across, down = end[0] - start[0], end[1] - start[1]
        steps = max(abs(across), abs(down), 1)
        return [
            (round(start[0] + across * step / steps), round(start[1] + down * step / steps))
            for step in range(steps + 1)
        ]

    def patch(self, plot: Plot, across: int) -> list[Plot]:
        left, top = plot[0] - (across - 1) // 2, plot[1] - (across - 1) // 2
        block = self.plots_under(Rectangle(left, top, left + across, top + across))
        return list(product(range(block.left, block.right), range(block.top, block.bottom)))

    def neighbours(self, grid: Grid) -> list[Grid]:
        around = np.pad(grid, 1)
        return [around[1 + down :, 1 + right :][: self.height, : self.width] for down, right in _DIRECTIONS]

    def edge_neighbours(self, grid: Grid) -> list[Grid]:
        return self.neighbours(grid)[: len(_ACROSS_EDGES)]

    def widened(self, mask: Mask) -> Mask:
        tall = mask.copy()
        tall[1:] |= mask[:-1]
        tall[:-1] |= mask[1:]
        wide = tall.copy()
        wide[:, 1:] |= tall[:, :-1]
        wide[:, :-1] |= tall[:, 1:]
        return wide

    def lattice(self, columns: Steps, rows: Steps) -> tuple[Steps, Steps]:
        return columns, rows

    def disc_radius(self, plots: int) -> tuple[int, int]:
        radius = isqrt(plots * 113 // 355)  # 355/113 stands for pi
        return radius, radius

    def surroundings(self, mask: Mask) -> Callable[[int], Mask]:
        # How many plots of the mask lie above and to the left of each corner.
        before = np.zeros((self.height + 1, self.width + 1), np.int32)
        mask.cumsum(axis=1, dtype=np.int32, out=before[1:, 1:])
        for above, row in pairwise(before):  # numpy's own sum down the columns is far slower
            row += above
        columns, rows = np.arange(self.width), np.arange(self.height)

        def within(steps: int) -> Mask:
            top, bottom = np.maximum(rows - steps, 0), np.minimum(rows + steps + 1, self.height)
            left, right = np.maximum(columns - steps, 0), np.minimum(columns + steps + 1, self.width)
            strips = before[bottom] - before[top]
            near: Mask = strips.take(right, axis=1) > strips.take(left, axis=1)
            return near

        return within

    @property
    def _cells_a_row(self) -> int:
        return self.width + 2

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(down * self._cells_a_row + right for down, right in _DIRECTIONS[::2])

    @property
    def edge_strides(self) -> tuple[int, ...]:
        return self.strides[: len(_ACROSS_EDGES) // 2]

    def to_cells(self, grid: Grid, wall: int) -> Grid:
        cells = np.full((self.height + 2) * self._cells_a_row, wall, np.uint16)
        self.from_cells(cells)[:] = grid
        return cells

    def from_cells(self, cells: Grid) -> Grid:
        return cells.reshape(-1, self._cells_a_row)[1:-1, 1:-1]

    def cell_of(self, plot_number: int) -> int:
        row, column = divmod(plot_number, self.width)
        return (row + 1) * self._cells_a_row + column + 1

    def plot_numbers_of(self, cells: Steps) -> Indices:
        # Each row before a cell has two cells of wall.
        numbers: Indices = cells - 2 * (cells // self._cells_a_row) - (self.width + 1)
        return numbers

    def bounds(self, block: PlotBlock) -> Rectangle:
        return Rectangle(*block)

    def centre(self, plot: Plot) -> Point:
        return plot[0] + 0.5, plot[1] + 0.5

    def plot_at(self, point: Point) -> Plot:
        return floor(point[0]), floor(point[1])

    def plots_under(self, rectangle: Rectangle) -> PlotBlock:
        left, top = max(floor(rectangle.left), 0), max(floor(rectangle.top), 0)
        right, bottom = min(ceil(rectangle.right), self.width), min(ceil(rectangle.bottom), self.height)
        return PlotBlock(left, top, max(left, right), max(top, bottom))

    def sampled(self, grid: Grid, xs: Coordinates, ys: Coordinates) -> Grid:
        columns, rows = xs.astype(np.intp).clip(0, self.width - 1), ys.astype(np.intp).clip(0, self.height - 1)
        zones: Grid = grid[rows].take(columns, axis=1)
        return zones

    def whole_plots_within(self, width: float, height: float) -> tuple[float, float]:
        return floor(width), floor(height)

    def grid_lines(self) -> Iterator[tuple[Point, Point]]:
        yield from (((x, 0), (x, self.height)) for x in range(self.width))
        yield from (((0, y), (self.width, y)) for y in range(self.height))

    def borders(self, grid: Grid, progress: Progress) -> np.ndarray:
        to_right, to_left, below, above = self.edge_neighbours(grid)

        def facing(neighbours: Grid) -> Grid:
            progress(0)
            return np.where(grid != neighbours, grid, 0)

        top, bottom = find_runs(facing(above)), find_runs(facing(below))
        left, right = find_runs(facing(to_left).T), find_runs(facing(to_right).T)
        sides = (
            (top.value, top.start, top.row, top.end, top.row),
            (right.value, right.row + 1, right.start, right.row + 1, right.end),
            (bottom.value, bottom.end, bottom.row + 1, bottom.start, bottom.row + 1),
            (left.value, left.row, left.end, left.row, left.start),
        )
        return np.concatenate([np.stack(side, axis=1) for side in sides])

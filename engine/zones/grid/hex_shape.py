"""The grid of pointy-topped hexes, whose odd rows sit half a plot to the right. A plot is 1 from flat to flat."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import ceil, floor, isqrt, sqrt

import numpy as np

from engine.progress import Progress
from engine.zones.grid.shape import Coordinates, Plot, Point, Rectangle, Shape, Steps
from engine.zones.grid.zone_ids import Grid, Indices, Mask, PlotBlock

# Every corner lies on a lattice of half a plot across and half a side down.
HALF_SIDE = 1 / (2 * sqrt(3))
ROW_PITCH = 3 * HALF_SIDE
# From a plot's centre on that lattice, clockwise from the top.
CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
# East, west, south-east, north-west, south-west and north-east: rows down, and half plots to the right.
# Seeds depend on this order.
_DIRECTIONS = ((0, 2), (0, -2), (1, 1), (-1, -1), (1, -1), (-1, 1))
# For each direction, the corner at which the edge on that side starts.
_FIRST_CORNERS = (1, 4, 2, 5, 3, 0)
# From one plot to the next along each side of a hexagon, clockwise from the top, on the lattice of the corners.
_ALONG_THE_RIM = ((2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3))


class HexShape(Shape):
    kind = "hex"
    lattice_weights = (1, 3)

    @property
    def _middle(self) -> Plot:
        return self.width // 2, self.height // 2

    @property
    def inside(self) -> Mask:
        return _inside_hexagon(self) if self.is_hexagon else super().inside

    def steps_to_rim(self) -> Steps:
        if not self.is_hexagon:
            return super().steps_to_rim()
        radius, numbers = self.width // 2, np.arange(self.width, dtype=np.int32)
        xs, ys = self.lattice(numbers, numbers[:, None])
        halves, rows = np.abs(xs - 2 * radius - radius % 2), np.abs(ys - radius)
        steps: Steps = radius - np.maximum(rows, (halves + rows) // 2)
        return steps

    def contains(self, plot: Plot) -> bool:
        return _steps_between(plot, self._middle) <= self.width // 2 if self.is_hexagon else super().contains(plot)

    def nearest_plot(self, plot: Plot) -> Plot:
        column, row = super().nearest_plot(plot)
        if self.is_hexagon:
            radius = self.width // 2
            missing = abs(row - radius)
            first = (missing + radius % 2 - row % 2) // 2
            column = min(max(column, first), first + 2 * radius - missing)
        return column, row

    def continued(self, grid: Grid) -> Grid:
        if not self.is_hexagon:
            return grid
        firsts, plots = self.inside.argmax(axis=1)[:, None], self.inside.sum(axis=1)[:, None]
        return np.take_along_axis(grid, np.arange(self.width).clip(firsts, firsts + plots - 1), axis=1)

    def line(self, start: Plot, end: Plot) -> list[Plot]:
        (x, y), (end_x, end_y), steps = self.centre(start), self.centre(end), max(_steps_between(start, end), 1)
        # A line along an edge is nudged to one side of it.
        x, y, end_x, end_y = x + 1e-6, y + 2e-6, end_x + 1e-6, end_y + 2e-6
        points = ((x + (end_x - x) * step / steps, y + (end_y - y) * step / steps) for step in range(steps + 1))
        return list(map(self.plot_at, points))

    def patch(self, plot: Plot, across: int) -> list[Plot]:
        """A hexagon of plots. With an even size, its middle is a corner of the plot."""
        column, row = plot
        middle = [plot] if across % 2 else [plot, (column + 1, row), (column + row % 2, row + 1)]
        near = ((x, y) for x in range(column - across, column + across) for y in range(row - across, row + across))
        reach = (across - 1) // 2
        return [
            each for each in filter(self.contains, near) if any(_steps_between(each, own) <= reach for own in middle)
        ]

    def neighbours(self, grid: Grid) -> list[Grid]:
        around, found = np.pad(grid, 1), []
        for down, halves in _DIRECTIONS:
            zones = np.empty_like(grid)
            for parity in (0, 1):
                right = (halves + parity) // 2
                zones[parity::2] = around[1 + down :, 1 + right :][parity : self.height : 2, : self.width]
            found.append(zones)
        return found

    def widened(self, mask: Mask) -> Mask:
        # The flat hexes pass a transposed view, and arrays that are laid out alike combine much faster.
        wide = mask.copy(order="K")
        wide[:, 1:] |= mask[:, :-1]
        wide[:, :-1] |= mask[:, 1:]
        # The two plots that each plot touches in the rows above and below it.
        reached = mask.copy(order="K")
        reached[::2, :-1] |= mask[::2, 1:]
        reached[1::2, 1:] |= mask[1::2, :-1]
        wide[1:] |= reached[:-1]
        wide[:-1] |= reached[1:]
        return wide

    def lattice(self, columns: Steps, rows: Steps) -> tuple[Steps, Steps]:
        return 2 * columns + rows % 2, rows

    def disc_radius(self, plots: int) -> tuple[int, int]:
        # A plot's area and the pitch of the rows are both 97/112, and 355/113 stands for pi.
        return isqrt(plots * 113 * 97 // (355 * 112)), isqrt(plots * 113 * 112 // (355 * 97))

    def surroundings(self, mask: Mask) -> Callable[[int], Mask]:
        columns = np.arange(self.width, dtype=np.int32)
        steps = np.where(mask, 0, 2 * (self.width + self.height)).astype(np.int32)
        for row in steps:
            row[:] = np.minimum.accumulate(row - columns) + columns
            row[:] = np.minimum.accumulate((row + columns)[::-1])[::-1] - columns
        # A shortest way can run along a row first, and then straight down or up through the rows.
        for rows, before in ((range(1, self.height), -1), (range(self.height - 2, -1, -1), 1)):
            for number in rows:
                own, other = steps[number], steps[number + before] + 1
                np.minimum(own, other, out=own)
                near, far = (own[:-1], other[1:]) if number % 2 else (own[1:], other[:-1])
                np.minimum(near, far, out=near)
        return lambda most: steps <= most

    # In the cells, each pair of rows starts one cell earlier than it would for squares. That slant makes a step to
    # the south-east the same stride from an even row as from an odd one.

    @property
    def _cells_a_row(self) -> int:
        return self.width + 2

    @property
    def strides(self) -> tuple[int, ...]:
        return 1, self._cells_a_row, self._cells_a_row - 1

    def _row_pairs(self, cells: Grid) -> Grid:
        first, pair = self.cell_of(0), 2 * self._cells_a_row - 1
        return cells[first : first + (self.height + 1) // 2 * pair].reshape(-1, pair)

    def to_cells(self, grid: Grid, wall: int) -> Grid:
        if self.is_hexagon:
            grid = np.where(self.inside, grid, np.uint16(wall))
        cells = np.full((self.height + 4) * self._cells_a_row, wall, np.uint16)
        pairs = self._row_pairs(cells)
        pairs[:, : self.width] = grid[::2]
        pairs[: self.height // 2, self._cells_a_row : -1] = grid[1::2]
        return cells

    def from_cells(self, cells: Grid) -> Grid:
        pairs, grid = self._row_pairs(cells), np.empty((self.height, self.width), cells.dtype)
        grid[::2], grid[1::2] = pairs[:, : self.width], pairs[: self.height // 2, self._cells_a_row : -1]
        if self.is_hexagon:
            grid[~self.inside] = 0
        return grid

    def cell_of(self, plot_number: int) -> int:
        row, column = divmod(plot_number, self.width)
        return (row + 1) * self._cells_a_row - row // 2 + column + 1

    def plot_numbers_of(self, cells: Steps) -> Indices:
        # Two cells of wall follow an even row and one an odd row.
        places, pair = cells - self.cell_of(0), 2 * self._cells_a_row - 1
        numbers: Indices = places - 2 * ((places + self._cells_a_row - 1) // pair) - places // pair
        return numbers

    @property
    def outline(self) -> list[Point]:
        if not self.is_hexagon:
            return super().outline
        radius, corners = self.width // 2, []
        # From the centre of the first plot of the top row, clockwise, on the lattice of the corners.
        x, y = radius + radius % 2 + 1, 2
        for side, (right, down) in enumerate(_ALONG_THE_RIM):
            corners.append((x + CORNERS[side][0], y + CORNERS[side][1]))
            for _ in range(radius):
                x, y = x + right, y + down
                corners += [(x + CORNERS[each][0], y + CORNERS[each][1]) for each in (side - 1, side)]
        return [(x / 2, y * HALF_SIDE) for x, y in corners]

    def bounds(self, block: PlotBlock) -> Rectangle:
        shifts = [row % 2 / 2 for row in range(block.top, block.bottom)[:2]] or [0]
        bottom = block.bottom * ROW_PITCH + HALF_SIDE
        right = block.right + max(shifts)
        if self.is_hexagon:  # Its middle row reaches farthest.
            right = min(right, self.width + self.height // 2 % 2 / 2)
        return Rectangle(block.left + min(shifts), block.top * ROW_PITCH, right, bottom)

    def centre(self, plot: Plot) -> Point:
        column, row = plot
        return column + 0.5 + row % 2 / 2, (3 * row + 2) * HALF_SIDE

    def plot_at(self, point: Point) -> Plot:
        x, y = point
        row = floor(y / ROW_PITCH)
        # At the top of a row's band, the tips of the row above reach down between its plots.
        if y - row * ROW_PITCH < 2 * HALF_SIDE * abs((x - row % 2 / 2) % 1 - 0.5):
            row -= 1
        return floor(x - row % 2 / 2), row

    def plots_under(self, rectangle: Rectangle) -> PlotBlock:
        left, top = max(floor(rectangle.left - 0.5), 0), max(floor((rectangle.top - HALF_SIDE) / ROW_PITCH), 0)
        right, bottom = min(ceil(rectangle.right), self.width), min(ceil(rectangle.bottom / ROW_PITCH), self.height)
        return PlotBlock(left, top, max(left, right), max(top, bottom))

    def sampled(self, grid: Grid, xs: Coordinates, ys: Coordinates) -> Grid:
        extent = self.extent
        xs, ys = xs.clip(1e-9, extent.right - 1e-9), ys.clip(1e-9, extent.bottom - 1e-9)
        rows = np.floor(ys / ROW_PITCH).astype(np.intp)
        depths, zones = ys - rows * ROW_PITCH, np.empty((len(ys), len(xs)), grid.dtype)
        for parity in (0, 1):
            lines = np.flatnonzero(rows % 2 == parity)
            zones[lines] = _zones_along(grid, rows[lines], xs - parity / 2)
            # At the top of a row's band, the tips of the row above reach down between its plots.
            lines = lines[depths[lines] < HALF_SIDE]
            is_tip = depths[lines, None] < 2 * HALF_SIDE * np.abs((xs - parity / 2) % 1 - 0.5)
            zones[lines] = np.where(is_tip, _zones_along(grid, rows[lines] - 1, xs - (1 - parity) / 2), zones[lines])
        return zones

    def whole_plots_within(self, width: float, height: float) -> tuple[float, float]:
        return floor(width), floor(height / ROW_PITCH) * ROW_PITCH

    def grid_lines(self) -> Iterator[tuple[Point, Point]]:
        for row in range(self.height):
            for column in range(self.width):
                if not self.contains((column, row)):
                    continue
                x, y = 2 * column + 1 + row % 2, 3 * row + 2
                corners = [((x + right) / 2, (y + down) * HALF_SIDE) for right, down in CORNERS]
                yield from ((corners[first], corners[first + 1]) for first in (-2, -1, 0))
                if self.is_hexagon:
                    # The other three sides, where no plot lies beyond to draw them.
                    beyond = (column + 1, row), (column + row % 2, row + 1), (column + row % 2 - 1, row + 1)
                    for first, plot in enumerate(beyond, 1):
                        if not self.contains(plot):
                            yield corners[first], corners[first + 1]

    def borders(self, grid: Grid, progress: Progress) -> np.ndarray:
        sides = []
        for beyond, first in zip(self.neighbours(grid), _FIRST_CORNERS, strict=True):
            progress(0)
            rows, columns = np.nonzero((grid != beyond) & (grid != 0))
            xs, ys = 2 * columns + 1 + rows % 2, 3 * rows + 2
            ends = [((xs + right) / 2, (ys + down) * HALF_SIDE) for right, down in (CORNERS[first], CORNERS[first - 5])]
            sides.append(np.stack([grid[rows, columns], *ends[0], *ends[1]], axis=1))
        return np.concatenate(sides)


@lru_cache(maxsize=4)
def _inside_hexagon(shape: HexShape) -> Mask:
    inside = shape.steps_to_rim() >= 0
    inside.flags.writeable = False
    return inside


def _steps_between(plot: Plot, other: Plot) -> int:
    rows = abs(plot[1] - other[1])
    halves = abs(2 * (plot[0] - other[0]) + plot[1] % 2 - other[1] % 2)
    return rows + max(0, halves - rows) // 2


def _zones_along(grid: Grid, rows: Indices, distances: Coordinates) -> Grid:
    """For each of the rows, the zone at each distance from its start. Off the map it is 0."""
    (height, width), columns = grid.shape, np.floor(distances).astype(np.intp)
    own_rows, own_columns = rows.clip(0, height - 1), columns.clip(0, width - 1)
    zones: Grid
    if grid.flags.c_contiguous:
        zones = grid.take(own_rows, axis=0).take(own_columns, axis=1)
    else:  # Flat-topped hexes come transposed, and are several times quicker to read the other way round.
        zones = grid.T.take(own_columns, axis=0).take(own_rows, axis=1).T
    zones[rows != own_rows] = zones[:, columns != own_columns] = 0
    return zones

"""The grid of flat-topped hexes, whose odd columns sit half a plot lower: the pointy grid with x and y swapped."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from engine.progress import Progress
from engine.zones.grid.hex_shape import HexShape
from engine.zones.grid.shape import Coordinates, Plot, Point, Rectangle, Shape, Steps
from engine.zones.grid.zone_ids import Grid, Indices, Mask, PlotBlock


class FlatHexShape(Shape):
    kind = "hex-flat"
    lattice_weights = (3, 1)

    @cached_property
    def _pointy(self) -> HexShape:
        return HexShape(self.height, self.width, self.is_hexagon)

    @property
    def inside(self) -> Mask:
        return self._pointy.inside.T

    def steps_to_rim(self) -> Steps:
        return self._pointy.steps_to_rim().T

    def contains(self, plot: Plot) -> bool:
        return self._pointy.contains(plot[::-1])

    def nearest_plot(self, plot: Plot) -> Plot:
        return self._pointy.nearest_plot(plot[::-1])[::-1]

    def continued(self, grid: Grid) -> Grid:
        return self._pointy.continued(grid.T).T

    def line(self, start: Plot, end: Plot) -> list[Plot]:
        return [plot[::-1] for plot in self._pointy.line(start[::-1], end[::-1])]

    def patch(self, plot: Plot, across: int) -> list[Plot]:
        return [each[::-1] for each in self._pointy.patch(plot[::-1], across)]

    def neighbours(self, grid: Grid) -> list[Grid]:
        return [zones.T for zones in self._pointy.neighbours(grid.T)]

    def widened(self, mask: Mask) -> Mask:
        return self._pointy.widened(mask.T).T

    def lattice(self, columns: Steps, rows: Steps) -> tuple[Steps, Steps]:
        return self._pointy.lattice(rows, columns)[::-1]

    def disc_radius(self, plots: int) -> tuple[int, int]:
        return self._pointy.disc_radius(plots)[::-1]

    def surroundings(self, mask: Mask) -> Callable[[int], Mask]:
        within = self._pointy.surroundings(np.ascontiguousarray(mask.T))
        return lambda steps: within(steps).T

    @property
    def strides(self) -> tuple[int, ...]:
        return self._pointy.strides

    def to_cells(self, grid: Grid, wall: int) -> Grid:
        return self._pointy.to_cells(grid.T, wall)

    def from_cells(self, cells: Grid) -> Grid:
        return self._pointy.from_cells(cells).T

    def cell_of(self, plot_number: int) -> int:
        row, column = divmod(plot_number, self.width)
        return self._pointy.cell_of(column * self.height + row)

    def plot_numbers_of(self, cells: Steps) -> Indices:
        swapped = self._pointy.plot_numbers_of(cells)
        columns = swapped // self.height
        numbers: Indices = (swapped - columns * self.height) * self.width + columns
        return numbers

    @property
    def outline(self) -> list[Point]:
        return [corner[::-1] for corner in self._pointy.outline]

    def bounds(self, block: PlotBlock) -> Rectangle:
        top, left, bottom, right = self._pointy.bounds(PlotBlock(block.top, block.left, block.bottom, block.right))
        return Rectangle(left, top, right, bottom)

    def centre(self, plot: Plot) -> Point:
        return self._pointy.centre(plot[::-1])[::-1]

    def plot_at(self, point: Point) -> Plot:
        return self._pointy.plot_at(point[::-1])[::-1]

    def plots_under(self, rectangle: Rectangle) -> PlotBlock:
        swapped = Rectangle(rectangle.top, rectangle.left, rectangle.bottom, rectangle.right)
        top, left, bottom, right = self._pointy.plots_under(swapped)
        return PlotBlock(left, top, right, bottom)

    def sampled(self, grid: Grid, xs: Coordinates, ys: Coordinates) -> Grid:
        return np.ascontiguousarray(self._pointy.sampled(grid.T, ys, xs).T)

    def whole_plots_within(self, width: float, height: float) -> tuple[float, float]:
        return self._pointy.whole_plots_within(height, width)[::-1]

    def grid_lines(self) -> Iterator[tuple[Point, Point]]:
        return ((start[::-1], end[::-1]) for start, end in self._pointy.grid_lines())

    def borders(self, grid: Grid, progress: Progress) -> np.ndarray:
        # A mirror turns right into left, so each stretch also runs the other way.
        return self._pointy.borders(grid.T, progress)[:, [0, 4, 3, 2, 1]]

"""A grid's geometry: which plots it has, which of them touch, and where each lies.

Every kind of grid is stored as rows. A hexagon is stored as the square of rows around it, with 0 where it has no plot.
In map coordinates one plot is 1 across, the map's top left corner is at (0, 0), and y runs down. Whatever decides a
germ, the plot on which a zone starts, is whole-number arithmetic, so that every machine agrees.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.progress import Progress
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Indices, Mask, PlotBlock

Plot = tuple[int, int]  # column, row
Point = tuple[float, float]  # x, y
Coordinates = NDArray[np.float64]
Steps = NDArray[np.int32]


class Rectangle(NamedTuple):
    """In map coordinates."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(frozen=True)
class Shape(ABC):
    width: int
    height: int
    # Only on hexes, and with one odd number for the width and the height.
    is_hexagon: bool = False

    kind: ClassVar[str]
    # What a squared step of the lattice is worth along x, and along y.
    lattice_weights: ClassVar[tuple[int, int]]

    # Plots

    @property
    def area(self) -> int:
        if self.is_hexagon:
            return 3 * self.hexagon_side * (self.hexagon_side - 1) + 1
        return self.width * self.height

    @property
    def hexagon_side(self) -> int:
        return (self.width + 1) // 2

    @property
    def listed_kind(self) -> str:
        """What a list of maps stores beside the width and the height."""
        return "hexagon" if self.is_hexagon else self.kind

    @property
    def inside(self) -> Mask:
        """Which places of a grid are plots of the map. It is read-only."""
        return np.broadcast_to(np.True_, (self.height, self.width))

    def empty_plots(self, grid: Grid) -> Mask:
        empty: Mask = grid == 0
        return empty & self.inside if self.is_hexagon else empty

    def steps_to_rim(self) -> Steps:
        """For each place of a grid. It is 0 on the map's outermost plots, and less beyond them."""
        columns, rows = np.arange(self.width, dtype=np.int32), np.arange(self.height, dtype=np.int32)[:, None]
        steps: Steps = np.minimum(np.minimum(columns, columns[::-1]), np.minimum(rows, rows[::-1]))
        return steps

    def rim_of(self, grid: Grid) -> Grid:
        """The zones on the map's outermost plots."""
        if self.is_hexagon:
            on_rim: Grid = grid[self.steps_to_rim() == 0]
            return on_rim
        return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])

    def continued(self, grid: Grid) -> Grid:
        """The grid with each place outside a hexagon given the zone of its `nearest_plot`."""
        return grid

    @property
    def all_plots(self) -> PlotBlock:
        return PlotBlock(0, 0, self.width, self.height)

    def empty_grid(self) -> Grid:
        return np.zeros((self.height, self.width), np.uint16)

    def contains(self, plot: Plot) -> bool:
        return 0 <= plot[0] < self.width and 0 <= plot[1] < self.height

    def nearest_plot(self, plot: Plot) -> Plot:
        """The plot itself if it is on the map."""
        return min(max(plot[0], 0), self.width - 1), min(max(plot[1], 0), self.height - 1)

    def column_and_row(self, numbers: Steps) -> tuple[Steps, Steps]:
        """Plots are numbered from 0 in reading order, as in a flattened grid."""
        rows, columns = np.divmod(numbers, self.width)
        return columns, rows

    @abstractmethod
    def line(self, start: Plot, end: Plot) -> list[Plot]:
        """Joined plots from one to the other, on the map or off it."""

    @abstractmethod
    def patch(self, plot: Plot, across: int) -> list[Plot]:
        """The plots of the map that a brush of this size covers."""

    # Neighbours

    @abstractmethod
    def neighbours(self, grid: Grid) -> list[Grid]:
        """For each direction of growth, the zone that lies that way from each plot. Off the map it is 0."""

    def edge_neighbours(self, grid: Grid) -> list[Grid]:
        """Those of `neighbours` that share an edge with the plot."""
        return self.neighbours(grid)

    @abstractmethod
    def widened(self, mask: Mask) -> Mask:
        """The mask with its neighbours in every direction of growth."""

    def touching(self, mask: Mask) -> Mask:
        """The plots that share an edge with a plot of the mask."""
        near = np.zeros(mask.shape, bool)
        for side in self.edge_neighbours(mask.view(np.uint8)):
            near |= side != 0
        return near

    def touches_empty(self, grid: Grid, *, by_edges: bool = False) -> Mask:
        """For each ID, whether one of its plots has an empty neighbour."""
        empty = self.empty_plots(grid)
        near = self.touching(empty) if by_edges else self.widened(empty)
        touching = np.zeros(ID_RANGE, bool)
        touching[grid[near & (grid != 0)]] = True
        return touching

    # Germs

    @abstractmethod
    def lattice(self, columns: Steps, rows: Steps) -> tuple[Steps, Steps]:
        """The centres of plots as whole numbers, which rise to the right and downwards."""

    def squared_distances(self, columns: Steps, rows: Steps, from_columns: Steps, from_rows: Steps) -> Steps:
        """Between the centres of plots, as in map coordinates but in any whole unit. The arrays are broadcast."""
        (xs, ys), (from_xs, from_ys) = self.lattice(columns, rows), self.lattice(from_columns, from_rows)
        across, down = self.lattice_weights
        distances: Steps = across * (xs - from_xs) ** 2 + down * (ys - from_ys) ** 2
        return distances

    @abstractmethod
    def disc_radius(self, plots: int) -> tuple[int, int]:
        """The radius of a disc of this many plots: in columns, and in rows."""

    @abstractmethod
    def surroundings(self, mask: Mask) -> Callable[[int], Mask]:
        """A function that gives the plots within any number of steps of the mask."""

    # Cells: the grid laid out for growth. They are one flat array with a wall around the map, in which a step in
    # any one direction is the same stride everywhere.

    @property
    @abstractmethod
    def strides(self) -> tuple[int, ...]:
        """One for each axis, above 0. The directions of growth are: along the first, against it, along the next…"""

    @property
    def edge_strides(self) -> tuple[int, ...]:
        """Those of the axes that cross an edge, and not a corner."""
        return self.strides

    @abstractmethod
    def to_cells(self, grid: Grid, wall: int) -> Grid: ...

    @abstractmethod
    def from_cells(self, cells: Grid) -> Grid:
        """It may be a view of the cells."""

    @abstractmethod
    def cell_of(self, plot_number: int) -> int: ...

    @abstractmethod
    def plot_numbers_of(self, cells: Steps) -> Indices: ...

    # Map coordinates

    @property
    def extent(self) -> Rectangle:
        return self.bounds(self.all_plots)

    @property
    def longest_side(self) -> float:
        return max(self.extent.width, self.extent.height)

    @property
    def outline(self) -> list[Point]:
        """The corners of the extent, or those around a hexagon's plots."""
        left, top, right, bottom = self.extent
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def covers(self, xs: Coordinates, ys: Coordinates) -> Mask:
        """Whether each x and y is within the outline, a row for each y."""
        extent = self.extent
        is_within: Mask = ((ys >= 0) & (ys < extent.bottom))[:, None] & (xs >= 0) & (xs < extent.right)
        if self.is_hexagon:
            is_within &= self.sampled(self.inside.view(np.uint8), xs, ys) != 0
        return is_within

    @abstractmethod
    def bounds(self, block: PlotBlock) -> Rectangle:
        """The smallest rectangle around these plots."""

    @abstractmethod
    def centre(self, plot: Plot) -> Point: ...

    @abstractmethod
    def plot_at(self, point: Point) -> Plot:
        """On the map or off it."""

    @abstractmethod
    def plots_under(self, rectangle: Rectangle) -> PlotBlock:
        """A block of the map that holds every plot with a part in the rectangle."""

    @abstractmethod
    def sampled(self, grid: Grid, xs: Coordinates, ys: Coordinates) -> Grid:
        """The zone under each x and y, a row for each y. A point beyond the extent counts as on its edge."""

    @abstractmethod
    def whole_plots_within(self, width: float, height: float) -> tuple[float, float]:
        """The largest width and height up to these that are whole columns and rows: where pages are best cut."""

    @abstractmethod
    def grid_lines(self) -> Iterator[tuple[Point, Point]]:
        """Straight lines that together part every plot from the next."""

    @abstractmethod
    def borders(self, grid: Grid, progress: Progress) -> np.ndarray:
        """Rows of zone, x, y, next x, next y: straight stretches of border with the zone on their right.

        Stretches that meet give exactly the same numbers for their corner.
        """


def plot_number(shape: Shape, plot: Plot) -> str:
    """Column and then row, from 1, such as 0407. Both get more digits on a map that needs them."""
    digits = max(2, len(str(max(shape.width, shape.height))))
    return f"{plot[0] + 1:0{digits}}{plot[1] + 1:0{digits}}"

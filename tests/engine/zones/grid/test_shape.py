"""What every shape promises."""

from itertools import pairwise, product

import numpy as np
import pytest

from engine.progress import no_progress
from engine.zones.grid.shape import Rectangle
from engine.zones.settings import SHAPES

SIZES = [(1, 1), (7, 4), (3, 8), (5, 5), (1, 6)]

pytestmark = pytest.mark.parametrize("shape", [kind(*size) for kind in SHAPES.values() for size in SIZES], ids=repr)


def plots_of(shape):
    return [(column, row) for row, column in product(range(shape.height), range(shape.width))]


def numbered(shape):
    """Each plot holds its number plus 1."""
    return np.arange(1, shape.area + 1, dtype=np.uint16).reshape(shape.height, shape.width)


def test_a_plots_centre_leads_back_to_it(shape):
    grid = numbered(shape)
    for column, row in plots_of(shape):
        x, y = shape.centre((column, row))
        assert shape.plot_at((x, y)) == (column, row)
        assert shape.sampled(grid, np.array([x]), np.array([y])) == grid[row, column]
        assert grid[row, column] in shape.plots_under(Rectangle(x - 0.1, y - 0.1, x + 0.1, y + 0.1)).cut_from(grid)


def test_the_map_ends_at_its_extent(shape):
    assert shape.plots_under(shape.extent) == shape.all_plots
    assert shape.plots_under(Rectangle(-50, -50, 100, 100)) == shape.all_plots
    for x, y in ((-5, 0), (0, -5), (shape.extent.width + 2, 0), (0, shape.extent.height + 2)):
        assert not shape.plots_under(Rectangle(x, y, x + 3, y + 3)).cut_from(numbered(shape)).size
        assert not shape.contains(shape.plot_at((x, y)))
    assert shape.nearest_plot((99, -99)) == (shape.width - 1, 0)
    assert shape.nearest_plot((-99, 99)) == (0, shape.height - 1)


def test_a_stride_through_the_cells_is_a_step_to_a_neighbour(shape):
    grid = numbered(shape)
    cells, places = shape.to_cells(grid, 0), np.array([shape.cell_of(number) for number in range(shape.area)])
    assert (shape.from_cells(cells) == grid).all()
    assert shape.plot_numbers_of(places).tolist() == list(range(shape.area))
    steps = [sign * stride for stride in shape.strides for sign in (1, -1)]
    for step, neighbours in zip(steps, shape.neighbours(grid), strict=True):
        assert (cells[places + step] == neighbours.ravel()).all()


def test_edge_neighbours_are_the_plots_one_unit_away(shape):
    grid, centres = numbered(shape), np.array([shape.centre(plot) for plot in plots_of(shape)])
    found = np.stack([side.ravel() for side in shape.edge_neighbours(grid)], axis=1)
    for centre, neighbours in zip(centres, found, strict=True):
        one_away = np.isclose(np.hypot(*(centres - centre).T), 1)
        assert sorted(neighbours[neighbours != 0]) == grid.ravel()[one_away].tolist()


def test_surroundings_are_repeated_steps_to_neighbours(shape):
    mask = numbered(shape) == shape.width
    within = shape.surroundings(mask)
    for steps in range(1, 9):
        wider = mask | np.any(shape.neighbours(mask.astype(np.uint16)), axis=0)
        assert (shape.widened(mask) == wider).all()
        assert (within(steps) == wider).all()
        mask = wider


def test_a_stroke_has_no_gap_and_stays_on_the_map(shape):
    far = (shape.width - 1, shape.height - 1)
    line, grid = shape.line((0, 0), far), numbered(shape)
    assert (line[0], line[-1]) == ((0, 0), far)
    for (column, row), (next_column, next_row) in pairwise(line):
        assert grid[next_row, next_column] in [zones[row, column] for zones in (grid, *shape.neighbours(grid))]
    assert shape.patch(far, 1) == [far]
    assert set(shape.patch(far, 99)) == set(plots_of(shape))


def test_a_point_belongs_to_the_plot_with_the_nearest_centre(shape):
    centres, extent = np.array([shape.centre(plot) for plot in plots_of(shape)]), shape.extent
    for point in np.random.default_rng(1).random((200, 2)) * (extent.width, extent.height):
        if shape.contains(plot := shape.plot_at(tuple(point))):
            assert plot == plots_of(shape)[np.hypot(*(centres - point).T).argmin()]


def test_whole_distances_are_in_proportion_to_those_on_paper(shape):
    columns, rows = np.array(plots_of(shape), np.int32).T
    centres = np.array([shape.centre(plot) for plot in plots_of(shape)])
    whole = shape.squared_distances(columns, rows, columns[:, None], rows[:, None])
    assert np.allclose(whole, ((centres - centres[:, None]) ** 2).sum(axis=2) * (1 if shape.kind == "square" else 4))


def test_borders_run_clockwise_around_each_plot(shape):
    borders = shape.borders(numbered(shape), no_progress)
    zones, x, y, next_x, next_y = borders.T
    areas = np.bincount(zones.astype(int), x * next_y - next_x * y)[1:] / 2
    assert np.allclose(areas, [1 if shape.kind == "square" else 3**0.5 / 2] * shape.area)
    assert sorted(borders[:, :3].tolist()) == sorted(borders[:, [0, 3, 4]].tolist())

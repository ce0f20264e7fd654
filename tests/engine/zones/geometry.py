"""The three grids as the rules describe them, sharing nothing with the product. A plot is (row, column)."""

import numpy as np

SQUARE_STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)]
# Odd rows sit half a plot to the right. East, west, south-east, north-west, south-west, north-east.
EVEN_ROW_STEPS = [(0, 1), (0, -1), (1, 0), (-1, -1), (1, -1), (-1, 0)]
ODD_ROW_STEPS = [(0, 1), (0, -1), (1, 1), (-1, 0), (1, 0), (-1, 1)]


def neighbours(plot, grid="square", *, by_edges=False):
    """In the order in which a try numbers its directions."""
    row, column = plot
    if grid == "hex-flat":
        return [near[::-1] for near in neighbours((column, row), "hex")]
    steps = SQUARE_STEPS[: 4 if by_edges else 8] if grid == "square" else ODD_ROW_STEPS if row % 2 else EVEN_ROW_STEPS
    return [(row + down, column + right) for down, right in steps]


def squared_distance(plot, other, grid):
    """On paper, in quarters so that it is whole: rows of hexes are the root of 3/4 apart."""
    if grid == "hex-flat":
        return squared_distance(plot[::-1], other[::-1], "hex")
    down, right = plot[0] - other[0], plot[1] - other[1]
    if grid == "square":
        return 4 * (down**2 + right**2)
    return 3 * down**2 + (2 * right + plot[0] % 2 - other[0] % 2) ** 2


def map_plots(settings):
    """Those of a hexagon are found by walking outwards from its centre."""
    if not settings.hexagon:
        return set(np.ndindex(settings.height or settings.size, settings.size))
    plots = {(settings.hexagon - 1,) * 2}
    for _ in range(settings.hexagon - 1):
        plots |= {near for plot in plots for near in neighbours(plot, settings.grid)}
    return plots


def plots_of(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


def land_of(zone_map, name):
    return np.isin(zone_map.grid, [zone.id for zone in zone_map.zones if zone.type == name])


def is_connected(mask, grid="square", *, by_edges=False):
    left = plots_of(mask)
    frontier = [left.pop()]
    while frontier:
        reached = left.intersection(neighbours(frontier.pop(), grid, by_edges=by_edges))
        left -= reached
        frontier += reached
    return not left

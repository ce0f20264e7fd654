"""Turning a map about its centre, so that it lies on itself. Plots go by their numbers."""

import numpy as np

from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.hex_shape import HexShape
from engine.zones.grid.shape import Plot, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import Grid, Indices, Mask


def turn_counts(shape: Shape) -> tuple[int, ...]:
    """Into how many equal turns a full circle can be cut."""
    if shape.is_hexagon:
        return 2, 3, 6
    if isinstance(shape, SquareShape):
        return (2, 4) if shape.width == shape.height else (2,)
    # Upside down, the first of the staggered lines must lie as the last did.
    lines = shape.height if isinstance(shape, HexShape) else shape.width
    return (2,) if lines == 1 or lines % 2 == 0 else ()


def centre_plot(shape: Shape) -> Plot | None:
    """The one that every turn leaves where it is, if the centre is not on an edge or a corner."""
    return (shape.width // 2, shape.height // 2) if shape.width % 2 and shape.height % 2 else None


def turning_plots(shape: Shape) -> Mask:
    """All but the centre plot."""
    plots = shape.inside.copy()
    if centre := centre_plot(shape):
        plots[centre[::-1]] = False
    return plots


def turned(shape: Shape, plots: Indices, count: int) -> Indices:
    """Where the plots lie after one clockwise turn, of which `count` make a circle."""
    rows, columns = np.divmod(plots, shape.width)
    if not shape.is_hexagon and count == 2:
        columns, rows = shape.width - 1 - columns, shape.height - 1 - rows
    elif not shape.is_hexagon:
        columns, rows = shape.width - 1 - rows, columns
    elif isinstance(shape, FlatHexShape):
        # It mirrors the pointy grid, so there the turn goes the other way.
        rows, columns = _turned_hexes(rows, columns, shape.width // 2, 6 - 6 // count)
    else:
        columns, rows = _turned_hexes(columns, rows, shape.width // 2, 6 // count)
    numbers: Indices = rows * shape.width + columns
    return numbers


def _turned_hexes(columns: Indices, rows: Indices, radius: int, sixths: int) -> tuple[Indices, Indices]:
    # Steps from the centre along two axes: to the east, and to the south-east.
    east, down = columns - rows // 2 - (radius - radius // 2), rows - radius
    for _ in range(sixths):
        east, down = -down, east + down
    rows = down + radius
    return east + rows // 2 + (radius - radius // 2), rows


def all_turns(shape: Shape, plots: Indices, count: int) -> list[Indices]:
    """The plots, and then where they lie after each further turn."""
    turns = [plots]
    while len(turns) < count:
        turns.append(turned(shape, turns[-1], count))
    return turns


def turns_of_zones(shape: Shape, grid: Grid, count: int) -> list[Indices] | None:
    """`all_turns` of the first zone, if they do not overlap, and every other zone is one of them."""
    ids = grid.ravel()
    turns = all_turns(shape, np.flatnonzero(ids == ids[ids != 0].min()), count)
    is_covered = np.zeros(len(ids), bool)
    is_covered[np.concatenate(turns)] = True
    zones = {int(ids[plots[0]]) for plots in turns if (ids[plots] == ids[plots[0]]).all()} - {0}
    size = len(turns[0])
    return turns if is_covered.sum() == count * size and np.count_nonzero(ids) == len(zones) * size else None

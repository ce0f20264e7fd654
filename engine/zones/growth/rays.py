"""Grows germs into zones.

The shape lays the grid out as flat cells with a wall around them, so a direction is a stride. The loop that grows
them comes in two forms, compiled and in Python, which give the same result.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine import native
from engine.progress import Progress
from engine.seeds import stream_key
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import WALL, Grid, Indices
from engine.zones.growth import python_loop
from engine.zones.growth.start import Start

_compiled_loop = native.load("engine.zones.growth.compiled_loop")
_run_loop: Callable[[Start], Iterator[int]] = _compiled_loop.run if _compiled_loop else python_loop.run


class Germ(NamedTuple):
    zone: int
    type_index: int
    plot: int
    room: int


def grow(
    shape: Shape,
    start: Grid,
    germs: Sequence[Germ],
    type_room: list[int],
    area_room: int,
    seed: str,
    progress: Progress,
    *,
    by_edges: bool = False,
) -> tuple[Grid, Indices]:
    """The finished grid, and its new plots in the order they were taken. A room is a count of plots still allowed."""
    zones, types, plots, rooms = zip(*germs, strict=True) if germs else ((), (), (), ())
    # The compiled loop checks no bounds.
    if germs and (min(plots + types) < 0 or max(plots) >= start.size or max(types) >= len(type_room)):
        raise ValueError("A germ is off the map, or of no type.")
    if min((area_room, *type_room, *rooms)) < 0:
        raise ValueError("The germs already pass a limit.")
    cells = shape.to_cells(start, WALL)
    order = np.empty(len(germs) + min(area_room, sum(type_room), sum(rooms), shape.area), np.int32)
    order[: len(germs)] = [shape.cell_of(plot) for plot in plots]
    cells[order[: len(germs)]] = zones
    keys = [stream_key(seed, f"zone {zone}") if room else 0 for zone, room in zip(zones, rooms, strict=True)]
    strides = shape.edge_strides if by_edges else shape.strides

    taken = 0
    for taken in _run_loop(Start(cells, strides, order, zones, types, rooms, keys, type_room, area_room)):
        progress(taken / max(len(order), 1))
    return shape.from_cells(cells).copy(), shape.plot_numbers_of(order[:taken])

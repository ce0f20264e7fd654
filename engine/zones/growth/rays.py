"""Grows germs into zones.

The shape lays the grid out as flat cells with a wall around them, so a direction is a stride. For each axis, a
byte array lists the plots line by line, with a 1 where a plot and the next belong to one zone.
Walking across a zone is then one search for the nearest 0, however far that is.
"""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from engine.progress import Progress
from engine.seeds import stream_key, stream_words
from engine.zones.grids import ID_RANGE, Grid, Indices
from engine.zones.shape import Shape

# A try is one 64-bit word: the top 40 bits pick the plot, and its remainder by the number of directions picks one.
PICK_BITS = 40

_WALL = ID_RANGE - 1
_TRIES_A_BLOCK = 2048

Axis = tuple[int, int, bytearray]  # stride, line length, links


class Germ(NamedTuple):
    zone: int
    type_index: int
    plot: int
    room: int


def run_tries(
    tries: Iterable[tuple[int, int, int]],
    cells: "array[int]",
    axes: Sequence[Axis],
    plots: Sequence["array[int]"],
    zone_room: list[int],
    type_of: Sequence[int],
    type_room: list[int],
    area_room: int,
    order: "array[int]",
) -> int:
    """The growth loop, over (zone, pick, direction). Returns the room left under the area cap."""
    for zone, pick, direction in tries:
        own = plots[zone]
        cell = own[pick * len(own) >> PICK_BITS]
        stride, length, links = axes[direction >> 1]
        place = cell % stride * length + cell // stride
        if direction & 1:
            cell -= (place - links.rfind(0, 0, place)) * stride
        else:
            cell += (links.find(0, place) - place + 1) * stride
        if cells[cell] or not zone_room[zone] or not type_room[type_of[zone]]:
            continue
        cells[cell] = zone
        own.append(cell)
        order.append(cell)
        for stride, length, links in axes:
            place = cell % stride * length + cell // stride
            if cells[cell + stride] == zone:
                links[place] = 1
            if cells[cell - stride] == zone:
                links[place - 1] = 1
        zone_room[zone] -= 1
        type_room[type_of[zone]] -= 1
        area_room -= 1
        if not area_room:
            break
    return area_room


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
    """The finished grid, and its new plots in the order they were taken. Rooms are what is left after the germs."""
    cells = array("H", shape.to_cells(start, _WALL).tobytes())
    cell_view = np.frombuffer(cells, np.uint16)
    strides = shape.edge_strides if by_edges else shape.strides
    axes = [(stride, len(cells) // stride + 1, bytearray(len(cells) + stride)) for stride in strides]
    direction_count = np.uint64(2 * len(axes))

    growing = [germ.zone for germ in germs]
    slots = max(growing, default=0) + 1
    plots = [array("i") for _ in range(slots)]
    zone_room, type_of, keys = [0] * slots, [0] * slots, np.zeros(slots, np.uint64)
    order = array("i")
    for zone, type_index, plot, room in germs:
        cell = shape.cell_of(plot)
        cells[cell] = zone
        plots[zone].append(cell)
        order.append(cell)
        zone_room[zone], type_of[zone], keys[zone] = room, type_index, stream_key(seed, f"zone {zone}")

    expected = len(germs) + min(area_room, sum(type_room), sum(zone_room))
    rounds_done = failures = 0
    while area_room and (growing := [zone for zone in growing if zone_room[zone] and type_room[type_of[zone]]]):
        progress(len(order) / expected)
        rounds = max(4, _TRIES_A_BLOCK // len(growing))
        words = stream_words(keys[growing], rounds_done, rounds).ravel()
        picks, directions = (words >> np.uint64(64 - PICK_BITS)).tolist(), (words % direction_count).tolist()
        tries = zip(growing * rounds, picks, directions, strict=True)
        room_before = area_room
        area_room = run_tries(tries, cells, axes, plots, zone_room, type_of, type_room, area_room, order)
        rounds_done += rounds
        failures += len(words) - (room_before - area_room)
        # Looking costs a pass over the grid. A boxed-in zone's tries change nothing, so it can wait.
        if failures > len(cells) // 16:
            failures = 0
            is_open = shape.touches_empty(shape.from_cells(cell_view), by_edges=by_edges)
            growing = [zone for zone in growing if is_open[zone]]

    return shape.from_cells(cell_view).copy(), shape.plot_numbers_of(np.frombuffer(order, np.int32))

"""The growth loop in plain Python, for when the compiled one is missing.

For each axis, a byte array lists the cells line by line, with a 1 where a plot and the next belong to one zone.
Walking across a zone is then one search for the nearest 0, however far that is.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from engine.seeds import stream_words
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Mask
from engine.zones.growth.start import Start

# A try is one 64-bit word: the top 40 bits pick the plot, and its remainder by the number of directions picks one.
PICK_BITS = 40

_TRIES_A_BLOCK = 2048

Axis = tuple[int, int, bytearray]  # stride, line length, links


def run(start: Start) -> Iterator[int]:
    """Grows the zones. Every so often, and at the end, it yields how much of the order is filled."""
    cells, order = array("H", start.cells.tobytes()), array("i", start.order[: len(start.zones)].tobytes())
    cell_view = np.frombuffer(cells, np.uint16)
    axes = [(stride, len(cells) // stride + 1, bytearray(len(cells) + stride)) for stride in start.strides]
    direction_count = np.uint64(2 * len(axes))

    growing, type_room, area_room = list(start.zones), list(start.type_room), start.area_room
    slots = max(growing, default=0) + 1
    plots = [array("i") for _ in range(slots)]
    zone_room, type_of, keys = [0] * slots, [0] * slots, np.zeros(slots, np.uint64)
    for zone, type_index, room, key, cell in zip(growing, start.types, start.rooms, start.keys, order, strict=True):
        plots[zone].append(cell)
        zone_room[zone], type_of[zone], keys[zone] = room, type_index, key

    rounds_done = failures = 0
    while area_room and (growing := [zone for zone in growing if zone_room[zone] and type_room[type_of[zone]]]):
        yield len(order)
        rounds = max(4, _TRIES_A_BLOCK // len(growing))
        words = stream_words(keys[growing], rounds_done, rounds).ravel()
        picks, directions = (words >> np.uint64(64 - PICK_BITS)).tolist(), (words % direction_count).tolist()
        tries = zip(growing * rounds, picks, directions, strict=True)
        room_before = area_room
        area_room = _run_tries(tries, cells, axes, plots, zone_room, type_of, type_room, area_room, order)
        rounds_done += rounds
        failures += len(words) - (room_before - area_room)
        # Looking costs a pass over the grid. A boxed-in zone's tries change nothing, so it can wait.
        if failures > len(cells) // 16:
            failures = 0
            is_open = _open_zones(cell_view, start.strides)
            growing = [zone for zone in growing if is_open[zone]]

    start.cells[:], start.order[: len(order)] = cell_view, order
    yield len(order)


def _open_zones(cells: Grid, strides: Sequence[int]) -> Mask:
    """For each ID, whether one of its cells has an empty neighbour."""
    empty, near = cells == 0, np.zeros(len(cells), bool)
    for stride in strides:
        near[stride:] |= empty[:-stride]
        near[:-stride] |= empty[stride:]
    is_open = np.zeros(ID_RANGE, bool)
    is_open[cells[near & ~empty]] = True
    return is_open


def _run_tries(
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
    """Each try is a zone, a pick and a direction. Returns the room left under the area cap."""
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

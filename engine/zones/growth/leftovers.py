"""Lets zones take the room that was kept back for a later stage, and that stage could not use."""

from array import array

import numpy as np

from engine.progress import Progress
from engine.seeds import Stream
from engine.zones.grid.zone_ids import WALL, Grid, Indices, plot_counts, plots_of
from engine.zones.growth.plan import GrowthPlan


def take_leftovers(plan: GrowthPlan, grid: Grid, stream: Stream, progress: Progress) -> tuple[Grid, Indices]:
    """The grid on which no new zone can grow any more, and the plots that were added to it, in order."""
    shape, sizes = plan.settings.shape, plot_counts(grid).tolist()
    type_of = {zone.id: zone.type_index for zone in plan.zones}
    type_room = list(plan.type_room)
    for zone, index in type_of.items():
        type_room[index] -= sizes[zone]
    area_room = plan.area_room - sum(sizes[zone] for zone in type_of)

    def has_room(zone: int) -> bool:
        return sizes[zone] < plan.zone_room[type_of[zone]] and type_room[type_of[zone]] > 0

    flat = shape.to_cells(grid, WALL)
    steps = [sign * stride for stride in shape.strides for sign in (1, -1)]
    growing = np.flatnonzero(plots_of(flat, filter(has_room, type_of)))
    # Each is a cell of a zone, and an empty one next to it.
    frontier = [(cell, cell + step) for step in steps for cell in growing[flat[growing + step] == 0].tolist()]
    cells, taken = array("H", flat.tobytes()), array("i")
    while frontier and len(taken) < area_room:
        pick = stream.below(len(frontier))
        frontier[pick], frontier[-1] = frontier[-1], frontier[pick]
        own, cell = frontier.pop()
        if cells[cell] or not has_room(zone := cells[own]):
            continue
        if len(taken) % 4096 == 0:
            progress(len(taken) / area_room)
        cells[cell] = zone
        sizes[zone] += 1
        type_room[type_of[zone]] -= 1
        taken.append(cell)
        frontier += [(cell, cell + step) for step in steps if not cells[cell + step]]
    return shape.from_cells(np.frombuffer(cells, np.uint16)).copy(), shape.plot_numbers_of(np.array(taken, np.int32))

"""Carries out a plan. A type can start beside another only once that has land, so then growth comes in stages."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.progress import Progress, held_at, portion
from engine.seeds import Stream
from engine.zones.grid.zone_ids import ID_RANGE, WALL, Grid, Indices, plot_counts, plots_of
from engine.zones.growth.evening import even_out
from engine.zones.growth.plan import GrowthPlan, NewZone, count_types
from engine.zones.growth.rays import Germ, grow
from engine.zones.growth.steered_germs import host_land, host_of
from engine.zones.settings import ANYWHERE, FAIR

# Given the grid so far, the plot on which each of these zones starts, by its ID.
GermChooser = Callable[[Grid, Sequence[NewZone], Progress], Mapping[int, int]]

_GERM_SHARE_OF_WORK = 0.05
_GROWTH_SHARE_OF_FAIR_WORK = 0.4


class Growth(NamedTuple):
    grid: Grid
    # The new plots in the order they were taken. The first of each zone come first.
    order: Indices
    # The zones that ended smaller than they grew.
    shrunk: frozenset[int] = frozenset()


def grow_plan(plan: GrowthPlan, start: Grid, choose: GermChooser, seed: str, progress: Progress) -> Growth:
    stages = _stages(plan)
    if not plan.zones:
        return Growth(start, np.empty(0, np.intp))
    if len(stages) == 1 and plan.settings.layout != FAIR:
        return _grow_stage(plan, start, choose, seed, progress)

    grid, order = start, np.empty(0, np.intp)
    anchors = [zone.pin for zone in plan.zones if zone.pin is not None]
    grown_sizes: dict[int, int] = {}
    for number, zones in enumerate(stages):
        stage = _stage_plan(plan, zones, stages[number + 1 :], grid)
        part = portion(progress, number / len(stages), (number + 1) / len(stages))
        growth_share = _GROWTH_SHARE_OF_FAIR_WORK if plan.settings.layout == FAIR else 1
        grid, taken, _ = _grow_stage(stage, grid, choose, seed, portion(part, 0, growth_share))
        order, sizes = np.concatenate([order, taken]), plot_counts(grid)
        grown_sizes |= {zone.id: int(sizes[zone.id]) for zone in zones}
        if plan.settings.layout == FAIR:
            # Each stage is evened too, so that the next starts on the shore that it will keep.
            anchors += _anchors(plan, zones, taken[: len(zones)].tolist(), grid)
            evened = even_out(plan if zones is stages[-1] else stage, grid, anchors, portion(part, growth_share, 1))
            grid, order = evened, _order_after_evening(order, grid, evened)
    if plan.settings.layout != FAIR:
        grid, taken = _take_leftovers(plan, grid, Stream(seed, "leftovers"), held_at(progress, 1))
        order = np.concatenate([order, taken])
    sizes = plot_counts(grid)
    shrunk = frozenset(zone for zone, size in grown_sizes.items() if sizes[zone] < size)
    return Growth(grid, _germs_first(order, grid), shrunk)


def _stage_plan(plan: GrowthPlan, zones: list[NewZone], later: list[list[NewZone]], grid: Grid) -> GrowthPlan:
    """The room that earlier stages have left, less an equal share for each zone that is still to come."""
    sizes, shares, type_room = plot_counts(grid), plan.shares(), list(plan.type_room)
    for zone in plan.zones:
        type_room[zone.type_index] -= int(sizes[zone.id])
    for zone in chain(*later):
        type_room[zone.type_index] -= shares[zone.type_index]
    area_room = plan.area_room - sum(plan.type_room) + sum(type_room)
    return replace(plan, zones=zones, type_room=type_room, area_room=area_room)


def _grow_stage(plan: GrowthPlan, start: Grid, choose: GermChooser, seed: str, progress: Progress) -> Growth:
    plots, counts = choose(start, plan.zones, portion(progress, 0, _GERM_SHARE_OF_WORK)), count_types(plan.zones)
    grid, order = grow(
        plan.settings.shape,
        start,
        [Germ(zone.id, zone.type_index, plots[zone.id], plan.zone_room[zone.type_index] - 1) for zone in plan.zones],
        [room - counts[index] for index, room in enumerate(plan.type_room)],
        plan.area_room - len(plan.zones),
        seed,
        portion(progress, _GERM_SHARE_OF_WORK, 1),
        by_edges=plan.settings.layout == FAIR,
    )
    return Growth(grid, order)


def _stages(plan: GrowthPlan) -> list[list[NewZone]]:
    """Whatever has a place of its own grows first. What may go anywhere grows last, so that it blocks no shore."""
    types = plan.settings.types
    if all(zone_type.beside is None for zone_type in types):
        return [plan.zones]
    hosts = [host_of(plan.settings, index) for index in range(len(types))]

    def depth(index: int) -> int:
        return 0 if (host := hosts[index]) is None else depth(host) + 1

    depths = [depth(index) for index in range(len(types))]
    last = max(depths)
    for index, zone_type in enumerate(types):
        if zone_type.place == ANYWHERE and index not in hosts:
            depths[index] = last
    stages: list[list[NewZone]] = [[] for _ in range(last + 1)]
    for zone in plan.zones:
        stages[depths[zone.type_index] if zone.pin is None else 0].append(zone)
    return [zones for zones in stages if zones]


def _anchors(plan: GrowthPlan, zones: list[NewZone], germs: list[int], grid: Grid) -> list[int]:
    """The plots that evening must leave as they are: germs that have a place, and the shore beside them."""
    anchors: list[int] = []
    for index in count_types(zones):
        zone_type = plan.settings.types[index]
        own = [plot for zone, plot in zip(zones, germs, strict=True) if zone.type_index == index]
        if zone_type.place != ANYWHERE:
            anchors += own
        if zone_type.beside is not None:
            is_germ = np.zeros(grid.shape, bool)
            is_germ.flat[own] = True
            anchors += np.flatnonzero(plan.settings.shape.touching(is_germ) & host_land(plan, grid, index)).tolist()
    return anchors


def _order_after_evening(order: Indices, grown: Grid, evened: Grid) -> Indices:
    """The plots that stayed with their zone keep their turn. Then come those that changed hands, and new ones."""
    before, after = grown.ravel()[order], evened.ravel()[order]
    added = np.flatnonzero((grown == 0) & (evened != 0))
    return np.concatenate([order[before == after], order[(before != after) & (after != 0)], added])


def _germs_first(order: Indices, grid: Grid) -> Indices:
    """The earliest plot of each zone moves to the front, in ID order."""
    earliest = np.full(ID_RANGE, len(order))
    np.minimum.at(earliest, grid.ravel()[order], np.arange(len(order)))
    germs = earliest[earliest < len(order)]
    return np.concatenate([order[germs], np.delete(order, germs)])


def _take_leftovers(plan: GrowthPlan, grid: Grid, stream: Stream, progress: Progress) -> tuple[Grid, Indices]:
    """Lets zones take the room that was kept back for a later stage, and that stage could not use.

    Returns the final grid, and the plots that were added to it, in order.
    """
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

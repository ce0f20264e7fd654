"""Grows some zones of a map again, and leaves the rest as they are."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from engine.progress import Progress, no_progress, portion
from engine.seeds import Stream, settle_seed
from engine.zones.editing.annotate import after_reroll
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import Grid, Indices, Mask, plots_of
from engine.zones.growth.generate import with_held_back_zones
from engine.zones.growth.places import Ground, by_steps_from, whole_map
from engine.zones.growth.plan import GrowthPlan, NewZone, count_types
from engine.zones.growth.stages import GermChooser, grow_plan
from engine.zones.growth.steered_germs import choose_germs, host_land
from engine.zones.growth.symmetric import regrown_symmetric
from engine.zones.settings import ANYWHERE, FAIR, FOCUS, SYMMETRIC
from engine.zones.zone_map import ZoneMap, survey

# Zones that cannot move make evening harder, and other germs may suit them better.
_FAIR_ATTEMPTS = 4


def reroll_zones(
    zone_map: ZoneMap, zone_ids: Collection[int], seed: str | None, progress: Progress = no_progress
) -> ZoneMap:
    """The zones keep their IDs and types. Locked ones are passed over; if no plot changes, it is the same map.

    The zones of a symmetric map share one shape, so all are grown again or none. Once edits have broken the symmetry,
    they are grown as on a fair map.
    """
    chosen = frozenset(zone_ids).intersection(zone_map.type_names()) - zone_map.locked
    if not chosen:
        return zone_map
    seed = settle_seed(seed)
    if zone_map.settings.layout == SYMMETRIC and (grid := regrown_symmetric(zone_map, seed, progress)) is not None:
        return _with_grid(zone_map, grid, frozenset(zone_map.type_names()), frozenset())
    plan = _plan(zone_map, chosen)
    if plan.settings.layout != FAIR or not _is_even(zone_map, plan):
        return _regrown(zone_map, plan, seed, progress)
    for attempt in range(_FAIR_ATTEMPTS):
        part = portion(progress, 1 - 4**-attempt, 1 - 4 ** -(attempt + 1))
        if _is_even(rerolled := _regrown(zone_map, plan, f"{attempt} {seed}", part), plan):
            return rerolled
    return zone_map


def _regrown(zone_map: ZoneMap, plan: GrowthPlan, seed: str, progress: Progress) -> ZoneMap:
    chosen = frozenset(zone.id for zone in plan.zones)
    freed = plots_of(zone_map.grid, chosen)
    start = np.where(freed, np.uint16(0), zone_map.grid)
    chooser = _in_own_land if plan.settings.layout == FAIR else _in_freed_land
    grid, _, shrunk = grow_plan(plan, start, chooser(zone_map, plan, freed, Stream(seed, "germs")), seed, progress)
    return _with_grid(zone_map, grid, chosen, shrunk)


def _with_grid(zone_map: ZoneMap, grid: Grid, chosen: frozenset[int], shrunk: frozenset[int]) -> ZoneMap:
    if np.array_equal(grid, zone_map.grid):
        return zone_map
    rerolled = survey(
        zone_map.settings,
        zone_map.seed,
        grid,
        zone_map.type_names(),
        locked=zone_map.locked,
        kept=zone_map.kept - chosen,
        evened=zone_map.evened - chosen | shrunk,
        edited=True,
    )
    return after_reroll(zone_map, with_held_back_zones(rerolled, chosen), chosen)


def _plan(zone_map: ZoneMap, chosen: frozenset[int]) -> GrowthPlan:
    """Where edits have used up a limit, each zone still keeps one plot."""
    settings = replace(zone_map.settings, layout=FAIR) if zone_map.settings.layout == SYMMETRIC else zone_map.settings
    zones: list[NewZone] = []
    zone_room, type_room, standing = [], [], []
    for index, zone_type in enumerate(settings.types):
        own = [zone.id for zone in zone_map.zones if zone.type == zone_type.name and zone.id in chosen]
        others = [zone for zone in zone_map.zones if zone.type == zone_type.name and zone.id not in chosen]
        pins = _pins(zone_map, [row * settings.size + column for column, row in zone_type.pins], own, chosen)
        zones += [NewZone(zone_id, index, pins.get(zone_id)) for zone_id in own]
        zone_room.append(zone_type.zone_max_size)
        if settings.layout == FAIR and (fellows := [zone.plots for zone in others if not zone.locked]):
            zone_room[-1] = min(zone_type.zone_max_size, max(min(fellows) + 1, *fellows))
        type_room.append(max(len(own), zone_type.total_max_size - sum(zone.plots for zone in others)))
        standing.append([zone.id for zone in others])
    area_room = settings.area_cap - sum(zone.plots for zone in zone_map.zones if zone.id not in chosen)
    return GrowthPlan(settings, zones, zone_room, type_room, max(len(zones), area_room), standing)


def _pins(zone_map: ZoneMap, pins: list[int], zone_ids: list[int], chosen: frozenset[int]) -> dict[int, int]:
    """A zone keeps the pin that it lies on. Its type's other pins on free land go to the zones that have none."""
    owners = dict(zip(pins, zone_map.grid.flat[pins].tolist(), strict=True))
    own = set(zone_ids)
    found = {owner: pin for pin, owner in reversed(owners.items()) if owner in own}
    spare = [pin for pin, owner in owners.items() if (not owner or owner in chosen) and found.get(owner) != pin]
    return found | dict(zip([zone_id for zone_id in zone_ids if zone_id not in found], spare, strict=False))


def _is_even(zone_map: ZoneMap, plan: GrowthPlan) -> bool:
    """In the types that the plan grows."""
    for index in count_types(plan.zones):
        name = plan.settings.types[index].name
        sizes = [zone.plots for zone in zone_map.zones if zone.type == name and not zone.locked]
        if max(sizes) - min(sizes) > 1:
            return False
    return True


def _in_freed_land(zone_map: ZoneMap, plan: GrowthPlan, freed: Mask, stream: Stream) -> GermChooser:
    shape = zone_map.shape
    land = zone_map.grid != 0 if zone_map.settings.layout == FOCUS else whole_map(shape).land
    ground = Ground(shape, land, by_steps_from(shape, freed), freed)
    return lambda grid, zones, progress: choose_germs(plan, ground, grid, zones, stream, progress)


def _in_own_land(zone_map: ZoneMap, plan: GrowthPlan, freed: Mask, stream: Stream) -> GermChooser:
    """For the fair layout: the land that a zone had is known to have room for its share."""
    shape, plots = zone_map.shape, np.flatnonzero(freed)
    plots = plots[np.argsort(zone_map.grid.flat[plots], kind="stable")]
    parts = np.split(plots, np.flatnonzero(np.diff(zone_map.grid.flat[plots])) + 1)
    own_land = {int(zone_map.grid.flat[part[0]]): part for part in parts}

    def choose(grid: Grid, zones: Sequence[NewZone], progress: Progress) -> dict[int, int]:
        germs = {zone.id: zone.pin for zone in zones if zone.pin is not None}
        free = shape.empty_plots(grid)
        free.flat[list(germs.values())] = False
        places = {index: _place(plan, grid, index) for index in count_types(zones)}
        for zone in zones:
            progress(0)
            if zone.pin is None:
                own = own_land[zone.id][free.flat[own_land[zone.id]]]
                in_place = own[places[zone.type_index].flat[own]]
                best = in_place if len(in_place) else own if len(own) else np.flatnonzero(free)
                germs[zone.id] = _inner_plot(shape, best, stream)
                free.flat[germs[zone.id]] = False
        return germs

    return choose


def _place(plan: GrowthPlan, grid: Grid, type_index: int) -> Mask:
    zone_type, ground = plan.settings.types[type_index], whole_map(plan.settings.shape)
    if zone_type.beside is not None:
        return ground.shape.touching(host_land(plan, grid, type_index))
    if zone_type.place == ANYWHERE:
        return ground.land
    zones = len(plan.standing[type_index]) + count_types(plan.zones)[type_index]
    type_area = min(zones * plan.shares()[type_index], ground.shape.area)
    return ground.plots_of(zone_type.place, ground.land, type_area, type_area)


def _inner_plot(shape: Shape, plots: Indices, stream: Stream) -> int:
    """One of the half that lies nearest to their middle."""
    columns, rows = shape.column_and_row(plots.astype(np.int32))
    middle = (np.array(each.sum(dtype=np.int64) // len(plots), np.int32) for each in (columns, rows))
    nearest_first = np.argsort(shape.squared_distances(columns, rows, *middle), kind="stable")
    return int(plots[nearest_first[stream.below(len(plots) // 2 + 1)]])

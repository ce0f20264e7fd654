"""From settings and a seed to a map."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from engine.errors import Problem, SettingsError
from engine.progress import Progress, no_progress
from engine.seeds import Stream, settle_seed
from engine.zones.editing.lock_limits import lock_problems
from engine.zones.editing.locks import NOTHING_KEPT, KeptLand, kept_land, with_kept_writing
from engine.zones.grid.zone_ids import Grid, Indices
from engine.zones.growth.germs import focus_germs, scattered_germs
from engine.zones.growth.places import focus_ground, whole_map
from engine.zones.growth.plan import GrowthPlan, NewZone
from engine.zones.growth.stages import GermChooser, grow_plan
from engine.zones.growth.steered_germs import choose_germs
from engine.zones.growth.symmetric import grow_symmetric
from engine.zones.problems import find_problems
from engine.zones.settings import BOARD_LAYOUTS, FAIR, FOCUS, SYMMETRIC, MapSettings
from engine.zones.zone_map import EDITED, EVENED, ZoneMap, survey


def generate_map(
    settings: MapSettings | None = None, seed: str | None = None, *, progress: Progress = no_progress
) -> ZoneMap:
    """Grow a map. With no seed it gets a new one, which the result carries."""
    return generate_around(NOTHING_KEPT, settings or MapSettings(), seed, progress)[0]


def growth_order(zone_map: ZoneMap, progress: Progress = no_progress) -> Indices:
    """The plots of an unedited map in the order they were taken, found by growing it again."""
    return generate_around(kept_land(zone_map, zone_map.kept), zone_map.settings, zone_map.seed, progress)[1]


def request_problems(settings: MapSettings, kept: KeptLand) -> list[Problem]:
    return find_problems(settings) or list(lock_problems(settings, kept))


def generate_around(
    kept: KeptLand, settings: MapSettings, seed: str | None, progress: Progress = no_progress
) -> tuple[ZoneMap, Indices]:
    if problems := request_problems(settings, kept):
        raise SettingsError(problems)
    seed = settle_seed(seed)
    kept_ids = frozenset(zone.id for zone in kept.zones)
    if settings.layout == SYMMETRIC:
        grid, order, type_names = grow_symmetric(kept, settings, seed, progress)
        zone_map = survey(settings, seed, grid, type_names, locked=kept_ids, kept=kept_ids)
        return with_kept_writing(with_held_back_zones(zone_map, type_names.keys() - kept_ids), kept), order
    start = kept.grid_on(settings.shape)
    plan = _draw_plan(kept, settings, Stream(seed, "counts"))
    grid, order, shrunk = grow_plan(plan, start, _germ_chooser(plan, start, Stream(seed, "germs")), seed, progress)

    type_names = {zone.id: settings.types[zone.type_index].name for zone in plan.zones}
    for zone_type, zone_ids in zip(settings.types, plan.standing, strict=True):
        type_names |= dict.fromkeys(zone_ids, zone_type.name)
    zone_map = survey(settings, seed, grid, type_names, locked=kept_ids, kept=kept_ids, evened=shrunk)
    return with_kept_writing(with_held_back_zones(zone_map, {zone.id for zone in plan.zones}), kept), order


def with_held_back_zones(zone_map: ZoneMap, grown: Collection[int]) -> ZoneMap:
    """A player's zone that still has room would have to give back any plot that it took, so it too is evened."""
    if zone_map.settings.layout not in BOARD_LAYOUTS:
        return zone_map
    zones = (
        replace(zone, stopped=EVENED) if zone.stopped == EDITED and zone.id in grown else zone
        for zone in zone_map.zones
    )
    return replace(zone_map, zones=tuple(zones))


def _germ_chooser(plan: GrowthPlan, start: Grid, stream: Stream) -> GermChooser:
    shape, layout = plan.settings.shape, plan.settings.layout
    land_area = min(sum(plan.allowed().values()), plan.area_room)

    def choose_freely(grid: Grid, zones: Sequence[NewZone], progress: Progress) -> dict[int, int]:
        if layout == FOCUS:
            plots = focus_germs(shape, grid, len(zones), land_area, stream, progress)
        else:
            plots = scattered_germs(shape.empty_plots(grid), len(zones), stream)
        return {zone.id: plot for zone, plot in zip(zones, plots, strict=True)}

    if layout != FAIR and not plan.is_steered:
        return choose_freely
    pins = [zone.pin for zone in plan.zones if zone.pin is not None]
    ground = focus_ground(shape, start, pins, land_area, stream) if layout == FOCUS else whole_map(shape)
    return lambda grid, zones, progress: choose_germs(plan, ground, grid, zones, stream, progress)


def _draw_plan(kept: KeptLand, settings: MapSettings, stream: Stream) -> GrowthPlan:
    """Draws the number of new zones of each type. Its first ones start on its pins."""
    types = settings.types
    standing = [kept.of_type(zone_type) for zone_type in types]
    minimums = [kept.germs_needed(zone_type) for zone_type in types]
    type_room = [
        zone_type.total_max_size - sum(zone.plots for zone in own)
        for zone_type, own in zip(types, standing, strict=True)
    ]
    area_room = settings.area_cap - sum(zone.plots for zone in kept.zones)
    taken = {zone.id for zone in kept.zones}
    free_ids = (zone_id for zone_id in count(1) if zone_id not in taken)
    zones: list[NewZone] = []
    for index, zone_type in enumerate(types):
        spare_area = area_room - len(zones) - sum(minimums[index + 1 :])
        most = min(zone_type.max_zones - len(standing[index]), type_room[index], spare_area)
        pins = (row * settings.size + column for column, row in kept.free_pins(zone_type))
        number = stream.between(minimums[index], most)
        zones += [NewZone(next(free_ids), index, next(pins, None)) for _ in range(number)]
    zone_room = [zone_type.zone_max_size for zone_type in types]
    return GrowthPlan(settings, zones, zone_room, type_room, area_room, [[zone.id for zone in own] for own in standing])

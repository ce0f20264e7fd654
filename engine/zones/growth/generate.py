"""From settings and a seed to a map."""

from itertools import count

from engine.errors import Problem, SettingsError
from engine.progress import Progress, no_progress, portion
from engine.seeds import Stream, settle_seed
from engine.zones.grids import Grid, Indices
from engine.zones.growth.germs import focus_germs, scattered_germs
from engine.zones.growth.rays import Germ, grow
from engine.zones.locks import NOTHING_KEPT, KeptLand, kept_land, lock_problems
from engine.zones.problems import find_problems
from engine.zones.settings import FOCUS, MapSettings
from engine.zones.zone_map import ZoneMap, survey

_GERM_SHARE_OF_WORK = 0.05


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
    start = settings.shape.empty_grid()
    start[: kept.grid.shape[0], : kept.grid.shape[1]] = kept.grid
    germs = _place_germs(start, kept, settings, seed, portion(progress, 0, _GERM_SHARE_OF_WORK))

    type_names = {germ.zone: settings.types[germ.type_index].name for germ in germs}
    type_room = []
    for index, zone_type in enumerate(settings.types):
        zones = kept.of_type(zone_type)
        type_names |= {zone.id: zone_type.name for zone in zones}
        used = sum(zone.plots for zone in zones) + sum(germ.type_index == index for germ in germs)
        type_room.append(zone_type.total_max_size - used)
    area_room = settings.area_cap - len(germs) - sum(zone.plots for zone in kept.zones)

    growth_progress = portion(progress, _GERM_SHARE_OF_WORK, 1)
    grid, order = grow(settings.shape, start, germs, type_room, area_room, seed, growth_progress)
    kept_ids = frozenset(zone.id for zone in kept.zones)
    return survey(settings, seed, grid, type_names, locked=kept_ids, kept=kept_ids), order


def _place_germs(start: Grid, kept: KeptLand, settings: MapSettings, seed: str, progress: Progress) -> list[Germ]:
    counts, land_area = _draw_zone_counts(kept, settings, Stream(seed, "counts"))
    stream = Stream(seed, "germs")
    if settings.layout == FOCUS:
        plots = focus_germs(settings.shape, start, sum(counts), land_area, stream, progress)
    else:
        plots = scattered_germs(start, sum(counts), stream)
    taken = {zone.id for zone in kept.zones}
    free_ids = (zone_id for zone_id in count(1) if zone_id not in taken)
    type_indices = [index for index, zones in enumerate(counts) for _ in range(zones)]
    return [
        Germ(next(free_ids), index, plot, settings.types[index].zone_max_size - 1)
        for index, plot in zip(type_indices, plots, strict=True)
    ]


def _draw_zone_counts(kept: KeptLand, settings: MapSettings, stream: Stream) -> tuple[list[int], int]:
    """The number of new zones of each type, and the area that the limits allow them."""
    kept_zones = [kept.of_type(zone_type) for zone_type in settings.types]
    minimums = [max(0, kind.min_zones - len(zones)) for kind, zones in zip(settings.types, kept_zones, strict=True)]
    area_room = settings.area_cap - sum(zone.plots for zone in kept.zones)
    counts: list[int] = []
    land_area = 0
    for index, (zone_type, zones) in enumerate(zip(settings.types, kept_zones, strict=True)):
        type_room = zone_type.total_max_size - sum(zone.plots for zone in zones)
        most = min(zone_type.max_zones - len(zones), type_room, area_room - sum(counts) - sum(minimums[index + 1 :]))
        counts.append(stream.between(minimums[index], most))
        land_area += min(type_room, counts[-1] * zone_type.zone_max_size)
    return counts, min(land_area, area_room)

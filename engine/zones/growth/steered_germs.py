"""Chooses the germs for one stage of growth, as the layout, the places and the pins ask."""

from collections.abc import Sequence

import numpy as np

from engine.progress import Progress, held_at
from engine.seeds import Stream
from engine.text.names import name_key
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import Grid, Mask, plots_of
from engine.zones.growth.even_starts import Placed, even_starts
from engine.zones.growth.germs import scattered_germs, spread_germs
from engine.zones.growth.places import GERM_AREA_PERCENT, Ground, by_steps_from, roomy_plots, shore_of
from engine.zones.growth.plan import GrowthPlan, NewZone, count_types
from engine.zones.settings import ANYWHERE, FAIR, MapSettings


def host_of(settings: MapSettings, type_index: int) -> int | None:
    """The index of the type that this one starts beside."""
    if (name := settings.types[type_index].beside) is None:
        return None
    return [name_key(zone_type.name) for zone_type in settings.types].index(name_key(name))


def host_land(plan: GrowthPlan, grid: Grid, type_index: int) -> Mask:
    """The plots of the type that this one starts beside, if any."""
    host = host_of(plan.settings, type_index)
    ids = [] if host is None else [*plan.standing[host], *(zone.id for zone in plan.zones if zone.type_index == host)]
    return plots_of(grid, ids)


def choose_germs(
    plan: GrowthPlan, ground: Ground, grid: Grid, zones: Sequence[NewZone], stream: Stream, progress: Progress
) -> dict[int, int]:
    """The plot of each zone, by its ID. Pins come first, then places, and the rest fill the gaps."""
    shape, shares, waiting = ground.shape, plan.shares(), held_at(progress, 0)
    is_fair = plan.settings.layout == FAIR
    starts = {zone.id: Placed(zone.pin, None) for zone in zones if zone.pin is not None}
    unpinned = [zone for zone in zones if zone.pin is None]
    empty = shape.empty_plots(grid)
    free = empty.copy()
    if unpinned and grid.any():
        # A germ in a small gap in the land could not grow.
        free = roomy_plots(shape, empty, max(shares[zone.type_index] for zone in unpinned), len(zones))
    free.flat[[start.plot for start in starts.values()]] = False

    for type_index, count in count_types(unpinned).items():
        progress(0)
        place = plan.settings.types[type_index].place
        if place == ANYWHERE:
            continue
        is_beside = host_of(plan.settings, type_index) is not None
        if not is_beside:
            # Fair zones must all reach their share, so their place widens until none is shut in by the others.
            least = max(count, (count - 1) * shares[type_index]) if is_fair else count
            plots = ground.plots_of(place, free, least, count * shares[type_index])
        elif (host := host_land(plan, grid, type_index)).any():
            unused = empty.copy()
            unused.flat[[start.plot for start in starts.values()]] = False
            plots = _beside(shape, host, empty, unused, count, shares[type_index])
            if ground.freed is not None:
                plots = by_steps_from(shape, ground.freed).nearest(plots, count)
        else:
            continue
        if is_fair and not is_beside:
            germs = even_starts(shape, plots, [], count, stream, waiting)
        else:
            earlier = [start.plot for start in starts.values()]
            germs = spread_germs(shape, np.flatnonzero(plots), count, stream, waiting, earlier)
        free.flat[germs] = False
        ids = (zone.id for zone in unpinned if zone.type_index == type_index)
        starts |= {zone_id: Placed(germ, plots) for zone_id, germ in zip(ids, germs, strict=True)}

    rest = [zone for zone in unpinned if zone.id not in starts]
    germs = [start.plot for start in starts.values()]
    if is_fair and unpinned:
        germs = even_starts(shape, empty, list(starts.values()), len(rest), stream, progress)
    elif ground.outwards is None:
        germs += scattered_germs(free, len(rest), stream)
    elif rest:
        heart = np.flatnonzero(ground.inner_plots(free, len(rest), GERM_AREA_PERCENT))
        germs += spread_germs(shape, heart, len(rest), stream, progress, germs)
    return dict(zip([*starts, *(zone.id for zone in rest)], germs, strict=True))


def _beside(shape: Shape, host: Mask, empty: Mask, unused: Mask, count: int, size: int) -> Mask:
    """The host's shore where a zone has room to grow: out of inlets if possible, and out of ponds."""
    roomy = roomy_plots(shape, empty, size // 2, count + int(np.count_nonzero(empty & ~unused))) & unused
    open_land = by_steps_from(shape, empty & ~shape.widened(shape.widened(shape.inside & ~empty))).within(3)
    open_shore = shape.touching(host) & roomy & open_land
    return open_shore if np.count_nonzero(open_shore) >= 4 * count else shore_of(shape, host, roomy, count)

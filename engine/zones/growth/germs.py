"""Where each zone starts. All of it is integer arithmetic, so that every machine agrees."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from engine import native
from engine.progress import Progress
from engine.seeds import Stream
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import Grid, Indices, Mask
from engine.zones.growth import python_spread
from engine.zones.growth.places import GERM_AREA_PERCENT, distances_from, draw_focus

_CANDIDATES = 4

_compiled_spread = native.load("engine.zones.growth.compiled_spread")
_choose_farthest = _compiled_spread.choose_farthest if _compiled_spread else python_spread.choose_farthest


def scattered_germs(among: Mask, count: int, stream: Stream) -> list[int]:
    """Distinct plots, all equally likely, by their numbers."""
    free = np.flatnonzero(among)
    return _take(free, np.arange(count) + stream.below_each(np.arange(len(free), len(free) - count, -1)))


def focus_germs(shape: Shape, grid: Grid, count: int, land_area: int, stream: Stream, progress: Progress) -> list[int]:
    """Germs spread around a random focus, or around the land that the grid already holds."""
    if not count:
        return []
    wanted = max(count, land_area * GERM_AREA_PERCENT // 100)
    plots = _shore(shape, grid, wanted, progress) if grid.any() else _disc(shape, land_area, wanted, stream)
    return spread_germs(shape, np.flatnonzero(plots), count, stream, progress)


def spread_germs(
    shape: Shape, free: Indices, count: int, stream: Stream, progress: Progress, earlier: Sequence[int] = ()
) -> list[int]:
    """Distinct plots out of `free`, which it reorders. Each is the farthest of a few from all germs before it."""
    if not count:
        return []
    picks = stream.below_each(np.arange(len(free), len(free) - count, -1).repeat(_CANDIDATES))
    picks = picks.reshape(count, _CANDIDATES) + np.arange(count)[:, None]
    # Only the picked places matter, and the first `count`, which fill their gaps.
    places = np.concatenate([np.arange(count), np.sort(picks[picks >= count])])
    plots = np.concatenate([free[places], np.array(earlier, np.intp)]).astype(np.int32)
    points = np.stack(shape.lattice(*shape.column_and_row(plots)), axis=1)
    picked_points = places.searchsorted(picks).astype(np.int32)
    choices = _choose_farthest(
        points[: len(places)], picked_points, points[len(places) :], shape.lattice_weights, progress
    )
    return _take(free, picks[np.arange(count), choices])


def _take(free: Indices, picks: Indices) -> list[int]:
    """The steps of a shuffle: after n of them, the plots from place n on are those still free."""
    plots = []
    for taken, pick in enumerate(picks.tolist()):
        plots.append(free.item(pick))
        free[pick] = free[taken]
    return plots


def _disc(shape: Shape, land_area: int, wanted: int, stream: Stream) -> Mask:
    """The `wanted` plots nearest to a random focus."""
    row, column = draw_focus(shape, land_area, stream)
    distances = distances_from(shape, column, row)
    if shape.is_hexagon:
        distances[~shape.inside] = np.iinfo(distances.dtype).max
    disc: Mask = distances <= np.partition(distances.ravel(), wanted - 1)[wanted - 1]
    return disc


def _shore(shape: Shape, grid: Grid, wanted: int, progress: Progress) -> Mask:
    """The narrowest band around the land that holds `wanted` empty plots."""
    within, empty = shape.surroundings(grid != 0), shape.empty_plots(grid)

    def band(width: int) -> Mask:
        progress(0)
        near: Mask = within(width) & empty
        return near

    # No two plots are more steps apart than this.
    widths = range(shape.width + shape.height)
    return band(bisect_left(widths, True, lo=1, key=lambda width: bool(np.count_nonzero(band(width)) >= wanted)))

"""The symmetric layout: one zone is grown, and the others are that zone turned about the centre.

A plot and its turns go to different zones, so taking one uses up all. Of each such set the zone prefers the plot that
lies most towards its germ, which gives it a wedge, with sides that noise has bent. It takes the part of the wedge that
is nearest to the germ. All of it is integer arithmetic, so that every machine agrees.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import count as count_from
from math import isqrt
from typing import NamedTuple

import numpy as np

from engine.progress import Progress, portion
from engine.seeds import Stream
from engine.zones.editing.lock_limits import turns_of_locked, zones_needed
from engine.zones.editing.locks import KeptLand
from engine.zones.grid.pieces import find_pieces
from engine.zones.grid.shape import Shape
from engine.zones.grid.turns import all_turns, turn_counts, turned, turning_plots, turns_of_zones
from engine.zones.grid.zone_ids import WALL, Grid, Indices, Mask
from engine.zones.growth.places import columns_and_rows, distances_from, whole_map
from engine.zones.growth.steered_germs import host_of
from engine.zones.settings import ANYWHERE, MapSettings, ZoneType
from engine.zones.symmetry import most_zones, possible_counts, room_for_zones
from engine.zones.zone_map import ZoneMap

# Noise runs from minus this to this.
_NOISE = 1024
_NOISE_TABLE_SIDE = 16
# In plots. Shorter ones would only fray the borders.
_SHORTEST_WAVE = 3
# A germ with no place lies between two circles round the centre, which hold these percentages of the zones' area.
_GERM_RING = (25, 55)
_COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_PLOTS_A_CHECKPOINT = 1024


class SymmetricGrowth(NamedTuple):
    grid: Grid
    # The new plots in the order they were taken. The first of each zone come first.
    order: Indices
    type_names: dict[int, str]


def grow_symmetric(kept: KeptLand, settings: MapSettings, seed: str, progress: Progress) -> SymmetricGrowth:
    """A zone's seat is the number of turns from the first. A locked zone gives all the others its shape."""
    shape, types, stream = settings.shape, settings.types, Stream(seed, "symmetry")
    fewest = [max(zone_type.min_zones, zones_needed(zone_type, kept)) for zone_type in types]
    if kept.zones:
        choices = turns_of_locked(settings, kept)
        turns = choices[stream.below(len(choices))]
        counts = _draw_counts(types, fewest, len(turns), len(turns[0]), stream)
    else:
        possible = possible_counts(settings, fewest)
        counts = _draw_counts(types, fewest, possible[stream.below(len(possible))], 1, stream)
        used = {zone_type: zones for zone_type, zones in zip(types, counts, strict=True) if zones}
        limits = (min(each.zone_max_size, each.total_max_size // zones) for each, zones in used.items())
        size = min(room_for_zones(settings) // sum(counts), *limits)
        turns = _grow_turns(shape, list(used), sum(counts), size, stream, progress)

    grid = kept.grid_on(shape)
    ids = [int(grid.flat[plots[0]]) for plots in turns]
    seats = _seat_types(settings, counts, turns, _fixed_seats(kept, settings, turns, ids))
    # IDs run clockwise from a zone of the first type.
    first, free_ids = seats.index(min(seats)), (number for number in count_from(1) if number not in ids)
    new_seats = [seat % len(ids) for seat in range(first, first + len(ids)) if not ids[seat % len(ids)]]
    for seat in new_seats:
        grid.flat[turns[seat]] = ids[seat] = next(free_ids)
    order = np.array([turns[seat] for seat in new_seats], np.intp).T.ravel()
    return SymmetricGrowth(grid, order, {zone: types[index].name for zone, index in zip(ids, seats, strict=True)})


def regrown_symmetric(zone_map: ZoneMap, seed: str, progress: Progress) -> Grid | None:
    """All the zones in a new shape, each about where it was. None if edits have broken the symmetry."""
    shape, count = zone_map.shape, len(zone_map.zones)
    if count not in turn_counts(shape) or not (old := turns_of_zones(shape, zone_map.grid, count)):
        return None
    if zone_map.locked:
        return zone_map.grid
    ids, names = [int(zone_map.grid.flat[plots[0]]) for plots in old], set(zone_map.type_names().values())
    used = [zone_type for zone_type in zone_map.settings.types if zone_type.name in names]
    turns = _grow_turns(shape, used, count, len(old[0]), Stream(seed, "symmetry"), progress)
    # The first turn goes to the zone that held its germ, which may be a pin, or else the one that held most of it.
    owners = zone_map.grid.flat[turns[0]]
    first = ids.index(owners[0] or max(ids, key=lambda zone: np.count_nonzero(owners == zone)))
    grid = shape.empty_grid()
    for seat, plots in enumerate(turns):
        grid.flat[plots] = ids[(first + seat) % count]
    return grid


# Who sits where


def _draw_counts(types: Sequence[ZoneType], fewest: list[int], total: int, size: int, stream: Stream) -> list[int]:
    """The zones of each type. Those beyond the fewest go where they leave all zones the most room."""
    counts = list(fewest)

    def room(index: int) -> int:
        return min(types[index].zone_max_size, types[index].total_max_size // (counts[index] + 1))

    while sum(counts) < total:
        spare = [index for index, zone_type in enumerate(types) if counts[index] < most_zones(zone_type, size)]
        best = [index for index in spare if room(index) == max(map(room, spare))]
        counts[best[stream.below(len(best))]] += 1
    return counts


def _fixed_seats(kept: KeptLand, settings: MapSettings, turns: list[Indices], ids: list[int]) -> dict[int, int]:
    """The index of the type in each seat that a locked zone or a pin has taken."""
    seats: dict[int, int] = {}
    for index, zone_type in enumerate(settings.types):
        seats |= {ids.index(zone.id): index for zone in kept.of_type(zone_type)}
        for column, row in kept.free_pins(zone_type):
            seats |= {seat: index for seat, plots in enumerate(turns) if row * settings.size + column in plots}
    return seats


def _seat_types(settings: MapSettings, counts: list[int], turns: list[Indices], fixed: dict[int, int]) -> list[int]:
    """The index of the type in each seat. Types follow each other clockwise, but those with a place choose first."""
    spread = ((Fraction(2 * n + 1, 2 * zones), index) for index, zones in enumerate(counts) for n in range(zones))
    waiting, seats, total = [index for _, index in sorted(spread)], dict(fixed), len(turns)
    start = min(fixed, default=0)
    if fixed:
        first = waiting.index(fixed[start])
        waiting = waiting[first:] + waiting[:first]
    for index in fixed.values():
        waiting.remove(index)
    rows, columns = np.divmod(turns, settings.size)

    def distance(index: int, seat: int) -> int:
        """From where the type wants to start."""
        if way := _COMPASS.get(settings.types[index].place):
            return -int(way[0] * columns[seat].sum() + way[1] * rows[seat].sum())
        hosts = [other for other, taken in seats.items() if taken == host_of(settings, index)]
        return min((min((seat - other) % total, (other - seat) % total) for other in hosts), default=0)

    def turn_to_choose(index: int) -> int:
        """Compass places come first. A type that starts beside another comes just after that one."""
        if (host := host_of(settings, index)) is not None:
            return turn_to_choose(host) + 1
        is_host = any(host_of(settings, other) == index for other in waiting)
        return 0 if settings.types[index].place in _COMPASS else 1 if is_host else len(counts) + 2

    for index in sorted(waiting, key=turn_to_choose):
        free = [seat % total for seat in range(start, start + total) if seat % total not in seats]
        seats[min(free, key=lambda seat: distance(index, seat))] = index
    return [seats[seat] for seat in range(total)]


# The shape of the zones


def _grow_turns(
    shape: Shape, types: Sequence[ZoneType], count: int, size: int, stream: Stream, progress: Progress
) -> list[Indices]:
    """The plots of each seat, from its germ outwards. The first seat has the pin, if there is one."""
    free = turning_plots(shape)
    germ = _draw_germ(shape, types, free, size, count * size, stream)
    wavelength = max(_SHORTEST_WAVE, isqrt(count * size) // 4)
    progress(0.1)
    wedge = _wedge(shape, free, count, germ, _noise(shape, wavelength, stream), portion(progress, 0.2, 0.6))
    costs = distances_from(shape, *divmod(germ, shape.width)[::-1]) * (2 * _NOISE + _noise(shape, wavelength, stream))
    costs[~wedge] += costs.max() + 1
    progress(0.7)
    nearest = np.flatnonzero(wedge)
    nearest = nearest[np.argsort(costs.flat[nearest], kind="stable")[:size]]
    progress(0.8)
    grid = shape.empty_grid()
    grid.flat[nearest] = 1
    pieces = find_pieces(shape, grid)
    joined = nearest[pieces.flat[nearest] == pieces.flat[germ]]
    return all_turns(shape, _completed(shape, free, count, joined, size, costs, portion(progress, 0.9, 1)), count)


def _from_centre(shape: Shape) -> tuple[Indices, Indices]:
    """Each plot's x and y, in half steps of the lattice. They broadcast to the whole grid."""
    xs, ys = (each.astype(np.intp) for each in np.broadcast_arrays(*shape.lattice(*columns_and_rows(shape))))
    inner_xs, inner_ys = xs[shape.inside], ys[shape.inside]
    return 2 * xs - inner_xs.min() - inner_xs.max(), 2 * ys - inner_ys.min() - inner_ys.max()


def _draw_germ(shape: Shape, types: Iterable[ZoneType], free: Mask, size: int, land: int, stream: Stream) -> int:
    """All zones start alike, so a pin decides for all, or else the first type that has a place."""
    if pins := [pin for zone_type in types for pin in zone_type.pins]:
        return pins[0][1] * shape.width + pins[0][0]
    if places := [each.place for each in types if each.place != ANYWHERE and each.beside is None]:
        plots = np.flatnonzero(whole_map(shape).plots_of(places[0], free, 1, size))
    else:
        (xs, ys), (across, down) = _from_centre(shape), shape.lattice_weights
        distances = across * xs**2 + down * ys**2
        ranks = [land * percent // 100 for percent in _GERM_RING]
        inner, outer = np.partition(distances[free], ranks)[ranks]
        plots = np.flatnonzero(free & (distances >= inner) & (distances <= outer))
    return int(plots[stream.below(len(plots))])


def _noise(shape: Shape, wavelength: int, stream: Stream) -> Indices:
    """For each plot. It changes smoothly, with waves of this many plots and smaller ones on them."""

    def stretched(table: Indices, length: int, step: int) -> Indices:
        """To this many rows, of which every `step`-th is the table's next, and the others lie in between."""
        before, past = np.divmod(np.arange(length) + stream.below(step), step)
        lower, upper = table[before % len(table)], table[(before + 1) % len(table)]
        rows: Indices = lower + (upper - lower) * past[:, None] // step
        return rows

    noise = np.zeros((shape.height, shape.width), np.intp)
    for shorter, height in ((1, _NOISE * 12 // 16), (3, _NOISE * 3 // 16), (9, _NOISE // 16)):
        if (step := wavelength // shorter) < _SHORTEST_WAVE:
            break
        table = stream.below_each(np.full(_NOISE_TABLE_SIDE**2, 2 * height + 1)).reshape(_NOISE_TABLE_SIDE, -1) - height
        noise += stretched(np.ascontiguousarray(stretched(table, shape.width, step).T), shape.height, step)
    return noise


def _wedge(shape: Shape, free: Mask, count: int, germ: int, noise: Indices, progress: Progress) -> Mask:
    """Of each plot and its turns, the one that lies most towards the germ."""
    (xs, ys), (across, down) = _from_centre(shape), shape.lattice_weights
    x, y = int(xs.flat[germ]), int(ys.flat[germ])
    # The dot and the cross product with the germ, both times 4. The noise swings the germ's direction by up to 27°,
    # so the line from the centre through the germ stays within even a sixth of the circle.
    towards, aside = 4 * (across * x * xs + down * y * ys), isqrt(16 * across * down + 1) * (x * ys - y * xs)
    scores = (2 * _NOISE * towards + noise * aside).ravel()
    others = plots = np.flatnonzero(free)
    for turn in range(1, count):
        progress(turn / count)
        others = turned(shape, others, count)
        is_best = (scores[plots] > scores[others]) | ((scores[plots] == scores[others]) & (plots < others))
        plots, others = plots[is_best], others[is_best]
    wedge = np.zeros(free.shape, bool)
    wedge.flat[plots] = True
    return wedge


def _completed(
    shape: Shape, free: Mask, count: int, plots: Indices, size: int, costs: Indices, progress: Progress
) -> Indices:
    """The plots, and as many neighbours as make up for those that were not joined to them. The cheapest come first.

    It cannot be shut in: while a plot is free, one borders some turn of the zone, and so one borders the zone itself.
    """
    if len(plots) == size:
        return plots
    is_own, is_free = np.zeros(free.shape, bool), free.copy()
    is_own.flat[plots] = True
    is_free.flat[np.concatenate(all_turns(shape, plots, count))] = False
    cells, edges = shape.to_cells(shape.empty_grid(), WALL), np.array(shape.edge_strides, np.int32)
    border = np.flatnonzero(shape.touching(is_own) & is_free)
    queue, added = list(zip(costs.flat[border].tolist(), border.tolist(), strict=True)), list[int]()
    heapify(queue)
    while len(plots) + len(added) < size:
        if not is_free.flat[plot := heappop(queue)[1]]:
            continue
        if len(added) % _PLOTS_A_CHECKPOINT == 0:
            progress(len(added) / (size - len(plots)))
        added.append(plot)
        is_free.flat[np.concatenate(all_turns(shape, np.array([plot]), count))] = False
        around = shape.cell_of(plot) + np.concatenate([edges, -edges])
        for near in shape.plot_numbers_of(around[cells[around] != WALL]).tolist():
            if is_free.flat[near]:
                heappush(queue, (int(costs.flat[near]), near))
    return np.concatenate([plots, added])

"""Spreads the germs of the fair layout evenly, in integer arithmetic.

The free land is cut into equal parts, one for each germ. Lloyd's relaxation then moves each germ, a few times over,
to the middle of the plots that are nearest to it. Equal parts matter on large maps: relaxation alone leaves whole
regions too crowded, and evening those out would move most of the land.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from engine.progress import Progress
from engine.seeds import Stream
from engine.zones.grid.shape import Shape, Steps
from engine.zones.grid.zone_ids import Indices, Mask
from engine.zones.growth.places import free_pieces

_ROUNDS = 4
# On a large map, only every few columns and rows are looked at: enough to give each germ this many plots.
_SAMPLES_A_GERM = 100
_FEWEST_SAMPLES = 10_000
_FAR = np.iinfo(np.int64).max


class Placed(NamedTuple):
    """A germ that has a plot for now."""

    plot: int
    # The plots to which it may move. None holds it where it is.
    place: Mask | None


def even_starts(
    shape: Shape, free: Mask, given: Sequence[Placed], more: int, stream: Stream, progress: Progress
) -> list[int]:
    """The plots of the given germs, and then of `more` that may go anywhere."""
    count = len(given) + more
    pieces, sizes = free_pieces(shape, free)
    step = max(1, isqrt(int(sizes.sum()) // max(_FEWEST_SAMPLES, count * _SAMPLES_A_GERM)))
    is_sampled = np.zeros_like(free)
    is_sampled[step // 2 :: step, step // 2 :: step] = True

    taken = [start.plot for start in given]
    given_by_piece = Counter(pieces.flat[taken].tolist())
    plots = np.flatnonzero(free)
    plots = plots[np.argsort(pieces.flat[plots], kind="stable")]
    ends = sizes.cumsum()
    spots: list[int] = []
    for piece, germs in _germs_by_piece(sizes, given_by_piece, more).items():
        own = plots[ends[piece] - sizes[piece] : ends[piece]]
        samples = own[is_sampled.flat[own]]
        found = list(_one_in_each_part(shape, samples if len(samples) >= germs else own, germs, stream, progress))
        spots += _leaving_room_for(shape, found, [plot for plot in taken if pieces.flat[plot] == piece], progress)
    # Shuffled, so that the types mix.
    spots.sort(key=lambda _: stream.word())

    starts = [*given, *(Placed(spot, free) for spot in spots)]
    for done in range(_ROUNDS):
        progress(done / _ROUNDS)
        starts = _relaxed(shape, starts, pieces, step)
    return [start.plot for start in starts]


def _germs_by_piece(sizes: Indices, given: Counter[int], more: int) -> Counter[int]:
    """For the pieces that get more germs, all their germs. Each goes where it gets the largest share."""
    plots, germs = sizes.tolist(), Counter[int]()
    best = [(-(size // (given[piece] + 1)), piece) for piece, size in enumerate(plots) if size]
    heapq.heapify(best)
    for _ in range(more):
        piece = best[0][1]
        germs[piece] = max(germs[piece], given[piece]) + 1
        heapq.heapreplace(best, (-(plots[piece] // (germs[piece] + 1)), piece))
    return germs


def _one_in_each_part(shape: Shape, plots: Indices, parts: int, stream: Stream, progress: Progress) -> Iterator[int]:
    """Cut the plots in two, roughly across their longer way, and so on."""
    xs, ys = _lattice(shape, plots)
    across, down = shape.lattice_weights
    if parts == 1:
        distances = across * (xs - xs.sum() // len(xs)) ** 2 + down * (ys - ys.sum() // len(ys)) ** 2
        yield int(plots[np.argsort(distances, kind="stable")[stream.below(len(plots) // 4 + 1)]])
        return
    progress(0)
    is_wide = across * int(np.ptp(xs)) ** 2 * stream.between(8, 12) > down * int(np.ptp(ys)) ** 2 * 10
    slant = stream.between(-4, 4)
    along = 16 * across * xs + slant * down * ys if is_wide else 16 * down * ys + slant * across * xs
    # No two are equal, so the cut is the same however numpy sorts.
    ranks = along * shape.width * shape.height + plots
    first = (parts + stream.below(2)) // 2
    cut = len(plots) * first // parts
    is_first = ranks < np.partition(ranks, cut)[cut]
    yield from _one_in_each_part(shape, plots[is_first], first, stream, progress)
    yield from _one_in_each_part(shape, plots[~is_first], parts - first, stream, progress)


def _leaving_room_for(shape: Shape, spots: list[int], taken: list[int], progress: Progress) -> list[int]:
    """Each germ that has its plot already stands in for the nearest spot."""
    columns, rows = shape.column_and_row(np.array(spots, np.int32))
    is_left = np.ones(len(spots), bool)
    for plot in taken:
        progress(0)
        distances = shape.squared_distances(columns, rows, *shape.column_and_row(np.array(plot, np.int32)))
        is_left[np.flatnonzero(is_left)[distances[is_left].argmin()]] = False
    return [spot for spot, stays in zip(spots, is_left, strict=True) if stays]


def _relaxed(shape: Shape, starts: list[Placed], pieces: Steps, step: int) -> list[Placed]:
    """One round. A germ stays in its place and its piece, and on a plot nearer to it than to any other germ."""
    plots = np.arange(shape.height)[step // 2 :: step, None] * shape.width + np.arange(shape.width)[step // 2 :: step]
    xs, ys = _lattice(shape, plots)
    sampled_pieces = pieces.flat[plots]
    across, down = shape.lattice_weights
    # Plots much farther away than its neighbours are no germ's concern.
    spacing = max(isqrt(plots.size // len(starts)), max(plots.shape) // len(starts))
    reach = 3 * spacing // 2 + 2

    def window(plot: int) -> tuple[slice, slice]:
        row, column = (number // step for number in divmod(plot, shape.width))
        return np.s_[max(0, row - reach) : row + reach, max(0, column - reach) : column + reach]

    owners, nearest = np.full(plots.shape, len(starts)), np.full(plots.shape, _FAR)
    germ_xs, germ_ys = _lattice(shape, np.array([start.plot for start in starts]))
    for number, (start, x, y) in enumerate(zip(starts, germ_xs.tolist(), germ_ys.tolist(), strict=True)):
        near = window(start.plot)
        distances = across * (xs[near] - x) ** 2 + down * (ys[near] - y) ** 2
        is_nearer = (distances < nearest[near]) & (sampled_pieces[near] == pieces.flat[start.plot])
        nearest[near][is_nearer], owners[near][is_nearer] = distances[is_nearer], number

    moved = []
    for number, start in enumerate(starts):
        near = window(start.plot)
        is_own = owners[near] == number
        own, own_xs, own_ys = plots[near][is_own], xs[near][is_own], ys[near][is_own]
        if start.place is not None and (is_allowed := start.place.flat[own]).any():
            distances = across * (own_xs * len(own) - own_xs.sum()) ** 2
            distances += down * (own_ys * len(own) - own_ys.sum()) ** 2
            # If ties always went one way, all the germs would drift that way.
            way = 1 if number % 2 else -1
            start = start._replace(plot=int(own[is_allowed][::way][distances[is_allowed][::way].argmin()]))
        moved.append(start)
    return moved


def _lattice(shape: Shape, plots: Indices) -> tuple[Indices, Indices]:
    xs, ys = shape.lattice(*shape.column_and_row(plots.astype(np.int32)))
    return xs.astype(np.intp), ys.astype(np.intp)

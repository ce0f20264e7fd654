"""The plots on which a zone may start, for each place. It is all integer arithmetic, so that every machine agrees."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from engine.seeds import Stream
from engine.zones.grid.pieces import Labels, find_pieces
from engine.zones.grid.shape import Shape, Steps
from engine.zones.grid.zone_ids import Grid, Indices, Mask

# Germs start in a disc of 0.7 times the land's radius, which is this share of its area.
GERM_AREA_PERCENT = 49
# A place is as large as its type's germs need, but between these percentages of the land.
_PERCENT_OF_LAND = {"centre": (2, 15), "edge": (12, 25)}
_PERCENT_FOR_A_SIDE = (8, 20)
# A zone that started on the very rim of a disc would often end as an island.
_PERCENT_OF_A_DISC = 75
# Each takes a pass over the map. Around more pins than this, the land's outline is too broken to look round anyway.
_MOST_DISCS = 32


@dataclass(frozen=True)
class Nearness:
    """An order of all plots, from near to far."""

    within: Callable[[int], Mask]
    farthest: int

    def nearest(self, among: Mask, wanted: int) -> Mask:
        """This many of the plots, and those that tie with the last."""

        def is_enough(distance: int) -> bool:
            return bool(np.count_nonzero(self.within(distance) & among) >= wanted)

        return self.within(bisect_left(range(self.farthest), True, key=is_enough)) & among

    def reversed(self) -> "Nearness":
        def within(distance: int) -> Mask:
            return ~self.within(self.farthest - distance - 1) if distance < self.farthest else self.within(distance)

        return Nearness(within, self.farthest)


def by_distances(distances: Steps) -> Nearness:
    lowest = int(distances.min())
    return Nearness(lambda distance: distances <= lowest + distance, int(distances.max()) - lowest)


def by_steps_from(shape: Shape, mask: Mask) -> Nearness:
    return Nearness(shape.surroundings(mask), shape.width + shape.height)


def columns_and_rows(shape: Shape) -> tuple[Steps, Steps]:
    """They broadcast to the whole grid."""
    return np.arange(shape.width, dtype=np.int32)[None, :], np.arange(shape.height, dtype=np.int32)[:, None]


def distances_from(shape: Shape, column: int, row: int) -> Steps:
    return shape.squared_distances(*columns_and_rows(shape), np.array(column, np.int32), np.array(row, np.int32))


@dataclass(frozen=True)
class Ground:
    """The land that a layout will cover."""

    shape: Shape
    land: Mask
    # The plots in order of distance from the land's middle. None if the land is the whole map.
    outwards: Nearness | None = None
    # Set if only a part of the land is grown again. Then germs keep to this part, and `outwards` starts from it.
    freed: Mask | None = None

    def inner_plots(self, free: Mask, count: int, percent: int) -> Mask:
        """At least `count` free plots: this much of the land around a focus, or all that was freed, or all."""
        if self.outwards is None:
            return free
        inner_area = int(np.count_nonzero(self.land & free)) * percent // 100 if self.freed is None else 0
        return self.outwards.nearest(free, max(count, inner_area))

    def plots_of(self, place: str, free: Mask, count: int, type_area: int) -> Mask:
        """At least `count` free plots that are in the place, or as near to it as there are any."""
        among = self.inner_plots(free, count, _PERCENT_OF_A_DISC)
        land_area = int(np.count_nonzero(among))
        least, most = (land_area * percent // 100 for percent in _PERCENT_OF_LAND.get(place, _PERCENT_FOR_A_SIDE))
        wanted = max(count, least, min(most, type_area * GERM_AREA_PERCENT // 100))
        return self._towards(place).nearest(among, wanted)

    def _towards(self, place: str) -> Nearness:
        columns, rows = columns_and_rows(self.shape)
        if place == "centre":
            middle_row, middle_column = (int(each.sum()) // len(each) for each in np.nonzero(self.land))
            return by_distances(distances_from(self.shape, middle_column, middle_row))
        if place != "edge":
            return by_distances({"north": rows, "east": -columns, "south": -rows, "west": columns}[place])
        if self.freed is not None and np.count_nonzero(self.land) < self.shape.area:
            return self._towards("centre").reversed()
        if self.freed is not None or self.outwards is None:
            return by_distances(self.shape.steps_to_rim())
        return self.outwards.reversed()


def whole_map(shape: Shape) -> Ground:
    return Ground(shape, shape.inside.copy())


def focus_ground(shape: Shape, start: Grid, pins: Sequence[int], land_area: int, stream: Stream) -> Ground:
    """Around the pins and the land that the grid holds. With neither, around a focus that leaves the land room."""
    if start.any() or len(pins) > _MOST_DISCS:
        heart = start != 0
        heart.flat[list(pins)] = True
        outwards = by_steps_from(shape, heart)
    else:
        foci = [divmod(pin, shape.width) for pin in pins] or [draw_focus(shape, land_area, stream)]
        outwards = by_distances(reduce(np.minimum, (distances_from(shape, column, row) for row, column in foci)))
    return Ground(shape, outwards.nearest(shape.empty_plots(start), land_area) | (start != 0), outwards)


def draw_focus(shape: Shape, land_area: int, stream: Stream) -> tuple[int, int]:
    """A row and a column that leave the land room where they can."""
    across, down = shape.disc_radius(land_area)
    if shape.is_hexagon:
        inner = np.flatnonzero(shape.steps_to_rim() >= min(max(across, down), shape.hexagon_side - 1))
        return divmod(int(inner[stream.below(len(inner))]), shape.width)
    top, left = min(down, (shape.height - 1) // 2), min(across, (shape.width - 1) // 2)
    return stream.between(top, shape.height - 1 - top), stream.between(left, shape.width - 1 - left)


def shore_of(shape: Shape, host: Mask, among: Mask, count: int) -> Mask:
    """At least `count` of the plots: those that share an edge with the host, or else the nearest."""
    shore = shape.touching(host) & among
    if np.count_nonzero(shore) >= count:
        return shore
    return by_steps_from(shape, host).nearest(among, count)


def free_pieces(shape: Shape, free: Mask) -> tuple[Labels, Indices]:
    """A number above 0 on each free plot, which plots share if edges join them; and the size of each piece."""
    pieces = find_pieces(shape, free.astype(np.uint16)) * free
    return pieces, np.bincount(pieces[free], minlength=1)


def roomy_plots(shape: Shape, free: Mask, size: int, count: int) -> Mask:
    """At least `count` free plots: those from which a zone can grow to this size, or else the best that there are."""
    pieces, sizes = free_pieces(shape, free)
    room = sizes[pieces]
    roomy: Mask = room >= min(size, np.partition(room[free], -count)[-count])
    return roomy

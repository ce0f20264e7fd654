"""Zones that hand border plots to each other, and stay joined through edges.

Each zone's border with each neighbour is kept up to date, so a move costs the same on a map of any size.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from heapq import heapify, heappop, heappush
from itertools import product

import numpy as np

from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import ID_RANGE, WALL, Grid, plots_of
from engine.zones.growth.places import columns_and_rows

EMPTY = 0
_MOVES_A_CHECKPOINT = 4096
# Smoothing would melt a zone away, so it takes at most a quarter, and nothing from a zone of this size.
_TOO_SMALL_TO_SMOOTH = 12


@cache
def _harmless_rings(is_edge: tuple[bool, ...]) -> frozenset[tuple[bool, ...]]:
    """Which of the cells around a plot a zone may hold, if it is to stay joined without the plot.

    Its plots that share an edge with that plot must all lie in one unbroken arc.
    """

    def arcs(ring: tuple[bool, ...]) -> int:
        marks = "".join(("e" if edge else "c") if own else " " for own, edge in zip(ring, is_edge, strict=True))
        before, _, after = marks.partition(" ")
        return sum("e" in arc for arc in (after + before).split())

    return frozenset(ring for ring in product((False, True), repeat=len(is_edge)) if arcs(ring) == 1)


class Territories:
    def __init__(
        self, shape: Shape, grid: Grid, zones: Iterable[int], anchors: Iterable[int], checkpoint: Callable[[], None]
    ) -> None:
        """An anchor is a plot that never changes hands. Trimming spares a zone's first, and the others if it can."""
        self._shape, self._checkpoint = shape, checkpoint
        self._anchors = dict.fromkeys(map(shape.cell_of, anchors))
        # The zones that take no part count as wall.
        self._is_wall = ~plots_of(grid, zones) & (grid != EMPTY)
        self._first_grid = grid
        self._cells = array("H", shape.to_cells(np.where(self._is_wall, np.uint16(WALL), grid), WALL).tobytes())
        self._cell_view = np.frombuffer(self._cells, np.uint16)

        self._edges = [sign * stride for stride in shape.edge_strides for sign in (1, -1)]
        half_ring = [1, *sorted(set(shape.strides) - {1}, reverse=True)]
        self._ring = [*half_ring, *(-step for step in half_ring)]
        self._harmless = _harmless_rings(tuple(step in self._edges for step in self._ring))

        xs, ys = (np.broadcast_to(each, grid.shape) for each in shape.lattice(*columns_and_rows(shape)))
        self._xs, self._ys = (array("H", shape.to_cells(each.astype(np.uint16), 0).tobytes()) for each in (xs, ys))
        self.sizes: list[int] = np.bincount(grid.ravel()).tolist()
        # These sums are far too small for a float to round them.
        self._x_sums, self._y_sums = (
            np.bincount(grid.ravel(), each.ravel()).astype(np.int64).tolist() for each in (xs, ys)
        )
        # For a taker and a giver, the giver's cells that the taker touches, and some that it no longer does.
        self.borders: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._find_borders()
        # How many cells have been weighed or moved in handing over.
        self.work = 0

    def _find_borders(self) -> None:
        cells = self._cell_view
        land = np.flatnonzero((cells != EMPTY) & (cells != WALL))
        owners = cells[land]
        found = []
        for step in self._edges:
            self._checkpoint()
            beyond = cells[land + step]
            meets = (beyond != owners) & (beyond != WALL)
            found.append((owners[meets].astype(np.int64) * ID_RANGE + beyond[meets]) * len(cells) + land[meets] + step)
        pairs, border_cells = np.divmod(np.sort(np.concatenate(found)), len(cells))
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        for pair, border in zip(pairs[firsts].tolist(), np.split(border_cells, firsts)[1:], strict=True):
            self.borders[pair // ID_RANGE][pair % ID_RANGE] = border.tolist()

    def smooth(self) -> None:
        """Give each plot to the zone, or the empty land, that holds more of its surroundings than its own does.

        That takes off the spikes that rays leave. Every move shortens the borders, so it ends.
        """
        cells, view, sizes = self._cells, self._cell_view, self.sizes
        least = [max(size - size // 4, _TOO_SMALL_TO_SMOOTH) for size in sizes]
        inside = np.flatnonzero(view != WALL)
        owners, strangers = view[inside], np.zeros(len(inside), np.uint8)
        for step in self._ring:
            beyond = view[inside + step]
            strangers += (beyond != owners) & (beyond != WALL)
        queue = inside[strangers > len(self._ring) // 2].tolist()
        for number, cell in enumerate(queue):
            if number % _MOVES_A_CHECKPOINT == 0:
                self._checkpoint()
            giver, around = cells[cell], [cells[cell + step] for step in self._ring]
            taker = max([cells[cell + step] for step in self._edges], key=around.count)
            if taker == WALL or around.count(taker) <= around.count(giver) or cell in self._anchors:
                continue
            if giver == EMPTY or (sizes[giver] > least[giver] and self._can_spare(cell)):
                self.assign([cell], giver, taker)
                queue += [cell + step for step in self._edges if cells[cell + step] == giver]

    def _can_spare(self, cell: int) -> bool:
        """Whether its zone is sure to stay joined without it."""
        cells, zone = self._cells, self._cells[cell]
        return tuple([cells[cell + step] == zone for step in self._ring]) in self._harmless

    def hand_over(self, giver: int, taker: int, most: int) -> list[int]:
        """Move up to this many cells, and return them. Those that suit the taker's middle best go first."""
        cells, edges = self._cells, self._edges
        cost = self._cost(giver, taker)
        border = [
            cell
            for cell in set(self.borders[taker][giver])
            if cells[cell] == giver and taker in [cells[cell + step] for step in edges]
        ]
        if not border:
            del self.borders[taker][giver]
            return []
        self.borders[taker][giver] = border
        queue = [(cost(cell), cell) for cell in border]
        heapify(queue)
        moved: list[int] = []
        while queue and len(moved) < most:
            cell = heappop(queue)[1]
            if cells[cell] != giver or cell in self._anchors or not (giver == EMPTY or self._can_spare(cell)):
                continue
            cells[cell] = taker
            moved.append(cell)
            for step in edges:
                if cells[cell + step] == giver:
                    heappush(queue, (cost(cell + step), cell + step))
            if len(moved) % _MOVES_A_CHECKPOINT == 0:
                self._checkpoint()
        self.assign(moved, giver, taker)
        self.work += len(border) + len(moved)
        return moved

    def assign(self, moved: list[int], giver: int, taker: int) -> None:
        """Move these cells, without checking that their zone stays joined."""
        cells, borders = self._cells, self.borders
        for cell in moved:
            cells[cell] = taker
        for cell in moved:
            for step in self._edges:
                if (other := cells[cell + step]) != taker and other != WALL:
                    if taker != EMPTY:
                        borders[taker][other].append(cell + step)
                    if other != EMPTY:
                        borders[other][taker].append(cell)
        for sums, amount in (
            (self.sizes, len(moved)),
            (self._x_sums, sum([self._xs[cell] for cell in moved])),
            (self._y_sums, sum([self._ys[cell] for cell in moved])),
        ):
            sums[giver] -= amount
            sums[taker] += amount

    def _cost(self, giver: int, taker: int) -> Callable[[int], int]:
        """A cell's cost: its squared distance from the taker's middle, less half of that from the giver's."""
        xs, ys, (across, down) = self._xs, self._ys, self._shape.lattice_weights
        x, y = self._middle(taker)
        if giver != EMPTY:
            # The difference is again a squared distance, from a point on the far side of the taker's middle.
            giver_x, giver_y = self._middle(giver)
            x, y = 2 * x - giver_x, 2 * y - giver_y
        return lambda cell: across * (4 * xs[cell] - x) ** 2 + down * (4 * ys[cell] - y) ** 2

    def _middle(self, zone: int) -> tuple[int, int]:
        """In quarter steps of the lattice."""
        return 4 * self._x_sums[zone] // self.sizes[zone], 4 * self._y_sums[zone] // self.sizes[zone]

    def trimmed_grid(self, sizes: Mapping[int, int]) -> Grid:
        """The whole map, with each zone cut down to at most its size here."""
        cells = self._cell_view.copy()
        if too_large := frozenset(zone for zone, size in sizes.items() if self.sizes[zone] > size):
            doomed = np.flatnonzero(plots_of(cells, too_large))
            doomed = doomed[np.argsort(cells[doomed], kind="stable")]
            anchors = defaultdict(list)
            for cell in self._anchors:
                anchors[self._cells[cell]].append(cell)
            for own in np.split(doomed, np.flatnonzero(np.diff(cells[doomed])) + 1):
                zone = self._cells[own[0]]
                roots = anchors[zone] or [min(own[:: len(own) // 64 + 1].tolist(), key=self._cost(EMPTY, zone))]
                cells[own] = EMPTY
                cells[self._core(zone, self._joined(zone, roots, sizes[zone]), sizes[zone])] = zone
        return np.where(self._is_wall, self._first_grid, self._shape.from_cells(cells))

    def _joined(self, zone: int, roots: list[int], size: int) -> set[int]:
        """The first root, and the shortest ways from it to as many of the others as fit in this size."""
        came_from, queue, missing = {roots[0]: roots[0]}, [roots[0]], set(roots[1:])
        joined = {roots[0]}
        for number, cell in enumerate(queue):
            if not missing:
                break
            if number % _MOVES_A_CHECKPOINT == 0:
                self._checkpoint()
            if cell in missing:
                missing.remove(cell)
                way = [cell]
                while came_from[way[-1]] not in joined:
                    way.append(came_from[way[-1]])
                if len(joined) + len(way) <= size:
                    joined.update(way)
            for step in self._edges:
                if self._cells[near := cell + step] == zone and near not in came_from:
                    came_from[near] = cell
                    queue.append(near)
        return joined

    def _core(self, zone: int, joined: set[int], size: int) -> list[int]:
        """This many cells of the zone: the joined ones, and from them on those nearest to its middle."""
        cost, queue, seen = self._cost(EMPTY, zone), [(-1, cell) for cell in sorted(joined)], set(joined)
        core: list[int] = []
        while len(core) < size:
            if len(core) % _MOVES_A_CHECKPOINT == 0:
                self._checkpoint()
            core.append(cell := heappop(queue)[1])
            for step in self._edges:
                if self._cells[near := cell + step] == zone and near not in seen:
                    seen.add(near)
                    heappush(queue, (cost(near), near))
        return core

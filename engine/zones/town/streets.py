"""Which sides of the blocks become streets: so that all are joined up, and none stops nowhere."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import compress
from math import inf

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    as_shapes,
    close_pairs,
    coordinates,
    directions,
    grown_bounds,
    inside,
    lengths,
    near,
    segments,
    spots,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.looks import BUILT
from engine.zones.town.blocks import Cell
from engine.zones.town.shapes import SHORE, WALL_WIDTH, TownShapes
from engine.zones.town_model import LANE, PIER, QUAY, STREET, TRACK, Street

WIDTHS = {STREET: 0.28, QUAY: 0.3, LANE: 0.19, TRACK: 0.14}
_MODERN_WIDTHS = {STREET: 0.44, QUAY: 0.34, LANE: 0.3, TRACK: 0.19}

# Points this close are one, and a point this close to a line is on it.
_TOLERANCE = 0.016
_LONGEST_LOOP, _LONGEST_LINK = 7.5, 9
_LEAST_FRONTAGE = 1.0


@dataclass(slots=True)
class Side:
    """A straight piece of the border between two cells, or of a street that stands."""

    ends: tuple[int, int]
    length: float
    middle: Points
    cells: list[Cell] = field(default_factory=list)
    # Of the street on it, or empty.
    kind: str = ""
    is_standing: bool = False
    is_blocked: bool = False
    is_major: bool = False
    is_on_shore: bool = False
    # Houses stand so close that only a lane fits.
    is_tight: bool = False


class StreetPlanner:
    """`cells` are the new ones, and `neighbours` the blocks around them that stay as they are."""

    def __init__(
        self,
        shapes: TownShapes,
        cells: Sequence[Cell],
        neighbours: Sequence[Cell],
        major_cuts: Shapes,
        progress: Progress,
    ) -> None:
        self._new_cells, self._is_modern = cells, shapes.town.is_modern
        rings = [np.array([*cell.ring, cell.ring[0]]) for cell in (*cells, *neighbours)]
        corners = np.concatenate(rings)
        is_near = shapely.dwithin(shapely.box(*corners.min(axis=0), *corners.max(axis=0)), shapes.street_lines, 1)
        standing = shapes.street_lines[is_near]
        owners: list[Cell | Street] = [*cells, *neighbours, *compress(shapes.town.streets, is_near)]
        self._points, pieces = _noded([*rings, *map(coordinates, standing)], _crossings(standing))
        progress(0.4)
        self._sides: dict[tuple[int, int], Side] = {}
        self._at: defaultdict[int, list[Side]] = defaultdict(list)
        self._sides_of: defaultdict[int, list[Side]] = defaultdict(list)
        sizes = lengths(self._points[pieces[:, 1]] - self._points[pieces[:, 2]]).tolist()
        middles = self._points[pieces[:, 1:]].mean(axis=1)
        for (owner, start, end), length, middle in zip(pieces.tolist(), sizes, middles, strict=True):
            if not (side := self._sides.get((start, end))):
                side = self._sides[start, end] = Side((start, end), length, middle)
                self._at[start].append(side)
                self._at[end].append(side)
            if isinstance(thing := owners[owner], Street):
                side.kind, side.is_standing = thing.kind, True
            else:
                side.cells.append(thing)
                self._sides_of[id(thing)].append(side)
        progress(0.7)
        self._survey(shapes, major_cuts)

    def _survey(self, shapes: TownShapes, major_cuts: Shapes) -> None:
        sides = [side for side in self._sides.values() if not side.is_standing]
        ends = self._points[np.array([side.ends for side in sides], int).reshape(-1, 2)]
        lines, middles = segments(ends[:, 0], ends[:, 1]), ends.mean(axis=1)
        shore = as_shapes(shapes.waters.water.boundary)
        is_blocked = near(lines, shapes.buildings, 0.115) | near(lines, shapes.wall_lines, WALL_WIDTH / 2 + 0.25)
        is_blocked |= ~inside(shapes.waters.frame.buffer(-SHORE - 0.2), middles)
        shapely.prepare(shapes.waters.water)
        is_blocked |= shapely.intersects(shapes.waters.water, lines)
        facts = (
            is_blocked,
            LineIndex(major_cuts).is_near(middles, _TOLERANCE),
            LineIndex(shore).is_near(middles, SHORE + 0.14),
            near(lines, shapes.buildings, 0.24 if self._is_modern else 0.17),
        )
        for side, *own in zip(sides, *(each.tolist() for each in facts), strict=True):
            side.is_blocked, side.is_major, side.is_on_shore, side.is_tight = own

    def streets(self, kind_of: Callable[[Side], str]) -> list[Street]:
        """`kind_of` says which street a side would like to be, if any."""
        free = {id(side): side for cell in self._new_cells for side in self._sides_of[id(cell)]}
        for side in free.values():
            if not side.kind and not side.is_blocked:
                side.kind = kind_of(side)
                side.kind = LANE if side.kind and side.is_tight else side.kind
        for cell in filter(_is_built, self._new_cells):
            sides = sorted(self._sides_of[id(cell)], key=lambda side: -side.length)
            for side in sides:
                if sum(each.length for each in sides if each.kind) < _LEAST_FRONTAGE and not side.is_blocked:
                    side.kind = side.kind or TRACK
        self._join_networks()
        nodes = {node for side in free.values() for node in side.ends}
        self._close_dead_ends(nodes)
        # A large block that stands alone is too long for a loop, and has just lost its street. It gets one all round.
        for cell in filter(_is_built, self._new_cells):
            sides = self._sides_of[id(cell)]
            if cell.outline.length > _LONGEST_LOOP and not any(side.kind for side in sides):
                for side in sides:
                    side.kind = "" if side.is_blocked else TRACK
                self._close_dead_ends(nodes)
        for side in free.values() if self._is_modern else ():
            side.kind = TRACK if side.kind and side.is_tight else side.kind
        return list(self._merged())

    def _paved(self, node: int) -> list[Side]:
        return [side for side in self._at[node] if side.kind]

    def _network_of(self, start: int, goals: Container[int] = ()) -> set[int]:
        """Or as much of it as leads to one of the `goals`."""
        found, waiting = {start}, [start]
        while waiting and waiting[-1] not in goals:
            for side in self._at[waiting.pop()]:
                for node in side.ends if side.kind else ():
                    if node not in found:
                        found.add(node)
                        waiting.append(node)
        return found

    def _join_networks(self) -> None:
        networks, seen = [], set[int]()
        for node in list(self._at):
            if node not in seen and self._paved(node):
                networks.append(self._network_of(node))
                seen |= networks[-1]
        standing = {node for side in self._sides.values() if side.is_standing for node in side.ends}
        joined = standing or max(networks, key=len, default=set())
        for network in sorted(networks, key=len):
            while not network & joined:
                way = self._shortest(network, _LONGEST_LINK, lambda _cell: True)
                if not way:
                    break
                for side in way:
                    side.kind = TRACK
                network = self._network_of(next(iter(network)), joined)

    def _close_dead_ends(self, nodes: set[int]) -> None:
        """A dead end goes on round the block to another street. Where it cannot, it is cut back."""
        waiting = sorted(nodes)
        while waiting:
            node = waiting.pop()
            if len(paved := self._paved(node)) != 1 or paved[0].kind == PIER:
                continue
            way = self._shortest({node}, _LONGEST_LOOP, _is_built)
            for side in way:
                side.kind = TRACK if paved[0].kind == TRACK else LANE
            if not way and not paved[0].is_standing:
                paved[0].kind = ""
                waiting += paved[0].ends

    def _shortest(self, starts: set[int], longest: float, may_pass: Callable[[Cell], bool]) -> list[Side]:
        """To any other street, along sides that are no street yet."""
        costs, came_by = dict.fromkeys(starts, 0.0), dict[int, Side]()
        waiting = [(0.0, node) for node in sorted(starts)]
        while waiting:
            cost, node = heappop(waiting)
            if node not in starts and self._paved(node):
                way = []
                while node not in starts:
                    way.append(came_by[node])
                    node = sum(came_by[node].ends) - node
                return way
            for side in self._at[node]:
                other, total = sum(side.ends) - node, cost + side.length
                is_free = not side.kind and not side.is_blocked and any(map(may_pass, side.cells))
                if is_free and total < min(costs.get(other, inf), longest):
                    costs[other], came_by[other] = total, side
                    heappush(waiting, (total, other))
        return []

    def _merged(self) -> Iterator[Street]:
        """Each runs from one junction to the next. A broad modern one runs straight on, so that it can be named."""
        widths = _MODERN_WIDTHS if self._is_modern else WIDTHS
        points = (self._points + 0.0).tolist()  # Adding 0 turns -0.0 into 0.0.
        left = {side.ends: side for side in self._sides.values() if side.kind and not side.is_standing}
        while left:
            _, side = left.popitem()
            nodes = list(side.ends)
            for _ in range(2):
                while len(paved := self._paved(nodes[-1])) == 2 or (self._is_modern and side.kind == STREET):
                    paved = paved if len(paved) == 2 else [each for each in paved if self._is_ahead(nodes, each)]
                    onward = next((each for each in paved if each.ends in left and each.kind == side.kind), None)
                    if not onward:
                        break
                    nodes.append(sum(left.pop(onward.ends).ends) - nodes[-1])
                nodes.reverse()
            yield Street(side.kind, widths[side.kind], tuple([number for node in nodes for number in points[node]]))

    def _is_ahead(self, nodes: list[int], side: Side) -> bool:
        steps = directions(np.diff(self._points[[*nodes[-2:], sum(side.ends) - nodes[-1]]], axis=0))
        return bool(steps[0] @ steps[1] > 0.98)


def _is_built(cell: Cell) -> bool:
    return cell.look in BUILT


def _crossings(lines: Shapes) -> Points:
    own, other = shapely.STRtree(lines).query(lines, "crosses")
    return coordinates(shapely.intersection(lines[own[own < other]], lines[other[own < other]]))


def _noded(paths: list[Points], more: Points) -> tuple[Points, np.ndarray]:
    """All corners, and the paths cut at each that lies on them: rows of a path's index and two corners' indexes."""
    starts, ends = np.concatenate([path[:-1] for path in paths]), np.concatenate([path[1:] for path in paths])
    owners = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
    # As complex numbers, equal points are quick to find.
    points = np.unique(np.round(np.concatenate([starts, ends, more]), 3).view(complex)).view(float).reshape(-1, 2)
    tree = shapely.STRtree(spots(points))
    own, other = close_pairs(tree.geometries, tree, _TOLERANCE)
    # Of points that are as one, the first stands for all.
    leaders = np.arange(len(points))
    np.minimum.at(leaders, own, other)
    leaders = leaders[leaders[leaders]]
    # Each straight piece with the points on it, in their order along it.
    low, high = np.minimum(starts, ends) - _TOLERANCE, np.maximum(starts, ends) + _TOLERANCE
    pieces, nodes = tree.query(np.asarray(shapely.box(*low.T, *high.T), object))
    offsets, steps = points[nodes] - starts[pieces], (ends - starts)[pieces]
    shares = (offsets * steps).sum(axis=1) / np.maximum((steps * steps).sum(axis=1), 1e-12)
    is_on = lengths(offsets - shares.clip(0, 1)[:, None] * steps) <= 0.8 * _TOLERANCE
    order = np.flatnonzero(is_on)[np.lexsort((shares[is_on], pieces[is_on]))]
    pieces, nodes = pieces[order], leaders[nodes[order]]
    is_piece = (pieces[1:] == pieces[:-1]) & (nodes[1:] != nodes[:-1])
    pairs = np.sort(np.column_stack([nodes[:-1], nodes[1:]])[is_piece], axis=1)
    return points, np.column_stack([owners[pieces[1:][is_piece]], pairs])


def street_networks(shapes: TownShapes) -> list[list[int]]:
    """The indexes of the streets that are joined to each other, with the longest network first."""
    lines = shapes.street_lines
    links = defaultdict(list)
    pairs = shapely.STRtree(lines).query(grown_bounds(lines, 2 * _TOLERANCE)).T
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    for own, other in pairs[shapely.distance(*lines[pairs.T]) <= 2 * _TOLERANCE].tolist():
        links[own].append(other)
        links[other].append(own)
    networks, seen = [], set()
    for start in range(len(lines)):
        if start not in seen:
            seen.add(start)
            network = [start]
            for index in network:
                network += (fresh := [each for each in links[index] if each not in seen])
                seen.update(fresh)
            networks.append(network)
    return sorted(networks, key=lambda network: -shapely.length(lines[network]).sum())

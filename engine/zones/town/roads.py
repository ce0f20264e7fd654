"""Finds the cheapest way for a road over open ground. It passes the river and the wall only square on."""

from heapq import heappop, heappush
from itertools import compress, pairwise
from math import inf, sqrt
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    as_shapes,
    coordinates,
    directions,
    inside,
    lengths,
    lines,
    near,
    segments,
    smoothed,
    spots,
    squares,
)
from engine.zones.grid.shape import Rectangle
from engine.zones.looks import BUILT, MARSH, MOUNTAINS, ROCK, WOODS
from engine.zones.town.river import bridge_sites
from engine.zones.town.shapes import SHORE, WALL_CLEARANCE, TownShapes
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import castle_outlines, clear_of_gates, gate_sites

_MOST_NODES = 1000
# From a crossing's end to where its road may begin to turn.
_APPROACH = 0.55
_BRIDGE_COST, _GATE_COST = 7.0, 4.0
# No new bridge or gate is made this close to another.
_CROSSINGS_APART = 3.2
_SHORTEST_WAY = 0.05
# What a unit of road costs, between the hills and the hollows.
_USUAL_TOIL = 1.4
# A step costs this much more close beside a road, so that a new one joins it and does not run along it.
_BESIDE_A_ROAD = 2.0
# The search is steered by the distance to this many of the junctions.
_MOST_BEACONS = 12


class Router:
    """Finds ways over a shaken lattice, from any point to the roads that it has been told of."""

    def __init__(self, shapes: TownShapes, terrain: Terrain, frame: Rectangle, obstacles: Shapes) -> None:
        town = shapes.town
        self._is_ruled = town.is_modern
        blocked = as_shapes(obstacles, shapely.buffer(castle_outlines(town), WALL_CLEARANCE, join_style="mitre"))
        self.ground = shapes.open_ground - shapely.union_all(blocked)
        self._roomy, self._loose = self.ground.buffer(-0.2, quad_segs=1), self.ground.buffer(0.03, quad_segs=1)
        shapely.prepare([self.ground, self._loose])
        self.spacing = max(0.9, sqrt(frame.width * frame.height / _MOST_NODES))
        lattice = terrain.random.scatter(frame, "roads", self.spacing, 0.25)
        lattice = lattice[inside(self._roomy, lattice)]
        crossings = self._crossings(shapes, frame)
        self.points: Points = np.concatenate([lattice, np.reshape([way[[0, -1]] for way, _ in crossings], (-1, 2))])
        self._spots = spots(self.points)
        self._tree = shapely.STRtree(self._spots)
        self._links: list[list[tuple[int, float]]] = [[] for _ in self.points]
        self._link_neighbours(terrain, len(lattice))
        # By the nodes at its ends: the points of a way across.
        self._crossing_ways: dict[tuple[int, int], Points] = {}
        for number, (way, cost) in enumerate(crossings):
            first = len(lattice) + 2 * number
            for start, end, points in ((first, first + 1, way), (first + 1, first, way[::-1])):
                self._links[start].append((end, cost + float(lengths(way[-1] - way[0]))))
                self._crossing_ways[start, end] = points
        # By node: where on a road it joins, and how far along the roads that is from the heart of the town.
        self._junctions: dict[int, tuple[Points, float]] = {}
        self._beside_roads = set[int]()
        # By node: about how far it is to a road. It is worked out again after each new one.
        self._ahead: list[float] = []

    def _crossings(self, shapes: TownShapes, frame: Rectangle) -> list[tuple[Points, float]]:
        """Each is four points in a row: an approach, both ends, and the other approach."""
        town, found = shapes.town, list[tuple[Points, float]]()
        kinds = [(gate_sites(shapes, WALL_CLEARANCE), 0.0, _GATE_COST)]
        if town.river:
            ways = bridge_sites(town.river)
            course = ways.mean(axis=1)
            is_wanted = inside(shapely.box(*frame), course) & inside(shapes.waters.land, course)
            kinds.append((ways[is_wanted & ~near(spots(course), shapes.wall_lines, 1.5)], SHORE, _BRIDGE_COST))
        for sites, margin, cost in kinds:
            starts, ends = np.hsplit(clear_of_gates(town, sites, 1.5), 2)
            along, reach = directions(ends - starts), np.array([margin + _APPROACH, margin])[:, None]
            ways = np.concatenate([starts - reach * along, ends + reach[::-1] * along], axis=1)
            found += [(way, cost) for way in ways[inside(self.ground, ways[:, [0, -1]]).all(axis=1)]]
        return found

    def _link_neighbours(self, terrain: Terrain, lattice_size: int) -> None:
        starts, ends = self._tree.query(squares(self.points, 1.62 * self.spacing))
        is_pair = (starts < ends) & (lengths(self.points[ends] - self.points[starts]) <= 1.62 * self.spacing)
        starts, ends = starts[is_pair], ends[is_pair]
        steps = self.points[ends] - self.points[starts]
        # Most links lie far within the ground, and need no closer look.
        is_deep = inside(self._roomy.buffer(-0.81 * self.spacing, quad_segs=2), self.points)
        is_open = is_deep[starts] & is_deep[ends]
        shares = np.linspace(0, 1, 3 + round(2.2 * self.spacing))[1:-1, None, None]
        is_open[~is_open] = inside(self.ground, self.points[starts[~is_open]] + shares * steps[~is_open]).all(axis=0)
        # A road leaves a bridge or a gate forwards.
        for nodes, sign in ((starts, 1), (ends, -1)):
            is_end = nodes >= lattice_size
            other_end = lattice_size + ((nodes[is_end] - lattice_size) ^ 1)
            forwards = directions(self.points[nodes[is_end]] - self.points[other_end])
            is_open[is_end] &= (sign * directions(steps[is_end]) * forwards).sum(axis=1) > 0.2
        starts, ends, steps = starts[is_open], ends[is_open], steps[is_open]
        centres = self.points[starts] + steps / 2
        toil = 1 + (0.3 if self._is_ruled else 1.1) * terrain.random.noise(
            centres, "hills", 6 * max(1, self.spacing / 1.5)
        )
        toil += 0.35 * terrain.is_on(centres, WOODS) + 2 * terrain.is_on(centres, ROCK, MOUNTAINS, MARSH)
        toil += 0.25 * ~terrain.is_on(centres, *BUILT)
        for start, end, cost in zip(starts.tolist(), ends.tolist(), (lengths(steps) * toil).tolist(), strict=True):
            self._links[start].append((end, cost))
            self._links[end].append((start, cost))

    def is_open(self, line: Any) -> bool:
        """Whether it needs no bridge and no gate."""
        return bool(self._loose.covers(line))

    def forget_roads(self) -> None:
        self._junctions.clear()
        self._beside_roads.clear()

    def nearest_node(self, point: Points) -> Points:
        found: Points = self.points[lengths(self.points - point).argmin()]
        return found

    def add_road(self, line: Any, from_heart: float = 0) -> None:
        """A line or a point that later ways may end on. Its start is `from_heart` along the roads."""
        beside = np.sort(self._tree.query(line, "dwithin", 2 * self.spacing))
        nodes = beside[shapely.distance(line, self._spots[beside]) <= 0.8 * self.spacing]
        links = shapely.shortest_line(line, self._spots[nodes])
        is_clear = shapely.covers(self._loose, links)
        nodes, ends = nodes[is_clear], coordinates(links[is_clear])[::2]
        along = shapely.line_locate_point(line, spots(ends)) if line.geom_type == "LineString" else np.zeros(len(ends))
        for node, end, distance in zip(nodes.tolist(), ends, along.tolist(), strict=True):
            self._junctions.setdefault(node, (end, from_heart + distance))
        self._ahead = []
        if line.length:
            self._beside_roads.update(beside.tolist())
        self._drop_crossings_beside(line)

    def _drop_crossings_beside(self, line: Any) -> None:
        """No second bridge or gate is made beside one that a road has."""
        if self._crossing_ways and not self._loose.covers(line):
            pairs = list(self._crossing_ways)
            centres = spots(self.points[np.array(pairs)].mean(axis=1))
            is_beside = shapely.dwithin(line - self._loose, centres, _CROSSINGS_APART)
            for start, end in compress(pairs, is_beside):
                self._links[start] = [link for link in self._links[start] if link[0] != end]
                del self._crossing_ways[start, end]

    def unused_crossings(self) -> list[Points]:
        return [way for (start, end), way in self._crossing_ways.items() if start < end]

    def way_from(self, point: Points, pull: float = 0, longest: float = inf) -> tuple[Any, float] | None:
        """A smooth line from a road to this point, and how far from the heart it starts.

        With a `pull` of 0 it joins the nearest road, and towards 1 it heads more for the heart of the town.
        """
        nearest = np.argsort(lengths(self.points - point))[:6]
        links = lines(np.stack([np.broadcast_to(point, (len(nearest), 2)), self.points[nearest]], axis=1))
        if not self._junctions or not len(reached := nearest[shapely.covers(self._loose, links)]):
            return None
        if not (nodes := self._cheapest(int(reached[0]), pull, longest)):
            return None
        end, from_heart = self._junctions[nodes[-1]]
        line = self._smooth_line(self._runs(point, nodes, end))
        return (line, from_heart) if line.length > _SHORTEST_WAY else None

    def _runs(self, start: Points, nodes: list[int], end: Points) -> list[Points]:
        """A way in pieces: over open ground, and over a bridge or through a gate, in turn."""
        runs = [[start]]
        for earlier, node in pairwise(nodes):
            if (way := self._crossing_ways.get((earlier, node))) is None:
                runs[-1].append(self.points[node])
            else:
                runs[-1] = [*(runs[-1][:-1] or runs[-1]), way[0]]
                runs += [list(way[1:3]), [way[3]]]
        runs[-1].append(end)
        return [np.array(run) for run in runs]

    def _smooth_line(self, runs: list[Points]) -> Any:
        """From the last point back to the first, with its corners as round as the open ground allows."""
        rough = shapely.LineString(np.concatenate([self._straightened(run) for run in runs])[::-1])
        if rough.length < _SHORTEST_WAY:
            return rough
        crossed = sum(float(lengths(end - start)) + 0.15 for start, end in runs[1::2])
        for sweep in (1.6, 0.7) if self._is_ruled else (3.5, 1.6, 0.7):
            line = shapely.LineString(smoothed(coordinates(shapely.segmentize(rough, sweep)), 2))
            if self.is_open(line) or (line - self._loose).length <= crossed + 0.01:
                return line.simplify(0.025)
        return rough.simplify(0.025)

    def _straightened(self, run: Points) -> Points:
        if self._is_ruled:  # From each corner to the furthest that it can see.
            corners = [0]
            while (last := corners[-1]) < len(run) - 1:
                ways = segments(np.broadcast_to(run[last], run[last + 1 :].shape), run[last + 1 :])
                corners.append(last + 1 + int(np.flatnonzero(shapely.covers(self._loose, ways)).max(initial=0)))
            return run[corners]
        for tolerance in (0.7 * self.spacing, 0.35 * self.spacing) if len(run) > 2 else ():
            if self._loose.covers(line := shapely.LineString(run).simplify(tolerance)):
                return coordinates(line)
        return run

    def _distances_to_roads(self) -> list[float]:
        beacons = self.points[list(self._junctions)]
        beacons = beacons[:: len(beacons) // _MOST_BEACONS + 1]
        xs, ys = self.points.T.copy()  # Each in one run of memory, for speed.
        squared = (beacons[:, :1] - xs) ** 2 + (beacons[:, 1:] - ys) ** 2
        found: list[float] = (np.sqrt(squared.min(axis=0)) - 2 * self.spacing).clip(0).tolist()
        return found

    def _cheapest(self, start: int, pull: float, longest: float) -> list[int]:
        """The nodes from `start` to a junction, by A*. None of them if it would cost more than `longest`."""
        ahead = self._ahead = self._ahead or self._distances_to_roads()
        costs, parents, waiting = [inf] * len(ahead), [-1] * len(ahead), [(ahead[start], 0.0, start)]
        costs[start] = 0
        best, best_cost = -1, longest
        while waiting and waiting[0][0] < best_cost:
            _, cost, node = heappop(waiting)
            if cost > costs[node]:
                continue
            if node in self._junctions:
                if (total := cost + pull * self._junctions[node][1]) < best_cost:
                    best, best_cost = node, total
                continue
            toil = _BESIDE_A_ROAD if node in self._beside_roads else 1
            for other, step in self._links[node]:
                if (total := cost + toil * step) < costs[other]:
                    costs[other], parents[other] = total, node
                    heappush(waiting, (total + _USUAL_TOIL * ahead[other], total, other))
        nodes = []
        while best >= 0:
            nodes.append(best)
            best = parents[best]
        return nodes[::-1]

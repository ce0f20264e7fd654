"""The main roads: the cheapest ways over open ground, which pass the river and the wall only square on."""

from dataclasses import replace
from heapq import heappop, heappush
from itertools import compress, pairwise
from math import inf, sqrt
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    heading,
    inside,
    lengths,
    lines,
    near,
    nearest_on,
    smoothed,
    spots,
    turned,
)
from engine.zones.grid.shape import Rectangle
from engine.zones.looks import BUILT, ROCK, WOODS, WORKSHOPS
from engine.zones.town.river import crossing_at
from engine.zones.town.shapes import SHORE, WALL_CLEARANCE, TownShapes, path_of, path_polygons, points_of
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import castle_outlines, clear_of_gates, gate_sites
from engine.zones.town_model import PIER, ROAD, STREET, TRACK, Street, Town

_MOST_NODES = 1900
# From a crossing's end to where its road may begin to turn.
_APPROACH = 0.55
_BRIDGE_COST, _GATE_COST = 7.0, 4.0
# No new bridge or gate is made this close to another.
_CROSSINGS_APART = 3.2
_MOST_TARGETS = 40


class Router:
    """Finds ways over a shaken lattice, from any point to the roads that it has been told of."""

    def __init__(self, shapes: TownShapes, terrain: Terrain, frame: Rectangle, obstacles: Shapes) -> None:
        town = shapes.town
        blocked = as_shapes(obstacles, shapely.buffer(castle_outlines(town), WALL_CLEARANCE, join_style="mitre"))
        self.ground = shapes.open_ground - shapely.union_all(blocked)
        self._roomy, self._loose = self.ground.buffer(-0.2, quad_segs=1), self.ground.buffer(0.03, quad_segs=1)
        shapely.prepare([self.ground, self._loose])
        self.spacing = max(0.9, sqrt(frame.width * frame.height / _MOST_NODES))
        lattice = terrain.random.scatter(frame, "roads", self.spacing, 0.25)
        lattice = lattice[inside(self._roomy, lattice)]
        crossings = self._crossings(shapes, frame)
        self.points = np.concatenate([lattice, np.reshape([way[[0, -1]] for way, _ in crossings], (-1, 2))])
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

    def _crossings(self, shapes: TownShapes, frame: Rectangle) -> list[tuple[Points, float]]:
        """Each is four points in a row: an approach, both ends, and the other approach."""
        town, found = shapes.town, []
        kinds = [(gate_sites(shapes, WALL_CLEARANCE), 0.0, _GATE_COST)]
        if town.river:
            course = points_of(town.river.course)[2:-4:3]
            course = course[inside(shapely.box(*frame), course) & inside(shapes.waters.land, course)]
            course = course[~near(spots(course), shapes.wall_lines, 1.5)]
            kinds.append(([crossing_at(town.river, point) for point in course], SHORE, _BRIDGE_COST))
        for ways, margin, cost in kinds:
            for start, end in clear_of_gates(town, ways, 1.5):
                along = directions(end - start)
                reach = np.array([margin + _APPROACH, margin])[:, None]
                way = np.concatenate([start - reach * along, end + reach[::-1] * along])
                if inside(self.ground, way[[0, -1]]).all():
                    found.append((way, cost))
        return found

    def _link_neighbours(self, terrain: Terrain, lattice_size: int) -> None:
        starts, ends = self._tree.query(self._spots, "dwithin", 1.62 * self.spacing)
        starts, ends = starts[starts < ends], ends[starts < ends]
        steps = self.points[ends] - self.points[starts]
        is_open = np.ones(len(starts), bool)
        for share in np.linspace(0, 1, 3 + round(2.2 * self.spacing))[1:-1]:
            is_open &= inside(self.ground, self.points[starts] + share * steps)
        # A road leaves a bridge or a gate forwards.
        for nodes, sign in ((starts, 1), (ends, -1)):
            is_end = nodes >= lattice_size
            other_end = lattice_size + ((nodes[is_end] - lattice_size) ^ 1)
            forwards = directions(self.points[nodes[is_end]] - self.points[other_end])
            is_open[is_end] &= (sign * directions(steps[is_end]) * forwards).sum(axis=1) > 0.2
        starts, ends, steps = starts[is_open], ends[is_open], steps[is_open]
        centres = self.points[starts] + steps / 2
        toil = 1 + 1.1 * terrain.random.noise(centres, "hills", 6 * max(1, self.spacing / 1.5))
        toil += 0.35 * terrain.is_on(centres, WOODS) + 2 * terrain.is_on(centres, ROCK)
        toil += 0.25 * ~terrain.is_on(centres, *BUILT)
        for start, end, cost in zip(starts.tolist(), ends.tolist(), (lengths(steps) * toil).tolist(), strict=True):
            self._links[start].append((end, cost))
            self._links[end].append((start, cost))

    def is_open(self, line: Any) -> bool:
        """Whether it needs no bridge and no gate."""
        return bool(self._loose.covers(line))

    def forget_roads(self) -> None:
        self._junctions.clear()

    def add_road(self, line: Any, from_heart: float = 0) -> None:
        """A line or a point that later ways may end on. Its start is `from_heart` along the roads."""
        nodes = np.sort(self._tree.query(line, "dwithin", 0.8 * self.spacing))
        links = shapely.shortest_line(line, self._spots[nodes])
        is_clear = shapely.covers(self._loose, links)
        nodes, ends = nodes[is_clear], coordinates(links[is_clear])[::2]
        along = shapely.line_locate_point(line, spots(ends)) if line.geom_type == "LineString" else np.zeros(len(ends))
        for node, end, distance in zip(nodes.tolist(), ends, along.tolist(), strict=True):
            self._junctions.setdefault(node, (end, from_heart + distance))
        # No second bridge or gate is made beside one that the road has.
        if self._crossing_ways and not self._loose.covers(line):
            pairs = list(self._crossing_ways)
            is_beside = shapely.dwithin(
                line - self._loose, spots(self.points[np.array(pairs)].mean(axis=1)), _CROSSINGS_APART
            )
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
        runs = [[point]]
        for earlier, node in pairwise(nodes):
            if (way := self._crossing_ways.get((earlier, node))) is None:
                runs[-1].append(self.points[node])
            else:
                runs[-1][len(runs[-1]) - (len(runs[-1]) > 1) :] = [way[0]]
                runs += [list(way[1:3]), [way[3]]]
        runs[-1].append(end)
        points = np.concatenate([self._straightened(np.array(run)) for run in runs])[::-1]
        if lengths(np.diff(points, axis=0)).sum() < 0.05:
            return None
        for times in (2, 1, 0):
            line = shapely.LineString(smoothed(coordinates(shapely.segmentize(shapely.LineString(points), 3.5)), times))
            crossed = sum(lengths(np.diff(run, axis=0)).sum() for run in runs[1::2])
            if (line - self._loose).length <= crossed + 0.15 * len(runs[1::2]) + 0.01:
                break
        return (line.simplify(0.025), from_heart) if line.length > 0.05 else None

    def _straightened(self, run: Points) -> Points:
        for tolerance in (0.7 * self.spacing, 0.35 * self.spacing) if len(run) > 2 else ():
            if self._loose.covers(line := shapely.LineString(run).simplify(tolerance)):
                return coordinates(line)
        return run

    def _cheapest(self, start: int, pull: float, longest: float) -> list[int]:
        goals = self.points[list(self._junctions)]
        goals = goals[:: max(1, len(goals) // 60)]
        offsets = self.points[:, None] - goals
        ahead = (np.sqrt((offsets * offsets).sum(axis=2).min(axis=1)) - 2 * self.spacing).clip(0).tolist()
        costs, parents, waiting = {start: 0.0}, {start: -1}, [(ahead[start], 0.0, start)]
        best, best_cost = -1, longest
        while waiting and waiting[0][0] < best_cost:
            _, cost, node = heappop(waiting)
            if cost > costs[node]:
                continue
            if node in self._junctions:
                if (total := cost + pull * self._junctions[node][1]) < best_cost:
                    best, best_cost = node, total
                continue
            for other, step in self._links[node]:
                if cost + step < costs.get(other, inf):
                    costs[other], parents[other] = cost + step, node
                    heappush(waiting, (cost + step + 1.25 * ahead[other], cost + step, other))
        nodes = []
        while best >= 0:
            nodes.append(best)
            best = parents[best]
        return nodes[::-1]


def road_width(built_area: float) -> float:
    return round(float(np.interp(built_area, (40, 600), (0.27, 0.44))), 2)


def with_main_roads(
    town: Town, terrain: Terrain, frame: Rectangle, goals: list[Points], obstacles: Shapes, progress: Progress
) -> Town:
    """Roads out of town and between its parts. The first of the `goals` on each piece of land is its heart."""
    shapes = TownShapes(town)
    router, dice = Router(shapes, terrain, frame, obstacles), terrain.random.dice("roads")
    if not len(router.points):
        return town
    width = road_width(terrain.built.sum() / 9)
    streets: list[Street] = []

    def lead(point: Points, kind: str, pull: float = 0, longest: float = inf, beyond: Any = ()) -> bool:
        if found := router.way_from(point, pull, longest):
            line = shapely.LineString([*found[0].coords, *beyond])
            router.add_road(line, found[1])
            streets.append(Street(kind, round(width * {ROAD: 1, STREET: 0.76, TRACK: 0.45}[kind], 2), path_of(line)))
        return bool(found)

    def is_far(point: Points, distance: float) -> bool:
        return not shapely.dwithin(
            shapely.Point(point), TownShapes(replace(town, streets=tuple(streets))).street_lines, distance
        ).any()

    pieces = sorted(areas_of(shapes.waters.land), key=lambda piece: -piece.area)
    for done, piece in enumerate(pieces[:_MOST_TARGETS]):
        own = [point for point in goals if inside(piece, point)]
        if not own:
            continue
        own = [point if inside(router.ground, point) else _nearest_node(router, point) for point in own]
        heart = own[0]
        router.forget_roads()
        standing = shapes.street_lines[shapely.dwithin(shapes.street_lines, shapely.Point(heart), 6)]
        for line in standing if len(standing) else [shapely.Point(heart)]:
            router.add_road(line)
        # Low, and the roads join one high street. High, and each makes for the heart by itself.
        pull = dice.pick((0.1, 0.35, 0.6, 0.85))
        for point, beyond in _exits(router, shapes, terrain, frame, heart):
            lead(point, ROAD, pull, beyond=beyond)
        for number, point in enumerate(sorted(own[1:_MOST_TARGETS], key=lambda point: -lengths(point - heart))):
            progress((done + number / len(own)) / len(pieces))
            if is_far(point, 0.7):
                lead(point, ROAD if len(streets) < 3 else STREET, pull / 2)
        hubs = [hub for zone, hub in terrain.hubs_of(*BUILT).items() if inside(piece, hub)]
        for hub in hubs[:_MOST_TARGETS]:
            progress((done + 1) / len(pieces))
            is_docks = bool(terrain.is_on(hub, WORKSHOPS))
            if inside(router.ground, hub) and is_far(hub, 2.5 if is_docks else 4.5):
                lead(hub, STREET if len(streets) > 1 else ROAD)
        for landing in _landings(router, TownShapes(replace(town, streets=tuple(streets))), piece):
            if lead(landing[0], STREET):
                streets.append(Street(PIER, 0.17, path_of(landing)))
    streets += _further_crossings(router, replace(town, streets=tuple(streets)), terrain, width)
    return town.adding(streets=streets)


def _nearest_node(router: Router, point: Points) -> Points:
    found: Points = router.points[lengths(router.points - point).argmin()]
    return found


def _exits(
    router: Router, shapes: TownShapes, terrain: Terrain, frame: Rectangle, heart: Points
) -> list[tuple[Points, Points]]:
    """Where roads leave the town's surroundings, each with its way on to the edge of the page."""
    dice, rim = terrain.random.dice("exits"), shapely.box(*frame).exterior
    most = 2 + (terrain.built.sum() / 9 > 90) + (terrain.built.sum() / 9 > 350) + dice.chance(0.4)
    first, found, taken = dice.roll(), list[tuple[Points, Points]](), list[Points]()
    page = shapes.waters.frame
    # The first two are about opposite, so that a road runs through.
    turns = [0, 0.5, 0.25, 0.75, 0.12, 0.62, 0.37, 0.87, 0.06, 0.56, 0.31, 0.81, 0.19, 0.69, 0.44, 0.94]
    for turn in turns if not shapes.town.is_island else ():
        way = heading(np.array(first + turn + dice.between(-0.06, 0.06)))
        hits = coordinates(shapely.LineString([heart, heart + way * page.length]) & rim)
        if len(found) == most or not len(hits) or any(way @ other > 0.55 for other in taken):
            continue
        start = _nearest_node(router, hits[-1])
        steps = np.arange(0, page.length / 3, max(4, 3 * router.spacing))
        aside = np.array([0, *(dice.between(-0.22, 0.22) for _ in steps[1:])]) * steps[1]
        onward = shapely.LineString(smoothed(start + steps[:, None] * way + aside[:, None] * turned(way), 2))
        onward = as_shapes(onward & page.buffer(0.5, join_style="mitre"))[0]
        if lengths(start - hits[-1]) < 2 * router.spacing and not onward.dwithin(shapes.waters.water, 0.8):
            found.append((start, coordinates(onward.simplify(0.025))[1:]))
            taken.append(way)
    return found


def _landings(router: Router, shapes: TownShapes, land: Any) -> list[Points]:
    """A jetty beyond each long wall that no road passes, as on an island. The road to it gives that wall a gate."""
    walls = [
        line
        for wall, line in zip(shapes.town.walls, shapes.wall_lines, strict=True)
        if not wall.block and line.length > 6
    ]
    walls = [
        line for line in walls if land.intersects(line) and not shapely.intersects(line, shapes.street_lines).any()
    ]
    if not walls or (sea := shapes.waters.still).is_empty:
        return []
    points = router.points[~inside(shapely.union_all(path_polygons(shapes.town.wall_rings)).buffer(2.5), router.points)]
    points = points[shapely.dwithin(sea, spots(points), 1.1) & inside(land, points)]
    found = list[Points]()
    for wall in walls if len(points) else ():
        start = points[np.abs(lengths(points - coordinates(wall.interpolate(0.5, normalized=True))) - 7).argmin()]
        shore = nearest_on(sea, start)
        way = directions(shore - start)
        if (
            all(lengths(start - each[0]) > 6 for each in found)
            and inside(sea, shore + np.outer((0.5, 1, 2), way)).all()
        ):
            found.append(np.array([start, shore + way]))
    return found


def _further_crossings(router: Router, town: Town, terrain: Terrain, width: float) -> list[Street]:
    """More bridges and gates where there are houses on both sides, and a gate in any long wall that has none."""
    shapes, streets = TownShapes(town), list[Street]()
    barriers = {True: shapes.waters.river, False: shapely.union_all(shapes.wall_lines)}
    taken = {
        is_bridge: coordinates(shapely.intersection(shapes.street_lines, each)) for is_bridge, each in barriers.items()
    }
    if len(areas_of(shapes.waters.land)) > 1:  # The router knows only the roads of the last piece of land.
        for line in shapes.street_lines:
            router.add_road(line)
    for way in router.unused_crossings():
        is_bridge = bool(inside(shapes.waters.river, way.mean(axis=0)))
        beyond = way[[0, -1]] + (way[[0, -1]] - way[1:3]) * 1.0
        if (
            terrain.is_on(beyond, *BUILT).all()
            and (lengths(taken[is_bridge] - way.mean(axis=0)) > (5.5 if is_bridge else 9)).all()
        ):
            ends = [router.way_from(end, longest=22) for end in way[[0, -1]]]
            if ends[0] and ends[1] and router.is_open(ends[0][0]) and router.is_open(ends[1][0]):
                line = shapely.LineString([*ends[0][0].coords, *ends[1][0].coords[::-1]])
                line = shapely.LineString(_eased(coordinates(line), len(ends[0][0].coords)))
                router.add_road(line)
                streets.append(Street(STREET, round(0.76 * width, 2), path_of(line)))
                taken[is_bridge] = np.concatenate([taken[is_bridge], way[1:3]])
    return streets


def _eased(points: Points, second_half: int) -> Points:
    """With the two corners at the ends of a crossing cut off."""
    for index in (second_half, second_half - 1):
        before, corner, after = points[index - 1 : index + 2]
        cut = [
            corner + directions(each - corner) * np.minimum(0.35, lengths(each - corner) / 2)
            for each in (before, after)
        ]
        points = np.concatenate([points[:index], cut, points[index + 1 :]])
    return points


def joined_up(town: Town, terrain: Terrain, networks: list[list[int]], obstacles: Shapes) -> tuple[Town, list[int]]:
    """A track from each network of streets to the first one on its piece of land. Networks are lists of indexes.

    Also the IDs of the streets that no way could reach.
    """
    shapes, stranded, tracks = TownShapes(town), list[int](), list[Street]()
    for piece in areas_of(shapes.waters.land):
        own = [each for each in networks if shapely.intersects(piece, shapes.street_lines[each]).any()]
        if len(own) < 2:
            continue
        main = [index for index in own[0] if town.streets[index].kind != PIER]
        for network in own[1:]:
            lonely, others = (shapely.MultiLineString(list(shapes.street_lines[each])) for each in (network, main))
            gap = shapely.shortest_line(lonely, others)
            found = None
            for margin in (5, 14):
                router = Router(shapes, terrain, Rectangle(*gap.buffer(margin).bounds), obstacles)
                router.add_road(shapely.clip_by_rect(others, *gap.buffer(margin + 2).bounds))
                starts = [coordinates(gap)[0], nearest_on(lonely, coordinates(lonely.centroid)[0])]
                if found := next(filter(None, map(router.way_from, starts)), None):
                    break
            if found:
                tracks.append(Street(TRACK, 0.17, path_of(found[0])))
                main += network
            else:
                stranded += [town.streets[index].id for index in network]
    return town.adding(streets=tracks), stranded

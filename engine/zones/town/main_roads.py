"""Lays a town's main roads: out into the country, between its parts, and over its bridges."""

from dataclasses import replace
from math import atan2, tau
from typing import Any

import numpy as np
import shapely
from shapely.ops import substring

from engine.progress import Progress, portion
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    flags,
    heading,
    inside,
    lengths,
    nearest_on,
    smoothed,
    spots,
    touching,
    turned,
)
from engine.zones.grid.shape import Rectangle
from engine.zones.looks import BUILT, WORKSHOPS
from engine.zones.town.roads import Router
from engine.zones.town.shapes import SHORE, TownShapes, path_of, path_polygons
from engine.zones.town.spatial_random import Dice
from engine.zones.town.terrain import Terrain
from engine.zones.town.waterside import PIER_WIDTH
from engine.zones.town_model import PIER, ROAD, STREET, TRACK, Street, Town

_MOST_TARGETS = 40
# Of a road's width.
_STREET_SHARE = 0.8
_AVENUE_WIDTHS = 0.46, 0.62
_TRACK_WIDTH = 0.17
# Low, and the roads join one high street. High, and each makes for the heart by itself.
_PULLS = (0.1, 0.35, 0.6, 0.85)
# The directions in which roads try to leave, in turns. The first two are opposite, so that a road runs through.
_EXITS = (0, 0.5, 0.25, 0.75, 0.12, 0.62, 0.37, 0.87, 0.06, 0.56, 0.31, 0.81, 0.19, 0.69, 0.44, 0.94)
# A zone further than this from any road gets one. Docks need one closer.
_SERVED, _DOCKS_SERVED = 4.5, 2.5
_BRIDGES_APART, _CITY_BRIDGES_APART, _GATES_APART = 5.5, 8, 9
_LONGEST_APPROACH = 26  # in the router's costs
# A wall this long needs a gate.
_LONG_WALL = 6
# Streets this close are joined.
_MEETING = 0.03


def road_width(built_area: float) -> float:
    return round(float(np.interp(built_area, (40, 600, 2500), (0.27, 0.46, 0.62))), 2)


def with_main_roads(
    town: Town, terrain: Terrain, frame: Rectangle, goals: list[Points], obstacles: Shapes, progress: Progress
) -> Town:
    """The first of the `goals` on each piece of land is its heart. `frame` is the town with its surroundings."""
    planner = _RoadPlanner(town, terrain, frame, obstacles)
    if not len(planner.router.points):
        return town
    pieces = sorted(areas_of(planner.shapes.waters.land), key=lambda piece: -piece.area)[:_MOST_TARGETS]
    for done, piece in enumerate(pieces):
        if own := [point for point in goals if inside(piece, point)]:
            planner.serve(piece, own, portion(progress, 0.8 * done / len(pieces), 0.8 * (done + 1) / len(pieces)))
    planner.add_crossings(portion(progress, 0.8, 1))
    return town.adding(streets=planner.streets)


class _RoadPlanner:
    def __init__(self, town: Town, terrain: Terrain, frame: Rectangle, obstacles: Shapes) -> None:
        self.shapes, self._terrain, self._frame = TownShapes(town), terrain, frame
        self.router = Router(self.shapes, terrain, frame, obstacles)
        self._dice, self._width = terrain.random.dice("roads"), road_width(terrain.built_area)
        self._is_modern = town.is_modern
        if town.is_modern:
            self._width = float(np.clip(round(1.3 * self._width, 2), *_AVENUE_WIDTHS))
        self.streets: list[Street] = []
        self._lines: list[Any] = []

    def _add(self, kind: str, line: Any, from_heart: float = 0) -> None:
        self.router.add_road(line, from_heart)
        self._lines.append(line)
        width = self._width if kind == ROAD else round(_STREET_SHARE * self._width, 2)
        self.streets.append(Street(kind, width, path_of(line)))

    def _lead(self, point: Points, kind: str, pull: float = 0, beyond: Any = ()) -> bool:
        """A way from the roads to the point, and on through the points `beyond`. False if there is none."""
        if found := self.router.way_from(point, pull):
            beyond = self._straight_on(found[0]) if self._is_modern and not len(beyond) else beyond
            self._add(ROAD if self._is_modern else kind, shapely.LineString([*found[0].coords, *beyond]), found[1])
        return bool(found)

    def _straight_on(self, line: Any) -> Points:
        """Where an avenue ends if it runs on to the edge of town or to another avenue. It may be no point."""
        before, end = coordinates(line)[-2:]
        steps: Points = end + np.outer(np.arange(1, 120) * 0.5, directions(end - before))
        is_open = inside(self.router.ground, steps) & self._terrain.is_on(steps, *BUILT)
        if not (count := int(np.append(is_open, False).argmin())):
            return steps[:0]
        ray = shapely.LineString([end, steps[count - 1]])
        stops: Points = np.concatenate([coordinates(shapely.intersection(ray, self._lines)), steps[count - 1 : count]])
        return stops[np.argsort(lengths(stops - end))[:1]]

    def _is_served(self, point: Points, distance: float) -> bool:
        return bool(shapely.dwithin(shapely.Point(point), self._lines, distance).any())

    def serve(self, land: Any, goals: list[Points], progress: Progress) -> None:
        """Gives one piece of land its roads."""
        router, terrain, standing = self.router, self._terrain, self.shapes.street_lines
        heart, *others = (point if inside(router.ground, point) else router.nearest_node(point) for point in goals)
        router.forget_roads()
        for line in list(standing[shapely.dwithin(standing, shapely.Point(heart), 6)]) or [shapely.Point(heart)]:
            router.add_road(line)
        pull = self._dice.pick(_PULLS)
        for point, beyond in self._exits(heart):
            progress(0)
            self._lead(point, ROAD, pull, beyond)
        for point in sorted(others[:_MOST_TARGETS], key=lambda point: -lengths(point - heart)):
            progress(0.3)
            if not self._is_served(point, 0.7):
                self._lead(point, ROAD if len(self.streets) < 3 else STREET, pull / 2)
        hubs = [hub for hub in terrain.hubs_of(*BUILT).values() if inside(land, hub)]
        for hub in hubs[:_MOST_TARGETS]:
            progress(0.6)
            reach = _DOCKS_SERVED if terrain.is_on(hub, WORKSHOPS) else _SERVED
            if inside(router.ground, hub) and not self._is_served(hub, reach):
                self._lead(hub, STREET if len(self.streets) > 1 else ROAD)
        for jetty in self._jetties(land):
            if self._lead(jetty[0], STREET, beyond=jetty[1:2]):
                self.streets.append(Street(PIER, PIER_WIDTH, path_of(jetty[1:])))
        for wall in self._walls_without_gates(land):
            self._pierce(wall)

    def _walls_without_gates(self, land: Any) -> list[Any]:
        walls = self.shapes.wall_lines[flags(not wall.block for wall in self.shapes.town.walls)]
        walls = walls[(shapely.length(walls) > _LONG_WALL) & shapely.intersects(land, walls)]
        return list(walls[~touching(walls, as_shapes(self._lines))])

    def _pierce(self, wall: Any) -> None:
        """Leads a street through it to houses on its other side, if there are any."""
        for way in self.router.unused_crossings():
            beyond = 2 * way[[0, -1]] - way[1:3]
            if wall.intersects(shapely.LineString(way)) and self._terrain.is_on(beyond, *BUILT).all():
                for found in filter(None, map(self.router.way_from, beyond)):
                    if wall.intersects(found[0]):
                        self._add(STREET, *found)
                        return

    def _exits(self, heart: Points) -> list[tuple[Points, Points]]:
        """Where roads leave the town's surroundings, each with its way on to the edge of the page."""
        waters, router, dice = self.shapes.waters, self.router, self._terrain.random.dice("exits")
        if self.shapes.town.is_island:
            return []
        most = 2 + (self._terrain.built_area > 90) + (self._terrain.built_area > 350) + dice.chance(0.4)
        first = dice.roll()
        if not waters.river.is_empty:  # A town grows where a road crosses the river.
            x, y = nearest_on(waters.river, heart) - heart
            first = atan2(y, x) / tau + 0.2 * (first - 0.5)
        rim, found, taken = shapely.box(*self._frame).exterior, list[tuple[Points, Points]](), list[Points]()
        for turn in _EXITS:
            way = heading(np.array(first + turn + dice.between(-0.06, 0.06)))
            if len(found) == most or any(way @ other > 0.55 for other in taken):
                continue
            for hit in coordinates(shapely.LineString([heart, heart + way * rim.length]) & rim)[-1:]:
                start = router.nearest_node(hit)
                onward = self._off_the_page(start, way, dice)
                if lengths(start - hit) < 2 * router.spacing and not onward.dwithin(waters.water, 0.8):
                    found.append((start, coordinates(onward)[1:]))
                    taken.append(way)
        return found

    def _off_the_page(self, start: Points, way: Points, dice: Dice) -> Any:
        page, stride = self.shapes.waters.frame, max(4, 3 * self.router.spacing)
        steps = np.arange(0, page.length / 3, stride)
        aside = [0, *(dice.between(-0.22, 0.22) * stride for _ in steps[1:])]
        bends = np.outer(aside, turned(way)) * (not self._is_modern)
        line = shapely.LineString(smoothed(start + np.outer(steps, way) + bends, 2))
        return as_shapes(line & page.buffer(0.5, join_style="mitre"))[0].simplify(0.025)

    def _jetties(self, land: Any) -> list[Points]:
        """One beyond each long wall that no road passes, as on an island. The road to it gives that wall a gate.

        Each is three points: where its road may end, its foot and its head.
        """
        town, sea = self.shapes.town, self.shapes.waters.still
        walls = self._walls_without_gates(land)
        if not walls or sea.is_empty:
            return []
        walled = shapely.union_all(shapely.make_valid(path_polygons(town.wall_rings)))
        points = self.router.points[inside(land, self.router.points)]
        points = points[~inside(walled.buffer(0.8), points)]
        points = points[shapely.dwithin(sea, spots(points), 1.3)]
        found = list[Points]()
        for wall in walls:
            # Best of all, a short walk from the middle of the wall.
            walks = lengths(points - coordinates(wall.interpolate(0.5, normalized=True)))
            for start in points[np.argsort(np.abs(walks - 6))[:8]]:
                shore = nearest_on(sea, start)
                way = directions(shore - start)
                has_open_water = inside(sea, shore + np.outer((0.5, 1, 2), way)).all()
                if has_open_water and all(lengths(start - each[0]) > 6 for each in found):
                    found.append(np.array([start, shore - 0.9 * SHORE * way, shore + way]))
                    break
        return found

    def add_crossings(self, progress: Progress) -> None:
        """More bridges and gates, where there are houses on both sides."""
        router, river = self.router, self.shapes.waters.river
        if not len(ways := np.array(router.unused_crossings())):
            return
        if len(areas_of(self.shapes.waters.land)) > 1:  # The router knows only the roads of the last piece of land.
            for line in self._lines:
                router.add_road(line)
        bridges, gates = (
            list(coordinates(shapely.intersection(as_shapes(self._lines), barrier)))
            for barrier in (river, shapely.union_all(self.shapes.wall_lines))
        )
        ways = ways[self._terrain.is_on(2 * ways[:, [0, -1]] - ways[:, 1:3], *BUILT).all(axis=1)]
        spacing = _CITY_BRIDGES_APART if self._is_modern else _BRIDGES_APART
        for done, way in enumerate(ways):
            progress(done / len(ways))
            middle = way.mean(axis=0)
            taken, apart = (bridges, spacing) if inside(river, middle) else (gates, _GATES_APART)
            is_far = (lengths(np.reshape(taken, (-1, 2)) - middle) > apart).all()
            if is_far and (line := self._over(way)):
                self._add(STREET, line)
                taken.extend(way[1:3])

    def _over(self, way: Points) -> Any:
        """A street from road to road by way of this crossing and no other, or None."""
        halves = []
        for end in way[[0, -1]]:
            if not (found := self.router.way_from(end, longest=_LONGEST_APPROACH)) or not self.router.is_open(found[0]):
                return None
            halves.append(_with_corner_cut(coordinates(found[0]), way.mean(axis=0)))
        return shapely.LineString(np.concatenate([halves[0], halves[1][::-1]]))


def _with_corner_cut(points: Points, onward: Points) -> Points:
    """A line that turns at its last point to go `onward`."""
    steps = np.array([points[-2], onward]) - points[-1]
    return np.concatenate([points[:-1], points[-1] + directions(steps) * np.minimum(0.35, lengths(steps) / 2)[:, None]])


def without_loose_ends(town: Town, goals: Shapes) -> Town:
    """A road that starts or ends in the open, by none of the `goals`, is cut back to its nearest junction."""
    shapes, streets = TownShapes(town), list(town.streets)
    lines, page = shapes.street_lines, shapes.waters.frame.buffer(-1)
    tree = shapely.STRtree(lines)

    def is_loose(end: Any) -> bool:
        is_alone = len(tree.query(end, "dwithin", _MEETING)) == 1
        return is_alone and page.contains(end) and not end.dwithin(goals, 0.3).any()

    for index in np.flatnonzero(shapes.streets_of(ROAD, STREET))[::-1]:
        line = lines[index]
        starts_loose, ends_loose = map(is_loose, shapely.get_point(line, (0, -1)))
        if not starts_loose and not ends_loose:
            continue
        others = lines[np.setdiff1d(tree.query(line, "dwithin", _MEETING), index)]
        meetings = as_shapes(shapely.boundary(others), shapely.intersection(others, line))
        places = shapely.line_locate_point(
            line, spots(coordinates(meetings[shapely.dwithin(line, meetings, _MEETING)]))
        )
        first = places.min() if starts_loose and len(places) else 0
        last = places.max(initial=0) if ends_loose else line.length
        streets[index] = replace(
            streets[index], line=path_of(substring(line, first, last)) if last - first > 0.1 else ()
        )
    return replace(town, streets=tuple(street for street in streets if street.line))


def joined_up(
    town: Town, terrain: Terrain, networks: list[list[int]], obstacles: Shapes, progress: Progress
) -> tuple[Town, list[list[int]]]:
    """A track from each network of streets to the first one on its piece of land. Networks are lists of indexes.

    Also the networks that no way could reach.
    """
    shapes, stranded, tracks = TownShapes(town), list[list[int]](), list[Street]()
    for piece in areas_of(shapes.waters.land):
        shapely.prepare(piece)
        own = [each for each in networks if shapely.intersects(piece, shapes.street_lines[each]).any()]
        main = [index for network in own[:1] for index in network if town.streets[index].kind != PIER]
        for network in own[1:] if main else ():
            progress(len(tracks) / len(networks))
            lonely, others = (shapely.multilinestrings(shapes.street_lines[each]) for each in (network, main))
            if track := _track(shapes, terrain, obstacles, lonely, others):
                tracks.append(Street(TRACK, _TRACK_WIDTH, path_of(track)))
                main += network
            else:
                stranded.append(network)
    return town.adding(streets=tracks), stranded


def _track(shapes: TownShapes, terrain: Terrain, obstacles: Shapes, lonely: Any, others: Any) -> Any:
    """From the other streets to the lonely ones, or None. It is looked for close by first."""
    gap = shapely.shortest_line(lonely, others)
    # Houses or a wall may hem the nearest points in, so the outermost corners are tried too.
    corners = coordinates(lonely.convex_hull)
    outermost = corners[[*corners.argmin(axis=0), *corners.argmax(axis=0)]]
    starts = (coordinates(gap)[0], nearest_on(lonely, coordinates(lonely.centroid)[0]), *outermost)
    for margin in (5, 14):
        router = Router(shapes, terrain, Rectangle(*gap.buffer(margin).bounds), obstacles)
        router.add_road(shapely.clip_by_rect(others, *gap.buffer(margin + 2).bounds))
        for start in starts:
            if found := router.way_from(start):
                return found[0]
    return None

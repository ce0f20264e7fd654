"""What all changes to a standing town share: clearing some blocks, mending the streets, and building there again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise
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
    flags,
    inside,
    lines_of,
    middles,
    near,
    nearest_on,
    point_along,
    segments,
    spots,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import BUILT, CASTLE
from engine.zones.town.build import cleared, developed
from engine.zones.town.roads import Router
from engine.zones.town.shapes import SHORE, TownShapes, Waters, path_lines, path_of, points_of
from engine.zones.town.streets import WIDTHS
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import castle_outlines, with_crossings, with_town_wall
from engine.zones.town_model import PIER, ROAD, STREET, Street, Town
from engine.zones.zone_map import ZoneMap

# The name of each building that has one, by its ID. Such a building stays when its block is built again.
Places = Mapping[int, str]

# How far round one may have to walk from a door to a street, and the least gap that a walker can pass.
_LONGEST_DETOUR, _NARROWEST_WAY = 10, 0.03
_AT_THE_KERB = 0.06


def ids_of(things: Sequence[Any], is_chosen: Mask) -> list[int]:
    return [each.id for each in compress(things, is_chosen)]


def is_place(town: Town, places: Places) -> Mask:
    return flags(building.id in places for building in town.buildings)


def terrain_around(zone_map: ZoneMap, town: Town, shape: Any, reach: float, softness: float = 0.75) -> Terrain:
    return Terrain(zone_map, town, Rectangle(*shape.envelope.buffer(reach).bounds), softness)


def redeveloped(
    town: Town,
    terrain: Terrain,
    block_ids: set[int],
    open_land: Any,
    places: Places,
    progress: Progress,
    musts: Sequence[tuple[Point, str]] = (),
    *,
    is_water_new: bool,
) -> Town:
    """With these blocks, any that the water has reached, and the open land, laid out afresh."""
    shapes = TownShapes(town)
    water = as_shapes(shapes.waters.water & shapely.box(*terrain.frame) if is_water_new else [])
    is_gone = flags(block.id in block_ids for block in town.blocks) | near(shapes.blocks, water, 0.02)
    razed = shapely.union_all(shapely.buffer(shapes.blocks[is_gone], 0.002, join_style="mitre"))
    area, staying = razed | open_land, shapes.blocks[~is_gone]
    area -= shapely.union_all(staying[shapely.dwithin(area, staying, 0.01)])
    is_razed = (inside(razed, middles(shapes.buildings)) & ~is_place(town, places)) | near(shapes.buildings, water, 0)
    gone = ids_of(town.blocks, is_gone)
    castles = [wall for wall in town.walls if wall.block in gone]
    is_drive = near(shapes.street_lines, path_lines([wall.line for wall in castles]), 0)

    town = town.without([*gone, *ids_of(town.buildings, is_razed), *ids_of(town.streets, is_drive)])
    town = _without_idle_lanes(town.without(wall.id for wall in castles), razed)
    if castles or is_water_new:
        town = with_town_wall(town, castle_outlines(town))
    if is_water_new:
        town = _with_streets_off_the_water(town, terrain, places)
    if area.area > 0.05:
        town = developed(town, terrain, area, progress, musts=musts)
    return with_doors_in_reach(cleared(with_crossings(town), shapes.town.last_id), area, places)


def with_doors_in_reach(town: Town, area: Any, places: Places) -> Town:
    """A building in the area that is cut off from the streets gets its door on another side.

    Where no side will do, a house goes, and for a place the houses go that stand in its way.
    A building that still cannot be reached goes, in the area or near it, even if it is a place.
    """
    shapes = TownShapes(town)
    if not town.streets:
        return replace(town, buildings=())
    streets = shapely.STRtree(shapes.street_lines)
    solids = shapely.STRtree(np.concatenate([shapes.buildings, shapes.masonry, areas_of(shapes.waters.water)]))

    def walks(doors: Points) -> Shapes:
        """From just outside each door to its nearest street."""
        ends = coordinates(shapely.shortest_line(shapes.street_lines[streets.nearest(spots(doors))], spots(doors)))[::2]
        return segments(doors + 0.01 * directions(ends - doors), ends)

    def is_reached(door: Any) -> bool:
        """By any way, however winding. Most are found close by, which is much quicker."""
        for detour in (1, _LONGEST_DETOUR):
            around = door.buffer(door.distance(shapes.street_lines[streets.nearest(door)]) + detour)
            solid = shapely.buffer(solids.geometries[solids.query(around)], _NARROWEST_WAY / 2, quad_segs=2)
            yards = areas_of(around - shapely.union_all(solid))
            if streets.query(yards[shapely.dwithin(door, yards, _NARROWEST_WAY)], "intersects").size:
                return True
        return False

    # A castle's buildings open on its yard.
    is_own = near(shapes.buildings, areas_of(area), 0) & ~near(shapes.buildings, castle_outlines(town), 0)
    # Outside the area, nothing can have come between a street and a door at its very edge.
    stands_back = ~LineIndex(shapes.street_lines, shapes.street_widths).is_near(shapes.doors, _AT_THE_KERB)
    is_near = near(shapes.buildings, as_shapes(area.envelope), _LONGEST_DETOUR)
    nearby = np.flatnonzero(is_own | (is_near & stands_back))
    doubtful = set(nearby[solids.query(walks(shapes.doors[nearby]), "intersects")[0]].tolist())
    buildings, gone = list(town.buildings), list[int]()
    for index in sorted(each for each in doubtful if is_own[each]):
        corners = coordinates(shapes.buildings[index].exterior)
        doors = (corners[1:] + corners[:-1]) / 2
        ways = walks(doors)
        blocked, hits = solids.query(ways, "intersects")
        is_fixed = flags(hit >= len(buildings) or hit == index or buildings[hit].id in places for hit in hits)
        cost = shapely.length(ways) + np.bincount(blocked, np.where(is_fixed, 1e6, 1e3), len(ways))
        best = int(cost.argmin())
        if cost[best] < (1e6 if buildings[index].id in places else 1e3):
            buildings[index] = replace(buildings[index], door=path_of(doors[best]))
            gone += [buildings[hit].id for hit in hits[blocked == best]]
            doubtful.remove(index)
        elif buildings[index].id not in places:
            gone.append(buildings[index].id)
            doubtful.remove(index)
    gone += [buildings[index].id for index in doubtful if not is_reached(shapely.Point(shapes.doors[index]))]
    return replace(town, buildings=tuple(buildings)).without(gone)


def _is_main(street: Street) -> bool:
    return street.kind in (ROAD, PIER) or street.is_drawn or bool(street.name)


def _is_broad(street: Street) -> bool:
    return street.kind in (ROAD, STREET) and street.width > WIDTHS[STREET]


def _without_idle_lanes(town: Town, razed: Any) -> Town:
    """Without the lanes on the razed ground that no block, door, gate or pier needs."""
    shapes = TownShapes(town)
    if razed.is_empty or not town.streets:
        return town
    lines = shapes.street_lines
    is_idle = ~flags(map(_is_main, town.streets)) & shapely.covers(razed.buffer(0.03, join_style="mitre"), lines)
    built = shapely.STRtree(shapes.blocks[flags(block.look in BUILT for block in town.blocks)])
    for index in np.flatnonzero(is_idle):
        along = point_along(lines[index], np.linspace(0.15, 0.85, 5) * lines[index].length)
        is_idle[index] = not built.query(spots(along), "dwithin", 0.03).size
    doors = spots(shapes.doors[flags(building.roof != CASTLE for building in town.buildings)])
    is_idle[shapely.STRtree(lines).nearest(doors[shapely.dwithin(razed, doors, 3)])] = False
    piers = lines[flags(street.kind == PIER for street in town.streets)]
    is_idle &= ~near(lines, as_shapes(shapes.gate_lines, piers), 0.05)
    return town.without(ids_of(town.streets, is_idle))


def _with_streets_off_the_water(town: Town, terrain: Terrain, places: Places) -> Town:
    """Each stops short of any water that it has no bridge over. A main one then finds its way over or round."""
    shapes, window = TownShapes(town), shapely.box(*terrain.frame)
    water = shapes.waters.water & window
    bridges = path_lines([bridge.line for bridge in town.bridges])
    bridged = shapely.union_all(
        shapely.buffer(bridges[shapely.covers(shapes.waters.water.buffer(0.01), bridges)], 0.03)
    )
    gaps, stumps = [], []
    for street, line in zip(shapes.town.streets, shapes.street_lines, strict=True):
        if street.kind == PIER:
            town = town if _reaches_the_sea(street, shapes.waters) else town.without([street.id])
        elif line.intersects(water) and len(wet := lines_of((line & water) - bridged, 0.02)):
            shore = water.buffer(SHORE + 0.04, quad_segs=2) & shapely.union_all(shapely.buffer(wet, 2.5))
            pieces = sorted(lines_of(line - shore, 0.15), key=lambda piece: line.project(piece.representative_point()))
            town = with_pieces_of(town, street, pieces)
            if _is_main(street) or _is_broad(street):
                gaps += [(street, shapely.shortest_line(a.boundary, b.boundary)) for a, b in pairwise(pieces)]
            if _is_broad(street) and pieces:
                ends = (pieces[0], coordinates(line)[0]), (pieces[-1], coordinates(line)[-1])
                stumps += [(street, nearest_on(piece.boundary, end)) for piece, end in ends if inside(shore, end)]
    for street, gap in gaps:
        start, end = coordinates(gap)
        town = _with_way(town, terrain, street, start, shapely.Point(end), places)
    # A road that has lost its junction to the water goes over to the roads on the far bank.
    for street, start in stumps:
        now = TownShapes(town)
        own_bank = min(areas_of(now.waters.dry), key=shapely.Point(start).distance)
        far_roads = shapely.union_all(now.street_lines[flags(map(_is_broad, town.streets))]) & (
            now.waters.dry - own_bank
        )
        if far_roads.dwithin(shapely.Point(start), _LONGEST_DETOUR):
            town = _with_way(town, terrain, street, start, far_roads, places)
    return town


def _with_way(town: Town, terrain: Terrain, like: Street, start: Points, goal: Any, places: Places) -> Town:
    """With a street from the start to the goal. Houses make way for it if they must, but places do not."""
    shapes, straight = TownShapes(town), shapely.shortest_line(goal, shapely.Point(start))
    named = shapes.buildings[is_place(town, places)]
    # The router needs room to turn on both banks, which a way that is square to the river does not.
    is_square = town.river and straight.length < max(town.river.widths) + 2 * SHORE + 0.3
    is_clear = not shapely.dwithin(straight, as_shapes(named, shapes.masonry), like.width / 2).any()
    if (
        is_square
        and is_clear
        and straight.crosses(shapes.waters.river)
        and not straight.intersects(shapes.waters.still)
    ):
        way = straight
    else:
        route = partial(way_round, with_crossings(town), terrain, start, goal)
        way = route(shapes.buildings) or route(named)
    return town.adding(streets=[Street(like.kind, like.width, path_of(way))]) if way else town


def _reaches_the_sea(pier: Street, waters: Waters) -> bool:
    start, end = points_of(pier.line)[[0, -1]]
    return bool(inside(waters.dry, start) and inside(waters.still, end))


def with_pieces_of(town: Town, street: Street, pieces: Sequence[Any]) -> Town:
    """With these lines in place of the street. The longest keeps its ID and its name."""
    lines = [path_of(piece) for piece in sorted(pieces, key=lambda piece: -piece.length)]
    streets = [replace(street, line=line, id=0, name="") for line in lines]
    streets[:1] = [replace(street, line=line) for line in lines[:1]]
    return town.without([street.id]).adding(streets=streets)


def way_round(town: Town, terrain: Terrain, start: Points, goal: Any, obstacles: Shapes) -> Any:
    """A line from the goal to the start that keeps clear of the obstacles, or None."""
    gap = shapely.shortest_line(goal, shapely.Point(start))
    frame = gap.buffer(5 + gap.length / 2).envelope
    obstacles = shapely.buffer(obstacles[shapely.intersects(frame, obstacles)], 0.25, join_style="mitre")
    router = Router(TownShapes(town), terrain, Rectangle(*frame.bounds), obstacles)
    router.add_road(goal)
    found = router.way_from(start)
    return found and found[0]

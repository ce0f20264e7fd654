"""What all changes to a standing town share: clearing some blocks, mending the streets, and building there again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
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
    middles,
    near,
    point_along,
    segments,
    spots,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import BUILT, CASTLE
from engine.zones.town.build import cleared, developed
from engine.zones.town.shapes import TownShapes, path_lines, path_of
from engine.zones.town.street_repairs import (
    is_broad,
    is_main,
    with_quarters_bridged,
    with_streets_off_the_water,
    with_tracks_to_places,
    without_new_dead_ends,
)
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import castle_outlines, with_crossings, with_town_wall
from engine.zones.town_model import PIER, Town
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
    is_local: bool = True,
) -> Town:
    """With these blocks, any that the water has reached, and the open land, laid out afresh.

    If the change `is_local`, no house beyond that ground goes for want of a street.
    """
    before, shapes = town, TownShapes(town)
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
    town = _without_idle_lanes(town.without(wall.id for wall in castles), razed, keeps_broad=is_water_new)
    if castles or is_water_new:
        town = with_town_wall(town, castle_outlines(town))
    if is_water_new:
        town = with_streets_off_the_water(town, terrain, TownShapes(town).buildings[is_place(town, places)])
    if area.area > 0.05:
        town = developed(town, terrain, area, progress, musts=musts)
    if is_water_new:
        spared = {*places, *(each.id for each in before.buildings if is_local)}
        town = without_new_dead_ends(with_quarters_bridged(town), before, spared)
    town = with_doors_in_reach(cleared(with_crossings(town), before.last_id), area, places)
    return with_tracks_to_places(town, before) if is_water_new else town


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


def _without_idle_lanes(town: Town, razed: Any, *, keeps_broad: bool) -> Town:
    """Without the lanes on the razed ground that no block, door, gate or pier needs."""
    shapes = TownShapes(town)
    if razed.is_empty or not town.streets:
        return town
    lines = shapes.street_lines
    is_kept = flags(is_main(street) or (keeps_broad and is_broad(street)) for street in town.streets)
    is_idle = ~is_kept & shapely.covers(razed.buffer(0.03, join_style="mitre"), lines)
    built = shapely.STRtree(shapes.blocks[flags(block.look in BUILT for block in town.blocks)])
    for index in np.flatnonzero(is_idle):
        along = point_along(lines[index], np.linspace(0.15, 0.85, 5) * lines[index].length)
        is_idle[index] = not built.query(spots(along), "dwithin", 0.03).size
    doors = spots(shapes.doors[flags(building.roof != CASTLE for building in town.buildings)])
    is_idle[shapely.STRtree(lines).nearest(doors[shapely.dwithin(razed, doors, 3)])] = False
    piers = lines[flags(street.kind == PIER for street in town.streets)]
    is_idle &= ~near(lines, as_shapes(shapes.gate_lines, piers), 0.05)
    return town.without(ids_of(town.streets, is_idle))

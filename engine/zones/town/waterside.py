"""What a town builds by its water: a harbour's piers, and a mill on the river."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    close_pairs,
    coordinates,
    direction_along,
    directions,
    flags,
    inside,
    lengths,
    near,
    point_along,
    spots,
    touching,
    turned,
)
from engine.zones.looks import BUILT, WORKSHOPS
from engine.zones.town.shapes import SHORE, TownShapes, Waters, path_lines, path_of, points_of
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import HOUSE, MILL, PIER, QUAY, SHOP, WAREHOUSE, WORKSHOP, Building, River, Street, Town

PIER_WIDTH = 0.17
# A mill that is further from the river has no wheel.
MILL_REACH = 1.5

_SMALLEST_SEA = 30
_PIERS_APART = 1.05
_MILL = (0.72, 0.44)
_LONGEST_WALK = 8


def harbour_reach(terrain: Terrain) -> float:
    """How far along the shore a harbour's quays reach from its middle."""
    return min(0.8 + 0.25 * sqrt(terrain.built_area), 5)


def harbours(terrain: Terrain, waters: Waters, heart: Points | None) -> Points:
    """Their middles: by each waterside workshop zone, or else one for each piece of land, near the `heart`."""
    seas = shapely.MultiPolygon(list(areas_of(waters.still, _SMALLEST_SEA)))
    shore = coordinates(shapely.segmentize(seas.boundary, 1))
    shore = shore[terrain.is_on(shore, *BUILT) & shapely.dwithin(waters.land, spots(shore), 0.1)]
    docks = shore[terrain.is_on(shore, WORKSHOPS)]
    found = [docks[lengths(docks - hub).argmin()] for hub in terrain.hubs_of(WORKSHOPS).values() if len(docks)]
    if heart is None:
        return np.reshape(found, (-1, 2))
    for piece in areas_of(waters.land):
        own = shore[shapely.dwithin(piece, spots(shore), 0.1)]
        if len(own) and not any(piece.dwithin(shapely.Point(each), 0.1) for each in found):
            crowding = terrain.raster.at(terrain.crowding, own)
            found.append(own[(lengths(own - heart) - 14 * crowding).argmin()])
    return np.reshape(found, (-1, 2))


def with_piers(town: Town, streets: Sequence[Street], middles: Points, terrain: Terrain) -> Town:
    """Square off the quays among these streets, where there is open water for them."""
    shapes, piers = TownShapes(town), list[Street]()
    taken = list(shapes.street_lines[shapes.streets_of(PIER)])
    for quay in path_lines([each.line for each in streets if each.kind == QUAY and len(middles)]):
        stops = np.arange(0.3, quay.length - 0.2, 0.35)
        for start, way in zip(point_along(quay, stops), turned(direction_along(quay, stops, 0.6)), strict=True):
            is_in_port = lengths(middles - start).min() < 0.9 * harbour_reach(terrain)
            pier = _pier(shapes.waters, start, way, terrain) if is_in_port else None
            if pier and not _is_crowded(pier, taken):
                taken.append(pier)
                piers.append(Street(PIER, PIER_WIDTH, path_of(pier)))
    return town.adding(streets=piers)


def _pier(waters: Waters, start: Points, way: Points, terrain: Terrain) -> Any:
    """Its line, or None if a boat could not come in to it."""
    way = way if inside(waters.still, start + way) else -way
    length = SHORE + terrain.random.dice("pier", start).between(1, 2.1)
    berth = shapely.LineString([start + way * (SHORE + 0.6), start + way * (length + 1)]).buffer(0.3, quad_segs=1)
    is_open = waters.still.contains(berth) and not berth.intersects(waters.river)
    return shapely.LineString([start, start + way * length]) if is_open else None


def _is_crowded(pier: Any, others: list[Any]) -> bool:
    """A harbour's piers stand apart and face one way, so that they never ring a headland or an islet."""
    ends = coordinates([pier, *others]).reshape(-1, 2, 2)
    ways, distances = directions(ends[:, 1] - ends[:, 0]), shapely.distance(pier, others)
    is_behind = (ways[1:] @ ways[0] < -0.1) & ((ends[1:, 0] - ends[0, 0]) @ ways[0] < 0)
    return bool((distances < np.where(is_behind, 8, _PIERS_APART)).any())


def _lacks_mill(town: Town) -> bool:
    return not town.is_modern and all(each.use != MILL for each in town.buildings)


def with_mill(town: Town, area: Any, heart: Points, crowded: Shapes) -> Town:
    """On the river's bank within the area, a few steps from a street, and if it can be outside the `crowded` blocks."""
    shapes = TownShapes(town)
    if not town.river or not town.streets or not _lacks_mill(town) or not area.dwithin(shapes.waters.river, 1):
        return town
    mills, inland = _mill_sites(town.river)
    standing, streets = as_shapes(shapes.masonry, shapes.buildings), shapely.STRtree(shapes.street_lines)
    shapely.prepare(shapes.waters.dry)
    is_free = shapely.contains(shapes.waters.dry, mills.shapes) & shapely.dwithin(area, mills.shapes, SHORE)
    is_free[close_pairs(mills.shapes, streets, 0.06, shapes.street_widths)[0]] = False
    is_free[close_pairs(mills.shapes, shapely.STRtree(standing), 0.02)[0]] = False
    mills, inland = mills[is_free], inland[is_free]
    doors, steps = (mills.centres + reach * inland for reach in (_MILL[1] / 2, _MILL[1] / 2 + 0.1))
    walks = shapely.shortest_line(shapes.street_lines[streets.nearest(spots(steps))], spots(steps))
    badness = 3 * shapely.length(walks) + lengths(mills.centres - heart) / 1.5 + 8 * touching(mills.shapes, crowded)
    for index in np.argsort(badness):
        mill, walk = mills.shapes[index], walks[index]
        is_open = shapes.waters.dry.contains(walk) and not walk.intersects(as_shapes(mill, standing)).any()
        if is_open and walk.length < _LONGEST_WALK:
            return town.adding(buildings=[Building(MILL, (path_of(mill),), path_of(doors[index]), WORKSHOPS, 60)])
    return town


def _mill_sites(river: River) -> tuple[Boxes, Points]:
    """Along both banks, each with its direction away from the water."""
    course, widths = points_of(river.course), np.array(river.widths)
    along = np.tile(directions(np.gradient(course, axis=0)), (2, 1))
    inland = turned(along) * np.repeat((1, -1), len(course))[:, None]
    centres = np.tile(course, (2, 1)) + inland * (np.tile(widths, 2) / 2 + _MILL[1] / 2 + 0.05)[:, None]
    return Boxes(centres, along, np.tile(_MILL, (len(centres), 1))), inland


def with_house_as_mill(town: Town) -> Town:
    """Where streets line both banks and left no site, the best house by the river is the mill."""
    if not town.river or not _lacks_mill(town):
        return town
    shapes, buildings = TownShapes(town), list(town.buildings)
    is_plain = flags(each.use in (HOUSE, SHOP, WAREHOUSE, WORKSHOP) and not each.name for each in buildings)
    chosen = np.flatnonzero(is_plain & near(shapes.buildings, as_shapes(shapes.waters.river), MILL_REACH))
    if not len(houses := shapes.buildings[chosen]):
        return town
    best = chosen[(shapely.distance(shapes.waters.river, houses) - shapely.area(houses)).argmin()]
    buildings[best] = replace(buildings[best], use=MILL, roof=WORKSHOPS)
    return replace(town, buildings=tuple(buildings))

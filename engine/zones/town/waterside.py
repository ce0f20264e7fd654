"""What a town builds by its water: a harbour's piers, and a mill on the river."""

from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    direction_along,
    directions,
    flags,
    lengths,
    near,
    nearest_on,
    point_along,
    spots,
    turned,
)
from engine.zones.looks import BUILT, WORKSHOPS
from engine.zones.town.shapes import SHORE, TownShapes, Waters, path_of, points_of
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import MILL, PIER, QUAY, Building, Street, Town

# How far along the shore a harbour's quays reach from its middle.
HARBOUR_REACH = 5.0
PIER_WIDTH = 0.17

_SMALLEST_SEA = 30
_PIERS_APART = 1.05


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


def with_piers(town: Town, quays: list[Street], middles: Points, terrain: Terrain) -> Town:
    """Square off the new quays, where there is open water for them."""
    shapes = TownShapes(town)
    waters, piers = shapes.waters, list[Street]()
    taken = list(shapes.street_lines[flags(street.kind == PIER for street in town.streets)])
    for quay in (each for each in quays if each.kind == QUAY and len(middles)):
        line = shapely.LineString(points_of(quay.line))
        for along in np.arange(0.3, line.length - 0.2, 0.35):
            start, way = point_along(line, along)[0], turned(direction_along(line, along, 0.6))[0]
            if lengths(middles - start).min() > 0.9 * HARBOUR_REACH:
                continue
            way = way if waters.still.contains(shapely.Point(start + way)) else -way
            length = SHORE + terrain.random.dice("pier", start).between(1, 2.1)
            pier = shapely.LineString([start, start + way * length])
            berth = shapely.LineString([start + way * (SHORE + 0.6), start + way * (length + 1)]).buffer(
                0.3, quad_segs=1
            )
            if (
                waters.still.contains(berth)
                and not berth.intersects(waters.river)
                and not shapely.dwithin(pier, taken, _PIERS_APART).any()
            ):
                taken.append(pier)
                piers.append(Street(PIER, PIER_WIDTH, path_of(pier)))
    return town.adding(streets=piers)


def with_mill(town: Town, area: Any, heart: Points, crowded: Shapes) -> Town:
    """On the river's bank within the area, a few steps from a street, and if it can be outside the `crowded` blocks."""
    if not town.river or any(each.use == MILL for each in town.buildings):
        return town
    shapes = TownShapes(town)
    if not area.dwithin(shapes.waters.river, 1):
        return town
    course, widths = points_of(town.river.course), np.array(town.river.widths)
    along = np.tile(directions(np.gradient(course, axis=0)), (2, 1))
    aside = turned(along) * np.repeat((1, -1), len(course))[:, None]
    centres = np.tile(course, (2, 1)) + aside * (np.tile(widths, 2) / 2 + 0.27)[:, None]
    mills = Boxes(centres, along, np.tile((0.72, 0.44), (len(centres), 1)))
    doors = centres + 0.22 * aside
    standing = as_shapes(shapes.masonry, shapes.buildings)
    is_free = shapely.contains(shapes.waters.dry, mills.shapes) & shapely.dwithin(area, mills.shapes, SHORE)
    is_free &= ~near(mills.shapes, standing, 0.02) & ~near(mills.shapes, shapes.street_surfaces(), 0.06)
    streets = shapely.MultiLineString(list(shapes.street_lines))
    walks = np.where(is_free, shapely.distance(streets, spots(doors)), np.inf)
    for index in np.argsort(4 * walks + lengths(centres - heart) / 3 + 5 * near(mills.shapes, crowded, 0.01))[:60]:
        if walks[index] < 4:
            walk = shapely.LineString(
                [doors[index] + 0.1 * aside[index], nearest_on(streets, doors[index] + 0.1 * aside[index])]
            )
            if (
                shapes.waters.dry.contains(walk)
                and not walk.intersects(as_shapes(mills.shapes[index], shapes.masonry, shapes.buildings)).any()
            ):
                return town.adding(
                    buildings=[Building(MILL, (path_of(mills.corners[index]),), path_of(doors[index]), "workshops", 60)]
                )
    return town

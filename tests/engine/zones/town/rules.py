"""What must hold of any town, checked from its stored numbers alone."""

import numpy as np
import shapely

from engine.zones.town.shapes import TownShapes
from engine.zones.town.walls import castle_outlines
from engine.zones.town_model import PIER

# Less than a walker's width: 60 cm.
NARROWEST_WAY = 0.03


def faults(town):
    """Each kind of fault that the town has, with a spot where it is seen."""
    shapes, found = TownShapes(town), {}
    houses, waters = shapes.buildings, shapes.waters
    tree = shapely.STRtree(houses)

    def note(fault, things):
        if len(things):
            found[fault] = (len(things), np.round(shapely.get_coordinates(shapely.centroid(things[0]))[0], 2).tolist())

    own, other = tree.query(houses, "intersects")
    note("buildings overlap", houses[own[own < other]])
    note("on a street", houses[tree.query(shapes.street_lines, "dwithin", shapes.street_widths / 2 - 0.005)[1]])
    note("on a wall", houses[tree.query(shapes.masonry, "intersects")[1]])
    note("in the water", houses[~shapely.covers(waters.dry, houses)])
    doors = shapely.points(shapes.doors)
    note("door off its wall", houses[shapely.distance(shapely.boundary(houses), doors) > 0.003])
    note("door out of reach", houses[~reachable(shapes)])
    ids = [each.id for each in (*town.streets, *town.buildings, *town.blocks, *town.walls, *town.gates, *town.bridges)]
    if len(set(ids)) < len(ids) or not all(0 < each <= town.last_id for each in ids):
        found["IDs"] = ()
    return found


def reachable(shapes):
    """For each door, whether one can walk from it to a street without passing a building, a wall or water."""
    doors = shapely.points(shapes.doors)
    if not len(shapes.street_lines) or not len(doors):
        return np.zeros(len(doors), bool)
    solid = np.concatenate([shapes.buildings, shapes.masonry, shapely.get_parts(shapes.waters.water)])
    solids, streets = shapely.STRtree(solid), shapely.STRtree(shapes.street_lines)
    walks = shapely.shortest_line(doors, shapes.street_lines[streets.nearest(doors)])
    steps = shapely.linestrings(
        np.stack([shapely.get_coordinates(shapely.line_interpolate_point(walks, at)) for at in (0.01, 99)], axis=1)
    )
    found = np.ones(len(doors), bool)
    for index in np.unique(solids.query(steps, "intersects")[0]):
        around = doors[index].buffer(walks[index].length + 10)
        free = around - shapely.union_all(shapely.buffer(solid[solids.query(around)], NARROWEST_WAY / 2))
        yards = [each for each in shapely.get_parts(free) if each.dwithin(doors[index], NARROWEST_WAY)]
        found[index] = any(len(streets.query(each, "intersects")) for each in yards)
    return found


def dead_ends(town, places=()):
    """The ends of streets that meet no other, and lead neither off the page, into a castle nor to one of the places."""
    shapes = TownShapes(town)
    ends = shapely.get_parts(shapely.boundary(shapes.street_lines[~shapes.streets_of(PIER)]))
    ends = ends[~shapely.intersects(shapely.union_all(castle_outlines(town)), ends)]
    doors = shapely.MultiPoint([each.door for each in town.buildings if each.id in places])
    ends = ends[~shapely.dwithin(doors, ends, 0.5)]
    meetings = np.bincount(shapely.STRtree(shapes.street_lines).query(ends, "dwithin", 0.035)[0], minlength=len(ends))
    plazas = shapely.union_all(shapes.blocks[[block.form == "plaza" for block in town.blocks]]) if town.blocks else None
    is_open = (
        (meetings < 2) & shapely.contains(shapes.waters.frame.buffer(-1), ends) & ~shapely.dwithin(plazas, ends, 0.05)
    )
    return shapely.get_coordinates(ends[is_open]).round(1).tolist()

"""Draws what a castle's yard and a farm's have: a paved way to the keep, a well, a cart, hay and a trough."""

from typing import Any

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.furnisher import SIZES
from engine.zones.battle.indoors import outdoor_figures
from engine.zones.battle.interior_model import Furnishing
from engine.zones.battle.marks import flagged
from engine.zones.battle.props import well
from engine.zones.battle.site import Figures, Site, in_squares
from engine.zones.drawing.geometry import Points, areas_of, coordinates, directions, inside, lengths, lines_of, turned
from engine.zones.town.districts.fields import FARM
from engine.zones.town.shapes import outline_of
from engine.zones.town.walls import castle_outlines
from engine.zones.town_model import KEEP

_WELL = "well"
_CASTLE_THINGS, _FARM_THINGS = (_WELL, "cart", "hay", "trough", "crates"), ("cart", "hay", "trough", "hay")
# In squares.
_WELL_RADIUS, _WAY_WIDTH = 0.95, 2.4
# From the middle of a castle's wall to the ground that is clear of its towers.
_CLEAR_OF_WALL = 4.5


def castle_yards(site: Site) -> Figures:
    for yard in site.nearby(castle_outlines(site.town)):
        way = _way_to_the_keep(site, yard)
        paving = site.clear_of_buildings(way.buffer(_WAY_WIDTH / 2, cap_style="flat") & yard, 0.05)
        if paving.intersects(site.window):
            across = turned(directions(np.diff(coordinates(way)[-2:], axis=0)))[0]
            yield from flagged(site, paving, across, site.darker(site.theme.stone, 0.1), 0.9)
        free = site.clear_of_buildings(yard.buffer(-_CLEAR_OF_WALL), 1) - way.buffer(_WAY_WIDTH / 2 + 0.4)
        yield from _things(site, _CASTLE_THINGS, free, way.centroid if way.length else yard.centroid)


def _way_to_the_keep(site: Site, yard: Any) -> Any:
    """From the gate along the drive, and on to the door. It is empty if the castle lacks a drive or a keep."""
    keeps = [each for each in site.town.buildings if each.use == KEEP]
    keeps = [each for each in keeps if inside(yard, np.array([each.door]) / SQUARE)[0]]
    streets = in_squares(site.view.shapes.street_lines)
    drives = lines_of(streets[shapely.crosses(streets, yard)] & yard)
    if not keeps or not len(drives):
        return shapely.LineString()
    door, keep = np.array(keeps[0].door) / SQUARE, in_squares(outline_of(keeps[0].parts))
    drive = coordinates(drives[shapely.distance(drives, shapely.Point(door)).argmin()])
    gate, end = sorted(drive[[0, -1]], key=lambda spot: yard.exterior.distance(shapely.Point(spot)))
    doorstep = door + 1.5 * directions(door - coordinates(keep.centroid))[0]
    return shapely.LineString([gate, (gate + end) / 2, doorstep, door])


def farmyards(site: Site) -> Figures:
    for farm in site.nearby(site.view.blocks(None, FARM)):
        if len(buildings := site.buildings_on(farm)):
            hull = shapely.union_all(buildings).convex_hull
            free = site.clear_of_buildings(hull.buffer(3) & farm.buffer(-2.4), 1)
            yield from _things(site, _FARM_THINGS, free, hull.centroid)


def _things(site: Site, kinds: tuple[str, ...], free: Any, middle: Any) -> Figures:
    """Each stands as near the middle as it can, clear of doors, streets and the others."""
    shapes, things = site.view.shapes, []
    streets = in_squares(shapes.street_lines)
    is_near = shapely.dwithin(streets, free, 4)
    doors = shapes.doors[inside(free.buffer(3), shapes.doors / SQUARE)] / SQUARE
    free -= shapely.union_all(shapely.buffer(streets[is_near], shapes.street_widths[is_near] / SQUARE / 2))
    free -= shapely.buffer(shapely.multipoints(doors), 2.2)
    for kind in kinds:
        width, depth = (2 * _WELL_RADIUS, 0) if kind == _WELL else SIZES[kind][:2]
        reach = float(lengths(np.array([width, depth]))) / 2
        if not len(rooms := areas_of(free.buffer(-reach))):
            continue
        centre: Points = coordinates(shapely.shortest_line(shapely.multipolygons(rooms), middle))[:1]
        free -= shapely.Point(centre[0]).buffer(reach + 1)
        if kind == _WELL:
            yield from well(site, centre, _WELL_RADIUS)
        else:
            turn = 2 * np.pi * site.random.roll(centre.round(1), "yard")[0]
            x, y = SQUARE * centre[0]
            things.append(Furnishing(kind, (x, y), (np.cos(turn), np.sin(turn)), SQUARE * width, SQUARE * depth))
    for figure in outdoor_figures(things, site.town_theme):
        yield figure.scaled(1 / SQUARE)

"""Yards, hedges and bridges."""

import numpy as np
import pytest
import shapely

from engine.zones.battle import plants, props, waterside, yards
from engine.zones.battle.frame import SQUARE
from engine.zones.battle.site import Site, in_squares
from engine.zones.drawing.scene import Stroke
from engine.zones.town.layers import garden_paths
from engine.zones.town.shapes import path_polygons
from engine.zones.town.walls import castle_outlines
from tests.engine.zones.battle.test_battle_scene import frame_around, town_map

pytestmark = pytest.mark.slow


def site_at(zone_map, point, size=100):
    return Site(zone_map, zone_map.town, frame_around(point, 0, size), has_roofs=False)


def covered(figures):
    solid = [each.shapes for each in figures if not isinstance(each, Stroke) and each.opacity == 1]
    return shapely.union_all(shapely.make_valid(np.concatenate(solid)))


def door_of(zone_map, use):
    return next(each.door for each in zone_map.town.buildings if each.use == use)


def test_a_paved_way_runs_from_the_castles_gate_to_the_keep_with_things_beside_it():
    city = town_map("River city", "7")
    door, [yard] = door_of(city, "keep"), in_squares(castle_outlines(city.town))
    way, *things = sorted(covered(yards.castle_yards(site_at(city, door))).geoms, key=lambda each: -each.area)
    assert way.distance(shapely.Point(np.divide(door, SQUARE))) < 0.2
    assert way.distance(yard.exterior) < 0.2
    assert len(things) >= 5


def test_a_farmyard_has_things_clear_of_its_buildings_and_the_same_in_any_frame():
    city = town_map("River city", "7")
    [farm, *_] = path_polygons([each.outline for each in city.town.blocks if each.form == "farm"])
    large, small = (site_at(city, farm.centroid.coords[0], size) for size in (60, 10))
    things = covered(yards.farmyards(large))
    assert len(things.geoms) >= 3
    assert not things.intersects(large.solid)
    assert things.equals(covered(yards.farmyards(small)))


def test_every_grave_can_be_reached_through_a_gate():
    city = town_map("River city", "7")
    site = site_at(city, door_of(city, "temple"))
    free = site.outline - (covered(props._yard_walls(site)) | site.solid).buffer(0.4)
    graves, streets = site.boxes("graves", 0).centres, site.surface_of("road", "street", "lane")
    reached = shapely.union_all([each for each in free.geoms if each.intersects(streets)])
    assert len(graves)
    assert shapely.contains_xy(reached, *graves[site.sees(graves, -1)].T).all()


def test_no_hedge_crosses_a_path():
    city = town_map("River city", "7")
    [farm, *_] = path_polygons([each.outline for each in city.town.blocks if each.form == "farm"])
    site = site_at(city, farm.centroid.coords[0])
    assert len(garden_paths(site.view))
    assert covered(plants.hedges(site)).distance(shapely.union_all(site.paths)) > 0.4


def test_a_modern_bridge_has_a_pavement_on_each_side_and_no_cutwaters():
    city = town_map("Modern city", "7")
    bridge = city.town.bridges[0]
    middle = in_squares(shapely.LineString(np.reshape(bridge.line, (2, 2))))
    deck, half = covered(waterside.bridges(site_at(city, bridge.line[:2], 20))), bridge.width / SQUARE / 2
    assert deck.contains(middle.buffer(half + 1.4, cap_style="flat"))
    assert middle.buffer(half + 1.8, cap_style="square").contains(deck)

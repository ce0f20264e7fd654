from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely
from engine.zones.town.wall import wall_line, wall_with_gates, with_gateways

from engine import MapSettings, ZoneType
from engine.zones.drawing.geometry import as_shapes, lengths, spots
from engine.zones.editing.brushes import paint_plots
from engine.zones.formats.presets import BUILT_IN_PRESETS
from engine.zones.looks import BUILT
from engine.zones.settings import scaled_to
from engine.zones.town.rasters import SAMPLES
from engine.zones.town.roads import LANE, ROAD, STREET
from engine.zones.zone_map import survey
from tests.engine.zones.town.towns import ODD_ONES, drawn, scene_of

CASES = [(name, place % 2 == 1) for place, name in enumerate(ODD_ONES)] + [("defaults", True), ("every look", False)]
every_town = pytest.mark.parametrize(("name", "is_walled_inland"), CASES)


@cache
def plan_of(name, is_walled_inland=False):
    drawing = {"surround": "countryside", "has_wall": True} if is_walled_inland else {}
    return scene_of(drawn(ODD_ONES[name], name, **drawing)).plan


def buildings(plan):
    return as_shapes(plan.houses.shapes, plan.markets.landmark_ground(0))


def meeting(shapes, others):
    return shapely.STRtree(others).query(shapes, "intersects")


def two_shores(gap):
    settings = MapSettings(64, 100, types=(ZoneType("Houses", 0, 9, 999, 9999),))
    grid = settings.shape.empty_grid()
    grid[20:36, 8:24], grid[20:36, 24 + gap : 40 + gap] = 1, 2
    return scene_of(replace(survey(settings, "shores", grid, {1: "Houses", 2: "Houses"}), drawing=drawn().drawing)).plan


@pytest.mark.slow
@every_town
def test_no_building_stands_on_a_road_a_plaza_the_wall_or_in_the_sea(name, is_walled_inland):
    plan = plan_of(name, is_walled_inland)
    roads = shapely.buffer(plan.roads.lines, plan.roads.widths / 2)
    others = as_shapes(
        roads, plan.markets.plazas, shapely.buffer(plan.wall.stretches, 0.15), plan.harbours.piers.shapes
    )
    assert meeting(buildings(plan), others).size == 0
    assert shapely.contains(plan.terrain.land, buildings(plan)).all()


@pytest.mark.slow
@every_town
def test_no_house_stands_on_another_and_no_tree_on_a_house_or_a_road(name, is_walled_inland):
    plan = plan_of(name, is_walled_inland)
    own, other = meeting(plan.houses.shapes, buildings(plan))
    assert own.tolist() == other.tolist()
    trunks = spots(plan.scenery.trees[:, :2])
    assert meeting(trunks, as_shapes(buildings(plan), plan.roads.strips(0))).size == 0


@every_town
def test_one_network_reaches_every_built_district(name, is_walled_inland):
    plan = plan_of(name, is_walled_inland)
    hubs = [hub for zone, hub in plan.terrain.hubs.items() if plan.terrain.zone_looks[zone] in BUILT]
    network = shapely.union_all(shapely.buffer(plan.roads.lines, 0.01))
    assert len(as_shapes(network)) == bool(hubs)
    assert [hub for hub in hubs if network.distance(shapely.Point(hub)) > 2.5] == []


def test_the_default_town_has_loops_three_widths_plazas_landmarks_and_piers():
    plan = plan_of("defaults")
    assert len(as_shapes(shapely.polygonize(plan.roads.lines))) > 10
    assert set(plan.roads.classes.tolist()) == {LANE, STREET, ROAD}
    assert len(plan.markets.plazas) >= 2
    assert len(plan.markets.landmarks[0]) >= 2
    assert len(plan.harbours.piers) >= 2
    assert not shapely.contains(plan.terrain.land, plan.harbours.piers.shapes).any()


def test_no_road_ends_in_the_grass():
    plan = plan_of("defaults")
    ends, counts = np.unique(plan.roads.curves[:, [0, 3]].reshape(-1, 2), axis=0, return_counts=True)
    assert plan.terrain.is_on(ends[counts == 1], *BUILT).all()


def test_houses_face_the_nearest_street():
    plan = plan_of("one zone")
    gaps = lengths(plan.roads.points.reshape(-1, 2) - plan.houses.centres[:, None])
    alignment = np.abs((plan.roads.along.reshape(-1, 2)[gaps.argmin(axis=1)] * plan.houses.along).sum(axis=1))
    assert (alignment > 0.95).mean() > 0.75


def test_houses_thin_out_at_the_edge():
    plan = plan_of("one zone", True)
    terrain, at_houses = plan.terrain, plan.terrain.raster.at(plan.terrain.crowding, plan.houses.centres)
    middle = (at_houses > 0.9).sum() / (terrain.crowding[terrain.built] > 0.9).sum()
    is_in_town = terrain.is_on(plan.houses.centres, *BUILT)
    edge = (at_houses[is_in_town] < 0.55).sum() / (terrain.crowding[terrain.built] < 0.55).sum()
    assert edge < 0.85 * middle


def test_narrow_water_gets_a_bridge_and_wide_water_a_ferry():
    narrow, wide = two_shores(2).roads, two_shores(14).roads
    assert (len(narrow.bridges) > 0, len(narrow.ferries)) == (True, 0)
    assert len(wide.ferries) == 1


def test_the_wall_is_optional_and_has_a_gate_wherever_a_road_passes():
    assert len(plan_of("defaults").wall.stretches) == 0
    plan = plan_of("defaults", True)
    assert len(plan.wall.gates) >= 2
    assert meeting(plan.wall.stretches, plan.roads.strips(0)).size == 0


def test_a_town_that_fills_its_island_is_walled_along_the_shore():
    assert shapely.length(scene_of(drawn(ODD_ONES["one zone"], has_wall=True)).plan.wall.stretches).sum() > 30


def test_a_harbour_town_lies_on_a_mainland_with_its_sea_to_the_south():
    harbour = next(preset for preset in BUILT_IN_PRESETS if preset.name == "Harbour town")
    terrain = scene_of(drawn(harbour.settings)).plan.terrain
    assert shapely.contains_xy(terrain.land, [22, 22], [-3, 42]).tolist() == [True, False]


def test_a_border_is_drawn_once_between_two_zones_and_not_along_the_coast():
    borders = two_shores(0).terrain.borders()
    assert 13 < shapely.length(borders).sum() < 18
    assert shapely.get_coordinates(borders)[:, 0] == pytest.approx(24, abs=1.3)


def test_fields_have_furrows_inside_them():
    scenery = plan_of("every look").scenery
    assert len(scenery.furrows) > 3 * len(scenery.fields) > 0
    assert shapely.within(scenery.furrows, shapely.union_all(scenery.fields)).all()


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["riverbend", "b", "c"])
def test_an_edit_changes_only_its_surroundings(seed):
    before = drawn(seed=seed)
    zone = max((zone for zone in before.zones if zone.type == "Urban"), key=lambda zone: zone.plots)
    row, column = np.argwhere(before.grid == zone.id)[3].tolist()
    after = paint_plots(before, before.shape.patch((column, row), 2), before.zones[0].id, None)
    plans = [scene_of(replace(each, drawing=before.drawing)).plan for each in (before, after)]
    things = [{(*each.round(4),) for each in (*plan.houses.centres, *plan.scenery.trees[:, :2])} for plan in plans]
    changed = np.array(list(things[0] ^ things[1]))
    assert 0 < len(changed) < 0.08 * len(things[0])
    assert lengths(changed - (column, row)).max() < 16


def test_a_huge_map_is_drawn_with_less_detail_and_a_tiny_one_with_more():
    settings = MapSettings(1500, layout="scattered", types=(ZoneType("Houses", 9, 9, 3000, 99_999),))
    assert scene_of(drawn(settings)).plan.terrain.unit == 8
    assert len(scene_of(drawn(scaled_to(MapSettings(), 8))).plan.houses) > 50


def full_town(seed, zones=4):
    types = (ZoneType("Houses", zones, zones, 9999, 9999),)
    return drawn(MapSettings(48, 100, "scattered", types), seed)


@pytest.mark.parametrize("seed", "abc")
def test_a_town_that_fills_its_map_has_a_wandering_edge_and_no_corners(seed):
    terrain = scene_of(full_town(seed)).plan.terrain
    assert not terrain.is_on(np.array([(0.5, 0.5), (47.5, 0.5), (0.5, 47.5), (47.5, 47.5)]), *BUILT).any()
    middle = slice(terrain.built.shape[1] // 4, -terrain.built.shape[1] // 4)
    for turns in range(4):
        edge = np.rot90(terrain.built, turns).argmax(axis=0)[middle] / SAMPLES
        assert np.ptp(edge) > 2


def test_a_small_zone_in_the_corner_of_a_full_map_is_still_drawn():
    town = full_town("a")
    grid = np.ones_like(town.grid)
    grid[:3, :3] = 2
    town = replace(survey(town.settings, "a", grid, {1: "Houses", 2: "Houses"}), drawing=town.drawing)
    assert (scene_of(town).plan.terrain.zones == 2).sum() >= 8 * SAMPLES**2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["one zone", "defaults", "8 by 8", "scattered", "hexes"])
@pytest.mark.parametrize("seed", "ab")
def test_every_length_of_an_islands_wall_has_a_gate(name, seed):
    plan = scene_of(drawn(ODD_ONES[name], seed, has_wall=True)).plan
    line = wall_line(plan.terrain)
    assert len(line) > 0
    assert shapely.dwithin(line, shapely.MultiPoint(plan.wall.gates), 1e-6).all()
    assert not shapely.dwithin(plan.wall.stretches, shapely.MultiPoint(plan.wall.gates), 0.3).any()
    assert meeting(buildings(plan), plan.roads.strips(0)).size == 0


def test_a_street_leads_from_the_town_through_an_islands_gate():
    plan = scene_of(drawn(ODD_ONES["one zone"], has_wall=True)).plan
    network = shapely.union_all(shapely.buffer(plan.roads.lines, 0.01))
    assert len(as_shapes(network)) == 1
    assert shapely.contains_xy(network, *plan.wall.gates.T).tolist() == [True] * max(1, len(plan.wall.gates))


def test_a_ring_that_no_street_can_reach_still_has_a_gate():
    plan, ring = plan_of("one zone"), as_shapes(shapely.LineString(shapely.box(200, 200, 210, 205).exterior))
    wall = wall_with_gates(ring, with_gateways(plan.roads, ring, plan.terrain, as_shapes()))
    assert len(wall.gates) == 1
    assert 28 < shapely.length(wall.stretches).sum() < 29.5


def test_a_road_that_bends_too_sharply_for_its_width_still_gets_its_gate():
    islets = MapSettings(22, 80, "scattered", (ZoneType("Houses", 4, 4, 5, 99),))
    plan = scene_of(drawn(islets, "23", has_wall=True)).plan
    assert len(plan.wall.gates) > 0
    assert meeting(plan.wall.stretches, plan.roads.lines).size == 0

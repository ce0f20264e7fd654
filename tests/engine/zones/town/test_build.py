import math
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely

from engine import MapSettings
from engine.zones.drawing.geometry import areas_of, direction_along, directions
from engine.zones.formats.presets import BUILT_IN_PRESETS
from engine.zones.settings import scaled_to
from engine.zones.town.build import build_town
from engine.zones.town.shapes import TownShapes, points_of
from engine.zones.town.streets import street_networks
from engine.zones.town.view import long_ways
from engine.zones.town_model import BARN, HOUSE, INN, KEEP, MILL, MODERN_USES, PIER, ROAD, TEMPLE, WAREHOUSE
from tests.engine.zones.town.rules import dead_ends, faults
from tests.engine.zones.town.towns import ODD_ONES, drawn
from tests.support import StopError, rounds

PRESETS = {preset.name: preset for preset in BUILT_IN_PRESETS}
SITES = {
    "as it comes": {},
    "walled inland": {"surround": "countryside", "has_wall": True, "has_river": True},
    "walled by the sea": {"has_wall": True, "has_river": True},
    "modern inland": {"era": "modern", "surround": "countryside", "has_river": True},
    "modern by the sea": {"era": "modern", "surround": "sea", "has_wall": True},
}
NOTHING_BUILT = ("nothing built", "no zone")
SEEDS = [str(seed) for seed in range(rounds(10))]


@cache
def town_of(name, seed="a", site="as it comes"):
    if preset := PRESETS.get(name):
        return build_town(drawn(preset.settings, seed, **{**preset.drawing, **SITES[site]}))
    return build_town(drawn(ODD_ONES[name], seed, **SITES[site]))


def uses(town):
    return Counter(building.use for building in town.buildings)


def assert_sound(town):
    shapes = TownShapes(town)
    assert faults(town) == {}
    assert dead_ends(town) == []
    assert len(street_networks(shapes)) <= len(town.land)
    if town.river:
        assert_river_flows_away(shapes)
        assert_bridges_are_square_set(town)
    if any(not wall.block for wall in town.walls):
        assert town.gates


def assert_river_flows_away(shapes):
    """The water that it ends in reaches the edge of the page, so it is no pond."""
    mouth = shapely.Point(points_of(shapes.town.river.course)[-2])
    water = min(areas_of(shapes.waters.river | shapes.waters.still), key=mouth.distance)
    assert water.dwithin(shapes.waters.frame.exterior, 0.01)


def assert_bridges_are_square_set(town):
    course = shapely.LineString(points_of(town.river.course))
    for start, end in (points_of(bridge.line) for bridge in town.bridges):
        flow = direction_along(course, course.project(shapely.Point((start + end) / 2)), 0.5)[0]
        assert abs(flow @ directions(end - start)) < np.sin(np.radians(15))


@pytest.mark.slow
@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("name", ["River city", *sorted(PRESETS.keys() - {"River city"}), *ODD_ONES])
def test_every_town_keeps_the_rules(name, site):
    assert_sound(town_of(name, "a", site))


@pytest.mark.parametrize("name", ["8 by 8", "one plot", "one zone", *NOTHING_BUILT])
def test_a_small_or_empty_map_keeps_the_rules_and_has_houses_only_if_it_is_built_on(name):
    town = town_of(name)
    assert_sound(town)
    assert bool(town.buildings) == (name not in NOTHING_BUILT) or name == "one plot"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_river_city_has_a_castle_a_temple_a_mill_bridges_and_gates(seed):
    town = town_of("River city", seed)
    assert_sound(town)
    assert {KEEP, TEMPLE, MILL, INN} <= uses(town).keys()
    assert town.bridges
    assert len(town.gates) >= 3
    assert 15 <= sum(bool(building.name) for building in town.buildings) <= 25


@pytest.mark.parametrize("name", ["River city", "Hamlet", "Modern city"])
def test_a_farm_has_a_house_and_a_barn_by_a_main_road(name):
    shapes = TownShapes(town := town_of(name, "1"))
    farm = next(shape for block, shape in zip(town.blocks, shapes.blocks, strict=True) if block.form == "farm")
    own = [each for each, shape in zip(town.buildings, shapes.buildings, strict=True) if farm.contains(shape)]
    assert {each.use for each in own} == {HOUSE, BARN}
    assert shapely.dwithin(farm, shapes.street_lines[shapes.streets_of(ROAD)], 0.05).any()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hamlet_has_about_thirty_houses_a_chapel_a_mill_and_a_bridge(seed):
    town = town_of("Hamlet", seed)
    assert_sound(town)
    assert 20 <= len(town.buildings) <= 45
    assert {TEMPLE, MILL, INN} <= uses(town).keys()
    assert town.bridges


def test_a_town_that_fills_its_island_still_gets_a_wall_with_a_gate_and_a_mill():
    town = town_of("one zone", site="walled by the sea")
    assert_sound(town)
    assert town.gates
    assert uses(town)[MILL] == 1


@pytest.mark.parametrize("seed", ["21", "28", "30"])
def test_a_small_zone_among_fields_is_built_on(seed):
    assert uses(town_of("among farms", seed, "walled by the sea")).keys() - {MILL}


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["16", "30"])
def test_scattered_islands_keep_the_rules_and_the_largest_has_the_river(seed):
    town = town_of("scattered", seed, "walled by the sea")
    waters = TownShapes(town).waters
    assert faults(town) == {}
    assert waters.river.intersects(max(areas_of(waters.land), key=shapely.area))


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["names", "4", "6"])
def test_a_small_temple_zone_among_modern_blocks_gets_its_church(seed):
    preset = PRESETS["River city"]
    zone_map = drawn(preset.settings, seed, **preset.drawing | {"era": "modern"})
    rows, columns = (zone_map.grid == next(zone.id for zone in zone_map.zones if zone.type == "Temple")).nonzero()
    doors = [each.door for each in build_town(zone_map).buildings if each.use == TEMPLE]
    assert min(math.dist(door, (columns.mean(), rows.mean())) for door in doors) < 4


def test_a_village_has_no_terraces_of_houses():
    assert {block.form for block in town_of("Village battle mat").blocks if block.look == "houses"} == {"gardens"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_harbour_town_has_piers_and_warehouses(seed):
    town = town_of("Harbour town", seed)
    assert sum(street.kind == PIER for street in town.streets) >= 3
    assert uses(town)[WAREHOUSE] >= 5


@pytest.mark.parametrize("seed", SEEDS)
def test_a_modern_city_has_the_buildings_and_places_of_today(seed):
    town = town_of("Modern city", seed)
    assert_sound(town)
    assert town.bridges
    assert {"house", "shop", "workshop", "inn", "hall", "temple", *MODERN_USES} <= uses(town).keys()
    assert not {KEEP, MILL, "smithy"} & uses(town).keys()
    assert min(uses(town)[use] for use in ("house", "flats", "office")) >= 15
    assert 15 <= sum(bool(building.name) for building in town.buildings) <= 25


@pytest.mark.parametrize("seed", SEEDS)
def test_modern_blocks_are_rectangles_on_grids_that_turn(seed):
    shapes = TownShapes(town := town_of("defaults", seed, "modern by the sea"))
    assert_sound(town)
    assert not town.walls
    blocks = shapes.blocks[[block.look != "fields" for block in town.blocks]]
    squared = blocks[shapely.area(blocks) > 0.97 * shapely.area(shapely.oriented_envelope(blocks))]
    assert len(squared) > 0.3 * len(blocks)
    assert len({round(np.degrees(np.arctan2(y, x)) / 5) % 18 for x, y in long_ways(squared)}) >= 2


def test_the_same_seed_gives_the_same_town_and_another_seed_another():
    hamlet = drawn(PRESETS["Hamlet"].settings, "a", has_river=True)
    assert build_town(hamlet) == build_town(replace(hamlet))
    assert build_town(hamlet).buildings != build_town(hamlet, seed="b").buildings


def test_a_plot_is_twenty_metres_so_a_tiny_map_has_few_houses_of_the_usual_size():
    town = town_of("8 by 8")
    assert len(town.buildings) < 40
    assert 30 < np.median(shapely.area(TownShapes(town).buildings)) * 20**2 < 150


@pytest.mark.slow
@pytest.mark.parametrize("era", ["medieval", "modern"])
@pytest.mark.parametrize(("size", "is_scaled"), [(256, False), (2048, True)])
def test_a_huge_map_has_whole_blocks(size, is_scaled, era):
    town = build_town(drawn(scaled_to(MapSettings(), size), has_river=True, era=era))
    assert (town.is_coarse, town.scale > 1) == (True, is_scaled)
    assert len(town.blocks) > 5 * len(town.buildings)
    assert faults(town) == {}


def test_building_reports_rising_progress_and_can_be_cancelled():
    shares = []

    def stop_halfway(share):
        shares.append(share)
        if share > 0.5:
            raise StopError

    with pytest.raises(StopError):
        build_town(drawn(ODD_ONES["one zone"]), stop_halfway)
    assert len(shares) > 10
    assert shares == sorted(shares)

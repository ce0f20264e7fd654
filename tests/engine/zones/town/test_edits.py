"""A standing town under the brush, the hand tools, the locks and a rebuild."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
import pytest
import shapely

from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.zones.appearance import Drawing, Marker, Place, Writing
from engine.zones.build_scene import town_view
from engine.zones.editing import town as editing
from engine.zones.editing.locks import kept_land, with_locks
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.growth.generate import generate_around
from engine.zones.town.districts.woods import Woods
from engine.zones.town.edits import LANDMARKS
from engine.zones.town.redevelop import with_doors_in_reach
from engine.zones.town.shapes import TownShapes, land_paths
from engine.zones.town.street_repairs import LONGEST_WALK, is_broad, street_stretch
from engine.zones.town.streets import street_networks
from engine.zones.town.view import TREES
from engine.zones.town.walls import castle_outlines
from engine.zones.town_model import Street
from engine.zones.writing_rules import MAX_MARKERS
from engine.zones.zone_map import survey
from tests.engine.zones.town.rules import dead_ends, faults
from tests.engine.zones.town.towns import WALLED_TOWN
from tests.support import rounds

PRESETS = {preset.name: preset.settings for preset in BUILT_IN_PRESETS} | {"walled": WALLED_TOWN}
SMALL = MapSettings(
    26,
    100,
    "scattered",
    (
        ZoneType("Market", 1, 1, 14, 14, place="centre"),
        ZoneType("Old town", 2, 2, 75, 150, place="beside:Market"),
        ZoneType("Houses", 2, 2, 30, 60, place="beside:Old town"),
        ZoneType("Fields", 2, 2, 120, 240, place="beside:Houses"),
        ZoneType("Woods", 2, 2, 70, 140, place="edge"),
    ),
)
CELLAR = Place("The cult’s cellar", "house", "Behind the barrels.", is_secret=True)
TOWNS = ["small", *(pytest.param(name, marks=pytest.mark.slow) for name in ("River city", "Harbour town", "Hex realm"))]
MODERN_TOWNS = ["modern", pytest.param("Modern city", marks=pytest.mark.slow)]


@cache
def town_map(name="small", seed="a", has_river=True):
    drawing = Drawing("town", surround="countryside", has_wall=name not in ("Hex realm", "Hamlet"), has_river=has_river)
    drawing = drawing.in_era("modern" if name in ("modern", "Modern city") else "medieval")
    return editing.with_town(replace(generate_map(PRESETS.get(name, SMALL), seed), drawing=drawing))


def painted(zone_map, plots, type_name):
    """With the plots given to the first zone of this type, or emptied for None."""
    grid = zone_map.grid.copy()
    for column, row in filter(zone_map.shape.contains, plots):
        grid[row, column] = next((zone.id for zone in zone_map.zones if zone.type == type_name), 0)
    new = survey(zone_map.settings, zone_map.seed, grid, zone_map.type_names(), edited=True)
    return editing.after_edit(zone_map, replace(new, drawing=zone_map.drawing, writing=zone_map.writing))


def around(zone_map, spot, across):
    return zone_map.shape.patch(zone_map.shape.nearest_plot(zone_map.shape.plot_at(spot)), across)


def middle_of(building):
    return tuple(np.reshape(building.parts[-1], (-1, 2)).mean(axis=0).tolist())


def a_house(zone_map, near=(13, 13)):
    houses = (each for each in zone_map.town.buildings if each.use == "house" and not each.name)
    return min(houses, key=lambda each: np.hypot(*np.subtract(middle_of(each), near)))


def with_cellar(zone_map):
    house = a_house(zone_map)
    return replace(zone_map, writing=replace(zone_map.writing, places={house.id: CELLAR})), house


def under(zone_map, spot):
    found = shapely.contains_xy(TownShapes(zone_map.town).buildings, *spot)
    return [each for each, is_under in zip(zone_map.town.buildings, found, strict=True) if is_under]


@pytest.mark.slow
@pytest.mark.parametrize("name", TOWNS + MODERN_TOWNS)
def test_painting_changes_nothing_beyond_the_blocks_that_it_touches(name):
    zone_map, dice, changes = town_map(name), random.Random(name), 0
    types = [None, *sorted({zone.type for zone in zone_map.zones})]
    for _ in range(4 + rounds(16)):
        old, shapes = zone_map.town, TownShapes(zone_map.town)
        plots = around(
            zone_map, dice.choice(old.buildings or town_map(name).town.buildings).door, dice.choice([1, 1, 3, 5])
        )
        zone_map = painted(zone_map, plots, dice.choice(types))
        paint = shapely.union_all([shapely.Point(zone_map.shape.centre(plot)).buffer(0.71) for plot in plots])
        touched = shapely.union_all([paint, *shapes.blocks[shapely.intersects(paint, shapes.blocks)]])
        is_beyond, is_unpainted = (~shapely.intersects(each, shapes.buildings) for each in (touched, paint))
        now = set(zone_map.town.buildings)
        for building, stays, is_dry in zip(old.buildings, is_beyond, is_unpainted, strict=True):
            assert building in now or not stays
            assert not (building.name and is_dry) or building.id in zone_map.places or zone_map.writing.markers
        roads = (
            each for each, line in zip(old.streets, shapes.street_lines, strict=True) if not paint.dwithin(line, 3)
        )
        assert {each for each in roads if each.kind == "road"} <= set(zone_map.town.streets)
        assert faults(zone_map.town) == {}
        changes += zone_map.town != old
    assert changes > 1


@pytest.mark.parametrize("name", ["small", "modern"])
def test_a_larger_market_disturbs_neither_a_place_nor_the_gates_and_roads(name):
    zone_map, house = with_cellar(town_map(name))
    new = painted(zone_map, around(zone_map, middle_of(house), 5), "Market")
    assert new.places.items() >= zone_map.places.items()
    assert under(new, middle_of(house))[0].parts == house.parts
    assert sum(block.look == "market" for block in new.town.blocks) > sum(
        block.look == "market" for block in zone_map.town.blocks
    )
    assert (new.town.walls, new.town.gates) == (zone_map.town.walls, zone_map.town.gates)
    assert {each for each in zone_map.town.streets if each.kind == "road"} <= set(new.town.streets)


@pytest.mark.slow
@pytest.mark.parametrize("seed", "abcd")
def test_a_larger_market_has_more_room_for_stalls(seed):
    def plazas(zone_map):
        return TownShapes(zone_map.town).blocks[[block.form == "plaza" for block in zone_map.town.blocks]]

    zone_map = town_map("walled", seed)
    new = painted(zone_map, around(zone_map, plazas(zone_map)[0].centroid.coords[0], 10), "Market")
    assert shapely.area(plazas(new)).sum() > shapely.area(plazas(zone_map)).sum() + 2
    assert faults(new.town) == {}


@pytest.mark.slow
def test_a_small_town_on_a_huge_map_needs_no_huge_terrain():
    zone_map = town_map()
    grid = np.pad(zone_map.grid, (0, 1000))
    huge = survey(replace(SMALL, size=len(grid)), "a", grid, zone_map.type_names())
    huge = editing.with_town(replace(huge, drawing=zone_map.drawing))
    assert town_view(huge, huge.shape.extent).terrain.frame.width < 200
    assert painted(huge, around(huge, (900, 900), 5), "Houses").town.scale > 1


@pytest.mark.slow
def test_a_locked_castle_is_not_built_twice():
    zone_map = town_map("walled")
    old = with_locks(zone_map, locked := frozenset(zone.id for zone in zone_map.zones if zone.type == "Castle"))
    grown = generate_around(kept_land(old, locked), old.settings, "q")[0]
    new = editing.after_generating(old, replace(grown, drawing=old.drawing))
    keeps = [[each.parts for each in own.town.buildings if each.use == "keep"] for own in (old, new)]
    assert keeps[0] == keeps[1] != []


def test_a_place_that_loses_its_ground_becomes_a_marker():
    zone_map, house = with_cellar(town_map())
    new = painted(zone_map, around(zone_map, middle_of(house), 3), "Woods")
    [marker] = [each for each in new.writing.markers if each.is_secret]
    assert (marker.label, marker.note, marker.use) == (CELLAR.name, CELLAR.note, CELLAR.use)
    assert marker.spot == pytest.approx(middle_of(house), abs=0.05)
    assert under(new, marker.spot) == []
    assert CELLAR not in new.places.values()


def test_a_house_with_only_a_note_becomes_a_secret_marker_even_if_it_was_ticked_public():
    zone_map, house = with_cellar(town_map())
    places = {house.id: replace(CELLAR, name="", is_secret=False)}
    new = editing.remove_building(replace(zone_map, writing=replace(zone_map.writing, places=places)), house.id)
    assert [(marker.note, marker.is_secret) for marker in new.writing.markers] == [(CELLAR.note, True)]


@pytest.mark.parametrize(("name", "has_river"), [("small", True), ("modern", False)])
def test_houses_painted_in_the_open_get_a_way_to_the_town(name, has_river):
    zone_map = town_map(name, has_river=has_river)
    new = painted(zone_map, around(zone_map, (2.5, 2.5), 3), "Houses")
    added = set(new.town.buildings) - set(zone_map.town.buildings)
    assert any(np.hypot(*np.subtract(each.door, 2.5)) < 3 for each in added)
    assert faults(new.town) == {}


@pytest.mark.slow
@pytest.mark.parametrize("corner", [(5, 5), (33, 33), (6, 30), (24, 4), (20, 30)])
@pytest.mark.parametrize(("type_name", "use"), [("Castle", "keep"), ("Temple", "temple")])
def test_a_painted_castle_or_temple_is_built_and_named(type_name, use, corner):
    zone_map = town_map("walled", has_river=False)
    if any(each.use == use and np.hypot(*np.subtract(each.door, corner) - 3) < 10 for each in zone_map.town.buildings):
        corner = (corner[0] + 18) % 36, corner[1]  # Beside one that stands, the paint adds only its close.
    new = painted(zone_map, [(corner[0] + x, corner[1] + y) for x in range(6) for y in range(6)], type_name)
    added = [each for each in new.town.buildings if each.id > zone_map.town.last_id and each.use == use]
    assert [bool(each.name) for each in added] == [True]
    assert faults(new.town) == {}


@pytest.mark.slow
@pytest.mark.parametrize(("spot", "across"), [((8, 8), 6), ((27, 7), 6), ((25, 21), 7), ((40, 24), 9), ((40, 10), 4)])
def test_a_painted_castle_has_a_regular_wall(spot, across):
    zone_map = town_map("walled", has_river=False)
    new = painted(zone_map, around(zone_map, spot, across), "Castle")
    [curtain] = set(castle_outlines(new.town)) - set(castle_outlines(zone_map.town))
    assert curtain.area == pytest.approx(curtain.convex_hull.area)
    assert 4 <= len(curtain.exterior.coords) - 1 <= 7
    assert curtain.distance(shapely.Point(spot)) < 1
    assert faults(new.town) == {}


def test_a_removed_building_leaves_only_what_the_user_wrote():
    zone_map, house = with_cellar(town_map())
    inn = next(each for each in zone_map.town.buildings if each.use == "inn")
    new = editing.remove_building(editing.remove_building(zone_map, house.id), inn.id)
    assert set(zone_map.town.buildings) - set(new.town.buildings) == {house, inn}
    assert [marker.label for marker in new.writing.markers] == [CELLAR.name]
    assert new.is_handmade


@pytest.mark.parametrize(("era", "use"), [(era, use) for era, uses in LANDMARKS.items() for use in uses])
def test_a_landmark_stands_where_it_is_put(era, use):
    zone_map = town_map("small" if era == "medieval" else era)
    field = max(
        TownShapes(zone_map.town).blocks[[each.look == "fields" for each in zone_map.town.blocks]], key=shapely.area
    )
    spot = field.representative_point().coords[0]
    new = editing.place_landmark(zone_map, use, spot)
    assert (landmark := new.town.buildings[-1]).use == use
    assert TownShapes(new.town).buildings[-1].distance(shapely.Point(spot)) < 1
    assert (landmark.id in new.places) == (use != "house")
    assert faults(new.town) == {}


@pytest.mark.parametrize("use", ["tower", "temple"])
def test_a_landmark_in_a_wood_stands_in_a_clearing(use):
    zone_map = town_map()
    spot = next(iter(town_view(zone_map, zone_map.shape.extent).terrain.hubs_of("woods").values()))
    new = editing.place_landmark(zone_map, use, spot.tolist())
    drawn = Woods().draw(town_view(new, new.shape.extent))
    leaves = np.concatenate([figure.shapes for layer, figure in drawn if layer == TREES])
    assert 0 < shapely.distance(TownShapes(new.town).buildings[-1], leaves).min() < 1


def test_a_landmark_of_another_era_is_refused():
    with pytest.raises(GroundplanError, match="A modern town has no keep"):
        editing.place_landmark(town_map("modern"), "keep", (2, 2))


def test_a_landmark_needs_a_street():
    zone_map = replace(town_map(), town=replace(town_map().town, streets=(), buildings=()))
    with pytest.raises(GroundplanError, match="no street for the tower to open on"):
        editing.place_landmark(zone_map, "tower", (2, 2))


def test_the_last_street_to_a_place_cannot_be_removed():
    zone_map, house = with_cellar(town_map())
    zone_map = replace(zone_map, town=replace(zone_map.town, streets=(), blocks=(), buildings=(house,)))
    x, y = house.door
    zone_map = editing.draw_street(zone_map, [(x - 1, y + 0.8), (x + 1, y + 0.8)])
    with pytest.raises(GroundplanError, match="The cult’s cellar” would be cut off"):
        editing.remove_street(zone_map, zone_map.town.streets[0].id, (x, y + 0.8))


@pytest.mark.slow
def test_a_castle_keeps_its_only_way_in():
    zone_map = town_map("walled")
    shapes, [curtain] = TownShapes(zone_map.town), castle_outlines(zone_map.town)
    [drive] = np.flatnonzero(shapely.intersects(curtain, shapes.street_lines))
    keep = next(each for each in zone_map.town.buildings if each.use == "keep")
    with pytest.raises(GroundplanError, match=f"{keep.name}” would be cut off"):
        editing.remove_street(zone_map, zone_map.town.streets[drive].id, keep.door)


def test_a_place_that_is_left_on_an_islet_goes():
    zone_map, house = with_cellar(town_map(has_river=False))
    middle = shapely.Point(middle_of(house))
    moat, shapes = middle.buffer(1.5) - middle.buffer(0.8), TownShapes(zone_map.town)
    streets = compress(zone_map.town.streets, ~shapely.dwithin(middle, shapes.street_lines, 1.5))
    dry = replace(zone_map.town, streets=tuple(streets), buildings=(house,))
    wet = replace(dry, land=land_paths(shapes.waters.land - moat))
    standing = [len(with_doors_in_reach(town, moat, {house.id: "Cellar"}).buildings) for town in (dry, wet)]
    assert standing == [1, 0]


def test_a_street_over_the_river_gets_a_bridge_and_loses_it_again():
    zone_map = town_map()
    course = np.reshape(zone_map.town.river.course, (-1, 2))
    index = int(np.abs(np.hypot(*(course - 13).T) - 13).argmin())
    aside = np.array([[0, 1], [-1, 0]]) @ (course[index + 1] - course[index - 1])
    new = editing.draw_street(zone_map, (course[index] + np.outer((-2.5, 2.5), aside / np.hypot(*aside))).tolist())
    [bridge] = set(new.town.bridges) - set(zone_map.town.bridges)
    street = next(each for each in new.town.streets if each.is_drawn and each.kind == "street")
    spot = np.reshape(bridge.line, (2, 2)).mean(axis=0).tolist()
    assert editing.remove_street(new, street.id, spot).town.bridges == zone_map.town.bridges


def test_a_removed_stretch_ends_at_a_lane_that_joins_the_street_twice():
    street, lane = Street("street", 0.24, (0, 0, 9, 0)), Street("lane", 0.19, (3, 0, 3, 2, 6, 2, 6, 0))
    shapes = TownShapes(replace(town_map().town, streets=(street, lane)))
    assert street_stretch(shapes, 0, np.array([4, 0])).bounds == (3, 0, 6, 0)


def test_a_street_is_refused_through_a_place_and_names_it():
    zone_map, house = with_cellar(town_map(has_river=False))
    zone_map = replace(zone_map, town=replace(zone_map.town, buildings=(house,)))
    x, y = middle_of(house)
    with pytest.raises(GroundplanError, match="The cult’s cellar” is in the way"):
        editing.draw_street(zone_map, [(x - 1.5, y), (x - 0.5, y), (x + 0.5, y + 0.01), (x, y + 1.5), (x, y - 1.5)])


def test_a_gate_moves_with_its_id_and_the_wall_closes_behind_it():
    zone_map = town_map(has_river=False)
    shapes, gate, moved = TownShapes(zone_map.town), zone_map.town.gates[0], []
    for spot in shapely.get_coordinates(shapely.segmentize(shapes.wall_lines[0], 2)).tolist():
        if 2.5 < np.hypot(*np.subtract(spot, gate.line[:2])) < 7 and not moved:
            with suppress(GroundplanError):
                moved.append((spot, editing.move_gate(zone_map, gate.id, spot).town))
    [(spot, town)] = moved
    assert np.hypot(*np.subtract(next(each for each in town.gates if each.id == gate.id).line[:2], spot)) < 1.6
    assert shapely.intersects(TownShapes(town).masonry, shapes.gate_lines[0].centroid).any()
    assert faults(town) == {}


@pytest.mark.slow(always=True)
@pytest.mark.parametrize("name", TOWNS[:3])
def test_a_moved_gate_takes_its_road_along_and_leaves_no_stub(name):
    zone_map, done = town_map(name), 0
    shapes = TownShapes(zone_map.town)
    for gate, line in zip(zone_map.town.gates, shapes.gate_lines, strict=True):
        wall = min(shapes.wall_lines, key=line.distance)
        for shift in (-3, 3, 14):
            with suppress(GroundplanError):
                spot = wall.interpolate(max(0, wall.project(line.centroid) + shift))
                town = editing.move_gate(zone_map, gate.id, spot.coords[0]).town
                assert dead_ends(town) == []
                assert len(street_networks(TownShapes(town))) == len(street_networks(shapes))
                assert faults(town) == {}
                done += 1
    assert done > 1


@pytest.mark.parametrize("has_river", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["small", MODERN_TOWNS[0]])
def test_a_drawn_river_runs_off_the_page_and_is_bridged(has_river, name):
    zone_map = town_map(name, has_river=has_river)
    new = editing.draw_river(zone_map, [(2, 9), (13, 10.5), (24, 9)])
    waters = TownShapes(new.town).waters
    assert waters.river.contains(shapely.Point(13, 10))
    assert len(shapely.get_parts(waters.river & waters.frame.exterior)) >= 2
    assert new.town.bridges and new.town.river.name and new.drawing.has_river
    assert faults(new.town) == {}
    assert editing.after_edit(zone_map, new) is new


@pytest.mark.parametrize("written", [None, Place("The Pale Shrine", "temple", "A false floor.", is_secret=True)])
def test_a_temple_that_the_river_moves_is_the_same_place_and_leaves_no_marker(written):
    city = town_map("River city")
    temple = max((each for each in city.town.buildings if each.use == "temple"), key=lambda each: len(each.parts))
    city = replace(city, writing=replace(city.writing, places={temple.id: written} if written else {}))
    (x, y), place = middle_of(temple), city.places[temple.id]
    after = editing.draw_river(city, [(x + step, y) for step in (-12, -6, 0, 6, 12)])
    assert temple.id not in after.places
    assert list(after.places.values()).count(place) == 1
    assert place.name not in [marker.label for marker in after.writing.markers]


def a_course(zone_map, dice):
    """Right across the map in any direction, with a few bends."""
    width, angle = zone_map.shape.extent.width, dice.uniform(0, 2 * np.pi)
    along, aside = np.array([np.cos(angle), np.sin(angle)]), np.array([np.sin(angle), -np.cos(angle)])
    middle = 0.5 + aside * dice.uniform(-0.2, 0.2)
    shares = (-0.45, -0.22, 0, 0.22, 0.45)
    return [(width * (middle + along * share + aside * dice.uniform(-0.06, 0.06))).tolist() for share in shares]


@pytest.mark.parametrize("seed", [4, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(5, 30))])
def test_any_new_course_of_the_river_leaves_the_streets_whole(seed):
    zone_map = town_map("River city", "abc"[seed % 3])
    new = editing.draw_river(zone_map, a_course(zone_map, random.Random(seed)))
    shapes = TownShapes(new.town)
    broad = TownShapes(replace(new.town, streets=tuple(filter(is_broad, new.town.streets))))
    assert len(street_networks(broad)) == len(street_networks(shapes)) == 1
    assert shapely.crosses(broad.street_lines, shapes.waters.river).any()
    assert dead_ends(new.town, new.places) == []
    assert faults(new.town) == {}


def with_course(name, seed):
    """A town before and after its river takes a random course."""
    old = town_map(name, "abc"[seed % 3])
    return old, editing.draw_river(old, a_course(old, random.Random(seed)))


def road_networks(town):
    shapes = TownShapes(replace(town, streets=tuple(each for each in town.streets if each.kind == "road")))
    return len(street_networks(shapes))


@pytest.mark.parametrize("seed", [19, 27])
def test_a_hamlets_narrow_road_crosses_a_new_river_as_a_road(seed):
    assert road_networks(with_course("Hamlet", seed)[1].town) == 1


@pytest.mark.parametrize(
    ("name", "seed"),
    [("modern", 20), ("River city", 42)],
    ids=["it ran on into a field", "the wall stood between"],
)
def test_a_street_that_is_kept_for_a_place_goes_no_further_than_its_door(name, seed):
    _, new = with_course(name, seed)
    assert dead_ends(new.town, new.places) == []
    assert faults(new.town) == {}


@pytest.mark.parametrize("seed", [19, 24], ids=["its street is gone", "its street stops short"])
def test_a_place_that_the_river_leaves_in_a_field_gets_a_track_to_its_door(seed):
    old, new = with_course("Hamlet", seed)
    doors = shapely.points([each.door for each in new.town.buildings if each.id in old.places])
    assert shapely.distance(shapely.union_all(TownShapes(new.town).street_lines), doors).max() < LONGEST_WALK
    assert dead_ends(new.town, new.places) == []
    assert faults(new.town) == {}


def test_no_track_gives_away_a_secret_house():
    old = town_map("Hamlet", "b")
    plain = replace(old.town, buildings=tuple(replace(each, name="") for each in old.town.buildings))
    old = replace(old, town=plain, writing=replace(old.writing, places=dict.fromkeys(old.places, CELLAR)))
    assert dead_ends(editing.draw_river(old, a_course(old, random.Random(19))).town) == []


def test_a_new_road_goes_round_a_place():
    old, new = with_course("modern", 75)
    is_dry = ~shapely.intersects(TownShapes(new.town).waters.water, TownShapes(old.town).buildings)
    assert {each.id for each in compress(old.town.buildings, is_dry) if each.name} <= new.places.keys()


def ways_out(town):
    shapes = TownShapes(town)
    streets = shapely.union_all(shapes.street_lines[street_networks(shapes)[0]])
    return len(shapely.get_parts(streets & shapes.waters.frame.buffer(-2).exterior))


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("Hamlet", 10),
        *(pytest.param(*each, marks=pytest.mark.slow) for each in [("Modern city", 46), ("River city", 47)]),
    ],
)
def test_a_road_whose_way_out_is_drowned_leaves_the_page_beside_the_river(name, seed):
    old, new = with_course(name, seed)
    assert ways_out(new.town) == ways_out(old.town)
    assert len(street_networks(TownShapes(new.town))) == 1


@pytest.mark.parametrize("name", ["small", "modern"])
def test_a_river_that_is_drawn_along_a_road_out_of_town_does_not_cost_the_town_that_road(name):
    old = town_map(name)
    shapes = TownShapes(old.town)
    for road in shapes.street_lines[~shapely.covers(shapes.waters.frame, shapes.street_lines)]:
        new = editing.draw_river(old, list(road.coords))
        assert ways_out(new.town) == ways_out(old.town)
        assert faults(new.town) == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["small", "River city", "Harbour town", "modern", "Modern city"])
def test_any_run_of_hand_edits_keeps_the_rules_and_the_places(name):
    zone_map, dice, done = town_map(name), random.Random(name), 0
    for _ in range(5 + rounds(25)):
        town = zone_map.town
        x, y = dice.choice(town.buildings).door
        spots = [(x + dice.uniform(-reach, reach), y + dice.uniform(-reach, reach)) for reach in (0, 3, 6)]
        street, gate = dice.choice(town.streets), town.gates and dice.choice(town.gates)
        edits = [
            (editing.place_landmark, dice.choice(list(LANDMARKS[town.era])), spots[1]),
            (editing.draw_street, spots),
            (editing.remove_street, street.id, street.line[:2]),
        ]
        if gate:
            edits.append((editing.move_gate, gate.id, np.add(gate.line[:2], np.subtract(spots[1], (x, y))).tolist()))
        edit, *arguments = dice.choice(edits)
        with suppress(GroundplanError):
            before, zone_map = zone_map.places, edit(zone_map, *arguments)
            assert zone_map.places.items() >= before.items()
            assert faults(zone_map.town) == {}
            done += 1
    assert done > 2


def test_a_rebuilt_town_differs_and_keeps_what_the_user_wrote():
    zone_map, _ = with_cellar(town_map())
    new = editing.rebuilt(editing.remove_building(zone_map, a_house(zone_map, (9, 9)).id), "another")
    assert not {each.parts for each in new.town.buildings} & {each.parts for each in zone_map.town.buildings}
    assert not new.town.is_edited
    assert CELLAR in new.places.values() or [each.note for each in new.writing.markers] == [CELLAR.note]


def test_the_wall_and_the_river_follow_their_ticks_and_a_theme_changes_nothing():
    zone_map = town_map()
    plain = replace(zone_map, drawing=replace(zone_map.drawing, has_wall=False, has_river=False))
    assert (town := editing.after_edit(zone_map, plain).town).river is None and not town.walls
    inked = replace(zone_map, drawing=replace(zone_map.drawing, theme="ink", style="plots"))
    assert editing.after_edit(zone_map, inked).town is zone_map.town


def test_typed_names_of_streets_and_the_river_outlive_every_rebuilding():
    old = town_map()
    typed = {old.town.river.id: "The Styx", old.town.streets[0].id: "Fleet Road"}
    old = replace(old, writing=replace(old.writing, street_names=typed))
    assert set(editing.rebuilt(old, "again").writing.street_names.values()) == {"The Styx", "Fleet Road"}
    dry = editing.after_edit(old, replace(old, drawing=replace(old.drawing, has_river=False))).writing
    assert (list(dry.street_names.values()), [each.label for each in dry.markers]) == (["Fleet Road"], ["The Styx"])


def test_the_typed_name_of_a_drowned_street_becomes_a_marker_and_a_hidden_one_does_not():
    old = town_map(has_river=False)
    named, hidden = (Street("lane", 0.19, (x, 2, x + 1, 2), id=old.town.last_id + x) for x in (4, 8))
    town = replace(old.town.adding(streets=[named, hidden]), last_id=hidden.id)
    old = replace(old, town=town, writing=replace(old.writing, street_names={named.id: "Cut Lane", hidden.id: ""}))
    new = editing.draw_river(old, [(2, 2), (24, 2)]).writing
    assert [each for each in new.markers if not each.use] == [Marker("Cut Lane", (4.5, 2), is_secret=False)]
    assert new.street_names == {}
    full = replace(old, writing=replace(old.writing, markers=(Marker("Here", (1, 1)),) * MAX_MARKERS))
    with pytest.raises(GroundplanError, match="Remove one to make room"):
        editing.draw_river(full, [(2, 2), (24, 2)])


def test_another_era_builds_the_town_again_and_loses_nothing_that_the_user_wrote():
    old, _ = with_cellar(town_map())
    typed = {old.town.river.id: "The Styx", old.town.streets[0].id: "Fleet Road", old.town.streets[-1].id: "Cut Lane"}
    writing = replace(old.writing, title="Dunwich", names={1: "The Rookery"}, notes={1: "Rats"}, street_names=typed)
    old = replace(old, writing=writing)
    for era in ("modern", "medieval"):
        old = editing.after_edit(old, replace(old, drawing=old.drawing.in_era(era)))
        assert (old.town.era, bool(old.town.walls)) == (era, era == "medieval")
        assert (old.title, old.names[1], old.writing.notes) == ("Dunwich", "The Rookery", {1: "Rats"})
        assert set(typed.values()) <= set(old.street_names.values())
        assert CELLAR.note in [each.note for each in (*old.places.values(), *old.writing.markers)]


def test_the_wall_tick_leaves_a_modern_town_as_it_is():
    old = town_map("modern")
    assert editing.after_edit(old, replace(old, drawing=replace(old.drawing, has_wall=False))).town is old.town


@pytest.mark.parametrize(("type_name", "use"), [("Castle", "hall"), ("Temple", "temple")])
def test_a_castle_or_temple_painted_in_a_modern_town_is_a_named_hall_or_church(type_name, use):
    settings = replace(SMALL, types=(*SMALL.types, ZoneType(type_name, 1, 1, 1, 1, place="north")))
    old = editing.with_town(replace(generate_map(settings, "a"), drawing=town_map("modern").drawing))
    new = painted(old, around(old, (22, 22), 6), type_name)
    assert [bool(each.name) for each in new.town.buildings if each.id > old.town.last_id and each.use == use] == [True]
    assert not new.town.walls
    assert faults(new.town) == {}


@pytest.mark.slow
@pytest.mark.parametrize("seed", "bcdefg")
@pytest.mark.parametrize("name", ["small", "modern"])
def test_a_locked_zone_takes_its_buildings_and_places_into_the_next_map(seed, name):
    zone_map, house = with_cellar(town_map(name))
    column, row = zone_map.shape.plot_at(middle_of(house))
    old = with_locks(zone_map, locked := frozenset([int(zone_map.grid[row, column])]))
    grown = generate_around(kept_land(old, locked), SMALL, seed)[0]
    new = editing.after_generating(old, replace(grown, drawing=old.drawing))
    own = [each for each in old.town.buildings if old.grid[int(middle_of(each)[1]), int(middle_of(each)[0])] in locked]
    assert len(own) > 5
    assert {each.parts for each in own} <= {each.parts for each in new.town.buildings}
    assert new.places[house.id] == CELLAR
    assert faults(new.town) == {}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_an_old_marker_on_built_land_gets_a_house_under_it(seed):
    zone_map, dice = replace(town_map(), town=None), random.Random(seed)
    built = [zone.id for zone in zone_map.zones if zone.type in ("Market", "Old town", "Houses")]
    plots = dice.sample(np.argwhere(np.isin(zone_map.grid, built)).tolist(), 5)
    spots = [(column + dice.random(), row + dice.random()) for row, column in plots]
    markers = tuple(Marker("Here", spot, wants_house=True) for spot in [*spots, (0.5, 0.5)])
    new = editing.with_town(replace(zone_map, writing=Writing(markers=markers)))
    assert [len(under(new, marker.spot)) for marker in markers] == [1, 1, 1, 1, 1, 0]
    assert faults(new.town) == {}


def larkwell():
    return town_map("walled", "865816687")


@pytest.mark.slow
def test_the_main_streets_still_cross_a_river_that_is_drawn_over_their_junction():
    town = editing.draw_river(larkwell(), [(11.7, 9.2), (21, 11), (28.3, 13.4), (35, 14.8)]).town
    walled = shapely.Polygon(np.reshape(town.wall_rings[0], (-1, 2)))
    widths = {each.width for each in town.bridges if walled.contains(shapely.Point(each.line[:2]))}
    assert widths >= {0.38, 0.47}
    assert faults(town) == {}


@pytest.mark.slow
def test_no_road_leads_up_to_the_wall_where_a_gate_was():
    gate = min(larkwell().town.gates, key=lambda each: each.line[0])
    shapes = TownShapes(editing.move_gate(larkwell(), gate.id, (13.5, 24)).town)
    assert shapely.distance(shapely.Point(gate.line[:2]), shapes.street_lines[shapes.streets_of("road")]).min() > 2


@pytest.mark.slow
def test_market_painted_behind_the_halls_makes_the_one_plaza_larger():
    def plaza(zone_map):
        blocks = TownShapes(zone_map.town).blocks[[block.form == "plaza" for block in zone_map.town.blocks]]
        return shapely.union_all(shapely.buffer(blocks, 0.02))

    new = painted(larkwell(), [(x, y) for x in range(19, 24) for y in range(19, 23)], "Market")
    assert plaza(new).geom_type == "Polygon"
    assert plaza(new).area > 1.4 * plaza(larkwell()).area
    assert new.places.items() >= larkwell().places.items()
    assert faults(new.town) == {}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "shift"), [("a", (1.5, 1.5)), ("c", (0, -2)), ("d", (0, -2))])
def test_a_river_that_is_moved_a_little_keeps_its_broad_bridges(seed, shift):
    old = town_map("walled", seed)
    course = np.reshape(old.town.river.course, (-1, 2))
    new = editing.draw_river(old, (course[(np.abs(course - 21) < 20).all(axis=1)][::8] + shift).tolist())
    before, after = (sum(bridge.width > 0.3 for bridge in each.town.bridges) for each in (old, new))
    assert after >= before
    assert faults(new.town) == {}

from dataclasses import replace
from itertools import combinations, pairwise
from math import dist

import pytest

from engine import MapSettings, ZoneType, generate_map
from engine.zones.appearance import REALM, Drawing
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.grid.shape import plot_number
from engine.zones.realm.routes import find_routes, settlement_kind
from engine.zones.settings import scaled_to
from engine.zones.zone_map import Zone, survey
from tests.support import drawn_map, rounds

PRESET = next(each for each in BUILT_IN_PRESETS if each.name == "Hex realm")
OUTLINES = {
    "pointy": {},
    "flat": {"grid": "hex-flat"},
    "squares": {"grid": "square"},
    "hexagon": {"hexagon": 14, "height": None},
}
TYPES = "Village", "Mountains", "Lake", "Fields"


def realm_of(*rows, surround="countryside"):
    """Zones 1 and 2 are villages, 3 is mountains, 4 water and 5 fields."""
    drawn = drawn_map(*rows)
    settings = replace(drawn.settings, types=tuple(ZoneType(name, 1, 2, 99, 99) for name in TYPES))
    zone_map = survey(settings, "drawn", drawn.grid, dict(enumerate(("Village", *TYPES), 1)))
    return replace(zone_map, drawing=Drawing(REALM, surround=surround, has_river=True))


def look_at(zone_map, plot):
    return zone_map.zone_looks().get(int(zone_map.grid[plot[::-1]]))


def reached_from(start, roads):
    reached, steps = {start}, [set(step) for road in roads for step in pairwise(road)]
    while further := {plot for step in steps if step & reached for plot in step} - reached:
        reached |= further
    return reached


@pytest.mark.parametrize("outline", OUTLINES)
def test_roads_join_the_settlements_and_the_river_runs_from_the_heights_to_the_rim(outline):
    for seed in range(rounds(30)):
        zone_map = generate_map(replace(PRESET.settings, **OUTLINES[outline]), str(seed))
        zone_map = replace(zone_map, drawing=Drawing(**PRESET.drawing))
        routes, shape = find_routes(zone_map), zone_map.shape
        for route in (routes.river, *routes.roads):
            assert all(map(shape.contains, route))
            assert [dist(*map(shape.centre, step)) for step in pairwise(route)] == pytest.approx([1] * (len(route) - 1))
        homes = [routes.hubs[zone] for zone in routes.settlements]
        assert set(homes) <= reached_from(homes[0], routes.roads)
        assert "water" not in {look_at(zone_map, plot) for road in routes.roads for plot in road}
        steps = [frozenset(step) for road in routes.roads for step in pairwise(road)]
        assert len(set(steps)) == len(steps)
        assert look_at(zone_map, routes.river[0]) == "mountains"
        assert shape.steps_to_rim()[routes.river[-1][::-1]] == 0 or look_at(zone_map, routes.river[-1]) == "water"


@pytest.mark.parametrize("outline", OUTLINES)
def test_no_two_roads_run_side_by_side(outline):
    for seed in range(rounds(30)):
        zone_map = generate_map(replace(PRESET.settings, **OUTLINES[outline]), str(seed))
        routes, centre = find_routes(replace(zone_map, drawing=Drawing(**PRESET.drawing))), zone_map.shape.centre
        steps = [step for road in routes.roads for step in pairwise(road)]
        for one, other in combinations(steps, 2):
            ends = {*one, *other}
            # Two steps with no plot in common, whose ends pair off as neighbours. A road must reach a settlement.
            if len(ends) == 4 and dist(centre(one[0]), centre(other[0])) < 2 and not ends & set(routes.hubs.values()):
                for pairs in (zip(one, other, strict=True), zip(one, other[::-1], strict=True)):
                    assert any(dist(*map(centre, pair)) > 1.01 for pair in pairs), (seed, one, other)


def test_the_river_ends_in_the_sea_and_no_road_crosses_it():
    rows = "........", ".5555.2.", ".5535...", ".5555...", ".1555...", "........", "........", "........"
    routes = find_routes(zone_map := realm_of(*rows, surround="sea"))
    assert routes.roads == []
    assert routes.river[0] == (3, 2)
    assert [look_at(zone_map, plot) is None for plot in routes.river] == [False] * (len(routes.river) - 1) + [True]


def test_a_road_goes_round_a_lake_and_no_river_is_drawn_unasked():
    zone_map = realm_of("55555555", *["55544555"] * 2, "15544552", *["55544555"] * 4)
    routes = find_routes(replace(zone_map, drawing=replace(zone_map.drawing, has_river=False)))
    [road] = routes.roads
    assert {road[0], road[-1]} == {(0, 3), (7, 3)}
    assert (3, 0) in road
    assert routes.river == []


def test_on_a_large_map_roads_still_end_at_the_settlements():
    zone_map = generate_map(replace(scaled_to(MapSettings(), 300), grid="hex"), "large")
    routes = find_routes(replace(zone_map, drawing=Drawing(REALM, surround="countryside")))
    homes = [routes.hubs[zone] for zone in routes.settlements]
    assert len(homes) > 5
    assert set(homes) <= reached_from(homes[0], routes.roads)


@pytest.mark.parametrize(
    ("name", "plots", "look", "kind"),
    [
        ("Urban", 6, "houses", "village"),
        ("Urban", 7, "houses", "town"),
        ("Villages", 40, "houses", "village"),
        ("Towns", 1, "houses", "town"),
        ("Städte", 1, "houses", "town"),
        ("Capital city", 1, "houses", "capital"),
        ("Hauptstadt", 1, "houses", "capital"),
        ("Bazaar", 1, "market", "town"),
        ("Castle town", 40, "castle", "castle"),
    ],
)
def test_a_settlement_is_a_village_a_town_a_capital_or_a_castle(name, plots, look, kind):
    assert settlement_kind(Zone(1, name, plots, "edited"), look) == kind


@pytest.mark.parametrize(("size", "number"), [(8, "0407"), (99, "0407"), (100, "004007"), (2048, "00040007")])
def test_a_plots_number_is_its_column_and_then_its_row(size, number):
    assert plot_number(MapSettings(size).shape, (3, 6)) == number


def test_a_small_village_or_town_is_named_as_a_whole_settlement():
    zone_map = generate_map(PRESET.settings, "1")
    assert {zone.type for zone in zone_map.zones if zone_map.sites[zone.id].is_settlement} == {
        "Capital",
        "Town",
        "Village",
    }
    assert [name for key, name in zone_map.names.items() if zone_map.sites[key].is_settlement and " Lane" in name] == []

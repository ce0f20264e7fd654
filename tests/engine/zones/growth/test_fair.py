from collections import Counter
from dataclasses import replace
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings

from engine import MapSettings, ZoneType, generate_map
from engine.zones.editing.locks import kept_land
from engine.zones.growth import chains, stages
from engine.zones.growth.generate import generate_around
from engine.zones.growth.scores import compactness
from engine.zones.settings import GRIDS
from engine.zones.zone_map import survey
from tests.engine.zones.geometry import squared_distance
from tests.engine.zones.literal import grow_literally
from tests.engine.zones.rules import check_rules
from tests.engine.zones.strategies import map_settings, seeds
from tests.support import StopError, rounds, stop_after

every_grid = pytest.mark.parametrize("grid", GRIDS)


def board(size, zones, percent=100, *, largest=10**8, pins=(), **more):
    return MapSettings(size, percent, "fair", (ZoneType("Land", zones, zones, largest, 10**8, pins=pins),), **more)


def with_germs(settings, seed):
    """The map, and the type and plot of each germ. Evening may pass a germ's plot on, so the replay cannot tell."""
    with patch.object(stages, "grow", wraps=stages.grow) as grow:
        zone_map = generate_map(settings, seed)
    germs = grow.call_args.args[2] if grow.called else []
    return zone_map, [(settings.types[germ.type_index], divmod(germ.plot, settings.size)) for germ in germs]


@hypothesis_settings(max_examples=rounds(150))
@given(map_settings(16, layouts=("fair",)), seeds)
def test_evened_marks_the_zones_that_end_smaller_than_the_literal_rules_grew_them(settings, seed):
    zone_map, germs = with_germs(settings, seed)
    check_rules(zone_map)
    grown = Counter(np.ravel(grow_literally(settings, seed, fair_germs=germs)).tolist())
    gave_back = {zone.id for zone in zone_map.zones if zone.plots < grown[zone.id]}
    unmarked = survey(settings, seed, zone_map.grid, zone_map.type_names())
    blocked_by_locks = {zone.id for zone in unmarked.zones if zone.stopped == "edited"}
    assert zone_map.evened == gave_back | blocked_by_locks


@pytest.mark.slow
@every_grid
@pytest.mark.parametrize(
    ("size", "height", "zones", "percent", "largest"),
    [
        (24, 24, 4, 100, 10**8),
        (12, 12, 12, 100, 10**8),
        (12, 12, 36, 100, 10**8),
        (40, 25, 7, 80, 10**8),
        (30, 30, 6, 100, 150),
        (90, 1, 7, 100, 10**8),
        (3, 70, 11, 100, 10**8),
    ],
)
def test_little_is_wasted(size, height, zones, percent, largest, grid):
    settings = board(size, zones, percent, largest=largest, height=height, grid=grid)
    maps = [generate_map(settings, str(seed)) for seed in range(8)]
    for zone_map in maps:
        check_rules(zone_map)
    assert np.mean([each.used_plots for each in maps]) >= 0.99 * min(settings.area_cap, zones * largest)


@every_grid
def test_starts_are_spread_evenly_and_shares_are_compact(grid):
    for seed in "abcdef":
        zone_map, germs = with_germs(board(60, 9, grid=grid), seed)
        # Nine in three rows would be 20 plots apart. The distances are in quarters.
        assert min(squared_distance(one[1], other[1], grid) for one, other in combinations(germs, 2)) > 4 * 13**2
        assert compactness(zone_map) > 0.8


@pytest.mark.parametrize("place", ["north", "centre", "edge"])
def test_a_place_widens_to_hold_its_types_shares(place):
    zone_map = generate_map(MapSettings(60, 100, "fair", (ZoneType("Land", 60, 60, 99, 9999, place=place),)), "wide")
    assert zone_map.grid.all()
    assert compactness(zone_map) > 0.7


def test_evening_that_would_take_too_long_trims_instead(monkeypatch):
    monkeypatch.setattr(chains, "_MOST_WORK", 50)
    zone_map = generate_map(board(40, 6, pins=[(0, row) for row in range(0, 18, 3)]), "long")
    check_rules(zone_map)
    assert not zone_map.grid.all()


def test_types_without_limits_get_equal_shares_too():
    players = tuple(ZoneType(name, 1, 1, 10**6, 10**6) for name in "abc")
    assert [zone.plots for zone in generate_map(MapSettings(21, 100, "fair", players), "abc").zones] == [147] * 3


def test_a_large_map_of_many_zones_is_even_and_full():
    zone_map = generate_map(board(250, 400), "large")
    assert {zone.plots for zone in zone_map.zones} == {156, 157}
    assert zone_map.grid.all()


def around_a_wall(settings, column):
    grid = settings.shape.empty_grid()
    grid[:, column] = 1
    return generate_around(kept_land(survey(settings, "", grid, {1: "Land"}), frozenset([1])), settings, "wall")[0]


@every_grid
def test_each_piece_between_locked_zones_gets_the_zones_that_it_has_room_for(grid):
    zone_map = around_a_wall(board(21, 5, height=10, grid=grid), 5)
    assert [zone.plots for zone in zone_map.zones] == [10, 50, 50, 50, 50]


def test_zones_that_pins_crowd_into_a_corner_share_it_and_the_rest_are_trimmed():
    zone_map = around_a_wall(board(21, 4, height=10, pins=[(0, 0), (1, 1)]), 4)
    check_rules(zone_map)
    assert [zone.plots for zone in zone_map.zones] == [10, 20, 20, 21]
    assert zone_map.zones[3].stopped == "evened"


def test_land_that_one_type_cannot_use_goes_to_the_others():
    boxed = ZoneType("Boxed", 4, 4, 999, 999, pins=[(0, 0), (1, 0), (0, 1)])
    zone_map = generate_map(MapSettings(20, 100, "fair", (boxed, ZoneType("Free", 2, 2, 999, 999))), "boxed")
    check_rules(zone_map)
    assert zone_map.type_totals()["Boxed"] <= 7
    assert zone_map.grid.all()


def test_progress_only_rises_and_every_step_can_cancel():
    settings = board(40, 6, 90)
    settings = replace(settings, types=(*settings.types, ZoneType("Port", 2, 2, 50, 99, place="beside:Land")))
    reports = []
    generate_map(settings, "steps", progress=reports.append)
    assert reports == sorted(reports)
    assert 0.8 < reports[-1] <= 1
    for calls in (0, len(reports) // 2, len(reports) - 1):
        with pytest.raises(StopError):
            generate_map(settings, "steps", progress=stop_after(calls))

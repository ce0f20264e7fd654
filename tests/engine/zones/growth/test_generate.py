from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.zones.editing.locks import kept_land
from engine.zones.growth.generate import generate_around, growth_order, request_problems
from engine.zones.problems import find_problems
from engine.zones.settings import GRIDS, scaled_to
from engine.zones.summary import describe_map
from tests.engine.zones.geometry import is_connected
from tests.engine.zones.literal import grow_literally
from tests.engine.zones.rules import check_rules
from tests.engine.zones.strategies import map_settings, seeds, steered_settings
from tests.support import StopError, rounds, stop_after

MOST = rounds(10_000)
UNLIMITED = ZoneType("Land", 1, 9, 10**8, 10**8)


@pytest.mark.slow
@hypothesis_settings(max_examples=rounds(400))
@given(map_settings() | steered_settings(), seeds)
@example(MapSettings(1, 100, types=(UNLIMITED,)), "")
@example(MapSettings(40, 100, "scattered", (UNLIMITED,)), "full")
@example(MapSettings(100, 100, "focus", (ZoneType("Dots", MOST, MOST, 1, MOST),)), "most zones")
@example(MapSettings(), "defaults")
def test_every_map_keeps_every_rule(settings, seed):
    zone_map = generate_map(settings, seed)
    check_rules(zone_map)
    order = [zone_type.name for zone_type in settings.types]
    assert [zone.id for zone in zone_map.zones] == list(range(1, len(zone_map.zones) + 1))
    assert list(zone_map.zones) == sorted(zone_map.zones, key=lambda zone: order.index(zone.type))


@pytest.mark.slow
@hypothesis_settings(max_examples=rounds(6))
@given(st.integers(25, 2048), st.sampled_from(["focus", "scattered"]), st.sampled_from(list(GRIDS)))
@example(2048, "focus", "square")
def test_the_rules_hold_on_large_maps(size, layout, grid):
    check_rules(generate_map(MapSettings(size, layout=layout, grid=grid), "large"))


@hypothesis_settings(max_examples=rounds(250))
@given(map_settings(largest=16) | steered_settings(16, layouts=("focus", "scattered"), places=False), seeds)
@example(MapSettings(90, height=50), "wide")
@example(MapSettings(30, height=70), "tall")
@example(MapSettings(), "defaults")
@example(MapSettings(layout="scattered"), "defaults")
@example(MapSettings(32, 100, "focus", (UNLIMITED,)), "full")
def test_growth_equals_the_literal_rules(settings, seed):
    assert generate_map(settings, seed).grid.tolist() == grow_literally(settings, seed)


def test_default_maps_are_one_landmass():
    assert sum(is_connected(generate_map(seed=str(seed)).grid != 0) for seed in range(rounds(300))) >= rounds(291)


def test_zone_counts_and_scattered_germs_are_uniform():
    settings = MapSettings(3, 100, "scattered", (ZoneType("Dots", 1, 3, 1, 9),))
    maps = [generate_map(settings, str(seed)) for seed in range(900)]
    assert all(250 < count < 350 for count in Counter(len(each.zones) for each in maps).values())
    assert all(70 < count < 130 for count in sum(each.grid == 1 for each in maps).ravel())


def test_the_area_cap_is_exact():
    assert MapSettings(100, 0.29).area_cap == 29


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (MapSettings(types=(ZoneType("Park", 5, 3, 9, 90),)), r"Park: Min zones \(5\) is above Max zones \(3\)"),
        (MapSettings(types=(ZoneType("Park", 5, 6, 9, 4),)), r"Min zones \(5\) is above Total max size \(4\)"),
        (MapSettings(3), "add up to 8, but Map size 3 at Max occupied area 80% allows only 7 plots"),
        (MapSettings(2049), "Map size is 2049"),
        (MapSettings(max_occupied=float("nan")), "Max occupied area is nan"),
        (MapSettings(types=(UNLIMITED, replace(UNLIMITED, name="LAND"))), "Two zone types are named"),
        (MapSettings(types=(UNLIMITED, ZoneType("Many", 0, 10_000, 1, 1))), "add up to 10,009"),
        (MapSettings(types=tuple(replace(UNLIMITED, name=str(n)) for n in range(33))), "33 zone types"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_field_and_number(settings, words):
    with pytest.raises(GroundplanError, match=words):
        generate_map(settings)


def test_growth_can_be_cancelled():
    with pytest.raises(StopError):
        generate_map(scaled_to(MapSettings(), 512), progress=stop_after(5))


def test_the_summary_names_what_stopped_the_map():
    assert describe_map(generate_map(MapSettings(10, 50, types=(replace(UNLIMITED, max_zones=1),)), "a")) == (
        "50% full: 50 of 100 plots, in 1 zone. Stopped by Max occupied area (50%)."
    )


@pytest.mark.parametrize(("plots", "words"), [(0, "0%"), (1, "Under 1%"), (399, "Over 99%"), (400, "100%")])
def test_only_an_empty_or_a_full_map_is_rounded_to_0_or_100_percent(plots, words):
    settings = MapSettings(20, 100, types=(ZoneType("Land", min(plots, 1), 1, 400, plots),))
    assert describe_map(generate_map(settings, "a")).startswith(f"{words} full")


def test_scaling_follows_the_area_and_stays_valid():
    nature = scaled_to(MapSettings(), 512).types[0]
    assert (nature.min_zones, nature.zone_max_size, nature.total_max_size) == (2, 32_000, 51_200)
    assert not find_problems(scaled_to(MapSettings(), 4))


@hypothesis_settings(max_examples=rounds(200))
@given(map_settings() | steered_settings(), seeds, st.randoms())
def test_locked_zones_stay_and_count_against_every_limit(settings, seed, random):
    first = generate_map(settings, seed)
    locked = frozenset(zone.id for zone in first.zones if random.random() < 0.4)
    second, order = generate_around(kept_land(first, locked), settings, "again")
    new_ids = [zone.id for zone in second.zones if not zone.locked]
    assert second.grid.flat[order[: len(new_ids)]].tolist() == new_ids
    check_rules(second)
    assert second.locked == locked
    for zone_id in locked:
        assert ((first.grid == zone_id) == (second.grid == zone_id)).all()
        assert first.type_names()[zone_id] == second.type_names()[zone_id]
    assert growth_order(second).tolist() == order.tolist()
    assert sorted(order) == np.flatnonzero((second.grid != 0) & ~np.isin(second.grid, list(locked))).tolist()


@pytest.mark.parametrize("settings", [MapSettings(300), MapSettings(200, height=400)])
def test_new_zones_gather_around_locked_ones(settings):
    first = generate_map(settings, "far")
    for seed in "abc":
        second = generate_around(kept_land(first, frozenset([1])), settings, seed)[0]
        assert abs(np.argwhere(second.grid).mean(axis=0) - np.argwhere(first.grid == 1).mean(axis=0)).max() < 12


def test_settings_that_locked_zones_exceed_are_refused_at_the_field():
    first = generate_map(seed="locks")
    nature = [zone for zone in first.zones if zone.type == "Nature"]
    kept = kept_land(first, frozenset(zone.id for zone in nature))

    def fields(**changes):
        return {
            name for problem in request_problems(replace(first.settings, **changes), kept) for name in problem.fields
        }

    def with_nature(**changes):
        return (replace(first.settings.types[0], **changes), *first.settings.types[1:])

    assert fields() == set()
    assert "size" in fields(size=max(kept.grid.shape) - 1)
    assert "max_occupied" in fields(max_occupied=5)
    assert fields(types=first.settings.types[1:]) == {"types"}
    assert fields(types=with_nature(zone_max_size=max(zone.plots for zone in nature) - 1)) == {"types.0.zone_max_size"}
    assert fields(types=with_nature(total_max_size=sum(zone.plots for zone in nature) - 1)) == {
        "types.0.total_max_size"
    }
    assert fields(types=with_nature(min_zones=0, max_zones=1)) == {"types.0.max_zones"}

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.zones.editing.lock_limits import settings_that_hold
from engine.zones.editing.locks import NOTHING_KEPT, kept_land
from engine.zones.growth.generate import generate_around, request_problems
from engine.zones.settings import DEFAULT_TYPES
from engine.zones.zone_map import survey
from tests.engine.zones.strategies import map_settings, seeds, steered_settings
from tests.support import drawn_map

NATURE, URBAN, _ = DEFAULT_TYPES
KEPT = kept_land(drawn_map("112", "11.", "..3", types={3: "Urban"}), frozenset([1, 2, 3]))


def each_raised_limit_one_step_lower(asked, raised):
    if raised.size > asked.size:
        yield replace(raised, size=raised.size - 1, height=max(asked.shape.height, raised.shape.height - 1))
    if raised.max_occupied > asked.max_occupied:
        yield replace(raised, max_occupied=round(raised.max_occupied - 0.01, 2))
    for index, (old, new) in enumerate(zip(asked.types, raised.types, strict=False)):
        for limit in ("max_zones", "zone_max_size", "total_max_size"):
            if getattr(new, limit) > getattr(old, limit):
                lower = replace(new, **{limit: getattr(new, limit) - 1})
                yield replace(raised, types=(*raised.types[:index], lower, *raised.types[index + 1 :]))


@pytest.mark.slow
@given(map_settings() | steered_settings(), map_settings() | steered_settings(), seeds, st.randoms())
def test_limits_are_raised_just_enough_for_the_locked_zones(first, asked, seed, random):
    zone_map = generate_map(first, seed)
    kept = kept_land(zone_map, frozenset(zone.id for zone in zone_map.zones if random.random() < 0.6))
    raised = settings_that_hold(asked, kept)
    assert generate_around(kept, raised, "again")[0].locked == {zone.id for zone in kept.zones}
    assert (raised == asked) == (not request_problems(asked, kept))
    assert raised.layout == asked.layout
    assert raised.size >= asked.size
    assert raised.max_occupied >= asked.max_occupied
    for old, new in zip(asked.types, raised.types, strict=False):
        assert (new.name, new.colour, new.min_zones) == (old.name, old.colour, old.min_zones)
        assert new.max_zones >= old.max_zones
        assert new.zone_max_size >= old.zone_max_size
        assert new.total_max_size >= old.total_max_size
    for lower in each_raised_limit_one_step_lower(asked, raised):
        assert request_problems(lower, kept)


def test_every_limit_is_raised_and_a_missing_type_comes_back():
    asked = MapSettings(2, 25, types=(ZoneType("NATURE", 1, 1, 1, 1),))
    # Five plots of Nature, one of Urban, and three germs for Urban's Min zones.
    assert settings_that_hold(asked, KEPT) == MapSettings(3, 100, types=(ZoneType("NATURE", 1, 2, 4, 5), URBAN))
    assert settings_that_hold(replace(asked, size=7, max_occupied=5), KEPT).max_occupied == 18.37
    assert settings_that_hold(asked, NOTHING_KEPT) == asked


def test_a_pin_on_locked_land_rests():
    pinned = MapSettings(9, types=(ZoneType("Nature", 0, 3, 9, 99, pins=[(0, 0), (2, 2), (5, 5)]), URBAN))
    zone_map = generate_around(KEPT, pinned, "rest")[0]
    assert [zone.id for zone in zone_map.zones if zone.type == "Nature"] == [1, 2, 4]
    assert zone_map.grid.diagonal()[[0, 2, 5]].tolist() == [1, 3, 4]


def test_pins_elsewhere_need_room_beside_the_locked_zones():
    asked = MapSettings(9, types=(ZoneType("Nature", 0, 2, 9, 5, pins=[(0, 0), (5, 5)]), URBAN))
    too_many, too_large = request_problems(asked, KEPT)
    assert "Max zones is 2, with 2 zones locked and 1 pin elsewhere" in too_many.message
    assert "the locked zones, pins and Min zones need 6 plots" in too_large.message
    assert settings_that_hold(asked, KEPT).types[0] == replace(asked.types[0], max_zones=3, total_max_size=6)


def test_a_type_comes_back_without_pins_or_a_place_beside_a_type_that_is_gone():
    kept = replace(KEPT, types=(NATURE, replace(URBAN, place="beside:Sea", pins=((60, 60),))))
    assert settings_that_hold(MapSettings(9, types=(NATURE,)), kept).types[1] == URBAN


def test_the_map_grows_when_all_of_it_would_be_too_little():
    raised = settings_that_hold(MapSettings(3, 100, types=(NATURE, URBAN, ZoneType("Sea", 1, 1, 1, 1))), KEPT)
    assert (raised.size, raised.max_occupied) == (4, 100)


def test_a_type_comes_back_with_the_zone_counts_that_still_fit():
    raised = settings_that_hold(MapSettings(types=(replace(NATURE, max_zones=9_998),)), KEPT)
    assert raised.types[1] == replace(URBAN, min_zones=2, max_zones=2)


@pytest.mark.parametrize(
    ("types", "words"),
    [
        ((NATURE, *(ZoneType(str(n), 0, 1, 1, 1) for n in range(31))), "“Urban” again would make 33 zone types"),
        ((replace(NATURE, max_zones=10_000),), "add up to 10,001"),
        ((ZoneType("Nature", 0, 0, 1, 1), replace(URBAN, max_zones=10_000)), "add up to 10,002"),
    ],
)
def test_locks_that_no_valid_settings_hold_are_refused(types, words):
    with pytest.raises(GroundplanError, match=words):
        settings_that_hold(MapSettings(types=types), KEPT)


def test_locks_that_leave_no_room_on_the_largest_map_are_refused():
    full = survey(MapSettings(2048, 100), "", np.ones((2048, 2048), np.uint16), {1: "Nature"})
    with pytest.raises(GroundplanError, match="more than the largest map has"):
        settings_that_hold(MapSettings(), kept_land(full, frozenset([1])))


def test_kept_land_holds_no_more_memory_than_it_shows():
    kept = kept_land(drawn_map("1..", "...", "..2"), frozenset([1]))
    assert kept.grid.tolist() == [[1]]
    assert kept.grid.base is None

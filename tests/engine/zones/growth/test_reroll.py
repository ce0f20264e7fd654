from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from engine import MapSettings, ZoneType, generate_map
from engine.zones.editing.locks import with_locks
from engine.zones.growth.reroll import reroll_zones
from engine.zones.settings import DEFAULT_TYPES, GRIDS
from engine.zones.summary import passed_limits
from engine.zones.zone_map import survey
from tests.engine.zones.geometry import is_connected
from tests.engine.zones.strategies import FREE_LAYOUTS, map_settings, seeds, steered_settings
from tests.support import StopError, rounds, stop_after

NATURE, URBAN, _ = DEFAULT_TYPES


@hypothesis_settings(max_examples=rounds(150))
@given(map_settings(layouts=FREE_LAYOUTS) | steered_settings(), seeds, st.randoms())
def test_only_the_chosen_zones_change_and_every_limit_holds(settings, seed, random):
    first = generate_map(settings, seed)
    first = with_locks(first, frozenset(zone.id for zone in first.zones if random.random() < 0.2))
    asked = {zone.id for zone in first.zones if random.random() < 0.6}
    chosen, is_fair = asked - first.locked, settings.layout == "fair"
    second = reroll_zones(first, asked, "again")
    assert (second.type_names(), second.locked, second.seed) == (first.type_names(), first.locked, seed)
    assert second.edited == (first.grid != second.grid).any()
    assert passed_limits(second) == []
    for zone in second.zones:
        if zone.id in chosen:
            assert is_connected(second.grid == zone.id, settings.grid, by_edges=is_fair)
            assert zone.stopped != "edited"
        else:
            assert ((first.grid == zone.id) == (second.grid == zone.id)).all()
    for zone_type in settings.types:
        assert all(first.grid[row, column] == second.grid[row, column] for column, row in zone_type.pins)
        if is_fair and (
            sizes := [zone.plots for zone in second.zones if zone.type == zone_type.name and not zone.locked]
        ):
            assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("layout", FREE_LAYOUTS)
def test_a_zone_grows_anew_near_where_it_was(layout, grid):
    first = generate_map(MapSettings(200, 80, layout, (URBAN,), grid=grid), "first")
    maps = [reroll_zones(first, [2], seed) for seed in "abcd"]
    assert len({each.grid.tobytes() for each in (first, *maps)}) == 5
    assert reroll_zones(first, [2], "a") == maps[0]
    for each in maps:
        assert ((each.grid == 2) & (first.grid == 2)).any()


@pytest.mark.parametrize("grid", GRIDS)
def test_a_full_fair_board_stays_full_and_even_with_new_borders(grid):
    first = generate_map(MapSettings(24, 100, "fair", (ZoneType("Land", 6, 6, 999, 999),), grid=grid), "first")
    for seed in "abcdef":
        second = reroll_zones(first, [1, *first.neighbours[1][:2]], seed)
        assert [zone.plots for zone in second.zones] == [96] * 6
        assert (second.grid != first.grid).any()


def test_places_are_heeded_within_the_freed_land():
    types = (ZoneType("Sea", 1, 1, 900, 900), ZoneType("Fort", 1, 1, 1, 1, place="north"))
    grid = np.zeros((60, 60), np.uint16)
    grid[30:, :30], grid[59, 0] = 1, 2
    first = survey(MapSettings(60, 80, "scattered", types), "", grid, {1: "Sea", 2: "Fort"})
    for seed in "abcd":
        assert np.argwhere(reroll_zones(first, [1, 2], seed).grid == 2)[0, 0] in range(30, 34)


def test_a_zone_stays_beside_its_host():
    types = (ZoneType("Sea", 1, 1, 400, 400), ZoneType("Hut", 1, 1, 5, 5, place="beside:Sea"))
    first = generate_map(MapSettings(80, 80, "scattered", types), "first")
    for seed in "abcd":
        assert reroll_zones(first, [2], seed).neighbours[2] == (1,)


def test_a_zone_keeps_a_plot_where_edits_have_used_up_a_limit():
    grid = np.array([[1, 1, 1], [1, 2, 2], [0, 0, 0]], np.uint16)
    settings = MapSettings(3, 30, types=(replace(NATURE, total_max_size=3),))
    first = survey(settings, "", grid, {1: "Nature", 2: "Nature"}, edited=True)
    assert [zone.plots for zone in reroll_zones(first, [2], "over").zones] == [4, 1]


def test_locked_and_unknown_zones_leave_the_map_as_it_is():
    first = with_locks(generate_map(seed="first"), frozenset([1]))
    assert reroll_zones(first, [1, 999], "again") is first


def test_it_can_be_cancelled():
    with pytest.raises(StopError):
        reroll_zones(generate_map(seed="first"), [1], "again", stop_after(1))


def test_a_zone_that_can_only_grow_back_as_it_was_leaves_the_map_unedited():
    board = generate_map(MapSettings(12, 100, "fair", (ZoneType("Share", 4, 4, 36, 144),)), "full")
    assert reroll_zones(board, [2], "again") is board

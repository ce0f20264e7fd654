import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from engine import MapSettings, generate_map
from engine.zones.editing.brushes import fill_from
from engine.zones.editing.locks import with_locks
from engine.zones.editing.whole_zones import blank_map, delete_zones, merge_zones, tidy_corners
from engine.zones.grid.pieces import find_pieces
from engine.zones.settings import SHAPES
from engine.zones.summary import passed_limits
from tests.engine.zones.geometry import is_connected, neighbours
from tests.support import drawn_map

START = drawn_map("1122", "1.32", "1332", "4...", types={3: "Urban"})


def rows(zone_map):
    return ["".join(str(zone or ".") for zone in row) for row in zone_map.grid.tolist()]


@given(
    arrays(np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(0, 2), fill=st.nothing()),
    st.sampled_from(list(SHAPES)),
    st.booleans(),
)
def test_pieces_are_exactly_the_joined_plots_of_one_zone(grid, zone_type, by_edges):
    shape = SHAPES[zone_type](*grid.shape[::-1])
    pieces = find_pieces(shape, grid, by_edges=by_edges)
    for number in np.unique(pieces):
        assert is_connected(pieces == number, zone_type, by_edges=by_edges)
    for plot in np.ndindex(grid.shape):
        for near in neighbours(plot, zone_type, by_edges=by_edges):
            if shape.contains(near[::-1]):
                assert (pieces[near] == pieces[plot]) == (grid[near] == grid[plot])


def test_deleting_and_merging_pass_over_locked_zones():
    locked = with_locks(START, frozenset([1]))
    assert rows(delete_zones(locked, frozenset([1, 2]))) == ["11..", "1.3.", "133.", "4..."]
    merged = merge_zones(locked, frozenset([1, 2, 3]))
    assert (rows(merged), merged.type_names()[2]) == (["1122", "1.22", "1222", "4..."], "Nature")
    assert merge_zones(locked, frozenset([1, 2])) is locked


def test_the_bucket_fills_what_is_joined_through_edges():
    assert rows(fill_from(START, (1, 1), 4)) == ["1122", "1432", "1332", "4..."]
    assert rows(fill_from(START, (3, 0), 5, "Urban")) == ["1155", "1.35", "1335", "4..."]
    locked = with_locks(START, frozenset([2]))
    assert fill_from(locked, (3, 0), 1) is locked


def test_a_hanging_plot_joins_the_zone_around_it_or_goes_and_an_island_stays():
    untidy = drawn_map("11.22.", "11222.", "..122.", "33222.", "33..2.", "..3..1")
    assert rows(tidy_corners(untidy)) == ["11.22.", "11222.", "..222.", "33222.", "33..2.", ".....1"]


def test_after_tidying_every_unlocked_zone_is_joined_through_edges():
    for seed in "abcdef":
        grown = with_locks(generate_map(seed=seed), frozenset([1]))
        tidied = tidy_corners(grown)
        assert tidied.type_names() == grown.type_names()
        assert ((tidied.grid == 1) == (grown.grid == 1)).all()
        assert all(is_connected(tidied.grid == zone.id, by_edges=True) for zone in tidied.zones[1:])
        assert tidy_corners(tidied) is tidied
        assert passed_limits(tidied) == []


def test_a_blank_map_has_the_forms_shape_and_passes_no_limit():
    blank = blank_map(MapSettings(9, height=5, grid="hex"))
    assert (blank.grid.shape, blank.settings.grid, blank.zones, passed_limits(blank)) == ((5, 9), "hex", (), [])

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine import generate_map
from engine.zones.editing.brushes import change_type, fill_pinholes, paint_plots, unused_zone_id
from engine.zones.editing.locks import with_locks
from engine.zones.editing.retyping import restyle_type
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.grid.outlines import zone_outlines
from engine.zones.grid.square_shape import SquareShape
from engine.zones.summary import passed_limits
from tests.engine.zones.strategies import drawn_oblong
from tests.support import drawn_map


def test_painting_erasing_and_new_zones():
    start = drawn_map("11.", "..2", "...")
    painted = paint_plots(start, [(2, 0), (2, 1), (7, 7), (-1, 0)], 1)
    assert painted.grid.tolist() == [[1, 1, 1], [0, 0, 1], [0, 0, 0]]
    assert [(zone.id, zone.plots) for zone in painted.zones] == [(1, 4)]
    assert paint_plots(painted, [(0, 2)], unused_zone_id(painted), "Urban").type_names() == {1: "Nature", 2: "Urban"}
    assert paint_plots(start, [(0, 2)], 0) is start


def test_pinholes_go_to_the_zone_around_them_and_bays_stay():
    assert fill_pinholes(drawn_map("1122", "1.2.", "1112", "....")).grid.tolist()[1] == [1, 1, 2, 0]


def test_edits_reach_the_far_end_of_a_map_that_is_not_square():
    wide = drawn_oblong("....1.", "...1.1", "....1.")
    assert paint_plots(wide, [(5, 2), (2, 5)], 1).grid.tolist()[2] == [0, 0, 0, 0, 1, 1]
    assert fill_pinholes(wide).grid.tolist()[1] == [0, 0, 0, 1, 1, 1]


def test_the_brush_and_the_eraser_pass_over_locked_zones():
    start = with_locks(drawn_map("12.", "...", "..3"), frozenset([1]))
    top_row = [(0, 0), (1, 0), (2, 0)]
    assert paint_plots(start, top_row, 0).grid.tolist()[0] == [1, 0, 0]
    assert paint_plots(start, top_row, 3).grid.tolist()[0] == [1, 3, 3]
    assert paint_plots(start, top_row, 4, "Urban").grid.tolist()[0] == [1, 4, 4]
    assert paint_plots(start, [(0, 0)], 0) is start
    assert paint_plots(start, [(0, 0)], 4, "Urban") is start


def test_a_locked_zone_can_be_painted_with_but_not_onto_another():
    start = with_locks(drawn_map("12.", "...", "..3"), frozenset([1, 3]))
    painted = paint_plots(start, [(1, 0), (2, 0), (2, 2)], 1)
    assert painted.grid.tolist() == [[1, 1, 1], [0, 0, 0], [0, 0, 3]]
    assert painted.locked == {1, 3}


def test_no_pinhole_goes_to_a_locked_zone():
    shared = with_locks(drawn_map("111", "1.2", "111"), frozenset([1]))
    assert fill_pinholes(shared).grid.tolist()[1] == [1, 2, 2]
    enclosed = with_locks(drawn_map("112", "1.1", "111"), frozenset([1]))
    assert fill_pinholes(enclosed) is enclosed


def test_an_edit_marks_the_map_and_names_the_limits_it_passes():
    grown = generate_map(seed="edit")
    largest = max(grown.zones, key=lambda zone: zone.plots)
    edited = change_type(grown, [largest.id], "Commercial")
    assert (grown.edited, passed_limits(grown), edited.edited) == (False, [], True)
    assert f"Commercial zone {largest.id} is above Zone max size (50)" in passed_limits(edited)


def test_a_renamed_type_still_comes_back_from_its_code():
    renamed = restyle_type(generate_map(seed="name"), "Urban", "Ciudad ñ", "#123456")
    assert "Ciudad ñ" in renamed.type_names().values()
    assert renamed.zone_looks() == generate_map(seed="name").zone_looks()
    assert replace(generate_map(*read_map_code(map_code(renamed))), writing=renamed.writing) == renamed


@given(arrays(np.uint16, (5, 8), elements=st.integers(0, 3)))
def test_outlines_enclose_exactly_each_zones_plots(grid):
    outlines = dict(zone_outlines(SquareShape(8, 5), grid))
    assert set(outlines) == set(np.unique(grid)) - {0}
    for zone, rings in outlines.items():
        winding = np.zeros(grid.shape, int)
        for ring in rings:
            for (x, y), (next_x, next_y) in zip(ring, ring[1:] + ring[:1], strict=True):
                assert x == next_x or y == next_y
                winding[min(y, next_y) : max(y, next_y), x:] += 1 if next_y < y else -1
        assert (winding == (grid == zone)).all()

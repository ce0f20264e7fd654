import numpy as np
import pytest
import shapely

from engine.zones.drawing.geometry import as_shapes, lines, spots
from engine.zones.drawing.line_index import LineIndex


@pytest.mark.parametrize("reach", [0.02, 0.3, 2.5])
def test_it_finds_the_pairs_that_shapely_does(reach):
    random = np.random.default_rng(1)
    ways = lines(random.uniform(-9, 9, (30, 1, 2)) + random.normal(0, 1.5, (30, 4, 2)).cumsum(axis=1))
    widths, points = random.uniform(0, 0.6, len(ways)), random.uniform(-12, 12, (900, 2))
    is_close = shapely.distance(spots(points)[:, None], ways) <= reach + widths / 2
    index = LineIndex(ways, widths)
    assert is_close.any()
    assert set(zip(*index.pairs(points, reach), strict=True)) == set(zip(*is_close.nonzero(), strict=True))
    assert index.is_near(points, reach).tolist() == is_close.any(axis=1).tolist()


def test_no_lines_no_points_and_a_line_of_no_length():
    assert LineIndex(as_shapes()).is_near(np.zeros((1, 2)), 1).tolist() == [False]
    dot = LineIndex(lines(np.zeros((1, 2, 2))))
    assert dot.is_near(np.zeros((0, 2)), 1).tolist() == []
    assert dot.is_near(np.array([(0.9, 0), (0.9, 0.9)]), 1).tolist() == [True, False]

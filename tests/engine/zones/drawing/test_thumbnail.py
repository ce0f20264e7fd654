import numpy as np
import pytest

from engine import MapSettings
from engine.zones.drawing.thumbnail import thumbnail
from engine.zones.zone_map import survey
from tests.engine.zones.strategies import drawn_oblong
from tests.support import drawn_map


def opaque_quarters(zone_map):
    return (thumbnail(zone_map)[8::16, 8::16, 3] // 255).tolist()


def test_a_thumbnail_shows_the_square_around_the_land():
    corner = drawn_map(".....", ".....", ".....", ".1111", ".1...")
    assert opaque_quarters(corner) == [[0, 0, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0]]


def test_a_map_that_is_not_square_stands_in_the_middle_unstretched():
    assert opaque_quarters(drawn_oblong("1111", "1...")) == [[0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert opaque_quarters(drawn_oblong("11", "1.", "1.", "1.")) == [[0, 1, 1, 0], *[[0, 1, 0, 0]] * 3]


@pytest.mark.parametrize("grid", ["hex", "hex-flat"])
@pytest.mark.parametrize("place", [1, 2, 3, 8])
def test_a_lone_hex_is_shown_whole(grid, place):
    plots = np.zeros((12, 12), np.uint16)
    plots[place, place] = 1
    opaque = thumbnail(survey(MapSettings(12, grid=grid), "", plots, {1: "Nature"}))[..., 3] // 255
    # A hexagon covers 65% of the square around its tips.
    assert opaque.mean() == pytest.approx(0.65, abs=0.01)

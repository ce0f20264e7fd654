import numpy as np
import pytest

from engine.zones.town.frontage import Frontage
from engine.zones.town.lots import Front

PARCEL = [(10.0, 5.0), (14.0, 5.0), (14.0, 8.0), (10.0, 8.0)]
SOUTH, EAST = Front((10, 5), (1, 0), 4, "lane"), Front((14, 5), (0, 1), 3, "lane")


def test_a_house_on_open_ground_fills_its_lot_and_starts_on_the_street():
    house = Frontage(EAST, [PARCEL]).house(1, 1.5, 0.6)
    assert np.array(house) == pytest.approx(np.array([(14, 6), (14, 6.5), (13.4, 6.5), (13.4, 6)]), abs=0.003)


def test_a_row_starts_behind_the_one_that_took_the_corner():
    frontage = Frontage(EAST, [PARCEL, SOUTH.box(0, 4, -0.01, 0.7)[::-1]])
    assert frontage.free_stretch() == pytest.approx((0.7, 3))
    assert frontage.house(0.1, 0.6, 0.6) is None


def test_a_house_is_cut_back_by_a_slanting_border():
    house = Frontage(SOUTH, [[(10.0, 5.0), (14.0, 5.0), (14.0, 8.0), (11.0, 8.0)]]).house(0, 0.6, 0.6)
    assert np.array(house) == pytest.approx(np.array([(10, 5), (10.6, 5), (10.6, 5.6), (10.2, 5.6)]), abs=0.004)


def test_a_house_keeps_out_of_a_hole_within_its_lot():
    hole = [(11.2, 5.5), (11.2, 5.6), (11.3, 5.6), (11.3, 5.5)]
    house = Frontage(SOUTH, [PARCEL, hole]).house(1, 1.5, 0.8)
    assert max(y for _, y in house) == pytest.approx(5.5, abs=0.003)

from dataclasses import replace

import numpy as np
import pytest

from engine.errors import GroundplanError
from engine.zones.battle.footprint import footprint_of
from engine.zones.battle.frame import BattleFrame
from engine.zones.battle.placing import frame_at, frame_for
from engine.zones.battle.saved import middle_of
from engine.zones.battle.scene import battle_scene
from engine.zones.editing.town import with_town
from engine.zones.town.shapes import points_of
from engine.zones.town_model import Building, Gate, Town
from tests.engine.zones.town.towns import ODD_ONES, drawn


@pytest.fixture(scope="module")
def village():
    return with_town(drawn(ODD_ONES["one zone"]))


def test_a_frame_is_turned_clockwise_about_its_corner():
    frame = BattleFrame((2, 3), 90, 40, 20)
    assert np.allclose(frame.corners, [(2, 3), (2, 6), (0.5, 6), (0.5, 3)])
    assert frame.to_squares((0.5, 6)) == pytest.approx((40, 20))


@pytest.mark.slow
def test_a_building_lies_along_the_grid_of_its_frame(village):
    for building in village.town.buildings[::9]:
        frame = frame_for(village.town, building.id)
        parts = [np.array(list(map(frame.to_squares, points_of(part)))) for part in building.parts]
        assert all((part > 0.9).all() and (part < (frame.columns - 0.9, frame.rows - 0.9)).all() for part in parts)
        corner, way = footprint_of(building)[:2]
        ends = np.array([frame.to_squares(corner), frame.to_squares(np.add(corner, way))])
        assert np.abs(ends[0] - ends[0].round()).max() < 0.01
        assert np.abs(ends[1] - ends[0]).min() < 0.01


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (BattleFrame((0, 0), 0, 9, 20), "10 to 100 squares"),
        (BattleFrame((0, 0), 0, 20, 101), "10 to 100 squares"),
        (BattleFrame((0, float("nan")), 0, 20, 20), "must be numbers"),
    ],
)
def test_a_bad_frame_is_refused(village, frame, words):
    with pytest.raises(GroundplanError, match=words):
        battle_scene(village, frame)


def test_a_town_of_whole_blocks_and_a_missing_building_are_refused(village):
    with pytest.raises(GroundplanError, match="blocks are drawn whole"):
        battle_scene(replace(village, town=replace(village.town, is_coarse=True)), BattleFrame((0, 0), 0, 20, 20))
    with pytest.raises(GroundplanError, match="no building 0"):
        frame_for(village.town, 0)


def test_a_scene_is_measured_in_squares(village):
    frame = frame_for(village.town, village.town.buildings[0].id)
    scene = battle_scene(village, frame)
    assert scene.frame == (0, 0, frame.columns, frame.rows)
    points = np.concatenate(scene.walls)
    assert (points >= 0).all()
    assert (points <= scene.frame[2:]).all()


def test_the_margin_takes_no_sheet_that_the_building_does_not_need(village):
    def sheets(size):
        return min(np.ceil(np.divide(size, sheet)).prod() for sheet in ((7, 10), (10, 7)))

    for building in village.town.buildings:
        frame = frame_for(village.town, building.id)
        points = np.array(list(map(frame.to_squares, points_of(sum(building.parts, ())))))
        covered = np.ceil(points.max(axis=0)) - np.floor(points.min(axis=0))
        assert sheets((frame.columns, frame.rows)) <= sheets(np.maximum(covered + 2, 10))


@pytest.mark.parametrize(("spot", "angle"), [((5.3, 4.9), 36.87), ((7.2, 5.1), -22.62), ((12, 12), 0)])
def test_a_frame_on_open_ground_lies_along_a_building_or_gate_that_is_near(spot, angle):
    barn = Building("barn", ((5, 5, 5.4, 5.3, 5.1, 5.7, 4.7, 5.4),), (5.2, 5.15), "houses")
    town = Town("1", 1, (0, 0, 20, 20), False, (), gates=(Gate((7, 5, 7.24, 4.9)),), buildings=(barn,))
    frame = frame_at(town, spot)
    assert (frame.angle, frame.columns, frame.rows) == (angle, 28, 20)
    assert middle_of(frame) == pytest.approx(spot, abs=0.06)

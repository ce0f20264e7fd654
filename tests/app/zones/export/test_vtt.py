import base64
import json

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QImage

from app.zones.export.request import MapExport
from app.zones.export.vtt import map_vtt
from app.zones.pictures.scene_font import measure
from engine import GroundplanError, read_map
from engine.progress import no_progress
from engine.zones.build_scene import build_scene
from tests.app.pixels import channels_of
from tests.app.zones.export.samples import export, sample, write, written
from tests.support import FIXTURES


def points(line):
    return np.array([(point["x"], point["y"]) for point in line])


def read(path):
    vtt = json.loads(path.read_text())
    return vtt, channels_of(QImage.fromData(base64.b64decode(vtt["image"], validate=True)))


def test_it_has_every_key_and_a_picture_of_exactly_its_grid(tmp_path):
    assert "no walls" in export(sample("districts"), tmp_path / "m.dd2vtt", squares=3, square_pixels=7)
    vtt, picture = read(tmp_path / "m.dd2vtt")
    assert picture.shape[:2] == (672, 672)
    assert vtt | {"image": ""} == {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 96, "y": 96}, "pixels_per_grid": 7},
        "line_of_sight": [],
        "objects_line_of_sight": [],
        "portals": [],
        "lights": [],
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
        "image": "",
    }


@pytest.mark.slow
@pytest.mark.parametrize(("size", "squares"), [(32, 2), (16, 4)])
def test_the_walls_lie_on_the_ink_of_the_picture(size, squares, tmp_path):
    town = sample(size=size, theme="ink", has_wall=True)
    town = written(town, names=dict.fromkeys(town.names, "."), markers=())  # Labels would hide some.
    vtt, picture = read(write(town, tmp_path / "m.dd2vtt", squares=squares, square_pixels=32))
    lines, is_ink = [points(line) * 32 for line in vtt["line_of_sight"]], picture[..., :3].max(axis=2) < 110

    def share_on_ink(middles, shift):
        xs, ys = (middles + shift).astype(int).clip(0, len(picture) - 1).T
        return is_ink[ys, xs].mean()

    sides = np.concatenate([(line[1:] + line[:-1]) / 2 for line in lines if len(line) == 5])
    assert len(sides) > 200
    assert share_on_ink(sides, 0) > 0.9
    assert share_on_ink(sides, (3, 3)) < 0.4
    # The town wall is a pale line between two dark ones, 0.115 of a unit to each side.
    steps = np.concatenate([np.stack([line[:-1], line[1:]], 1) for line in lines if (line[0] != line[-1]).any()])
    steps = steps[np.linalg.norm(steps[:, 1] - steps[:, 0], axis=1) > 100]
    along = (steps[:, 1] - steps[:, 0]) / np.linalg.norm(steps[:, 1] - steps[:, 0], axis=1, keepdims=True)
    for side in (1, -1):
        assert share_on_ink(steps.mean(axis=1), along[:, ::-1] * (side, -side) * 0.115 * 64) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("size", [8, 20, 48, 100])
def test_at_the_usual_size_no_wall_is_short_enough_for_the_importer_to_drop(size):
    vtt = map_vtt(MapExport(sample(size=size, has_wall=True)), no_progress)
    assert vtt.walls.lines
    assert vtt.walls.shortest >= 0.3
    assert vtt.warning == ""


def test_too_few_squares_get_a_note_with_enough(tmp_path):
    note = export(sample(size=8), tmp_path / "m.dd2vtt", squares=1, square_pixels=4)
    enough = int(note.partition("With ")[2].split()[0])
    assert "drop" not in export(sample(size=8), tmp_path / "m.dd2vtt", squares=enough, square_pixels=4)


def walled_town():
    return read_map(FIXTURES / "maps" / "walled-town.groundplan")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "squares"),
    [
        (walled_town, 8),
        (lambda: sample(size=48, has_wall=True, surround="countryside"), 2),
        (lambda: sample(size=48, has_wall=True, surround="countryside"), 1),
        (lambda: sample(size=40, has_wall=True), 3),
    ],
)
def test_it_has_the_screens_houses_and_each_of_its_gates_is_a_gap(make, squares, tmp_path):
    town = make()
    vtt, _ = read(write(town, tmp_path / "m.dd2vtt", squares=squares, square_pixels=2, grid_lines=True))
    plan = build_scene(town, measure).plan
    scale, shift = plan.terrain.unit * squares, (vtt["resolution"]["map_size"]["x"] - town.shape.width * squares) / 2
    lines = [points(line) - shift for line in vtt["line_of_sight"]]
    houses = np.array(lines[: len(plan.houses)])[:, :4]
    assert houses == pytest.approx(plan.houses.corners * scale, abs=0.001)
    assert vtt["portals"] == []
    assert len(plan.wall.gates) >= 1
    wall = shapely.MultiLineString(lines[len(plan.houses) + sum(map(len, plan.markets.landmarks)) :])
    # Room for a token, or at one square a plot for as much of one as the picture shows.
    assert shapely.distance(shapely.points(plan.wall.gates * scale), wall).min() > min(0.499, 0.39 * scale)


@pytest.mark.parametrize("grid", ["hex", "hex-flat"])
def test_hexes_are_refused(grid, tmp_path):
    with pytest.raises(GroundplanError, match=r"only square grids.*PNG"):
        write(sample(grid=grid), tmp_path / "m.dd2vtt")
    assert list(tmp_path.iterdir()) == []

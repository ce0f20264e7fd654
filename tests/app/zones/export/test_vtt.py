import base64
import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QImage

from app.zones.export.request import MapExport, MapOptions
from app.zones.export.vtt import map_vtt
from engine import GroundplanError, read_map
from engine.progress import no_progress
from engine.zones.editing.town import with_town
from engine.zones.town.shapes import TownShapes
from tests.app.pixels import channels_of
from tests.app.zones.export.samples import export, sample, write, written
from tests.support import FIXTURES


def points(line):
    return np.array([(point["x"], point["y"]) for point in line])


def shortest(lines):
    return min(np.linalg.norm(np.diff(line, axis=0), axis=1).min() for line in lines)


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
        return (is_ink[ys, xs] | is_ink[ys - 1, xs - 1] | is_ink[ys - 1, xs] | is_ink[ys, xs - 1]).mean()

    sides = np.concatenate([(line[1:] + line[:-1]) / 2 for line in lines])
    assert len(sides) > 100  # enough for the shares below to mean something
    assert share_on_ink(sides, 0) > 0.75 > 0.55 > share_on_ink(sides, (5, 5))


@pytest.mark.slow
@pytest.mark.parametrize("size", [8, 20, 48])
def test_at_the_usual_size_no_wall_is_short_enough_for_the_importer_to_drop(size):
    vtt = map_vtt(MapExport(sample(size=size, has_wall=True)), no_progress)
    assert vtt.walls.lines
    assert shortest(vtt.walls.lines) >= 0.3
    assert vtt.warning == ""


def test_too_few_squares_get_a_note_with_enough(tmp_path):
    zone_map = with_town(sample(size=8))
    hut = replace(zone_map.town.buildings[0], parts=((0, 0, 0.1, 0, 0.1, 0.1, 0, 0.1),))
    zone_map = replace(zone_map, town=replace(zone_map.town, buildings=(hut,)))
    enough = int(export(zone_map, tmp_path / "m.dd2vtt", squares=1, square_pixels=4).partition("With ")[2].split()[0])
    assert "drop" not in export(zone_map, tmp_path / "m.dd2vtt", squares=enough, square_pixels=4)
    assert shortest([points(line) for line in read(tmp_path / "m.dd2vtt")[0]["line_of_sight"]]) >= 0.3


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
def test_houses_are_closed_no_wall_is_doubled_and_each_gate_lets_a_token_through(make, squares, tmp_path):
    zone_map = with_town(make())
    vtt, _ = read(write(zone_map, tmp_path / "m.dd2vtt", squares=squares, square_pixels=2))
    shapes, shift = TownShapes(zone_map.town), (vtt["resolution"]["map_size"]["x"] / squares - zone_map.shape.width) / 2
    walls = shapely.MultiLineString([points(line) / squares - shift for line in vtt["line_of_sight"]])
    rooms = shapely.get_parts(shapely.polygonize([shapely.node(walls)]))
    houses, around = shapely.STRtree(rooms).query(shapely.point_on_surface(shapes.buildings), "within")
    assert len(houses) == len(shapes.buildings)
    assert shapely.within(rooms[around], shapely.buffer(shapes.buildings[houses], 0.05 + 0.2 / squares)).all()
    assert walls.buffer(0.01).area > 0.018 * walls.length
    assert vtt["portals"] == []
    assert len(shapes.gate_lines) >= 1
    assert shapely.distance(shapely.centroid(shapes.gate_lines), walls).min() * squares > 0.45


@pytest.mark.slow
@pytest.mark.parametrize("size", [32])
def test_blocks_that_are_drawn_whole_have_closed_walls_along_their_roofs(size, monkeypatch):
    monkeypatch.setattr("engine.zones.town.groundwork.MOST_PLOTS_WITH_HOUSES", 0)
    vtt = map_vtt(MapExport(sample(size=size), options=MapOptions(squares=8, square_pixels=2)), no_progress)
    scene = vtt.raster.picture.scene
    assert {block.form for block in scene.town_view.town.blocks} >= {"terraces", "gardens"}
    ground = next(layer for layer in scene.layers if layer.name == "fields")
    inked = np.concatenate([each.shapes for each in ground.figures if getattr(each, "width", 0) == 0.06])
    drawn = shapely.union_all(inked[shapely.get_dimensions(inked) == 2])
    lines = [line / 8 - vtt.grid.margin for line in vtt.walls.lines if (line[0] == line[-1]).all()]
    walled = shapely.union_all([shapely.Polygon(line).buffer(0) for line in lines])
    view = scene.town_view
    houses = shapely.union_all([*view.shapes.buildings, *view.blocks("temple", "yard", "chapel yard")])
    assert drawn.area > 50
    assert ((drawn ^ walled) - houses).area < 0.03 * drawn.area


@pytest.mark.parametrize("grid", ["hex", "hex-flat"])
def test_hexes_are_refused(grid, tmp_path):
    with pytest.raises(GroundplanError, match=r"only square grids.*PNG"):
        write(sample(grid=grid), tmp_path / "m.dd2vtt")
    assert list(tmp_path.iterdir()) == []

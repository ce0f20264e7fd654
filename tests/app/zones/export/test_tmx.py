import subprocess
from collections import Counter

import numpy as np
import pytest
import pytiled_parser
import shapely
from PySide6.QtGui import QColor, QImage

from app.zones.export import tmx
from engine import GroundplanError
from engine.zones.editing.town import with_town
from engine.zones.town.shapes import TownShapes
from tests.app.pixels import pixels_of, plot_colours
from tests.app.zones.export.samples import GRIDS, export, sample, write, written


def picture(path, colour, size=(50, 30), kind=QImage.Format.Format_RGB32):
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    assert image.convertToFormat(kind).save(str(path))
    return path


def layers(path):
    return {layer.name: layer for layer in pytiled_parser.parse_map(path).layers}


def tile_middles(path):
    """In pixels, as Tiled lays its tiles: xs and ys, each like the grid."""
    tiled = pytiled_parser.parse_map(path)
    (width, height), (rows, columns) = tiled.tile_size, np.indices(tiled.map_size[::-1])
    if tiled.stagger_axis == "x":
        return columns * (width + tiled.hex_side_length) // 2 + width // 2, (2 * rows + 1 + columns % 2) * height // 2
    if tiled.stagger_axis == "y":
        return (2 * columns + 1 + rows % 2) * width // 2, rows * (height + tiled.hex_side_length) // 2 + height // 2
    return columns * width + width // 2, rows * height + height // 2


@pytest.mark.parametrize("seed", ["one", "two"])
def test_a_terrain_tile_has_its_types_number_in_every_roll(seed, tmp_path):
    zone_map = sample("plots", seed=seed)
    path = write(zone_map, tmp_path / "m.tmx")
    numbers = {"Nature": 100_001, "Urban": 100_002, "Commercial": 100_003, None: 0}
    types = zone_map.type_names()
    assert layers(path)["Terrain"].data == [
        [numbers[types.get(each)] for each in row] for row in zone_map.grid.tolist()
    ]
    tiles = pytiled_parser.parse_map(path).tilesets[100_001].tiles
    assert [tile.properties["type"] for tile in tiles.values()] == ["Nature", "Urban", "Commercial"]


@pytest.mark.parametrize("grid", GRIDS)
def test_tiled_draws_the_users_art_at_the_chosen_size(grid, tmp_path, tool):
    zone_map = written(sample("plots", grid), markers=())
    images = (("nature", picture(tmp_path / "a.png", "#112233")), ("Urban", picture(tmp_path / "b.bmp", "#aa00aa")))
    path = write(zone_map, tmp_path / "m.tmx", tile_pixels=20, tile_images=images)
    subprocess.run([tool("tmxrasterizer"), path, tmp_path / "out.png"], check=True, capture_output=True)
    assert min(pytiled_parser.parse_map(path).tile_size) == 20
    wanted, terrain = plot_colours(zone_map, "#000000"), np.array(layers(path)["Terrain"].data)
    wanted[terrain == 100_001], wanted[terrain == 100_002] = 0x112233, 0xAA00AA
    drawn, (xs, ys) = pixels_of(tmp_path / "out.png"), tile_middles(path)
    for shift in (0, 6, -6):  # Square art on a hex would cover its neighbours here.
        assert (drawn[ys + shift, xs - shift] == wanted).all()
    assert layers(path)["Zones"].data == zone_map.grid.tolist()


@pytest.mark.parametrize("grid", GRIDS)
def test_zones_roads_and_markers_are_named_objects_on_their_tiles(grid, tmp_path):
    zone_map = sample("plots", grid)
    zone_map = written(zone_map, names=zone_map.names | {2: '<"&>'})
    path = write(zone_map, tmp_path / "m.tmx", tile_pixels=18, secrets=True)
    found, (xs, ys) = layers(path), tile_middles(path)
    covered, names = np.zeros(zone_map.grid.shape, int), {}
    for each in found["Zone outlines"].tiled_objects:
        is_inside = shapely.contains_xy(shapely.Polygon(np.add(each.points, each.coordinates)), xs, ys)
        covered += is_inside * each.properties["zone_id"] * {"zone": 1, "hole": -1}[each.class_]
        names |= {each.properties["zone_id"]: each.name} if each.class_ == "zone" else {}
    assert (covered == zone_map.grid).all()
    assert names == zone_map.names
    assert found["Zone outlines"].tiled_objects[0].properties["note"] == "Wolves den here."

    def zone_under(x, y):
        return zone_map.grid.flat[np.hypot(xs - x, ys - y).argmin()]

    roads = found["Roads"].tiled_objects
    assert all(each.name for each in roads)
    assert np.mean([zone_under(*each.coordinates) != 0 for each in roads]) > 0.6
    [marker] = found["Markers"].tiled_objects
    assert marker.name == "The Drowned Rat"
    column, row = zone_map.shape.plot_at(zone_map.writing.markers[0].spot)
    assert np.hypot(xs[row, column] - marker.coordinates.x, ys[row, column] - marker.coordinates.y) < 11
    ids = Counter(
        each.id for name in ("Zone outlines", "Roads", "Places", "Markers") for each in found[name].tiled_objects
    )
    assert sorted(ids.elements()) == list(range(1, pytiled_parser.parse_map(path).next_object_id))


def test_the_roads_and_places_are_those_of_the_town(tmp_path):
    zone_map = with_town(sample(surround="countryside", has_wall=True))
    found, shapes = layers(write(zone_map, tmp_path / "m.tmx")), TownShapes(zone_map.town)
    roads = found["Roads"].tiled_objects
    lines = [shapely.LineString(np.add(each.points, each.coordinates) / 32) for each in roads]
    assert shapely.equals_exact(lines, shapes.street_lines, 0.002).all()
    assert {each.name for each in roads} >= set(zone_map.street_names.values()) != set()
    outlines = {each.name: shape for each, shape in zip(zone_map.town.buildings, shapes.buildings, strict=True)}
    places = found["Places"].tiled_objects
    assert {(each.name, each.properties["use"]) for each in places} == {
        (place.name, place.use) for place in zone_map.places.values()
    }
    for each in places:
        assert (
            outlines[each.name].hausdorff_distance(shapely.Polygon(np.add(each.points, each.coordinates) / 32)) < 0.01
        )


def test_the_users_art_is_not_replaced_even_under_the_tilesets_name(tmp_path):
    art = picture(tmp_path / "m-terrain.png", "red")
    before = art.read_bytes()
    assert "uses m-terrain-2.png" in export(sample("plots"), tmp_path / "m.tmx", tile_images=(("Urban", art),))
    assert art.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["Indexed8", "Grayscale8", "Grayscale16", "RGBA64", "ARGB32", "Mono"])
def test_a_picture_is_read_however_it_was_saved_or_named(kind, tmp_path):
    art = picture(tmp_path / "a.png", "black", kind=QImage.Format[f"Format_{kind}"]).rename(tmp_path / "ñ =.JPG")
    write(sample("plots", size=12), tmp_path / "m.tmx", tile_images=(("Nature", art),))
    assert (pixels_of(tmp_path / "m-terrain.png")[:, :32] == 0).all()


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("Nature", lambda path: None, "no such file"),
        ("Nature", lambda path: path.mkdir(), "not a file"),
        ("Nature", lambda path: path.write_text("grass"), "Save it as PNG"),
        ("Nature", lambda path: path.write_bytes(picture(path, "red").read_bytes()[:70]), "damaged"),
        ("Nature", lambda path: picture(path, "red", (4097, 1)), "4,096 pixels"),
        ("Nature", lambda path: path.write_bytes(bytes(20_000)), "over the limit"),
        ("Swamp", lambda path: picture(path, "red"), "no type “Swamp”.*Nature, Urban or Commercial"),
    ],
)
@pytest.mark.qt_log_ignore("libpng")
def test_a_bad_picture_is_refused_and_nothing_is_written(name, make, words, tmp_path, monkeypatch):
    monkeypatch.setattr(tmx, "MAX_IMAGE_BYTES", 10_000)
    make(tmp_path / "art.png")
    with pytest.raises(GroundplanError, match=words):
        write(sample("plots", size=12), tmp_path / "m.tmx", tile_images=((name, tmp_path / "art.png"),))
    assert list(tmp_path.glob("m*")) == []


def test_hexes_of_an_odd_size_are_refused(tmp_path):
    with pytest.raises(GroundplanError, match="even number, such as 34"):
        write(sample("plots", "hex"), tmp_path / "m.tmx", tile_pixels=33)

import subprocess
from math import ceil, sqrt
from xml.etree import ElementTree

import numpy as np
import pytest
import pytiled_parser
import shapely
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.painting import png
from app.painting.pages import page_image
from app.zones.export.formats import MAP_FORMATS, VTT
from app.zones.export.pdf import map_pages
from app.zones.export.pdf_tiles import page_tiles
from app.zones.export.plots_picture import PlotsPicture
from app.zones.export.request import MapExport, MapOptions, check_plot_pixels, png_size
from engine import GroundplanError, MapSettings, generate_map
from engine.zones.editing.whole_zones import blank_map
from engine.zones.players import player_types
from engine.zones.zone_map import survey
from tests.app.pixels import at_centres, at_points, pixels_of, plot_colours, rgb
from tests.app.zones.export.samples import write

pytestmark = pytest.mark.usefixtures("qapp")

GREEN = rgb(MapSettings().types[0].colour)


@pytest.fixture(params=["hex", "hex-flat"])
def grid(request):
    return request.param


@pytest.fixture(params=[(22, 13), (9, 20)], ids=["wide", "tall"])
def zone_map(request, grid):
    return generate_map(MapSettings(request.param[0], height=request.param[1], grid=grid), "hexes")


def nature(grid, plots):
    plots = np.array(plots, np.uint16)
    return survey(MapSettings(plots.shape[1], 100, height=len(plots), grid=grid), "", plots, {1: "Nature"})


def as_pointy(pair, grid):
    return tuple(pair[::-1] if grid == "hex-flat" else pair)


def channels(picture):
    return picture[..., None].astype(int) >> np.array([16, 8, 0]) & 0xFF


@pytest.mark.parametrize("cell", [2, 5, 8, 33, 100])
def test_a_png_has_each_hex_in_its_place(zone_map, grid, cell, tmp_path):
    picture = pixels_of(write(zone_map, tmp_path / "m.png", plot_pixels=cell, ids=False))
    rows, columns = as_pointy(zone_map.grid.shape, grid)
    assert as_pointy(picture.shape, grid) == (ceil((3 * rows + 1) / sqrt(12) * cell), ceil((columns + 0.5) * cell))
    assert (at_centres(picture, zone_map.shape, cell) == plot_colours(zone_map)).all()


@pytest.mark.slow
@pytest.mark.parametrize("cell", [1, 4, 7, 13, 30, 90])
def test_a_png_has_no_seams_between_its_strips(zone_map, cell, tmp_path, monkeypatch):
    monkeypatch.setattr(png, "_PIXELS_A_STRIP", 10**8)
    whole = pixels_of(write(zone_map, tmp_path / "m.png", plot_pixels=cell, patterns=True))
    monkeypatch.setattr(png, "_PIXELS_A_STRIP", whole.shape[1] * (cell + 3))
    in_strips = pixels_of(write(zone_map, tmp_path / "m.png", plot_pixels=cell, patterns=True))
    assert abs(channels(whole) - channels(in_strips)).max() <= 8


def test_the_largest_png_is_the_last_that_fits(grid):
    shape = MapSettings(40, grid=grid).shape
    check_plot_pixels(shape.longest_side, 404)
    assert max(png_size(shape, 404)) == 16_362
    with pytest.raises(GroundplanError, match=r"16,403 pixels.* 404 pixels a plot"):
        check_plot_pixels(shape.longest_side, 405)


def test_an_svg_has_one_shape_a_zone_and_looks_like_the_png(zone_map, tmp_path):
    path, extent = write(zone_map, tmp_path / "m.svg", ids=False), zone_map.shape.extent
    shapes = ElementTree.parse(path).findall(".//{*}path")
    assert [shape.get("id") for shape in shapes] == [f"zone-{zone.id}" for zone in zone_map.zones]
    expected = pixels_of(write(zone_map, tmp_path / "m.png", plot_pixels=16, ids=False))
    image = QImage(*expected.shape[::-1], QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter, QRectF(0, 0, 16 * extent.width, 16 * extent.height))
    assert (at_centres(pixels_of(image), zone_map.shape, 16) == plot_colours(zone_map)).all()
    # The PNG moves its lines by up to half a pixel, to keep them crisp.
    assert (abs(channels(pixels_of(image)) - channels(expected)).max(axis=2) < 128).mean() > 0.99


def test_the_svgs_grid_lies_on_the_edges_of_the_hexes(grid, tmp_path):
    full = nature(grid, np.ones((24, 24)))
    extent, image = full.shape.extent, QImage(1600, 1600, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer = QSvgRenderer(str(write(full, tmp_path / "m.svg", ids=False)))
        renderer.render(painter, QRectF(0, 0, 64 * extent.width, 64 * extent.height))
    centres = np.array([full.shape.centre((column + 1, row + 1)) for column, row in np.ndindex(22, 22)])
    for turn in np.radians(np.arange(0, 360, 60)):
        outward = np.array(as_pointy((np.cos(turn), np.sin(turn)), grid))
        assert (at_points(pixels_of(image), centres + 0.5 * outward, 64) != GREEN).all()
        assert (at_points(pixels_of(image), centres + 0.4 * outward, 64) == GREEN).all()


@pytest.mark.slow
def test_the_svgs_grid_stays_small_on_the_largest_map(grid, tmp_path):
    assert write(nature(grid, np.zeros((2048, 2048))), tmp_path / "m.svg").stat().st_size < 400_000


def test_one_page_shows_the_hexes_unstretched(grid):
    full = nature(grid, np.ones((12, 20)))
    green = pixels_of(page_image(map_pages(MapExport(full, "", MapOptions(ids=False, paper="A4"))), 0, 1500)) == GREEN
    # The legend's swatch is green too, but short.
    width, height = (np.ptp(np.flatnonzero(green.sum(axis=axis) > 40)) for axis in (0, 1))
    assert width / height == pytest.approx(full.shape.extent.width / full.shape.extent.height, rel=0.03)


def printed(zone_map, tmp_path, tool, **options):
    """The pages at 100 pixels an inch."""
    path = write(zone_map, tmp_path / "m.pdf", ids=False, **options)
    subprocess.run([tool("pdftoppm"), "-r", "100", "-png", path, tmp_path / "page"], check=True)
    return [pixels_of(page) for page in sorted(tmp_path.glob("page*.png"))]


def test_a_hex_is_a_real_inch_from_flat_to_flat(grid, tmp_path, tool):
    five = nature(grid, np.ones(as_pointy((1, 5), grid)))
    [page] = printed(five, tmp_path, tool, paper="Letter", plot_mm=25.4)
    lengths = [np.ptp(np.flatnonzero((page == GREEN).any(axis=axis))) + 1 for axis in (0, 1)]
    # Less the border, which is a sixteenth of a plot wide.
    assert as_pointy(lengths, grid) == pytest.approx((500 - 7, 115.5 - 9), abs=2.5)


@pytest.mark.slow
def test_the_pages_join_into_the_map(zone_map, tmp_path, tool):
    shape, tiles = zone_map.shape, page_tiles(PlotsPicture(MapExport(zone_map)), "A4", 25.4)
    pages = printed(zone_map, tmp_path, tool, paper="A4", plot_mm=25.4)
    centres = np.array([shape.centre(plot[::-1]) for plot in np.ndindex(zone_map.grid.shape)])
    for offset in ((-0.25, -0.25), (0.25, 0.25), (0.1, -0.38), (-0.38, 0.1)):
        points, seen = centres + offset, np.zeros(shape.area, int)
        for part, page in zip(tiles.values(), pages, strict=True):
            here = ((points > part[:2]) & (points < part[2:])).all(axis=1)
            found = at_points(page, points[here] - part[:2] + 10 / 25.4, 100)
            assert (found == plot_colours(zone_map).ravel()[here]).all()
            seen += here
        assert (seen[zone_map.grid.ravel() != 0] == 1).all()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("plot_mm", [60, 90, 150])
def test_pages_hold_every_part_of_a_hex_once_and_none_is_blank(grid, paper, plot_mm):
    sparse = nature(grid, np.random.default_rng(5).random((12, 11)) < 0.12)
    xs, ys = (np.arange(0.013, length, 0.05) for length in sparse.shape.extent[2:])
    land = sparse.shape.sampled(sparse.grid, xs, ys) != 0
    covered = np.zeros(land.shape, int)
    for part in page_tiles(PlotsPicture(MapExport(sparse)), paper, plot_mm).values():
        here = ((ys >= part.top) & (ys < part.bottom))[:, None] & (xs >= part.left) & (xs < part.right)
        assert land[here].any()
        covered += here
    assert (covered[land] == 1).all()


def test_the_pdf_shows_the_ids_as_text(grid, tmp_path):
    text = PdfReader(write(nature(grid, np.ones((3, 3))), tmp_path / "m.pdf", plot_mm=20)).pages[0].extract_text()
    assert text.partition("Part")[0].count("1") == 9


@pytest.mark.slow
def test_tiled_draws_the_hexes_in_their_places_without_gaps(zone_map, grid, tmp_path, tool):
    path = write(zone_map, tmp_path / "m.tmx", ids=False)
    subprocess.run([tool("tmxrasterizer"), path, tmp_path / "out.png"], check=True, capture_output=True)
    picture, colours = pixels_of(tmp_path / "out.png"), plot_colours(zone_map, "#000000")
    picture, colours = (picture.T, colours.T) if grid == "hex-flat" else (picture, colours)
    assert picture.shape == (28 * len(colours) + 10, 32 * colours.shape[1] + 16)
    rows, columns = np.indices(colours.shape)
    for right, down in ((0, 0), (0, -15), (0, 15), (-13, -7), (13, 7), (13, -7), (-13, 7)):
        assert (picture[28 * rows + 19 + down, 32 * columns + 16 * (rows % 2) + 16 + right] == colours).all()
    write(nature(grid, np.ones((6, 6))), path)
    subprocess.run([tool("tmxrasterizer"), path, tmp_path / "out.png"], check=True, capture_output=True)
    assert pixels_of(tmp_path / "out.png")[20:-20, 20:-20].all()


def test_the_tmx_loads_as_hexagonal(zone_map, grid, tmp_path):
    tiled = pytiled_parser.parse_map(write(zone_map, tmp_path / "m.tmx"))
    assert (tiled.orientation, tiled.stagger_index, tiled.hex_side_length) == ("hexagonal", "odd", 18)
    assert tiled.stagger_axis == {"hex": "y", "hex-flat": "x"}[grid]
    assert as_pointy(tiled.tile_size, grid) == (32, 38)
    assert tiled.layers[0].data == zone_map.grid.tolist()


@pytest.mark.parametrize(
    "export_format", [each for each in MAP_FORMATS if each is not VTT], ids=lambda each: each.suffix
)
@pytest.mark.parametrize("plots", [[[0]], [[1]], [[1] * 40], [[1]] * 40], ids=["empty", "one", "row", "column"])
def test_the_thinnest_maps_export(export_format, grid, plots, tmp_path):
    assert write(nature(grid, plots), tmp_path / f"m{export_format.suffix}", patterns=True).stat().st_size


@pytest.mark.parametrize(
    "export_format", [each for each in MAP_FORMATS if each is not VTT], ids=lambda each: each.suffix
)
def test_a_symmetric_hexagon_exports(export_format, grid, tmp_path):
    settings = MapSettings(max_occupied=100, layout="symmetric", types=player_types(3, 9), grid=grid, hexagon=3)
    assert write(generate_map(settings, "1"), tmp_path / f"m{export_format.suffix}").stat().st_size


def test_a_picture_of_a_hexagon_has_no_grid_lines_outside_it(grid, tmp_path):
    zone_map = blank_map(MapSettings(grid=grid, hexagon=4))
    pixels = pixels_of(QImage(str(write(zone_map, tmp_path / "m.png", plot_pixels=20))))
    ys, xs = np.nonzero(pixels != rgb("#ffffff"))
    assert len(xs) > 37 * 20
    assert shapely.contains_xy(shapely.Polygon(zone_map.shape.outline).buffer(0.15), xs / 20, ys / 20).all()

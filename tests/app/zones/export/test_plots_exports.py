import csv
import re
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import pytiled_parser
from pypdf import PdfReader
from PySide6.QtGui import QImage, QPainter
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtSvg import QSvgRenderer

from app.painting.pages import page_image, page_size, paint_pages
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.pdf import map_pages
from app.zones.export.pdf_tiles import page_tiles
from app.zones.export.plots_picture import PlotsPicture
from app.zones.export.request import MapExport, MapOptions
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.painter import paint_map
from app.zones.pictures.patterns import pattern_tile
from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.progress import no_progress
from engine.zones.editing.retyping import restyle_type
from engine.zones.settings import scaled_to
from engine.zones.zone_map import survey
from tests.app.pixels import pixels_of, plot_colours
from tests.app.zones.export.samples import export, write
from tests.support import AWKWARD_NAMES, StopError, drawn_map, stop_after

pytestmark = pytest.mark.usefixtures("qapp")

MAP = generate_map(seed="export")
WIDE = generate_map(MapSettings(50, height=21), "wide")
TALL = generate_map(MapSettings(21, height=50), "tall")
# A hole, an island in it, and parts that touch only at a corner.
TRICKY = drawn_map("11111.", "1...1.", "1.2.1.", "1...1.", "11111.", "33...1", types={2: "Urban", 3: "Commercial"})
AWKWARD = generate_map(MapSettings(12, types=tuple(ZoneType(name, 1, 1, 9, 9) for name in AWKWARD_NAMES)), '<&"]]>\x01')


def middles(picture, cell):
    return picture[cell // 2 :: cell, cell // 2 :: cell]


@pytest.mark.slow
@pytest.mark.parametrize("cell", [1, 2, 4, 7, 50])
@pytest.mark.parametrize("zone_map", [MAP, WIDE, TALL])
def test_a_png_has_each_plot_in_its_place(zone_map, cell, tmp_path):
    picture = pixels_of(write(zone_map, tmp_path / "m.png", plot_pixels=cell, ids=False))
    assert picture.shape == (zone_map.shape.height * cell, zone_map.shape.width * cell)
    assert (middles(picture, cell) == plot_colours(zone_map)).all()


@pytest.mark.parametrize(
    ("colour", "cell", "border"), [("#5cb868", 4, 0x2E5C34), ("#5cb868", 2, 0x397341), ("#102030", 4, 0x687078)]
)
def test_a_border_between_tiny_plots_is_a_shade_of_the_zones_colour(colour, cell, border):
    art = MapArt(restyle_type(drawn_map("12", "12"), "Nature", "Nature", colour))
    image = QImage(2 * cell, 2 * cell, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_map(painter, art, art.shape.all_plots, cell, PlotOptions(ids=False))
    assert pixels_of(image)[1, cell - 1 : cell + 1].tolist() == [int(colour[1:], 16), border]


def test_two_zones_of_one_type_have_a_border_between_them(tmp_path):
    for cell in (4, 20):
        picture = pixels_of(write(drawn_map("112", "112", "112"), tmp_path / "m.png", plot_pixels=cell, ids=False))
        green = picture[cell + cell // 2] >> 8 & 0xFF
        assert green[2 * cell] < 100 < green[cell]


@pytest.mark.parametrize("settings", [MapSettings(256), MapSettings(640, height=120)])
def test_small_plots_show_each_zones_id_once(settings, tmp_path):
    large = generate_map(replace(settings, types=scaled_to(MapSettings(), 256).types), "labels")
    with_ids, without = (pixels_of(write(large, tmp_path / "m.png", plot_pixels=4, ids=ids)) for ids in (True, False))
    changed = middles(with_ids != without, 4)
    assert set(large.grid[changed].tolist()) >= set(large.type_names())
    assert changed.sum() < 40 * len(large.zones)


def test_all_32_patterns_differ_in_grey_and_reach_the_picture(tmp_path):
    assert len({pixels_of(pattern_tile(index, "#a0a0a0", 12)).tobytes() for index in range(32)}) == 32
    for cell in (3, 16):
        plain, patterned = (
            pixels_of(write(MAP, tmp_path / "m.png", plot_pixels=cell, patterns=on)) for on in (False, True)
        )
        assert 0.03 < (plain != patterned).mean() < 0.4


@pytest.mark.parametrize("zone_map", [MAP, TRICKY, WIDE, TALL])
def test_an_svg_has_one_shape_a_zone_and_looks_like_the_png(zone_map, tmp_path):
    path = write(zone_map, tmp_path / "m.svg", ids=False)
    shapes = ElementTree.parse(path).findall(".//{*}path")
    assert [shape.get("id") for shape in shapes] == [f"zone-{zone.id}" for zone in zone_map.zones]
    image = QImage(16 * zone_map.shape.width, 16 * zone_map.shape.height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    png = pixels_of(write(zone_map, tmp_path / "m.png", plot_pixels=16, ids=False))
    assert (middles(pixels_of(image), 16) == middles(png, 16)).all()
    assert (pixels_of(image) == png).mean() > 0.85


@pytest.mark.slow
@pytest.mark.parametrize("zone_map", [MAP, WIDE])
def test_tiled_draws_the_tmx_like_the_map(zone_map, tmp_path, tool):
    path = write(zone_map, tmp_path / "mi mapa: ñ&.tmx".replace(":", "" if tmp_path.drive else ":"), ids=False)
    subprocess.run([tool("tmxrasterizer"), path, tmp_path / "out.png"], check=True, capture_output=True)
    assert (middles(pixels_of(tmp_path / "out.png"), 32) == plot_colours(zone_map, "#000000")).all()


def test_the_tmx_loads_with_its_properties(tmp_path):
    tiled = pytiled_parser.parse_map(write(AWKWARD, tmp_path / "m.tmx", secrets=True))
    assert tiled.layers[0].data == AWKWARD.grid.tolist()
    assert tiled.properties["seed"] == '<&"]]>\ufffd'
    tiles = tiled.tilesets[1].tiles
    assert [tiles[zone.id - 1].properties for zone in AWKWARD.zones] == [
        {"type": zone.type, "zone_id": zone.id} for zone in AWKWARD.zones
    ]


def tileset_of(path):
    return ElementTree.parse(path).find(".//image").get("source")


def test_a_tmx_replaces_its_own_tileset_without_a_word(tmp_path):
    path, tiles = write(TRICKY, tmp_path / "m.tmx"), tmp_path / "m-tiles.png"
    first = tiles.read_bytes()
    assert export(MAP, path) is None
    assert sorted(tmp_path.iterdir()) == [tmp_path / "m-terrain.png", tiles, path]
    assert tiles.read_bytes() != first
    assert not QImage(str(tiles)).isNull()


def repaint(path):
    """As an editor does that keeps a picture's texts."""
    image = QImage(str(path))
    image.setPixel(0, 0, 0xFF123456)
    image.save(str(path))
    assert b"Groundplan" in path.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    "make_it_theirs",
    [
        repaint,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes().replace(b"IDAT", b"IDAU", 1)),
        lambda path: write(TRICKY, path),
        lambda path: write(TRICKY, path.with_name("other.tmx")).with_name("other-tiles.png").replace(path),
    ],
    ids=["repainted", "empty", "one byte", "an exported picture", "another map's tileset"],
)
def test_a_tmx_leaves_a_tileset_that_is_not_ours_and_reuses_the_one_beside_it(make_it_theirs, tmp_path):
    path, tiles = write(TRICKY, tmp_path / "m.tmx"), tmp_path / "m-tiles.png"
    make_it_theirs(tiles)
    theirs = tiles.read_bytes()
    for zone_map in (MAP, TRICKY):
        note = export(zone_map, path)
        assert note.endswith("The map uses m-tiles-2.png instead.")
        assert tileset_of(path) == "m-tiles-2.png"
    assert tiles.read_bytes() == theirs
    assert sorted(each.name for each in tmp_path.glob("m-tiles*")) == ["m-tiles-2.png", "m-tiles.png"]


def test_a_tmx_passes_over_a_folder_and_an_edited_second_tileset(tmp_path):
    (tmp_path / "m-tiles.png").mkdir()
    repaint(tmp_path / tileset_of(write(MAP, tmp_path / "m.tmx")))
    assert tileset_of(write(MAP, tmp_path / "m.tmx")) == "m-tiles-3.png"


def test_names_stay_text_in_svg_pdf_and_csv(tmp_path):
    svg = ElementTree.parse(write(AWKWARD, tmp_path / "m.svg", "<b>x</b>", patterns=True, secrets=True))
    assert [shape.get("data-type") for shape in svg.findall(".//{*}path")] == AWKWARD_NAMES
    assert svg.find("{*}title").text == "<b>x</b>"
    text = PdfReader(write(AWKWARD, tmp_path / "m.pdf", "<i>y</i>")).pages[0].extract_text()
    assert all(name in text for name in [*AWKWARD_NAMES[:4], "<i>y</i>"])
    rows = list(csv.reader(write(AWKWARD, tmp_path / "m.zones.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[1] for row in rows[1:4]] == ["<b>x</b>", "'=1+1", "a/../b"]
    assert (np.loadtxt(write(AWKWARD, tmp_path / "m.csv"), delimiter=",") == AWKWARD.grid).all()


@pytest.mark.parametrize("zone_map", [MAP, WIDE, TALL])
def test_tiled_pages_cover_the_land_once_and_skip_blank_ones(zone_map, tmp_path):
    tiles, covered = page_tiles(PlotsPicture(MapExport(zone_map)), "A4", 25), zone_map.shape.empty_grid()
    for part in tiles.values():
        block = zone_map.shape.plots_under(part)
        assert zone_map.shape.bounds(block) == part
        assert block.cut_from(zone_map.grid).any()
        block.cut_from(covered)[:] += 1
    assert (covered[zone_map.grid != 0] == 1).all()
    assert len(PdfReader(write(zone_map, tmp_path / "m.pdf", paper="A4", plot_mm=25)).pages) == len(tiles)


def test_too_many_pages_are_refused_with_a_size_that_works(tmp_path):
    with pytest.raises(GroundplanError, match=r"the limit is 200\. Use plots of \d+ mm") as refusal:
        write(MAP, tmp_path / "big.pdf", plot_mm=150)
    fitting = int(re.search(r"(\d+) mm", str(refusal.value))[1])
    assert 100 < map_pages(MapExport(MAP, "", MapOptions(plot_mm=fitting))).count <= 200


@pytest.mark.parametrize("zone_map", [WIDE, TALL])
def test_one_page_shows_a_map_that_is_not_square_whole_and_unstretched(zone_map):
    full = survey(zone_map.settings, "full", np.ones_like(zone_map.grid), {1: "Nature"})
    page = pixels_of(page_image(map_pages(MapExport(full, "", MapOptions(ids=False, paper="A4"))), 0, 1000))
    green = page == plot_colours(full)[0, 0]
    # The legend's swatch is green too, but short.
    width, height = (np.ptp(np.flatnonzero(green.sum(axis=axis) > 100)) for axis in (0, 1))
    assert width / height == pytest.approx(full.shape.width / full.shape.height, rel=0.03)


@pytest.mark.parametrize("by_printer", [False, True])
def test_a_plot_is_a_real_inch_on_paper(tmp_path, tool, by_printer):
    path, options = tmp_path / "m.pdf", {"paper": "Letter", "plot_mm": 25.4, "ids": False}
    if by_printer:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setOutputFileName(str(path))
        printer.setPageSize(page_size("Letter"))
        printer.setFullPage(True)
        paint_pages(map_pages(MapExport(TRICKY, "", MapOptions(**options))), printer, no_progress)
    else:
        write(TRICKY, path, **options)
    subprocess.run([tool("pdftoppm"), "-r", "100", "-png", "-singlefile", path, tmp_path / "page"], check=True)
    page = pixels_of(tmp_path / "page.png")
    assert page.shape == (1100, 850)
    assert (middles(page[39:639, 39:639], 100) == plot_colours(TRICKY)).all()
    green = np.flatnonzero(page[89] == plot_colours(TRICKY)[0, 0])
    assert green[-1] - green[0] == pytest.approx(500 - 7, abs=3)


@pytest.mark.parametrize("export_format", MAP_FORMATS, ids=lambda each: each.suffix)
def test_a_failed_or_cancelled_export_leaves_the_old_file_and_no_litter(export_format, tmp_path, disk_with_room_for):
    (path := tmp_path / f"m{export_format.suffix}").write_text("old")
    with disk_with_room_for(60), pytest.raises(GroundplanError, match="disk is full"):
        write(MAP, path)
    if export_format.suffix != ".zones.csv":  # It is written in one go.
        with pytest.raises(StopError):
            write(MAP, path, progress=stop_after(1))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.parametrize("export_format", MAP_FORMATS, ids=lambda each: each.suffix)
@pytest.mark.parametrize("percent", [0, 100])
def test_an_empty_or_one_plot_map_exports(export_format, percent, tmp_path):
    tiny = generate_map(MapSettings(1, percent, types=(replace(MAP.settings.types[0], min_zones=percent // 100),)))
    assert write(tiny, tmp_path / f"m{export_format.suffix}", patterns=True).stat().st_size

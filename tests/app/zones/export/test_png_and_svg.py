import subprocess
import unicodedata
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from app.zones.export import raster
from app.zones.export.request import MapExport, MapOptions
from app.zones.export.scene_picture import ScenePicture, export_scene
from engine import MapSettings, ZoneType
from engine.progress import no_progress
from engine.zones.build_scene import MapScene
from engine.zones.drawing.geometry import as_shapes
from engine.zones.drawing.scene import Fill, Layer
from engine.zones.drawing.text import Text
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import land_bounds
from engine.zones.settings import MAX_SIZE, MAX_TYPES
from engine.zones.zone_map import survey
from tests.app.pixels import at_centres, channels_of, pixels_of, plot_colours, rgb, share_unlike
from tests.app.zones.export.samples import GRIDS, export, sample, write, written
from tests.support import StopError, stop_after

INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"


@pytest.fixture
def rendered(tool, tmp_path, monkeypatch):
    """By librsvg, which takes fonts only from the system. So it is shown our folder."""
    settings = tmp_path / "fonts.conf"
    folder = files("resources") / "fonts"
    settings.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")

    def render(svg, zoom):
        with monkeypatch.context() as patch:
            patch.setenv("FONTCONFIG_FILE", str(settings))
            subprocess.run([tool("rsvg-convert"), "-z", str(zoom), "-o", tmp_path / "svg.png", svg], check=True)
        return tmp_path / "svg.png"

    return render


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "grid", "options"),
    [("town", "square", {}), ("town", "hex", {"background": False, "grid_lines": True}), ("districts", "hex-flat", {})],
)
def test_another_renderer_draws_the_svg_like_the_png(style, grid, options, rendered, tmp_path):
    zone_map = sample(style, grid, has_wall=True)
    png = write(zone_map, tmp_path / "m.png", plot_pixels=32, **options)
    drawn = rendered(write(zone_map, tmp_path / "m.svg", **options), 2)
    assert pixels_of(drawn).shape == pytest.approx(pixels_of(png).shape, abs=1)
    assert share_unlike(drawn, png) < 0.006


@pytest.mark.parametrize(("name", "pieces"), [("Crooked <Lane> & Cafe\u0301", 21), ("شارع السوق القديم", 1)])
def test_a_curved_name_shows_in_another_renderer_and_stays_text(name, pieces, rendered, tmp_path, monkeypatch):
    curve = tuple((8 + 9 * np.sin(angle), 12 - 9 * np.cos(angle)) for angle in np.linspace(-0.6, 0.6, 30))
    text = Text((name,), Rectangle(2, 2, 14, 6), 0.9, "#000000", "#ffffff", True, spacing=0.04, curve=curve)
    layers = Layer("paper", (Fill(as_shapes(shapely.box(0, 0, 16, 8)), "#ffffff"),)), Layer("names", (), (text,))
    scene = MapScene(Rectangle(0, 0, 16, 8), "#ffffff", layers)
    for module in ("svg", "scene_picture"):
        monkeypatch.setattr(f"app.zones.export.{module}.export_scene", lambda *_: scene)
    svg = write(sample(size=8), tmp_path / "m.svg")
    words = [each.text for each in ElementTree.parse(svg).findall(".//{*}text")][-pieces:]
    assert "".join(words) == unicodedata.normalize("NFC", name)
    ink = channels_of(rendered(svg, 4))[..., 0] < 128
    assert ink.sum() > 500
    if pieces > 1:
        wanted = channels_of(write(sample(size=8), tmp_path / "m.png", plot_pixels=64))[..., 0] < 128
        assert (ink & wanted).sum() > 0.6 * (ink | wanted).sum()


def test_the_svg_has_a_layer_for_each_of_the_scene_and_keeps_text_as_text(tmp_path):
    name = '</text>&"x"'
    zone_map = written(sample(), title="<b>&\x01", names=sample().names | {1: name})
    svg = ElementTree.parse(write(zone_map, tmp_path / "m.svg", secrets=True))
    layers = svg.findall("{*}g")
    assert [each.get("id") for each in layers] == [
        each.name for each in export_scene(MapExport(zone_map), no_progress).layers
    ]
    assert {each.get(f"{INKSCAPE}groupmode") for each in layers} == {"layer"}
    assert {"Roads", "Buildings", "Scale bar"} < {each.get(f"{INKSCAPE}label") for each in layers}
    assert {name, "<b>&\ufffd", "The Drowned Rat"} < {each.text for each in svg.findall(".//{*}text")}
    assert svg.findall(".//{*}image") == []
    assert svg.find(".//{*}style").text.count("data:font/ttf;base64,AAEAAA") == 2


def test_strips_leave_no_seams(tmp_path, monkeypatch):
    whole = write(sample(), tmp_path / "whole.png", pixels=700)
    monkeypatch.setattr(ScenePicture, "strip_pixels", 70_000)
    assert max(pixels_of(whole).shape) == 700
    assert share_unlike(write(sample(), tmp_path / "strips.png", pixels=700), whole, by=24) < 0.0005


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("cell", [4, 14])
def test_without_background_the_empty_plots_are_clear_and_the_rest_is_the_same(grid, cell, tmp_path):
    zone_map, options = sample("plots", grid), {"plot_pixels": cell, "ids": False, "grid_lines": False}
    clear = channels_of(write(zone_map, tmp_path / "clear.png", background=False, **options))
    assert ((at_centres(clear[..., 3], zone_map.shape, cell) == 255) == (zone_map.grid != 0)).all()
    assert clear[0, 0, 3] == 0
    on_white = clear[..., :3] * clear[..., 3:] / 255 + 255 - clear[..., 3:]
    assert abs(on_white - channels_of(write(zone_map, tmp_path / "white.png", **options))[..., :3]).max() < 2


@pytest.mark.parametrize("style", ["districts", "town"])
def test_without_background_the_sea_is_clear(style, tmp_path):
    alpha = channels_of(write(sample(style), tmp_path / "m.png", pixels=300, background=False))[..., 3]
    assert alpha[0, 0] == 0
    assert 0.2 < (alpha == 255).mean() < 0.8


def test_plots_can_be_cropped_and_get_a_legend_below(tmp_path):
    zone_map, options = sample("plots"), {"plot_pixels": 20, "ids": False, "crop": "land"}
    land = land_bounds(zone_map.grid).cut_from(plot_colours(zone_map))
    assert land.size < zone_map.grid.size
    bare = pixels_of(write(zone_map, tmp_path / "bare.png", **options))
    assert bare[10::20, 10::20].tolist() == land.tolist()
    picture = pixels_of(write(zone_map, tmp_path / "legend.png", legend=True, **options))
    assert (picture[: len(bare)] == bare).all()
    assert {rgb(kind.colour) for kind in zone_map.settings.types} < set(picture[len(bare) :].ravel().tolist())


def test_the_largest_map_with_the_longest_legend_still_gets_a_pixel_a_plot():
    types = tuple(ZoneType(f"{number} {'x' * 30}", 0, 1, 1, 1) for number in range(MAX_TYPES))
    settings = MapSettings(MAX_SIZE, types=types)
    empty = survey(settings, "", settings.shape.empty_grid(), {})
    assert raster.map_raster(MapExport(empty, "", MapOptions(legend=True)), no_progress).size[0] == MAX_SIZE


def test_the_svg_of_plots_has_the_same_frame_as_the_png(rendered, tmp_path):
    zone_map, options = sample("plots"), {"ids": False, "crop": "land", "legend": True, "background": False}
    png = write(zone_map, tmp_path / "m.png", plot_pixels=16, **options)
    drawn = rendered(write(zone_map, tmp_path / "m.svg", **options), 1)
    assert pixels_of(drawn).shape == pixels_of(png).shape
    assert share_unlike(drawn, png) < 0.03


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".dd2vtt", ".tmx"])
def test_a_town_that_is_cancelled_late_leaves_the_old_file_and_no_litter(suffix, tmp_path):
    zone_map, reports, options = sample(size=12), [], {"pixels": 200, "square_pixels": 2}
    (tmp_path / "whole").mkdir()
    export(zone_map, tmp_path / "whole" / f"m{suffix}", progress=reports.append, **options)
    (path := tmp_path / f"m{suffix}").write_text("old")
    with pytest.raises(StopError):
        export(zone_map, path, progress=stop_after(len(reports) - 1), **options)
    assert sorted(tmp_path.iterdir()) == [path, tmp_path / "whole"]
    assert path.read_text() == "old"


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("background", [True, False])
def test_the_windows_picture_of_plots_has_a_blank_margin(grid, background, tmp_path):
    path = write(
        sample("plots", grid, size=12), tmp_path / "m.png", is_from_window=True, pixels=400, background=background
    )
    picture = channels_of(path)
    rim = np.concatenate([side.reshape(-1, 4) for side in (picture[:6], picture[-6:], picture[:, :6], picture[:, -6:])])
    assert (rim == (255 if background else 0)).all()


@pytest.mark.parametrize("size", [8, 64, 170, 1000, MAX_SIZE])
def test_the_windows_usual_picture_lies_between_small_and_large(size):
    settings = MapSettings(size)
    empty = survey(settings, "", settings.shape.empty_grid(), {})
    exports = (MapExport(empty, "", MapOptions(pixels=pixels, is_from_window=True)) for pixels in (1200, None, 4000))
    widths = [raster.map_raster(each, no_progress).size[0] for each in exports]
    assert widths == sorted(widths)
    assert widths[1] > 2000

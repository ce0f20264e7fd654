import re
from dataclasses import replace

import numpy as np
import pytest

from app.zones.export import tabletops
from app.zones.export.raster import map_raster
from app.zones.export.request import MAX_PNG_SIDE, MapExport, MapOptions, png_size
from app.zones.export.tabletops import (
    TABLETOPS,
    UNIVERSAL,
    Tabletop,
    grid_advice,
    name_ending,
    size_warning,
    table_grid,
)
from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.progress import no_progress
from engine.zones.appearance import STYLES, Drawing
from engine.zones.settings import MAX_SIZE
from engine.zones.zone_map import ZoneMap
from tests.app.pixels import at_centres, pixels_of, plot_colours
from tests.app.zones.export.samples import GRIDS, export, sample


def built_to_the_rim(grid):
    settings = MapSettings(44, 100, types=(ZoneType("Houses", 6, 6, 1760, 1760),), height=40, grid=grid)
    town = replace(generate_map(settings, "rim"), drawing=Drawing("town", has_wall=True))
    return MapExport(town, "", MapOptions(tabletop="roll20"))


@pytest.mark.slow
@pytest.mark.parametrize("grid", GRIDS)
def test_a_town_that_fills_its_map_stands_clear_of_the_pictures_edge(grid):
    scene = map_raster(built_to_the_rim(grid), no_progress).picture.scene
    view, names = scene.town_view, np.reshape([text.box for text in scene.texts if not text.curve], (-1, 2))
    on_map = view.terrain.zone_at(view.shapes.doors) != 0
    points = np.concatenate([view.shapes.doors[on_map], view.shapes.towers, names])
    assert (points.min(axis=0) - scene.frame[:2]).min() > 0.5
    assert (scene.frame[2:] - points.max(axis=0)).min() > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("grid", GRIDS)
def test_a_towns_plots_lie_on_the_grid_that_is_named(grid):
    town = built_to_the_rim(grid)
    frame, table = map_raster(town, no_progress).picture.frame, table_grid(town, TABLETOPS["roll20"])
    assert (frame.width, frame.height) == pytest.approx(table.shape.extent[2:])
    for plot in ((0, 0), (1, 1), (43, 39)):
        in_picture = np.subtract(town.zone_map.shape.centre(plot), frame[:2])
        assert table.shape.centre(table.shape.plot_at(in_picture)) == pytest.approx(tuple(in_picture))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("name", "pixels"), [("roll20", 70), ("foundry", 100), ("owlbear", 70)])
def test_a_tabletops_picture_has_each_plot_on_its_grid(grid, name, pixels, tmp_path):
    zone_map = sample("plots", grid, size=12)
    note = export(zone_map, tmp_path / "m.png", tabletop=name, ids=False, crop="land", legend=True)
    picture, extent = pixels_of(tmp_path / "m.png"), zone_map.shape.extent
    assert picture.shape == pytest.approx((extent.height * pixels, extent.width * pixels), abs=0.999)
    assert (at_centres(picture, zone_map.shape, pixels) == plot_colours(zone_map)).all()
    assert re.search(f"12 × 12 (squares|hexes) of {pixels} pixels", note)


def test_a_towns_plot_spans_several_squares_and_owlbear_gets_them_in_the_name(tmp_path):
    grid = table_grid(MapExport(sample(size=64)), TABLETOPS["owlbear"])
    assert (grid.columns, grid.square_pixels) == (144, 56)
    options = {"tabletop": "owlbear", "squares": 3, "square_pixels": 5}
    assert "Name it m_114x114.png" in export(sample(), tmp_path / "m.png", **options)
    assert pixels_of(tmp_path / "m.png").shape == (570, 570)
    assert "Name it" not in export(sample(), tmp_path / "m_114x114.png", **options)


def test_a_picture_over_roll20s_limit_is_made_smaller_unless_its_size_was_chosen(tmp_path, monkeypatch):
    monkeypatch.setitem(tabletops.TABLETOPS, "roll20", Tabletop("Roll20", 20, most_megabytes=0.1))
    note = export(sample(), path := tmp_path / "m.png", tabletop="roll20", squares=1)
    assert 30_000 < path.stat().st_size <= 100_000
    assert f"38 × 38 squares of {len(pixels_of(path)) // 38} pixels." in note
    assert "The picture was made smaller" in note
    assert "it is over" in export(sample(), path, tabletop="roll20", squares=1, square_pixels=20)
    assert len(pixels_of(path)) == 760


def test_roll20_keeps_its_own_pixels_while_a_plot_can_have_fewer_squares(tmp_path, monkeypatch):
    monkeypatch.setitem(tabletops.TABLETOPS, "roll20", Tabletop("Roll20", 10, 1300, most_megabytes=0.3))
    note = export(sample(), path := tmp_path / "m.png", tabletop="roll20")
    assert path.stat().st_size <= 300_000
    columns = len(pixels_of(path)) // 10
    assert columns < 4 * 38
    assert f"{columns} × {columns} squares of 10 pixels. A square is {20 * 38 / columns:.3g} m" in note


def test_too_large_a_grid_is_refused_with_a_size_that_works():
    options = MapOptions(squares=4, square_pixels=140)
    with pytest.raises(GroundplanError, match="at most 107 pixels a square, or fewer squares"):
        table_grid(MapExport(sample(), "", options), TABLETOPS["roll20"])


def blank(width, height=None, grid="square", style="town", **options):
    """A grid needs only the map's shape and style."""
    settings = MapSettings(width, height=height or width, grid=grid)
    zone_map = ZoneMap(settings, "", (), np.zeros((1, 1), np.uint16), drawing=Drawing(style))
    return MapExport(zone_map, "", MapOptions(**options))


def every_size(grid, style):
    for side in range(1, MAX_SIZE + 1):
        yield from (blank(side, side, grid, style), blank(side, max(1, side // 3), grid, style))


@pytest.mark.slow
@pytest.mark.parametrize("style", ["plots", "town"])
@pytest.mark.parametrize("grid", GRIDS)
def test_the_limits_of_owlbear_and_roll20_hold_at_every_size(grid, style):
    for each in every_size(grid, style):
        for tabletop in (TABLETOPS["owlbear"], UNIVERSAL):
            table = table_grid(each, tabletop)
            width, height = png_size(table.shape, table.plot_pixels)
            assert max(width, height) <= 8192
            assert width * height <= 67_000_000
            assert size_warning(table, tabletop) == ""
        table = table_grid(each, TABLETOPS["roll20"])
        assert max(png_size(table.shape, table.plot_pixels)) <= MAX_PNG_SIDE
        assert (table.square_pixels == 70) != ("stretch" in grid_advice(table, TABLETOPS["roll20"]))


@pytest.mark.slow
@pytest.mark.parametrize("style", ["plots", "town"])
@pytest.mark.parametrize("grid", GRIDS)
def test_foundry_gets_20_pixels_at_every_size_or_a_refusal_with_a_size_that_works(grid, style):
    refusals = {}
    for each in every_size(grid, style):
        try:
            table = table_grid(each, TABLETOPS["foundry"])
        except GroundplanError as error:
            refusals[each.full_map.shape.width] = str(error)
        else:
            assert table.square_pixels >= 20
            assert max(png_size(table.shape, table.plot_pixels)) <= MAX_PNG_SIDE
    [fitting] = {re.search(r"needs at least 20 pixels.* up to (\d+) plots", words)[1] for words in refusals.values()}
    assert 700 < int(fitting) < min(refusals)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("foundry", {"square_pixels": 19}, "at least 20 pixels a square. Use that many"),
        ("foundry", {"squares": 32}, "at least 20 pixels a square.*16,384. Use fewer squares a plot"),
        ("foundry", {"squares": 32, "square_pixels": 50}, "16,384. Use fewer squares a plot"),
    ],
)
def test_a_choice_that_the_program_cannot_take_is_refused(name, options, words):
    with pytest.raises(GroundplanError, match=words):
        table_grid(blank(64, **options), TABLETOPS[name])


def test_so_many_squares_that_owlbear_could_not_have_a_pixel_for_each_are_refused():
    with pytest.raises(GroundplanError, match=r"the limit is 8,192\. Use fewer squares"):
        table_grid(blank(1000, squares=10), TABLETOPS["owlbear"])


@pytest.mark.parametrize("tabletop", [TABLETOPS["owlbear"], UNIVERSAL])
def test_chosen_pixels_that_are_too_many_for_owlbear_get_a_warning_with_fewer(tabletop):
    def warning(pixels):
        return size_warning(table_grid(blank(64, squares=2, square_pixels=pixels), tabletop), tabletop)

    assert "use at most 56 pixels a square" in warning(57)
    assert warning(56) == ""


@pytest.mark.parametrize(
    ("width", "height", "ending"), [(11, 199, "_11x199"), (10, 50, ""), (50, 10, ""), (200, 50, ""), (50, 200, "")]
)
def test_the_grid_is_in_the_name_only_where_owlbear_reads_it(width, height, ending):
    assert name_ending(blank(width, height, style="plots", tabletop="owlbear")) == ending


@pytest.mark.parametrize(
    ("name", "grid", "words"),
    [
        ("foundry", "hex", "“Hexagonal Rows – Even”"),
        ("foundry", "hex-flat", "“Hexagonal Columns – Even”"),
        ("owlbear", "hex", "hexes with a point at the top"),
        ("roll20", "hex-flat", "hexes with a flat top"),
    ],
)
def test_the_advice_for_hexes_names_the_grid_type(name, grid, words, tmp_path):
    note = export(sample("plots", grid, size=8), tmp_path / "m.png", tabletop=name)
    assert f"A hex is 20 m (66 feet) across. Set the grid type to {words}." in note


@pytest.mark.parametrize("name", [*TABLETOPS, None])
@pytest.mark.parametrize(
    ("squares", "length"), [(1, "20 m (66 feet)"), (3, "6.67 m (22 feet)"), (8, "2.5 m (8.2 feet)")]
)
def test_every_export_says_how_long_a_square_is(name, squares, length, tmp_path):
    path = tmp_path / ("m.png" if name else "m.dd2vtt")
    note = export(sample("plots", size=8), path, tabletop=name, squares=squares, square_pixels=20)
    assert f"A square is {length} across." in note


@pytest.mark.parametrize("style", STYLES)
def test_grid_lines_show_the_play_grid(style, tmp_path):
    def picture(has_lines):
        options = {"tabletop": "foundry", "squares": 3, "square_pixels": 30, "grid_lines": has_lines, "ids": False}
        export(sample(style, size=8), tmp_path / "m.png", **options)
        return pixels_of(tmp_path / "m.png")

    is_ruled = picture(True) != picture(False)
    for shares in (is_ruled.mean(axis=0), is_ruled.mean(axis=1)):
        lines = {round(pixel / 30) for pixel in np.flatnonzero(shares > 0.1)}
        assert lines == set(range(len(shares) // 30))
        assert shares[15::30].max() < 0.1

import re
from dataclasses import replace

import numpy as np
import pytest
import shapely
from pypdf import PdfReader

from app.main import main
from app.zones.export.raster import map_raster
from app.zones.export.request import MapExport, MapOptions
from app.zones.pictures.scene_font import measure
from engine import MapSettings, ZoneType, generate_map, read_map
from engine.progress import no_progress
from engine.zones.appearance import REALM, THEMES, TOWN, Drawing, Marker
from engine.zones.build_scene import build_scene
from engine.zones.drawing.scene import DetailLayer, shape_count
from engine.zones.editing.town import with_town
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.grid.shape import Rectangle
from engine.zones.looks import LOOKS
from tests.app.pixels import channels_of
from tests.app.zones.export.samples import GRIDS, export, sample, write, written

PRESET = next(each for each in BUILT_IN_PRESETS if each.name == "Hex realm")


def hex_realm(seed="1"):
    return replace(generate_map(PRESET.settings, seed), drawing=Drawing(**PRESET.drawing))


def detail(scene, name, cell, part=None):
    [layer] = (each for each in scene.layers if each.name == name and isinstance(each, DetailLayer))
    return layer.within(part or scene.frame, cell)


@pytest.mark.parametrize("hexagon", [None, 5])
@pytest.mark.parametrize("grid", ["hex", "hex-flat"])
def test_each_plot_has_its_own_number_inside_it(grid, hexagon):
    zone_map = replace(generate_map(MapSettings(11, grid=grid, hexagon=hexagon), "1"), drawing=Drawing(REALM))
    shape = zone_map.shape
    texts = detail(build_scene(zone_map, measure), "numbers", 40, shape.extent).texts
    assert len({text.lines for text in texts}) == len(texts) == shape.area
    for text in texts:
        column, row = shape.plot_at(text.middle)
        assert text.lines == (f"{column + 1:02}{row + 1:02}",)


def test_a_large_map_has_symbols_and_numbers_only_where_they_can_be_read():
    scene = build_scene(sample(REALM, size=300), measure)
    assert not detail(scene, "symbols", 8).figures
    assert not detail(scene, "numbers", 8).texts
    part = Rectangle(150, 150, 160, 160)
    assert sum(map(shape_count, detail(scene, "symbols", 40, part).figures)) >= 100
    assert ("156157",) in [text.lines for text in detail(scene, "numbers", 40, part).texts]


@pytest.mark.parametrize("style", [REALM, TOWN])
def test_the_wilder_looks_each_have_a_picture_of_their_own(style):
    pictures = set()
    for look in ("plain", "rock", "hills", "mountains", "marsh", "desert"):
        zone_map = generate_map(MapSettings(10, 100, types=(ZoneType("Land", 1, 1, 100, 100, look=look),)), "1")
        request = MapExport(
            replace(zone_map, drawing=Drawing(style, "ink", extras=frozenset())), "", MapOptions(pixels=300)
        )
        pictures.add(channels_of(map_raster(request, no_progress).image(no_progress)).tobytes())
    assert len(pictures) == 6


@pytest.mark.parametrize("theme", THEMES)
def test_every_look_is_drawn_in_every_theme_with_its_legend(theme, tmp_path):
    types = tuple(ZoneType(f"Land {look}", 1, 1, 6, 6, look=look) for look in LOOKS)
    zone_map = replace(generate_map(MapSettings(14, 100, types=types), "1"), drawing=Drawing(REALM, theme))
    svg = write(zone_map, tmp_path / "m.svg", legend=True).read_text(encoding="utf-8")
    assert [look for look in LOOKS if f">Land {look}<" not in svg] == []


@pytest.mark.slow
def test_hex_realm_has_every_number_on_one_page_and_a_key_by_number(tmp_path):
    zone_map = hex_realm()
    markers = Marker("Lair", zone_map.shape.centre((3, 6)), note="A wyrm sleeps."), Marker("Inn", (1, 0.5), False)
    zone_map = written(zone_map, markers=markers, notes={1: "The queen is ill."})
    pages = {
        edition: [
            " ".join(page.extract_text().split())
            for page in PdfReader(write(zone_map, tmp_path / "m.pdf", paper="A4", edition=edition)).pages
        ]
        for edition in ("game-master", "handout")
    }
    (picture, key), [handout] = pages.values()
    for page in (picture, handout):
        digits = page.replace(" ", "")
        assert all(f"{column:02}{row:02}" in digits for column in range(1, 21) for row in range(1, 29))
        assert "30 miles (a hex is 6)" in page
        assert "Mountains" in page
    assert re.search(r"0201 Inn .* 0407 Lair .*secret A wyrm sleeps\. Settlements .*Capital The queen is ill", key)
    assert ("Lair" in picture, "Lair" in handout, "Inn" in handout) == (True, False, True)
    assert "0201 Inn" in handout
    assert re.search(rf"\d{{4}} {zone_map.names[1]}", handout)
    assert not re.search("wyrm|queen", handout)


@pytest.mark.slow
@pytest.mark.parametrize("signs", [0, 80])
def test_a_handouts_key_has_only_what_its_picture_names_however_long_it_is(signs, tmp_path):
    zone_map = hex_realm()
    public = [Marker(f"Sign {n}", zone_map.shape.centre((n % 20, n // 20)), False, "A trap.") for n in range(signs)]
    markers, names = (Marker("Lair", (5, 5)), *public), {1: "Seen", 2: "Hidden"}
    zone_map = written(zone_map, markers=markers, names=names, notes={1: "A plot."}, hidden_names=frozenset({2}))
    zone_map = replace(zone_map, drawing=zone_map.drawing.with_name_set("spanish"))
    pages = PdfReader(write(zone_map, tmp_path / "m.pdf", paper="A4", edition="handout")).pages
    key = " ".join(pages[-1].extract_text().split())
    assert re.search(r"\d{4} Seen", key)
    assert not re.search("Lair|Hidden|trap|A plot|public", key)
    assert (len(pages) > 1, "Poblaciones" in key, "Leyenda" in key) == (bool(signs),) * 3


@pytest.mark.parametrize(("cell", "count"), [(14, 0), (17, 140), (21, 560)])
def test_from_afar_one_plot_in_four_has_a_number_that_can_be_read(cell, count):
    texts = detail(build_scene(hex_realm(), measure), "numbers", cell).texts
    assert len(texts) == count
    assert all(text.size * cell > 6.99 for text in texts)


@pytest.mark.parametrize("grid", GRIDS)
def test_a_marker_and_its_label_cover_no_number(grid):
    zone_map = replace(generate_map(replace(PRESET.settings, grid=grid), "7"), drawing=Drawing(**PRESET.drawing))
    spots = [np.add(zone_map.shape.centre((4, 2 + 4 * n)), (0, 0.2 * n - 0.4)).tolist() for n in range(5)]
    markers = tuple(Marker("The Hut of the Witch", tuple(spot)) for spot in spots)
    scene = build_scene(written(zone_map, markers=markers), measure)
    labels = [text.box for text in scene.texts if text.subject and text.subject[0] == "marker"]
    numbers = shapely.union_all([shapely.box(*text.box) for text in detail(scene, "numbers", 40).texts])
    assert len(labels) == len(scene.pins) == 5
    # Flat-top hexes are staggered up and down, and so leave no straight strip for a label.
    for box in [pin.box for pin in scene.pins] + (labels if grid != "hex-flat" else []):
        assert not numbers.intersects(shapely.box(*box))


def test_the_name_of_open_country_lies_mostly_over_it():
    shares = []
    for zone_map in map(hex_realm, "1237"):
        large = {("zone", zone.id) for zone in zone_map.zones if zone.plots >= 10}
        for text in build_scene(zone_map, measure).texts:
            if text.subject in large:
                xs = np.linspace(text.box.left, text.box.right, 20)
                under = zone_map.shape.sampled(zone_map.grid, xs, np.array([text.middle[1]]))
                shares.append((under == text.subject[1]).mean())
    assert min(shares) > 0.6


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("english", {"Grassland", "Road", "River", "30 miles (a hex is 6)"}),
        ("spanish", {"Pradera", "Camino", "Río", "30 millas (hexágono de 6)"}),
    ],
)
def test_the_legend_has_open_land_roads_and_the_river_in_the_language_of_the_names(names, words):
    zone_map = hex_realm()
    drawing = replace(zone_map.drawing, names=names, extras=frozenset({"legend", "scale_bar"}))
    assert words <= {text.lines[0] for text in build_scene(replace(zone_map, drawing=drawing), measure).texts}


def test_a_town_has_its_scale_in_the_language_of_its_names_and_letters_its_church_once():
    hamlet = next(each for each in BUILT_IN_PRESETS if each.name == "Hamlet")
    zone_map = with_town(replace(generate_map(hamlet.settings, "1"), drawing=Drawing(**hamlet.drawing, names="german")))
    words = [" ".join(text.lines) for text in build_scene(zone_map, measure).texts]
    [church] = (place.name for place in zone_map.places.values() if place.use == "temple")
    assert words.count(church) == 1
    assert any(re.fullmatch(r"\d+ Meter", each) for each in words)


def test_every_settlement_of_hex_realm_is_named():
    for seed in "12345":
        zone_map = hex_realm(seed)
        named = {text.subject for text in build_scene(zone_map, measure).texts}
        assert {("zone", key) for key, look in zone_map.zone_looks().items() if look in ("houses", "castle")} <= named


@pytest.mark.parametrize("grid", GRIDS)
def test_a_tabletop_export_says_how_long_a_plot_is(grid, tmp_path):
    zone_map = sample(REALM, grid, size=10, plot_length=10, in_kilometres=True)
    assert " is 10 kilometres across." in export(zone_map, tmp_path / "m.png", tabletop="foundry", square_pixels=20)


def test_the_flags_set_the_scale_and_the_map_file_keeps_it(tmp_path, capsys):
    flags = ["map", "--preset", "Hex realm", "--river", "--plot-length", "8", "--kilometres", "-o"]
    for name in ("m.groundplan", "m.svg"):
        assert main([*flags, str(tmp_path / name)]) == 0
    assert "no effect" not in capsys.readouterr().err
    drawing = read_map(tmp_path / "m.groundplan").drawing
    assert (drawing.style, drawing.plot_length, drawing.in_kilometres) == (REALM, 8, True)
    assert "40 kilometres (a hex is 8)" in (tmp_path / "m.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("surround", ["sea", "countryside"])
@pytest.mark.parametrize("plots", [0, 1])
def test_a_map_with_next_to_no_land_is_drawn(plots, surround):
    zone_map = generate_map(MapSettings(8, 100, types=(ZoneType("Village", 1, 1, 1, 1),)), "1")
    if not plots:
        zone_map = replace(zone_map, zones=(), grid=np.zeros_like(zone_map.grid))
    scene = build_scene(replace(zone_map, drawing=Drawing(REALM, surround=surround, has_river=True)), measure)
    assert bool(detail(scene, "settlements", 40).figures) == bool(plots)
    assert detail(scene, "numbers", 40).texts


@pytest.mark.parametrize("title", ["Ay", "Chipping Claywick", "The Marches of the Seven Drowned Kings"])
def test_the_title_compass_and_scale_bar_hide_no_plot(title):
    scene = build_scene(written(hex_realm(), title=title), measure)
    texts = [text for layer in scene.layers if layer.name in ("title", "compass", "scale_bar") for text in layer.texts]
    assert [text.box.bottom < 0 for text in texts] == [True] * 3

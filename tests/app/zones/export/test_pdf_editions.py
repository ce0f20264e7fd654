import re
import subprocess
from dataclasses import replace

import pytest
from pypdf import PdfReader

from app.painting.pages import MM, page_image
from app.zones.export.pdf import map_pages
from app.zones.export.pdf_tiles import page_tiles
from app.zones.export.request import MapExport, MapOptions
from app.zones.export.scene_picture import ScenePicture
from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.progress import no_progress
from engine.zones.appearance import STYLES, Drawing, Marker, Place
from engine.zones.editing.town import with_town
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.town_model import Block, Building, Town
from engine.zones.zone_map import survey
from tests.app.pixels import channels_of
from tests.app.zones.export.samples import GRIDS, SEED, sample, write, written
from tests.engine.zones.town.towns import WALLED_TOWN


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("plot_mm", [None, 8])
def test_a_handout_gives_nothing_away(style, plot_mm, tmp_path):
    path = write(sample(style), tmp_path / "m.pdf", f"Map {SEED}", edition="handout", plot_mm=plot_mm)
    reader, text = PdfReader(path), " ".join(texts(path))
    assert "Saltmarsh" in text
    assert reader.metadata.title == "Saltmarsh"
    everything = text + str(reader.metadata) + path.read_bytes().decode("latin-1")
    assert [secret for secret in (SEED, "Wolves") if secret in everything] == []
    assert not re.search(r"Seed|\d zones|\(\d[\d,]* plots\)", text)


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_the_usual_page_has_the_seed_and_the_statistics(style, tmp_path):
    [text] = texts(write(sample(style), tmp_path / "m.pdf"))
    assert f"Seed {SEED}" in text
    assert re.search(r"\d zones", text)


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_the_game_master_gets_a_key_with_the_notes_and_the_markers(style, tmp_path):
    zone_map = sample(style)
    picture, key = texts(write(zone_map, tmp_path / "m.pdf", edition="game-master", ids=False))
    assert "Ward A Nature Wolves den here." in key
    numbered = [f"{zone.id} " * (style == "plots") + zone_map.names[zone.id] for zone in zone_map.zones]
    assert [each for each in numbered if each not in key] == []
    assert f"The Drowned Rat Marker in {zone_map.names[zone_map.grid[14, 15]]}" in key
    assert ("ward" in picture.replace(" ", "").lower()) == (style != "plots")


def test_the_game_masters_map_has_every_name_and_number_even_those_hidden_on_screen():
    zone_map = with_town(written(sample(size=16, extras=frozenset()), hidden_names=frozenset({1})))
    scene = ScenePicture.for_paper(
        MapExport(zone_map, "", MapOptions(edition="game-master", secrets=True)), no_progress
    ).scene
    assert {text.subject for text in scene.texts} >= {("zone", zone.id) for zone in zone_map.zones}
    numbers = sorted(int(text.lines[0]) for text in scene.texts if text.is_plain)
    assert numbers == list(range(1, len(zone_map.places) + 2))


@pytest.mark.parametrize(("count", "pages"), [(2, 1), (70, 2)])
def test_a_handout_has_a_key_of_all_that_is_public(count, pages, tmp_path):
    markers = tuple(Marker(f"Well {n}x", (n % 10, n // 10), False) for n in range(count))
    zone_map = with_town(written(sample(size=12), markers=(Marker("Vault", (5, 5)), *markers)))
    found = texts(write(zone_map, tmp_path / "m.pdf", edition="handout", paper="A4"))
    names = [*(place.name for place in zone_map.places.values()), *(marker.label for marker in markers)]
    assert len(found) == pages
    assert [name for name in (*names, "Vault") if name not in found[-1]] == ["Vault"]


@pytest.mark.parametrize("edition", ["handout", "game-master"])
@pytest.mark.parametrize("surround", ["sea", "countryside"])
def test_an_edition_fills_its_page(edition, surround):
    export = MapExport(sample(size=16, surround=surround), "", MapOptions(edition=edition, paper="A4"))
    is_inked = (channels_of(page_image(map_pages(export), 0, 297))[..., :3] < 250).any(axis=2)
    assert is_inked[11:265, 11:199].mean() > 0.97
    assert is_inked[281:286].any()


@pytest.mark.slow
def test_long_notes_flow_over_pages_and_lose_no_word(tmp_path):
    words = [f"w{number}x" for number in range(3000)]
    zone_map = written(sample("plots"), notes={2: "😀 <b>bold</b>\n\n" + " ".join(words), 3: "ø" * 400})
    pages = texts(write(zone_map, tmp_path / "m.pdf", edition="game-master"))
    assert len(pages) > 4
    assert re.findall(r"w\d+x", " ".join(pages)) == words
    assert "<b>bold</b>" in pages[1]
    assert "".join(pages).count("ø") == 400


@pytest.mark.slow
def test_a_town_stays_vector_and_has_its_real_size_on_tiled_pages(tmp_path, tool):
    zone_map = sample()
    path = write(zone_map, tmp_path / "m.pdf", paper="A4", plot_mm=10)
    assert [image for page in PdfReader(path).pages for image in page.images] == []
    # At 20 pixels a plot, the first page's margin is one plot.
    subprocess.run([tool("pdftoppm"), "-r", "50.8", "-png", "-singlefile", path, tmp_path / "page"], check=True)
    page = channels_of(tmp_path / "page.png")[20:520, 20:380]
    picture = channels_of(write(zone_map, tmp_path / "m.png", plot_pixels=20))[:500, :360]
    assert abs(page - picture).mean() < abs(page[4:] - picture[:-4]).mean() / 2


@pytest.mark.parametrize("grid", GRIDS)
def test_tiled_pages_cover_a_drawn_map_once(grid):
    picture = ScenePicture.for_paper(MapExport(sample("districts", grid)), no_progress)
    parts = page_tiles(picture, "A4", 25).values()
    assert sum(part.width * part.height for part in parts) == pytest.approx(picture.frame.width * picture.frame.height)
    assert max(part.width for part in parts) * 25 * MM <= 190 * MM


def test_too_many_pages_of_a_town_are_refused_with_a_size_that_works():
    with pytest.raises(GroundplanError, match="Use plots of") as refusal:
        map_pages(MapExport(sample(), "", MapOptions(plot_mm=150)))
    fitting = int(re.search(r"(\d+) mm", str(refusal.value))[1])
    assert 100 < map_pages(MapExport(sample(), "", MapOptions(plot_mm=fitting))).count <= 200


def test_the_key_puts_a_place_in_a_district_like_its_block_whatever_plot_it_stands_on(tmp_path):
    settings = MapSettings(size=8, types=(ZoneType("Fields", 1, 1, 9, 9), ZoneType("Temple", 1, 1, 9, 9)))
    grid = settings.shape.empty_grid()
    grid[2, 2:4], grid[2, 4] = 1, 2
    zone_map = survey(settings, SEED, grid, {1: "Fields", 2: "Temple"}, edited=True)
    land = (0, 0, 8, 0, 8, 8, 0, 8)
    town = Town(SEED, 1, (0, 0, 8, 8), False, ((land,),)).adding(
        blocks=[Block("temple", "", (3, 2, 5, 2, 5, 3, 3, 3))],
        buildings=[
            Building(use, ((x, y, x + 1, y, x + 1, y + 1, x, y + 1),), (x, y), "tile", name=name)
            for use, name, x, y in (("temple", "St Anne", 3, 2), ("inn", "The Rat", 2, 3))
        ],
    )
    zone_map = written(replace(zone_map, drawing=Drawing("town"), town=town), names={1: "Lea", 2: "Minster"})
    key = texts(write(zone_map, tmp_path / "m.pdf", edition="game-master"))[-1]
    assert "St Anne Temple in Minster" in key
    assert "The Rat Inn in Lea" in key


@pytest.mark.slow
def test_the_key_puts_no_place_in_a_district_that_is_named_across_the_river(tmp_path):
    preset = next(each for each in BUILT_IN_PRESETS if each.name == "River city")
    zone_map = with_town(replace(generate_map(WALLED_TOWN, "865816687"), drawing=Drawing(**preset.drawing)))
    house = next(each for each in zone_map.town.buildings if not each.name)
    zone_map = replace(zone_map, writing=replace(zone_map.writing, places={house.id: Place("Cellar")}))
    key = texts(write(zone_map, tmp_path / "m.pdf", edition="game-master"))[-1]
    assert re.findall(r"Warehouse in \S+ (\w+),", key) == ["Gardens"] * 2
    assert "Cellar Place" in key


@pytest.mark.parametrize("plot_mm", [None, 12])
@pytest.mark.parametrize(("edition", "secrets"), [("handout", False), ("handout", True), ("game-master", False)])
def test_each_page_of_a_map_with_secrets_says_so(edition, secrets, plot_mm, tmp_path):
    pages = texts(write(sample("districts"), tmp_path / "m.pdf", edition=edition, secrets=secrets, plot_mm=plot_mm))
    of_map = [page for page in pages if "Game master’s key" not in page]
    assert (len(of_map) > 1) == bool(plot_mm)
    assert {"Game master’s copy, with secrets" in page for page in of_map} == {secrets or edition == "game-master"}

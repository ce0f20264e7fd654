"""What is secret changes no byte of anything that is meant for players."""

import random
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import shapely
from pypdf import PdfReader

from app.main import main
from app.window.map_as_board import map_as_board
from app.zones.export.commands import file_name
from app.zones.export.dialog.purposes import PURPOSES
from app.zones.export.formats import MAP_FORMATS, PDF, VTT
from app.zones.export.raster import map_raster
from app.zones.export.request import MapExport, MapOptions
from engine import read_map, write_map
from engine.map_game import game_of_plots
from engine.progress import no_progress
from engine.zones.appearance import MARKERS, STYLES, Marker, Place, Writing
from engine.zones.editing.town import town_of
from engine.zones.town.build import build_town
from engine.zones.town.shapes import TownShapes
from tests.app.zones.export.samples import GRIDS, SEED, sample, write, written
from tests.support import FIXTURES

NAME = "Lair of the lich"
NOTES = [f"Wolves {verb} here." for verb in ("den", "drink", "sleep", "pray", "live")]
# Only these keep everything. Any format that is added counts as the players' until it is named here.
PRIVATE_SUFFIXES = {".groundplan", ".json", ".csv", ".zones.csv", ".geojson"}
SMALL = MapOptions(pixels=300, square_pixels=20, squares=1, tile_pixels=8, paper="A4")
FOR_PLAYERS = {
    **{each.suffix: (each, SMALL) for each in MAP_FORMATS if each.suffix not in PRIVATE_SUFFIXES and each is not PDF},
    **{each.name: (each.format, replace(SMALL, tabletop=each.tabletop)) for each in PURPOSES if each.tabletop},
    "handout": (PDF, replace(SMALL, edition="handout")),
    "battle mat": (PDF, replace(SMALL, plot_mm=20)),
}
# The time of writing, and the random ID that Qt gives each PDF
PDF_STAMPS = re.compile(rb"\(D:\d+[^)]*\)|Date=\"[^\"]*\"|uuid:[-0-9a-f]+|/ID \[[^]]*\]")


def open_map(style="town", grid="square"):
    """Its land leaves the corners free, so that a marker there would stretch the frame."""
    zone_map = sample(style, grid, size=10)
    markers = Marker("The Anchor", (5, 5), False), Marker("Well", (3, 6), False)
    zone_map = written(replace(zone_map, town=town_of(zone_map)), notes={}, markers=markers)
    # One suggested place is a plain house here, and a secret in `with_secrets`.
    houses = [each.id for each in zone_map.town.buildings if not each.name]
    places = {next(iter(zone_map.places)): Place(""), houses[-1]: Place("The Bell", "inn", is_secret=False)}
    return written(zone_map, places=places)


def with_secrets(zone_map, seed=""):
    """In the corners, on top of the public markers and the names, and before them in the list."""
    chance, extent = random.Random(seed), zone_map.shape.extent
    spots = [(0, 0), extent[2:], (5, 5), *((chance.uniform(1, 8), chance.uniform(1, 8)) for _ in range(4))]
    markers = [replace(marker, note="Wolves drink here.") for marker in zone_map.writing.markers]
    places = {key: replace(place, note="Wolves sleep here.") for key, place in zone_map.places.items()}
    houses = [each.id for each in zone_map.town.buildings if each.id not in places]
    secret = {*chance.sample(houses[1:], 3), *(zone_map.writing.places.keys() - places.keys())}
    places |= {key: Place(f"Crypt {key}", "keep", "Wolves pray here.") for key in secret}
    places[houses[0]] = Place("", note="Wolves live here.", is_secret=False)
    for number, spot in enumerate(spots):
        markers.insert(chance.randrange(len(markers)), Marker(f"Vault {number}", spot))
    notes = {zone.id: "Wolves den here." for zone in zone_map.zones}
    return written(zone_map, markers=tuple(markers), places=places, notes=notes)


def files_in(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    return {name: PDF_STAMPS.sub(b"", data) if name.endswith(".pdf") else data for name, data in files.items()}


def exported(export_format, export, folder):
    """The files under their suggested names, and what the user is told."""
    folder.mkdir()
    path = folder / ("".join(file_name(export_format, export)) + export_format.suffix)
    return export_format.write(export, path, no_progress), files_in(folder)


def words_in(path):
    if path.suffix == ".pdf":
        reader = PdfReader(path)
        return " ".join(" ".join(page.extract_text() for page in reader.pages).split()) + str(reader.metadata)
    return path.read_bytes().decode("latin-1")


@pytest.mark.slow(each="purpose")
@pytest.mark.parametrize(
    ("purpose", "style", "grid"),
    [
        (purpose, style, grid)
        for purpose, (export_format, _) in FOR_PLAYERS.items()
        for style in STYLES
        for grid in GRIDS
        if export_format is not VTT or grid == "square"
    ],
)
def test_secrets_change_no_byte_of_a_players_file(purpose, style, grid, tmp_path):
    (export_format, options), plain = FOR_PLAYERS[purpose], open_map(style, grid)
    secretive = MapExport(with_secrets(plain, purpose + style + grid), NAME, options)
    found = exported(export_format, secretive, tmp_path / "secrets")
    assert found == exported(export_format, MapExport(plain, "", options), tmp_path / "plain")
    assert [path.name for path in (tmp_path / "secrets").iterdir() if SEED in path.name + words_in(path)] == []


def test_secrets_change_no_pixel_of_a_copied_picture():
    def copied(zone_map):
        return map_raster(MapExport(zone_map, NAME, SMALL), no_progress).image(no_progress)

    assert copied(with_secrets(open_map())) == copied(open_map()) != copied(written(open_map(), places={}))


@pytest.mark.slow(each="purpose")
@pytest.mark.parametrize("purpose", [".png", ".svg", ".tmx", ".dd2vtt", "handout"])
def test_every_export_shows_the_stored_town_and_keeps_its_seed_back(purpose, tmp_path):
    (export_format, options), zone_map = FOR_PLAYERS[purpose], open_map()
    other = replace(
        zone_map, town=build_town(zone_map, seed="zq8rebuilt"), writing=Writing("Saltmarsh", zone_map.names)
    )
    found = exported(export_format, MapExport(other, "", options), tmp_path / "other")
    assert found == exported(export_format, MapExport(replace(other, seed="x"), "", options), tmp_path / "same")
    assert found != exported(export_format, MapExport(replace(other, town=None), "", options), tmp_path / "own")
    assert [path.name for path in (tmp_path / "other").iterdir() if "zq8rebuilt" in words_in(path)] == []


def test_a_map_with_no_town_yet_gets_it_before_its_secrets_are_taken_out():
    zone_map = sample(size=16)
    yards = shapely.difference(
        TownShapes(town := town_of(zone_map)).blocks, shapely.union_all(TownShapes(town).buildings)
    )
    spots = [each.point_on_surface().coords[0] for each in yards]
    zone_map = written(zone_map, markers=tuple(Marker("Vault", spot, wants_house=True) for spot in spots))
    assert MapExport(zone_map).zone_map.town == town_of(zone_map) != town


@pytest.mark.parametrize("purpose", [key for key in FOR_PLAYERS if key != ".tmx"])
def test_the_seed_changes_no_byte_of_a_players_plots(purpose, tmp_path):
    """A town is drawn from its seed, and a Tiled map has the town's roads."""
    (export_format, options), zone_map = FOR_PLAYERS[purpose], open_map("plots")
    other = exported(export_format, MapExport(replace(zone_map, seed="other"), "", options), tmp_path / "other")
    assert exported(export_format, MapExport(zone_map, "", options), tmp_path / "own") == other


@pytest.mark.slow
@pytest.mark.parametrize("purpose", [key for key in FOR_PLAYERS if key != ".dd2vtt"])
def test_public_markers_are_shown_and_secret_ones_when_asked_for(purpose, tmp_path):
    (export_format, options), zone_map = FOR_PLAYERS[purpose], with_secrets(open_map("districts"))

    def contents(name, zone_map, **changes):
        export = MapExport(zone_map, "", replace(options, **changes))
        return sorted(exported(export_format, export, tmp_path / name)[1].values())

    none = contents("none", zone_map, markers=False)
    assert none == contents("bare", written(zone_map, markers=()), markers=False)
    assert none != contents("public", zone_map) != contents("all", zone_map, secrets=True)


def test_a_marker_that_is_hidden_on_screen_leaves_no_trace(tmp_path):
    zone_map = written(open_map(), markers=(Marker("Far", (0, 0), False), Marker("Near", (5, 5), False)))
    hidden = replace(zone_map, drawing=replace(zone_map.drawing, extras=zone_map.drawing.extras - {MARKERS}))
    bare = write(written(hidden, markers=()), tmp_path / "bare.svg")
    assert write(hidden, tmp_path / "hidden.svg").read_bytes() == bare.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "style", "options", "kept"),
    [
        ("m.groundplan", "town", {}, ["Vault", "Wolves", SEED, NAME]),
        ("m.json", "town", {}, ["Vault", "Wolves", SEED, NAME]),
        ("m.zones.csv", "town", {}, ["Wolves"]),
        ("m.pdf", "town", {"edition": "game-master"}, ["Vault", "Crypt", ", secret", ", public", *NOTES]),
        ("m.geojson", "town", {}, ["Vault", "Crypt", *NOTES[1:]]),
        ("m.pdf", "town", {}, ["Vault", SEED]),
        ("m.pdf", "plots", {}, [SEED, NAME]),
        ("m.svg", "plots", {"secrets": True}, [SEED, NAME]),
        ("m.tmx", "plots", {"secrets": True}, ["Vault", "Crypt", *NOTES, SEED, NAME]),
    ],
)
def test_the_game_masters_own_files_keep_the_secrets(name, style, options, kept, tmp_path):
    words = words_in(write(with_secrets(open_map(style)), tmp_path / name, NAME, **options))
    assert [each for each in kept if each not in words] == []


def test_a_tiled_map_with_secrets_says_which_markers_they_are(tmp_path):
    tmx = ElementTree.parse(write(with_secrets(open_map()), tmp_path / "m.tmx", secrets=True))
    secret = "properties/property[@name='secret'][@type='bool'][@value='true']"
    public = [each.get("name") for each in tmx.iterfind(".//object[@type='marker']") if each.find(secret) is None]
    assert public == ["The Anchor", "Well"]


@pytest.mark.slow
@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("style", STYLES)
def test_secrets_change_nothing_in_a_board_made_from_the_map(style, grid, monkeypatch):
    monkeypatch.setattr("app.window.map_as_board._OPTIONS", MapOptions(crop="land", pixels=200))
    plain = open_map(style, grid)
    board, other = map_as_board(with_secrets(plain), no_progress), map_as_board(plain, no_progress)
    assert (board, board.look) == (other, other.look)
    assert SEED not in repr(board)
    plots, other = game_of_plots(with_secrets(plain)), game_of_plots(plain)
    assert (plots, plots.name) == (other, other.name)
    assert SEED not in repr(plots)


@pytest.mark.slow(each="flags")
@pytest.mark.parametrize("style", ["plots", "districts", "town"])
@pytest.mark.parametrize(
    "flags",
    [
        "m.png --pixels 300",
        "m.png --tabletop owlbear --square-pixels 4",
        "m.png --pixels 300 --edition game-master",
        "m.svg",
        "m.pdf --edition handout",
        "m.pdf --plot-size 2cm",
        "m.dd2vtt --square-pixels 4",
        "m.tmx",
    ],
)
def test_the_commands_keep_secrets_too(flags, style, tmp_path, monkeypatch):
    def output(name, *command):
        (folder := tmp_path / name).mkdir()
        monkeypatch.chdir(folder)
        assert main([*map(str, command), "-o", *flags.split()]) == 0
        return files_in(folder)

    write_map(open_map(style), plain := tmp_path / "plain.groundplan")
    write_map(with_secrets(open_map(style)), secretive := tmp_path / "secretive.groundplan", name=NAME)
    wanted = output("plain", "map", "--from", plain)
    assert output("file", "map", "--from", secretive, "--save") == wanted
    assert output("saved", "saved", "show", 1) == wanted


def test_a_marker_from_version_2_does_not_stretch_the_handout(tmp_path):
    def handout(name):
        zone_map = read_map(FIXTURES / "maps" / f"{name}.groundplan")
        return exported(PDF, MapExport(zone_map, "", MapOptions(edition="handout")), tmp_path / name)

    assert handout("secret") == handout("no-marker")

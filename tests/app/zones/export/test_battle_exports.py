import base64
import json
import re
from dataclasses import replace
from functools import cache
from itertools import product
from math import ceil, pi
from types import SimpleNamespace

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from app.painting.pages import page_image
from app.zones.export import battle_picture
from app.zones.export.commands import file_name
from app.zones.export.dialog.previews import build_preview
from app.zones.export.dialog.purposes import BATTLE_PURPOSES
from app.zones.export.formats import PNG, VTT, effective_options
from app.zones.export.pdf import map_pages
from app.zones.export.pdf_tiles import mat_tiling, tiled_pages
from app.zones.export.request import MapExport, MapOptions
from app.zones.export.tabletops import TABLETOPS, UNIVERSAL, table_grid
from engine.zones.battle.placing import frame_for
from engine.zones.battle.saved import add_battle_map, resized, shifted
from engine.zones.battle.scene import BattleScene, Light
from engine.zones.editing.annotate import add_marker, change_marker, rewritten
from engine.zones.editing.places import change_place
from engine.zones.editing.town import with_town
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.square_shape import SquareShape
from tests.app.zones.export.samples import export, sample, write
from tests.support import StopError, stop_after


@cache
def town(grid="square"):
    return with_town(sample(grid=grid, size=12))


def area(columns=12, rows=10, grid="square"):
    stored = town(grid).town
    return resized(frame_for(stored, stored.buildings[0].id), columns, rows)


def content(path):
    """Without the date and the ID of a PDF."""
    return re.sub(rb"(?s)<\?xpacket begin.*xpacket end|\(D:.*?\)|/ID \[.*?\]", b"", path.read_bytes())


def test_universal_vtt_has_every_key_with_doors_closed_and_windows_not(monkeypatch, tmp_path):
    scene = BattleScene(
        Rectangle(0, 0, 12, 10),
        "#ffffff",
        (),
        walls=(((1, 1), (4, 1), (4, 2)),),
        doors=(((4, 2), (4, 3)),),
        windows=(((1, 5), (2, 5)),),
        objects=(((7, 7), (8, 7), (8, 8), (7, 7)),),
        lights=(Light((2, 2.5), 4, "#ffaa55"),),
    )
    monkeypatch.setattr(battle_picture, "battle_scene", lambda *_, **__: scene)
    note = export(town(), tmp_path / "m.dd2vtt", area=area())
    file = json.loads((tmp_path / "m.dd2vtt").read_text())

    def points(*pairs):
        return [{"x": x, "y": y} for x, y in pairs]

    def portal(middle, ends, rotation, closed):
        place = {"position": points(middle)[0], "bounds": points(*ends), "rotation": round(rotation, 4)}
        return place | {"closed": closed, "freestanding": False}

    assert note == "It has 12 × 10 squares of 100 pixels. A square is 1.5 m (5 feet) across."
    assert QImage.fromData(base64.b64decode(file.pop("image"))).size().toTuple() == (1200, 1000)
    assert file == {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 12, "y": 10}, "pixels_per_grid": 100},
        "line_of_sight": [points(*scene.walls[0])],
        "objects_line_of_sight": [points(*scene.objects[0])],
        "portals": [portal((4, 2.5), scene.doors[0], pi / 2, True), portal((1.5, 5), scene.windows[0], 0, False)],
        "lights": [{"position": {"x": 2, "y": 2.5}, "range": 4, "intensity": 1, "color": "ffffaa55", "shadows": True}],
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
    }


def test_a_town_on_hexes_has_battle_maps_of_squares(tmp_path):
    write(town("hex"), tmp_path / "m.dd2vtt", area=area(grid="hex"), square_pixels=8)
    assert json.loads((tmp_path / "m.dd2vtt").read_text())["line_of_sight"]


@pytest.mark.parametrize(("tabletop", "pixels"), [(None, 100), ("roll20", 70), ("foundry", 100), ("owlbear", 70)])
def test_a_png_is_exactly_its_squares_and_says_how_long_one_is(tabletop, pixels, tmp_path):
    note = export(town(), tmp_path / "m.png", area=area(), tabletop=tabletop)
    assert QImage(tmp_path / "m.png").size().toTuple() == (12 * pixels, 10 * pixels)
    assert f"12 × 10 squares of {pixels} pixels. A square is 1.5 m (5 feet) across." in note


def test_the_largest_stays_within_each_limit():
    largest = MapExport(town(), "", MapOptions(area=area(100, 100)))
    pixels = [table_grid(largest, each).square_pixels for each in (*TABLETOPS.values(), UNIVERSAL)]
    assert pixels == [70, 100, 70, 81]


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_largest_can_be_printed(paper):
    assert map_pages(MapExport(town(), "", MapOptions(area=area(100, 100), paper=paper))).count == 150


def test_a_mat_has_squares_of_an_inch(tmp_path):
    pages = PdfReader(write(town(), tmp_path / "m.pdf", area=area(15, 11), paper="A4")).pages
    assert len(pages) == 2 * 2  # Sideways, A4 holds 10 × 7.
    assert "squares of 25.4 mm at 100%" in " ".join(pages[0].extract_text().split())


@pytest.mark.parametrize(("columns", "rows"), [(15, 11), (22, 21), (28, 20), (20, 14), (10, 29), (71, 100)])
def test_a_mat_has_the_fewest_pages_and_no_thin_strips(columns, rows):
    tiles = mat_tiling(SimpleNamespace(shape=SquareShape(columns, rows)), "A4", 25.4).tiles.values()
    assert len(tiles) == min(ceil(columns / 7) * ceil(rows / 10), ceil(columns / 10) * ceil(rows / 7))
    squares = [(x, y) for each in tiles for x in range(each.left, each.right) for y in range(each.top, each.bottom)]
    assert sorted(squares) == list(product(range(columns), range(rows)))
    for sides in ([each.width for each in tiles], [each.height for each in tiles]):
        assert max(sides) - min(sides) <= 1


def test_the_pages_of_a_sideways_mat_join_as_their_footers_say(qapp):
    class Corners:
        """Each quarter of 20 × 14 squares has its own grey."""

        shape, cells = SquareShape(20, 14), "squares"

        def paint(self, painter, _part, cell):
            for grey, (y, x) in enumerate(product((0, 7), (0, 10))):
                painter.fillRect(QRectF(x * cell, y * cell, 10 * cell, 7 * cell), QColor(grey, grey, grey))

    tiling = mat_tiling(Corners(), "A4", 25.4)
    pages = tiled_pages(Corners(), tiling, "", "A4", 25.4, "")
    images = [page_image(pages, page, 297) for page in range(4)]  # A pixel is a millimetre.
    assert list(tiling.tiles) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    for x, y in ((13, 13), (185, 261)):
        assert [each.pixelColor(x, y).red() for each in images] == [1, 3, 0, 2]


@pytest.mark.parametrize("change", [{"roofs": True}, {"grid_lines": False}])
def test_roofs_and_the_grid_change_the_picture(change, tmp_path):
    usual = write(town(), tmp_path / "a.png", area=area(), square_pixels=16)
    assert content(write(town(), tmp_path / "b.png", area=area(), square_pixels=16, **change)) != content(usual)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".dd2vtt", ".png", ".pdf", ".svg"])
@pytest.mark.parametrize("is_battle_map", [True, False])
def test_frames_and_secret_places_change_no_byte_for_players(suffix, is_battle_map, tmp_path):
    house = next(each for each in town().town.buildings if each.use == "house" and not each.name)
    frame = resized(frame_for(town().town, house.id), 12, 10)
    secret = change_place(town(), house.id, name="Cult", use="temple", note="Below", is_secret=True)
    options = {"area": frame if is_battle_map else None, "square_pixels": 8, "pixels": 300, "edition": "handout"}
    exports = [MapExport(each, "", MapOptions(**options)) for each in (town(), add_battle_map(secret, frame))]
    files = [write(each.full_map, tmp_path / f"{n}{suffix}", **options) for n, each in enumerate(exports)]
    assert content(files[0]) == content(files[1])
    assert file_name(PNG, exports[0]) == file_name(PNG, exports[1])


def test_the_game_master_gets_the_true_rooms_with_secrets_ticked(tmp_path):
    house = next(each for each in town().town.buildings if each.use == "house" and not each.name)
    options = {"area": resized(frame_for(town().town, house.id), 12, 10), "square_pixels": 8}
    secret, public = (
        change_place(town(), house.id, name="Cult", use="temple", is_secret=each) for each in (True, False)
    )
    true_rooms = content(write(public, tmp_path / "public.png", **options))
    assert content(write(secret, tmp_path / "master.png", secrets=True, **options)) == true_rooms
    assert content(write(secret, tmp_path / "players.png", **options)) != true_rooms


def test_the_file_is_named_after_the_public_place_in_it():
    building = town().town.buildings[0].id
    inn = change_place(town(), building, name="The Rat", is_secret=False)
    named = MapExport(inn, "", MapOptions(area=frame_for(inn.town, building), tabletop="owlbear"))
    size = f"_{named.options.area.columns}x{named.options.area.rows}"
    assert file_name(PNG, named) == ("The Rat, Saltmarsh", size)
    assert file_name(PNG, replace(named, options=replace(named.options, roofs=True)))[1] == f" (roofs){size}"


def test_a_cancelled_export_leaves_no_file(tmp_path):
    with pytest.raises(StopError):
        export(town(), tmp_path / "m.dd2vtt", progress=stop_after(20), area=area())
    assert not list(tmp_path.glob("m*"))


@pytest.mark.parametrize(
    ("is_secret", "options", "is_shown"),
    [(False, {}, True), (False, {"markers": False}, False), (True, {}, False), (True, {"secrets": True}, True)],
)
def test_a_marker_shows_if_it_is_public_or_secrets_are_asked_for(is_secret, options, is_shown, tmp_path):
    bare = rewritten(town(), markers=(), places={})
    marked = change_marker(add_marker(bare, "Trapdoor", area().to_plots((0.2, 9.8))), 0, is_secret=is_secret)
    asked = MapExport(marked, "", MapOptions(area=area(), **options))
    texts = battle_picture.export_battle_scene(asked, lambda _: None).texts
    assert [each.lines for each in texts] == [("Trapdoor",)] * is_shown
    assert all(each.box.left >= 0 and each.box.bottom <= 10 for each in texts)
    assert ("secrets" in effective_options(VTT, asked)) == is_secret
    if is_secret:
        assert ("Trapdoor" in write(marked, tmp_path / "m.svg", area=area(), **options).read_text()) == is_shown


@pytest.mark.slow
def test_the_preview_says_what_is_hidden_only_when_something_is(qapp):
    house = next(each for each in town().town.buildings if each.use == "house" and not each.name)
    frame = resized(frame_for(town().town, house.id), 10, 10)
    inn = add_battle_map(change_place(town(), house.id, name="The Rat", use="inn", is_secret=True), frame)

    def warning(zone_map, area=frame, **options):
        asked = MapExport(zone_map, "", MapOptions(area=area, **options))
        assert options or "Rat" not in asked.title + "".join(file_name(PNG, asked))
        return build_preview(BATTLE_PURPOSES[0], asked, lambda _: None).warning

    assert warning(inn) == "“The Rat” is secret, so this map hides its true rooms. Tick Secrets to show it."
    assert "“The Rat” and “Rat hole” are secret" in warning(add_marker(inn, "Rat hole", frame.to_plots((1, 1))))
    assert not warning(inn, secrets=True)
    assert not warning(inn, shifted(frame, (40, 0)))
    assert not warning(change_place(inn, house.id, use="house"))

import threading

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QWidget

from app.widgets.fields import NumberBox
from app.zones.export.dialog.purposes import PURPOSES
from app.zones.export.raster import Raster
from engine.zones.appearance import Marker
from engine.zones.drawing.themes import theme_named
from engine.zones.formats.map_json import write_map
from tests.app.pixels import channels_of, pixels_of, rgb, share_unlike
from tests.app.zones.export.samples import SEED, sample, written


def show(user, zone_map, monkeypatch, tmp_path):
    write_map(zone_map, tmp_path / "shown.groundplan")
    user.drop(tmp_path / "shown.groundplan")
    monkeypatch.setattr(user.zones.document.result.art, "zone_map", zone_map)


@pytest.fixture
def showing(user, monkeypatch, tmp_path):
    return lambda *style, **drawing: show(user, sample(*style, **drawing), monkeypatch, tmp_path)


def options_shown(user):
    controls = (each for each in user.dialog.form.findChildren(QWidget) if each.isVisible())
    return {each.accessibleName() for each in controls if isinstance(each, QCheckBox | QComboBox | NumberBox)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "grid", "purpose", "options"),
    [
        ("town", "square", "Picture", {"Size", "Show", "Grid lines", "Legend", "Markers", "Secrets", "Background"}),
        (
            "plots",
            "square",
            "Players’ handout",
            {"Paper", "Scale", "Show", "Grid lines", "Legend", "Zone IDs", "Patterns"},
        ),
        ("plots", "hex", "Game master’s key", {"Paper", "Scale", "Show", "Grid lines", "Legend", "Patterns"}),
        ("town", "square", "Universal VTT", {"Squares a plot", "Pixels a square", "Grid lines"}),
        ("districts", "hex", "Roll20", {"Pixels a hex", "Grid lines", "Secrets", "Background"}),
        ("districts", "hex", "Game master’s key", {"Paper", "Scale", "Show", "Grid lines", "Legend", "Background"}),
        ("plots", "hex", "Tiled", {"Pixels a tile", "Markers", "Secrets", "Zone IDs", "Patterns"}),
    ],
)
def test_only_the_options_that_apply_are_shown(user, showing, style, grid, purpose, options):
    showing(style, grid)
    user.export(purpose)
    assert options_shown(user) == options
    assert not user.dialog.preview.image.isNull()


def test_the_button_above_the_map_opens_it_and_every_purpose_fits_a_small_screen(user):
    user.press("Export", user.zones.canvas)
    for purpose in PURPOSES:
        user.choose_purpose(purpose.label)
        needed = user.dialog.minimumSizeHint()
        assert needed.width() <= 1366 / 1.5
        assert needed.height() <= 768 / 1.5 - 70


def test_the_file_is_what_the_preview_showed(user, showing, tmp_path):
    showing("districts")
    user.export("Picture")
    user.choose(user.control("Size"), "Pixels a plot")
    user.click(user.control("Background"))
    preview, words = user.dialog.preview.image, user.dialog.description.text()
    user.press("Export")
    assert user.give_file(tmp_path / "m.png") == "Saltmarsh.png"
    assert words == "{1:,} × {0:,} pixels".format(*pixels_of(tmp_path / "m.png").shape)
    assert channels_of(preview)[0, 0, 3] == 0
    assert share_unlike(preview, tmp_path / "m.png") < 0.001


@pytest.mark.slow
@pytest.mark.parametrize("style", ["plots", "town"])
def test_a_handouts_name_has_no_seed(user, showing, style, tmp_path):
    showing(style)
    user.export("Players’ handout")
    user.press("Export")
    assert user.give_file(tmp_path / "m.pdf") == "Saltmarsh (handout).pdf"
    assert SEED not in PdfReader(tmp_path / "m.pdf").pages[0].extract_text()


def test_owlbears_file_is_named_for_its_grid(user, showing, tmp_path):
    showing("districts")
    user.export("Owlbear Rodeo")
    user.type(user.control("Squares a plot"), 2)
    user.type(user.control("Pixels a square"), 9, enter=True)
    assert user.give_file(tmp_path / "m_64x64.png") == "Saltmarsh_64x64.png"
    assert "64 × 64 squares of 9 pixels" in user.dialog_text()


@pytest.mark.slow
def test_a_drawn_maps_file_is_named_by_its_title(user, showing, tmp_path):
    showing("town")
    user.zones.document.result.identity.name = ""
    user.export("Map file")
    assert user.give_file(tmp_path / "m.groundplan") == "Saltmarsh.groundplan"


@pytest.mark.slow
def test_the_last_choice_is_there_at_the_next_start(launch):
    first = launch()
    first.export("Players’ handout")
    first.choose(first.control("Scale"), "Tile: another size")
    first.type(first.control("Plot size in mm"), 7.5)
    first.click(first.control("Patterns"))
    first.click(first.control("Zone IDs"))
    first.press("Cancel")
    first.window.close()
    second = launch()
    second.act("export_map")
    assert second.dialog.purposes.currentItem().text() == "Players’ handout"
    assert second.control("Plot size in mm").value() == 7.5
    assert not second.control("Zone IDs").isChecked()


def test_a_damaged_memory_gives_the_usual_choices(user):
    user.window.preferences.set("export purpose", "telegram")
    user.window.preferences.set("export picture, plots", {"pixels": "big", "crop": [], "ids": 3, "plot_pixels": -1})
    user.act("export_map")
    assert user.dialog.description.text() == "2,352 × 2,352 pixels"


def test_what_cannot_be_exported_says_why_until_another_purpose_is_chosen(user, showing):
    showing("plots", "hex")
    user.export("Universal VTT")
    assert "only square grids" in user.dialog_text()
    assert options_shown(user) == set()
    assert not user.control("Export").isEnabled()
    user.choose_purpose("Foundry")
    assert user.control("Export").isEnabled()
    user.type(user.control("Pixels a hex"), "lots")
    assert not user.control("Export").isEnabled()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("label", "name", "start"),
    [("Grid CSV", "m.csv", "0,"), ("Zones CSV", "m.zones.csv", "id,"), ("JSON", "m.json", "{")],
)
def test_the_data_menu_writes_its_formats(user, tmp_path, label, name, start):
    user.generate("data")
    user.export(label)
    user.give_file(tmp_path / "m")
    assert (tmp_path / name).read_text("utf-8-sig").startswith(start)


def test_the_pages_can_be_turned(user):
    user.export("Game master’s key")
    first = user.dialog.preview.image
    user.click(user.control("Next page"))
    assert user.dialog.description.text() == "Page 2 of 2"
    assert user.dialog.preview.image != first


def test_a_picture_for_a_type_is_previewed_remembered_and_removed(user, tmp_path):
    art = QImage(8, 8, QImage.Format.Format_RGB32)
    art.fill(0x123456)
    art.save(str(tmp_path / "grass.png"))
    user.export("Tiled")
    user.click(user.control("Picture for Nature"))
    user.give_file(tmp_path / "grass.png")
    user.press("Cancel")
    user.act("export_map")
    assert (pixels_of(user.dialog.preview.image) == 0x123456).mean() > 0.05
    user.click(user.control("No picture for Nature"))
    assert not (pixels_of(user.dialog.preview.image) == 0x123456).any()


@pytest.mark.slow
def test_copy_picture_paints_on_a_worker(user, showing, monkeypatch):
    showing("districts")
    threads, paint = [], Raster.image
    monkeypatch.setattr(Raster, "image", lambda *given: threads.append(threading.current_thread()) or paint(*given))
    user.act("copy_picture")
    clipboard = QGuiApplication.clipboard()
    image, png = clipboard.image(), QImage.fromData(clipboard.mimeData().data("image/png"))
    assert max(image.size().toTuple()) == 2400
    assert share_unlike(image, png, by=0) == 0
    assert [thread is threading.main_thread() for thread in threads] == [False]


def has_marker(image):
    return (pixels_of(image) == rgb(theme_named("colour").marker)).any()


@pytest.mark.slow
def test_secrets_are_there_only_while_they_are_ticked_and_are_never_remembered(user, showing, tmp_path):
    def handout(name):
        user.press("Export")
        suggested = user.give_file(tmp_path / name)
        return suggested, "Drowned" in PdfReader(tmp_path / name).pages[0].extract_text()

    showing("districts")
    user.export("Players’ handout")
    user.click(user.control("Secrets"))
    assert handout("first.pdf") == ("Saltmarsh (with secrets).pdf", True)
    user.export("Players’ handout")
    assert handout("second.pdf") == ("Saltmarsh (handout).pdf", False)


@pytest.mark.slow
def test_nothing_promises_a_file_without_secrets_while_they_are_ticked(user, showing):
    showing("districts")
    user.export("Players’ handout")
    for purpose in ("Picture", "Drawing (SVG)", "Players’ handout", "Roll20", "Foundry", "Owlbear Rodeo", "Tiled"):
        user.choose_purpose(purpose)
        user.click(user.control("Secrets"))
        assert user.control("Secrets").isChecked()
        assert "no secret" not in user.dialog_text()


@pytest.mark.slow
@pytest.mark.parametrize("purpose", [each for each in PURPOSES if each.name in ("picture", "handout", "foundry")])
@pytest.mark.parametrize("markers", [True, False])
def test_what_version_2_remembered_neither_shows_secrets_nor_keeps_them_off(user, showing, purpose, markers):
    user.window.preferences.set(f"export {purpose.name}, districts", {"markers": markers, "secrets": True})
    showing("districts")
    user.export(purpose.label)
    assert not has_marker(user.dialog.preview.image)
    user.click(user.control("Secrets"))
    assert has_marker(user.dialog.preview.image)


@pytest.mark.slow
@pytest.mark.parametrize("purpose", ["Picture", "Drawing (SVG)", "Roll20"])
def test_public_markers_can_be_left_off_and_the_map_keeps_them(user, monkeypatch, tmp_path, purpose):
    show(user, written(sample("districts"), markers=(Marker("Inn", (15, 15), False),)), monkeypatch, tmp_path)
    before = user.map
    user.export(purpose)
    assert has_marker(user.dialog.preview.image)
    user.click(user.control("Markers"))
    assert not has_marker(user.dialog.preview.image)
    assert user.map == before


@pytest.mark.slow
@pytest.mark.parametrize("is_secret", [True, False])
def test_copy_picture_has_only_public_markers(user, monkeypatch, tmp_path, is_secret):
    show(user, written(sample("districts"), markers=(Marker("Inn", (15, 15), is_secret),)), monkeypatch, tmp_path)
    user.act("copy_picture")
    assert has_marker(QGuiApplication.clipboard().image()) != is_secret


def test_a_map_without_markers_has_no_tick_for_them(user, monkeypatch, tmp_path):
    show(user, written(sample("districts"), markers=()), monkeypatch, tmp_path)
    user.export("Players’ handout")
    assert not {"Markers", "Secrets"} & options_shown(user)


def test_the_sizes_of_a_small_board_are_in_order(user, showing):
    showing("plots", "hex", size=12)
    user.export("Picture")
    sizes, widths = user.control("Size"), []
    assert sizes.currentText() == "Usual"
    for place in range(3):
        user.choose(sizes, sizes.itemText(place))
        widths.append(int(user.dialog.description.text().split()[0].replace(",", "")))
    assert widths == pytest.approx([1200, 2400, 4000], abs=15)


def test_the_handout_says_how_many_secrets_it_leaves_out(user, monkeypatch, tmp_path):
    markers = (Marker("Vault", (15, 15)), Marker("Lair", (9, 9)), Marker("Well", (5, 5), False))
    show(user, written(sample("districts"), markers=markers), monkeypatch, tmp_path)
    user.export("Players’ handout")
    assert "It leaves out 2 secret places." in user.dialog_text()
    user.click(user.control("Secrets"))
    assert "leaves out" not in user.dialog_text()


@pytest.mark.slow
def test_a_handout_with_secrets_is_said_to_be_for_the_game_master(user, monkeypatch, tmp_path):
    show(user, written(sample("districts"), markers=(Marker("Lair", (15, 15)),)), monkeypatch, tmp_path)
    user.export("Players’ handout")
    [words] = [each for each in user.dialog.findChildren(QLabel) if each.text() == "This copy is for the game master."]
    for is_ticked in (False, True, False):
        assert (user.control("Secrets").isChecked(), words.isVisible()) == (is_ticked, is_ticked)
        user.click(user.control("Secrets"))

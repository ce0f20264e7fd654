"""Hexagons, the symmetric layout and players, in the window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from app.zones.document.zone_commands import toggle_pin
from app.zones.pictures.art import PlotOptions
from app.zones.pictures.painter import preview
from engine import MapSettings, generate_map
from engine.zones.formats.presets import BUILT_IN_PRESETS
from engine.zones.players import player_types
from tests.app.pixels import pixels_of

SIX = next(preset.settings for preset in BUILT_IN_PRESETS if preset.name == "Six-player board")


def test_the_hexagon_is_behind_more_and_its_side_takes_the_place_of_the_size(user):
    form, document = user.zones.form, user.zones.document
    assert not form.hexagon_box.isVisible()
    assert not form.side_box.isVisible()
    form.more_button.click()
    form.hexagon_box.click()
    assert document.form == MapSettings(grid="hex", hexagon=37)
    assert [box.isVisible() for box in (form.size_box, form.height_box, form.side_box)] == [False, False, True]
    form.side_box.setValue(10)
    form.scale_offer.button.click()
    assert (document.form.shape.area, document.form.types[0].zone_max_size) == (271, 34)
    user.choose(form.grid_box, "Squares")
    assert (document.form.hexagon, document.form.size, form.hexagon_box.isChecked()) == (None, 16, False)
    user.act("back")
    assert (document.form.hexagon, form.side_box.whole(), form.grid_box.currentData()) == (10, 10, "hex")


def test_a_typo_does_not_stay_behind_in_a_hidden_box(user):
    form = user.zones.form
    form.more_button.click()
    QTest.keyClicks(form.size_box, "x")
    assert user.zones.document.form_problems
    form.hexagon_box.click()
    assert (user.zones.document.form_problems, user.zones.document.form.hexagon) == ([], 37)


def test_a_board_that_follows_a_realm_starts_as_plots(user):
    for preset, style in (("Hex realm", "realm"), ("Six-player board", "plots")):
        user.choose(user.zones.form.presets.box, preset)
        assert user.map.drawing.style == style


def test_added_types_are_the_next_players_and_one_click_makes_their_board_symmetric(user):
    form, document = user.zones.form, user.zones.document
    user.choose(form.presets.box, "Four-player board")
    form.types.add_button.click()
    form.types.add_button.click()
    assert document.form.types == player_types(6, 144)
    user.choose(form.layout_box, "Symmetric")
    assert "a hexagon with a side of 14" in document.form_problems[0].message
    form.problems.button.click()
    user.generate("1")
    assert [zone.plots for zone in user.map.zones] == [91] * 6


def test_a_symmetric_board_has_one_pin_and_none_outside_or_in_the_centre(user):
    document = user.zones.document
    user.choose(user.zones.form.presets.box, "Six-player board")
    user.settle()
    for plot, name in (((4, 4), "Red"), ((8, 8), "Blue"), ((6, 6), "Green"), ((0, 0), "Green")):
        toggle_pin(document, plot, name)
    assert {each.name: each.pins for each in document.form.types if each.pins} == {"Blue": ((8, 8),)}
    assert not document.form_problems


def test_the_view_shows_paper_only_within_the_hexagon(user):
    user.choose(user.zones.form.presets.box, "Six-player board")
    user.settle()
    view = user.zones.canvas.view
    picture, beside = pixels_of(view.viewport().grab().toImage()), QPoint(0, round(view.cell / 3))
    corner, centre = (user.point_of(plot) + beside for plot in ((0, 0), (6, 6)))
    assert picture[corner.y(), corner.x()] == picture[1, 1] != picture[centre.y(), centre.x()]


@pytest.mark.parametrize("grid", ["hex", "hex-flat"])
@pytest.mark.parametrize("side", [7, 60])
def test_the_gallery_paints_nothing_outside(qapp, grid, side):
    zone_map = generate_map(replace(SIX, grid=grid, hexagon=side, types=player_types(6, 9999)), "1")
    image = preview(zone_map, 200, PlotOptions())
    assert {image.pixelColor(x, y).alpha() for x in (22, 178) for y in (22, 178)} == {0}
    assert image.pixelColor(100, 100).alpha() == 255


def test_a_saved_hexagon_is_listed_by_its_side(user):
    user.choose(user.zones.form.presets.box, "Six-player board")
    user.zones.form.save_button.click()
    user.settle()
    model = user.zones.library.list.model()
    assert "Hexagon, side 7" in str([model.itemData(model.index(row, 0)) for row in range(model.rowCount())])

"""A preset's file that is dropped or opened is applied, and joins the list."""

from dataclasses import replace

import pytest

from app.window.tabs import TABS, kind_of
from engine import MapSettings, generate_map, write_map
from engine.zones.formats.presets import add_preset_file, load_presets, save_preset

SQUARES, HEXES = MapSettings(20), MapSettings(20, grid="hex")


def preset_file(folder, name, settings):
    save_preset(folder, name, settings)
    return next(folder.iterdir()).rename(folder / "sent.JSON")


def test_a_dropped_preset_is_applied_and_listed(user, tmp_path):
    user.drop(preset_file(tmp_path / "mail", "Hex & Co", HEXES))
    assert user.dialogs() == []
    assert (user.map.settings, user.zones.form.presets.box.currentText()) == (HEXES, "Hex & Co")


@pytest.mark.parametrize("settings", [SQUARES, HEXES], ids=["version 1", "version 2"])
def test_presets_and_maps_are_told_apart_in_any_letter_case(tmp_path, settings):
    write_map(generate_map(settings, "a"), tmp_path / "map.Json")
    paths = preset_file(tmp_path / "mail", "Mine", settings), tmp_path / "map.Json"
    assert [kind_of(path, TABS)[1].name for path in paths] == ["preset", "map"]
    assert [preset.name for preset in load_presets(tmp_path / "mail")[0]] == ["Mine"]


def test_an_opened_preset_replaces_no_other_and_is_not_listed_twice(tmp_path):
    own = tmp_path / "presets"
    save_preset(own, "Mine", SQUARES)
    sent = preset_file(tmp_path / "a", "MINE", HEXES)
    built_in = preset_file(tmp_path / "b", "Other", replace(SQUARES, size=21))
    built_in.write_text(built_in.read_text().replace("Other", "Standard"))
    assert [add_preset_file(own, path).name for path in (sent, sent, built_in)] == ["MINE 2", "MINE 2", "Standard 2"]
    assert {each.name: each.settings.grid for each in load_presets(own)[0]} == {
        "Mine": SQUARES.grid,
        "MINE 2": HEXES.grid,
        "Standard 2": SQUARES.grid,
    }


def test_the_preset_that_was_opened_or_saved_is_named_though_another_has_its_settings(user, tmp_path):
    presets = user.zones.form.presets
    for name in ("Zoo", "Farm"):
        user.drop(preset_file(tmp_path / name, name, HEXES))
        assert presets.box.currentText() == name
    user.pick(presets.more.menu(), "Save as a preset…")
    user.answer("Meadow")
    assert presets.box.currentText() == "Meadow"

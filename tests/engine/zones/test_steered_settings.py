from dataclasses import replace

import pytest

from engine import GroundplanError, MapSettings, generate_map, read_map, write_map
from engine.zones.editing.retyping import restyle_type
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.formats.presets import load_presets, save_preset
from engine.zones.problems import find_problems
from engine.zones.settings import scaled_to
from tests.support import drawn_map

NATURE, URBAN, COMMERCIAL = MapSettings().types
STEERED = MapSettings(
    30,
    types=(replace(NATURE, place="west", pins=[(0, 0), (29, 19)]), URBAN, replace(COMMERCIAL, place="beside:Urban")),
    height=20,
    grid="hex-flat",
)


def with_types(*changes):
    return MapSettings(
        types=tuple(replace(zone_type, **each) for zone_type, each in zip(MapSettings().types, changes, strict=True))
    )


@pytest.mark.parametrize("settings", [STEERED, replace(STEERED, layout="fair"), MapSettings(9, height=8)])
def test_new_settings_come_back_from_a_file_a_code_and_a_preset(settings, tmp_path):
    zone_map = generate_map(settings, "ñ")
    write_map(zone_map, tmp_path / "m.groundplan")
    save_preset(tmp_path / "presets", "Mine", settings)
    assert read_map(tmp_path / "m.groundplan") == zone_map
    assert read_map_code(map_code(zone_map)) == (settings, "ñ")
    assert load_presets(tmp_path / "presets")[0][0].settings == settings


def test_a_height_that_equals_the_width_is_the_same_settings():
    assert MapSettings(40, height=40) == MapSettings(40)
    assert MapSettings(40, 33, height=7).area_cap == 92


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        (MapSettings(height=0), "height", "Map height is 0"),
        (MapSettings(grid="hexes"), "grid", "square, hex or hex-flat"),
        (with_types({"place": "nroth"}, {}, {}), "types.0.place", "Did you mean “north”"),
        (with_types({"place": "beside:Sea"}, {}, {}), "types.0.place", "no such type"),
        (with_types({"place": "beside:nature"}, {}, {}), "types.0.place", "Nature starts beside Nature"),
        (
            with_types({"place": "beside:Urban"}, {"place": "beside:Commercial"}, {"place": "beside:Urban"}),
            "types.1.place",
            "Urban starts beside Commercial, which starts beside Urban",
        ),
        (with_types({"pins": [(64, 0)]}, {}, {}), "types.0.pins", "column 65, row 1 is off the map"),
        (with_types({"pins": [(1, 1)]}, {"pins": [(1, 1)]}, {}), "types.0.pins", "shares its plot"),
        (with_types({}, {"pins": [(n, 0) for n in range(7)]}, {}), "types.1.pins", "7 pins, but Max zones is 6"),
    ],
)
def test_what_cannot_work_is_refused_at_its_field(settings, field, words):
    assert field in find_problems(settings)[0].fields
    with pytest.raises(GroundplanError, match=words):
        generate_map(settings)


def test_renaming_a_type_keeps_the_others_beside_it():
    assert restyle_type(generate_map(STEERED), "Urban", "Town", "#000000").settings.types[2].place == "beside:Town"


def test_scaling_keeps_the_proportions_and_moves_the_pins():
    scaled = scaled_to(STEERED, 60)
    assert (scaled.height, scaled.types[0].pins, scaled.types[0].zone_max_size) == (40, ((1, 1), (59, 39)), 2000)


def test_neighbours_share_an_edge_on_every_grid():
    squares = drawn_map("12.", ".3.", "4..")
    assert squares.neighbours == {1: (2,), 2: (1, 3), 3: (2,), 4: ()}
    for grid, expected in (
        ("hex", {1: (2,), 2: (1, 3), 3: (2,), 4: ()}),
        ("hex-flat", {1: (2,), 2: (1, 3), 3: (2, 4), 4: (3,)}),
    ):
        assert replace(squares, settings=replace(squares.settings, grid=grid)).neighbours == expected

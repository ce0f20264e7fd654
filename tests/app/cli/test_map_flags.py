from dataclasses import replace

import pytest

from engine import MapSettings, generate_map

NATURE, URBAN, COMMERCIAL = MapSettings().types


def test_the_flags_give_the_engines_map_with_each_zones_neighbours(objects):
    [made] = objects("map --size 30X20 --grid HEX --place nature=North --place commercial=beside:Urban --pin urban=3,4")
    types = (replace(NATURE, place="north"), replace(URBAN, pins=[(2, 3)]), replace(COMMERCIAL, place="beside:Urban"))
    expected = generate_map(MapSettings(30, types=types, height=20, grid="hex"), made["seed"])
    assert made["grid"] == expected.grid.tolist()
    assert {zone["id"]: tuple(zone["neighbours"]) for zone in made["zones"]} == expected.neighbours


def test_a_preset_is_where_the_other_flags_start_from(objects):
    settings = objects("map --grid hex-flat --preset", "dense CITY")[0]["settings"]
    assert (settings["grid"], settings["types"][1]["min_zones"]) == ("hex-flat", 22)


def test_a_preset_whose_file_is_broken_is_not_only_said_to_be_missing(run, folders):
    folders.presets.mkdir(parents=True)
    (folders.presets / "swamp.json").write_text("{")
    assert "swamp.json, line 1: This is not valid JSON" in run("map --preset Swamp")[2]


@pytest.mark.parametrize(
    ("grid", "lines"),
    [("square", ["1 1 1", "1 1 1"]), ("hex", ["1 1 1", " 1 1 1"]), ("hex-flat", ["1   1", "  1", "1   1", "  1"])],
)
def test_the_printed_grid_is_staggered_as_its_plots_are(run, grid, lines):
    zones = "--zone Nature=1,1,9,9 --zone Urban=0,0,1,0 --zone Commercial=0,0,1,0"
    assert run(f"map --size 3x2 --max-occupied 100 --grid {grid} {zones}")[1].split("\n\n")[0].splitlines() == lines


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--size 30x0", "Map height"),
        ("--place Natur=north", "Did you mean “Nature”"),
        ("--place Nature=up", "the place “up” is unknown"),
        ("--place Nature=beside:Urban --place Urban=beside:Nature", "Nature starts beside Urban, which starts beside"),
        ("--pin Urban=65,1", "column 65, row 1 is off the map"),
        ("--preset Archipelgo", "Did you mean “Archipelago”"),
    ],
)
def test_what_cannot_work_is_refused(run, flags, words):
    status, out, err = run(f"map {flags}")
    assert (status, out) == (2, "")
    assert words in err


def test_a_hexagon_brings_hexes_and_a_size_takes_it_away(objects, run):
    [made] = objects("map --hexagon 3 --max-occupied 100")
    assert (made["settings"]["grid"], made["settings"]["hexagon"], len(made["grid"])) == ("hex", 3, 5)
    assert "hexagon" not in objects("map --size 9 --layout fair --preset", "Six-player board")[0]["settings"]
    assert "--hexagon cannot be used with --size" in run("map --hexagon 3 --size 5")[2]


def test_a_symmetric_hexagon_is_printed_without_the_plots_outside(run):
    zones = "--zone Nature=6,6,9,9 --zone Urban=0,0,1,0 --zone Commercial=0,0,1,0"
    printed = run(f"map --hexagon 2 --layout symmetric --max-occupied 100 {zones}")[1].split("\n\n")[0]
    assert printed.translate(str.maketrans("123456", "######")).splitlines() == ["  # #", " # . #", "  # #"]


def test_a_type_added_to_a_board_gets_the_next_players_colour(objects):
    [made] = objects("map --zone Ada=1,1,144,144 --preset", "Four-player board")
    assert made["settings"]["types"][-1]["colour"] == "#a78bda"

import json
import sys
from xml.etree import ElementTree

import pytest

from engine import MapSettings, TokenSettings, deal_tokens, generate_map, load_profile, read_map
from tests.support import FIXTURES, STARTERS, python_command, run_python


def test_a_map_is_the_engines_and_can_be_saved_listed_and_shown(objects):
    [made] = objects("map --size 40 --max-occupied 30% --layout Scattered --seed x --save")
    assert made["grid"] == generate_map(MapSettings(40, 30, "scattered"), "x").grid.tolist()
    assert made["id"] == 1
    assert {"id", "type", "plots", "stopped"} <= set(made["zones"][0])
    assert [entry["id"] for entry in objects("saved list")] == [1]
    assert objects("saved show 1")[0].items() >= made.items()


def test_zone_changes_a_type_in_any_case_or_adds_one(objects):
    types = objects("map --zone URBAN=0,0,1,0 --zone Water=1,1,5,5")[0]["settings"]["types"]
    assert [(kind["name"], kind["max_zones"]) for kind in types] == [
        ("Nature", 8),
        ("Urban", 0),
        ("Commercial", 8),
        ("Water", 1),
    ]


@pytest.mark.parametrize("command", ["map", "tokens"])
def test_each_result_of_a_batch_comes_back_alone(objects, tmp_path, command):
    batch = objects(f"{command} --count 3 -o out.json")
    assert len({each["seed"] for each in batch}) == 3
    assert [objects(f"{command} --seed", each["seed"])[0] for each in batch] == batch
    files = [json.loads((tmp_path / f"out-{number}.json").read_text()) for number in (1, 2, 3)]
    assert [{key: value for key, value in each.items() if key != "setup"} for each in files] == batch


def test_tokens_odds_and_profiles(objects):
    [dealt] = objects("tokens --mansions 5 --mobile-homes 7 --limit texas --seed 1 --profile", "los palacios")
    expected = deal_tokens(TokenSettings(load_profile("Los Palacios"), 5, 7, {"TX"}), "1")
    assert [dealt[key] for key in ("mansions", "mobile_homes", "empty")] == [*expected.tokens, expected.empty]
    assert objects("tokens --code", dealt["code"]) == [dealt]
    assert objects("tokens --odds")[0]["mansions"]["CA"] == pytest.approx(100 / 97)
    assert set(objects("tokens --odds --mansions 1 --board", FIXTURES / "version-1" / "board.csv")[0]["mansions"]) == {
        "AK",
        "FL",
        "PR",
    }
    assert [profile["name"] for profile in objects("profiles")] == STARTERS


@pytest.mark.parametrize("command", ["map --markers", "tokens"])
def test_an_svg_names_only_the_generic_font(run, tmp_path, command):
    run(command, "-o", "out.svg", "--seed", 'font-family="mine"')
    drawing = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert {element.get("font-family") for element in drawing.iter()} == {None, "sans-serif"}
    assert 'font-family="mine"' in "".join(drawing.itertext())


def test_a_number_with_one_fitting_reading_is_read_that_way(objects):
    settings = objects("map --size 9.000 --max-occupied 12,5% --zone Nature=2,8,1.200,1.000.000")[0]["settings"]
    assert (settings["size"], settings["max_occupied"]) == (9, 12.5)
    assert (settings["types"][0]["zone_max_size"], settings["types"][0]["total_max_size"]) == (1200, 1_000_000)


def test_a_map_file_converts(run, tmp_path):
    source = FIXTURES / "version-1" / "edited.groundplan"
    assert run("map -o copy.JSON --from", source)[0] == 0
    assert read_map(tmp_path / "copy.JSON") == read_map(source)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("map --size 0", "from 1 to 2,048"),
        ("map --zone Nature=1,2", "four numbers"),
        ("map --zone Nature=9,2,5,50", "Min zones (9) is above Max zones (2)"),
        ("map --zone Nature=2,8,500,3.000", "Total max size: “3.000” could mean 3 or 3000"),
        ("map --zone Nature=2,8,1,200,800", "It has 5, as every comma starts a new number"),
        ("map --size 2,5", "Make it a whole number"),
        ("map --size 2.000", "could mean 2 or 2000"),
        ("map --max-occupied 12,500", "could mean 12500 or 12.500"),
        ("map --plot-size 25,400mm -o m.pdf", "could mean 25400 or 25.400"),
        ("map --plot-pixels 1.000 -o m.png", "could mean 1 or 1000"),
        ("tokens --count 1.000", "could mean 1 or 1000"),
        ("saved show 1.000", "could mean 1 or 1000"),
        ("tokens --from deal.json --seed 1", "cannot be used with --seed"),
        ("map -o map.gif", "Use .groundplan, .png"),
        ("map -o nowhere/map.png", "does not exist"),
        ("map --size 2048 --plot-pixels 9 -o m.png", "largest that works for this map is 8"),
        ("map --code nonsense", "no code in this text"),
        ("map --code M04AB-CD", "mistyped"),
        ("map --from absent.json --size 3", "cannot be used with --size"),
        ("tokens --profile Costal", "Did you mean “Coastal Elites”"),
        ("tokens --mansions 1000", "from 0 to 999"),
        ("tokens --limit AK", "no spaces on this board"),
        ("tokens --board absent.csv", "no such file"),
        ("tokens --profile balanced_random --limit CA --mansions 13", "Lift the limit on CA (leave out --limit CA)"),
        ("saved show 7", "no saved map with the ID 7"),
        ("mpa", "invalid choice"),
    ],
)
def test_a_refusal_exits_with_2_and_a_plain_message(run, line, words):
    status, out, err = run(line, "--json")
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.slow
def test_commands_that_draw_nothing_do_not_import_qt(tmp_path):
    script = (
        "import sys; from app.main import main\n"
        "for line in ('map --save -o m.csv', 'tokens -o t.json', 'tokens --odds', 'saved show 1', 'profiles'):\n"
        "    assert main(line.split()) == 0\n"
        "assert 'PySide6' not in sys.modules"
    )
    assert run_python("-c", script, cwd=tmp_path).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_points_to_the_commands_and_they_still_draw(tmp_path):
    bare = {
        name: value for name, value in python_command()["env"].items() if "DISPLAY" not in name and "QT_" not in name
    }
    done = run_python("-m", "app", env=bare)
    assert done.returncode == 2
    assert "groundplan map" in done.stderr
    assert run_python("-m", "app", "map", "-o", tmp_path / "m.png", env=bare).returncode == 0

import json
import re
from pathlib import Path

import pytest

from app.cli.map_drawing import preset_drawing
from engine import MapSettings, generate_map, read_map, write_map
from engine.zones.appearance import Drawing
from engine.zones.editing.annotate import set_note
from engine.zones.formats.presets import Preset, save_preset
from tests.engine.storage.towns import HIGH_STREET, written


def style_of(made):
    return made[0]["drawing"]["style"], made[0]["drawing"]["theme"]


def test_a_map_keeps_its_own_drawing_unless_a_flag_is_given(objects):
    assert style_of(objects("map")) == ("plots", "colour")
    assert style_of(objects("map --style Town --theme ink --save -o town.groundplan")) == ("town", "ink")
    for source in ("map --from town.groundplan", "saved show 1"):
        assert style_of(objects(f"{source} --style districts")) == ("districts", "ink")
        assert style_of(objects(source)) == ("town", "ink")


def test_an_era_brings_its_theme_unless_the_theme_is_given_or_suits_both(objects):
    small = "map --size 12 --seed 1 --style town"
    made = objects(f"{small} --era Modern -o city.groundplan")
    assert (style_of(made), made[0]["town"]["era"]) == (("town", "daylight"), "modern")
    assert style_of(objects(f"{small} --era modern --theme night")) == ("town", "night")
    assert objects("map --from city.groundplan")[0]["town"] == made[0]["town"]
    back = objects("map --from city.groundplan --era medieval")
    assert style_of(back) == ("town", "colour") and "era" not in back[0]["town"]
    assert Drawing(theme="ink").in_era("modern").theme == "ink"


def test_a_modern_town_is_lettered_in_the_sans_font_and_has_no_wall(run):
    notes = run("map --size 12 --seed 1 --style town --era modern --wall -o city.svg")[2]
    assert "--wall has no effect in the modern era" in notes
    assert re.findall(r'@font-face { font-family: "(.*?)"', Path("city.svg").read_text(encoding="utf-8")) == ["Lato"]


def test_names_and_notes_are_printed(run, objects):
    zone_map = set_note(generate_map(), 1, "Wolves")
    write_map(zone_map, "noted.groundplan")
    assert {zone["id"]: zone["name"] for zone in objects("map --from noted.groundplan")[0]["zones"]} == zone_map.names
    printed = run("map --from noted.groundplan")[1]
    for text in (*zone_map.names.values(), "Wolves", f"Title: {zone_map.title}", "Code: M0", "The code leaves out"):
        assert text in printed


def drawing_of(made):
    return [made[0]["drawing"][key] for key in ("style", "surround", "wall", "river", "feet")]


def test_a_preset_brings_its_drawing_unless_a_flag_says_otherwise(objects):
    (made,) = objects("map --preset Hamlet --seed 1")
    assert drawing_of([made]) == ["town", "countryside", False, True, False]
    assert made["town"]["river"]["course"]
    other = objects("map --preset Hamlet --style plots --surround Sea --wall --no-river --feet")
    assert drawing_of(other) == ["plots", "sea", True, False, True]
    assert "town" not in other[0]


def test_only_the_built_in_presets_of_version_2_stay_in_plots(objects, folders):
    drawing = {"style": "town", "has_wall": True}
    assert preset_drawing(Preset("Dense city", MapSettings(), drawing=drawing)) == Drawing(has_wall=True)
    save_preset(folders.presets, "Mine", MapSettings(8), Drawing("districts", has_river=True))
    assert drawing_of(objects("map --preset mine")) == ["districts", "sea", False, True, False]


def test_the_town_is_stored_and_never_built_again(objects, monkeypatch):
    town = objects("map --preset Hamlet --seed 1 --save -o a.groundplan")[0]["town"]
    monkeypatch.delattr("engine.zones.editing.town.build_town")
    for line in ("map --from a.groundplan --river", "saved show 1 --feet", "saved show 1 --style plots --theme ink"):
        assert objects(line)[0]["town"] == town


@pytest.mark.parametrize("flag", ["--no-wall", "--no-river", "--surround countryside"])
def test_a_flag_that_rebuilds_the_town_keeps_its_places_and_tells_what_is_lost(run, flag):
    write_map(written(street_names={HIGH_STREET: "Rue Morgue"}), "a.groundplan")
    status, _, err = run(f"map --from a.groundplan {flag} -o b.groundplan")
    assert status == 0
    assert "lacks the changes made by hand" in err
    writing = read_map("b.groundplan").writing
    assert "Rue Morgue" in [*writing.street_names.values(), *(each.label for each in writing.markers)]
    assert "A cult’s\ncellar" in [each.note for each in (*writing.places.values(), *writing.markers)]
    assert run("map --from a.groundplan --feet --wall -o b.groundplan")[2] == ""


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("--wall --count 2", "--wall has no effect without -o, --save or --json."),
        ("--no-river -o m.svg", "--no-river has no effect in the Plots style. Add --style town."),
        ("--river --style town -o m.csv", "--river has no effect on a .csv file."),
        ("--feet -o m.svg", "--feet has no effect in the Plots style."),
        ("--zone Urban=0,0,1,0 --zone Commercial=0,0,1,0 --style town --wall --json", "too little built land for one."),
        ("--wall --river --feet --json", ""),
    ],
)
def test_a_drawing_flag_that_changes_nothing_gets_one_note(run, flags, note):
    status, _, err = run(f"map --size 8 --seed 1 {flags}")
    assert (status, len(err.splitlines())) == (0, bool(note))
    assert note in err


def test_geojson_is_offered_and_heeds_the_river_in_any_style(run, tmp_path):
    for flag in ("--river", "--no-river"):
        assert run(f"map --preset Hamlet --seed 1 --style plots {flag} -o m.geojson")[::2] == (0, "")
        kinds = {each["properties"]["kind"] for each in json.loads((tmp_path / "m.geojson").read_text())["features"]}
        assert ("building" in kinds, "river" in kinds) == (True, flag == "--river")


def test_names_chooses_a_set_for_a_new_map_and_renames_a_stored_one(run, objects):
    line = "map --preset Hamlet --seed 1"
    (english,), (spanish,) = objects(f"{line} -o en.groundplan"), objects(f"{line} --names SPANISH")
    assert (english["drawing"]["names"], spanish["drawing"]["names"]) == ("", "spanish")
    assert (english["town"]["river"]["name"].split()[0], spanish["town"]["river"]["name"].split()[0]) == (
        "River",
        "Río",
    )
    assert objects("map --from en.groundplan --names spanish") == [spanish]
    status, _, error = run("map --names spansh")
    assert status != 0
    assert "There is no name set “spansh”. Did you mean “spanish”?" in error


def test_hex_realm_is_a_realm_as_in_the_window(objects):
    assert style_of(objects("map --preset", "Hex realm")) == ("realm", "colour")


@pytest.mark.parametrize(
    ("flags", "words"),
    [("-o m.png", "in the Plots style"), ("--style districts -o m.csv", "on a .csv file"), ("-o m.groundplan", "")],
)
def test_a_theme_that_shows_nowhere_gets_a_note(run, flags, words):
    error = run(f"map --size 8 --theme ink {flags}")[2]
    assert f"--theme has no effect {words}" in error if words else not error


def test_an_own_preset_brings_its_name_set_and_says_if_that_is_missing(run, objects, folders):
    save_preset(folders.presets, "Mine", MapSettings(8), Drawing(names="german"))
    assert objects("map --preset mine")[0]["drawing"]["names"] == "german"
    save_preset(folders.presets, "Mine", MapSettings(8), Drawing(names="elvish"))
    assert "There is no name set “elvish”" in run("map --preset mine")[2]
    assert objects("map --preset mine --names spanish")[0]["drawing"]["names"] == "spanish"


def test_added_types_get_colours_that_suit_their_looks(objects):
    [made] = objects("map --size 16 --zone Wüste=1,1,4,4 --zone Lago=1,1,4,4 --zone Sea=1,1,4,4 --zone X=1,1,4,4")
    assert [each["colour"] for each in made["settings"]["types"][3:]] == ["#f3d9a0", "#5aa9e6", "#a9d6f5", "#9aa0a6"]

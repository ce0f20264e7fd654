import json
from dataclasses import replace

import pytest
from hypothesis import given

from engine import GroundplanError, MapSettings, generate_map, read_map, write_map
from engine.storage.drafts import map_digest
from engine.zones.appearance import Marker, Writing
from engine.zones.editing.brushes import paint_plots
from engine.zones.editing.locks import kept_land, with_locks
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.formats.map_json import map_json_parts, parse_map
from engine.zones.growth.generate import generate_around
from engine.zones.writing_rules import MAX_LENGTH_OF_ALL_NOTES
from tests.engine.zones.strategies import map_settings, seeds

SMALL = generate_map(MapSettings(8), "español")
HANDMADE = {
    "locked": with_locks(SMALL, frozenset([2])),
    "edited": paint_plots(SMALL, [(0, 0), (4, 4)], 1),
    "regrown": with_locks(generate_around(kept_land(SMALL, frozenset([2])), SMALL.settings, "b")[0], frozenset()),
}


def document():
    return json.loads("".join(map_json_parts(SMALL, {})))


@given(map_settings(12), seeds)
def test_any_map_comes_back_from_its_file_and_its_code(settings, seed):
    zone_map = generate_map(settings, seed)
    assert parse_map("".join(map_json_parts(zone_map, {})), "map")[0] == zone_map
    assert read_map_code(map_code(zone_map)) == (settings, seed)


@pytest.mark.parametrize("zone_map", HANDMADE.values(), ids=HANDMADE)
def test_a_handmade_map_has_a_file_but_no_code(zone_map, tmp_path):
    write_map(zone_map, tmp_path / "a.groundplan")
    assert read_map(tmp_path / "a.groundplan") == zone_map
    with pytest.raises(GroundplanError, match="no code could bring it back"):
        map_code(zone_map)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_map_file_that_an_editor_saved_again_is_the_same(encoding, tmp_path):
    text = json.dumps(document(), indent="\u00a0 ", ensure_ascii=False, sort_keys=True).replace('"seed"', '"Seed"')
    (tmp_path / "a.json").write_bytes(text.replace('"size": 8', '"size": "8"').replace("\n", "\r\n").encode(encoding))
    assert read_map(tmp_path / "a.json") == SMALL


@pytest.mark.parametrize("is_secret", [True, False])
def test_a_marker_is_stored_with_its_secrecy(is_secret):
    zone_map = replace(SMALL, writing=Writing(markers=(Marker("Inn", (1, 2), is_secret),)))
    text = "".join(map_json_parts(zone_map, {}))
    assert json.loads(text)["version"] == 3
    assert json.loads(text)["markers"] == [
        {"label": "Inn", "spot": [1, 2], "secret": is_secret, "note": "", "use": "", "house": False}
    ]
    assert parse_map(text, "map")[0] == zone_map


@pytest.mark.parametrize(("keys", "is_secret"), [({}, True), ({"secret": True}, True), ({"Secret": "False"}, False)])
def test_a_marker_is_secret_unless_its_file_says_otherwise(keys, is_secret):
    text = json.dumps(document() | {"markers": [{"label": "Inn", "spot": [1, 2]} | keys]})
    assert parse_map(text, "map")[0].writing.markers == (Marker("Inn", (1, 2), is_secret),)


@pytest.mark.parametrize("version", [2, 3])
def test_only_a_marker_of_an_older_file_asks_for_a_house_under_it(version):
    text = json.dumps(document() | {"version": version, "markers": [{"label": "Inn", "spot": [1, 2]}]})
    assert parse_map(text, "map")[0].writing.markers[0].wants_house == (version == 2)


def test_a_file_that_leaves_out_its_defaults_gives_the_same_file_code_and_digest():
    whole = document() | {"markers": [{"label": "Inn", "spot": [1, 2], "secret": True}]}
    short = whole | {"markers": [{"label": "Inn", "spot": [1, 2]}], "drawing": {}, "settings": {"size": 8}}
    first, second = (parse_map(json.dumps(each), "map")[0] for each in (whole, short))
    assert list(map_json_parts(first, {})) == list(map_json_parts(second, {}))
    assert (map_code(first), map_digest(first)) == (map_code(second), map_digest(second))


def test_one_zones_note_may_take_all_the_room_that_a_map_has_for_notes():
    zone_map = replace(SMALL, writing=Writing(notes={1: "x" * MAX_LENGTH_OF_ALL_NOTES}))
    assert parse_map("".join(map_json_parts(zone_map, {})), "map")[0] == zone_map


def test_a_file_whose_seed_would_not_bring_it_back_opens_as_edited():
    assert parse_map(json.dumps(document() | {"seed": "other"}), "map")[0].edited


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 9, "layers": []}, "newer Groundplan"),
        ({"format": "other"}, "not a Groundplan map"),
        ({"grid": [[0] * 8] * 8}, "grid is damaged"),
        ({"grid": [[0] * 8] * 7}, "8 rows"),
        ({"grid": [[1.5] * 8] * 8}, "Row 1"),
        ({"grid": [[1.234] * 8] * 8}, "a zone ID is “1.234”"),
        ({"grid": [["1.000"] * 8] * 8}, "could mean 1 or 1000"),
        ({"settings": document()["settings"] | {"size": "2.000"}}, "could mean 2 or 2000"),
        ({"zones": []}, "zone 1 is not in"),
        ({"markers": [{"label": "Inn"}]}, "Marker 1 lacks the key “spot”"),
        ({"markers": [{"label": "Inn", "spot": [1, 2], "secret": "maybe"}]}, "Marker 1: “secret” is “maybe”"),
        ({"drawing": {"theme": "parchmint"}}, "The theme “parchmint” is unknown. Did you mean “parchment”"),
        ({"sede": 1}, "Did you mean “seed”"),
        ({"settings": document()["settings"] | {"size": 10**9}}, "from 1 to 2,048"),
    ],
)
def test_a_bad_map_file_is_refused_with_its_cause(changes, words):
    with pytest.raises(GroundplanError, match=f"^map: .*{words}"):
        parse_map(json.dumps(document() | changes), "map")

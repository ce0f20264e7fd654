import base64
import json
from dataclasses import replace

import pytest

from engine import GroundplanError, load_board
from engine.files.reading import MB
from engine.tokens.games.checks import MAX_BORDER_POINTS
from engine.tokens.games.game import Region
from engine.tokens.games.game_file import parse_game, write_game
from engine.tokens.games.game_json import game_from_json, game_to_json
from engine.tokens.games.library import built_in_games
from engine.tokens.games.picture import MAX_PICTURE_BYTES, read_picture
from engine.tokens.games.rule_json import rule_from_json, rule_to_json
from engine.tokens.games.rules import Apart, NoWholeGroup, TokenRange
from engine.tokens.games.token_types import USA_TYPES, Noun, Words
from tests.engine.tokens.games.samples import GAME, RULED, png

DOCUMENT = json.loads(json.dumps(game_to_json(GAME)))
FIRST, *OTHERS = DOCUMENT["regions"]


@pytest.mark.parametrize(
    "game",
    [GAME, RULED, replace(GAME, players=3), replace(GAME, limit_codes=()), *built_in_games()],
    ids=lambda game: game.name,
)
def test_a_game_comes_back_whole(game, tmp_path):
    write_game(game, path := tmp_path / "g.groundplan-game")
    back = load_board(path)
    assert back == game
    assert (back.name, back.notes) == (game.name, ())


@pytest.mark.slow
def test_a_game_at_every_limit_fits_its_file(tmp_path):
    picture = read_picture(png(8192, 3000).ljust(MAX_PICTURE_BYTES, b"\0"))
    ring = tuple((step / 300_007, step / 700_001) for step in range(MAX_BORDER_POINTS))
    game = replace(GAME, look=replace(GAME.look, picture=picture, borders=(("A", (ring,)),)))
    write_game(game, path := tmp_path / "g.groundplan-game")
    assert load_board(path) == game


def test_a_file_whose_ending_was_changed_still_opens(tmp_path):
    write_game(GAME, path := tmp_path / "g.groundplan-game.txt")
    assert load_board(path) == GAME


def test_a_file_as_a_person_edits_it_is_the_same_game():
    first = FIRST | {"code": " a", "spaces": "4", "groups": "NORTE", "spot": ["0", "1,0"]}
    wrapped = base64.encodebytes(GAME.look.picture.data).decode()
    edited = DOCUMENT | {"regions": [*OTHERS, first], "drawing": "Zone_Map", "limits": ["c", "a"], "picture": wrapped}
    assert game_from_json({key.upper(): value for key, value in edited.items()}) == GAME


def test_only_a_name_and_regions_are_needed():
    game = game_from_json({"name": "Small", "regions": [{"code": "x", "spaces": 2}]})
    assert (game.regions, game.types, game.words) == ((Region("X", "X", 2, ()),), USA_TYPES, Words())


def test_types_get_what_they_leave_out():
    first, second = game_from_json(DOCUMENT | {"types": [{"many": "spies"}, {"many": "gems"}]}).types
    assert (first.noun, first.count) == (Noun("spy", "spies"), 10)
    assert first.colour != second.colour
    assert first.icon != second.icon


def test_a_misspelt_group_gets_a_note():
    game = game_from_json(DOCUMENT | {"regions": [FIRST | {"groups": ["Nortte"]}, *OTHERS]})
    assert game.notes == ("“Nortte” is not in the list of reinos, and counts as one more. Did you mean “Norte”?",)


def test_neighbours_and_rules_as_a_person_writes_them():
    written = {
        "regions": [FIRST | {"neighbours": "delta; b"}, *OTHERS[:-1], OTHERS[-1] | {"neighbours": ["ÁLAMO"]}],
        "rules": [
            {"Rule": "Range", "region": "delta", "most": "1"},
            {"rule": "range", "region": "SUR", "token": "Each", "least": 1, "most": 2},
            {"rule": "apart", "tokens": "each"},
            {"rule": "No-whole-group"},
        ],
    }
    game = game_from_json(DOCUMENT | written)
    assert game.neighbour_pairs == (("A", "B"), ("A", "DE"))
    assert game.rules == (TokenRange("DE", 0, 1), TokenRange("Sur", 1, 2, None, True, True), Apart(), NoWholeGroup())


@pytest.mark.parametrize("rule", RULED.rules, ids=str)
def test_a_rule_comes_back_from_its_json(rule):
    assert rule_from_json(json.loads(json.dumps(rule_to_json(rule)))) == rule


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"regions": [FIRST | {"neighbours": ["Detla"]}, *OTHERS]}, "neighbour “Detla”.*Did you mean “Delta”"),
        ({"rules": [{"rule": "appart"}]}, "Rule 1: The rule “appart” is unknown. Did you mean “apart”"),
        ({"rules": [{"rule": "apart"}]}, "Rule 1: This board does not say which islas are neighbours"),
        ({"rules": [{"rule": "apart", "token": "oro"}]}, "Rule 1: .* no use for “token”. It takes “tokens”"),
        ({"rules": [{"rule": "range", "most": 1}]}, "Rule 1: .*either “region” or “group”"),
        ({"rules": [{"rule": "range", "region": "A"}]}, "Rule 1: This range has no ends"),
        ({"rules": [{"rule": "range", "group": "Nortte", "most": 1}]}, "Rule 1: .*Did you mean “Norte”"),
        ({"rules": [{"rule": "range", "region": "A", "token": "orro", "most": 1}]}, "Did you mean “oro”"),
        ({"rules": [{"rule": "even values"}]}, "Rule 1: No token type has a value"),
        ({"players": 1}, "number of players is 1. Make it a whole number from 2 to 12"),
        ({"types": [{"many": f"t{n}"} for n in range(13)]}, "first layer has 13 token types; the limit is 12"),
        ({"types": [{"many": "discs", "layer": 2}]}, "nothing to lie on"),
        ({"types": [{"many": "a"}, {"many": "b", "layer": 2, "bare": True}]}, "“b” is bare"),
        ({"types": [{"many": "a", "text": "long"}]}, "“long” must be at most 3"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_faulty_rule_neighbour_or_layer_is_refused_with_its_mend(change, words):
    with pytest.raises(GroundplanError, match=words):
        game_from_json(DOCUMENT | change)


def encoded(data):
    return {"picture": base64.b64encode(data).decode()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3, "hexes": []}, "made by a newer Groundplan"),
        ({"format": "groundplan-map"}, "not a Groundplan game file"),
        ({"tyeps": []}, "unknown key “tyeps”. Did you mean “types”"),
        ({"regions": [FIRST | {"color": "#000000"}]}, "Region 1 has the unknown key “color”. Did you mean “colour”"),
        ({"regions": [*OTHERS, FIRST | {"spaces": 0}]}, "Region 4: The number of spaces is “0”"),
        ({"regions": [*OTHERS, FIRST, FIRST]}, "Region 5: “Álamo”, in row 4, already has this code"),
        ({"regions": [*OTHERS, FIRST | {"spot": [0.5]}]}, "Region 4: A point must be a list of 2 numbers"),
        ({"regions": [*OTHERS, FIRST | {"spot": [0.5, float("nan")]}]}, "Region 4: The spot of “A” is off"),
        ({"regions": [FIRST] * 2001}, "The regions are 2,001; the limit is 2,000"),
        ({"types": DOCUMENT["types"] * 17}, "The token types are 51; the limit is 48"),
        ({"types": []}, "has 0 token types"),
        ({"groups": DOCUMENT["groups"] * 2}, "Group 3 repeats “Norte”"),
        ({"name": ["x"]}, "The name must be text"),
        ({"picture": "not base64!"}, "not base64"),
        (encoded(b"GIF89a" + bytes(50)), "neither PNG nor JPEG"),
        (encoded(png(4, 3)[:-12]), "damaged or cut short"),
        (encoded(png(8193, 1)), "8,193 × 1 pixels; the limits are 8,192 a side"),
        (encoded(png(5001, 5000)), "25,000,000 in all"),
        (encoded(png(4, 3).ljust(MAX_PICTURE_BYTES + 1)), "over the limit of 10 MB"),
        ({"regions": [*OTHERS, FIRST | {"border": [[[0, 0]] * 100_001]}]}, "100,001 points; the limit is 100,000"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_its_cause(change, words):
    with pytest.raises(GroundplanError, match=f"^g: .*{words}"):
        parse_game(json.dumps(DOCUMENT | change), "g")


def test_a_file_past_its_size_is_refused(tmp_path):
    (path := tmp_path / "g.groundplan-game").write_bytes(b" " * (20 * MB + 1))
    with pytest.raises(GroundplanError, match="over the limit of 20 MB"):
        load_board(path)


def test_a_game_with_a_mistake_does_not_replace_its_file(tmp_path):
    write_game(GAME, path := tmp_path / "g.groundplan-game")
    with pytest.raises(GroundplanError, match="has no name"):
        write_game(replace(GAME, name=" "), path)
    assert load_board(path).name == GAME.name

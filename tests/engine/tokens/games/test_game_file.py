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
from engine.tokens.games.token_types import USA_TYPES, Noun, Words
from tests.engine.tokens.games.samples import GAME, png

DOCUMENT = json.loads(json.dumps(game_to_json(GAME)))
FIRST, *OTHERS = DOCUMENT["regions"]


@pytest.mark.parametrize("game", [GAME, replace(GAME, limit_codes=()), *built_in_games()], ids=lambda game: game.name)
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


def encoded(data):
    return {"picture": base64.b64encode(data).decode()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2, "hexes": []}, "made by a newer Groundplan"),
        ({"format": "groundplan-map"}, "not a Groundplan game file"),
        ({"tyeps": []}, "unknown key “tyeps”. Did you mean “types”"),
        ({"regions": [FIRST | {"color": "#000000"}]}, "Region 1 has the unknown key “color”. Did you mean “colour”"),
        ({"regions": [*OTHERS, FIRST | {"spaces": 0}]}, "Region 4: The number of spaces is “0”"),
        ({"regions": [*OTHERS, FIRST, FIRST]}, "Region 5: “Álamo”, in row 4, already has this code"),
        ({"regions": [*OTHERS, FIRST | {"spot": [0.5]}]}, "Region 4: A point must be a list of 2 numbers"),
        ({"regions": [*OTHERS, FIRST | {"spot": [0.5, float("nan")]}]}, "Region 4: The spot of “A” is off"),
        ({"regions": [FIRST] * 2001}, "The regions are 2,001; the limit is 2,000"),
        ({"types": DOCUMENT["types"] * 2}, "The token types are 6; the limit is 4"),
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

from dataclasses import replace

import pytest

from engine import GroundplanError, TokenSettings, deal_tokens, load_board, load_profile
from engine.tokens.games.board_csv import parse_board, usa_game
from engine.tokens.games.game_file import write_game
from engine.tokens.games.library import list_games, user_games
from tests.engine.tokens.games.samples import GAME
from tests.support import ROOT

BUILT_IN = ["USA", "USA with Alaska and Hawaii", "Treasure Isle", "Cinder Island", "Warring Shores"]
PURPLE = "#9b6fd0"


@pytest.fixture
def games(folders):
    folders.games.mkdir(parents=True)
    return folders.games


def test_the_built_in_games_are_listed_under_their_names(folders):
    entries = list_games(folders.games).entries
    assert [entry.name for entry in entries] == BUILT_IN
    assert [entry.load().name for entry in entries] == BUILT_IN
    assert load_board("usa") is usa_game()


def test_the_later_usa_deals_as_its_csv_does():
    game, plain = load_board("usa with alaska and hawaii"), load_board(ROOT / "resources" / "boards" / "usa_51.csv")
    assert (len(game.regions), game.spaces, game.notes) == (51, 99, ())
    assert {"Fire California", "Tornado Texas"} < set(game.groups)
    profile = load_profile("Balanced Random")
    dealt = deal_tokens(TokenSettings(profile, board=game), "1")
    assert dealt.tokens == deal_tokens(TokenSettings(profile, 15, 15, board=plain), "1").tokens


def test_the_example_deals_three_types_with_its_limits_on():
    game = load_board("Treasure Isle")
    dealt = deal_tokens(TokenSettings(load_profile("Balanced Random", game), board=game, limits=game.limit_codes))
    assert {name: sum(counts.values()) for name, counts in dealt.by_type.items()} == {
        "treasure": 8,
        "monsters": 6,
        "shrines": 4,
    }


@pytest.mark.parametrize("name", BUILT_IN[:2])
def test_on_the_usa_only_florida_has_a_colour(name):
    look = load_board(name).look
    assert (look.group_colours, look.region_colours) == ((), (("FL", PURPLE),))


@pytest.mark.parametrize(
    ("rows", "coloured"),
    [
        ("KEYS,Keys,1,Hurricane (Florida)\nX,,1,Hurricane Other", ["KEYS"]),
        ("FL,Florida,1,Hurricane+Flood\nGA,,1,Hurricane", ["FL"]),
        ("FL,Florida,1,Flood", []),
        ("FL,Flanders,1,Hurricane", []),
    ],
)
def test_floridas_colour_in_a_csv(rows, coloured):
    board = parse_board(f"code,name,spaces,storms\n{rows}", "b.csv")
    assert dict(board.look.region_colours) == dict.fromkeys(coloured, PURPLE)


@pytest.mark.parametrize("titles", ["groups,notes", "Group,notes", "storms,group"])
def test_a_csv_may_say_groups_but_storms_come_first(titles):
    board = parse_board(f"name,spaces,{titles}\nBay,2,Coast,Other", "b.csv")
    assert board.groups == ("Coast",)
    assert board.notes == (f"The column “{titles.split(',')[1]}” is not used.",)


def test_a_second_column_of_groups_is_not_passed_over():
    with pytest.raises(GroundplanError, match="“Group 2” repeats another"):
        parse_board("name,spaces,Group 1,Group 2\nBay,2,Coast,Other", "b.csv")


def test_a_users_games_are_found_by_name_or_by_file(games):
    write_game(GAME, games / "one.groundplan-game")
    write_game(replace(GAME, name="USA", limit_codes=()), games / "two.groundplan-game")
    (games / "broken.groundplan-game").write_text("{")
    (games / "._one.groundplan-game").write_text("")
    (games / "plain.csv").write_text("name,spaces,groups\nBay,2,Coast")
    assert [entry.name for entry in list_games(games).entries[len(BUILT_IN) :]] == [
        "broken",
        "Islas ñ",
        "plain",
        "USA (2)",
    ]
    assert [game.name for game in user_games(games)] == ["Islas ñ", "plain.csv", "USA"]
    assert [load_board(name) for name in ("ISLAS Ñ", "one", "USA")] == [GAME, GAME, usa_game()]
    assert load_board("USA (2)").limit_codes == ()
    with pytest.raises(GroundplanError, match=r"broken\.groundplan-game, line 1: This is not valid JSON"):
        load_board("broken")


def test_a_file_comes_before_a_game_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "USA").write_text("name,spaces,storms\nBay,2,Coast")
    assert load_board("USA").spaces == 2


@pytest.mark.parametrize(
    ("name", "words"),
    [("Tresure Isle", "Did you mean “Treasure Isle”"), ("./usa", "no such file"), ("usa.csv", "no such file")],
)
def test_a_game_that_is_not_there(name, words):
    with pytest.raises(GroundplanError, match=words):
        load_board(name)


def test_a_folder_that_cannot_be_read_leaves_the_built_in_games(folders):
    folders.data.mkdir()
    folders.games.touch()
    found = list_games(folders.games)
    assert [entry.name for entry in found.entries] == BUILT_IN
    assert "A file has its name" in found.problem
    with pytest.raises(GroundplanError, match="games cannot be read"):
        folders.check()

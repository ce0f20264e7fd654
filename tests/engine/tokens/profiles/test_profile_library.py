from dataclasses import replace

import pytest

from engine import GroundplanError, TokenSettings, deal_tokens, load_profile, token_odds
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.games.board_csv import parse_board, usa_game
from engine.tokens.profiles.importing import import_profile
from engine.tokens.profiles.library import load_library, parse_profile, save_profile
from engine.tokens.profiles.profile import NOT_THE_USA, Profile, Weights
from tests.support import FIRST_STARTERS, STARTERS, by_usa_type, usa_weights

USA = usa_game()
HEADER = "code,name,spaces,storms\n"
EUROPE = parse_board(HEADER + "DE,Germany,6,West\nFR,France,6,West\nAL,Albania,3,East\nMD,Moldova,4,East", "europe.csv")
NAMELESS = parse_board(HEADER + "DE,,6,West\nFR,,6,West\nES,,3,East", "codes.csv")


@pytest.fixture
def own(folders):
    folders.profiles.mkdir(parents=True)
    return folders.profiles


def write(path, name, sentence):
    path.write_text(f"Name: {name}\nDifference: 10\nMansions: {sentence}", encoding="utf-8")
    return path


def mansion_weights(profile, game):
    return {code: usa_weights(profile)[0][code] for code in game.by_code}


def test_a_file_with_a_starters_name_loads_beside_the_starter(own):
    starter = load_profile("Coastal Elites")
    write(own / "coastal_elites.md", "Coastal Elites", "OH at 9")
    library = load_library(own, USA)
    assert [profile.name for profile in library.profiles] == [*STARTERS, "Coastal Elites (mine)"]
    assert library.problems == ()
    assert load_profile("Coastal Elites") == starter
    assert usa_weights(load_profile("coastal elites (mine)"))[0]["OH"] == 9
    for profile in (starter, library.profiles[-1], load_profile(own / "coastal_elites.md")):
        code = setup_code(deal_tokens(TokenSettings(profile)))
        assert usa_weights(read_setup_code(code, library.profiles, USA)[0].profile) == usa_weights(profile)


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [("New", "New"), ("Taken", "Taken 2"), ("Fully Random", "Fully Random (mine)"), ("x" * 80, "x" * 75 + " 2")],
)
def test_importing_twice_makes_one_copy_and_says_so(name, saved_as, own, tmp_path):
    write(own / "a.md", "Taken", "TX at 2")
    write(own / "b.md", "x" * 80, "TX at 2")
    path = write(tmp_path / "new.md", name, "OH, PR at 9")
    first, second = import_profile(path, own, USA), import_profile(path, own, USA)
    assert [first.profile.name, second.profile.name] == [saved_as] * 2
    assert first.report.startswith("Imported the profile")
    assert "no spaces in PR" in first.report
    assert second.report.startswith("You already have new.md")
    assert len(list(own.iterdir())) == 3


@pytest.mark.parametrize(
    "sentence", ["Germany, France at 2", "DE, FR at 2", "germany at 2", "OH, TX, FL, Atlantis at 2"]
)
def test_a_profile_for_another_board_is_not_a_problem(sentence, own):
    write(own / "far.md", "Far", sentence)
    library = load_library(own, USA)
    assert library.problems == ()
    assert [other.name for other in library.for_other_games] == ["Far"]
    assert library.unused_name("Far") == "Far 2"
    with pytest.raises(GroundplanError, match=r"far.md, line 3: .* is for another board, load that board"):
        load_profile("Far")


@pytest.mark.parametrize("name", FIRST_STARTERS)
@pytest.mark.parametrize("loaded_on", [USA, EUROPE], ids=["usa", "europe"])
def test_no_starters_weight_goes_to_another_countrys_region(name, loaded_on):
    settings = TokenSettings(load_profile(name, loaded_on), 1, 0, board=EUROPE)
    assert token_odds(settings).mansions == pytest.approx({each.code: each.spaces / 19 for each in EUROPE.regions})


def test_a_starter_says_that_its_weights_are_not_used():
    assert load_profile("Coastal Elites", EUROPE).notes == (NOT_THE_USA,)
    assert load_profile("Balanced Random", EUROPE).notes == ()


@pytest.mark.parametrize(
    ("sentence", "favoured"),
    [
        ("Germany at 3", {"DE"}),
        ("DE at 3", {"DE"}),
        ("DE, FR, Texas at 3", {"DE", "FR"}),
        ("Delaware, Alabama at 3", set()),
        ("TX, OH, MD, DE at 3", set()),
    ],
)
def test_a_users_profile_applies_where_it_names_the_boards_regions(sentence, favoured):
    weights = mansion_weights(parse_profile(f"Mansions: {sentence}", "p.md", EUROPE), EUROPE)
    assert {code for code in weights if weights[code] == 3} == favoured


@pytest.mark.parametrize("game", [EUROPE, NAMELESS], ids=["named", "nameless"])
def test_a_copy_of_a_starter_keeps_the_weight_given_to_a_lookalike(game, own):
    starter = load_profile("Coastal Elites", game)
    edited = Profile("Mine", weights=by_usa_type((usa_weights(starter)[0].with_weight(["DE"], 7), Weights())))
    saved = save_profile(edited, own, game)
    assert mansion_weights(saved, game) == dict.fromkeys(game.by_code, 0.2) | {"DE": 7}
    assert load_library(own, USA).find_elsewhere("Mine")


def test_a_profile_for_the_usa_loses_nothing_by_being_saved_on_another_board(own):
    before = load_profile(write(own / "us.md", "Us", "TX, MD at 3; Delaware at 5"))
    save_profile(replace(load_profile("Us", EUROPE), description="new"), own, EUROPE)
    assert usa_weights(load_profile("Us")) == usa_weights(before)


def test_codes_of_a_board_that_is_not_the_usa_give_the_deal_that_they_were_made_from(own):
    profiles = load_library(own, EUROPE).profiles
    dealt = deal_tokens(TokenSettings(load_profile("Coastal Elites"), 4, 4, board=EUROPE), "old")
    assert deal_tokens(*read_setup_code(setup_code(dealt), profiles, EUROPE)) == dealt
    # From Groundplan 1.0.0, where Moldova had Maryland's weights.
    code, mansions, mobile_homes = (
        "T0436-YV34Z-Q93DY-KGXAQ-7C104-0003B-2BE",
        {"AL": 1, "MD": 3},
        {"AL": 2, "DE": 1, "FR": 1},
    )
    assert deal_tokens(*read_setup_code(code, profiles, EUROPE)).tokens == (mansions, mobile_homes)
    assert dealt.tokens != (mansions, mobile_homes)


@pytest.mark.parametrize("is_link", [False, True])
def test_something_else_in_the_place_of_the_folder_is_a_problem(tmp_path, is_link, link_to_nothing):
    folder = tmp_path / "mine"
    if is_link:
        link_to_nothing(folder)
    else:
        folder.write_text("")
    library = load_library(folder, usa_game())
    assert library.find("Fully Random")
    assert f"The folder {folder} cannot be read" in library.problems[0]


def test_a_starter_that_is_asked_for_tells_of_the_folder(folders):
    folders.data.mkdir(exist_ok=True)
    folders.profiles.write_text("")
    assert "A file has its name" in load_profile().notes[-1]

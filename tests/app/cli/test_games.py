import re
import shlex
from argparse import Namespace
from dataclasses import replace

import pytest

from app.cli.token_settings import flags_for
from engine import TokenRange, TokenSettings
from engine.tokens.games.game_file import write_game
from engine.tokens.profiles.profile import Profile, Spread
from tests.engine.tokens.games.samples import GAME
from tests.support import FIXTURES


@pytest.fixture
def own_game(folders):
    folders.games.mkdir(parents=True)
    write_game(GAME, path := folders.games / "islas.groundplan-game")
    return path


def totals(dealt):
    return {name: sum(counts.values()) for name, counts in dealt["tokens"].items()}


def test_token_changes_a_type_in_any_case_or_adds_one(objects):
    (dealt,) = objects("tokens --token MANSION=3 --token hotels=2 --token", "Mobile homes = 1")
    assert totals(dealt) == {"mansions": 3, "mobile_homes": 1, "hotels": 2}


def test_ranges_give_the_reference_odds(objects):
    (odds,) = objects(
        "tokens --profile balanced_random --odds --range FL=1,5 --range OH:mansions=1,3 --range", "new york=0,2"
    )
    means = [odds["tokens"]["mansions"][code] for code in ("FL", "NY", "OH")]
    assert means == pytest.approx([0.632841, 0.594494, 1.059217], abs=1e-6)


@pytest.mark.parametrize(("place", "token"), [("=cabo: 2", None), ("=Cabo: 2:Dragón", "dragones"), ("c : oro", "oro")])
def test_a_regions_name_may_have_the_flags_own_marks(place, token, objects, own_game):
    (dealt,) = objects("tokens --board islas", f"--range={place}=1,2")
    assert dealt["settings"]["ranges"] == [{"region": "C", "least": 1, "most": 2, "token": token}]


def test_a_game_by_name_or_file_comes_back_from_its_code_or_export_alone(objects, run, own_game):
    (dealt,) = objects("tokens --seed 1 --range A=0,0 --token hotels=1 -o deal.txt --board", own_game)
    assert totals(dealt) == {"oro": 3, "dragones": 2, "NPC ships": 1, "hotels": 1}
    assert objects("tokens --seed 1 --range A=0,0 --token hotels=1 --board", "islas Ñ") == [dealt]
    assert objects("tokens --code", dealt["code"]) == [dealt]
    assert objects("tokens --from deal.txt") == [dealt]


def test_a_code_whose_game_or_profile_is_missing_names_the_flag_that_mends_it(objects, run, tmp_path):
    write_game(GAME, tmp_path / "g.groundplan-game")
    (tmp_path / "p.md").write_text("Name: Trees\nDifference: 7\nOro: all at 1 except A at 9", encoding="utf-8")
    (dealt,) = objects("tokens --board g.groundplan-game --profile p.md -o deal.txt")
    assert "Ask for the set-up file, or give the game with --board FILE." in run("tokens --from deal.txt")[2]
    line = f"tokens --code {dealt['code']} --board g.groundplan-game"
    assert "Ask for the set-up file, or give the profile with --profile FILE." in run(line)[2]
    assert objects(line, "--profile", "p.md") == [dealt]


def test_a_code_finds_a_profile_that_is_only_for_its_game(objects, folders, own_game):
    folders.profiles.mkdir()
    (folders.profiles / "p.md").write_text("Name: Trees\nMansions: all at 1 except Álamo at 9", encoding="utf-8")
    (dealt,) = objects("tokens --board islas --mansions 2 --profile Trees")
    assert objects("tokens --code", dealt["code"]) == [dealt]


def test_games_lists_those_that_load_and_names_those_that_do_not(objects, run, own_game):
    own_game.with_name("broken.groundplan-game").write_text("{}")
    *built_in, own = objects("games")
    assert [(each["name"], each["file"]) for each in built_in][:1] == [("USA", None)]
    assert built_in[1]["tokens"] == {"mansions": 15, "mobile_homes": 15}
    assert (own["name"], own["file"], own["groups"]) == ("Islas ñ", str(own_game), ["Norte", "Sur"])
    _, out, err = run("games")
    assert "4 islas, 14 spaces, 2 reinos; 3 oro, 2 dragones and 1 NPC ship" in out
    assert err.startswith("broken.groundplan-game: This is not a Groundplan game file")


def test_profiles_use_the_games_words(run, own_game):
    assert run("profiles --board islas")[1].startswith("Fully Random (reino difference 50)")


def test_compare_gives_the_second_profiles_odds_less_the_firsts(objects, run, tmp_path):
    line = "tokens --odds --profile balanced_random --compare coastal_elites"
    (both,) = objects(line, "-o", "both.csv")
    assert both["difference"]["mansions"]["CA"] == pytest.approx(2.178563 - 1.284440, abs=2e-6)
    assert "mansions (Coastal Elites),mansions_difference" in (tmp_path / "both.csv").read_text(encoding="utf-8")
    assert re.search(r"California +1\.284 +2\.179 +\+0\.894", run(line)[1])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--token hotels", "needs a name and a number"),
        ("--token hotels=1000", "from 0 to 999"),
        (" ".join(f"--token {name}=1" for name in "abcdefghijk"), "The limit is 12"),
        ("--range FL=1", "needs a region and two numbers"),
        ("--range FL=3,1", "Put the smaller number first"),
        ("--range Florda=0,1", "Did you mean “Florida”"),
        ("--range FL:mansoins=0,1", "Did you mean “mansions”"),
        ("--range AK=0,1", "no spaces on this board"),
        ("--board islas --limit Delat", "has no isla “Delat”. Did you mean “Delta”"),
        ("--board chess", "no game or file named “chess”. Choose “USA”"),
        ("--code x --range FL=0,1", "--code cannot be used with --range"),
        ("--from x --token a=1", "--from cannot be used with --token"),
        ("--odds --compare nothing", "no profile named"),
        ("--odds --mansions 13 --limit CA --compare balanced_random", "With “Balanced Random”: "),
    ],
)
def test_refusals(line, words, run, own_game):
    status, out, err = run(f"tokens {line}")
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("--compare coastal_elites", "--compare has no effect without --odds"),
        ("--token mansions=1 --token Mansion=2", "An earlier --token has no effect on “mansions”"),
        ("--token mansions=1 --mansions 2", "--mansions has no effect on “mansions”"),
        ("--board islas --mansions 0", "--mansions has no effect at 0 on “Islas ñ”"),
        ("--range OR=0,1", "--range has no effect from 0 to 1 on Oregon, which has 1 space"),
        ("--token mansoins=1", "“mansoins” is added as a new token type. Did you mean “mansions”"),
    ],
)
def test_notes(line, note, run, own_game):
    status, _, err = run(f"tokens {line}")
    assert status == 0
    assert note in err


def test_the_flags_of_a_fix_work_when_added(run):
    line = "tokens --profile balanced_random --limit CA --token mansion=13"
    added = re.findall(r"\((--.*)\)", run(line)[2])
    assert "--token mansions=12" in added
    assert {run(line, *shlex.split(flags))[0] for flags in added} == {0}


def test_the_flag_of_a_fix_works_for_a_file_that_is_named_as_the_starter(run, tmp_path):
    (tmp_path / "p.md").write_text("Name: Fully Random\nSpread: 4 storms apart")
    assert '- Use the profile Fully Random (--profile "Fully Random")' in run("tokens --profile p.md")[2]


PROFILE = Profile("Plain", spread=Spread(2, is_shared=False))
ASKED = TokenSettings(PROFILE, 5, 5, {"CA"}, difference=1, tokens={"old inns": 2}, ranges=[TokenRange("FL", 3, 5)])


@pytest.mark.parametrize(
    ("changes", "flags"),
    [
        ({"tokens": ASKED.tokens | {"mobile_homes": 4, "old inns": 1}}, '--mobile-homes 4 --token "old inns=1"'),
        ({"limits": set(), "ranges": []}, "leave out --limit CA --range FL=3,5"),
        ({"ranges": [TokenRange("FL", 1, 5, "mansions")]}, "leave out --range FL=3,5, and use --range FL:mansions=1,5"),
        ({"difference": None}, "leave out --difference 1"),
        ({"difference": 4, "profile": Profile("$5 Inns")}, "--difference 4 --profile '$5 Inns'"),
    ],
)
def test_any_fix_is_shown_as_flags(changes, flags):
    assert flags_for(replace(ASKED, **changes), ASKED, Namespace(token=[("old inns", 2)]), "--profile") == flags


@pytest.mark.parametrize("flags", ["--mansions 0 --mobile-homes 0", "--mansions 3 --mobile-homes 3"])
def test_regions_are_named_and_their_made_up_codes_are_not_shown(run, flags):
    board = FIXTURES / "tables" / "names-without-codes.csv"
    _, out, err = run(f"tokens {flags} --limit fen --board", board, "--range", "Eastern Mountains=0,0")
    assert "Eastern Mountains" in out + err
    assert not re.search(r"\b(EAST2?|FEN|ALDER)\b", out + err)


def test_a_states_name_on_another_board_is_not_cut_to_its_code(run, tmp_path):
    (tmp_path / "b.csv").write_text("Territory\nAlaska\nAlberta\nPeru\n")
    assert "empty: Alaska, Alberta, Peru" in run("tokens --mansions 0 --mobile-homes 0 --board b.csv")[1]


def test_unclear_columns_are_named_with_the_mend(run):
    status, _, err = run("tokens --board", FIXTURES / "tables" / "paste-wide-table.tsv")
    assert status == 2
    assert "“Owner” or “Continent”. Give the right one the title “Groups”." in err

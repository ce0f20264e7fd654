import csv
import re
import shlex
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pytest

from app.cli.token_settings import flags_for
from engine import Apart, EvenValues, NoWholeGroup, TokenRange, TokenSettings
from engine.tokens.games.game_file import write_game
from engine.tokens.profiles.profile import Profile
from tests.engine.tokens.games.samples import RULED

RING = "Name,Group,Neighbours\nA,North,B\nB,North,C\nC,North,D\nD,South,E\nE,South,South\nSouth,South,G\nG,South,A\n"


@pytest.fixture(autouse=True)
def boards(run):
    Path("ring.csv").write_text(RING)
    write_game(RULED, "ruled.groundplan-game")


def test_players_share_the_board_apart_and_the_code_brings_them_back(objects, run):
    line = "tokens --board ring.csv --players 3 --apart EACH --no-whole-group --proportional 1 --seed 1"
    (dealt,) = objects(line)
    owner = {code: player for player, held in dealt["tokens"].items() for code in held}
    ring = [owner[code] for code in ("A", "B", "C", "D", "E", "SOUTH", "G")]
    assert all(ring[place] != ring[place - 1] for place in range(7))
    assert (dealt["method"], dealt["settings"]["players"]) == ("shuffle", 3)
    assert [each["rule"] for each in dealt["settings"]["rules"]] == ["apart", "no whole group", "in proportion"]
    assert objects("tokens --board ring.csv --code", dealt["code"]) == [dealt]
    assert sorted(re.findall(r"tokens \((\d)\)", run(line)[1])) == ["2", "2", "3"]


@pytest.mark.parametrize(
    ("flag", "rule"),
    [
        ("--range north=1,2", {"rule": "range", "group": "North", "least": 1, "most": 2}),
        ("--range North:Each=0,1", {"rule": "range", "group": "North", "each": True, "least": 0, "most": 1}),
        ("--range a:each=0,0", {"rule": "range", "region": "A", "each": True, "least": 0, "most": 0}),
        (
            "--range 'group South:mansion=1,1'",
            {"rule": "range", "group": "South", "token": "mansions", "least": 1, "most": 1},
        ),
        ("--apart 'Mobile homes, mansion'", {"rule": "apart", "tokens": ["mansions", "mobile_homes"]}),
        ("--value mansions=1 --even-values 1", {"rule": "even values", "difference": 1}),
    ],
)
def test_each_flag_gives_its_rule(flag, rule, objects):
    (dealt,) = objects("tokens --board ring.csv --mansions 1 --mobile-homes 1", *shlex.split(flag))
    assert dealt["settings"]["rules"] == [rule]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--players 1", 2, "Make it 2 to 12"),
        ("--apart manson", 2, "Did you mean “mansions”"),
        ("--apart ,", 2, "or the word each"),
        ("--value gold=2", 2, "“gold”, which is not a token type"),
        ("--even-values 1", 2, "No token type has a value"),
        ("--range Huricane=0,1", 2, "Did you mean “Hurricane”"),
        ("--board ruled.groundplan-game --players 2", 2, "Or add --no-usual-rules"),
        ("--code x --no-whole-group", 2, "cannot be used with --no-whole-group"),
        ("--board ring.csv --players 2 --token a=1", 0, "--token has no effect with players"),
        ("--board ring.csv --players 2 --range South=1,1", 0, "write “group South”"),
        ("--no-usual-rules", 0, "which has none"),
    ],
)
def test_a_slip_or_an_idle_flag_is_explained(flags, status, words, run):
    found, _, err = run(f"tokens {flags}")
    assert (found, words in err) == (status, True), err


def test_usual_rules_hold_until_they_are_replaced_or_lifted(objects):
    def rules(flags):
        return objects(f"tokens --board ruled.groundplan-game {flags}")[0]["settings"]["rules"]

    assert len(rules("")) == 5
    assert [each["difference"] for each in rules("--even-values 9") if "difference" in each] == [9]
    assert rules("--no-usual-rules --no-whole-group") == [{"rule": "no whole group"}]


def test_every_report_has_the_rules_the_values_and_both_layers(objects, run):
    line = "tokens --board ruled.groundplan-game --seed 1"
    (dealt,), text = objects(line, "-o", "deal.csv"), run(line)[1]
    assert dealt["settings"]["layers"] == [["oro", "dragones"], ["NPC ships"]]
    assert dealt["group_values"] == {
        group: 2 * each["oro"] + each["NPC ships"] for group, each in dealt["storms"].items()
    }
    for words in ("(3, on top, worth 1 each)", "- No type holds a whole reino.", "Method: the shuffle"):
        assert words in text
    assert f"- Sur: {dealt['group_values']['Sur']}" in text
    rows = list(csv.DictReader(Path("deal.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["second_layer"].count("NPC") for row in rows] == [row["first_layer"].count("oro") for row in rows]
    assert sum(int(row["total_value"]) for row in rows) == 9
    assert "No type holds a whole reino." in rows[0]["rules"]
    run(line, "-o", "deal.groundplan-setup")
    assert objects("tokens --from deal.groundplan-setup") == [dealt]


SMALL = replace(RULED, rules=(Apart(("oro",)), EvenValues(2)))


@pytest.mark.parametrize(
    ("changes", "flags"),
    [
        ({"rules": SMALL.rules}, "leave out --no-whole-group"),
        ({"rules": [Apart(("oro",)), EvenValues(4), NoWholeGroup()]}, "--even-values 4"),
        ({"rules": [EvenValues(2), NoWholeGroup()]}, "--no-usual-rules --even-values 2"),
        ({"rules": [*SMALL.rules, NoWholeGroup(), TokenRange("Sur", 0, 2, "each")]}, "--range Sur:each=0,2"),
        ({"players": 3}, "--players 3"),
    ],
)
def test_a_fix_is_given_as_flags(changes, flags):
    asked = TokenSettings(Profile("P"), board=SMALL, rules=[NoWholeGroup()])
    assert flags_for(replace(asked, **changes), asked, Namespace(token=None), "--profile") == flags


@pytest.mark.slow
def test_only_sampled_odds_have_a_margin_and_every_report_states_it(objects, run):
    line = "tokens --board ring.csv --mansions 2 --mobile-homes 0 --odds"
    (exact,), (sampled,) = objects(line), objects(line, "--apart", "each", "-o", "odds.csv")
    assert (exact["method"], "margin" in exact, sampled["method"]) == ("count", False, "shuffle")
    assert 0 < sampled["margin"] <= 0.02
    assert sampled["chances"]["mansions"]["A"] == pytest.approx(2 / 7, abs=2 * sampled["margin"])
    row = next(csv.DictReader(Path("odds.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert float(row["margin"]) == sampled["margin"]
    assert f"within {100 * sampled['margin']:.1f} points" in run(line, "--apart", "each")[1]

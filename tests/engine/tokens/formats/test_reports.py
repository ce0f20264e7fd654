import csv
import json
from dataclasses import replace

import pytest

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, token_odds
from engine.tokens.deal import Deal
from engine.tokens.formats import comparison, reports
from engine.tokens.formats.deal_file import read_deal_file
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.token_types import Noun
from engine.tokens.profiles.profile import Profile, Spread, Weights
from tests.engine.tokens.games.samples import GAME, GOLD

PLAIN = Profile("Plain")
RANGES = [TokenRange("A", 1, 3), TokenRange("A", 0, 0, "dragón"), TokenRange("DE", 0, 0, "dragones")]
STACKED = TokenSettings(replace(PLAIN, spread=Spread(1, is_shared=True)), board=GAME, ranges=RANGES)
DEALT = Deal(STACKED, "7", ({"A": 2, "B": 1}, {"B": 2}, {"A": 1}), spread=(("Norte",),) * 3)
# One token on 14 spaces, of which A has 4. Weighted, A has 8 of 18.
LONE = TokenSettings(PLAIN, board=GAME).with_counts([1, 0, 0])
ODDS = token_odds(LONE)
RICH = Profile("=Rich").with_weights(GOLD.noun, Weights.of(1, {"A": 2}))
COMPARED = comparison.OddsComparison(ODDS, token_odds(replace(LONE, profile=RICH)))


def rows(text):
    return list(csv.reader(text.removeprefix("\ufeff").splitlines()))


def test_a_deal_as_text_has_the_games_words_its_spread_and_its_ranges():
    assert reports.deal_text(DEALT).split("\n\n") == [
        "Plain: 3 oro, 2 dragones and 1 NPC ship, rules for 2 islas, board Islas ñ, all in 1 reino\n"
        "Reinos for oro: Norte\nReinos for dragones: Norte\nReinos for NPC ships: Norte",
        "Oro tokens (3)\n- <b>Bahía</b>: 1\n- Álamo: 2",
        "Dragón tokens (2)\n- <b>Bahía</b>: 2",
        "NPC ship tokens (1)\n- Álamo: 1",
        "Islas left empty: =Cabo: 2, Delta",
        "Ranges\n- 1 to 3 tokens: Álamo\n- No dragones: Álamo, Delta",
        f"Method: the count\nSeed: 7\nSet-up code: {setup_code(DEALT)}",
    ]


@pytest.mark.parametrize(
    ("codes", "words"), [(["OH"], "1 to 3 mansions in OH"), (list(usa_game().by_code), "rules for 49 states")]
)
def test_the_description_stays_one_short_line(codes, words):
    settings = TokenSettings(PLAIN, ranges=[TokenRange(code, 1, 3, "mansions") for code in codes])
    assert reports.describe_settings(settings) == f"Plain: 10 mansions and 10 mobile homes, {words}"


def test_a_deal_as_json_has_the_new_keys_and_all_the_old():
    found = json.loads(json.dumps(reports.deal_json(DEALT)))
    assert found["tokens"] == {"oro": {"A": 2, "B": 1}, "dragones": {"B": 2}, "NPC ships": {"A": 1}}
    assert found["spread"] == {name: ["Norte"] for name in found["tokens"]}
    assert (found["mansions"], found["mobile_homes"], found["settings"]["mansions"]) == ({}, {}, 0)
    assert found["storms"]["Sur"] == {"mansions": 0, "mobile_homes": 0, "oro": 1, "dragones": 2, "NPC ships": 0}
    assert found["settings"]["ranges"][1] == {"region": "A", "least": 0, "most": 0, "token": "dragones"}
    assert found["settings"]["spread"] == {"storms": 1, "together": True}


def test_the_usas_types_are_named_as_its_old_keys():
    found = reports.deal_json(deal_tokens(TokenSettings(PLAIN, 3, 4)))
    assert found["tokens"] == {name: found[name] for name in ("mansions", "mobile_homes")}
    assert "spread" not in found


def test_a_deal_as_csv():
    header, first, _, third, _ = rows(reports.deal_csv(DEALT))
    assert header == ["code", "name", "reinos", "spaces", "oro", "dragones", "NPC ships", "ranges", "spread"]
    assert first == ["A", "Álamo", "Norte", "4", "2", "0", "1", "1 to 3 tokens; no dragones", "oro+dragones+NPC ships"]
    assert third == ["C", "'=Cabo: 2", "Sur", "5", "0", "0", "0", "", ""]


def test_a_types_name_is_no_formula():
    game = replace(GAME, types=(replace(GOLD, noun=Noun("=a", "=a")),))
    assert rows(reports.odds_csv(token_odds(TokenSettings(PLAIN, board=game))))[0][4:] == ["'=a", "'=a_chance"]


def test_the_odds_in_each_form():
    lines = reports.odds_text(ODDS).splitlines()
    assert lines[2] == "Isla              Oro  At least 1  Dragones  At least 1  NPC ships  At least 1"
    assert lines[6] == "Álamo           0.286       28.6%     0.000        0.0%      0.000        0.0%"
    assert lines[8:10] == [
        "Reino             Oro              Dragones              NPC ships",
        "Norte           0.500                 0.000                  0.000",
    ]
    found = reports.odds_json(ODDS)
    assert (found["tokens"]["oro"]["A"], found["chances"]["oro"]["C"]) == pytest.approx((4 / 14, 5 / 14))
    assert (found["mansions"], found["mansion_chance"]) == ({}, {})
    assert rows(reports.odds_csv(ODDS))[0][7:] == ["oro_chance", "dragón_chance", "NPC_ship_chance"]


def test_two_profiles_side_by_side_in_each_form():
    lines = comparison.comparison_text(COMPARED).splitlines()
    assert lines[:2] == ["A: Plain", "B: =Rich"]
    assert lines[8].split()[:7] == ["Álamo", "0.286", "0.444", "+0.159", "0.000", "0.000", "+0.000"]
    found = comparison.comparison_json(COMPARED)
    assert (found["settings"]["profile"], found["compared"]["settings"]["profile"]) == ("Plain", "=Rich")
    assert found["difference"]["oro"]["C"] == pytest.approx(5 / 18 - 5 / 14)
    header, first, *_ = rows(comparison.comparison_csv(COMPARED))
    assert header[4:7] == ["oro (Plain)", "oro (=Rich)", "oro_difference"]
    assert list(map(float, first[4:7])) == pytest.approx([4 / 14, 8 / 18, 8 / 18 - 4 / 14])


@pytest.mark.parametrize(
    "text",
    [
        *(reports.odds_text(ODDS), reports.odds_csv(ODDS), json.dumps(reports.odds_json(ODDS))),
        *(comparison.comparison_text(COMPARED), comparison.comparison_csv(COMPARED)),
        json.dumps(comparison.comparison_json(COMPARED)),
    ],
    ids=range(6),
)
def test_no_export_of_odds_is_taken_for_a_deal(text, tmp_path):
    (path := tmp_path / "odds.txt").write_text(text, encoding="utf-8", newline="")
    with pytest.raises(GroundplanError, match="an export of the odds"):
        read_deal_file(path)


def test_a_type_named_as_a_column_does_not_repeat_its_title():
    header = rows(reports.deal_csv(deal_tokens(TokenSettings(PLAIN, tokens={"spaces": 1}))))[0]
    assert header[3:] == ["spaces", "mansions", "mobile_homes", "spaces (tokens)"]


def test_types_that_were_replaced_are_left_out_of_the_text_but_not_the_json():
    settings = TokenSettings(PLAIN, 0, 0, tokens={"hotels": 2})
    dealt, odds = deal_tokens(settings, "1"), token_odds(settings)
    compared = comparison.comparison_text(comparison.OddsComparison(odds, odds))
    for text in map(str.lower, (reports.deal_text(dealt), reports.odds_text(odds), compared)):
        assert ("hotels" in text, "mansion" in text, "mobile" in text) == (True, False, False)
    assert list(reports.deal_json(dealt)["tokens"]) == ["mansions", "mobile_homes", "hotels"]

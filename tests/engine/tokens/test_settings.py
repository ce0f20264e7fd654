"""Token types and ranges in the settings, and the rules' own figures for them."""

from dataclasses import replace

import numpy as np
import pytest

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_board, load_profile, token_odds
from engine.tokens.formats.reports import deal_text
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.token_types import Noun, TokenType

BALANCED = load_profile("Balanced Random")
HUNT = replace(usa_game(), types=(TokenType(Noun("Monster", "Monsters"), "#000000", "skull", 4),))


def test_a_name_in_any_spelling_changes_a_count_and_a_new_one_adds_a_type():
    settings = TokenSettings(BALANCED, tokens={"Mobile Home": np.int64(3), "hotels": 2})
    assert [each.name for each in settings.types] == ["mansions", "mobile_homes", "hotels"]
    assert (settings.counts, settings.tokens["mobile_homes"]) == ((10, 3, 2), 3)
    assert replace(settings, tokens=settings.tokens | {"mobile homes": 5}).counts == (10, 5, 2)
    assert settings.with_counts((1, 2, 0)) == TokenSettings(BALANCED, 1, 2, tokens={"hotels": 0})


def test_a_game_brings_its_own_types_and_counts():
    dealt = deal_tokens(TokenSettings(load_profile(), board=HUNT), "1")
    assert sum(dealt.by_type["Monsters"].values()) == 4
    assert (dealt.mansions, "mansions" in dealt.settings.tokens) == ({}, False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tokens": dict.fromkeys("abcdefghijk", 1)}, "13 token types"),
        ({"tokens": {"": 1}}, "cannot name a token type"),
        ({"ranges": [TokenRange("AK", 0, 1)]}, "no spaces on this board"),
        ({"ranges": [TokenRange("Florida", 0, 1)]}, "Write FL"),
        ({"ranges": [TokenRange("FL", 2, 1)]}, "smaller number first"),
        ({"ranges": [TokenRange("FL", -1, 1)]}, "whole numbers"),
        ({"ranges": [TokenRange("FL", 0, 1, "mansons")]}, "Did you mean “mansions”"),
    ],
)
def test_settings_that_make_no_sense_are_refused(options, words):
    with pytest.raises(GroundplanError, match=words):
        deal_tokens(TokenSettings(BALANCED, **options))


def test_odds_follow_the_ranges():
    ranges = [TokenRange("FL", 1, 5), TokenRange("NY", 0, 2), TokenRange("OH", 1, 3, "Mansion")]
    odds = token_odds(TokenSettings(BALANCED, ranges=ranges))
    means = [each[code] for each in odds.means for code in ("FL", "NY", "OH")]
    assert means == pytest.approx([0.632841, 0.594494, 1.059217, 0.645802, 0.604770, 0.235565], abs=1e-6)


def test_three_types_of_six():
    odds = token_odds(TokenSettings(BALANCED, 6, 6, tokens={"hotels": 6}))
    for means in odds.means:
        assert (means["CA"], means["OR"]) == pytest.approx((0.828585, 0.035103), abs=1e-6)


@pytest.mark.parametrize(
    ("many", "one"),
    [
        ("Wolves", "Wolf"),
        ("caves", "cave"),
        ("foxes", "fox"),
        ("spies", "spy"),
        ("Zombies", "Zombie"),
        ("supply caches", "supply cache"),
        ("heroes", "hero"),
        ("foes", "foe"),
    ],
)
def test_a_singular_is_guessed(many, one):
    assert Noun.of_plural(many).one == one


def test_another_games_regions_are_called_by_name():
    isle = load_board("Treasure Isle")
    ranges = [TokenRange("MINE", 0, 0)]
    text = deal_text(deal_tokens(TokenSettings(load_profile(), limits={"OAKS"}, board=isle, ranges=ranges)))
    assert "Elder Oaks limited to 1 of each, no tokens in Old Tin Mine" in text
    assert not any(code in text.split("Seed")[0] for code in isle.by_code)

from dataclasses import replace

import pytest

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_profile
from engine.tokens.games.rules import NoWholeGroup
from engine.tokens.pinning import (
    clear_range,
    clear_region,
    pin_region,
    redeal_type,
    set_range,
    unlike,
    veto_region,
    without_ranges,
)
from engine.tokens.restrictions import describe_ranges, restrictions_of
from engine.tokens.settings import DealSettings
from tests.engine.tokens.ruled_requests import DISCS, keeps_the_rules
from tests.engine.tokens.small_games import game_of

SETTINGS = TokenSettings(load_profile("Balanced Random"))
DEALT = deal_tokens(SETTINGS, "first")


def test_a_pinned_region_keeps_its_tokens_and_a_vetoed_one_gets_none():
    settings = veto_region(pin_region(set_range(SETTINGS, TokenRange("CA", 0, 0)), DEALT, "CA"), "NY")
    for seed in "abcde":
        dealt = deal_tokens(settings, seed)
        assert [each["CA"] for each in dealt.tokens] == [each["CA"] for each in DEALT.tokens]
        assert "NY" in dealt.empty


def test_a_range_replaces_its_like_and_is_cleared_alone():
    settings = SETTINGS
    for given in (TokenRange("OH", 0, 1, "mansions"), TokenRange("OH", 1, 2), TokenRange("OH", 1, 3, "Mansion")):
        settings = set_range(settings, given)
    assert set(settings.ranges) == {TokenRange("OH", 1, 2), TokenRange("OH", 1, 3, "mansions")}
    assert clear_range(settings, "OH", "mansion").ranges == (TokenRange("OH", 1, 2),)
    assert clear_range(settings, "OH").ranges == (TokenRange("OH", 1, 3, "mansions"),)
    assert clear_region(settings, "OH") == SETTINGS


def test_one_type_is_dealt_again_and_then_the_other():
    settings = redeal_type(SETTINGS, DEALT, 0)
    second = deal_tokens(settings, "second")
    assert second.mobile_homes == DEALT.mobile_homes
    assert second.mansions != DEALT.mansions
    third = deal_tokens(redeal_type(settings, second, 1), "third")
    assert third.mansions == second.mansions
    assert third.mobile_homes != second.mobile_homes


def test_the_ranges_in_force_are_described_by_group():
    settings = veto_region(pin_region(redeal_type(SETTINGS, DEALT, 0), DEALT, "CA"), DEALT.empty[0])
    settings = set_range(settings, TokenRange("OH", 1, 3, "mansions"))
    labels = ["CA pinned", f"no tokens in {DEALT.empty[0]}", "mobile homes kept", "1 to 3 mansions in OH"]
    assert [restriction.label for restriction in restrictions_of(settings)] == labels
    for restriction in restrictions_of(settings):
        settings = without_ranges(settings, restriction.ranges)
    assert settings == SETTINGS
    assert describe_ranges(settings) == ""


def test_long_lists_are_cut_short():
    codes = sorted(SETTINGS.game.by_code)
    vetoes, minimums = ([TokenRange(code, n, n) for code in codes] for n in (0, 1))
    assert describe_ranges(replace(SETTINGS, ranges=vetoes)) == "no tokens in AL, AR, AZ, CA or 45 more"
    assert describe_ranges(replace(SETTINGS, ranges=minimums)) == "rules for 49 states"


def test_unlike_vetoes_all_that_it_can_and_keeps_the_users_ranges():
    own = TokenRange(next(code for code in DEALT.mansions if code != "CA"), 1, 1, "mansions")
    settings = unlike(set_range(SETTINGS, own), DEALT)
    vetoes = {TokenRange(code, 0, 0, name) for name, held in DEALT.by_type.items() for code in held}
    assert set(settings.ranges) - vetoes == {own}
    left_out = vetoes - set(settings.ranges)
    assert {each.region for each in left_out} >= {"CA", own.region}
    for veto in left_out:
        with pytest.raises(GroundplanError):
            deal_tokens(replace(settings, ranges=[*settings.ranges, veto]))
    assert deal_tokens(settings).mansions[own.region] == 1


def test_unlike_matches_another_game_by_code_and_type_name():
    earlier = deal_tokens(TokenSettings(load_profile(), board=game_of(2, *[(2, "A")] * 10)), "1")
    game = game_of(3, *[(20, "A")] * 3)
    game = replace(game, types=(game.types[2], game.types[0]))
    earlier = replace(earlier, tokens=({"R01": 1, "R09": 1}, {"R02": 1}))
    assert unlike(TokenSettings(load_profile(), board=game), earlier).ranges == (TokenRange("R01", 0, 0, "Orcs"),)


PLAYERS = DealSettings(
    load_profile(), game_of(0, *((1, group) for group in "AAABBBCCCCD")), players=3, rules=[NoWholeGroup()]
)


def test_players_can_be_pinned_and_given_other_regions_than_before():
    first = deal_tokens(PLAYERS, "first")
    pinned = pin_region(PLAYERS, first, "R00")
    assert [each.label for each in restrictions_of(pinned)] == ["Region 0 pinned", "no player holds a whole eCourt"]
    second = deal_tokens(unlike(pinned, first), "second")
    assert keeps_the_rules(PLAYERS, second.tokens)
    assert [code for old, new in zip(first.tokens, second.tokens, strict=True) for code in old if code in new] == [
        "R00"
    ]


@pytest.mark.parametrize("player", range(3))
def test_players_who_are_kept_gain_no_token(player):
    first = deal_tokens(PLAYERS, "first")
    settings = redeal_type(PLAYERS, first, player)
    assert sum(each.label.endswith(" kept") for each in restrictions_of(settings)) == 2
    assert all(deal_tokens(settings, seed).tokens == first.tokens for seed in "abcd")


def test_the_second_layer_moves_with_the_type_that_it_lies_on():
    game = game_of(2, *[(1, "A")] * 30)
    settings = DealSettings(
        load_profile(), replace(game, types=tuple(replace(each, count=3) for each in (*game.types, *DISCS)))
    )
    first = deal_tokens(settings, "first")
    second = deal_tokens(redeal_type(settings, first, 0), "second")
    assert second.tokens[0] != first.tokens[0]
    assert second.tokens[1] == first.tokens[1]
    assert {*second.tokens[0], *second.tokens[1]} == {*second.tokens[2], *second.tokens[3]}
    pinned = pin_region(settings, first, code := next(iter(first.tokens[2])))
    assert code in deal_tokens(unlike(pinned, first), "third").tokens[2]

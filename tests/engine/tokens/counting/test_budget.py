"""The limit on the count's work."""

from dataclasses import replace

import pytest

from engine import TokenSettings, deal_tokens, load_profile
from engine.progress import no_progress
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.counting.budget import SECOND, Budget, OverLimitError
from engine.tokens.counting.dealer import Dealer
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.pinning import redeal_type
from tests.engine.tokens.brute_force import is_legal

LARGE = Game(tuple(replace(region, spaces=4 * region.spaces) for region in usa_game().regions))


def four_of(profile, count, **options):
    return TokenSettings(load_profile(profile), count, count, tokens={"hotels": count, "tents": count}, **options)


@pytest.mark.slow
def test_a_deal_that_is_too_much_to_count_is_shuffled():
    dealt = deal_tokens(settings := four_of("Fully Random", 90, board=LARGE))
    assert dealt.method == "shuffle"
    assert is_legal(settings, dealt.tokens)


def test_a_request_of_an_earlier_release_is_counted_however_long_it_takes(monkeypatch):
    monkeypatch.setattr("engine.tokens.counting.budget._MOST_STEPS_A_REQUEST", 1000)
    settings = four_of("Balanced Random", 3)
    assert deal_tokens(settings).method == "shuffle"
    assert deal_tokens(replace(settings, is_always_counted=True)).method == "count"


@pytest.mark.slow
def test_four_types_of_999_are_refused_for_lack_of_spaces():
    with pytest.raises(ImpossibleRequestError, match="97 spaces, too few for 3,996 tokens") as refusal:
        deal_tokens(four_of("Balanced Random", 999))
    smaller = refusal.value.fixes[0].settings
    assert sum(smaller.counts) >= 60
    assert is_legal(smaller, deal_tokens(smaller).tokens)


@pytest.mark.slow
def test_the_search_for_forced_tokens_gives_up_where_many_groups_are_chained():
    groups = [*((f"Alone {n}",) for n in range(10)), *((f"Link {n}", f"Link {n + 1}") for n in range(9))]
    game = Game(tuple(Region(f"R{n}", f"R{n}", 100, own) for n, own in enumerate(groups)))
    budget = Budget()
    dealer = Dealer(TokenSettings(load_profile("Fully Random"), 60, 60, board=game, difference=15), budget)
    before = budget.steps
    assert dealer.forced(no_progress) == []
    assert SECOND / 4 < budget.steps - before < SECOND / 2


def test_one_of_four_types_is_dealt_again():
    dealt = deal_tokens(settings := four_of("Balanced Random", 15), "1")
    again = deal_tokens(redeal_type(settings, dealt, 1), "2")
    assert is_legal(again.settings, again.tokens)
    assert [new == old for new, old in zip(again.tokens, dealt.tokens, strict=True)] == [True, False, True, True]


def test_a_product_that_is_too_much_arithmetic_is_given_up_before_it_is_built():
    budget = Budget(limit=0.6 * SECOND)
    with pytest.raises(OverLimitError):
        Dealer(four_of("Fully Random", 25, board=LARGE), budget)
    assert budget.steps < 0.1 * SECOND


def test_a_request_whose_cost_is_just_the_limit_is_counted():
    settings, budget = four_of("Fully Random", 8, board=LARGE, difference=8), Budget()
    Dealer(settings, budget)
    cost = budget.steps + budget._owed
    assert Dealer(settings, Budget(limit=cost)).is_possible
    with pytest.raises(OverLimitError):
        Dealer(settings, Budget(limit=0.99 * cost))


def test_a_list_that_would_cost_too_much_is_given_up_early():
    budget = Budget(limit=30 * SECOND)
    with pytest.raises(OverLimitError):
        for _ in budget.through(range(400), 1):
            budget.spend(SECOND // 10)
    assert budget.steps < 2 * SECOND


@pytest.mark.parametrize("length", [0, 1, 2, 24, 250])
def test_a_list_within_the_limit_is_gone_through_whole(length):
    budget, seen = Budget(limit=30 * SECOND), []
    for item in budget.through(range(length), 1):
        budget.spend(SECOND // 10)
        seen.append(item)
    assert sorted(seen) == list(range(length))

from collections import Counter
from dataclasses import replace
from math import sqrt

import pytest

from engine import TokenRange, TokenSettings, deal_tokens
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.counting import picks
from engine.tokens.pinning import redeal_type
from engine.tokens.profiles.profile import Weights
from tests.engine.tokens.brute_force import chances_by_pick, is_legal, outcome
from tests.engine.tokens.small_games import TYPES, game_of, stacked

TWENTY = game_of(4, *((5, group) for group in "ABCDEFGHIJKLMNOPQRST" * 2))


@pytest.mark.slow
@pytest.mark.parametrize("enough_legal", [3, 150, 301], ids=["by chance", "partly listed", "listed"])
@pytest.mark.parametrize("together", [False, True])
def test_each_legal_pick_is_as_likely_and_its_draw_is_exact(monkeypatch, together, enough_legal):
    monkeypatch.setattr(picks, "_ENOUGH_LEGAL", enough_legal)
    profile = stacked(2 if together else 1, together).with_weights(TYPES[0].noun, Weights.of(1, {"R01": 4}))
    game = game_of(2, (2, "A"), (2, "AB"), (1, "B"), (1, "C"), (2, "D"))
    # The range does nothing, but keeps the last test's dealer from being used again.
    settings = TokenSettings(
        profile, board=game, tokens={"Orcs": 3, "imps": 1}, ranges=[TokenRange("R00", 0, enough_legal)]
    )
    by_pick, draws = chances_by_pick(settings), 5000
    chances = {(pick, deal): chance / len(by_pick) for pick in by_pick for deal, chance in by_pick[pick].items()}
    deals = (deal_tokens(settings, str(seed)) for seed in range(draws))
    seen = Counter((dealt.spread, outcome(dealt.tokens)) for dealt in deals)
    assert set(seen) == set(chances)
    for result, chance in chances.items():
        assert abs(seen[result] - draws * chance) < 4 * sqrt(draws * chance) + 2


def test_twenty_storms_and_four_types_are_dealt_even_when_few_picks_are_legal():
    settings = TokenSettings(stacked(3), board=TWENTY)
    dealt = deal_tokens(settings, "1")
    assert is_legal(settings, dealt.tokens, dealt.spread)
    assert len(set().union(*dealt.spread)) == 12
    again = deal_tokens(redeal_type(settings, dealt, 2), "2")
    assert is_legal(again.settings, again.tokens, again.spread)
    assert [new == old for new, old in zip(again.tokens, dealt.tokens, strict=True)] == [True, True, False, True]


@pytest.mark.slow
def test_minimums_in_many_storms_are_met_if_any_pick_can(monkeypatch):
    monkeypatch.setattr(picks, "_MOST_LISTED", 1000)
    game = game_of(4, *((3, group) for group in "ABCDEFGHIJKL"))
    ranges = [TokenRange(code, 1, 3) for code in game.by_code]
    settings = TokenSettings(stacked(), board=game, tokens={each.name: 3 for each in TYPES}, ranges=ranges[:8])
    dealt = deal_tokens(settings)
    assert is_legal(settings, dealt.tokens, dealt.spread)
    with pytest.raises(ImpossibleRequestError, match="cannot all be met"):
        deal_tokens(replace(settings, ranges=ranges[:9]))


def test_picks_from_pools_are_uniform(monkeypatch):
    monkeypatch.setattr(picks, "_MOST_LISTED", 0)
    monkeypatch.setattr(picks, "_ENOUGH_LEGAL", 150)
    game, ranges = game_of(2, (1, "A"), (1, "BC"), (1, "C"), (1, "D"), (1, "E"), (1, "F")), [TokenRange("R00", 1, 1)]
    settings = TokenSettings(stacked(1), board=game, tokens={"Orcs": 1, "imps": 1}, ranges=ranges)
    seen = Counter(deal_tokens(settings, str(seed)).spread for seed in range(3000))
    assert set(seen) == set(chances_by_pick(settings))
    assert list(seen.values()) == pytest.approx([300] * 10, abs=70)


def test_a_request_that_no_pick_fits_is_refused():
    with pytest.raises(ImpossibleRequestError, match="No choice of eCourts has room for 21 Orcs") as refusal:
        deal_tokens(TokenSettings(stacked(), board=TWENTY, tokens={"Orcs": 21, "imps": 2, "ents": 2, "owls": 2}))
    assert refusal.value.fixes[-1].label == "Deal 20 Orcs, 2 imps, 2 ents and 2 owls"

from collections import Counter
from math import sqrt

import pytest

from engine import TokenRange, TokenSettings, deal_tokens, token_odds
from engine.tokens.advice import ImpossibleRequestError, TooMuchWorkError
from engine.tokens.counting import picks
from engine.tokens.pinning import redeal_type
from engine.tokens.profiles.profile import Weights
from tests.engine.tokens.brute_force import chances_by_pick, is_legal, outcome
from tests.engine.tokens.games import TYPES, game_of, stacked

TWENTY = game_of(4, *((5, storm) for storm in "ABCDEFGHIJKLMNOPQRST" * 2))


@pytest.mark.parametrize("enough_legal", [3, 150, 301], ids=["by chance", "partly listed", "listed"])
@pytest.mark.parametrize("together", [False, True])
def test_each_legal_pick_is_as_likely_and_its_draw_is_exact(monkeypatch, together, enough_legal):
    monkeypatch.setattr(picks, "_ENOUGH_LEGAL", enough_legal)
    profile = stacked(2 if together else 1, together).with_weights(TYPES[0].noun, Weights.of(1, {"R01": 4}))
    board = game_of(2, (2, "A"), (2, "AB"), (1, "B"), (1, "C"), (2, "D"))
    # The range does nothing, but keeps the last test's dealer from being used again.
    settings = TokenSettings(
        profile, board=board, tokens={"Orcs": 3, "imps": 1}, ranges=[TokenRange("R00", 0, enough_legal)]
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


def test_a_request_that_no_pick_fits_is_refused():
    with pytest.raises(ImpossibleRequestError, match="No choice of eCourts has room for 21 Orcs") as refusal:
        deal_tokens(TokenSettings(stacked(), board=TWENTY, tokens={"Orcs": 21, "imps": 2, "ents": 2, "owls": 2}))
    assert refusal.value.fixes[0].label == "Deal 20 Orcs, 2 imps, 2 ents and 2 owls"


def test_odds_over_too_many_picks_are_refused():
    with pytest.raises(TooMuchWorkError, match="too many ways to pick the eCourts") as refusal:
        token_odds(TokenSettings(stacked(), board=TWENTY, tokens=dict.fromkeys(("Orcs", "imps", "ents", "owls"), 3)))
    assert [fix.label for fix in refusal.value.fixes] == ["Use the profile Fully Random"]
    assert sum(token_odds(refusal.value.fixes[0].settings).means[0].values()) == pytest.approx(3)

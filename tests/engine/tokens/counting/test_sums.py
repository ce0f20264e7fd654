"""The compiled arithmetic and its twin in numpy give the same bits, which are those of version 1.0.0."""

import hashlib
from dataclasses import replace

import pytest

from engine import TokenRange, TokenSettings, deal_tokens, load_profile, token_odds
from engine.tokens import deal
from engine.tokens.counting import nodes, python_sums, tallies
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.chances import signed_roots
from engine.tokens.counting.count import DealCount
from engine.tokens.profiles.profile import Profile, Weights
from tests.compiled import compiled_module
from tests.engine.tokens.small_games import board_of, stacked
from tests.support import by_usa_type

BALANCED, COASTAL, RANDOM = map(load_profile, ("Balanced Random", "Coastal Elites", "Fully Random"))
CHAIN = board_of(*((8, group) for group in "ABCDE"), *((4, groups) for groups in ("AB", "BC", "CD", "DE")))
TWO_STORMS = board_of((30, "A"), (30, "B"), (20, "AB"))
COMBINED = replace(COASTAL, balance="combined")
EXTREME = Profile(
    "Extreme", "", 30, "each", by_usa_type((Weights.of(0.000001, {"R00": 1e6, "R03": 0.7}), Weights(0.3)))
)


@pytest.fixture
def use_sums(monkeypatch):
    def use(name):
        module = python_sums if name == "numpy" else compiled_module("engine.tokens.counting.compiled_sums")
        monkeypatch.setattr(tallies, "sums", module)
        monkeypatch.setattr(deal, "_last_dealer", {})

    return use


def bits_of(settings):
    count = DealCount(settings, Budget())
    joins = count.nodes.weigh([root for _, root in signed_roots(count)], lambda _: None)
    return [(join.tally.mantissas.tobytes(), join.tally.exponents.tobytes()) for join in joins], token_odds(settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        TokenSettings(COASTAL, 14, 12, ranges=[TokenRange("TX", 2, 5)]),
        TokenSettings(COMBINED, 3, 4, tokens={"hotels": 3, "tents": 2}, difference=2),
        TokenSettings(EXTREME, 70, 3, board=board_of((60, "A"), (50, "B"), (5, "AB"), (20, "A"), (9, "C"))),
        TokenSettings(replace(COASTAL, spread=stacked().spread), 5, 5, tokens={"hotels": 4}),
    ],
    ids=["ranges", "four types", "extreme weights", "stacked"],
)
def test_every_tally_and_all_odds_are_the_same(use_sums, monkeypatch, settings):
    monkeypatch.setattr(nodes, "_PAIRS_A_STEP", 3000)
    monkeypatch.setattr(nodes, "_PAIRS_A_STEP_OF_MANY_TYPES", 3000)
    use_sums("compiled")
    compiled = bits_of(settings)
    use_sums("numpy")
    assert bits_of(settings) == compiled


@pytest.mark.slow
@pytest.mark.parametrize("sums", ["compiled", "numpy"])
@pytest.mark.parametrize(
    ("settings", "boards", "first_weight"),
    [
        (TokenSettings(BALANCED, 20, 20, board=CHAIN, difference=2), "d6bb80bfb162", "0x1.90b5c98000000p-1"),
        (
            TokenSettings(BALANCED, 30, 30, board=TWO_STORMS),
            "304a7f23b54a",
            "0x1.55ef06eaa4240p-1",
        ),
        (TokenSettings(COASTAL, 48, 49), "5eacb6fb7aac", "0x1.9766cd542ec50p-1"),
        (TokenSettings(RANDOM, 44, 44), "ffcb756caa42", "0x1.c38b8d722f6b3p-1"),
        (
            TokenSettings(COMBINED, 25, 25, difference=3),
            "d5f8eb1fa996",
            "0x1.6e13c0c80de7bp-1",
        ),
    ],
    ids=["chain", "two storms", "full", "in steps", "combined"],
)
def test_seeds_and_weights_are_those_of_version_1(use_sums, sums, settings, boards, first_weight):
    use_sums(sums)
    dealt = [deal_tokens(settings, str(seed)).tokens for seed in range(100)]
    assert hashlib.sha256(repr(dealt).encode()).hexdigest()[:12] == boards
    assert deal._last_dealer[settings]._roots[0][1].tally.mantissas[0].hex() == first_weight

from collections import Counter
from dataclasses import replace
from math import ldexp, sqrt
from random import Random

import numpy as np
import pytest

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_profile, token_odds
from engine.progress import no_progress
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.chances import signed_roots
from engine.tokens.counting.count import DealCount
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.profiles.profile import Profile, Spread, Weights
from tests.engine.tokens.brute_force import all_picks, exact_chances, is_legal, outcome
from tests.engine.tokens.small_games import TYPES, board_of, game_of
from tests.support import FIRST_STARTERS, StopError, by_usa_type, rounds, stop_after

BALANCED, COASTAL = load_profile("Balanced Random"), load_profile("Coastal Elites")
COMBINED = replace(BALANCED, balance="combined")


def small_request(random, types, spread):
    overlaps = random.choices([0, 1, 1, 1, 1, 2, 2, 3], k=random.randint(1, 6))
    regions = [(random.randint(1, 3), sorted(random.sample("ABCD", overlap))) for overlap in overlaps]
    while sum(spaces for spaces, _ in regions) > (9 if types < 3 else 7):
        regions.pop()
    game, levels = game_of(types, *regions), [1.0, 1.0, 1.0, 0.2, 3.0, 0.0, 0.000001, 1e6]
    codes, names = list(game.by_code), [each.name for each in game.types]
    profile = Profile("Test", "", random.randint(0, 3), random.choice(["each", "combined"]), spread=spread)
    for each in game.types:
        profile = profile.with_weights(each.noun, Weights.of(1.0, {code: random.choice(levels) for code in codes}))
    ranges = [
        TokenRange(random.choice(codes), least, least + random.randint(0, 2), random.choice([None, *names]))
        for least in random.choices([0, 0, 1, 1, 2], k=random.choice([0, 1, 1, 2, 3]))
    ]
    counts = {name: random.randint(0, game.spaces // (types + 1) + 1) for name in names}
    limits = {code for code in codes if random.random() < 0.2}
    return TokenSettings(profile, limits=limits, board=game, tokens=counts, ranges=ranges)


@pytest.mark.slow(each="spread")
@pytest.mark.parametrize("types", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("spread", "requests"),
    [(None, 200), (Spread(1, False), 80), (Spread(2, True), 50)],
    ids=["plain", "apart", "together"],
)
def test_refusals_odds_and_fixes_equal_brute_force(types, spread, requests):
    random = Random(types)
    possible = [check_against_brute_force(small_request(random, types, spread)) for _ in range(rounds(requests) + 10)]
    assert set(possible) == {True, False}


def test_a_minimum_for_all_types_can_take_every_token_of_the_only_type():
    game, ranges = game_of(1, (3, "A"), (2, "A")), [TokenRange("R00", 2, 3)]
    assert check_against_brute_force(TokenSettings(BALANCED, board=game, tokens={"Orcs": 2}, ranges=ranges))


def check_against_brute_force(settings):
    """Returns whether the request is possible."""
    chances = exact_chances(settings)
    if not chances:
        for ask in (token_odds, deal_tokens):
            with pytest.raises(ImpossibleRequestError) as refusal:
                ask(settings)
        assert refusal.value.fixes
        assert all(exact_chances(fix.settings) for fix in refusal.value.fixes)
        return False
    odds = token_odds(settings)
    for type_index in settings.type_indexes:
        for code in settings.game.by_code:
            tokens = [(dict(deal[type_index]).get(code, 0), chance) for deal, chance in chances.items()]
            assert odds.means[type_index][code] == pytest.approx(float(sum(n * p for n, p in tokens)), rel=1e-9, abs=0)
            assert odds.chances[type_index][code] == pytest.approx(
                float(sum(p for n, p in tokens if n)), rel=1e-9, abs=0
            )
    for seed in range(5):
        dealt = deal_tokens(settings, str(seed))
        assert is_legal(settings, dealt.tokens, dealt.spread)
        assert dealt.spread in all_picks(settings)
    return True


TILTED = (Weights.of(1.0, {"R00": 9.0}), Weights.of(1.0, {"R01": 0.5, "R02": 6.0}))


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        TokenSettings(
            Profile("two windows", "", 2, "each", by_usa_type(TILTED)),
            2,
            2,
            board=board_of((3, "A"), (2, "AB"), (3, "B")),
        ),
        # Wide enough to be drawn with no balance, and drawn again when a deal passes it.
        TokenSettings(
            Profile("redrawn", "", 3, "each", by_usa_type(TILTED)), 5, 1, board=board_of((5, "A"), (1, "AB"), (4, "B"))
        ),
        # The weights seldom give a balanced deal here, and many deals lie in two windows.
        TokenSettings(
            Profile("tight", "", 2, "each", by_usa_type((Weights.of(1, {"R00": 40}),) * 2)),
            6,
            0,
            board=board_of((6, "A"), (3, "B"), (4, "C"), (1, "BC")),
        ),
        TokenSettings(
            Profile("ring", "", 0, "combined", by_usa_type(TILTED)),
            2,
            2,
            {"R00"},
            board_of((3, "A"), (2, "AB"), (2, "BC"), (1, "AC"), (2, "C")),
        ),
        TokenSettings(
            Profile("one type", "", 1).with_weights(TYPES[0].noun, TILTED[0]),
            board=game_of(1, (3, "A"), (2, "AB"), (3, "B"), (2, "B")),
            tokens={"Orcs": 4},
            ranges=[TokenRange("R03", 1, 2)],
        ),
        TokenSettings(
            Profile("three types", "", 1).with_weights(TYPES[2].noun, TILTED[1]),
            limits={"R00"},
            board=game_of(3, (3, "A"), (2, "AB"), (3, "B")),
            tokens={"Orcs": 2, "imps": 1, "ents": 2},
            ranges=[TokenRange("R01", 1, 2), TokenRange("R02", 0, 1, "ents")],
        ),
        TokenSettings(
            Profile("four types", "", 1, "combined").with_weights(TYPES[3].noun, Weights.of(2, {"R02": 0})),
            board=game_of(4, (3, "A"), (2, "AB"), (3, "B")),
            tokens={"Orcs": 1, "imps": 2, "ents": 1, "owls": 1},
            ranges=[TokenRange("R00", 1, 1, "imps")],
        ),
    ],
    ids=lambda settings: settings.profile.name,
)
def test_each_deal_comes_up_as_often_as_its_weight_says(settings):
    chances, draws = exact_chances(settings), rounds(12_000)
    seen = Counter(outcome(deal_tokens(settings, str(seed)).tokens) for seed in range(draws))
    assert len(chances) > 3
    assert set(seen) <= set(chances)
    for deal, chance in chances.items():
        assert abs(seen[deal] - draws * chance) < 4 * sqrt(draws * chance) + 2


def test_draws_agree_with_the_odds_where_windows_overlap():
    settings, draws = TokenSettings(COASTAL, 20, 20, difference=3), rounds(3000)
    deals = [deal_tokens(settings, str(seed)) for seed in range(draws)]
    for group, means in token_odds(settings).group_means().items():
        for type_index, mean in enumerate(means):
            assert sum(deal.group_totals()[group][type_index] for deal in deals) / draws == pytest.approx(
                mean, abs=2.75 / sqrt(draws)
            )


@pytest.mark.parametrize(
    ("settings", "legal"),
    [
        (TokenSettings(BALANCED), 29_668_198_002_039_140_544_000),
        (TokenSettings(BALANCED, 6, 6, tokens={"hotels": 6}), 3_227_054_283_840_651_264_000),
    ],
)
def test_the_reference_counts(settings, legal):
    count = DealCount(settings, Budget())
    roots = list(signed_roots(count))
    count.nodes.weigh([root for _, root in roots], no_progress)
    deals = sum(sign * ldexp(root.tally.mantissas[0], int(root.tally.exponents[0])) for sign, root in roots)
    assert deals == pytest.approx(legal, rel=1e-13)


def test_the_reference_means():
    balanced, coastal = token_odds(TokenSettings(BALANCED)), token_odds(TokenSettings(COASTAL))
    assert [round(balanced.mansions[code], 6) for code in ("CA", "TX", "NY", "OR")] == [
        1.284440,
        0.332463,
        0.682908,
        0.068530,
    ]
    assert [round(means[code], 6) for code in ("CA", "AR") for means in coastal.means] == [
        2.178563,
        0.152854,
        0.022557,
        0.164712,
    ]


def can_deal(settings):
    try:
        dealt = deal_tokens(settings, "seed")
    except ImpossibleRequestError:
        return False
    assert is_legal(settings, dealt.tokens)
    return True


@pytest.mark.parametrize(
    ("profile", "limits", "possible", "impossible"),
    [
        (BALANCED, (), (35, 35), (36, 35)),
        (BALANCED, (), (65, 0), (66, 0)),
        (BALANCED, {"CA"}, (12, 12), (13, 0)),
        (COMBINED, {"CA"}, (9, 9), (10, 9)),
    ],
)
def test_the_reference_limits_of_what_is_possible(profile, limits, possible, impossible):
    assert can_deal(TokenSettings(profile, *possible, limits))
    assert not can_deal(TokenSettings(profile, *impossible, limits))


def test_the_reference_numbers_that_storms_can_share_equally():
    possible = [n for n in range(20) if can_deal(TokenSettings(BALANCED, n, 0, difference=0))]
    assert possible == [0, 5, 6, 10, 11, 12, 15, 16, 17, 18]


@pytest.mark.slow
@pytest.mark.parametrize("name", FIRST_STARTERS)
def test_each_starter_deals_on_the_usa_and_on_a_large_board(name):
    large = board_of(*((18, group) for group in "ABCDEFGHIJKLMNOP"), (8, "AB"), (4, "CDE"))
    assert can_deal(TokenSettings(load_profile(name)))
    assert can_deal(TokenSettings(load_profile(name), 40, 40, board=large))


def test_extreme_weights_neither_underflow_nor_overflow():
    game = board_of((150, "A"), (150, "B"))
    profile = Profile("Extreme", "", 0, "each", by_usa_type((Weights.of(0.000001, {"R00": 1e6}), Weights(0.000001))))
    settings = TokenSettings(profile, 200, 100, board=game)
    assert deal_tokens(settings).tokens == ({"R00": 100, "R01": 100}, {"R00": 50, "R01": 50})
    assert token_odds(settings).mansions == pytest.approx({"R00": 100, "R01": 100})


@pytest.mark.parametrize(
    ("settings", "cause", "fixes"),
    [
        (
            TokenSettings(BALANCED, 13, 0, {"CA", "FL"}),
            "Earthquake exists only in California, which is limited to 1 mansion, so at most 12 mansions can",
            ["Lift the limit on CA", "Allow a storm difference of 2", "Deal 12 mansions and 0 mobile homes"],
        ),
        (
            TokenSettings(load_profile(), 50, 50),
            "The board has 97 spaces, too few for 100 tokens.",
            ["Deal 48 mansions and 49 mobile homes"],
        ),
        (
            TokenSettings(BALANCED, 7, 0, difference=0),
            "the nearest numbers that can are 6 and 10",
            ["Allow a storm difference of 1", "Deal 6 mansions and 0 mobile homes"],
        ),
        (
            TokenSettings(Profile("None", "", 50, "each", by_usa_type((Weights.of(0, {"TX": 1}), Weights()))), 9, 1),
            "room for only 8 mansions, not 9, because of a weight of 0",
            ["Deal 8 mansions and 1 mobile home"],
        ),
    ],
)
def test_a_refusal_names_the_cause_and_the_nearest_fixes(settings, cause, fixes):
    with pytest.raises(ImpossibleRequestError) as refusal:
        deal_tokens(settings)
    assert cause in refusal.value.cause
    assert [fix.label for fix in refusal.value.fixes] == fixes


def test_what_the_rules_force_is_said():
    assert "California always gets a mansion and a mobile home" in deal_tokens(TokenSettings(BALANCED)).notes[0]
    assert deal_tokens(TokenSettings(BALANCED, 3, 3)).notes == deal_tokens(TokenSettings(COASTAL)).notes == ()


@pytest.mark.parametrize("ask", [deal_tokens, token_odds])
def test_counting_can_be_cancelled(ask):
    with pytest.raises(StopError):
        ask(TokenSettings(COASTAL, 41, 41), progress=stop_after(50))


def test_a_cancelled_count_leaves_the_next_deal_as_it_would_be():
    settings = TokenSettings(BALANCED, 21, 22)
    reports = []
    dealt = deal_tokens(settings, "1", progress=reports.append)
    deal_tokens(TokenSettings(BALANCED))
    with pytest.raises(StopError):
        deal_tokens(settings, "1", progress=stop_after(len(reports) - 8))
    assert deal_tokens(settings, "1") == dealt


def test_progress_moves_steadily_on_two_storms_that_share_much():
    reports = []
    settings = TokenSettings(BALANCED, 60, 60, board=board_of((60, "A"), (60, "B"), (40, "AB")))
    assert is_legal(settings, deal_tokens(settings, progress=reports.append).tokens)
    assert np.diff(reports).min() > -1e-9
    assert np.diff([0, *reports, 1]).max() < 0.1


def test_a_setup_code_brings_back_the_settings_or_says_what_differs():
    settings = TokenSettings(COASTAL, 7, 12, {"TX", "NY"}, difference=4)
    code, usa, other = setup_code(deal_tokens(settings, "ñ")), settings.game, board_of((30, "A"))
    assert read_setup_code(code, [BALANCED, COASTAL], other) == (settings, "ñ")
    for arguments, words in (
        ((code, [BALANCED], usa), "a profile that you do not have. Ask for the set-up file"),
        ((code, [replace(COASTAL, balance="combined")], usa), "“Coastal Elites” differs"),
        ((code[:-2], [COASTAL], usa), "mistyped"),
        ((setup_code(deal_tokens(TokenSettings(COASTAL, board=other))), [COASTAL], usa), "different board"),
    ):
        with pytest.raises(GroundplanError, match=words):
            read_setup_code(*arguments)

from collections import Counter
from dataclasses import replace
from math import sqrt
from random import Random

import pytest

from engine import (
    Apart,
    EvenValues,
    InProportion,
    NoWholeGroup,
    TokenRange,
    TokenSettings,
    deal_tokens,
    load_profile,
    native,
    token_odds,
)
from engine.progress import no_progress
from engine.seeds import Stream
from engine.tokens.advice import ImpossibleRequestError, UndecidedRequestError
from engine.tokens.deal import UNSURE
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.profiles.profile import Profile, Spread, Weights
from engine.tokens.shuffling import shuffler
from tests.compiled import compiled_module
from tests.engine.tokens.brute_force import outcome
from tests.engine.tokens.shuffling.boards import HEXAGON, board, exact_chances, hexes, keeps_all, ring, types_of
from tests.support import StopError, rounds, run_python

RANDOM, BALANCED = load_profile("Fully Random"), load_profile("Balanced Random")
WEIGHTED = Profile(
    "Weighted", weights={"a": Weights.of(1, {"R0": 4, "R3": 0.3}), "b": Weights.of(1, {"R1": 2.5, "R2": 0.5})}
)
ISLAND = TokenSettings(RANDOM, board=hexes(HEXAGON, types_of(4, 4, 4, 3, 3, 1)), rules=[Apart()])


def small(types, *rules, profile=WEIGHTED, groups="XXXYYY", spaces=None, **options):
    return TokenSettings(profile, board=board(groups, ring(len(groups)), types, spaces), rules=rules, **options)


CASES = {
    "each apart": small(types_of(2, 2), Apart()),
    "two types apart": small(types_of(1, 1, 2), Apart(("a", "b")), spaces=(2, 1, 1, 1, 1, 1)),
    # Its two legal deals differ in every space, and in weight.
    "deals that no legal swap joins": small(types_of(3, 3), Apart()),
    "a range for a group": small(types_of(2, 2), TokenRange("X", 3, 3), TokenRange("Y", 0, 0, "b")),
    "a range for each type": small(types_of(2, 2), TokenRange("R0", 1, 1, "each"), spaces=(3, 1, 1, 1, 1, 1)),
    "no whole group": small(types_of(3, 2), NoWholeGroup(), groups="XXYYZZ"),
    "in proportion": small(types_of(3, 2), InProportion(), groups="XXXXYY"),
    "even values": small(types_of(1, 2, 2, value=(30, 20, 10)), EvenValues(10)),
    "balance, a limit and a weight of 0": small(
        types_of(3, 2),
        NoWholeGroup(),
        profile=WEIGHTED.with_weights(types_of(0, 0)[1].noun, Weights.of(1, {"R5": 0})),
        spaces=(3, 1, 1, 1, 1, 1),
        limits=["R0"],
        difference=1,
    ),
    "a heavy weight against a rule": small(
        types_of(2, 1), Apart(), profile=Profile("Heavy", weights={"a": Weights.of(1, {"R0": 1e6, "R1": 1e6})})
    ),
    "players with a spare space": small(types_of(1), Apart(), profile=RANDOM, groups="XXYYY", players=3),
    "a stacked profile": small(types_of(2, 1), Apart(), profile=replace(WEIGHTED, spread=Spread(1, False))),
    "two layers": small(
        types_of(3, 1, 2, 1, is_bare=(0, 1, 0, 0), is_on_top=(0, 0, 1, 1)), Apart(("c",)), groups="XXYYY"
    ),
}
needs_speed = pytest.mark.skipif(not native.is_compiled(), reason="Thousands of deals need the compiled shuffle.")


def deals(settings, count):
    return [deal_tokens(settings, str(seed)) for seed in range(count)]


def is_within_error(seen, chance, count):
    return abs(seen / count - chance) <= 4 * sqrt(chance * (1 - chance) / count) + 1 / count


@needs_speed
@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_whole_deals_come_up_with_the_chances_that_brute_force_gives(name):
    chances, dealt = exact_chances(CASES[name]), deals(CASES[name], count := 2500)
    seen = Counter(outcome(each.tokens) for each in dealt)
    assert {(each.method, each.notes) for each in dealt} == {("shuffle", ())}
    assert len(chances) > 1
    assert set(seen) <= set(chances)
    assert all(is_within_error(seen[deal], float(chance), count) for deal, chance in chances.items())
    usual = {deal: count * chance for deal, chance in chances.items() if count * chance > 3}
    assert sum((seen[deal] - mean) ** 2 / mean for deal, mean in usual.items()) < len(usual) + 4 * sqrt(2 * len(usual))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(rounds(60)))
def test_a_random_request_gets_a_legal_deal_or_has_none(seed):
    random = Random(seed)
    rules = [Apart(), Apart(("a", "b")), NoWholeGroup(), InProportion(), EvenValues(1), TokenRange("X", 1, 1, "each")]
    types = types_of(*(random.randint(1, 2) for _ in range(3)), value=(1, 2, 3))
    groups = "XY" + "".join(random.choices("XYZ", k=4))
    settings = small(types, *random.sample(rules, 2), groups=groups, difference=random.randint(1, 2))
    if chances := exact_chances(settings):
        assert outcome(deal_tokens(settings, "1").tokens) in chances
    else:
        with pytest.raises(ImpossibleRequestError):
            deal_tokens(settings, "1")


@needs_speed
@pytest.mark.slow
def test_the_hexagon_has_the_odds_of_an_independent_count():
    dealt, centre, corner = deals(ISLAND, count := 6000), f"R{HEXAGON.index((0, 0))}", f"R{HEXAGON.index((2, 0))}"
    for type_index, code, chance in ((5, centre, 0.087673), (5, corner, 0.034021), (0, centre, 0.205048)):
        assert is_within_error(sum(code in each.tokens[type_index] for each in dealt), chance, count)


@needs_speed
@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [TokenSettings(BALANCED), TokenSettings(load_profile("Coastal Elites"), 15, 15, difference=1)]
)
def test_the_shuffle_agrees_with_the_count_on_the_usa(settings):
    dealer, count = shuffler.Shuffler(settings, no_progress), 2000
    drawn = [dealer.draw(Stream(str(seed), "test"), no_progress).tokens for seed in range(count)]
    for type_index, chances in enumerate(token_odds(settings).chances):
        for code, chance in chances.items():
            assert is_within_error(sum(each.get(code, (0, 0))[type_index] > 0 for each in drawn), chance, count), code


def test_the_method_follows_from_the_request():
    five = dict.fromkeys(("hotels", "tents", "huts"), 1)
    assert deal_tokens(TokenSettings(BALANCED, ranges=[TokenRange("FL", 1, 2)])).method == "count"
    assert deal_tokens(TokenSettings(BALANCED, 2, 2, tokens=five)).method == "count"
    assert deal_tokens(TokenSettings(BALANCED, tokens=five | {"inns": 5})).method == "shuffle"
    assert deal_tokens(TokenSettings(BALANCED, ranges=[TokenRange("Hail", 1, 2)])).method == "shuffle"


def test_twelve_types_of_six_are_balanced_on_the_usa():
    settings = TokenSettings(BALANCED, 0, 0, tokens={f"kind {number}": 6 for number in range(12)})
    assert keeps_all(settings, deal_tokens(settings, "1").tokens)


def test_players_share_the_spaces_and_the_seed_picks_who_gets_one_more():
    settings = small(types_of(1), profile=RANDOM, groups="XXXXYYY", players=3)
    shares = {tuple(sum(own.values()) for own in each.tokens) for each in deals(settings, 20)}
    assert shares == {(3, 2, 2), (2, 3, 2), (2, 2, 3)}


@needs_speed
def test_fully_random_balances_nothing_on_a_large_board():
    cells = [(q, r) for q in range(40) for r in range(25)]
    game = hexes(cells, types_of(*[150] * 6), lambda cell: "Small" if cell[0] < 4 else "Large")
    totals = deal_tokens(TokenSettings(RANDOM, board=game), "1").group_totals()
    assert min(totals["Large"]) - max(totals["Small"]) > 50


@pytest.mark.parametrize(
    ("spaces", "options", "difference"),
    [(400, {}, 50), (401, {}, 999), (400, {"players": 2}, 999), (401, {"difference": 50}, 50)],
)
def test_fully_randoms_difference_holds_only_where_version_2_had_it(spaces, options, difference):
    game = board("XY", [], types_of(1), (spaces - 1, 1))
    assert TokenSettings(load_profile("Fully Random", game), board=game, **options).group_difference == difference
    assert TokenSettings(replace(RANDOM, name="Mine"), board=game, **options).group_difference == 50


@needs_speed
def test_no_balance_allows_a_gap_of_more_than_the_largest_difference():
    game = board("XY", [], types_of(1), (1999, 1))
    settings = TokenSettings(RANDOM, board=game, players=2, rules=[TokenRange("Y", 0, 0, "Red")])
    dealt = deal_tokens(settings, "1")
    assert dealt.group_totals() == {"X": [1000, 999], "Y": [0, 1]}
    assert read_setup_code(setup_code(dealt), [replace(RANDOM, name="Mine"), RANDOM], game) == (settings, "1")


@needs_speed
@pytest.mark.slow
def test_four_players_are_kept_apart_on_a_board_that_is_too_large_for_the_solver():
    game = hexes([(q, r) for q in range(24) for r in range(22)], ())
    settings = TokenSettings(RANDOM, board=game, players=4, rules=[Apart()])
    assert keeps_all(settings, deal_tokens(settings, "1").tokens)


def test_a_request_that_nothing_can_settle_is_refused_as_undecided(monkeypatch):
    monkeypatch.setattr("engine.tokens.shuffling.solver._MOST_CELLS", 0)
    monkeypatch.setattr("engine.tokens.shuffling.integer_program._MOST_GUESSES", 0)
    odd_ring = small(types_of(1), Apart(), profile=RANDOM, groups="XXXYYYZZZ", players=2)
    monkeypatch.setattr("engine.tokens.shuffling.shuffler._LONGEST_LAP", 0)
    with pytest.raises(UndecidedRequestError, match="One may exist"):
        deal_tokens(odd_ring)


@pytest.mark.parametrize("start", ["repaired", "the solver's"])
def test_a_deal_that_the_shuffle_cannot_find_has_a_fixed_start_and_says_so(start, monkeypatch):
    monkeypatch.setattr("engine.tokens.deal._last_dealer", {})
    monkeypatch.setattr(shuffler.Shuffler, "_trial", lambda *_, **_options: [])
    if start == "repaired":
        monkeypatch.delattr(shuffler.solver, "first_deal")
    else:
        monkeypatch.setattr(shuffler, "_repaired", lambda *_: None)
    settings = small(types_of(2, 2), Apart(), groups="XXXXYYYY")
    dealt = deals(settings, 8)
    assert {each.notes for each in dealt} == {(UNSURE,)}
    assert all(keeps_all(settings, each.tokens) for each in dealt)
    assert len({outcome(each.tokens) for each in dealt}) > 3


def test_a_shuffle_can_be_cancelled():
    def cancel(_fraction):
        raise StopError

    with pytest.raises(StopError):
        deal_tokens(replace(ISLAND, difference=9), progress=cancel)


def test_a_seed_keeps_its_deal():
    tokens = deal_tokens(ISLAND, "island").tokens
    assert (
        "".join(next("abcdef"[n] for n in range(6) if f"R{place}" in tokens[n]) for place in range(19))
        == "cbadfeccedbeabcadab"
    )


@pytest.mark.slow
def test_a_seed_gives_the_same_deal_with_and_without_the_compiler(monkeypatch):
    compiled_module("engine.tokens.shuffling.swaps")
    script = (
        "from tests.engine.tokens.shuffling.test_shuffler import *; from engine.tokens.shuffling.layer import Swapper;"
        "print(Swapper.__module__); print([deal_tokens(each, '1').tokens for each in CASES.values()]);"
        "shuffler.Shuffler._trial = lambda *_, **_options: []; print(deal_tokens(ISLAND, 'repaired').tokens)"
    )
    outputs = []
    for value in "01":
        monkeypatch.setenv(native.PURE_PYTHON, value)
        outputs.append(run_python("-c", script).stdout.splitlines())
    assert outputs[0][0] != outputs[1][0]
    assert len(outputs[0]) == 3
    assert outputs[0][1:] == outputs[1][1:]

from collections import Counter
from dataclasses import replace
from math import comb

import pytest

from engine import Apart, NoWholeGroup, TokenRange, TokenSettings, deal_tokens, load_profile, native, token_odds
from engine.progress import no_progress
from engine.tokens import sampling
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.deal import dealer_for
from engine.tokens.histograms import Bins, Place, margin_of
from engine.tokens.odds import UNSURE, OddsFinder
from engine.tokens.profiles.profile import Profile, Spread, Weights
from engine.tokens.sampling import Sample
from engine.tokens.shuffling import shuffler
from tests.engine.tokens.shuffling.boards import HEXAGON, board, exact_chances, hexes, ring, types_of
from tests.support import StopError

RANDOM = load_profile("Fully Random")
WEIGHTED = Profile("Weighted", weights={"a": Weights.of(1, {"R0": 4, "R3": 0.3}), "b": Weights.of(1, {"R1": 2.5})})
needs_speed = pytest.mark.skipif(not native.is_compiled(), reason="Thousands of deals need the compiled shuffle.")


def small(types, *rules, profile=WEIGHTED, spaces=(3, 1, 1, 2, 1), **options):
    """X and Y share a region, and Z shares none."""
    game = board("XXYZZ", ring(5), types, spaces)
    regions = tuple(replace(each, groups=("X", "Y")) if each.code == "R1" else each for each in game.regions)
    return TokenSettings(profile, board=replace(game, regions=regions), rules=rules, **options)


COUNTED = {
    "balanced": small(types_of(3, 2), difference=1),
    "three types, a limit and a range": small(types_of(2, 1, 1), limits=["R0"], ranges=[TokenRange("R3", 1, 2)]),
    "stacked": small(types_of(2, 1), profile=replace(WEIGHTED, spread=Spread(1, False))),
}
SHUFFLED = {
    "no whole group": small(types_of(3, 2), NoWholeGroup()),
    "players": small(types_of(1), Apart(), profile=RANDOM, spaces=None, players=3),
    "two layers": small(types_of(3, 1, 2, 1, is_bare=(0, 1, 0, 0), is_on_top=(0, 0, 1, 1)), Apart(("c",)), spaces=None),
}


def true_histograms(settings):
    game, deals = settings.game, exact_chances(settings)
    places = {Place(code): [code] for code in game.by_code}
    places |= {Place(group, True): [each.code for each in game.regions_of(group)] for group in game.groups}
    for place, codes in places.items():
        for type_index in (*settings.type_indexes, None):
            types, chances = settings.layers[0] if type_index is None else [type_index], Counter()
            for deal, chance in deals.items():
                chances[sum(n for index in types for code, n in deal[index] if code in codes)] += float(chance)
            yield place, type_index, chances


def assert_agrees(histogram, chances):
    """A sample may miss by twice its margin, which is four deviations."""
    assert max(chances) < len(histogram.chances)
    for number, chance in enumerate(histogram.chances):
        assert chance == pytest.approx(chances[number], abs=2 * histogram.margin(chance) + 1e-12)
        assert chances[number] or chance < 1e-12


@pytest.mark.parametrize("name", COUNTED)
def test_the_count_gives_regions_and_lone_groups_exactly_and_its_draws_give_the_rest(name):
    finder = OddsFinder(COUNTED[name], no_progress)
    first = finder.odds
    assert (first.method, first.margin, first.deals) == ("count", 0, 0)
    waiting = {group for group in "XYZ" if first.histograms.of(Place(group, True), 0) is None}
    assert waiting == set("XYZ" if name == "stacked" else "XY")
    odds = finder.sharpen(1, no_progress)
    assert odds == first
    for place, type_index, chances in true_histograms(COUNTED[name]):
        histogram = odds.histograms.of(place, type_index)
        assert bool(histogram.deals) == (place.key in waiting)
        assert_agrees(histogram, chances)


@needs_speed
@pytest.mark.slow
@pytest.mark.parametrize("name", SHUFFLED)
def test_sampled_odds_agree_with_brute_force(name):
    odds = token_odds(SHUFFLED[name])
    assert (odds.method, odds.deals, odds.notes) == ("shuffle", 2500, ())
    assert 0.015 < odds.margin < 0.02
    for place, type_index, chances in true_histograms(SHUFFLED[name]):
        assert_agrees(odds.histograms.of(place, type_index), chances)
        if type_index is not None and not place.is_group:
            mean = sum(number * chance for number, chance in chances.items())
            assert odds.means[type_index][place.key] == pytest.approx(mean, abs=0.07)
            assert odds.chances[type_index][place.key] == pytest.approx(1 - chances[0], abs=2 * odds.margin)


@needs_speed
@pytest.mark.slow
def test_the_hexagon_has_the_odds_of_an_independent_count():
    odds = token_odds(TokenSettings(RANDOM, board=hexes(HEXAGON, types_of(4, 4, 4, 3, 3, 1)), rules=[Apart()]))
    centre, corner = f"R{HEXAGON.index((0, 0))}", f"R{HEXAGON.index((2, 0))}"
    found = odds.chances[5][centre], odds.chances[5][corner], odds.chances[0][centre]
    # One figure in twenty lies beyond the margin, and hardly any beyond twice that.
    assert found == pytest.approx((0.087673, 0.034021, 0.205048), abs=2 * odds.margin)
    assert odds.margin < 0.02


@needs_speed
@pytest.mark.slow
def test_what_is_too_much_to_count_is_sampled():
    odds = token_odds(TokenSettings(RANDOM, 20, 20, tokens={"hotels": 20, "tents": 20}))
    assert odds.method == "shuffle"
    assert sum(odds.means[3].values()) == pytest.approx(20)
    assert odds.chances[3]["CA"] == pytest.approx(1 - comb(87, 20) / comb(97, 20), abs=odds.margin)


def test_a_margin_is_that_of_wilsons_interval_and_never_0():
    assert margin_of(0.5, 100) == pytest.approx(0.5962 - 0.5, abs=1e-4)
    assert margin_of(0, 100) == pytest.approx(0.0370, abs=1e-4) == margin_of(1, 100)
    assert max(margin_of(share / 1000, sampling.ENOUGH_DEALS) for share in range(1001)) < 0.02


def sample_of(settings):
    return Sample(settings, shuffler.Shuffler(settings, no_progress), Bins(settings))


def test_the_figures_depend_neither_on_the_cores_nor_on_the_rounds(monkeypatch):
    found = []
    for cores, rounds in ((1, [12]), (5, [7, 5])):
        monkeypatch.setattr(sampling.os, "cpu_count", lambda cores=cores: cores)
        sample = sample_of(SHUFFLED["players"])
        for deals in rounds:
            sample.add(deals, no_progress)
        found.append((sample.seen.tolist(), sample.effort))
    assert found[0] == found[1]
    assert len(set(found[0][0])) > 2


def test_a_cancel_leaves_the_sample_as_it_was():
    def stop(_fraction):
        raise StopError

    (sample := sample_of(SHUFFLED["players"])).add(3, no_progress)
    before = sample.seen.tolist()
    with pytest.raises(StopError):
        sample.add(10**6, stop)
    assert (sample.deals, sample.seen.tolist()) == (3, before)


@needs_speed
def test_slow_deals_end_early_with_a_wider_margin_and_the_same_figures_each_time(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_STEPS", 10**8)
    reports = []
    odds = token_odds(SHUFFLED["players"], progress=reports.append)
    assert 8 < odds.deals < 500
    assert odds.margin > 0.04
    assert odds == token_odds(SHUFFLED["players"])
    assert reports == sorted(reports)
    assert reports[-1] <= 1


def test_progress_never_falls_when_later_deals_are_cheaper(monkeypatch):
    costs, reports = iter([10**6] * 8), []
    monkeypatch.setattr(sampling, "_MOST_STEPS", 2 * 10**7)
    monkeypatch.setattr(sampling.Sample, "_steps_of", lambda *_: next(costs, 10**5))
    monkeypatch.setattr(sampling, "portion", lambda _, *ends: reports.extend(ends) or no_progress)
    token_odds(small(types_of(2, 2), NoWholeGroup()))
    assert len(reports) > 4
    assert reports == sorted(reports)


def test_odds_from_unsure_deals_say_so(monkeypatch):
    monkeypatch.setattr("engine.tokens.deal._last_dealer", {})
    monkeypatch.setattr(shuffler, "_find_pace", lambda *_: None)
    monkeypatch.setattr(sampling, "_MOST_STEPS", 1)
    assert token_odds(small(types_of(2, 2), NoWholeGroup())).notes == (UNSURE,)


def test_sampling_leaves_the_dealer_of_the_deals_alone():
    settings = COUNTED["balanced"]
    dealt, finder = deal_tokens(settings, "1"), OddsFinder(settings, no_progress)
    finder.sharpen(0.01, no_progress)
    assert finder._sample._dealer is not dealer_for(settings, no_progress)
    assert deal_tokens(settings, "1") == dealt


@pytest.mark.parametrize(
    "settings", [small(types_of(3), Apart()), small(types_of(9)), small(types_of(1), difference=0)]
)
def test_a_request_with_no_legal_deal_is_refused(settings):
    with pytest.raises(ImpossibleRequestError):
        token_odds(settings)

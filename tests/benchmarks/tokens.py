import gc
import random
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from statistics import median

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_profile, token_odds
from engine.tokens import deal
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import usa_board
from engine.tokens.profiles.profile import Profile, Spread, Weights
from tests.benchmarks.figure import Figure, milliseconds
from tests.engine.tokens.games import board_of
from tests.support import STARTERS

RANGES = (TokenRange("FL", 1, 5), TokenRange("NY", 0, 2), TokenRange("OH", 1, 3, "mansions"))
# Eight storms, each of which shares a region with the next.
CHAIN = board_of(*((8, storm) for storm in "ABCDEFGH"), *((4, pair) for pair in pairwise("ABCDEFGH")))
TWO_STORMS = board_of((150, "A"), (150, "B"), (98, "AB"))


def one_by_one(settings):
    """The baseline: a weighted pick for each token, with no balance and no exactness."""
    free = [region.code for region in settings.board.regions for _ in range(region.spaces)]
    for weights, count in zip(settings.weights, settings.counts, strict=True):
        for _ in range(min(count, len(free))):
            free.remove(random.choices(free, [weights[code] for code in free])[0])


def first_deal(settings):
    deal._last_dealer.clear()
    with suppress(GroundplanError):
        deal_tokens(settings, "bench")


def median_of_three(work, settings):
    times = []
    for _ in range(3):
        deal._last_dealer.clear()
        gc.collect()  # The last count's litter is no part of this one.
        times.append(milliseconds(work, settings))
    return median(times)


def slowest(requests, work):
    """The slowest few by one run each, and then the worst median of three runs."""
    suspects = sorted(requests, key=lambda settings: milliseconds(work, settings))[-4:]
    times = {settings: median_of_three(work, settings) for settings in suspects}
    return max(times.values()), max(times, key=times.get)


def odds_or_refusal(settings):
    with suppress(GroundplanError):
        token_odds(settings)


def many_deals(settings):
    for seed in range(1000):
        deal_tokens(settings, str(seed))


def figures():
    starters = [*map(load_profile, STARTERS), Profile("Stacked", spread=Spread(2, is_shared=False))]
    yield from usa_figures(starters)
    yield from many_types_figures(starters)
    yield from slow_board_figures()


def usa_figures(starters):
    coastal = load_profile("Coastal Elites")
    extreme = replace(
        coastal,
        weights=tuple(Weights.of(0.000001, {code: 1e6 for code, _ in by.exceptions[::2]}) for by in coastal.weights),
    )
    limits = (set(), {"FL", "TX", "CA"})
    small = [TokenSettings(*each) for each in product(starters, (1, 10, 15, 20), (0, 12, 20), limits[:1])]
    small += [TokenSettings(profile, 12, 12, limits[1]) for profile in starters]
    counts = ((30, 30), (38, 38), (44, 44), (48, 49), (70, 20), (97, 0), (999, 999))
    large = [
        TokenSettings(profile, *pair, limit) for profile, pair, limit in product([*starters, extreme], counts, limits)
    ]
    for name, requests, most in (
        ("starters up to 20 + 20", small, 50),
        ("the same with ranges", [replace(each, ranges=RANGES) for each in small if each.mansions > 1], 50),
        ("any USA request, or its refusal", large, 1000),
        ("the same with ranges", [replace(each, ranges=RANGES) for each in large], 1000),
    ):
        time, worst = slowest(requests, first_deal)
        yield Figure(f"First board, {name}", time, "ms", most, milliseconds(one_by_one, worst), "placing one by one")

    for name, ranges in (("Odds at 10 + 10", ()), ("The same with ranges", RANGES)):
        time, worst = slowest([TokenSettings(profile, ranges=ranges) for profile in starters], token_odds)
        yield Figure(name, time, "ms", 200, milliseconds(many_deals, worst), "simulating 1,000 boards")
    time, worst = slowest([TokenSettings(profile, n, n) for profile in starters for n in (10, 20, 35)], many_deals)
    yield Figure(
        "1,000 boards from one setting",
        time,
        "ms",
        1000,
        1000 * milliseconds(first_deal, worst),
        "counting anew for each",
    )


def many_types_figures(starters):
    for name, more, work, most in (
        ("First board, three types of 10", ("hotels",), first_deal, 300),
        ("Odds, three types of 10", ("hotels",), odds_or_refusal, 1000),
        ("First board, four types of 10", ("hotels", "tents"), first_deal, 3000),
    ):
        time, worst = slowest([TokenSettings(profile, tokens=dict.fromkeys(more, 10)) for profile in starters], work)
        yield Figure(name, time, "ms", most, milliseconds(work, TokenSettings(worst.profile)), "two types")


def slow_board_figures():
    """The baselines are those of version 1.0.0, and the targets a fifth of them."""
    balanced = load_profile("Balanced Random")
    large = Board(tuple(replace(region, spaces=4 * region.spaces) for region in usa_board().regions))
    usual = TokenSettings(load_profile("Coastal Elites"), 50, 40, board=large)
    chain = TokenSettings(balanced, 30, 30, board=CHAIN, difference=3)
    for name, work, settings, most, before in (
        ("First board, Coastal Elites 50 + 40 on 388 spaces", first_deal, usual, None, 2213),
        ("Odds of the same", token_odds, usual, 8954 / 5, 8954),
        ("Refusing 999 + 999 on it, with the nearest fix", first_deal, usual.with_counts((999, 999)), 12354 / 5, 12354),
        ("First board, 30 + 30 on a chain of 8 storms, difference 3", first_deal, chain, 12100 / 5, 12100),
    ):
        yield Figure(name, median_of_three(work, settings), "ms", most, before, "version 1.0.0")

    shared = TokenSettings(balanced, 150, 150, board=TWO_STORMS)
    times = [milliseconds(first_deal, each) for each in (shared, shared.with_counts((15, 15)))]
    name = "First board, 150 + 150 on two storms that share 98 spaces"
    yield Figure(name, times[0], "ms", 60_000, times[1], "15 + 15")
    too_much = replace(usual, tokens=dict.fromkeys(("mansions", "mobile_homes", "hotels", "tents"), 90))
    time = milliseconds(first_deal, too_much)
    yield Figure("Refusing four types of 90 on 388 spaces, with a fix", time, "ms", None, 30_000, "the limit on work")

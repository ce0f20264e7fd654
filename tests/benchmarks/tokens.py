import random
from contextlib import suppress
from dataclasses import replace
from itertools import product
from statistics import median

from engine import GroundplanError, TokenSettings, deal_tokens, load_profile, token_odds
from engine.tokens import deal
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import usa_board
from engine.tokens.profiles.profile import Weights
from tests.benchmarks.figure import Figure, milliseconds
from tests.support import STARTERS


def one_by_one(settings):
    """The baseline: a weighted pick for each token, with no balance and no exactness."""
    free = [region.code for region in settings.board.regions for _ in range(region.spaces)]
    for weights, count in zip(settings.profile.weights, settings.counts, strict=True):
        for _ in range(min(count, len(free))):
            free.remove(random.choices(free, [weights[code] for code in free])[0])


def first_deal(settings):
    deal._last_dealer.clear()
    with suppress(GroundplanError):
        deal_tokens(settings, "bench")


def slowest(requests, work):
    """The slowest few by one run each, and then the worst median of three runs."""
    suspects = sorted(requests, key=lambda settings: milliseconds(work, settings))[-4:]
    times = {settings: median(milliseconds(work, settings) for _ in range(3)) for settings in suspects}
    return max(times.values()), max(times, key=times.get)


def many_deals(settings):
    for seed in range(1000):
        deal_tokens(settings, str(seed))


def figures():
    starters = [load_profile(name) for name in STARTERS]
    coastal = starters[2]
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
        ("any USA request, or its refusal", large, 1000),
    ):
        time, worst = slowest(requests, first_deal)
        yield Figure(f"First board, {name}", time, "ms", most, milliseconds(one_by_one, worst), "placing one by one")

    time, worst = slowest([TokenSettings(profile) for profile in starters], token_odds)
    yield Figure("Odds at 10 + 10", time, "ms", 200, milliseconds(many_deals, worst), "simulating 1,000 boards")
    time, worst = slowest([TokenSettings(profile, n, n) for profile in starters for n in (10, 20, 35)], many_deals)
    yield Figure(
        "1,000 boards from one setting",
        time,
        "ms",
        1000,
        1000 * milliseconds(first_deal, worst),
        "counting anew for each",
    )

    usual = TokenSettings(coastal, 50, 40)
    big = replace(
        usual, board=Board(tuple(replace(region, spaces=4 * region.spaces) for region in usa_board().regions))
    )
    for name, work in (("First board", first_deal), ("Odds", token_odds)):
        times = [milliseconds(work, each) for each in (big, usual)]
        yield Figure(f"{name}, Coastal Elites 50 + 40 on 388 spaces", times[0], "ms", None, times[1], "on the USA")
    times = [milliseconds(first_deal, replace(each, mansions=999, mobile_homes=999)) for each in (big, usual)]
    yield Figure("Refusing 999 + 999 on it, with the nearest fix", times[0], "ms", None, times[1], "on the USA")

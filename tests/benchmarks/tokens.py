import gc
import os
import random
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_profile, token_odds
from engine.tokens import deal
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game
from engine.tokens.profiles.profile import Weights
from tests.benchmarks import odds
from tests.benchmarks.figure import Figure, Loops, milliseconds
from tests.benchmarks.releases import checkout_of
from tests.benchmarks.tokens_case import CASES
from tests.engine.tokens.small_games import board_of
from tests.support import ROOT, STARTERS, by_usa_type, usa_weights

RANGES = (TokenRange("FL", 1, 5), TokenRange("NY", 0, 2), TokenRange("OH", 1, 3, "mansions"))
TWO_GROUPS = board_of((150, "A"), (150, "B"), (98, "AB"))


def one_by_one(settings):
    """The baseline: a weighted pick for each token, with no balance and no exactness."""
    free = [region.code for region in settings.game.regions for _ in range(region.spaces)]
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
    starters = list(map(load_profile, STARTERS))
    yield from usa_figures(starters)
    yield from many_types_figures(starters)
    yield from slow_board_figures()
    yield from odds.figures()


def usa_figures(starters):
    coastal = load_profile("Coastal Elites")
    extreme = replace(
        coastal,
        weights=by_usa_type(
            tuple(Weights.of(0.000001, {code: 1e6 for code, _ in by.exceptions[::2]}) for by in usa_weights(coastal))
        ),
    )
    limits = (set(), {"FL", "TX", "CA"})
    small = [TokenSettings(*each) for each in product(starters, (1, 10, 15, 20), (0, 12, 20), limits[:1])]
    small += [TokenSettings(profile, 12, 12, limits[1]) for profile in starters]
    counts = ((30, 30), (38, 38), (44, 44), (48, 49), (70, 20), (97, 0), (999, 999))
    large = [
        TokenSettings(profile, *pair, limit) for profile, pair, limit in product([*starters, extreme], counts, limits)
    ]
    for name, requests, most in (
        ("up to 20 + 20 tokens on the USA", small, 0.5),
        (
            "up to 20 + 20 tokens on the USA, with three ranges",
            [replace(each, ranges=RANGES) for each in small if each.counts[0] > 1],
            0.5,
        ),
        ("or refusing any number of tokens on the USA", large, 10),
        (
            "or refusing any number of tokens on the USA, with three ranges",
            [replace(each, ranges=RANGES) for each in large],
            10,
        ),
    ):
        time, worst = slowest(requests, first_deal)
        yield Figure(
            f"Dealing {name}", time, "ms", Loops(most), milliseconds(one_by_one, worst), "a draw with no balance"
        )

    for ending, ranges in (("", ()), (", with three ranges", RANGES)):
        name = f"Counting the odds of 10 + 10 tokens on the USA{ending}"
        time, worst = slowest([TokenSettings(profile, ranges=ranges) for profile in starters], token_odds)
        yield Figure(name, time, "ms", Loops(2), milliseconds(many_deals, worst), "simulating 1,000 boards")
    time, worst = slowest([TokenSettings(profile, n, n) for profile in starters for n in (10, 20, 35)], many_deals)
    yield Figure(
        "Dealing 1,000 boards on the USA with the same settings",
        time,
        "ms",
        Loops(10),
        1000 * milliseconds(first_deal, worst),
        "counting anew for each",
    )


def many_types_figures(starters):
    for name, more, work, most in (
        ("Dealing 10 + 10 + 10 tokens on the USA", ("hotels",), first_deal, 3),
        ("Counting the odds of 10 + 10 + 10 tokens on the USA", ("hotels",), odds_or_refusal, 10),
        ("Dealing 10 + 10 + 10 + 10 tokens on the USA", ("hotels", "tents"), first_deal, 30),
    ):
        time, worst = slowest([TokenSettings(profile, tokens=dict.fromkeys(more, 10)) for profile in starters], work)
        yield Figure(name, time, "ms", Loops(most), milliseconds(work, TokenSettings(worst.profile)), "10 + 10 tokens")


def measure(root, case):
    command = [sys.executable, Path(__file__).with_name("tokens_case.py"), case]
    time, outcome = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(root)}, text=True).split()
    return float(time), outcome


def slow_board_figures():
    with checkout_of("1.0.0") as old:
        for case, (*_, factor) in CASES.items():
            (before, old_outcome), *runs = measure(old, case), *(measure(ROOT, case) for _ in range(3))
            assert {outcome for _, outcome in runs} == {old_outcome}, f"{case}: this differs from version 1.0.0"
            yield Figure(case, median(time for time, _ in runs), "ms", before / factor, before, "version 1.0.0")

    balanced = load_profile("Balanced Random")
    large = Game(tuple(replace(region, spaces=4 * region.spaces) for region in usa_game().regions))
    shared = TokenSettings(balanced, 150, 150, board=TWO_GROUPS)
    times = [milliseconds(first_deal, each) for each in (shared, shared.with_counts((15, 15)))]
    name = "Dealing 150 + 150 tokens on two storms that share 98 spaces"
    yield Figure(name, times[0], "ms", Loops(600), times[1], "15 + 15 tokens")
    too_much = TokenSettings(load_profile("Coastal Elites"), 90, 90, board=large, tokens={"hotels": 90, "tents": 90})
    name = "Dealing 90 + 90 + 90 + 90 tokens on 388 spaces, which is too much to count"
    yield Figure(
        name,
        milliseconds(first_deal, too_much),
        "ms",
        Loops(20),
        milliseconds(one_by_one, too_much),
        "a draw with no balance",
    )

"""The time that sampled odds take to reach a margin of 2 points, on every core."""

from statistics import median
from unittest.mock import patch

from engine import Apart, TokenSettings, load_profile, token_odds
from engine.tokens import deal
from tests.benchmarks.figure import Figure, Loops, milliseconds
from tests.engine.tokens.shuffling.boards import HEXAGON, hexes, types_of


def sampled(settings):
    deal._last_dealer.clear()
    assert 0 < token_odds(settings).margin <= 0.02


def figures():
    twelve = {f"kind {number}": 4 for number in range(12)}
    island = hexes(HEXAGON, types_of(4, 4, 4, 3, 3, 1))
    for name, settings in (
        ("the USA, with 12 types of 4 in balance", TokenSettings(load_profile("Balanced Random"), 0, 0, tokens=twelve)),
        ("19 hexes, each terrain apart", TokenSettings(load_profile("Fully Random"), board=island, rules=[Apart()])),
    ):
        time = median(milliseconds(sampled, settings) for _ in range(3))
        with patch("os.cpu_count", return_value=1):
            baseline = milliseconds(sampled, settings)
        yield Figure(f"Odds to a margin of 2 points for {name}", time, "ms", Loops(50), baseline, "on one core")

"""The figures in docs/the-count.md, against the engine and against brute force."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import comb, prod

import numpy as np
import pytest

from engine import TokenSettings, deal_tokens, load_profile, token_odds
from engine.progress import no_progress
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.chances import signed_roots
from engine.tokens.counting.count import DealCount
from engine.tokens.games.board_csv import parse_board
from tests.engine.tokens.brute_force import exact_chances, is_legal, outcome
from tests.support import ROOT

PAGE = (ROOT / "docs" / "the-count.md").read_text(encoding="utf-8")
PROSE = " ".join(PAGE.split())
BOARD = parse_board(re.search(r"```csv\n(.*?)```", PAGE, re.DOTALL)[1], "page")
SETTINGS = TokenSettings(load_profile("Balanced Random"), 3, 0, board=BOARD)
DEALS = [Counter(spaces) for spaces in combinations([r.code for r in BOARD.regions for _ in range(r.spaces)], 3)]
LEGAL = [deal for deal in DEALS if is_legal(SETTINGS, (deal, {}))]
CASES = re.findall(r"^\| (\d) to (\d) \| (1|x) \| (.*) \| (.*) \| (\d+) \|$", PAGE, re.MULTILINE)


def polynomial(text):
    """Coefficients by power."""
    powers = {"": 0, "x": 1, "x²": 2, "x³": 3}
    terms = (re.fullmatch(r"(\d*)(.*)", term).groups() for term in text.split(" + "))
    return {powers[power]: int(number or 1) for number, power in terms}


def in_window(low, high, middle=(0, 1)):
    return sum(deal["M"] in middle and all(low <= deal[code] + deal["M"] <= high for code in "NS") for deal in DEALS)


def weight(count, node):
    count.nodes.weigh([node], no_progress)
    return np.ldexp(node.tally.mantissas, node.tally.exponents).tolist()


def test_the_polynomials():
    count = DealCount(SETTINGS, Budget())
    for node, region in count.nodes.regions.items():
        written = re.search(rf"^\| {region.name} \| (.*) \|$", PAGE, re.MULTILINE)[1]
        assert polynomial(written) == dict(enumerate(weight(count, node)))
    assert weight(count, count.deals(None)) == [len(DEALS)]
    assert f"has {len(DEALS)}x³: there are {len(DEALS)} deals" in PROSE


def test_each_row_of_the_windows():
    assert len(CASES) == 6
    for low, high, middle, north, south, deals in CASES:
        low, high, middle = int(low), int(high), int(middle == "x")
        for written, spaces in ((north, 3), (south, 2)):
            assert polynomial(written) == {n: comb(spaces, n) for n in range(spaces + 1) if low <= n + middle <= high}
        assert int(deals) == in_window(low, high, [middle])


def test_the_windows_and_the_number_of_legal_deals():
    count = DealCount(SETTINGS, Budget())
    assert count.spans(0) == [(1, 2), (2, 3)]
    first, second, both = in_window(1, 2), in_window(2, 3), in_window(2, 2)
    assert [sign * weight(count, root)[0] for sign, root in signed_roots(count)] == [first, second, -both]
    assert first - both + second == len(LEGAL)
    assert f"The first window has {first} deals, and the second has {second}." in PROSE
    assert f"{first} − {both} + {second} = **{len(LEGAL)} legal deals**" in PROSE


def test_the_draw():
    drawn = ({"N": 2, "S": 1}, {})
    ways, first, empty = LEGAL.count(Counter(drawn[0])), in_window(1, 2), in_window(1, 2, [0])
    tries = first + in_window(2, 3)
    steps = [f"{first}/{tries}", f"{empty}/{first}", f"{ways}/{empty}"]
    assert f"{' × '.join(steps)} = {ways}/{tries}, and {len(LEGAL)} tries in {tries} stand" in PROSE
    assert f"**{ways} times in {len(LEGAL)}**" in PROSE
    chance = prod(map(Fraction, steps)) / Fraction(len(LEGAL), tries)
    assert exact_chances(SETTINGS)[outcome(drawn)] == chance
    seen = sum(deal_tokens(SETTINGS, str(seed)).tokens == drawn for seed in range(3000))
    assert seen / 3000 == pytest.approx(float(chance), abs=0.03)


def test_the_odds():
    first, both, second = (in_window(*window, [1]) for window in ((1, 2), (2, 2), (2, 3)))
    with_middle = sum(deal["M"] for deal in LEGAL)
    assert f"{first} − {both} + {second} = {with_middle} of the {len(LEGAL)} deals" in PROSE
    chance, unbalanced = (token_odds(replace(SETTINGS, difference=n)).mansion_chance["M"] for n in (1, 3))
    assert chance == pytest.approx(with_middle / len(LEGAL))
    assert f"is **{chance:.0%}**. If storms did not matter, it would be {unbalanced:.0%}." in PROSE

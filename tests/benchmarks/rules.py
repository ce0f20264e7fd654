"""Shuffled deals and proved refusals, each from settings that are new to the engine."""

import sys
from contextlib import suppress

from engine import Apart, GroundplanError, InProportion, TokenSettings, deal_tokens, load_profile, native
from engine.tokens.games.library import built_in_games
from tests.benchmarks.figure import Figure
from tests.benchmarks.tokens import first_deal, median_of_three, one_by_one
from tests.engine.tokens.shuffling.boards import hexes, types_of


def refused(settings):
    with suppress(GroundplanError):
        deal_tokens(settings, "bench")
        sys.exit("A request that has no legal deal was dealt.")


def figures():
    if not native.is_compiled():
        sys.exit(f"These figures need the compiled shuffle. Unset {native.PURE_PYTHON}, or run: python3 run.py compile")
    random, balanced = load_profile("Fully Random"), load_profile("Balanced Random")

    def plots(columns, rows, types):
        cells = [(q, r) for q in range(columns) for r in range(rows)]
        return hexes(cells, types, lambda cell: f"Zone {cell[0] * 5 // columns} {cell[1] * 4 // rows}")

    def twelve(count):
        return TokenSettings(balanced, 0, 0, tokens={f"kind {number}": count for number in range(12)})

    large = plots(50, 40, types_of(*[300] * 6))
    deals = [
        *((game.name, TokenSettings(random, board=game), 30) for game in built_in_games()),
        (
            "42 hexes to six players, each apart",
            TokenSettings(random, board=plots(7, 6, ()), players=6, rules=[Apart()]),
            30,
        ),
        ("the USA, with 12 types of 4 in balance", twelve(4), 30),
        ("the USA, with 12 types of 6 in balance", twelve(6), 30),
        ("2,000 plots, with 6 types in proportion", TokenSettings(random, board=large, rules=[InProportion()]), 1000),
        ("2,000 plots, with 6 types each apart", TokenSettings(random, board=large, rules=[Apart()]), 1000),
    ]
    for name, settings, most in deals:
        time, baseline = median_of_three(first_deal, settings), median_of_three(one_by_one, settings)
        yield Figure(f"Dealing {name}", time, "ms", most, baseline, "a draw with no rules")
    refusals = [
        ("the USA, with 12 types of 8 in balance", twelve(8)),
        (
            "42 hexes to two players, each apart",
            TokenSettings(random, board=plots(7, 6, ()), players=2, rules=[Apart()]),
        ),
    ]
    for name, settings in refusals:
        time, baseline = median_of_three(refused, settings), median_of_three(one_by_one, settings)
        yield Figure(f"Refusing {name}, with fixes", time, "ms", 2000, baseline, "a draw with no rules")

"""Shuffled deals and proved refusals from settings that are new to the engine, and the largest boards on screen."""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QApplication

from engine import Apart, GroundplanError, InProportion, TokenSettings, deal_tokens, load_profile, native
from engine.files.folders import user_folders
from engine.tokens.games.appearance import PLOTS, GameLook
from engine.tokens.games.game_file import write_game
from engine.tokens.games.library import built_in_games
from tests.app.tokens.games import game
from tests.benchmarks.bench import Bench, pause
from tests.benchmarks.figure import Figure, Loops
from tests.benchmarks.tokens import first_deal, median_of_three, one_by_one
from tests.engine.tokens.shuffling.boards import hexes, types_of


def refused(settings):
    with suppress(GroundplanError):
        deal_tokens(settings, "bench")
        sys.exit("A request that has no legal deal was dealt.")


def largest_boards():
    types = types_of(300, 300, 300)
    cards = replace(game(count=2000, spaces=1, name=lambda number: f"Isle {number}"), types=types)
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    squares = {f"R{n}": (tuple(((n // 40 + x) / 50, (n % 40 + y) / 50) for x, y in corners),) for n in range(2000)}
    strips = tuple(replace(each, groups=(f"Sea {n // 500}",)) for n, each in enumerate(cards.regions))
    return {
        "2,000 cards": cards,
        "2,000 plots": replace(cards, regions=strips, look=GameLook(PLOTS, borders=tuple(sorted(squares.items())))),
        "100 cards of 20 spaces": replace(game(count=100, spaces=20), types=types),
    }


def stalls(bench, board):
    """The longest freeze at each step of an evening."""
    tab = bench.window.tab
    document, pane = tab.document, tab.deal_pane
    write_game(board, path := user_folders().data / f"{board.look.drawing} {len(board.regions)}.groundplan-game")

    def stall(start):
        return max(bench.finish(start), pause(0.4), bench.finish(lambda: None))

    found = {"opening": stall(partial(tab.games.open_file, path)), "dealing": stall(document.generate)}
    assert document.result.dealt.settings.game.spaces == 2000
    tick = partial(document.toggle_tick, next(iter(document.result.dealt.tokens[0])), 0)
    steps = {
        "ticking": tick,
        "unfolding": pane.empty_fold.button.click,
        "zooming": partial(pane.view.zoom, 4),
        "ticking up close": tick,
        "fitting": pane.view.fit,
        "folding": pane.empty_fold.button.click,
    }
    return found | {name: stall(step) for name, step in steps.items()}


def window_figures():
    application, bench = QApplication.instance() or QApplication([]), Bench()
    bench.finish(bench.window.menu_actions["tokens_tab"].trigger)
    idle = pause(1)
    for name, board in largest_boards().items():
        time = max(stalls(bench, board).values())
        yield Figure(
            f"Longest freeze while opening, dealing, ticking and zooming {name}",
            time,
            "ms",
            Loops(1),
            idle,
            "an idle window",
        )
    bench.window.close()
    application.quit()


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
        *((each.name, TokenSettings(random, board=each), 0.3) for each in built_in_games()),
        (
            "42 hexes to six players, each apart",
            TokenSettings(random, board=plots(7, 6, ()), players=6, rules=[Apart()]),
            0.3,
        ),
        ("the USA, with 12 types of 4 in balance", twelve(4), 0.3),
        ("the USA, with 12 types of 6 in balance", twelve(6), 0.3),
        ("2,000 plots, with 6 types in proportion", TokenSettings(random, board=large, rules=[InProportion()]), 10),
        ("2,000 plots, with 6 types each apart", TokenSettings(random, board=large, rules=[Apart()]), 10),
    ]
    for name, settings, most in deals:
        time, baseline = median_of_three(first_deal, settings), median_of_three(one_by_one, settings)
        yield Figure(f"Dealing {name}", time, "ms", Loops(most), baseline, "a draw with no rules")
    uneven = hexes([(q, r) for q in range(50) for r in range(40)], (), lambda cell: f"Zone {cell[0] ** 2 // 125}")
    rows_of_26 = hexes([(column - row // 2, row) for row in range(24) for column in range(26)], ())
    refusals = [
        (
            "2,000 hexes to 12 players, each apart and in balance",
            TokenSettings(balanced, board=uneven, players=12, rules=[Apart()]),
        ),
        ("the USA, with 12 types of 8 in balance", twelve(8)),
        ("624 hexes to three players, each apart", TokenSettings(random, board=rows_of_26, players=3, rules=[Apart()])),
        (
            "42 hexes to two players, each apart",
            TokenSettings(random, board=plots(7, 6, ()), players=2, rules=[Apart()]),
        ),
    ]
    for name, settings in refusals:
        time, baseline = median_of_three(refused, settings), median_of_three(one_by_one, settings)
        yield Figure(f"Refusing {name}, with fixes", time, "ms", Loops(20), baseline, "a draw with no rules")
    yield from window_figures()

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from engine import TokenSettings, load_profile
from engine.progress import no_progress
from engine.tokens.games.rules import Apart, TokenRange
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.integer_program import Answer, IntegerProgram, UndecidedError
from engine.tokens.shuffling.solver import first_deal, is_possible
from tests.engine.tokens.brute_force import is_legal, stays_in
from tests.engine.tokens.ruled_requests import DISCS, keeps_the_rules, legal_deals, ruled_request
from tests.engine.tokens.shuffling.boards import HEXAGON, hexes, keeps_all, types_of
from tests.engine.tokens.small_games import game_of
from tests.support import rounds


def twelve_types_of(count):
    tokens = {f"{letter} pieces": count for letter in "ABCDEFGHIJ"}
    return TokenSettings(load_profile("Balanced Random"), count, count, tokens=tokens)


def by_code(settings, counts):
    return [{code: n for code, n in zip(settings.game.by_code, each, strict=True) if n} for each in counts.T.tolist()]


@pytest.mark.parametrize("guesses", [0, 50])
def test_the_answer_and_the_first_deal_equal_brute_force(guesses, monkeypatch):
    monkeypatch.setattr("engine.tokens.shuffling.integer_program._MOST_GUESSES", guesses)
    answers = set()
    for seed in range(rounds(400)):
        settings = ruled_request(Random(seed))
        legal = list(legal_deals(settings))
        answers.add(bool(legal))
        assert is_possible(settings, no_progress) is bool(legal), seed
        found = first_deal(settings, no_progress)
        assert bool(found) == bool(legal), seed
        if not found:
            continue
        case, tokens = found[0], by_code(settings, found[1])
        assert tokens in legal, seed
        assert is_possible(settings, no_progress, case), seed
        if settings.profile.spread:
            assert stays_in(settings, tokens, case.spread), seed
        elif any(isinstance(rule, Apart) for rule in settings.rules):
            # Under any other rules, it is the first deal to regions that are joined.
            alike = [deal for deal in legal if tuple(sum(each.values()) for each in deal) == case.counts]
            order = settings.game.by_code
            assert tokens == max(alike, key=lambda deal: [each.get(code, 0) for code in order for each in deal]), seed
    assert answers == {True, False}


def test_the_usa_balances_twelve_types_of_six_and_not_of_eight():
    assert is_possible(twelve_types_of(6), no_progress) is True
    assert is_possible(twelve_types_of(8), no_progress) is False


@pytest.mark.slow
def test_the_first_deal_of_twelve_types_is_legal():
    settings = twelve_types_of(6)
    assert is_legal(settings, by_code(settings, first_deal(settings, no_progress)[1]))


def test_a_large_board_of_alike_regions_gets_a_first_deal_that_keeps_each_ones_ranges():
    game = game_of(3, *((4, group) for group in "AB" * 250))
    desert, *terrain = (replace(each, count=500) for each in game.types)
    game = replace(game, types=(replace(desert, is_bare=True), *terrain, *(replace(each, count=500) for each in DISCS)))
    ranges = [TokenRange(code, *span) for code in game.by_code for span in ((2, 3), (0, 2, "imps"), (1, 2, "six"))]
    settings = DealSettings(load_profile("Balanced Random"), game, ranges=ranges)
    case, counts = first_deal(settings, no_progress)
    assert case.counts == tuple(counts.sum(axis=0)) == settings.counts
    assert counts[:, 1:3].sum(axis=1).tolist() == counts[:, 3:].sum(axis=1).tolist()
    assert keeps_the_rules(settings, by_code(settings, counts))


def test_a_solver_that_leaves_questions_open_gives_the_same_first_deal_or_none(monkeypatch):
    game = hexes(HEXAGON, types_of(4, 4, 4, 3, 3, 1))
    settings, search = TokenSettings(load_profile(), board=game, rules=[Apart()]), IntegerProgram._search
    usual, found, random = first_deal(settings, no_progress)[1].tolist(), [], Random(1)
    monkeypatch.setattr("engine.tokens.shuffling.integer_program._MOST_GUESSES", 0)

    def weaker(*arguments):
        return Answer(None, is_final=False) if random.random() < 0.3 else search(*arguments)

    monkeypatch.setattr(IntegerProgram, "_search", weaker)
    for _ in range(tries := 8):
        with suppress(UndecidedError):
            found.append(first_deal(settings, no_progress)[1].tolist())
    assert 0 < len(found) < tries
    assert found == [usual] * len(found)


def test_a_program_that_could_take_minutes_is_not_searched():
    game = hexes([(q, r) for q in range(30) for r in range(30)], ())
    four, two = (TokenSettings(load_profile(), board=game, players=each, rules=[Apart()]) for each in (4, 2))
    assert (is_possible(four, no_progress), is_possible(two, no_progress)) == (None, False)


@pytest.mark.parametrize(("columns", "has_deal"), [(27, True), (26, False)])
def test_three_players_apart_on_hexes_are_settled_on_a_board_too_large_to_search(columns, has_deal):
    # One hex's owner forces all others. Each owns a third of a row only if three divides its length.
    game = hexes([(column - row // 2, row) for row in range(28) for column in range(columns)], ())
    settings = TokenSettings(load_profile(), board=game, players=3, rules=[Apart()])
    assert is_possible(settings, no_progress) is has_deal
    if has_deal:
        assert keeps_all(settings, by_code(settings, first_deal(settings, no_progress)[1]))


def test_a_search_can_be_cancelled():
    reports = iter(range(5))
    with pytest.raises(StopIteration):
        first_deal(twelve_types_of(6), lambda _: next(reports))

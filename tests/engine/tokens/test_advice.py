"""Refusals with ranges, rules, players and layers, with more types, and in a game's own words."""

from dataclasses import replace
from itertools import combinations, pairwise
from random import Random

import pytest

from engine import TokenRange, TokenSettings, deal_tokens, load_profile
from engine.progress import no_progress
from engine.tokens.advice import ImpossibleRequestError, refusal, undecided
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup
from engine.tokens.pinning import pin_region
from engine.tokens.problems import find_problems
from engine.tokens.refusals.halving import first_that_works
from engine.tokens.settings import DealSettings
from tests.engine.tokens.ruled_requests import DISCS, keeps_the_rules, legal_deals, ruled_request
from tests.engine.tokens.small_games import game_of, stacked
from tests.support import rounds

BALANCED, RANDOM = load_profile("Balanced Random"), load_profile("Fully Random")


def refused(settings):
    with pytest.raises(ImpossibleRequestError) as raised:
        deal_tokens(settings)
    assert raised.value.fixes
    for fix in raised.value.fixes:
        dealt = deal_tokens(fix.settings, "fix")
        assert keeps_the_rules(fix.settings, dealt.tokens)
    return raised.value.cause, [fix.label for fix in raised.value.fixes]


@pytest.mark.parametrize(
    ("settings", "cause", "fixes"),
    [
        (
            TokenSettings(BALANCED, ranges=[TokenRange("CA", 0, 0), TokenRange("OH", 0, 1), TokenRange("NY", 1, 2)]),
            "The range “no tokens in CA” cannot be met. "
            "With 10 mansions and 10 mobile homes, storm totals may differ by at most 1.",
            [
                "Allow at most 2 tokens in CA",
                "Lift “no tokens in CA”",
                "Allow a storm difference of 2",
                "Deal 6 mansions and 6 mobile homes",
            ],
        ),
        (
            TokenSettings(RANDOM, 2, 2, ranges=[TokenRange(code, 2, 3, "mansion") for code in ("CA", "TX")]),
            "The ranges “2 to 3 mansions in CA” and “2 to 3 mansions in TX” cannot all be met. "
            "That takes at least 4 mansions, not 2.",
            [
                "Allow at most 3 mansions in CA",
                "Lift “2 to 3 mansions in CA”",
                "Lift “2 to 3 mansions in TX”",
                "Deal 4 mansions and 2 mobile homes",
            ],
        ),
        (
            TokenSettings(RANDOM, limits={"CA"}, ranges=[TokenRange("CA", 2, 2, "mansions")]),
            "The range “exactly 2 mansions in CA” cannot be met. "
            "California has room for only 1 mansion, because of the limit on CA.",
            ["Allow 1 to 2 mansions in CA", "Lift “exactly 2 mansions in CA”", "Lift the limit on CA"],
        ),
        (
            TokenSettings(RANDOM, 60, 60, ranges=[TokenRange("OR", 2, 2)]),
            "The board has 97 spaces, too few for 120 tokens.",
            ["Clear all ranges, and deal 48 mansions and 49 mobile homes"],
        ),
        (
            TokenSettings(BALANCED, board=game_of(1, (1, "A"), (5, "B"), (5, "B")), tokens={"Orcs": 6}),
            "A exists only in Region 0, which has 1 space, so at most 3 Orcs can be balanced. "
            "ECourt totals may differ by at most 1.",
            ["Allow eCourt totals to differ by 4", "Deal 3 Orcs"],
        ),
        (
            TokenSettings(stacked(), tokens={"hotels": 2, "tents": 2}),
            "This profile keeps each token type to 2 storms of its own. That takes 8 storms, and the board has 7.",
            ["Use the profile Fully Random"],
        ),
    ],
)
def test_a_refusal_names_what_is_in_the_way(settings, cause, fixes):
    assert refused(settings) == (cause, fixes)


def row_of(length, groups="A", counts=(), values=(0, 0, 0)):
    """Districts of one space, each the neighbour of the next, shared out evenly among the groups in turn."""
    game = game_of(len(counts), *((1, groups[place * len(groups) // length]) for place in range(length)))
    types = tuple(replace(each, count=counts[index], value=values[index]) for index, each in enumerate(game.types))
    return replace(game, types=types, neighbour_pairs=tuple(pairwise(game.by_code)))


APART = "no two tokens of one type lie in neighbouring districts"
LAYERED = replace(
    row_of(4, counts=(4,)), types=(*row_of(4, counts=(4,)).types, *(replace(each, count=2) for each in DISCS))
)


@pytest.mark.parametrize(
    ("settings", "cause", "fixes"),
    [
        (
            DealSettings(RANDOM, row_of(6, "AB", (4, 2)), rules=[InProportion(), Apart(), NoWholeGroup()]),
            f"The rule “{APART}” cannot be met. Every deal of 4 Orcs and 2 imps breaks it.",
            ["Keep all apart but Orcs", f"Lift “{APART}”", "Deal 3 Orcs and 2 imps"],
        ),
        (
            DealSettings(RANDOM, row_of(6, "AB", (1, 2), (9, 2)), rules=[EvenValues(1)]),
            "The rule “the total values of the eCourts differ by at most 1” cannot be met. "
            "Every deal of 1 Orc and 2 imps breaks it.",
            [
                "Allow the total values to differ by 5",
                "Lift “the total values of the eCourts differ by at most 1”",
                "Deal 0 Orcs and 2 imps",
            ],
        ),
        (
            DealSettings(RANDOM, row_of(8, "AB"), players=2, rules=[NoWholeGroup(), TokenRange("A", 4, 4, "Red")]),
            "The rules “no player holds a whole eCourt” and “exactly 4 Red in A” cannot all be met. "
            "Every deal to 2 players breaks one of them.",
            ["Allow 3 to 4 Red in A", "Lift “no player holds a whole eCourt”", "Lift “exactly 4 Red in A”"],
        ),
        (
            DealSettings(BALANCED, row_of(12, "AAAAAB"), players=6),
            "The players fill every space, but A has 10 and B only 2. ECourt totals may differ by at most 1.",
            ["Allow eCourt totals to differ by 2"],
        ),
        (
            DealSettings(RANDOM, LAYERED, rules=[Apart(("six", "eight"))]),
            "The rule “no two “eight” or “six” tokens lie in neighbouring districts” cannot be met. "
            "Every deal of 4 Orcs, 2 six and 2 eight breaks it.",
            [
                "Keep all apart but six",
                "Lift “no two “eight” or “six” tokens lie in neighbouring districts”",
                "Deal 2 Orcs, 1 six and 1 eight",
            ],
        ),
    ],
)
def test_a_refusal_names_only_the_rules_that_clash_and_first_keeps_the_counts(settings, cause, fixes):
    assert refused(settings) == (cause, fixes)


def test_players_who_cannot_be_kept_apart_are_offered_the_nearest_number_that_can():
    game = row_of(4)
    game = replace(game, neighbour_pairs=tuple(combinations(game.by_code, 2)))
    assert refused(DealSettings(RANDOM, game, players=2, rules=[Apart()]))[1][-1] == "Deal to 4 players"


def test_where_no_one_change_keeps_the_counts_several_do():
    settings = DealSettings(BALANCED, row_of(8, "AAAB", (8,)), rules=[Apart()])
    assert refused(settings)[1] == [f"Lift “{APART}”, and allow eCourt totals to differ by 4", "Deal 3 Orcs"]


@pytest.mark.slow
def test_twelve_types_get_a_fix_that_is_short_enough_to_read():
    tokens = {f"{letter} pieces": 8 for letter in "ABCDEFGHIJ"}
    cause, fixes = refused(TokenSettings(replace(BALANCED, balance="combined"), 8, 8, tokens=tokens))
    assert "at most 65 of these 96 tokens can be balanced" in cause
    assert fixes[0] == "Allow a storm difference of 16"
    assert fixes[1].startswith("Deal 65 tokens, 5 to ")


def test_tokens_that_cannot_lie_apart_on_a_large_board_are_proved_so():
    cause, fixes = refused(DealSettings(RANDOM, row_of(600, counts=(301, 9)), rules=[Apart()]))
    assert cause.startswith(f"The rule “{APART}” cannot be met.")
    assert fixes[0] == "Keep all apart but Orcs"


def test_every_refusal_has_fixes_that_brute_force_confirms():
    requests = (ruled_request(Random(seed)) for seed in range(rounds(250)))
    impossible = [each for each in requests if not any(legal_deals(each))]
    assert impossible
    for settings in impossible:
        fixes = refusal(settings, no_progress).fixes
        assert fixes, settings
        for fix in fixes:
            assert not find_problems(fix.settings), (settings, fix.label)
            assert any(legal_deals(fix.settings)), (settings, fix.label)


def test_an_undecided_request_is_not_called_impossible():
    error = undecided(DealSettings(RANDOM, row_of(6, counts=(3, 3)), rules=[Apart()]), no_progress)
    assert error.cause == (
        "No deal of 3 Orcs and 3 imps was found that keeps every rule. "
        "One may exist, but the rules are too tight for the search to tell."
    )
    assert f"Lift “{APART}”" in [fix.label for fix in error.fixes]


def test_the_first_choice_that_works_is_found_wherever_it_is():
    for length in range(12):
        found = [first_that_works(range(length), first.__le__) for first in range(length + 1)]
        assert found == [*range(length), None]


def test_among_many_pins_only_the_one_in_the_way_is_named():
    settings = TokenSettings(RANDOM, 25, 25, tokens={"hotels": 3})
    dealt = deal_tokens(settings, "1")
    for code in settings.game.by_code:
        settings = pin_region(settings, dealt, code)
    assert len(settings.ranges) == 147
    cause, fixes = refused(replace(settings, limits={"CA"}))
    assert cause.startswith("The range “CA pinned” cannot be met. California has room for only 1 ")
    assert fixes[-1] == "Lift the limit on CA"


@pytest.mark.parametrize("more", [{}, {"hotels": 0, "tents": 0}])
def test_a_minimum_that_needs_more_tokens_gets_them(more):
    settings = TokenSettings(BALANCED, 0, 0, tokens=more, ranges=[TokenRange("FL", 3, 4, "mansions")])
    # The six other storms need 2 each, and California gives two of them theirs at once.
    assert any(fix.startswith("Deal 13 mansions") for fix in refused(settings)[1])


def test_a_forced_token_is_noted_in_the_games_words():
    settings = TokenSettings(BALANCED, board=game_of(1, (3, "A"), (2, "B"), (2, "B")), tokens={"Orcs": 4})
    assert deal_tokens(settings).notes == (
        "Region 0 always gets at least 1 Orc with these settings: it is the only A district.",
    )
    assert deal_tokens(replace(settings, ranges=[TokenRange("R00", 2, 2)])).notes == ()

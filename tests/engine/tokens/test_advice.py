"""Refusals with ranges, with more types, and in a game's own words."""

from dataclasses import replace

import pytest

from engine import TokenRange, TokenSettings, deal_tokens, load_profile
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.pinning import pin_region
from tests.engine.tokens.brute_force import is_legal
from tests.engine.tokens.small_games import game_of, stacked

BALANCED, RANDOM = load_profile("Balanced Random"), load_profile("Fully Random")


def refused(settings):
    with pytest.raises(ImpossibleRequestError) as refusal:
        deal_tokens(settings)
    assert refusal.value.fixes
    for fix in refusal.value.fixes:
        dealt = deal_tokens(fix.settings, "fix")
        assert is_legal(fix.settings, dealt.tokens, dealt.spread)
    return refusal.value.cause, [fix.label for fix in refusal.value.fixes]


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
                "Deal 6 mansions and 6 mobile homes",
                "Allow a storm difference of 2",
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
            ["Deal 3 Orcs", "Allow eCourt totals to differ by 4"],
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

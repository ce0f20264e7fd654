import json

import pytest

from engine import GroundplanError, load_profile
from engine.tokens.profiles.importing import import_profile
from engine.tokens.profiles.library import OtherGameError, parse_profile
from engine.tokens.profiles.profile import Profile, Spread, Weights
from tests.engine.tokens.helpers import TOWN, USA
from tests.support import by_usa_type

APART, TOGETHER = Spread(2, False), Spread(2, True)


def parse_json(**fields):
    return parse_profile(json.dumps({"name": "P"} | fields), "p.json", USA)


@pytest.mark.parametrize(
    ("line", "spread"),
    [
        ("Spread: 2 storms apart", APART),
        ("Description:\nSPREAD: TWO STORMS TOGETHER.", TOGETHER),
        ("- **Spread:** 1 storm, together", Spread(1, True)),
        ("Mansions: all at 1\nspread = twelve guilds apart", Spread(12, False)),
        ("Spread: one guild apart", Spread(1, False)),
        ("Spread:\n  3 storm types apart", Spread(3, False)),
        ("Spread - 2 apart", APART),
    ],
)
def test_a_spread_needs_no_difference_and_gets_no_note(line, spread):
    profile = parse_profile(f"Name: P\n{line}", "p.md", TOWN)
    assert profile == Profile("P", spread=spread)
    assert profile.notes == ()


def test_a_spread_may_be_off():
    assert parse_profile("Name: P\nSpread: off", "p.md", USA) == Profile("P")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Spread: 2 storms aprat", "Did you mean “apart”"),
        ("Spread: 2 stroms apart", "Did you mean “storms”"),
        ("Spread: 2 states apart", "counts storms, not “states”"),
        ("Spread: 2 storms", "must end in “apart” or “together”"),
        ("Spread: 0 storms apart", "from 1 to 20"),
        ("Spread: -2 storms apart", "from 1 to 20"),
        ("Spread: 2.5 storms apart", "whole number"),
        ("Spread: some storms apart", "“some” is not a number"),
        ("Spread: apart", "Write “2 storms apart”"),
        ("Spread:", "Write “2 storms apart”"),
        ("Spraed: 2 storms apart", "Did you mean “Spread”"),
    ],
)
def test_a_bad_spread_names_the_cause(line, words):
    with pytest.raises(GroundplanError, match=f"^p.md, line 2: .*{words}") as refusal:
        parse_profile(f"Name: P\n{line}", "p.md", USA)
    assert not isinstance(refusal.value, OtherGameError)


@pytest.mark.parametrize(
    "line", ["  Spread: the wealth", "Spread", "spread out", "  Hotels: none", "  All types: ok", '"Go": all good at 2']
)
def test_a_description_keeps_the_lines_that_it_always_had(line):
    profile = parse_profile(f"Name: P\nDescription: Go.\n{line}", "p.md", USA)
    assert profile == Profile("P", f"Go. {line.strip()}")


def test_a_spread_inside_a_description_is_pointed_out():
    profile = parse_profile("Name: P\nDescription: Go.\n  Spread: 2 storms apart", "p.md", USA)
    assert profile.spread is None
    assert profile.notes[0].startswith("Line 3 is read as part of the description.")


def test_our_json_has_the_same_words():
    profile = parse_json(spread="3 storms together", weights={"FL": {"mansion": 2}})
    assert profile == Profile("P", weights=by_usa_type((Weights.of(1, {"FL": 2}), Weights())), spread=Spread(3, True))
    assert profile.notes == ()


@pytest.mark.parametrize(("mode", "spread"), [("stackedApart", APART), ("stackedTogether", TOGETHER)])
@pytest.mark.parametrize("empty", [{}, None])
def test_a_special_mode_is_imported_with_a_note_and_saved_as_a_spread(mode, spread, empty, tmp_path):
    fields = {"name": "P", "filename": "p", "specialMode": mode, "mansionWeights": empty, "mobileHomeWeights": empty}
    (path := tmp_path / "p.json").write_text(json.dumps(fields))
    imported = import_profile(path, tmp_path / "own", USA)
    assert imported.profile == Profile("P", spread=spread)
    assert "by state, not by space, and balances both token types combined" in imported.report
    assert "difference" not in imported.report


@pytest.mark.parametrize("mode", [None, "", "none", "None"])
def test_no_special_mode(mode):
    profile = parse_json(specialMode=mode, acceptableStormDifference=10)
    assert profile == Profile("P")
    assert profile.notes == ()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"specialMode": "stakcedApart"}, "Did you mean “stackedApart”"),
        ({"specialMode": False}, "Use “stackedApart” or “stackedTogether”"),
        ({"specialMode": "stackedApart", "spread": "3 storms apart"}, "say different things"),
        ({"spread": 2}, "must be text in quotes"),
    ],
)
def test_a_bad_mode_is_refused(fields, words):
    with pytest.raises(GroundplanError, match=f"^p.json, key .*{words}"):
        parse_json(**fields)


def test_the_starter():
    starter = load_profile("Stacked Apart")
    assert starter.rules == Profile("", spread=APART).rules
    assert starter.description
    assert starter.notes == ()

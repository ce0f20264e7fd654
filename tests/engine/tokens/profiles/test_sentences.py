import json

import pytest

from engine import GroundplanError, load_profile
from engine.tokens.games.board_csv import usa_game
from engine.tokens.profiles.library import OtherGameError, parse_profile
from engine.tokens.profiles.profile import Weights
from tests.support import usa_weights

HEAD = "Name: Seaside\nAcceptable storm difference: 10\n"
TWO = Weights.of(0.2, {"WA": 2, "OR": 2})
INVERSE = Weights.of(2, {"WA": 0.2, "OR": 0.2})


def parse(text, name="p.md"):
    return parse_profile(text, name, usa_game())


ONE_WEIGHT = [
    "all at 2",
    ", all at 2.0",
    "each at 2",
    "both at 2",
    "are all 2",
    "are all at 2",
    "are both 2",
    "are each at 2",
    ", all of them at 2",
    ", both of them at 2",
    ", each of them at 2",
    ", each of which is 2",
    ", which are all 2",
    ", all of which are at 2",
    "(all 2)",
    "(all at 2)",
    "(both 2)",
    "(2 each)",
    "(2)",
    "[2]",
    "get 2",
    "all get 2",
    "each get a weight of 2",
    "both get 2",
    ", which get 2",
    "have weight 2",
    "all have a weight of 2",
    "at 2 each",
    "at 2 apiece",
    ": 2",
    ": all 2",
    "= 2",
    "all = 2",
    "@ 2",
    "set to 2",
    "all set to 2",
    "should be 2",
    "should all be 2",
    "weighted 2",
    "weigh 2",
    "all weighted at 2",
    ", all two at 2",
    ", all 2 at 2",
    ", every one at 2",
    ", each one at 2",
    ", all these states at 2",
    "alike at 2",
    ". All at 2",
    ", they all get 2",
    "— all at 2",
    "at 2 for all of them",
    "at 2 for each",
    "ALL AT 2",
    "with a weight of 2 each",
]


@pytest.mark.parametrize("states", ["Washington, Oregon", "WA and OR", "wa, or"])
@pytest.mark.parametrize("ending", ONE_WEIGHT)
def test_every_ordinary_way_to_give_a_list_one_weight(states, ending):
    assert usa_weights(parse(f"{HEAD}Mansions: all states at 0.2 except for {states} {ending}."))[0] == TWO


@pytest.mark.parametrize(
    "sentence",
    [
        "all states at 0.2 except for WA, OR at 2.0",
        "all states at 0.2 except: Washington, OR at 2.0",
        "all states 0.2 except WA, Oregon all at 2.0",
        "all states get 0.2, but both WA and OR get 2",
        "all states at 0.2; each of WA, OR at 2",
        "all states at 0.2; WA as well as OR at 2",
        "0.2 for all states, but 2 for WA and OR",
        "0.2, but 2 each for WA and OR",
        "0.2, but 2 for both WA and OR",
        "0.2, but 2 in both WA and OR",
        "0.2, but 2 in all of WA, OR",
        "WA, OR all at 2; all other states at 0.2",
        "WA, OR both at 2, and all the others at 0.2",
        "WA, OR both at 2, and all of the rest at 0.2",
        "WA, OR all at 2 and the rest at 0.2",
        "WA, OR all at 2, the remaining states all at 0.2",
        "WA, OR at 2; TX and all other states at 0.2",
        "all states at 0.2 except for the following, all at 2: WA, OR",
        "all states at 0.2 except the following states (2 each): WA, OR",
        "all states at 0.2 except the following: WA, OR all at 2",
        "all states at 0.2 except these at 2: WA, OR",
        "all states at 0.2 except these at 2: WA, and these at 2: OR",
        "these states get 2: WA, OR; the rest 0.2",
        "WA & OR: 2 apiece; everyone else 0.2",
        "WA & OR: 2 apiece, everybody else 0.2",
        "WA, OR at 2, otherwise 0.2",
        "WA, OR at 2; any other state 0.2",
        "0.2 except WA, TX and OR at 2, 0.2 and 2 respectively",
        "0.2 except TX, WA at 0.2 and 2, respectively; OR at 2",
        "0.2 except TX and WA respectively at 0.2 and 2, and OR at 2",
        "all states at 0．2 except WA，OR at ２",  # noqa: RUF001
    ],
)
def test_whole_sentences(sentence):
    assert usa_weights(parse(f"{HEAD}Mansions: {sentence}"))[0] == TWO


def test_a_list_with_no_default_leaves_the_other_states_at_one():
    assert usa_weights(parse(f"{HEAD}Mansions: WA, OR all at 2"))[0] == Weights.of(1, {"WA": 2, "OR": 2})


@pytest.mark.parametrize("label", ["State weight:", "stat weight:"])
def test_two_sentences_under_one_label(label):
    profile = parse(
        f"# Seaside\nconfig filename: seaside.md\nAcceptable storm difference: 10\n{label}\n"
        "    Mansions: all states at 0.2 except for Washington, OR all at 2.0\n    Mobile homes: inverse of mansions\n"
    )
    assert (profile.name, usa_weights(profile), profile.notes) == ("Seaside", (TWO, INVERSE), ())


@pytest.mark.parametrize("label", ["State weight:", "stat weight:"])
@pytest.mark.parametrize("ending", [" for both", ".  For both types."])
def test_one_sentence_with_a_list_for_both_types(label, ending):
    assert usa_weights(parse(f"{HEAD}{label} all states at 0.2 except for WA, Oregon all at 2.0{ending}")) == (TWO, TWO)


def test_coastal_elites_as_it_was_ordered():
    states = "Washington, Oregon, California, MA, RI, CT, NJ, NY, MD, DC, VA, NC, SC, GA, FL"
    text = f"{HEAD}Mansions: all states at 0.2 except for {states} all at 2.0\nMobile homes: inverse of mansions"
    assert usa_weights(parse(text)) == usa_weights(load_profile("Coastal Elites"))


ISLANDS = {"Ohio": 3, "HI": 2, "PR": 2, "Guam": 2, "U.S. Virgin Islands": 2, "American Samoa": 2, "Total": 13_000_000}
FORMS = {
    "table.md": "| State | Mansion | Mobile home |\n|-|-|-|\n"
    + "".join(f"| {s} | {w} | 1 |\n" for s, w in ISLANDS.items()),
    "sentence.md": "Mansions: " + "; ".join(f"{state} at {weight}" for state, weight in ISLANDS.items()),
    "camel.json": json.dumps({"mansionWeights": ISLANDS}),
    "plain.json": json.dumps({"weights": {state: {"mansion": weight} for state, weight in ISLANDS.items()}}),
    "sheet.csv": "State,Mansion\n" + "".join(f"{state},{weight}\n" for state, weight in ISLANDS.items()),
}


@pytest.mark.parametrize("name", FORMS)
def test_territories_and_a_totals_row_load_with_a_note(name):
    profile = parse(FORMS[name], name)
    assert usa_weights(profile)[0] == Weights.of(1, {"OH": 3} | dict.fromkeys(["AS", "GU", "HI", "PR", "VI"], 2))
    assert "This board has no spaces in AS, GU, HI, PR and VI, so those weights are not used." in profile.notes
    assert "“Total” sums up the states, and is not used." in profile.notes


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("FL, TX roughly 2", "“roughly” is not a known state. Write weights like this"),
        ("FL at 2, both", "“both” is not a known state. Write weights like this"),
        ("WA, OR, ID, WE at 2", "“WE” is not a known state. The codes with that first letter are: WA, WI, WV and WY"),
        ("Texs at 2", "Did you mean “Texas”"),
        ("FL, RI, TX at 2 and 3 respectively", "pairs 3 states with 2 weights"),
        ("all states at 1 except these at 3:", "has no states"),
        ("FL, RI at 3; whatever is left 1", "“whatever” is not a known state. Write weights like this"),
        ("FL, TX all", "Texas has no weight"),
    ],
)
def test_a_slip_is_refused_as_one(sentence, words):
    with pytest.raises(GroundplanError, match=words) as refusal:
        parse(f"{HEAD}Mansions: {sentence}")
    assert not isinstance(refusal.value, OtherGameError)

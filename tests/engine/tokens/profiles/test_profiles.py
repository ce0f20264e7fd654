import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import GroundplanError, load_profile
from engine.text.names import is_plain, tidy
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.profiles.importing import import_profile
from engine.tokens.profiles.library import load_library, parse_profile, save_profile
from engine.tokens.profiles.md_writer import profile_to_md
from engine.tokens.profiles.profile import Profile, Weights
from tests.support import AWKWARD_NAMES, FIRST_STARTERS, STARTERS, by_usa_type, usa_weights

HEAD = "Name: Golfo\nDescription: Se habla español.\nAcceptable storm difference: 4\n"
MANSIONS = "Mansions: all states at 0.5 except FL, New York, DC at 3; TX at 1.5\n"
CLEAN = HEAD + MANSIONS + "Mobile homes: inverse of mansions\n"
GOLFO = Profile(
    "Golfo",
    "Se habla español.",
    4,
    "each",
    by_usa_type(
        (
            Weights.of(0.5, {"FL": 3, "NY": 3, "DC": 3, "TX": 1.5}),
            Weights.of(3, {"FL": 0.5, "NY": 0.5, "DC": 0.5, "TX": 1}),
        )
    ),
)
PAIRS = {"default": (0.5, 3), "FL": (3, 0.5), "New York": (3, 0.5), "dc": (3, 0.5), "TX": (1.5, 1)}


def parse(text, name="p.md"):
    return parse_profile(text, name, usa_game())


SAME = {
    "clean": CLEAN,
    "upper case": HEAD + CLEAN.removeprefix(HEAD).upper(),
    "odd spaces": CLEAN.replace(" ", " \u00a0").replace("\n", " \t\n\n"),
    "bold labels": "".join(f"**{line.replace(':', ':**', 1)}\n" for line in CLEAN.splitlines()),
    "bulleted labels": "".join(f"- __{line.replace(':', '__:', 1)}\n" for line in CLEAN.splitlines()),
    "wrapped": CLEAN.replace("New York", "New\nYork")
    .replace("except ", "\n  except: ")
    .replace("habla ", "habla\n")
    .replace("of m", "of\nm"),
    "and": CLEAN.replace("York, DC", "York, and DC"),
    "D.C.": CLEAN.replace("DC", "Washington, D.C."),
    "decimal commas": CLEAN.replace(".5", ",5"),
    "quoted numbers": CLEAN.replace("at 3", 'at "3.0"').replace(": 4", ': "4"'),
    "heading": CLEAN.replace("Name:", "#") + "config filename: golfo.md\n",
    "title above": "# My profiles\n\n" + CLEAN,
    "indented": HEAD
    + "stat weight:\n   "
    + MANSIONS.replace("at 0.5 except", "0.5 except for")
    + "   mobile homes: inverse\n",
    "all at": CLEAN.replace("all states at", "all at"),
    "weight first": CLEAN.replace(MANSIONS, "Mansions: 0.5, but 3 in FL NY DC; 1.5 in TX\n"),
    "the words in and or": CLEAN.replace("except FL, New York, DC", "except in FL, New York or DC"),
    "a dash for the colon": CLEAN.replace(MANSIONS, "Mansions - FL, NY, DC at 3; TX at 1.5; everything else at ,5\n"),
    "a weight that looks like a list number": CLEAN.replace("at 3; ", "at\n  3. "),
    "for each type": HEAD
    + "State weight: for mansions, 3 in FL NY DC; TX 1.5; all others 0.5. For mobile homes: 3, but FL NY DC 0.5; TX 1",
    "no colon": CLEAN.replace("difference:", "difference"),
    "table": HEAD
    + "\n| Mobile home | State | Mansion |\n|--|:-:|--|\n"
    + "".join(f"| {h} | {s} | {m} |\n" for s, (m, h) in PAIRS.items()),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_wordings_that_mean_the_same(text):
    assert parse(text) == GOLFO


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_files_as_windows_saves_them(encoding, folders):
    folders.profiles.mkdir(parents=True)
    (folders.profiles / "Golfo ñ.MD").write_bytes(CLEAN.replace("\n", "\r\n").encode(encoding))
    assert load_profile("golfo") == GOLFO


@pytest.mark.parametrize("sentence", ["all states at 2.0 for both", "all states at 2.0.  For both types.", "all at 2"])
def test_one_sentence_for_both_types(sentence):
    assert usa_weights(parse(f"{HEAD}State weight: {sentence}")) == (Weights(2), Weights(2))


def test_codes_that_are_also_words():
    assert usa_weights(parse("Mansions: all states 0.2, in, or, me, ok, hi at 2"))[0] == Weights.of(
        0.2, dict.fromkeys(["IN", "OR", "ME", "OK", "HI"], 2)
    )


def test_both_json_shapes():
    head = {"name": "Golfo", "description": "Se habla español."}
    weights = {
        state: {"mansion": str(mansion).replace(".", ","), "mobile_home": home}
        for state, (mansion, home) in PAIRS.items()
    }
    by_type = {
        key: {state: pair[type_index] for state, pair in PAIRS.items()}
        for type_index, key in enumerate(["mansionWeights", "mobileHomeWeights"])
    }
    assert parse(json.dumps(head | {"acceptable_storm_difference": 4, "weights": weights}), "p.json") == GOLFO
    assert parse(json.dumps(head | {"acceptableStormDifference": "4", "filename": "x"} | by_type), "p.JSON") == GOLFO


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Mansions: all at 1 except FL at 2; Florida at 3", "Florida is given twice"),
        ("Mansions: FL at -2", "negative"),
        ("Mansions: FL at inf", "not a finite number"),
        ("Mansions: FL at 1e-9", "out of range"),
        ("Mansions: FL at 1,500", "could mean 1500 or 1.500"),
        ("Mansions: Flordia at 2", "Did you mean “Florida”"),
        ("Mansions: Oregon, Washington, DC at 2", "one place or two"),
        ("Mansions: FL at 2; TX", "Texas has no weight"),
        ("Mansions: FL at 2 3", "no states before it"),
        ("Mansions: 2 in all states except FL and TX", "Texas has no weight"),
        ("State weight: FL at 2 for mansions and 3 for mobile homes", "no states before it"),
        ("Mansions: wa or ca at 2", "a word or a state"),
        ("Mansions: ~~FL~~ TX at 2", "not a known state"),
        ("Mansions: N. Dakota at 2", "Did you mean “North Dakota”"),
        ("Mansons: FL at 2", "Did you mean “Mansions”"),
        ("Balance: some", "“each” or “combined”"),
        ("Name: Other", "already given on line 1"),
        ("Mobile homes: inverse of mansions\nMansions: FL at 0", "0 has no inverse"),
        ("Mobile homes: inverse of mansions", "no weights to follow"),
        ("| State | Mansion | Price |", "not a known column"),
    ],
)
def test_a_bad_line_is_reported_with_file_line_and_cause(line, words):
    with pytest.raises(GroundplanError, match=f"^p.md, line 4: .*{words}"):
        parse(HEAD + line)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"weights": {"XX": {"mansion": 1}}}', "key “weights.XX”: “XX” is not a known state"),
        ('{"mansionWeights": {"TX": NaN}}', "key “mansionWeights.TX”: .*not a finite"),
        ('{"mansionWeights": {"TX": true}}', "“true” is not a number"),
        ('{"mansionWeights": {"TX": 1e-400}}', "out of range"),
        ('{"mansionWeights": {"TX": 1, "TX": 2}}', "given twice"),
        ('{"mansionWeights": {"TX": 1, "Texas": 2}}', "given twice"),
        ('{"nmae": "x"}', "Did you mean “name”"),
        ('{"name": "x",\n}', "line [12]"),
    ],
)
def test_bad_json_is_reported_with_its_key(text, words):
    with pytest.raises(GroundplanError, match=f"^p.json.*{words}"):
        parse(text, "p.json")


@pytest.mark.parametrize(
    "line", ["FL, TX at 3", "State\tMansion\tMobile home", "  Mansion wieghts: FL at 3", "  Balanse: combined"]
)
def test_a_description_swallows_no_weights_or_fields(line):
    with pytest.raises(GroundplanError, match="line 3"):
        parse(f"Name: x\nDescription: Big houses.\n{line}")


def test_notes_for_a_missing_difference_and_a_state_off_the_board():
    profile = parse("Name: x\nMansions: Alaska at 2")
    assert profile.acceptable_group_difference == 10
    assert "so it is 10" in profile.notes[0]
    assert "no spaces in AK" in profile.notes[1]


def test_the_starters_are_as_ordered():
    starters = [load_profile(name) for name in FIRST_STARTERS]
    assert [profile.acceptable_group_difference for profile in starters] == [50, 1, 10, 10, 10]
    assert [profile.notes for profile in starters] == [()] * 5

    def favoured(weights):
        assert {weights[code] for code in usa_game().by_code} == {0.2, 2.0}
        return {code for code in usa_game().by_code if weights[code] == 2}

    lists = (
        "WA OR CA MA RI CT NJ NY MD DC VA NC SC GA FL",
        "WA OR ID MT WY ND SD MN WI IA MI PA NJ RI CT NY MA NH VT ME",
        "NM CA TX AZ NV FL CO NJ NY IL",
        "WV ME VT MI MT ND NH SD OH KY",
    )
    coast, north, *palacios = (set(codes.split()) for codes in lists)
    assert [list(map(favoured, usa_weights(profile))) for profile in starters[2:]] == [
        [coast, set(usa_game().by_code) - coast],
        palacios,
        [north, north],
    ]


_texts = (
    st.one_of(st.sampled_from([*AWKWARD_NAMES, "**x**", "# x", "Mansions: 3", "| a | b |"]), st.text(max_size=30))
    .map(tidy)
    .filter(is_plain)
)
_levels = st.one_of(st.just(0.0), st.floats(0.000001, 1e6))
_weights = st.builds(Weights.of, _levels, st.dictionaries(st.sampled_from([*usa_game().by_code, "AT", "7"]), _levels))


@given(
    st.builds(
        Profile,
        _texts.filter(bool),
        _texts,
        st.integers(0, 999),
        st.sampled_from(["each", "combined"]),
        st.tuples(_weights, _weights).map(by_usa_type),
    )
)
def test_a_saved_profile_loads_back_the_same(profile):
    game = Game((*usa_game().regions, Region("AT", "Atlantis", 1, ()), Region("7", "Seven", 1, ())))
    assert parse_profile(profile_to_md(profile, game), "p.md", game) == profile


def test_broken_files_and_namesakes_do_not_hide_the_others(tmp_path):
    for name, text in {"a.md": CLEAN, "b.md": CLEAN, "c.md": HEAD + "Mansions: Texs at 2"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    library = load_library(tmp_path, usa_game())
    assert [profile.name for profile in library.profiles] == [*STARTERS, "Golfo"]
    assert library.problems[0] == "b.md: Two profiles are named “Golfo”: this and a.md. Rename one."
    assert library.problems[1].startswith("c.md, line 4")


def test_saving_and_importing_never_overwrite_another_profile(tmp_path):
    with pytest.raises(GroundplanError, match="Another profile is named"):
        save_profile(replace(GOLFO, name="Fully Random"), tmp_path, usa_game())
    saved = save_profile(replace(GOLFO, name="a/../b"), tmp_path / "own", usa_game())
    assert saved.path.parent == tmp_path / "own"
    (tmp_path / "new.md").write_text("Name: a/../b", encoding="utf-8")
    assert import_profile(tmp_path / "new.md", tmp_path / "own", usa_game()).profile.name == "a/../b 2"
    assert load_profile(saved.path) == saved


def test_a_failed_save_leaves_the_old_profile_and_no_litter(tmp_path, disk_with_room_for):
    saved = save_profile(GOLFO, tmp_path, usa_game())
    with disk_with_room_for(20), pytest.raises(GroundplanError, match="disk is full"):
        save_profile(replace(saved, description="new"), tmp_path, usa_game())
    assert list(tmp_path.iterdir()) == [saved.path]
    assert load_profile(saved.path) == GOLFO

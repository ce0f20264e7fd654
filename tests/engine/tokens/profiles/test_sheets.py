from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import GroundplanError, load_profile
from engine.tokens.games.board_csv import usa_board_text, usa_game
from engine.tokens.profiles.importing import is_weights_file
from engine.tokens.profiles.library import parse_profile
from engine.tokens.profiles.pasting import Cursor, read_pasted
from engine.tokens.profiles.profile import Profile, Weights
from engine.tokens.profiles.sheet_form import WhichColumnsError
from tests.support import FIXTURES, by_usa_type, usa_weights

MANSION, MOBILE_HOME = 0, 1
CLEAN = "State,Mansion,Mobile home\nOhio,2.5,1\nNY,3,0.25\n"
WEIGHTS = (Weights.of(1, {"OH": 2.5, "NY": 3}), Weights.of(1, {"NY": 0.25}))
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "a title, gaps and a source": "Weights, 2024\n\n" + CLEAN.replace("\n", "\n,,\n") + "Source: my notes\n",
    "columns around": "#,Capital,Mobile homes,Code,State,Area,Mansion weight,Notes\n"
    '1,Columbus,1,OH,Ohio,"44,825",2.5,\n2,Albany,0.25,NY,New York[a],"54,555",3,"big, old"\n',
    "neighbours": "Neighbour,State,Mansion,Mobile home\nIN,Ohio,2.5,1\nVT,NY,3,0.25\n",
    "an unlabelled totals row": CLEAN + ",5.5,1.25\n",
    "the whole country first": CLEAN.replace("Ohio", "United States,5.5,1.25\nMidwest,2.5,1\n.Ohio"),
    "empty cells": CLEAN.replace(",1\n", ",\n") + "Utah,n/a,-\n",
    "percentages": "State,Mansion,Mobile home\nOhio,250%,100%\nNY,300%,25%\n",
    "the header again": CLEAN.replace("NY", "State,Mansion,Mobile home\nNY"),
    "a Markdown table": "| State | Mansion | Mobile home |\n|---|---|---|\n| Ohio | 2.5 | 1 |\n| NY | 3 | 0.25 |\n",
}


def read(text, choice=None):
    return parse_profile(text, "w.csv", usa_game(), choice)


def paste(text, cursor=Cursor(), onto=Profile("p")):  # noqa: B008
    return usa_weights(read_pasted(text, usa_game(), cursor).into(onto))


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_table_is_read_alike_from_a_file_and_from_the_clipboard(text):
    assert usa_weights(read(text)) == WEIGHTS
    assert paste(text.replace("\n", "\r\n")) == WEIGHTS


@pytest.mark.parametrize(
    ("cells", "weights"),
    [
        (["39,538,223", "576,851"], [39.538223, 0.576851]),
        (["39.538.223", "576.851"], [39.538223, 0.576851]),
        (["39 538 223", "576851"], [39.538223, 0.576851]),
        (["$3,900,000,000", "$2,000"], [3.9, 0.000002]),
        (["3.9E+09", "200"], [39, 0.000002]),
        (["1.200", "0.5"], [1.2, 0.5]),
        (["1.200", "0,5"], [1200, 0.5]),
        (["39,538", "2,25"], [39.538, 2.25]),
        (["39,538", "1,200.5"], [39538, 1200.5]),
        (["1000000", "0"], [1_000_000, 0]),
    ],
)
def test_a_column_settles_its_own_numbers_and_large_ones_are_scaled(cells, weights):
    profile = read(f"Rank\tState\tPopulation\n1\tCA\t{cells[0]}\n2\tWY\t{cells[1]}")
    assert usa_weights(profile) == (Weights.of(1, dict(zip(["CA", "WY"], weights, strict=True))),) * 2


def test_the_notes_say_what_was_done():
    notes = read("Rank,State,Population\n1,CA,39538223\n2,WY,576851\n,Total,40115074").notes
    assert notes[:4] == (
        "“Total” sums up the states, and is not used.",
        "The weights for mansions and mobile homes are from “Population”.",
        "The figures in “Population” are divided by 1,000,000, which keeps their proportions.",
        "Columns that are not used: “Rank”.",
    )
    assert notes[4].startswith("The table has no figure for AL, AR")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("State;Weight\nCA;39,538\nWY;577", "line 2: “39,538” could mean 39538 or 39.538"),
        ("State,Weight\nCA,3\nWY,1.200", "line 3: “1.200” could mean 1200 or 1.2,"),
        ("State,Weight\nCA,1,5\nWY,2", "line 2: “5” stands under no column"),
        ("State,Weight\nCalifronia,2\nWY,2", "line 2: .*Did you mean “California”"),
        ("Califronia,2\nWY,2", "line 1: .*Did you mean “California”"),
        ("State,Mansion\nCA,2\nWY,lots", "line 3: “lots” is not a number"),
        ("State,Weight\nCA,-2", "line 2: .*negative"),
        ("State,Weight\nCA,1e9999", "line 2: .*out of range"),
        ("State,Weight\nCA,2\nCalifornia,3", "line 3: California is given twice"),
        ('State,Weight\nCA,2\n"WY,2\nOH,3', "line 3: A quotation mark"),
        ("State,Weight\nCA,2\n,3\nOH,1", "line 3: This row has figures but no state"),
        ("1\n2\n3", "needs a column of states"),
        (usa_board_text(), "This is a board"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(text, words):
    with pytest.raises(GroundplanError, match=f"^w.csv.*{words}"):
        read(text)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("State,2010,2020\n", "“2010” or “2020”"),
        ("", "column 2 or column 3"),
        ("State,Mansion A,Mansion B\n", "“Mansion A”"),
    ],
)
def test_columns_that_could_each_be_meant_are_asked_about(header, columns):
    text = header + "Ohio,1,2.5\nNY,0.25,3"
    with pytest.raises(WhichColumnsError, match=f"could be in {columns}"):
        read(text)
    assert usa_weights(read(text, {MANSION: 2, MOBILE_HOME: 1})) == WEIGHTS


def test_a_csv_is_a_profile_to_the_api(tmp_path):
    (path := tmp_path / "Big Towns.CSV").write_text(CLEAN, encoding="utf-16")
    assert load_profile(str(path)) == Profile("Big Towns", weights=by_usa_type(WEIGHTS))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLEAN, True),
        ("Ohio,3\nUtah,2", True),
        ("code,name,population\nOH,Ohio,11799448", True),
        ("State,Storm,Mansion\nOhio,Hail,2", True),
        ("Country,Weight\nFrance,2", True),
        (usa_board_text(), False),
        ("code,name,spaces,storms,mansions\nOH,Ohio,3,Hail,1", False),
        ("code,name,spaces\nOH,Ohio,3", False),
        ("code,name,spcaes,storms\nOH,Ohio,3,Wind", False),
        ("OH,Ohio,3,Hail", False),
        ("Territory,Stars\nAlaska,1\nAlberta,2\nPeru,1", False),
        ("", False),
    ],
)
def test_weights_are_told_from_a_board_even_a_faulty_one(text, expected, tmp_path):
    (path := tmp_path / "t.csv").write_text(text, encoding="utf-8")
    assert is_weights_file(path, usa_game()) == expected


@pytest.mark.parametrize(
    ("text", "type_index", "expected"),
    [
        ("2,5\r\n\r\n3\r\n", MANSION, (WEIGHTS[0], Weights())),
        ("1\n\n0.25", MOBILE_HOME, (Weights(), WEIGHTS[1])),
        ("Mansion\n2.5\n\n3", MOBILE_HOME, (WEIGHTS[0], Weights())),
        ("2.5\t1\n\t\n3\t0.25", None, WEIGHTS),
        ("NY\t3\nOhio\t2.5", MANSION, (WEIGHTS[0], Weights())),
        ("NY\t3\nOhio\t2.5", None, (WEIGHTS[0], WEIGHTS[0])),
    ],
)
def test_untitled_numbers_go_to_the_current_cell(text, type_index, expected):
    assert paste(text, Cursor(["OH", "UT", "NY"], type_index)) == expected


@pytest.mark.parametrize(
    ("text", "cursor", "words"),
    [
        ("1\n2", Cursor(), "Click the weight where the first belongs"),
        ("1\n2", Cursor(["WY"], MANSION), "2 rows, and the table has 1"),
        ("1\t2\t3", Cursor(["WY"], MANSION), "3 columns"),
        ("1.200", Cursor(["WY"], MANSION), "could mean 1200 or 1.2"),
        ("Califronia\t2\n3", Cursor(["OH", "WY"], MANSION), "Did you mean “California”"),
        (" \n", Cursor(), "nothing to paste"),
    ],
)
def test_a_paste_that_does_not_fit_is_refused(text, cursor, words):
    with pytest.raises(GroundplanError, match=words):
        paste(text, cursor)


def test_a_paste_leaves_other_states_alone_unless_it_speaks_for_them():
    old = Profile("p", weights=by_usa_type((Weights.of(2, {"TX": 5}), Weights(4))))
    assert paste("State\tMansion\nOH\t1", onto=old) == (Weights.of(2, {"TX": 5, "OH": 1}), Weights(4))
    assert paste("State\tMansion\nOH\t1\nAll others\t3", onto=old) == (Weights.of(3, {"OH": 1}), Weights(4))


_CELLS = ["", "State", "Mansion", "Weight", "Ohio", "NY", "Total", "Atlantis", "all", "#", '"', "n/a", "%", "spaces"]
_FIGURES = ["0", "2", "-1", "1.200", "0,5", "39,538,223", "1e-9", "1e29", "1e999", "5%"]


@given(st.lists(st.lists(st.sampled_from(_CELLS + _FIGURES), max_size=4), max_size=5), st.sampled_from("\t,;"))
def test_any_table_gives_weights_in_range_or_a_refusal(rows, delimiter):
    text = "\n".join(map(delimiter.join, rows))
    for reader in (lambda: usa_weights(read(text)), lambda: paste(text, Cursor(["OH", "UT", "NY"], MANSION))):
        with suppress(GroundplanError):
            weights = [type_index[code] for type_index in reader() for code in ("OH", "UT", "NY")]
            assert all(weight == 0 or 0.000001 <= weight <= 1_000_000 for weight in weights)


def test_long_titles_that_begin_alike_are_told_apart():
    with pytest.raises(
        WhichColumnsError, match=r"small boat”, .*also a trailer” \(column 3\) or .*a truck” \(column 4\)"
    ):
        read((FIXTURES / "tables" / "weights-long-titles.csv").read_text())

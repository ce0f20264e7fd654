from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import GroundplanError
from engine.text.tables import copied_text
from engine.tokens.games.board_csv import parse_board
from engine.tokens.games.columns import TABLE_COLUMNS, Columns, UnclearColumnsError
from engine.tokens.games.region_table import read_pasted
from tests.engine.tokens.games.samples import WORDS
from tests.support import FIXTURES

ROWS = ({"name": "Bay", "spaces": "2", "groups": "Sur"}, {"name": "Old Wood", "spaces": "3", "groups": "Sur"})


def pasted(text, column="name", columns=None):
    table = read_pasted(text.replace("→", "\t"), WORDS, column, columns)
    return replace(table, rows=tuple(table.rows.values()))


@pytest.mark.parametrize("column", ["code", "name", "groups"])
@pytest.mark.parametrize(
    ("text", "has_header"),
    [
        ("Bay→2→Sur\r\nOld Wood→3→Sur\r\n", False),
        ("```\nBay→2→Sur\nOld Wood→3→Sur\n```", False),
        ("Bay,2,Sur\nOld Wood, 3, Sur", False),
        ('"Bay";2;Sur\n\n"Old\nWood";3;Sur\nTotal;5;', False),
        ("Area→Size→Realm\nBay→2→Sur\n→→\nOld Wood→3→Sur", True),
        ("Name→Spaces→Groups\nBay→2→Sur\nOld Wood→3→Sur\nTotal→5→", True),
        ("My game\nReinos→Spaces→Isla→Notes\nSur→2→Bay→x\nSur→3→Old Wood→y", True),
        ("Territory,Spaces,Group\nBay,2,Sur\nOld Wood,3,Sur", True),
        ("Name→Size→Group\nBay→2→Sur\nOld Wood→3→Sur", True),
        ("Name→Spaces→Terrain\nBay→2→Sur\nOld Wood→3→Sur", True),
    ],
)
def test_a_whole_table_finds_its_columns_wherever_the_cursor_is(text, has_header, column):
    assert (pasted(text, column).rows, pasted(text, column).has_header) == (ROWS, has_header)


LANDS = [("Alder", "Northland"), ("Birch", "Northland"), ("Cedar", "Southland"), ("Dune", "Southland")]
COLOURS = [("Alder", "blue"), ("Birch", "blue"), ("Cedar", "red"), ("Dune", "yellow")]


def sample(name):
    return (FIXTURES / "tables" / name).read_text(encoding="utf-8")


def lands(header, row="{},{}"):
    return "\n".join([header, *(row.format(*each, number=number) for number, each in enumerate(LANDS))]).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (sample("board-name-continent.csv"), LANDS),
        (sample("paste-name-continent-stars.tsv"), LANDS),
        (sample("paste-region-territory.tsv"), LANDS),
        (sample("paste-name-color.tsv"), COLOURS),
        (lands("Gebiet;Kontinent", "{};{}"), LANDS),
        (lands("My world\n\nTerritory,Continent,Borders", "{},{},Elm; Fir{number}"), LANDS),
        (lands("Continent,Income,City", "{1},{number},{0}"), LANDS),
        (lands("Name,Checked,Side", "{},yes,{}"), LANDS),
        (lands("Territory,Continent,Kind", "{},{},State"), LANDS),
        (lands(""), LANDS),
        (lands("", "{1}\t{0}"), LANDS),
        ("Name,Continent\nAlder,Northland\nCedar,Southland", LANDS[::2]),
    ],
)
def test_a_name_is_enough_and_a_few_repeating_words_are_the_groups(text, expected):
    regions = parse_board(text, "b.csv").regions
    assert [(each.name, *each.groups) for each in regions] == expected
    assert {each.spaces for each in regions} == {1}
    for column in ("code", "name"):
        assert list(pasted(text, column).rows) == [{"name": name, "groups": group} for name, group in expected]


@pytest.mark.parametrize(
    "text", ["Name\nBay, North\nWood", "My game\nName\nBay, North\nWood", "City\nBay, North\nWood"]
)
def test_a_list_of_names_is_a_board(text):
    assert [(each.name, each.spaces) for each in parse_board(text, "b.csv").regions] == [("Bay, North", 1), ("Wood", 1)]


@pytest.mark.parametrize("header", ["Name,Number of spaces", "Name,Spcaes", "Area,Size", "Gebiet,Felder"])
def test_the_spaces_under_another_title(header):
    board = parse_board(f"{header}\nBay,2\nWood,3", "b.csv")
    assert [each.spaces for each in board.regions] == [2, 3]
    assert f"The column “{header.split(',')[1]}” is taken as the spaces." in board.notes


def test_a_table_that_titles_its_codes_spaces_and_groups_has_nothing_guessed():
    board = parse_board("code,spaces,storms,city\nOH,2,Snow,Columbus", "b.csv")
    assert (board.regions[0].name, board.notes) == ("Ohio", ("The column “city” is not used.",))


@pytest.mark.parametrize(
    ("text", "words", "guess"),
    [
        (sample("paste-wide-table.tsv"), "groups could be in “Owner” or “Continent”", {"name": 0, "groups": 4}),
        (
            "Country,City,Spaces\nPeru,Lima,2\nMali,Gao,1",
            "names could be in “Country” or “City”",
            {"name": 0, "spaces": 2},
        ),
        (
            "Gebiet,Land2\nAlder,North\nBirch,North\nCedar,North\nDune,South\nElm,South\nFir,West",
            "could be titles",
            {"name": 0, "groups": 1},
        ),
    ],
)
def test_two_likely_readings_are_asked_about(text, words, guess):
    for read in (lambda: parse_board(text, "b.csv"), lambda: pasted(text)):
        with pytest.raises(UnclearColumnsError, match=words) as question:
            read()
        assert question.value.guess == Columns(guess)


def test_a_first_region_that_is_alone_in_its_group_is_not_dropped():
    with pytest.raises(UnclearColumnsError, match="could be titles"):
        parse_board("Alder,West\nBirch,North\nCedar,North", "b.csv")


def test_a_long_list_is_refused_at_once():
    with pytest.raises(GroundplanError, match="limit of 2,100 rows"):
        parse_board("Name\n" + "".join(f"Eastern Marshlands {number}\n" for number in range(2100)), "b.csv")


def test_the_answer_is_followed():
    text, answer = sample("paste-wide-table.tsv"), Columns({"name": 0, "groups": 2, "spaces": 3})
    assert pasted(text, columns=answer).rows[0] == {"name": "Alder", "groups": "Red", "spaces": "2"}
    board = parse_board(text, "b.csv", answer)
    assert (board.groups, board.spaces) == (("Blue", "Red"), 6)
    assert board.notes[0] == "The columns “Type” and “Continent” are not used."


def test_a_column_that_is_guessed_or_left_out_is_named():
    assert pasted("Name→Spaces→Terrain→Notes\nBay→2→Sur→x\nWood→3→Sur→y").notes == (
        "The column “Terrain” is taken as the reinos.",
        "The column “Notes” is not used.",
    )


@pytest.mark.parametrize(
    ("text", "column", "rows"),
    [
        ("2\n\n3\n", "spaces", [{"spaces": "2"}, {"spaces": ""}, {"spaces": "3"}]),
        ("2→Sur", "spaces", [{"spaces": "2", "groups": "Sur"}]),
        ("Name\nBay, North\nWood", "name", [{"name": "Bay, North"}, {"name": "Wood"}]),
        ("Harbour\nOld Wood", "code", [{"name": "Harbour"}, {"name": "Old Wood"}]),
        ("HARBOUR\nOW", "code", [{"code": "HARBOUR"}, {"code": "OW"}]),
        ("Spaces\n2\n3", "name", [{"spaces": "2"}, {"spaces": "3"}]),
        ("City\n\nForest", "groups", [{"groups": "City"}, {"groups": ""}, {"groups": "Forest"}]),
        ("#aabbcc\n#001122", "colour", [{"colour": "#aabbcc"}, {"colour": "#001122"}]),
        ("SUM→Sumatra→2→", "code", [{"code": "SUM", "name": "Sumatra", "spaces": "2", "groups": ""}]),
        ("Bay→Sur", "name", [{"name": "Bay", "groups": "Sur"}]),
        ("1→Bay→2", "name", [{"code": "1", "name": "Bay", "spaces": "2"}]),
        ('"Old" Wood\n"Bay', "name", [{"name": '"Old" Wood'}, {"name": '"Bay'}]),
        ("Name→Group\nBay→Sur", "code", [{"name": "Bay", "groups": "Sur"}]),
        (
            "Name→Spaces→Color→Limit\nBay→2→#aabbcc→x",
            "code",
            [{"name": "Bay", "spaces": "2", "colour": "#aabbcc", "limit": "x"}],
        ),
    ],
)
def test_some_of_the_columns(text, column, rows):
    assert list(pasted(text, column).rows) == rows


@pytest.mark.parametrize("slip", ["two", "about 2", "n/a", "NaN"])
def test_a_first_row_with_a_slip_is_not_taken_for_a_header(slip):
    assert pasted(f"Bay→{slip}→Sur\nOld Wood→3→Sur").rows[0]["spaces"] == slip


def test_a_row_with_no_number_is_pointed_out():
    assert pasted("My game\nBay→2\nWood→3").notes == ("With no number, “My game” gets 1 space.",)


def test_copied_cells_are_inert_in_a_spreadsheet_and_come_back_as_they_were():
    cells = ["A", '=Bay "x"', "2", "Norte + Sur", "#aabbcc", "yes", "Tor; Old Wood"]
    assert "'=Bay" in copied_text([cells])
    assert pasted(copied_text([cells])).rows == (dict(zip(TABLE_COLUMNS, cells, strict=True)),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "nothing to paste"),
        ("A\n" * 2101, "2,101 rows; the limit is 2,100"),
        ("A" * 500_001, "over 500,000 characters"),
        ("→".join("abcdefg"), "The names could be in"),
        ("a→" * 201, "limit of 2,100 rows or 200 columns"),
        ("name,spaces,groups\nBay,2,Norte,Sur", "line 2: “Sur” stands under no column"),
        ("Spaces→Groups\n2→Sur", "No column seems to hold the names"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_pasted_says_why(text, words):
    with pytest.raises(GroundplanError, match=words):
        pasted(text)


_pieces = st.sampled_from(["\t", "\n", ",", ";", '"', "2", "Bay", "name", "spaces", "code", "group", "limit", "total"])


@given(st.lists(_pieces | st.text(max_size=3), max_size=20), st.sampled_from(TABLE_COLUMNS))
def test_any_text_is_read_or_refused(pieces, column):
    with suppress(GroundplanError):
        assert parse_board("".join(pieces), "b.csv").regions
    with suppress(GroundplanError):
        assert all(set(cells) <= set(TABLE_COLUMNS) for cells in pasted("".join(pieces), column).rows)

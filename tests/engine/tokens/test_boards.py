import pytest

from engine import GroundplanError, load_board
from engine.tokens.boards.board import Board, Region, overlap_scores
from engine.tokens.boards.board_csv import parse_board, usa_board

HEADER = "code,name,spaces,storms\n"
CLEAN = HEADER + "CA,California,10,Fire+Earthquake\nAK,Alaska,2,Snow\nPR,Borinquén,1,none\n"
BOARD = Board(
    (
        Region("AK", "Alaska", 2, ("Snow",)),
        Region("CA", "California", 10, ("Earthquake", "Fire")),
        Region("PR", "Borinquén", 1, ()),
    )
)
SAME = {
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "title and empty rows": "My board, draft 2\n,,,\n\n" + CLEAN.replace("\n", "\r\n,,,\r\n"),
    "case and spaces": CLEAN.replace(",", " ,\u00a0")
    .replace("code", "CODE")
    .replace("CA", "ca")
    .replace("Fire+", "FIRE + "),
    "other order": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "quoted and decimal numbers": CLEAN.replace(",10,", ',"10,0",'),
    "a state with no spaces": CLEAN + "HI,Hawaii,0,Volcano\n",
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_boards_as_spreadsheets_save_them(text, encoding, tmp_path):
    (tmp_path / "b.csv").write_bytes(text.encode(encoding))
    assert load_board(tmp_path / "b.csv") == BOARD


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("AK,Alaska,3,Snow", "already on line 3"),
        ("TX,Texas,-1,Hail", "whole number from 0"),
        ("TX,Texas,2.5,Hail", "whole number from 0"),
        ("TX,Texas,2,", "has no storm"),
        ("TX,Texas,2,Hail,Fire", "under no column"),
        ("TX,Texas,2,Hail/Fire", "one storm or several"),
        ("TX,Texas,2,Fire Earthquake", "one storm or several"),
        ("Total,,13,", "not a state"),
        ("TX,Texas,2,A+B+C+D", "the limit is 3"),
        ('TX,"Texas,2,Hail\nOK,Oklahoma,1,Hail', "quotation mark"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(row, words):
    with pytest.raises(GroundplanError, match=f"^b.csv, line 5: .*{words}"):
        parse_board(CLEAN + row, "b.csv")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["A,,400,X", "B,,1,X"], "401 spaces; the limit is 400"),
        ([f"R{n},,1,S{n}" for n in range(21)], "21 storms; the limit is 20"),
        (["A,,11,X+Y", "B,,11,Y+Z"], "A and B each have several storms.*overlap score of 5,000"),
        ([], "no spaces"),
    ],
)
def test_a_board_past_a_limit_is_refused(rows, words):
    with pytest.raises(GroundplanError, match=words):
        parse_board(HEADER + "\n".join(rows), "b.csv")


def test_a_misspelt_storm_gets_a_note():
    assert "Did you mean “Earthquake”" in parse_board(CLEAN + "NV,Nevada,1,Earthquak", "b.csv").notes[0]


def test_storms_and_names_are_read_as_meant():
    rows = "FL,,5,Hurricane (Florida)\nD,]]>,1,]]>\nE,,1,N/A\nF,,1,Fire+none\n# a comment\nCalifronia,,1,Snow"
    board = parse_board(HEADER + rows, "b.csv")
    assert [(region.name, region.storms) for region in board.regions[1:]] == [
        ("]]>", ("]]>",)),
        ("E", ()),
        ("F", ("Fire",)),
        ("Florida", ("Hurricane",)),
    ]
    assert "part of Hurricane" in board.notes[0] and "Did you mean “California”" in board.notes[1]
    assert parse_board("name,code,spaces,storms\n#1 District,D1,3,Fire", "b.csv").regions[0].name == "#1 District"


def test_a_chain_of_storms_is_scored_by_its_cuts():
    chain = parse_board(HEADER + "A,,8,P+Q\nB,,1,Q+R\nC,,5,R+S\nD,,2,S+T", "b.csv")
    assert list(overlap_scores(chain.regions).values()) == [3 * 21 * 6]


def test_the_usa():
    usa = usa_board()
    assert (len(usa.regions), usa.spaces, len(usa.storms)) == (49, 97, 7)
    assert sorted(overlap_scores(usa.regions).values()) == [45, 66]

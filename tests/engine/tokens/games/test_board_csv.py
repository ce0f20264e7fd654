import pytest

from engine import GroundplanError, load_board
from engine.tokens.games.board_csv import parse_board, usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.games.us_states import is_usa

HEADER = "code,name,spaces,storms\n"
CLEAN = HEADER + "CA,California,10,Fire+Earthquake\nAK,Alaska,2,Snow\nPR,Borinquén,1,none\n"
BOARD = Game(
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
    "from a chat": f"```csv\n{CLEAN}```\n",
    "a totals row": CLEAN + "Total,,13,\n",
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
        ("AK,Alaska,3,Snow", "in row 3, already has this code"),
        ("TX,Texas,-1,Hail", "whole number from 0"),
        ("TX,Texas,2.5,Hail", "whole number from 0"),
        ("TX,Texas,2,", "has no storm"),
        ("TX,Texas,2,Hail,Fire", "under no column"),
        ("TX,Texas,2,Hail/Fire", "one storm or several"),
        ("TX,Texas,2,Fire Earthquake", "one storm or several"),
        (",,13,", "needs a code or a name"),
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
        (["A,,2000,X", "B,,1,X"], "2,001 spaces; the limit is 2,000"),
        ([f"R{n},,1,S{n}" for n in range(21)], "21 storms; the limit is 20"),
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
    assert [(region.name, region.groups) for region in board.regions[1:]] == [
        ("]]>", ("]]>",)),
        ("E", ()),
        ("F", ("Fire",)),
        ("FL", ("Hurricane",)),
    ]
    assert "part of Hurricane" in board.notes[0]
    assert "Did you mean “California”" in board.notes[1]
    assert parse_board("name,code,spaces,storms\n#1 District,D1,3,Fire", "b.csv").regions[0].name == "#1 District"


def test_the_usa():
    usa = usa_game()
    assert (len(usa.regions), usa.spaces, len(usa.groups)) == (49, 97, 7)


def regions(text):
    return [(region.code, region.name) for region in parse_board(text, "b.csv").regions]


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("State,Region,Spaces,Storms\nOhio,Midwest,2,Snow\nUtah,West,1,Hail", "Region"),
        ("Region,State,Spaces,Storms\nMidwest,OH,2,Snow\nWest,UT,1,Hail", "Region"),
        ("Region,Name,Spaces,Storms\nMidwest,Ohio,2,Snow\nWest,Utah,1,Hail", "Region"),
        ("Code,State,Region,Spaces,Storms\nOH,Ohio,US,2,Snow\nUT,Utah,US,1,Hail", "Region"),
        ("State,Name,Spaces,Storms\nOH,Ohio,2,Snow\nUT,Utah,1,Hail", None),
        ("Name,Region,Spaces,Storms\nOhio,oh,2,Snow\nUtah,ut,1,Hail", None),
    ],
)
def test_two_columns_that_could_both_be_the_name(text, unused):
    assert regions(text) == [("OH", "Ohio"), ("UT", "Utah")]
    assert parse_board(text, "b.csv").notes == ((f"The column “{unused}” is not used.",) if unused else ())


def test_a_name_that_cannot_be_a_code_is_given_one():
    names = ["Ohio", "American Samoa", "American Virgin Islands", "St. Croix", "Puerto Rico"]
    text = "State,Spaces,Storms\n" + "".join(f"{name},1,Snow\n" for name in names)
    assert regions(text) == [
        ("AMER", "American Virgin Islands"),
        ("AS", "American Samoa"),
        ("OH", "Ohio"),
        ("PUERTO RICO", "Puerto Rico"),
        ("STCR", "St. Croix"),
    ]


@pytest.mark.parametrize("spelling", ["Hurricane {}", "Hurricane ({})", "HURRICANE - {}"])
def test_both_of_the_games_hurricanes_count_as_one(spelling):
    other, florida = spelling.format("Other"), spelling.format("Florida")
    rows = f"GA,,3,{other}\nFL,,5,{florida}\nTX,,8,Tornado+{other.lower()}"
    board = parse_board(HEADER + rows, "b.csv")
    assert board.groups == ("Hurricane", "Tornado")
    assert len(board.regions_of("Hurricane")) == 3


@pytest.mark.parametrize(
    ("rows", "expected", "name_of_de"),
    [
        ("DE,Delaware OH,Ohio FR,France", True, "Delaware"),
        ("DE, OH,oh FR,France", True, "Delaware"),
        ("DE,Germany OH,Ohio UT,Utah", True, "Germany"),
        ("DE,Delaware FR,France", False, "Delaware"),
        ("DE,Germany AL,Albania ME,Montenegro", False, "Germany"),
        ("DE, FR, ES,", False, "DE"),
        ("DE,Delaware R1,Ohio R2,Utah", False, "Delaware"),
    ],
)
def test_a_board_is_the_usa_only_if_most_regions_match_in_code_and_name(rows, expected, name_of_de):
    board = parse_board(HEADER + "".join(f"{row},1,Snow\n" for row in rows.split()), "b.csv")
    assert is_usa(board.regions) == expected
    assert board.by_code["DE"].name == name_of_de


def test_a_board_of_half_states_says_how_many_they_are():
    board = parse_board("State,Spaces,Storms\nOhio,2,Snow\nAmerican Samoa,1,Hurricane", "b.csv")
    assert list(board.by_code) == ["AS", "OH"]
    assert board.notes[0].startswith("US states are 1 of the 2 regions here")


@pytest.mark.parametrize("title", ["Group", "Colour"])
def test_a_games_own_table_may_leave_a_group_empty(title):
    text = f"Name,{title}\nMill Lane,Brown\nTannery,Brown\nStation,\nPark Row,Blue\nHigh Street,Blue\n"
    board = parse_board(text, "b.csv")
    assert {region.name: region.groups for region in board.regions if len(region.groups) != 1} == {"Station": ()}
    assert f"With an empty cell, “Station” is in no {board.words.group.one}." in board.notes


def test_a_code_that_only_happens_to_be_a_states_gets_no_note():
    assert not parse_board(HEADER + "NO,North Shore,3,Snow\nMI,Middle Vale,1,Snow\nSO,South Bay,2,Hail", "b.csv").notes
    (note,) = parse_board(HEADER + "CA,Kalifornien,3,Snow\nNM,Neumexiko,1,Hail", "b.csv").notes
    assert note.startswith("US states are 0 of the 2 regions here")


@pytest.mark.parametrize(
    ("titles", "words"),
    [
        ("Territory,Continent", "territories continents"),
        ("Cities,Color", "cities colors"),
        ("Name,Faction", "regions factions"),
        ("Name,Storms", "states storms"),
    ],
)
def test_a_table_in_a_games_own_words_keeps_them(titles, words):
    rows = "".join(f"{name},{group}\n" for name, group in zip(("Ash", "Elm", "Fir", "Oak"), "NNSS", strict=True))
    game = parse_board(f"{titles}\n{rows}", "woods.csv")
    assert f"{game.words.region.many} {game.words.group.many}" == words

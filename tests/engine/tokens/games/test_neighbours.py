from itertools import combinations

import pytest

from engine import GroundplanError, load_board
from engine.tokens.games.board_csv import parse_board, usa_game
from engine.tokens.games.game import MAX_SPACES
from engine.tokens.games.library import BUILT_IN, USA_51
from engine.tokens.games.region_table import read_pasted
from engine.tokens.games.token_types import Words
from engine.tokens.games.us_states import us_states

PAIRS = (("ASH", "BIRCH"), ("ASH", "CEDAR"), ("CEDAR", "DEAL"))
SAME = {
    "both ways": "Name,Neighbours\nAsh,Birch; Cedar\nBirch,Ash\nCedar,Ash; Deal\nDeal,Cedar",
    "once": "Territory,Borders\nAsh,birch;CEDAR;\nBirch,\nCedar,Deal\nDeal,none",
    "one name in each": "Hex,Adjacent to\nAsh,Birch\nBirch,\nCedar,Ash\nDeal,Cedar",
    "commas in quotes": 'City,Neighbors\nAsh,"Birch, Cedar"\nBirch,-\nCedar,Deal\nDeal,Deal',
    "commas without quotes": "City,Neighbors\nAsh,Birch, Cedar\nBirch,\nCedar,Deal\nDeal,",
    "semicolons throughout": "Name;Adjacent\nAsh;Birch;Cedar\nBirch;\nCedar;Deal\nDeal;",
    "lines in a cell": 'Name,Borders\nAsh,"Birch\nCedar"\nBirch,\nCedar,Ash and Deal\nDeal,',
    "first column": "Neighbours\tName\nBirch, Cedar\tAsh\n\tBirch\nDeal\tCedar\n\tDeal",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_column_of_neighbours_as_people_type_it(text):
    game = parse_board(text, "b.csv")
    assert (game.neighbour_pairs, game.groups) == (PAIRS, ())
    assert not any("neighbour" in note.lower() for note in game.notes)


def test_a_slip_gets_a_note_and_a_region_with_no_spaces_gets_none():
    game = parse_board("Name,Spaces,Borders\nAsh,1,Birch; Ceder; Elm\nBirch,1,\nCedar,1,\nElm,0,Ash", "b.csv")
    assert game.neighbour_pairs == (("ASH", "BIRCH"),)
    assert game.notes == (
        "“Elm” has 0 spaces, so it is left out.",
        "“Ash” has the neighbour “Ceder”, but no state is called that. Did you mean “Cedar”?",
    )


def test_a_comma_parts_names_unless_a_name_has_it():
    rows = 'Code,Name,Borders\n1,One,\n2,Two,\n12,"Port, Old",\n3,Three,"1,2"\n4,Four,"Port, Old, One"\n5,Five,1.2'
    game = parse_board(rows, "b.csv")
    assert [game.neighbours[code] for code in "345"] == [("1", "2"), ("1", "12"), ()]
    assert "“1.2”" in game.notes[-1]


@pytest.mark.parametrize(
    ("cells", "groups", "pairs"),
    [(["Sea", "Sea", "Land", "Land"], ("Land", "Sea"), 0), (["Birch", "Ash", "Ash", "Ash"], (), 3)],
)
def test_a_column_of_borders_holds_neighbours_only_if_it_names_regions(cells, groups, pairs):
    rows = map(",".join, zip(["Ash", "Birch", "Cedar", "Deal"], cells, strict=True))
    game = parse_board("\n".join(["Name,Borders", *rows]), "b.csv")
    assert (game.groups, len(game.neighbour_pairs)) == (groups, pairs)


@pytest.mark.parametrize("start", ["Continent,Neighbours\n", "Territory,Continent,Neighbours\n,"])
def test_the_neighbours_never_stand_in_for_missing_names(start):
    rows = ["North,Ash", "North,Birch", "South,Elm", "South,Fir"]
    with pytest.raises(GroundplanError, match="No column seems to hold the names"):
        parse_board(start + ("\n," if start.endswith(",") else "\n").join(rows), "board.csv")


def test_notes_use_the_tables_own_words():
    text = "Territory,Continent,Neighbours\nAsh,North,Oz\nBirch,North,Ash\nElm,South,\nFir,South,\nYew,,"
    notes = " ".join(parse_board(text, "board.csv").notes)
    assert "“Yew” is in no continent" in notes
    assert "no territory is called that" in notes


def test_titles_alone_are_no_region():
    with pytest.raises(GroundplanError, match="Add a row for each"):
        parse_board("Territory,Continent,Borders", "b.csv")


def test_a_paste_keeps_the_column():
    table = read_pasted("Name\tBorders\nAsh\tBirch; Cedar\nBirch\t\nCedar\t", Words(), "name")
    assert table.rows[2] == {"name": "Ash", "neighbours": "Birch; Cedar"}


def test_states_are_neighbours_where_their_outlines_share_more_than_a_corner():
    points = {code: {tuple(point) for ring in state.rings for point in ring} for code, state in us_states().items()}
    game = BUILT_IN[USA_51]()
    touching = {pair for pair in combinations(sorted(game.by_code), 2) if len(points[pair[0]] & points[pair[1]]) > 1}
    assert {(code, other) for code, others in game.neighbours.items() for other in others if code < other} == touching
    assert len(touching) == 107


def test_the_usa_stores_no_neighbours_and_other_boards_get_none_from_it():
    assert (usa_game().neighbour_pairs, usa_game().neighbours["UT"]) == ((), ("AZ", "CO", "ID", "NV", "WY"))
    assert not parse_board("Code,Name\nDE,Germany\nMD,Moldova", "b.csv").has_neighbours


@pytest.mark.slow
def test_a_table_of_the_largest_board_opens_from_its_file(tmp_path):
    names = [f"Northern territory {number}" for number in range(MAX_SPACES)]
    rows = (f"{name},{'; '.join(names[place + 1 : place + 7])}" for place, name in enumerate(names))
    (path := tmp_path / "b.csv").write_text("\n".join(["Name,Neighbours", *rows]))
    game = load_board(path)
    assert (game.spaces, len(game.neighbour_pairs)) == (2000, 6 * 2000 - 21)

import random
import shutil
import zipfile
from contextlib import suppress

import pytest

from engine import GroundplanError, load_board, load_profile
from engine.files import tables
from engine.files.reading import MB
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Region
from engine.tokens.profiles.importing import is_weights_file
from engine.tokens.profiles.profile import Weights
from tests.support import FIXTURES, usa_weights

TABLES = FIXTURES / "tables"


@pytest.mark.parametrize("name", ["board.xls", "board.ods"])
def test_each_kind_of_workbook_is_a_board(name):
    assert load_board(TABLES / name).regions == (
        Region("LO", "Łódź", 1, ("Hail", "Snow")),
        Region("NO", "North Shore", 3, ("Snow",)),
    )


def test_a_workbook_is_a_board_or_weights():
    assert load_board(TABLES / "board.xlsx").by_code["WE"] == Region("WE", "West Hills", 4, ("Flood", "Hail"))
    mansions, homes = usa_weights(load_profile(str(TABLES / "weights.xlsx")))
    assert (mansions["TX"], homes["CA"]) == (1200, 0.25)
    assert [is_weights_file(TABLES / name, usa_game()) for name in ("board.xlsx", "weights.xlsx")] == [False, True]


def test_the_board_is_found_among_the_sheets_and_merged_cells_hold_for_each_row():
    board = load_board(TABLES / "several-sheets.xlsx")
    assert [(each.name, each.spaces, *each.groups) for each in board.regions] == [
        ("1066", 2, "South"),
        ("Alder, Upper", 3, "North"),
        ("Birch", 1, "North"),
        ("Cedar", 2, "South"),
    ]
    assert board.notes[0].startswith("The sheet “Board” is read, and not “Read me” or “Weights”.")


def test_the_weights_are_found_among_the_sheets_and_a_number_has_one_reading():
    assert usa_weights(load_profile(str(TABLES / "several-sheets.xlsx")))[0] == Weights.of(1, {"OH": 1.125, "UT": 1200})


def test_a_mistake_is_reported_with_its_row_in_the_sheet(monkeypatch):
    monkeypatch.setattr("engine.tokens.games.region_reader.MAX_SPACES", 2)
    with pytest.raises(GroundplanError, match=r"line 6: .* is “3”.*The sheet “Board”"):
        load_board(TABLES / "several-sheets.xlsx")


def test_workbooks_past_a_limit_are_refused(tmp_path, monkeypatch):
    with pytest.raises(GroundplanError, match="far too large"):
        load_board(TABLES / "far-cell.xlsx")
    with zipfile.ZipFile(path := shutil.copy(TABLES / "board.xlsx", tmp_path), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/more.xml", bytes(51 * MB))
    with pytest.raises(GroundplanError, match="unpacks to over 50 MB"):
        load_board(path)
    monkeypatch.setattr(tables, "MAX_ROWS", 5)
    with pytest.raises(GroundplanError, match="over the limit of 2,100 rows"):
        load_board(TABLES / "board.xlsx")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["board.xlsx", "board.xls", "board.ods"])
def test_a_damaged_workbook_is_read_or_refused(tmp_path, name):
    chance, data, path = random.Random(1), (TABLES / name).read_bytes(), tmp_path / name
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(GroundplanError, match="damaged"):
        load_board(path)
    for _ in range(200):
        flipped = bytearray(data)
        flipped[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(flipped)
        with suppress(GroundplanError):
            assert load_board(path).regions

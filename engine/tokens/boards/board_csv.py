"""Reads a board from CSV, as spreadsheets and people save it."""

import difflib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.reading import KB, read_text
from engine.text.phrases import did_you_mean, listed, quoted
from engine.text.tables import Row, rows_from_header
from engine.tokens.boards import naming
from engine.tokens.boards.board import MAX_SPACES, MAX_STORMS, Board, Region
from engine.tokens.boards.checks import size_mistakes
from engine.tokens.boards.columns import COLUMNS, board_columns, find_columns, refuse_stray_cells
from engine.tokens.boards.look import Look
from engine.tokens.boards.region_reader import RegionReader, with_state_names
from engine.tokens.boards.states import count_states, is_usa, state_code, us_states
from engine.tokens.boards.token_types import Words

MAX_FILE_BYTES = 256 * KB


def built_in_text(file_name: str) -> str:
    return files("resources").joinpath("boards", file_name).read_text(encoding="utf-8")


def usa_board_text() -> str:
    return built_in_text("usa.csv")


@cache
def usa_board() -> Board:
    return parse_board(usa_board_text(), "USA")


def read_board(path: Path) -> Board:
    return parse_board(read_text(path, MAX_FILE_BYTES), path.name)


def parse_board(text: str, source: str) -> Board:
    table = _table(text, source)
    if not table:
        raise FileError(source, "No header was found. Start the table with the row: code,name,spaces,storms")
    reader, notes = _read_rows(table, source)
    regions = reader.regions()
    notes += _misspelt_states(regions)
    if is_usa(regions):
        notes += filter(None, map(_mismatch, regions))
    elif alike := [region.code for region in regions if region.code in us_states()]:
        notes.append(
            f"US states are {count_states(regions)} of the {len(regions)} regions here, "
            "which is not more than half. So the board is drawn as cards, and no state’s outline, "
            f"limit or starter weight goes to {listed(alike, 'or')}."
        )
    notes += _near_twins(regions)
    look = Look(region_colours=reader.own_colours())
    board = Board(with_state_names(regions), source, tuple(dict.fromkeys(notes)), look=look)
    if mistake := next(size_mistakes(board, {}), None):
        raise FileError(source, mistake.message)
    return board


def board_titles(text: str, source: str) -> list[str]:
    """The table's header, if it could be a board's."""
    return next((row.cells for row in _table(text, source)), [])


def _table(text: str, source: str) -> list[Row]:
    return rows_from_header(text, source, lambda titles: len(board_columns(titles)) >= 2)


def _read_rows(table: list[Row], source: str) -> tuple[RegionReader, list[str]]:
    """The reader that has read them all, and its notes. The first mistake is refused."""
    header_line, header = table[0]
    rows = [row for row in table[1:] if row.cells != header]
    try:
        places, unused = find_columns(header, rows)
    except GroundplanError as error:
        raise FileError(source, str(error), header_line) from None
    reader = RegionReader((row.cell(place) for row in rows for place in places.values()), Words(), is_file=True)
    for row in rows:
        refuse_stray_cells(header, row, Words(), source)
        reader.read_row(row.line, {column: row.cell(places[column]) if column in places else "" for column in COLUMNS})
        if reader.mistakes:
            raise FileError(source, reader.mistakes[0].message, row.line)
    return reader, [*(f"The column {quoted(title)} is not used." for title in unused), *reader.notes]


def _mismatch(region: Region) -> str:
    """A note for a region of the USA whose code and name do not go together."""
    name, named = quoted(region.name), state_code(region.name)
    if named == region.code:
        return ""
    if named:
        return f"{name} has the code {region.code}, so it is not drawn or weighted as {named}."
    if region.code in us_states():
        return f"{name} has the code {region.code}, so it is drawn and weighted as {us_states()[region.code].name}."
    return ""


def _misspelt_states(regions: tuple[Region, ...]) -> Iterator[str]:
    names = [state.name for state in us_states().values()]
    for region in regions[:MAX_SPACES]:
        is_new = region.code not in us_states() and not state_code(region.name)
        if is_new and difflib.get_close_matches(region.name.title(), names, cutoff=0.85):
            yield f"{quoted(region.name)} counts as a new region.{did_you_mean(region.name, names)}"


def _near_twins(regions: tuple[Region, ...]) -> Iterator[str]:
    """A slip of the keyboard makes a new storm, which then upsets the balance."""
    storms = Board(regions).storms[: MAX_STORMS + 1]
    for storm in storms:
        usual = [other for other in storms if other in naming.USUAL_STORMS]
        if storm not in usual and difflib.get_close_matches(storm, usual, cutoff=0.8):
            yield f"{quoted(storm)} counts as a storm of its own.{did_you_mean(storm, usual)}"

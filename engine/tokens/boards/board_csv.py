"""Reads a board from CSV, as spreadsheets and people save it."""

import csv
import difflib
import io
import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.reading import KB, read_text
from engine.text.names import is_plain, squash, tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.boards.board import (
    MAX_OVERLAP,
    MAX_SPACES,
    MAX_STORMS,
    MAX_STORMS_A_REGION,
    Board,
    Region,
    overlap_scores,
)
from engine.tokens.boards.states import RegionNames

MAX_FILE_BYTES = 256 * KB
MAX_CODE_LENGTH = 12
MAX_NAME_LENGTH = 40

_COLUMNS = {
    **dict.fromkeys(["code", "statecode", "regioncode", "abbreviation"], "code"),
    **dict.fromkeys(["name", "state", "statename", "region", "regionname"], "name"),
    **dict.fromkeys(["spaces", "space"], "spaces"),
    **dict.fromkeys(["storms", "storm", "stormtype", "stormtypes"], "storms"),
}
_USUAL_STORMS = ("Earthquake", "Fire", "Flood", "Hail", "Hurricane", "Snow", "Tornado")

_NO_STORM = ("none", "nostorm", "nostorms", "na")
# The game has a storm of its own for Florida, but tokens are dealt as if it had not.
_DEALT_AS = {"hurricaneflorida": "Hurricane"}

Row = tuple[int, list[str]]  # line, cells


def usa_board_text() -> str:
    return files("resources").joinpath("boards", "usa.csv").read_text(encoding="utf-8")


@cache
def usa_board() -> Board:
    return parse_board(usa_board_text(), "USA")


def load_board(path: str | os.PathLike[str]) -> Board:
    """Read a CSV file with the columns code, name, spaces and storms."""
    return parse_board(read_text(Path(path), MAX_FILE_BYTES), Path(path).name)


def parse_board(text: str, source: str) -> Board:
    (line, header), rows = _table(text, source)
    reader = _RegionReader()
    try:
        reader.read_header(header)
        for line, cells in rows:
            if cells != header:
                reader.read_row(cells, line)
    except GroundplanError as error:
        raise FileError(source, str(error), line) from None
    regions = tuple(sorted((region for region in reader.regions() if region.spaces), key=lambda region: region.code))
    board = Board(regions, source, (*reader.notes, *_near_twins(regions)))
    if cause := _past_limits(board):
        raise FileError(source, cause)
    return board


def _rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [tidy(cell) for cell in row]
            is_comment = cells and cells[0].startswith("#") and not any(map(str.isdecimal, cells))
            if any(cells) and not is_comment:
                if any("\n" in cell and delimiter in cell for cell in row):
                    raise csv.Error
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise FileError(source, "A quotation mark is not closed, or a cell is far too long. Mend it.", line) from None


def _table(text: str, source: str) -> tuple[Row, list[Row]]:
    """The header, under whichever delimiter and title it has, and the rows below it."""
    lines = text.split("\n")
    for number, line in enumerate(lines[:50]):
        for delimiter in ",;\t|":
            if len({_COLUMNS.get(squash(cell)) for cell in line.split(delimiter)} - {None}) >= 2:
                rows = list(_rows("\n" * number + "\n".join(lines[number:]), delimiter, source))
                if rows:
                    return rows[0], rows[1:]
    raise FileError(source, "No header was found. Start the table with the row: code,name,spaces,storms")


class _RegionReader:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._states = RegionNames()
        self._places: dict[str, int] = {}
        self._named_places: set[int] = set()
        self._storm_spellings = {_key(storm): storm for storm in _USUAL_STORMS}
        self._found: dict[str, tuple[Region, int]] = {}  # by the region's code, and by its name

    def regions(self) -> set[Region]:
        return {region for region, _ in self._found.values()}

    def read_header(self, header: list[str]) -> None:
        for place, title in enumerate(header):
            column = _COLUMNS.get(squash(title))
            if column in self._places or (not column and squash(title).startswith("storm")):
                raise GroundplanError(f"The column {quoted(title)} repeats another. Keep one; join storms with +.")
            if title:
                self._named_places.add(place)
            if column:
                self._places[column] = place
            elif title:
                self.notes.append(f"The column {quoted(title)} is not used.")
        either = "code" if "name" not in self._places else "name"
        for column in (either, "spaces", "storms"):
            if column not in self._places:
                raise GroundplanError(f"The header has no column {quoted(column)}. Use: code,name,spaces,storms")

    def read_row(self, cells: list[str], line: int) -> None:
        # An unnamed first column is the row numbers that some tools add.
        if stray := [cell for place, cell in enumerate(cells) if cell and place and place not in self._named_places]:
            raise GroundplanError(
                f"{quoted(stray[0])} stands under no column. Join storms with +, and put a name with a comma in quotes."
            )
        row = {column: cells[place] if place < len(cells) else "" for column, place in self._places.items()}
        if squash(row.get("code") or row.get("name", "")) in ("", "total", "totals", "sum"):
            raise GroundplanError("This row is not a state. Give it a code, or remove the row.")
        code, name = self._code_and_name(row.get("code", ""), row.get("name", ""))
        if not row["spaces"]:
            raise GroundplanError(f"{quoted(name)} has no number of spaces. Add one, or remove the row.")
        spaces = parse_whole(row["spaces"], f"The number of spaces in {name}", 0, MAX_SPACES)
        region = Region(code, name, spaces, self._storms(row["storms"], name) if spaces else ())
        for key in (squash(code), _key(name)):
            earlier, earlier_line = self._found.setdefault(key, (region, line))
            if earlier_line != line:
                raise GroundplanError(f"{quoted(earlier.name)} is already on line {earlier_line}. Keep one row for it.")

    def _code_and_name(self, code: str, name: str) -> tuple[str, str]:
        code = self._states.find(code or name) or (code or name).upper()
        if not squash(code) or not re.fullmatch(rf"\w[\w -]{{0,{MAX_CODE_LENGTH - 1}}}", code):
            raise GroundplanError(f"{quoted(code)} is not a code. Use 1 to {MAX_CODE_LENGTH} letters or digits.")
        usual_name = self._states.names.get(code, code)
        if not name or squash(name) == squash(usual_name):
            name = usual_name
        if (named := self._states.find(name)) not in (None, code):
            self.notes.append(f"{quoted(name)} has the code {code}, so it is not drawn or weighted as {named}.")
        elif code not in self._states.names and difflib.get_close_matches(
            name.title(), self._states.names.values(), cutoff=0.85
        ):
            self.notes.append(
                f"{quoted(name)} counts as a new region.{did_you_mean(name, self._states.names.values())}"
            )
        return code, _checked_name(name)

    def _storms(self, cell: str, region: str) -> tuple[str, ...]:
        names = [name for name in map(tidy, cell.split("+")) if name.strip("-–—")]
        if not names:
            raise GroundplanError(f"{quoted(region)} has no storm. Name one, or write “none”.")
        storms: dict[str, None] = {}
        for name in names:
            if squash(name) in _NO_STORM:
                continue
            if dealt_as := _DEALT_AS.get(squash(name)):
                self.notes.append(f"{quoted(name)} is dealt as part of {dealt_as}.")
            known = sum(squash(word) in self._storm_spellings for word in re.split(r"\W+", name))
            is_new = _key(name) not in self._storm_spellings
            if is_new and (re.search("[,;]", name) or known > (0 if re.search("[/|&]| and ", name.lower()) else 1)):
                raise GroundplanError(f"{quoted(name)} could be one storm or several. Join storms with +.")
            storms[dealt_as or self._storm_spellings.setdefault(_key(name), _checked_name(name))] = None
        if len(storms) > MAX_STORMS_A_REGION:
            raise GroundplanError(
                f"{region} has {len(storms)} storms; the limit is {MAX_STORMS_A_REGION}. Remove some."
            )
        return tuple(sorted(storms))


def _key(name: str) -> str:
    return squash(name) or name


def _checked_name(name: str) -> str:
    if len(name) > MAX_NAME_LENGTH or not is_plain(name):
        raise GroundplanError(f"{quoted(name)} must be at most {MAX_NAME_LENGTH} printable characters. Retype it.")
    return name


def _near_twins(regions: tuple[Region, ...]) -> Iterator[str]:
    """A slip of the keyboard makes a new storm, which then upsets the balance."""
    storms = Board(regions).storms[: MAX_STORMS + 1]
    for storm in storms:
        usual = [other for other in storms if other in _USUAL_STORMS]
        if storm not in usual and difflib.get_close_matches(storm, usual, cutoff=0.8):
            yield f"{quoted(storm)} counts as a storm of its own.{did_you_mean(storm, usual)}"


def _past_limits(board: Board) -> str | None:
    if not board.regions:
        return "The board has no spaces. Add a row for each state under the header."
    if board.spaces > MAX_SPACES:
        return f"The board has {board.spaces:,} spaces; the limit is {MAX_SPACES}. Remove some."
    if len(board.storms) > MAX_STORMS:
        return f"The board has {len(board.storms)} storms; the limit is {MAX_STORMS}. Merge some."
    for storms, score in overlap_scores(board.regions).items():
        if score > MAX_OVERLAP:
            shared = [region.code for region in board.regions if region.storms[1:] and storms >= set(region.storms)]
            return (
                f"{listed(shared)} each have several storms, which ties those storms together past the limit of what "
                "can be counted exactly. Take a storm away from some of them, or give them fewer spaces. "
                f"The manual explains the limit, an overlap score of {MAX_OVERLAP:,}."
            )
    return None

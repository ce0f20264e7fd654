"""Reads a board from CSV, as spreadsheets and people save it."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import count, zip_longest
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.reading import KB, read_text
from engine.text.names import is_plain, squash, tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.text.tables import Row, is_total, rows_from_header
from engine.tokens.boards.board import (
    MAX_OVERLAP,
    MAX_SPACES,
    MAX_STORMS,
    MAX_STORMS_A_REGION,
    Board,
    Region,
    overlap_scores,
)
from engine.tokens.boards.columns import board_columns, find_columns
from engine.tokens.boards.states import count_states, is_usa, state_code, territory_code, us_states

MAX_FILE_BYTES = 256 * KB
MAX_CODE_LENGTH = 12
MAX_NAME_LENGTH = 40
_MADE_UP_LENGTH = 4

USUAL_STORMS = ("Earthquake", "Fire", "Flood", "Hail", "Hurricane", "Snow", "Tornado")

_NO_STORM = ("none", "nostorm", "nostorms", "na")
# The game has a storm of its own for Florida, but tokens are dealt as if it had not.
_DEALT_AS = {"hurricaneflorida": "Hurricane", "hurricaneother": "Hurricane"}


def usa_board_text() -> str:
    return files("resources").joinpath("boards", "usa.csv").read_text(encoding="utf-8")


@cache
def usa_board() -> Board:
    return parse_board(usa_board_text(), "USA")


def load_board(path: str | os.PathLike[str]) -> Board:
    """Read a CSV file with the columns code, name, spaces and storms."""
    return parse_board(read_text(Path(path), MAX_FILE_BYTES), Path(path).name)


def parse_board(text: str, source: str) -> Board:
    table = _table(text, source)
    if not table:
        raise FileError(source, "No header was found. Start the table with the row: code,name,spaces,storms")
    line, header = table[0]
    rows = [row for row in table[1:] if row.cells != header]
    try:
        reader = _RegionReader(header, rows)
        for row in rows:
            line = row.line
            reader.read_row(row)
    except GroundplanError as error:
        raise FileError(source, str(error), line) from None
    regions, notes = reader.regions(), reader.notes
    notes += _misspelt_states(regions)
    if is_usa(regions):
        notes += filter(None, map(_mismatch, regions))
        regions = tuple(map(_with_state_name, regions))
    elif alike := [region.code for region in regions if region.code in us_states()]:
        notes.append(
            f"US states are {count_states(regions)} of the {len(regions)} regions here, "
            "which is not more than half. So the board is drawn as cards, and no state’s outline, "
            f"limit or starter weight goes to {listed(alike, 'or')}."
        )
    board = Board(regions, source, tuple(dict.fromkeys([*notes, *_near_twins(regions)])))
    if cause := _past_limits(board):
        raise FileError(source, cause)
    return board


def board_titles(text: str, source: str) -> list[str]:
    """The table's header, if it could be a board's."""
    return next((row.cells for row in _table(text, source)), [])


def _table(text: str, source: str) -> list[Row]:
    return rows_from_header(text, source, lambda titles: len(board_columns(titles)) >= 2)


class _RegionReader:
    def __init__(self, header: list[str], rows: list[Row]) -> None:
        self._header = header
        self._places, unused = find_columns(header, rows)
        self.notes = [f"The column {quoted(title)} is not used." for title in unused]
        self._storm_spellings = {_key(storm): storm for storm in USUAL_STORMS}
        self._found: dict[str, tuple[Region, int]] = {}  # by the region's code, and by its name
        self._taken = {squash(row.cell(place)) for row in rows for place in self._places.values()}

    def regions(self) -> tuple[Region, ...]:
        found = {region for region, _ in self._found.values() if region.spaces}
        return tuple(sorted(found, key=lambda region: region.code))

    def read_row(self, row: Row) -> None:
        # An unnamed first column is the row numbers that some tools add.
        titled = zip_longest(row.cells[1:], self._header[1:])
        if stray := [cell for cell, title in titled if cell and not title]:
            raise GroundplanError(
                f"{quoted(stray[0])} stands under no column. Join storms with +, and put a name with a comma in quotes."
            )
        cells = {"code": "", "name": ""} | {column: row.cell(place) for column, place in self._places.items()}
        label = cells["code"] or cells["name"]
        if is_total(label) and not any(map(str.isalpha, cells["storms"])):
            self.notes.append(f"The row {quoted(label)} sums up the others, and is not used.")
            return
        if not squash(label):
            raise GroundplanError("This row is not a state. Give it a code, or remove the row.")
        code, name = self._code_and_name(cells["code"], cells["name"])
        if not cells["spaces"]:
            raise GroundplanError(f"{quoted(name)} has no number of spaces. Add one, or remove the row.")
        spaces = parse_whole(cells["spaces"], f"The number of spaces in {name}", 0, MAX_SPACES)
        region = Region(code, name, spaces, self._storms(cells["storms"], name) if spaces else ())
        for key in (squash(code), _key(name)):
            earlier, earlier_line = self._found.setdefault(key, (region, row.line))
            if earlier_line != row.line:
                raise GroundplanError(f"{quoted(earlier.name)} is already on line {earlier_line}. Keep one row for it.")

    def _code_and_name(self, given_code: str, name: str) -> tuple[str, str]:
        label = given_code or name
        code = state_code(label) or label.upper()
        if not re.fullmatch(rf"\w[\w -]{{0,{MAX_CODE_LENGTH - 1}}}", code):
            if given_code and name:
                raise GroundplanError(f"{quoted(code)} is not a code. Use 1 to {MAX_CODE_LENGTH} letters or digits.")
            return self._made_up_code(label), _checked_name(label)
        name = name or label
        if squash(name) == squash(code) and (code in us_states() or name.islower()):
            return code, code
        if code in us_states() and squash(name) == squash(us_states()[code].name):
            return code, us_states()[code].name
        return code, _checked_name(name)

    def _made_up_code(self, name: str) -> str:
        """For a name that cannot serve as its own code: a territory's usual one, or else its first letters."""
        if (usual := territory_code(name)) and squash(usual) not in self._taken:
            self._taken.add(squash(usual))
            return usual
        letters = squash(name).upper()[:_MADE_UP_LENGTH]
        codes = (f"{letters}{number if number > 1 else ''}" for number in count(1))
        code = next(code for code in codes if squash(code) not in self._taken and not state_code(code))
        self._taken.add(squash(code))
        self.notes.append(f"{quoted(name)} gets the code {code}. Add a column “code” to choose another.")
        return code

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


def _with_state_name(region: Region) -> Region:
    is_nameless_state = region.name == region.code and region.code in us_states()
    return replace(region, name=us_states()[region.code].name) if is_nameless_state else region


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
        usual = [other for other in storms if other in USUAL_STORMS]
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

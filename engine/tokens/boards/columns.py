"""Which column of a board's table holds what."""

import re
from itertools import zip_longest
from typing import NamedTuple

from engine.errors import FileError, GroundplanError
from engine.text.names import squash
from engine.text.phrases import quoted
from engine.text.tables import Row, is_total
from engine.tokens.boards.states import state_code
from engine.tokens.boards.token_types import Words

COLUMNS = ("code", "name", "spaces", "groups")

# Where several columns could be the name, the first of these is.
_NAME_TITLES = ("name", "statename", "regionname", "state", "region")
_COLUMNS = {
    **dict.fromkeys(["code", "statecode", "regioncode", "abbreviation"], "code"),
    **dict.fromkeys(_NAME_TITLES, "name"),
    **dict.fromkeys(["spaces", "space"], "spaces"),
    **dict.fromkeys(["storms", "storm", "stormtype", "stormtypes"], "storms"),
}


class Columns(NamedTuple):
    # By the names in COLUMNS.
    places: dict[str, int]
    unused: list[str]


def board_columns(titles: list[str]) -> set[str]:
    """Which of code, name, spaces and storms these titles stand for."""
    return {_COLUMNS[squash(title)] for title in titles if squash(title) in _COLUMNS}


def find_columns(header: list[str], rows: list[Row], *, needs_groups: bool = True) -> Columns:
    places: dict[str, int] = {}
    names: dict[str, int] = {}
    for place, title in enumerate(header):
        key = squash(title)
        column = _COLUMNS.get(key)
        if column in places or key in names or (not column and key.startswith("storm")):
            raise GroundplanError(f"The column {quoted(title)} repeats another. Keep one; join storms with +.")
        if column == "name":
            names[key] = place
        elif column:
            places[column] = place
    if names:
        places["name"], *others = (names[title] for title in _NAME_TITLES if title in names)
        if codes := [place for place in others if _holds_codes(rows, place)]:
            places.setdefault("code", codes[0])
    # Beside a column of storms, one of groups is the user's own and is not used.
    groups = [place for place, title in enumerate(header) if re.fullmatch(r"groups?\d*", squash(title))]
    if groups and places.setdefault("storms", groups[0]) == groups[0] and groups[1:]:
        raise GroundplanError(f"The column {quoted(header[groups[1]])} repeats another. Keep one; join groups with +.")
    for column in ("name" if names else "code", "spaces", "storms"):
        if column not in places and (needs_groups or column != "storms"):
            raise GroundplanError(f"The header has no column {quoted(column)}. Use: code,name,spaces,storms")
    places = {"groups" if column == "storms" else column: place for column, place in places.items()}
    return Columns(places, [title for place, title in enumerate(header) if title and place not in places.values()])


def refuse_stray_cells(header: list[str], row: Row, words: Words, source: str) -> None:
    # An unnamed first column is the row numbers that some tools add.
    if stray := [cell for cell, title in zip_longest(row.cells[1:], header[1:]) if cell and not title]:
        advice = f"Join {words.group.many} with +, and put a name with a comma in quotes."
        raise FileError(source, f"{quoted(stray[0])} stands under no column. {advice}", row.line)


def _holds_codes(rows: list[Row], place: int) -> bool:
    """A column such as State may hold each row's code, or only the part of the country that it lies in."""
    cells = [row.cell(place) for row in rows if row.cell(place) and not is_total(row.cell(place))]
    is_code = (state_code(cell) or (len(cell) <= 3 and not cell.istitle()) or cell[-1].isdigit() for cell in cells)
    return len(set(cells)) == len(cells) and all(is_code)

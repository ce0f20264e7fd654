"""Cells that go between a spreadsheet and the game editor's table."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.errors import FileError, GroundplanError
from engine.text.escaping import csv_text
from engine.text.figures import is_figure
from engine.text.names import squash, tidy
from engine.text.phrases import listed, quoted
from engine.text.tables import DELIMITERS, Row, is_total, read_rows, rows_from_header
from engine.tokens.boards.columns import COLUMNS, board_columns, find_columns, refuse_stray_cells
from engine.tokens.boards.token_types import Words

MAX_ROWS = 2000
MAX_PASTE_LENGTH = 250_000
TABLE_COLUMNS = (*COLUMNS, "colour", "limit")

_SOURCE = "The table"
_SPACES = COLUMNS.index("spaces")
_COLOUR = re.compile("#[0-9a-fA-F]{6}")
_MORE_TITLES = {
    **dict.fromkeys(["colour", "color", "owncolour", "owncolor"], "colour"),
    **dict.fromkeys(["limit", "limitcheckbox"], "limit"),
}


@dataclass(frozen=True)
class Pasted:
    # Each row's cells, by the names in TABLE_COLUMNS.
    rows: tuple[dict[str, str], ...]
    # A table with a header stands for itself. Any other cells belong at the cursor's row.
    has_header: bool = False
    notes: tuple[str, ...] = ()


def copied_text(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([*map(csv_text, cells)] for cells in rows)
    return text.getvalue().removesuffix("\n")


def read_pasted(text: str, words: Words, cursor_column: str) -> Pasted:
    if len(text) > MAX_PASTE_LENGTH:
        raise GroundplanError(f"That is over {MAX_PASTE_LENGTH:,} characters. Copy only the {words.region.many}.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    if (lines := text.rstrip().count("\n") + 1) > MAX_ROWS:
        raise GroundplanError(f"That is {lines:,} rows; the limit is {MAX_ROWS:,}. Copy fewer.")
    try:
        if table := rows_from_header(text, _SOURCE, lambda titles: _is_header(titles, words)):
            pasted = _under_header(table[0].cells, table[1:], words)
        else:
            pasted = _at_cursor(text, words, cursor_column)
    except FileError as error:
        raise GroundplanError(f"Line {error.line}: {error.cause}") from None
    if not any(cell for cells in pasted.rows for cell in cells.values()):
        raise GroundplanError(f"There are no {words.region.many} in it. Copy some cells in a spreadsheet first.")
    return pasted


def _usual_title(title: str, words: Words) -> str:
    """A header may use the game's own words."""
    if board_columns([title]):
        return title
    if words.region.matches(title) or squash(title) in ("regions", "names", "states"):
        return "region"
    return "groups" if words.group.matches(title) else title


def _is_header(cells: Sequence[str], words: Words) -> bool:
    titles = [_usual_title(tidy(title), words) for title in cells]
    found = len(board_columns(titles)) + any(squash(title) in ("group", "groups") for title in titles)
    return found >= 2 and not any(map(is_figure, cells))


def _under_header(header: list[str], rows: list[Row], words: Words) -> Pasted:
    rows = [row for row in rows if row.cells != header]
    for row in rows:
        refuse_stray_cells(header, row, words, _SOURCE)
    places, notes = _places(header, rows, words)
    cells = [{column: _unescaped(row.cell(place)) for column, place in places.items()} for row in rows]
    return _without_totals(cells, notes, has_header=True)


def _places(header: list[str], rows: list[Row], words: Words) -> tuple[dict[str, int], list[str]]:
    """Where each column is. One with a title of the user's own is known by what it holds, and a note says so."""
    titles = [_usual_title(title, words) for title in header]
    known = board_columns(titles)
    lacking = [*({"spaces"} - known), *([] if known & {"code", "name"} else ["name"])]
    found = find_columns(titles + lacking, rows, needs_groups=False).places
    places = {column: place for column, place in found.items() if place < len(header)}
    spare = {
        place: [row.cell(place) for row in rows if row.cell(place)]
        for place, title in enumerate(header)
        if title and place not in places.values()
    }
    for place, cells in list(spare.items()):
        column = _MORE_TITLES.get(squash(header[place]))
        if column == "limit" or (column == "colour" and all(map(_COLOUR.fullmatch, cells))):
            places[column] = place
            del spare[place]
    figures = [place for place, cells in spare.items() if _are_figures(cells)]
    texts = [place for place, cells in spare.items() if cells and place not in figures]
    guesses = {
        "name": [texts.pop(0)] if texts and "name" in lacking else [],
        "spaces": figures,
        "groups": [place for place in texts if len(set(spare[place])) < len(spare[place])],
    }
    notes = []
    for column, fitting in guesses.items():
        if column not in places and len(fitting) == 1:
            places[column] = fitting[0]
            meaning = {"name": "names", "groups": words.group.many}.get(column, column)
            notes.append(f"The column {quoted(header[fitting[0]])} is taken as the {meaning}.")
    if not {"code", "name"} & set(places):
        raise GroundplanError("No column holds the names. Add one, with the title “Name”.")
    unused = [header[place] for place in spare if place not in places.values()]
    return places, [*notes, *(f"The column {quoted(title)} is not used." for title in unused)]


def _at_cursor(text: str, words: Words, cursor_column: str) -> Pasted:
    rows, notes = _block(text), []
    width = max(map(len, rows), default=0)
    rows = [[*cells, *[""] * (width - len(cells))] for cells in rows]
    # The numbers are the spaces, wherever the cursor is, if a name or a code stands before them.
    spaces = next((place for place in (_SPACES, 1) if place < width and _holds_spaces(rows, place)), None)
    first = TABLE_COLUMNS.index(cursor_column) if spaces is None else _SPACES - spaces
    columns = list(TABLE_COLUMNS[first:])
    if spaces is None and first < _SPACES < first + width and any(cells[_SPACES - first] for cells in rows):
        columns.remove("spaces")
    if width > len(columns):
        raise GroundplanError(
            f"That is {width} columns, and the table has room for {len(columns)} here. "
            f"Copy fewer, or copy them with a header such as: Name, Spaces, {words.group.many}."
        )
    cells = [dict(zip(columns, map(_unescaped, each), strict=False)) for each in rows]
    if rows[1:] and _is_title(cells, words, has_spaces=spaces is not None):
        notes.append(f"The row {quoted(next(filter(None, rows[0])))} is taken as a header.")
        del cells[0]
    if spaces is None:
        return Pasted(tuple(cells), notes=tuple(notes))
    return _without_totals([each for each in cells if any(each.values())], notes, has_header=False)


def _block(text: str) -> list[list[str]]:
    """A spreadsheet parts cells with tabs. Another mark does so only if numbers stand between, as in a CSV file."""
    for delimiter in DELIMITERS[1:] if "\t" not in text else "":
        rows = [row.cells for row in read_rows(text, delimiter, _SOURCE)]
        if any(_holds_spaces([[*cells, "", ""] for cells in rows], place) for place in (_SPACES, 1)):
            return rows
    # An empty row counts, since the cells below it must stay beside their own rows.
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter="\t", strict=True))
    except csv.Error:  # Not every spreadsheet doubles the quotation marks in a name.
        rows = [line.split("\t") for line in text.splitlines()]
    return [[*map(tidy, cells)] for cells in rows if not "".join(cells).startswith("```")]


def _are_figures(cells: Iterable[str]) -> bool:
    """Most of them, so that one slip does not move a whole column."""
    filled = list(filter(None, cells))
    return 2 * sum(map(is_figure, filled)) >= len(filled) > 0


def _holds_spaces(rows: Sequence[Sequence[str]], place: int) -> bool:
    return _are_figures(cells[place] for cells in rows) and not _are_figures(cells[place - 1] for cells in rows)


def _is_title(rows: list[dict[str, str]], words: Words, *, has_spaces: bool) -> bool:
    """Whether the first row titles the columns in words that we do not know, or titles a single one."""
    cells, *others = rows
    if has_spaces:
        is_like_others = any(cell and cell == other[column] for other in others for column, cell in cells.items())
        is_word = cells["spaces"].replace(" ", "").isalpha() and cells["spaces"].lower() not in ("nan", "inf")
        return is_word and not is_like_others
    return len(cells) == 1 and any(
        board_columns([title := _usual_title(cell, words)]) or squash(title) in ("group", "groups")
        for cell in cells.values()
    )


def _without_totals(rows: list[dict[str, str]], notes: list[str], *, has_header: bool) -> Pasted:
    kept = []
    for cells in rows:
        labels = [cells[column] for column in ("code", "name") if cells.get(column)]
        if len(labels) == 1 and is_total(labels[0]) and not any(map(str.isalpha, cells.get("groups", ""))):
            notes.append(f"The row {quoted(labels[0])} sums up the others, and is not used.")
        else:
            kept.append(cells)
    # Such as a title above a table that has no header.
    if bare := [quoted(cells.get("name") or cells.get("code", "")) for cells in kept if cells.get("spaces") == ""]:
        notes.append(f"With no number, {listed(bare)} {'get' if bare[1:] else 'gets'} 1 space.")
    return Pasted(tuple(kept), has_header, tuple(notes))


def _unescaped(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell[1:] and csv_text(cell[1:]) == cell else cell

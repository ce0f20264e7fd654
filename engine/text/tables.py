"""Rows of cells, as spreadsheets save and copy them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.errors import FileError, GroundplanError
from engine.text.escaping import csv_text
from engine.text.names import squash, tidy
from engine.text.phrases import quoted

# A comma comes last, since it also stands inside numbers and names.
DELIMITERS = "\t;|,"
# A row for each of a game's 2,000 spaces, and some for titles and totals.
MAX_ROWS = 2100
MAX_COLUMNS = 200
MAX_PASTE_LENGTH = 500_000
TOO_LARGE = f"The table is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns. Leave out the rest."
_MOST_TITLE_LINES = 50
_LONGEST_TITLE = 60
_TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "average", "mean", "median"}


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


def read_rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    """Every row but the empty ones, the comments, and the fences that a chat puts round a table."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [tidy(cell) for cell in row]
            if any(cells) and not _is_comment(cells) and not cells[0].startswith("```"):
                if any("\n" in cell and delimiter in cell for cell in row):
                    raise csv.Error
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise FileError(source, "A quotation mark is not closed, or a cell is far too long. Mend it.", line) from None


def rows_from_header(text: str, source: str, is_header: Callable[[list[str]], bool]) -> list[Row]:
    """The header, under whichever delimiter and title it has, and the rows below it. Empty if there is none."""
    lines = text.split("\n")
    for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for delimiter in DELIMITERS:
            if is_header(line.split(delimiter)) and (
                rows := list(read_rows("\n" * number + "\n".join(lines[number:]), delimiter, source))
            ):
                return rows
    return []


def split_rows(text: str, source: str) -> list[Row]:
    """At tabs if most lines have one, or else at the mark that gives most of the rows the same number of cells."""
    best, most_alike = None, 0
    has_tabs = ["\t" in line for line in text.split("\n") if line.strip()]
    for delimiter in DELIMITERS[1:] if 2 * sum(has_tabs) < len(has_tabs) else "":
        with suppress(FileError):
            rows = list(read_rows(text, delimiter, source))
            alike = max(Counter(len(row.cells) for row in rows if row.cells[1:]).values(), default=0)
            if alike > most_alike and 2 * sum(len(row.cells) > 1 for row in rows) > len(rows):
                best, most_alike = rows, alike
    rows = best or copied_rows(text)
    return [row for row in rows if any(row.cells) and not _is_comment(row.cells)]


def _is_comment(cells: list[str]) -> bool:
    """Not a first column titled #, a row such as "#1 District, 3", or a colour."""
    is_marked = bool(cells) and cells[0].startswith("#") and not re.fullmatch("#([0-9a-fA-F]{6})?", cells[0])
    return is_marked and not any(map(str.isdecimal, cells))


def pasted_text(text: str) -> str:
    """The clipboard's text as a file's would be, if it is within the limits."""
    if len(text) > MAX_PASTE_LENGTH:
        raise GroundplanError(f"That is over {MAX_PASTE_LENGTH:,} characters. Copy only the columns that are needed.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    if not text.strip():
        raise GroundplanError("There is nothing to paste. Copy some cells in a spreadsheet first.")
    if (lines := text.rstrip().count("\n") + 1) > MAX_ROWS:
        raise GroundplanError(f"That is {lines:,} rows; the limit is {MAX_ROWS:,}. Copy fewer.")
    return text


def copied_rows(text: str) -> list[Row]:
    """Cells as a spreadsheet copies them. Empty rows are kept."""
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter="\t", strict=True))
    except csv.Error:  # Not every spreadsheet doubles the quotation marks in a name.
        rows = [line.split("\t") for line in text.splitlines()]
    numbered = (Row(line, [*map(tidy, cells)]) for line, cells in enumerate(rows, 1))
    return [row for row in numbered if not row.cell(0).startswith("```")]


def copied_text(rows: Iterable[Sequence[str]]) -> str:
    """For the clipboard. An apostrophe keeps a spreadsheet from running a cell that starts like a formula."""
    return tab_separated([*map(csv_text, cells)] for cells in rows)


def without_apostrophe(cell: str) -> str:
    """Undoes what `copied_text` did to a cell."""
    return cell[1:] if cell[1:] and csv_text(cell[1:]) == cell else cell


def tab_separated(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().removesuffix("\n")


def caption(titles: Sequence[str], place: int) -> str:
    """A column in a sentence. A long title loses its middle, since such titles often begin alike."""
    title = titles[place] if place < len(titles) else ""
    if len(title) > _LONGEST_TITLE:
        short = f"{title[: _LONGEST_TITLE // 3].rstrip()}…{title[-_LONGEST_TITLE // 2 :].lstrip()}"
        return f"{quoted(short)} (column {place + 1})"
    if title and titles.count(title) > 1:
        return f"{quoted(title)} (column {place + 1})"
    return quoted(title) if title else f"column {place + 1}"


def is_total(label: str) -> bool:
    """Whether a row with this label sums up the others."""
    return squash(label) in _TOTALS

"""Rows of cells, as spreadsheets save and copy them."""

import csv
import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.errors import FileError
from engine.text.names import squash, tidy

# A comma comes last, since it also stands inside numbers and names.
DELIMITERS = "\t;|,"
_MOST_TITLE_LINES = 50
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
            is_comment = cells and cells[0].startswith("#") and cells[0] != "#" and not any(map(str.isdecimal, cells))
            if any(cells) and not is_comment and not cells[0].startswith("```"):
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


def is_total(label: str) -> bool:
    """Whether a row with this label sums up the others."""
    return squash(label) in _TOTALS

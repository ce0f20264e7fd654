"""A table's file as text: CSV as it is, and a workbook's sheet as tab-separated lines, one for each row."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import FileError
from engine.files.reading import KB, MB, NotedText, read_bytes, read_noted
from engine.text.names import tidy
from engine.text.numbers import plain_number
from engine.text.phrases import listed, quoted
from engine.text.tables import MAX_COLUMNS, MAX_ROWS, TOO_LARGE, tab_separated

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
MAX_TEXT_BYTES = 512 * KB
MAX_WORKBOOK_BYTES = 10 * MB
MAX_UNPACKED_BYTES = 50 * MB

# The first and the last cell of each, as a row and a column.
MergedRanges = list[tuple[tuple[int, int], tuple[int, int]]]


def read_table(path: Path, is_wanted: Callable[[str], bool]) -> NotedText:
    """Of a workbook's sheets, the first whose text `is_wanted`, or else the first of all."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return read_noted(path, MAX_TEXT_BYTES)
    if not (sheets := _read_sheets(path)):
        raise FileError(path.name, "The workbook is empty. Check that it is the right file, and that it was saved.")
    name = next((name for name, text in sheets.items() if text and is_wanted(text)), next(iter(sheets)))
    if (text := sheets.pop(name)) is None:
        raise FileError(path.name, TOO_LARGE)
    others = listed(map(quoted, sheets), "or", most=4)
    note = f"The sheet {quoted(name)} is read, and not {others}. To use another, move it to the front."
    return NotedText(text, (note,) if sheets else ())


def _read_sheets(path: Path) -> dict[str, str | None]:
    """The text of each sheet that is in sight and not empty. None stands for one that is too large."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    data = read_bytes(path, MAX_WORKBOOK_BYTES)
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            cause = f"The workbook unpacks to over {MAX_UNPACKED_BYTES // MB} MB. Copy the table into a new one."
            raise FileError(path.name, cause)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (
            _load_sheet(book, each.name)
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        )
        return {sheet.name: _sheet_text(sheet, merged) for sheet, merged in sheets if sheet.end}
    except PasswordError:
        raise FileError(path.name, "The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        cause = "This is not a workbook, or it is damaged or far too large. Save the table again as .xlsx or CSV."
        raise FileError(path.name, cause) from None


def _load_sheet(book: "CalamineWorkbook", name: str) -> tuple["CalamineSheet", MergedRanges]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in an .ods file
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _sheet_text(sheet: "CalamineSheet", merged: MergedRanges) -> str | None:
    last_row, last_column = sheet.end or (0, 0)
    if last_row >= MAX_ROWS or last_column >= MAX_COLUMNS:
        return None
    rows = [[*map(_cell_text, cells)] for cells in sheet.to_python(skip_empty_area=False)]
    for row, column, top in _merged_cells(merged, last_row, last_column):
        rows[row][column] = rows[top][column]
    # The tab at each line's end shows what parts the cells, even in a single column.
    text = tab_separated([*cells, ""] for cells in rows)
    return text if len(text) <= MAX_TEXT_BYTES + MAX_ROWS * MAX_COLUMNS else None


def _merged_cells(merged: MergedRanges, last_row: int, last_column: int) -> Iterator[tuple[int, int, int]]:
    """A cell that is merged downwards, as a continent is beside its lands, holds for each of its rows."""
    for (top, column), (bottom, _) in merged:
        if column <= last_column:
            yield from ((row, column, top) for row in range(top + 1, min(bottom, last_row) + 1))


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return tidy(str(value))
    # With the 15 digits that a spreadsheet shows. As text 1.125 could mean 1125, which 1.1250 cannot.
    return re.sub(r"\.\d{3}$", r"\g<0>0", plain_number(float(f"{value:.15g}")))

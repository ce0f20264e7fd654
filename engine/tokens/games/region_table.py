"""Finds the regions' cells in a table, whether it is a CSV file, a workbook's sheet or the clipboard."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from engine.errors import FileError
from engine.text.figures import is_figure
from engine.text.phrases import listed, quoted
from engine.text.tables import (
    MAX_COLUMNS,
    MAX_ROWS,
    TOO_LARGE,
    Row,
    caption,
    copied_rows,
    is_total,
    pasted_text,
    rows_from_header,
    split_rows,
    without_apostrophe,
)
from engine.tokens.games.columns import (
    COLUMNS,
    NEIGHBOURS,
    TABLE_COLUMNS,
    ColumnFinder,
    Columns,
    UnclearColumnsError,
    are_figures,
    columns_in_order,
    hints_at,
    repeats,
    titled_roles,
    titles_neighbours,
)
from engine.tokens.games.token_types import Words


@dataclass(frozen=True)
class RegionTable:
    # By line: each row's cells, by role.
    rows: dict[int, dict[str, str]]
    # In the game editor, a table with a header stands for itself. Any other cells belong at the current row.
    has_header: bool = False
    notes: tuple[str, ...] = ()
    # By role.
    titles: dict[str, str] = field(default_factory=dict)


def find_regions(
    text: str, source: str, words: Words, cursor: str | None = None, columns: Columns | None = None
) -> RegionTable:
    """`cursor` is the game editor's current column, for a paste. `columns` answers an `UnclearColumnsError`."""
    rows, has_header = _rows(text, source, words)
    if not rows:
        raise FileError(source, f"There are no {words.region.many} in it. Give each a row.")
    if len(rows) > MAX_ROWS or max(len(row.cells) for row in rows) > MAX_COLUMNS:
        raise FileError(source, TOO_LARGE)
    notes: list[str] = []
    # The marks in a list of neighbours do not part columns.
    are_lists = cursor == NEIGHBOURS and "\t" not in text and not titled_roles(rows[0].cells, words)
    if cursor and (are_lists or not any(row.cells[1:] for row in rows)):
        return _one_column(copied_rows(text), cursor, words)
    # A first row that could be titles is asked about, unless the cells look like loose ones.
    is_loose = has_header is None and not any(repeats([row.cell(place) for row in rows]) for place in range(3))
    if not columns and (has_header is False or is_loose):
        columns = columns_in_order(rows, cursor)
        if columns and "\t" in text and not {"name", "spaces"} <= set(columns.places):
            return _block(copied_rows(text), columns)
    if not columns:
        finder = ColumnFinder(rows, has_header is not False, words, TABLE_COLUMNS if cursor else COLUMNS, source)
        if has_header is None:
            doubt = f"The row {quoted(', '.join(filter(None, rows[0].cells)))} could be titles, or one of the regions."
            finder.doubts.append((doubt, "Start the table with titles such as: Name, Spaces, Groups."))
        if finder.doubts and (rows[1:] or not has_header):
            raise UnclearColumnsError(source, *finder.doubts[0], rows, finder.columns)
        columns, notes = finder.columns, finder.notes
    header = rows[0].cells if columns.has_header else []
    rows = [row for row in rows if row.cells != header]
    rows = _with_lists_joined(header, rows, columns)
    _refuse_stray_cells(header, rows, columns, words, source)
    notes += _unused(header, rows, columns)
    kept = _without_totals(_block(rows, columns), notes, needs_groups=not cursor)
    titles = {role: header[place] for role, place in columns.places.items() if place < len(header)}
    return RegionTable(kept, columns.has_header, tuple(notes), titles)


def read_pasted(text: str, words: Words, cursor: str, columns: Columns | None = None) -> RegionTable:
    table = find_regions(pasted_text(text), "The pasted cells", words, cursor, columns)
    rows = {line: {role: without_apostrophe(cell) for role, cell in row.items()} for line, row in table.rows.items()}
    return replace(table, rows=rows)


def holds_regions(text: str) -> bool:
    """Whether a sheet has a board's titles, as a page of remarks has not."""
    rows, has_header = _rows(text, "The sheet", Words())
    return bool(has_header and rows[1:])


def _rows(text: str, source: str, words: Words) -> tuple[list[Row], bool | None]:
    """Without the title lines above a header, and whether there is a header. None if nothing shows it."""

    def is_plain_header(titles: list[str]) -> bool:
        return len(titled_roles(titles, words)) >= 2 and not any(map(is_figure, titles))

    if rows := rows_from_header(text, source, is_plain_header):
        return rows, True
    rows = split_rows(text, source)
    filled = [sum(map(bool, row.cells)) for row in rows]
    # A title line has one cell. Above a single column, only a title that we know shows where the table starts.
    if 2 * filled.count(1) > len(rows):
        start = next((place for place, row in enumerate(rows[:5]) if _titles_names(row.cells, words)), 0)
    else:
        start = next((place for place, count in enumerate(filled) if count > 1), 0)
    has_header = _is_header(rows[start:], words) if rows else False
    return rows[0 if has_header is False else start :], has_header


def _titles_names(cells: list[str], words: Words) -> bool:
    return bool(titled_roles(cells, words) & {"code", "name"})


def _is_header(rows: list[Row], words: Words) -> bool | None:
    first = rows[0].cells
    below = [[row.cell(place) for row in rows if row.cells != first] for place in range(len(first))]
    titled = [(title, [*filter(None, cells)]) for title, cells in zip(first, below, strict=True) if title]
    if any(title in cells for title, cells in titled):
        return False
    if _titles_names(first, words) or (hints_at(first[0], "name") and any(map(titles_neighbours, first))):
        return True
    if not rows[1:] or any(map(is_figure, first)):
        return False
    if titled_roles(first, words) or any(hints_at(title, "name") for title in first):
        return True
    # A word above numbers, or one of a kind above several words that all repeat.
    for title, cells in titled:
        counts = Counter(cells).values()
        if (are_figures(cells) and not re.search(r"[\d/]", title)) or (len(counts) > 1 and min(counts) > 1):
            return True
    if any(are_figures(cells) for _, cells in titled):
        return False
    return any(map(titles_neighbours, first[1:])) or None


def _one_column(rows: list[Row], cursor: str, words: Words) -> RegionTable:
    """It goes under its title if it has one, and else under the cursor."""
    title = rows[0].cell(0)
    roles = titled_roles([title], words) or ({"name"} if cursor in COLUMNS[:2] and hints_at(title, "name") else set())
    if cursor == NEIGHBOURS and titles_neighbours(title):
        roles = {NEIGHBOURS}
    if roles and rows[1:]:
        table = _block(rows[1:], Columns({min(roles): 0}))
        return RegionTable(table.rows, notes=(f"The row {quoted(title)} is taken as a header.",))
    return _block(rows, columns_in_order(rows, cursor) or Columns({cursor: 0}))


def _block(rows: list[Row], columns: Columns) -> RegionTable:
    """Loose cells. An empty row counts, since the cells below it must stay beside their own rows."""
    return RegionTable({row.line: {role: row.cell(place) for role, place in columns.places.items()} for row in rows})


def _with_lists_joined(header: list[str], rows: list[Row], columns: Columns) -> list[Row]:
    """Neighbours that were typed without quotes run on into further cells, which is clear if they come last."""
    place = columns.places.get(NEIGHBOURS)
    if place is None or not header or any(header[place + 1 :]):
        return rows
    return [Row(row.line, [*row.cells[:place], "; ".join(filter(None, row.cells[place:]))]) for row in rows]


def _refuse_stray_cells(header: list[str], rows: list[Row], columns: Columns, words: Words, source: str) -> None:
    # An unnamed first column is the row numbers that some tools add.
    allowed = {0, *columns.places.values(), *(place for place, title in enumerate(header) if title)}
    for row in rows if header else ():
        if stray := [cell for place, cell in enumerate(row.cells) if cell and place not in allowed]:
            advice = f"Join {words.group.many} with +, and put a name with a comma in quotes."
            raise FileError(source, f"{quoted(stray[0])} stands under no column. {advice}", row.line)


def _without_totals(table: RegionTable, notes: list[str], *, needs_groups: bool) -> dict[int, dict[str, str]]:
    kept, bare = {}, []
    for line, cells in table.rows.items():
        labels = [cells[role] for role in ("code", "name") if cells.get(role)]
        # Where a row may have no group, a code such as SUM beside a name is a region.
        is_named = labels[1:] and not (needs_groups and "groups" in cells)
        if labels and is_total(labels[0]) and not is_named and not any(map(str.isalpha, cells.get("groups", ""))):
            notes.append(f"The row {quoted(labels[0])} sums up the others, and is not used.")
        elif any(cells.values()):
            kept[line] = cells
            bare += labels[-1:] if cells.get("spaces") == "" else []
    if bare:  # Such as a title above a table that has no header.
        notes.append(f"With no number, {listed(map(quoted, bare))} {'get' if bare[1:] else 'gets'} 1 space.")
    return kept


def _unused(header: list[str], rows: list[Row], columns: Columns) -> list[str]:
    places = range(len(header) or max(len(row.cells) for row in rows))
    cells = {place: [row.cell(place) for row in rows] for place in places if place not in columns.places.values()}
    if not (unused := [place for place in cells if (header[place] if header else any(cells[place]))]):
        return []
    captions = listed(caption(header, place).removeprefix("column ") for place in unused)
    note = f"The columns {captions} are not used." if unused[1:] else f"The column {captions} is not used."
    if "spaces" not in columns.places and any(are_figures(cells[place]) for place in unused):
        note += " If a column holds the spaces, give it the title “Spaces”."
    return [note]

"""Regions from a table that is typed or pasted, with every mistake in its cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.errors import GroundplanError
from engine.text.figures import is_figure
from engine.text.names import squash, tidy
from engine.text.phrases import quoted
from engine.text.tables import Row
from engine.tokens.boards.board import Region
from engine.tokens.boards.columns import COLUMNS, board_columns, find_columns
from engine.tokens.boards.mistakes import REGION, Mistake
from engine.tokens.boards.region_reader import RegionReader, with_state_names
from engine.tokens.boards.token_types import Words

MAX_ROWS = 2000
_MOST_TITLE_ROWS = 10

Cells = Sequence[str]


@dataclass(frozen=True)
class TypedRegions:
    # The rows with no mistake, in a board's order, and the row that each came from, counting from 0.
    regions: tuple[Region, ...] = ()
    rows: tuple[int, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    notes: tuple[str, ...] = ()
    # For `Look.region_colours`: Florida's.
    colours: tuple[tuple[str, str], ...] = ()


def read_regions(table: Sequence[Cells], words: Words, groups: Iterable[str] = ()) -> TypedRegions:
    """Never raises. What holds for a board as a whole is left to `check_game`.

    `groups` are those that the game had before it was edited. They keep their spelling, and may have a comma.
    """
    try:
        rows = arranged(table, words)
    except GroundplanError as error:
        return TypedRegions(mistakes=(Mistake(REGION, None, "", str(error)),))
    reader = RegionReader((cell for cells in rows.values() for cell in cells), words, groups, is_file=False)
    for row, cells in rows.items():
        if stray := cells[len(COLUMNS) :]:
            message = f"{quoted(stray[0])} stands under no column. Join {words.group.many} with +."
            reader.mistakes.append(Mistake(REGION, row, "groups", message))
        else:
            reader.read_row(row, dict(zip(COLUMNS, cells, strict=True)))
    regions = with_state_names(reader.regions())
    places = tuple(reader.rows[region.code] for region in regions)
    notes = tuple(dict.fromkeys(reader.notes))
    return TypedRegions(regions, places, tuple(reader.mistakes), notes, reader.own_colours())


def region_cells(region: Region) -> list[str]:
    """What `read_regions` reads back as this region."""
    return [region.code, region.name, str(region.spaces), " + ".join(region.storms)]


def arranged(table: Sequence[Cells], words: Words) -> dict[int, list[str]]:
    """By its place in the table, each row but the header and the empty ones, as code, name, spaces and groups.

    Any filled cells that stand under no column follow those four.
    """
    if len(table) > MAX_ROWS:
        raise GroundplanError(f"The table has {len(table):,} rows; the limit is {MAX_ROWS:,}. Remove some.")
    rows = [Row(place, list(map(tidy, cells))) for place, cells in enumerate(table)]
    rows = [row for row in rows if any(row.cells)]
    if header := next((row for row in rows[:_MOST_TITLE_ROWS] if _is_header(row.cells, words)), None):
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
        places = find_columns(_in_usual_words(header.cells, words), rows, needs_groups=False).places
        width = len(header.cells)
    else:
        columns = COLUMNS[1:] if _lacks_codes(rows) else COLUMNS
        places, width = {column: place for place, column in enumerate(columns)}, len(columns)
    return {
        row.line: [
            *(row.cell(places[column]) if column in places else "" for column in COLUMNS),
            *filter(None, row.cells[width:]),
        ]
        for row in rows
    }


def _in_usual_words(titles: Cells, words: Words) -> list[str]:
    usual = {"region": words.region, "groups": words.group}
    return [
        next((word for word, noun in usual.items() if noun.matches(title) and not board_columns([title])), title)
        for title in titles
    ]


def _is_header(cells: Cells, words: Words) -> bool:
    titles = _in_usual_words(cells, words)
    found = len(board_columns(titles)) + any(squash(title) in ("group", "groups") for title in titles)
    return found >= 2 and not any(map(is_figure, cells))


def _lacks_codes(rows: list[Row]) -> bool:
    return all(len(row.cells) < len(COLUMNS) and is_figure(row.cell(1)) and not is_figure(row.cell(2)) for row in rows)
